//! Sync between stores, through a remote in memory.

mod merge;
mod platform;
mod remotes;
mod rings;
mod simulation;
mod slots;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;

use savewright::sync::{Conflict, Object, Put, Remote, Synced, Tag};
use savewright::{Error, KeptKind, Root, Slot, Store};
use savewright_tests::profile::Profile;

const NAME: &str = "main";
const FILE: &str = "main.sav";

#[derive(Default)]
struct Server(RefCell<BTreeMap<String, Vec<u8>>>);

impl Server {
    fn file(&self) -> Vec<u8> {
        self.0.borrow()[FILE].clone()
    }

    fn set_file(&self, bytes: &[u8]) {
        self.0.borrow_mut().insert(FILE.into(), bytes.into());
    }
}

impl Remote for Server {
    fn list(&self) -> io::Result<Vec<(String, Tag)>> {
        Ok(self.0.borrow().iter().map(|(name, bytes)| (name.clone(), Tag::of(bytes))).collect())
    }

    fn get(&self, name: &str, _: usize) -> io::Result<Option<Object>> {
        Ok(self
            .0
            .borrow()
            .get(name)
            .map(|bytes| Object { tag: Tag::of(bytes), bytes: bytes.clone() }))
    }

    fn put(&self, name: &str, bytes: &[u8], expected: Option<&Tag>) -> io::Result<Put> {
        if self.tag(name)?.as_ref() != expected {
            return Ok(Put::Refused);
        }
        self.0.borrow_mut().insert(name.into(), bytes.into());
        Ok(Put::Stored(Tag::of(bytes)))
    }
}

/// A generator whose draws depend on its seed alone.
struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(1);
        let mixed = (0..3).fold(self.0, |x, _| (x ^ x >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        (mixed >> 33) as usize % bound
    }
}

fn slot(store: &Store) -> Slot<Profile> {
    store.slot(NAME).unwrap()
}

fn load(store: &Store) -> Profile {
    slot(store).load().unwrap().value
}

/// Loads the slot or starts a game, changes it, and saves.
fn try_play(store: &Store, change: impl FnOnce(&mut Profile)) -> Result<(), Error> {
    let mut slot = store.slot::<Profile>(NAME)?;
    let mut profile = if slot.exists()? { slot.load()?.value } else { Profile::default() };
    change(&mut profile);
    slot.save(&profile).map(drop)
}

fn play(store: &Store, change: impl FnOnce(&mut Profile)) {
    try_play(store, change).unwrap();
}

/// The outcome's name, or the error's kind.
fn outcome<T: Root>(result: Result<Synced<T>, Error>) -> String {
    match result {
        Ok(Synced::Conflict(_)) => "Conflict".into(),
        Ok(synced) => format!("{synced:?}"),
        Err(error) => format!("{:?}", error.kind()),
    }
}

fn sync(store: &Store, remote: &dyn Remote) -> String {
    outcome(slot(store).sync(remote))
}

#[track_caller]
fn conflict<T: Root>(result: Result<Synced<T>, Error>) -> Conflict<T> {
    match result {
        Ok(Synced::Conflict(conflict)) => *conflict,
        other => panic!("expected a conflict, and got {other:?}"),
    }
}

/// What the slot keeps for this reason, newest first.
fn kept(store: &Store, kind: KeptKind) -> Vec<Profile> {
    let mut slot = slot(store);
    let files = slot.kept().unwrap().into_iter().filter(|kept| kept.kind() == kind);
    files.map(|kept| slot.load_kept(&kept).unwrap().value).collect()
}
