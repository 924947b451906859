//! Prints the table of big worlds in docs/benchmarks.md, and fails if a figure is past its bound.

mod metered;
mod schema {
    savewright::include_schema!();
}

use std::time::Instant;

use fastrand::Rng;
use peak_alloc::PeakAlloc;
use savewright::{Error, Slot, Store};

use metered::{Metered, READ, WRITTEN};
use schema::{Entity, Region, World};

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const REGIONS: u32 = 1000;
const ENTITIES_PER_REGION: u64 = 1000;

fn entity(id: u64, rng: &mut Rng) -> Entity {
    Entity {
        id,
        name: ["", "wolf", "", "merchant"][rng.usize(..4)].into(),
        position: [(); 3].map(|()| rng.f32() * 1000.0),
        health: rng.u16(..=100),
        items: (0..rng.u8(..=6)).map(|_| rng.u32(..500)).collect(),
    }
}

fn region(key: u32, rng: &mut Rng) -> Region {
    let ids = (0..ENTITIES_PER_REGION).map(|index| u64::from(key) * ENTITIES_PER_REGION + index);
    Region { entities: ids.map(|id| entity(id, rng)).collect() }
}

/// What one step took. Bytes are shares of the whole file, and memory of the whole value.
struct Cost {
    read: f64,
    written: f64,
    memory: f64,
}

struct Table {
    file: f64,
    value: f64,
}

impl Table {
    fn row(&self, what: &str, step: impl FnOnce() -> Result<(), Error>) -> Result<Cost, Error> {
        let (before, start) = (HEAP.current_usage(), Instant::now());
        HEAP.reset_peak_usage();
        READ.take();
        WRITTEN.take();
        step()?;
        let time = start.elapsed().as_secs_f64() * 1000.0;
        let [read, written] =
            [&READ, &WRITTEN].map(|bytes| 100.0 * bytes.take() as f64 / self.file);
        let memory = 100.0 * (HEAP.peak_usage() - before) as f64 / self.value;
        println!("| {what} | {read:.2}% | {written:.2}% | {memory:.1}% | {time:.0} ms |");
        Ok(Cost { read, written, memory })
    }
}

/// Fetches 1% of the regions, changes each, and saves.
fn play(
    slot: &mut Slot<World>,
    rng: &mut Rng,
    change: fn(&mut Region, &mut Rng),
) -> Result<(), Error> {
    let mut world = World { day: rng.u32(..), ..World::default() };
    for key in rng.choose_multiple(0..REGIONS, REGIONS as usize / 100) {
        let mut region = slot.fetch(World::REGIONS, &key)?.expect("every region exists");
        change(&mut region, rng);
        world.regions.insert(key, region);
    }
    slot.save(&world).map(drop)
}

fn change_all(region: &mut Region, rng: &mut Rng) {
    region.entities.iter_mut().for_each(|each| *each = entity(each.id, rng));
}

fn change_ten(region: &mut Region, rng: &mut Rng) {
    region.entities.iter_mut().step_by(100).for_each(|each| *each = entity(each.id, rng));
}

fn spawn(region: &mut Region, rng: &mut Rng) {
    region.entities.push(entity(rng.u64(1 << 32..), rng));
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (dir, rng) = (tempfile::tempdir()?, &mut Rng::with_seed(1));
    let store = Store::new(Metered::new(dir.path())?);
    let before = HEAP.current_usage();
    let world =
        World { day: 0, regions: (0..REGIONS).map(|key| (key, region(key, rng))).collect() };
    let value = (HEAP.current_usage() - before) as f64;
    store.slot("world")?.save(&world)?;
    drop(world);
    let table = Table { file: WRITTEN.take() as f64, value };
    println!("The file has {:.0} MB, and the value {:.0} MB.\n", table.file / 1e6, value / 1e6);
    println!("| | read | written | peak memory | time |\n| --- | --- | --- | --- | --- |");

    table.row("load everything", || store.slot::<World>("world")?.load().map(drop))?;
    let mut slot = store.on_demand().slot::<World>("world")?;
    let one = table.row("load on demand, and fetch one region", || {
        slot.load()?;
        slot.fetch(World::REGIONS, &500).map(drop)
    })?;
    let first = table.row("change every entity of 10 regions, first delta", || {
        play(&mut slot, rng, change_all)
    })?;
    (0..3).try_for_each(|_| play(&mut slot, rng, change_all))?;
    let later = table.row("the same, fifth delta", || play(&mut slot, rng, change_all))?;
    table.row("change 10 entities in each of 10 regions", || play(&mut slot, rng, change_ten))?;
    table
        .row("spawn an entity in each of 10 regions, first time", || play(&mut slot, rng, spawn))?;
    table.row("the same, second time", || play(&mut slot, rng, spawn))?;
    let compaction = table.row("compact", || slot.compact())?;
    let hundred = table.row("100 saves that each change every entity of 10 regions", || {
        (0..100).try_for_each(|_| play(&mut slot, rng, change_all))
    })?;

    assert!(one.read < 1.0 && first.written.max(later.written) < 3.0, "too much I/O");
    assert!(
        [one, first, later, compaction, hundred].iter().all(|cost| cost.memory < 25.0),
        "too much memory"
    );
    Ok(())
}
