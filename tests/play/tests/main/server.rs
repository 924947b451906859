//! A remote whose files the model can damage.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;

use savewright::sync::{Object, Put, Remote, Tag};

#[derive(Default)]
pub struct Server(pub RefCell<BTreeMap<String, Vec<u8>>>);

impl Remote for Server {
    fn list(&self) -> io::Result<Vec<(String, Tag)>> {
        Ok(self.0.borrow().iter().map(|(name, bytes)| (name.clone(), Tag::of(bytes))).collect())
    }

    fn get(&self, name: &str, _: usize) -> io::Result<Option<Object>> {
        Ok(self.0.borrow().get(name).cloned().map(|bytes| Object { tag: Tag::of(&bytes), bytes }))
    }

    fn put(&self, name: &str, bytes: &[u8], expected: Option<&Tag>) -> io::Result<Put> {
        let is_expected = self.tag(name)?.as_ref() == expected;
        is_expected.then(|| self.0.borrow_mut().insert(name.into(), bytes.into()));
        Ok(if is_expected { Put::Stored(Tag::of(bytes)) } else { Put::Refused })
    }
}
