//! Seeded histories of play and of sync, each held against a model.

mod play;
mod sync;

// These two belong to the end-to-end tests, whose many fixtures would be slow to optimise.
#[expect(dead_code, reason = "only its crashes are used")]
#[path = "../../../src/faults/disk.rs"]
mod disk;
#[expect(dead_code, reason = "only some of its methods are used")]
#[path = "../../../src/server.rs"]
mod server;

mod realm {
    include!(concat!(env!("OUT_DIR"), "/realm_v3.rs"));
}

mod profile {
    include!(concat!(env!("OUT_DIR"), "/profile.rs"));
}

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::{panic, thread};

/// Runs the history of each seed below `count`, on all cores, and counts the events that they return.
fn run_histories<E: Ord + Debug + Send>(
    count: u64,
    history: fn(u64) -> Vec<E>,
) -> BTreeMap<E, usize> {
    let threads = thread::available_parallelism().map_or(1, usize::from);
    let run = |seed| {
        panic::catch_unwind(|| history(seed)).unwrap_or_else(|_| panic!("the seed {seed} fails"))
    };
    let share = |first| Vec::from_iter((first as u64..count).step_by(threads).flat_map(run));
    let mut seen = BTreeMap::new();
    thread::scope(|scope| {
        let shares = Vec::from_iter((0..threads).map(|first| scope.spawn(move || share(first))));
        for event in shares.into_iter().flat_map(|share| share.join().unwrap()) {
            *seen.entry(event).or_default() += 1;
        }
    });
    println!("{count} histories: {seen:?}");
    seen
}
