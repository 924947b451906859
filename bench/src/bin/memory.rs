//! The peak memory of a load. It is a program of its own, since counting slows every allocation.

#![allow(dead_code, reason = "it uses a part of each shared module")]

#[path = "../derived.rs"]
mod derived;
#[path = "../generated.rs"]
mod generated;
#[path = "../table.rs"]
mod table;
#[path = "../workloads.rs"]
mod workloads;

use std::collections::BTreeMap;

use savewright::{Root, Save};

#[global_allocator]
static HEAP: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;

/// The world's entities by their IDs.
#[derive(Save)]
#[save(root, version = 1)]
struct Census {
    #[save(id = 1)]
    entities: BTreeMap<u64, derived::Entity>,
}

fn main() {
    let columns =
        ["`from_bytes`", "value", "payload", "peak, with the file", "(peak − value) ÷ payload"];
    table::head("memory", &columns);
    for scale in [1, 10] {
        let world = workloads::world(scale);
        let (payload, file) =
            (world.encode().unwrap().len(), savewright::to_bytes(&world).unwrap());
        let entities = table::count(world.entities.len());
        row::<generated::v1::World>(&format!("{entities} entities"), payload, &file);
        row::<generated::v2::World>(&format!("{entities}, each migrated"), payload, &file);
    }
    let entities = workloads::world(1).entities.into_iter();
    let entry = |it: generated::v1::Entity| (it.id, Save::decode(&it.encode().unwrap()).unwrap());
    let census = Census { entities: entities.map(entry).collect() };
    let (payload, file) = (census.encode().unwrap().len(), savewright::to_bytes(&census).unwrap());
    row::<Census>("100,000 in one `BTreeMap`", payload, &file);
}

fn row<T: Root>(name: &str, payload: usize, file: &[u8]) {
    let before = HEAP.current_usage();
    HEAP.reset_peak_usage();
    let loaded = savewright::from_bytes::<T>(file).unwrap();
    let (value, peak) = (HEAP.current_usage() - before, HEAP.peak_usage() - before + file.len());
    drop(loaded);
    let extra = table::ratio((peak - value) as f64 / payload as f64);
    table::row(&[
        name.into(),
        table::count(value),
        table::count(payload),
        table::count(peak),
        extra,
    ]);
}
