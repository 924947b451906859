//! A remote in memory, whose files a test can read and damage.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;

use savewright::sync::{Object, Put, Remote, Tag};

/// The files by name.
#[derive(Default)]
pub struct Server(pub RefCell<BTreeMap<String, Vec<u8>>>);

impl Server {
    /// The bytes of a file that must be there.
    pub fn file(&self, name: &str) -> Vec<u8> {
        self.0.borrow()[name].clone()
    }

    /// Adds or replaces a file.
    pub fn set_file(&self, name: &str, bytes: &[u8]) {
        self.0.borrow_mut().insert(name.into(), bytes.into());
    }
}

impl Remote for Server {
    fn list(&self) -> io::Result<Vec<(String, Tag)>> {
        Ok(self.0.borrow().iter().map(|(name, bytes)| (name.clone(), Tag::of(bytes))).collect())
    }

    fn get(&self, name: &str, _: usize) -> io::Result<Option<Object>> {
        Ok(self.0.borrow().get(name).cloned().map(|bytes| Object { tag: Tag::of(&bytes), bytes }))
    }

    fn put(&self, name: &str, bytes: &[u8], expected: Option<&Tag>) -> io::Result<Put> {
        if self.tag(name)?.as_ref() != expected {
            return Ok(Put::Refused);
        }
        self.set_file(name, bytes);
        Ok(Put::Stored(Tag::of(bytes)))
    }
}
