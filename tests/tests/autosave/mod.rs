//! Autosave, and saving on a real machine that fails.

mod borrowed;
mod games;
mod machine;
mod ring;
mod schedule;
mod worker;

use std::time::Duration;

use savewright::storage::MemoryStorage;
use savewright::{Autosave, AutosaveOptions, AutosaveOutcome, Autosaved, ErrorKind, Root, Store};
use savewright_tests::pets_v3::{self as v3, Game};

/// Only a test that hangs waits this long.
const PATIENCE: Duration = Duration::from_secs(60);
const HOUR: Duration = Duration::from_secs(3600);

fn game(gold: u32) -> Game {
    Game { gold, pets: vec![v3::Pet { id: 1, name: "Rex".into() }], ..Game::default() }
}

/// Each `save` writes before it returns.
fn at_once() -> AutosaveOptions {
    AutosaveOptions::new().use_thread(false).min_interval(Duration::ZERO)
}

fn memory() -> (MemoryStorage, Store) {
    let storage = MemoryStorage::new();
    (storage.clone(), Store::new(storage))
}

fn newest_gold(store: &Store) -> Result<u32, ErrorKind> {
    let loaded = store.autosave::<Game>(at_once()).load();
    loaded.map(|loaded| loaded.value.gold).map_err(|error| error.kind())
}

/// The outcomes since the last call: a slot's name, "unchanged", or an error's kind.
fn heard<T: Root + Send>(autosave: &mut Autosave<T>) -> Vec<String> {
    autosave.outcomes().iter().map(in_short).collect()
}

fn in_short(outcome: &AutosaveOutcome) -> String {
    match outcome {
        AutosaveOutcome::Saved(saved) => saved.slot.clone(),
        AutosaveOutcome::Failed(error) => format!("{:?}", error.kind()),
        other => format!("{other:?}").to_lowercase(),
    }
}

#[track_caller]
fn write<T: Root + Send>(autosave: &mut Autosave<T>, value: T) -> Autosaved {
    autosave.save(value);
    autosave.flush(PATIENCE).unwrap();
    match autosave.outcomes().pop() {
        Some(AutosaveOutcome::Saved(saved)) => saved,
        other => panic!("it should save, and gave {other:?}"),
    }
}
