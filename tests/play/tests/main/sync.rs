//! Three devices with wrong clocks play, delete, choose and sync, through crashes and a bad network.
//!
//! Each save adds a mark of its own to a set, and a digit of its own to a sum. So the last save
//! shows whose progress was lost, and whose was counted twice.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::io;

use fastrand::Rng;
use savewright::storage::MemoryStorage;
use savewright::sync::{Object, Put, Remote, Side, Synced, Tag};
use savewright::{Error, ErrorKind, KeptKind, Store, Timestamp};

use crate::disk::{Disk, Fault, Plan, image_of, storage_of};
use crate::profile::Profile;
use crate::run_histories;
use crate::server::Server;

const NAME: &str = "main";
const STEPS: u32 = 24;

/// Goes down, loses replies, and delivers uploads long after their senders gave up.
struct Network {
    server: Server,
    rng: RefCell<Rng>,
    delayed: RefCell<Vec<Upload>>,
    is_reliable: bool,
}

type Upload = (String, Vec<u8>, Option<Tag>);

impl Network {
    fn one_in(&self, odds: usize) -> bool {
        !self.is_reliable && self.rng.borrow_mut().usize(..odds) == 0
    }

    fn connect(&self) -> io::Result<()> {
        if self.one_in(6) {
            self.deliver_one();
        }
        if self.one_in(14) { Err(io::ErrorKind::NetworkDown.into()) } else { Ok(()) }
    }

    fn deliver_one(&self) -> Option<Put> {
        let (name, bytes, expected) = self.delayed.borrow_mut().pop()?;
        self.server.put(&name, &bytes, expected.as_ref()).ok()
    }
}

impl Remote for Network {
    fn list(&self) -> io::Result<Vec<(String, Tag)>> {
        self.connect().and_then(|()| self.server.list())
    }

    fn get(&self, name: &str, limit: usize) -> io::Result<Option<Object>> {
        self.connect().and_then(|()| self.server.get(name, limit))
    }

    fn put(&self, name: &str, bytes: &[u8], expected: Option<&Tag>) -> io::Result<Put> {
        self.connect()?;
        if self.one_in(8) {
            self.delayed.borrow_mut().push((name.into(), bytes.into(), expected.cloned()));
            return Err(io::ErrorKind::TimedOut.into());
        }
        let put = self.server.put(name, bytes, expected);
        match () {
            () if self.one_in(8) => Err(io::ErrorKind::TimedOut.into()),
            () if self.one_in(8) => self.server.put(name, bytes, expected),
            () => put,
        }
    }
}

struct World {
    rng: Rng,
    network: Network,
    devices: [MemoryStorage; 3],
    /// The marks of saves that returned `Ok`.
    saved: BTreeSet<u32>,
    /// Those that a player deleted, or chose against.
    given_up: BTreeSet<u32>,
    events: Vec<String>,
}

/// The marks whose digit the sum has.
fn counted(profile: &Profile) -> BTreeSet<u32> {
    let digit = |mark: &u32| profile.coins >> (2 * mark) & 3;
    assert!((0..32).all(|mark| digit(&mark) <= 1), "counted twice: {:#x}", profile.coins);
    let counted: BTreeSet<_> = (0..32).filter(|mark| digit(mark) == 1).collect();
    assert!(counted.is_subset(&profile.marks));
    counted
}

impl World {
    fn new(seed: u64) -> Self {
        let (server, rng) = (Server::default(), RefCell::new(Rng::with_seed(!seed)));
        Self {
            rng: Rng::with_seed(seed),
            network: Network { server, rng, delayed: RefCell::default(), is_reliable: false },
            devices: Default::default(),
            saved: BTreeSet::new(),
            given_up: BTreeSet::new(),
            events: Vec::new(),
        }
    }

    fn store(&self, device: usize) -> Store {
        Store::new(self.devices[device].clone())
    }

    fn held(&self, device: usize) -> Option<Profile> {
        match self.store(device).slot(NAME).unwrap().load() {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            loaded => Some(loaded.unwrap().value),
        }
    }

    fn note(&mut self, event: impl Into<String>) {
        self.events.push(event.into());
    }

    /// Acts with a clock that is decades off, and now and then cuts the power in the middle.
    fn act(
        &mut self,
        device: usize,
        act: impl FnOnce(&mut Self, &Store) -> Result<(), Error>,
    ) -> bool {
        let time = Timestamp::new(self.rng.usize(..1 << 31) as i64, 0).unwrap();
        let result = if self.network.is_reliable || self.rng.usize(..8) > 0 {
            act(self, &self.store(device).with_clock(move || time))
        } else {
            let (fault, has_links) = (Fault::Crash(self.rng.usize(..50)), self.rng.usize(..2) == 0);
            let disk = Disk::new(
                &image_of(&self.devices[device]),
                Plan { fault, has_links, dropped_sync: None },
            );
            let result = act(self, &Store::new(disk.clone()).with_clock(move || time));
            let images = Vec::from_iter(disk.possible_images());
            self.devices[device] = storage_of(&images[self.rng.usize(..images.len())]);
            result
        };
        match result.as_ref().map_err(Error::kind) {
            Ok(()) => {}
            Err(ErrorKind::Io) => self.note("crash"),
            Err(ErrorKind::Remote) => self.note("network failure"),
            Err(_) => panic!("{result:?}"),
        }
        result.is_ok()
    }

