//! Saving a change to 1% of many small `@split` entries, on disk.

use std::fs;
use std::time::{Duration, Instant};

use savewright::{Slot, Store};

use crate::generated::chests::{Chest, Chests};
use crate::table;

const CHESTS: u64 = 100_000;
/// Enough that the deltas are merged once.
const SAVES: u64 = 40;

fn chest(key: u64, round: u64) -> Chest {
    let number = (key + round).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
    Chest {
        position: [key as f32, 16.0, (key % 1000) as f32],
        gold: round as u32 * 1000 + number as u32 % 1000,
        items: (0..key % 7).map(|index| (number >> index) as u32 % 500).collect(),
    }
}

/// Every sample counts here, since the cost of a delta depends on those below it.
pub fn print() {
    let dir = tempfile::tempdir().unwrap();
    let store = Store::open(dir.path()).unwrap();
    let stores = [
        ("a whole file", store.clone()),
        ("`with_deltas`, given all entries", store.clone().with_deltas()),
        ("`on_demand`, given those that changed", store.on_demand()),
    ];
    let mut all = Chests { chests: (0..CHESTS).map(|key| (key, chest(key, 0))).collect() };
    let mut slots: [(Slot<Chests>, Vec<Duration>); 3] = [0, 1, 2].map(|index| {
        let mut slot = stores[index].1.slot(index.to_string()).unwrap();
        slot.save(&all).unwrap();
        (slot, Vec::new())
    });
    for round in 1..=SAVES {
        let keys = (round..CHESTS).step_by(100);
        let changed = Chests { chests: keys.map(|key| (key, chest(key, round))).collect() };
        all.chests.extend(changed.chests.clone());
        for ((slot, times), value) in slots.iter_mut().zip([&all, &all, &changed]) {
            let start = Instant::now();
            slot.save(value).unwrap();
            times.push(start.elapsed());
        }
    }

    let columns = ["", "median", "× a whole file", "worst", "bytes of the last"];
    table::head("saving 1% of 100,000 small entries", &columns);
    let mut whole = None;
    for ((name, _), (slot, mut times)) in stores.iter().zip(slots) {
        assert!(stores[0].1.slot::<Chests>(slot.name()).unwrap().load().unwrap().value == all);
        times.sort();
        let [median, worst] = [times.len() / 2, times.len() - 1].map(|at| times[at].as_secs_f64());
        let size = fs::metadata(slot.path().unwrap()).unwrap().len();
        let ratio = table::ratio(median / *whole.get_or_insert(median));
        let size = table::count(size as usize);
        table::row(&[name.to_string(), table::time(median), ratio, table::time(worst), size]);
    }
}
