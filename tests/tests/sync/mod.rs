//! Sync between stores, through a remote in memory.

mod merge;
mod platform;
mod remotes;
mod rings;
mod slots;

use std::io;

use savewright::sync::{Conflict, Object, Put, Remote, Synced, Tag};
use savewright::{Error, KeptKind, Root, Slot, Store};
use savewright_tests::Server;
use savewright_tests::profile::Profile;

const NAME: &str = "main";
const FILE: &str = "main.sav";

fn slot(store: &Store) -> Slot<Profile> {
    store.slot(NAME).unwrap()
}

fn load(store: &Store) -> Profile {
    slot(store).load().unwrap().value
}

/// Loads the slot or starts a game, changes it, and saves.
fn play(store: &Store, change: impl FnOnce(&mut Profile)) {
    let mut slot = slot(store);
    let mut profile =
        if slot.exists().unwrap() { slot.load().unwrap().value } else { Profile::default() };
    change(&mut profile);
    slot.save(&profile).unwrap();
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
