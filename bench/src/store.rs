//! What an autosave costs the game's thread, and what a load menu costs.

use std::time::{Duration, Instant};
use std::{fs, thread};

use savewright::{AutosaveOptions, Compression, Options, Save, Store};

use crate::generated::v1::World;
use crate::timing::{alone, race};
use crate::{table, workloads};

const FRAMES: usize = 500;
const SLOTS: usize = 1000;

pub fn print() {
    autosave();
    listing();
}

/// Every sample counts here, not the best: a slow one is a dropped frame.
fn autosave() {
    let columns = ["", "median", "99th percentile", "worst", "99th ÷ `encode_into`'s median"];
    table::head("autosave, on the game's thread", &columns);
    let dir = tempfile::tempdir().unwrap();
    let options = AutosaveOptions::new().min_interval(Duration::from_millis(100));
    let mut autosave = Store::open(dir.path()).unwrap().autosave::<World>(options);
    let (mut world, mut unit) = (workloads::world(1), None);
    let mut row = |name: &str, frames: usize, frame: &mut dyn FnMut(&World) -> Duration| {
        let mut times = Vec::from_iter((0..frames).map(|_| {
            thread::sleep(Duration::from_millis(16));
            world.clock.day += 1;
            frame(&world).as_secs_f64()
        }));
        times.sort_by(f64::total_cmp);
        let cells = [frames / 2, frames * 99 / 100, frames - 1].map(|rank| times[rank]);
        let ratio = table::ratio(cells[1] / *unit.get_or_insert(cells[0]));
        table::row(&[&[name.to_string()], &cells.map(table::time)[..], &[ratio]].concat());
    };

    let mut buffer = Vec::new();
    row("`encode_into`, with no autosave", FRAMES, &mut |world| {
        buffer.clear();
        time(|| world.encode_into(&mut buffer).unwrap())
    });
    row("`save(&world)` in every frame", FRAMES, &mut |world| time(|| autosave.save(world)));
    row("`save(&world)` when the worker is idle", FRAMES / 2, &mut |world| {
        autosave.flush(Duration::MAX).unwrap();
        thread::sleep(Duration::from_millis(16));
        time(|| autosave.save(world))
    });
    row("`save(world.clone())` in every frame", FRAMES, &mut |world| {
        time(|| autosave.save(world.clone()))
    });
    row("the same, less the clone", FRAMES, &mut |world| {
        let snapshot = world.clone();
        time(|| autosave.save(snapshot))
    });
    row("a frame with no request", FRAMES, &mut |world| {
        time(|| {
            autosave.tick(true, || world);
            drop(autosave.outcomes());
        })
    });
    assert_eq!(
        autosave.load().unwrap().value.clock.day as usize,
        world.clock.day as usize - FRAMES
    );
}

fn time(call: impl FnOnce()) -> Duration {
    let start = Instant::now();
    call();
    start.elapsed()
}

fn listing() {
    table::head("listing 1,000 slots", &["bytes in each", "time", "× the first"]);
    let stores = [10_000, 10_000_000].map(store_of);
    let lists = stores.iter().map(|(_, store, _)| {
        alone(|| {
            let slots = store.list::<World>().unwrap();
            assert!(slots.len() == SLOTS && slots.iter().all(|slot| slot.summary.is_some()));
        })
    });
    let times = race(lists.collect());
    for ((.., size), time) in stores.iter().zip(&times) {
        table::row(&[table::count(*size), table::time(*time), table::ratio(time / times[0])]);
    }
}

/// Its slots are hard links to one file, which spares the disk 10 GB.
fn store_of(bytes: usize) -> (tempfile::TempDir, Store, usize) {
    let mut world = workloads::world(3);
    let bytes_of_all = world.encode().unwrap().len();
    world.entities.truncate(world.entities.len() * bytes / bytes_of_all);
    let file = Options::new().compression(Compression::None).to_bytes(&world).unwrap();
    let dir = tempfile::tempdir().unwrap();
    let store = Store::open(dir.path()).unwrap();
    let path = |slot: usize| store.slot::<World>(slot.to_string()).unwrap().path().unwrap();
    fs::write(path(0), &file).unwrap();
    (1..SLOTS).for_each(|slot| fs::hard_link(path(0), path(slot)).unwrap());
    (dir, store, file.len())
}
