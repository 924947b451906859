//! Seeded histories of what players do, on two devices, one of which runs the game twice.
//!
//! Each save has a day of its own. A model knows what each must hold and which it was played on
//! from, and after each step [`rules`] holds the folders against it.

mod actions;
mod rules;

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use savewright::storage::MemoryStorage;
use savewright::{Attachments, Autosave, Slot, Store, Timestamp, Uuid};

use crate::realm::Realm;
use crate::run_histories;
use crate::server::Server;

const STEPS: usize = 24;

/// All that a save holds.
#[derive(Clone, Debug, Default, PartialEq)]
struct Contents {
    realm: Realm,
    attachments: Attachments,
    /// The IDs of the repeated records that were mended away.
    repeats: BTreeSet<u64>,
}

/// A save that was acknowledged.
struct Known {
    contents: Contents,
    /// The day that it was played on from.
    parent: Option<u32>,
    playthrough: Uuid,
    /// How many saves of its playthrough lead up to it.
    depth: usize,
}

enum Handle {
    Slot(Box<Slot<Realm>>),
    Autosave(Autosave<Realm>),
}

struct Game {
    handle: Handle,
    contents: Contents,
    /// The regions that an on-demand game has in memory.
    loaded: BTreeSet<i64>,
    last: Option<u32>,
}

struct Process {
    device: usize,
    store: Store,
    game: Option<Game>,
    /// An autosave that was not told when the player loaded another save.
    forgotten: Option<Autosave<Realm>>,
    has_loaded: bool,
}

struct World {
    rng: Rng,
    /// Makes a store one of whole files, of deltas or on demand.
    mode: fn(Store) -> Store,
    backups: usize,
    ring_size: usize,
    disks: [MemoryStorage; 2],
    server: Server,
    /// By day.
    saves: Vec<Known>,
    /// The day in each file that has been loaded, by a hash of its bytes.
    days: BTreeMap<u64, Option<u32>>,
    log: Vec<&'static str>,
}

impl World {
    fn launch(&mut self, device: usize) -> Process {
        let time = Timestamp::new(self.rng.i64(0..1 << 31), 0).unwrap();
        let store = Store::new(self.disks[device].clone()).with_backups(self.backups);
        let store = (self.mode)(store.with_clock(move || time));
        Process { device, store, game: None, forgotten: None, has_loaded: false }
    }
}

/// Returns what happened.
fn history(seed: u64) -> Vec<&'static str> {
    let mut rng = Rng::with_seed(seed);
    let modes: [fn(Store) -> Store; 3] = [|store| store, Store::with_deltas, Store::on_demand];
    let (mode, backups, ring_size) = (modes[rng.usize(..3)], rng.usize(..3), rng.usize(1..=3));
    let (disks, server, saves, days, log) = Default::default();
    let mut world = World { rng, mode, backups, ring_size, disks, server, saves, days, log };
    let mut processes = [0, 0, 1].map(|device| world.launch(device));
    let mut held = [rules::Held::new(), rules::Held::new()];
    for _ in 0..STEPS {
        let process = &mut processes[[0, 0, 0, 1, 2, 2][world.rng.usize(..6)]];
        let deleted = world.act(process);
        let now = world.held(process.device);
        world.check_displacement(&held[process.device], &now, deleted.as_deref());
        held[process.device] = now;
    }
    world.log
}

fn run(histories: u64) {
    let seen = run_histories(histories, history);
    let events = "new game, load, continue, bring back, save, save as, autosave, bad value, \
                  careless save, refused, stale, delete, copy by hand, sync, choice, remote damage";
    for event in events.split(", ") {
        assert!(seen.contains_key(event), "no history had the event {event:?}");
    }
}

#[test]
fn ordinary_play_loses_no_save() {
    run(100);
}

#[test]
#[ignore = "slow; .ci/jobs/play runs it"]
fn ten_thousand_histories_of_play_lose_no_save() {
    run(10_000);
}
