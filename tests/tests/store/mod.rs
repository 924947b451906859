//! Files and the store, through three compiled builds of one game: version 3, version 4, which only
//! adds to it, and version 5, which does not.

mod big_worlds;
mod by_hand;
mod bytes;
mod commands;
mod deltas;
mod faults;
mod listing;
mod mends;
mod mods;
mod newer;
mod origins;
mod platforms;
mod processes;
mod salvage;
mod sharing;
mod signing;
mod slots;
mod superseded;

use savewright::storage::MemoryStorage;
use savewright::{Error, ErrorKind, KeptKind, Slot, Store};
use savewright_tests::{pets_v3 as v3, pets_v4 as v4, pets_v5 as v5};
use v3::Game;

/// The slot that most tests use, and its current file.
const NAME: &str = "quick";
const FILE: &str = "quick.sav";

fn game(gold: u32) -> Game {
    let pet = |id, name: &str| v3::Pet { id, name: name.into() };
    Game {
        summary: v3::Summary { place: format!("room {gold}") },
        gold,
        pets: vec![pet(1, "Rex"), pet(2, "Tom"), pet(3, "Kit")],
        ..Game::default()
    }
}

/// A version 1 save. Its gold is a float, and the step to version 2 refuses a negative one.
fn old_save(gold: f32) -> String {
    let data = format!(r#"{{"summary": {{"place": "cellar"}}, "gold": {gold}}}"#);
    format!(r#"{{"savewright": {{"root": "Game", "version": 1}}, "data": {data}}}"#)
}

/// A store whose slot has been saved with each amount of gold in turn.
fn saved(amounts: impl IntoIterator<Item = u32>) -> (MemoryStorage, Store) {
    let storage = MemoryStorage::new();
    let store = Store::new(storage.clone());
    let mut slot = slot(&store);
    amounts.into_iter().for_each(|gold| drop(slot.save(&game(gold)).unwrap()));
    (storage, store)
}

fn slot(store: &Store) -> Slot<Game> {
    store.slot(NAME).unwrap()
}

fn gold_in(store: &Store, name: &str) -> Result<u32, ErrorKind> {
    let loaded = store.slot::<Game>(name).and_then(|mut slot| slot.load());
    loaded.map(|loaded| loaded.value.gold).map_err(|error| error.kind())
}

/// The kind of each file that the slot keeps, newest first, with its gold if it loads.
fn kept(store: &Store, name: &str) -> Vec<(KeptKind, Option<u32>)> {
    let mut slot = store.slot::<Game>(name).unwrap();
    let files = slot.kept().unwrap().into_iter();
    files.map(|kept| (kept.kind(), slot.load_kept(&kept).ok().map(|old| old.value.gold))).collect()
}

/// Flips a byte of the last section.
fn damage(storage: &MemoryStorage, file: &str) -> Vec<u8> {
    let mut bytes = storage.get(file).unwrap();
    let name = bytes.windows(3).rposition(|window| window == b"Kit").unwrap();
    bytes[name] ^= 1;
    storage.insert(file, &bytes[..]);
    bytes
}

#[track_caller]
fn kind<T>(result: Result<T, Error>) -> ErrorKind {
    result.err().expect("it should fail").kind()
}