    fn save(&mut self, device: usize, mark: u32) {
        let chapter = (self.rng.usize(..4) == 0).then(|| self.rng.usize(..3) as u32);
        let play = |_: &mut Self, store: &Store| {
            let mut slot = store.slot::<Profile>(NAME)?;
            let mut profile = if slot.exists()? { slot.load()?.value } else { Profile::default() };
            profile.marks.insert(mark);
            profile.coins += 1 << (2 * mark);
            profile.chapter = chapter.unwrap_or(profile.chapter);
            slot.save(&profile).map(drop)
        };
        if self.act(device, play) {
            self.saved.insert(mark);
        }
    }

    fn delete(&mut self, device: usize) {
        if let Some(profile) = self.held(device) {
            self.given_up.extend(counted(&profile));
            self.act(device, |_, store| store.delete(NAME));
        }
    }

    /// Returns whether there was nothing to do.
    fn sync(&mut self, device: usize) -> bool {
        let (mut is_quiet, mut loser) = (false, None);
        let is_done = self.act(device, |world, store| {
            let slot = store.slot::<Profile>(NAME)?;
            let only_up = world.network.one_in(6);
            let synced =
                if only_up { slot.upload(&world.network) } else { slot.sync(&world.network) }?;
            is_quiet = matches!(synced, Synced::UpToDate);
            let Synced::Conflict(conflict) = synced else {
                world.note(format!("{synced:?}"));
                return Ok(());
            };
            if world.network.one_in(4) {
                world.note("choice put off");
                return Ok(());
            }
            let mut sides = [Side::Local, Side::Remote];
            sides.rotate_left(world.rng.usize(..2));
            let [won, lost] = sides.map(|side| conflict.load(side).unwrap().value);
            world.given_up.extend(&counted(&lost) - &counted(&won));
            world.note(if won.chapter == lost.chapter { "choice over a sum" } else { "choice" });
            loser = Some(lost);
            conflict.choose(sides[0])
        });
        if let Some(loser) = loser.filter(|_| is_done) {
            let mut slot = self.store(device).slot::<Profile>(NAME).unwrap();
            let kept = slot.kept().unwrap();
            let newest = kept.iter().find(|kept| kept.kind() == KeptKind::Conflict).unwrap();
            assert_eq!(slot.load_kept(newest).unwrap().value, loser);
        }
        is_quiet
    }

    fn run(mut self) -> Vec<String> {
        for step in 0..STEPS {
            let device = self.rng.usize(..3);
            match self.rng.usize(..30) {
                0 if self.rng.bool() => self.delete(device),
                // A deletion loses to any save that it does not know, so few reach another device.
                0 => {
                    let other = (device + 1) % 3;
                    [device, other].into_iter().for_each(|device| _ = self.sync(device));
                    self.delete(device);
                    [device, other].into_iter().for_each(|device| _ = self.sync(device));
                }
                1..13 => self.save(device, step),
                _ => drop(self.sync(device)),
            }
        }
        self.network.is_reliable = true;
        while self.network.deliver_one().is_some() {}
        let is_settled = (0..12).any(|_| [0, 1, 2].map(|device| self.sync(device)) == [true; 3]);
        assert!(is_settled, "the devices do not settle");
        let [a, b, c] = [0, 1, 2].map(|device| self.held(device));
        assert!(a == b && b == c, "the devices differ: {a:?}, {b:?}, {c:?}");
        let lost = &(&self.saved - &self.given_up) - &counted(&a.unwrap_or_default());
        assert!(lost.is_empty(), "the saves {lost:?} vanished");
        self.events
    }
}

fn run(histories: u64) {
    let seen = run_histories(histories, |seed| World::new(seed).run());
    for event in [
        "Uploaded",
        "Downloaded",
        "Merged",
        "Deleted",
        "Behind",
        "choice",
        "crash",
        "network failure",
    ] {
        assert!(seen.contains_key(event), "no history had the event {event:?}");
    }
    // Asking the player every time would pass all else.
    assert!(seen.get("choice over a sum").map_or(0, |count| count * 4) < seen["Merged"]);
}

#[test]
fn devices_converge_and_lose_nothing() {
    run(150);
}

#[test]
#[ignore = "slow; .ci/jobs/play runs it"]
fn ten_thousand_histories_converge_and_lose_nothing() {
    run(10_000);
}
