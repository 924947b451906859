//! A base with any deltas is a whole save, whatever fails on the way.

use fastrand::Rng;
use savewright::{Attachments, Compression, Options, Stamp, from_bytes};
use savewright_tests::faults::{Trial, Verdict, image_of, storage_of};
use savewright_tests::realm_v3::Realm;

use super::big_worlds::{creature, holding, layers, realm, region, whole};
use super::*;

/// Makes one random change, and says which region it touched.
fn change(realm: &mut Realm, next_id: &mut u64, rng: &mut Rng) -> i64 {
    let key = rng.i64(-3..12);
    *next_id += 1;
    let creatures = match realm.regions.get_mut(&key).filter(|_| rng.bool()) {
        Some(region) => &mut region.creatures,
        None => &mut realm.herd,
    };
    let index = rng.usize(..=creatures.len());
    match (rng.u8(..10), index < creatures.len()) {
        (0, _) => drop(realm.regions.remove(&key)),
        (1, _) => drop(realm.regions.insert(key, region(*next_id as i64, rng.u64(..60)))),
        (2, _) => realm.day = rng.u32(..2),
        (3, _) => creatures.rotate_left(index),
        (4, _) => creatures.truncate(index),
        (5, true) => drop(creatures.remove(index)),
        (6, true) => creatures[index].name = "x".repeat(rng.usize(..600)),
        _ => creatures.insert(index, creature(*next_id)),
    }
    key
}

#[test]
fn base_with_any_deltas_equals_a_full_save() {
    let (mut deltas, mut wholes) = (0, 0);
    for seed in 0..12 {
        let (mut rng, mut next_id, is_on_demand) = (Rng::with_seed(seed), 500, seed % 2 == 0);
        let (mut full, mut attachments) = (realm(12, 60), Attachments::new());
        let (storage, store) = holding(&full);
        let store = store.with_backups(seed as usize % 3);
        let playing =
            if is_on_demand { store.clone().on_demand() } else { store.clone().with_deltas() };
        let mut slot = playing.slot::<Realm>(NAME).unwrap();
        for _ in 0..45 {
            let touched: Vec<_> =
                (0..rng.u8(..4)).map(|_| change(&mut full, &mut next_id, &mut rng)).collect();
            match rng.u8(..30) {
                0 => slot.compact().unwrap(),
                1 => slot = playing.slot(NAME).unwrap(),
                2 => drop((slot.detach("mod"), attachments.remove("mod"))),
                3..6 => {
                    attachments.insert("mod".into(), [vec![7; 900], vec![rng.u8(..)]].concat());
                    slot.attach("mod", attachments["mod"].clone());
                }
                _ => {}
            }
            let mut value = full.clone();
            if is_on_demand {
                value.regions.retain(|key, _| touched.contains(key) || rng.u8(..9) == 0);
                let gone = touched.iter().filter(|key| !full.regions.contains_key(key));
                gone.for_each(|key| slot.remove(Realm::REGIONS, key).unwrap());
            }
            slot.save(&value).unwrap();

            let loaded = store.slot::<Realm>(NAME).unwrap().load().unwrap();
            assert!(
                loaded.value == full
                    && loaded.attachments == attachments
                    && loaded.fallback.is_none(),
                "seed {seed}"
            );
            // Past the header, the folded file has the very bytes of one written whole.
            let options: Options = store.options().clone().attachments(attachments.clone());
            let direct = options.stamp(Stamp::BLANK).to_bytes(&full).unwrap();
            let folded = slot.export().unwrap();
            assert_eq!(payload_blocks(&folded), payload_blocks(&direct), "seed {seed}");
            let is_whole = from_bytes::<Realm>(&storage.get(FILE).unwrap()).is_ok();
            *(if is_whole { &mut wholes } else { &mut deltas }) += 1;
        }
    }
    assert!(deltas > 400 && wholes > 10, "{deltas} deltas and {wholes} whole files");
}

#[test]
fn delta_on_many_small_entries_holds_those_that_changed_and_heals_a_damaged_one() {
    for compression in [Compression::None, Compression::Lz4] {
        let (storage, store) = saved([]);
        let store = store.with_options(Options::new().compression(compression));
        let mut full = realm(2000, 1);
        // Some are long enough to be compressed.
        let long = full.regions.values_mut().step_by(3);
        long.for_each(|region| region.creatures[0].name.push_str(&"x".repeat(200)));
        full.regions.get_mut(&1501).unwrap().creatures[0].name = "the victim".into();
        let mut slot = store.clone().with_deltas().slot(NAME).unwrap();
        slot.save(&full).unwrap();
        let blocks = || payload_blocks(&storage.get(FILE).unwrap()).len();
        slot.save(&full).unwrap();
        let of_no_change = blocks();

        for region in full.regions.values_mut().step_by(100) {
            // The entry keeps its length.
            region.creatures[0].name.replace_range(..1, "C");
        }
        full.regions.remove(&7);
        slot.save(&full).unwrap();
        assert_eq!(blocks(), of_no_change + 21);
        assert!(whole(&store, NAME).unwrap() == full);

        let holds_it = |file: &String| {
            let at = storage.get(file)?.windows(10).position(|bytes| bytes == b"the victim")?;
            Some((file.clone(), at))
        };
        let (base, at) = layers(&storage).iter().find_map(holds_it).unwrap();
        let mut bytes = storage.get(&base).unwrap();
        bytes[at] = b'T';
        storage.insert(&base, bytes);
        // The damaged bytes are the very ones that the game now saves.
        full.regions.get_mut(&1501).unwrap().creatures[0].name = "The victim".into();
        slot.save(&full).unwrap();
        assert!(whole(&store, NAME).unwrap() == full);
    }
}

/// The first 28 bytes and the checksum of each record of the table, which cover its block.
fn payload_blocks(file: &[u8]) -> std::collections::BTreeSet<Vec<u8>> {
    let table = &file[usize::from(u16::from_le_bytes([file[10], file[11]]))..];
    let count = u32::from_le_bytes(table[4..8].try_into().unwrap()) as usize;
    table[8..]
        .chunks(44)
        .take(count)
        .map(|record| [&record[..28], &record[40..]].concat())
        .collect()
}

fn on_day(day: u32) -> Realm {
    Realm { day, herd: vec![creature(day.into())], hero: creature(999), ..realm(4, 60) }
}

/// A base of day 1, and a delta for each later day.
fn played_until(last: u32) -> MemoryStorage {
    let (storage, store) = holding(&on_day(1));
    let mut slot = store.with_deltas().slot(NAME).unwrap();
    (2..=last).for_each(|day| drop(slot.save(&on_day(day)).unwrap()));
    assert_eq!(layers(&storage).len() as u32, last - 1);
    storage
}

fn is_one_of(files: &MemoryStorage, name: &str, allowed: &[Result<&Realm, &ErrorKind>]) -> Verdict {
    let found = whole(&Store::new(files.clone()), name);
    let day = found.as_ref().map(|realm| realm.day);
    allowed.contains(&found.as_ref()).then_some(()).ok_or_else(|| format!("{name} gave {day:?}"))
}

fn try_saving(before: &MemoryStorage, backups: usize, value: &Realm, new: &Realm, is_delta: bool) {
    let old = whole(&Store::new(before.clone()), NAME).unwrap();
    let act = |store: Store| {
        let mut slot = store.on_demand().with_backups(backups).slot(NAME)?;
        slot.load().and_then(|_| slot.save(value)).map(drop)
    };
    let after = storage_of(&image_of(before));
    act(Store::new(after.clone())).unwrap();
    assert_eq!(from_bytes::<Realm>(&after.get(FILE).unwrap()).is_err(), is_delta);
    let check = |files: MemoryStorage, returned_ok: bool| {
        is_one_of(&files, NAME, &[Ok(new), Ok(if returned_ok { new } else { &old })])?;
        if backups == 0 || is_one_of(&files, NAME, &[Ok(&old)]).is_ok() {
            return Ok(());
        }
        // With the new file spoilt, the old save is still there.
        files.insert(FILE, []);
        is_one_of(&files, NAME, &[Ok(&old)])
    };
    Trial { before, act: &act, check: &check }.run();
}

#[test]
fn delta_under_every_fault() {
    let unloaded = Realm { regions: [].into(), ..on_day(9) };
    try_saving(&played_until(1), 0, &unloaded, &on_day(9), true);
    try_saving(&played_until(2), 1, &unloaded, &on_day(9), true);
}

#[test]
fn save_that_compacts_under_every_fault() {
    let mut value = Realm { regions: [(7, region(7, 400))].into(), ..on_day(9) };
    let unloaded = value.clone();
    value.regions.extend(on_day(9).regions);
    try_saving(&played_until(2), 0, &unloaded, &value, false);
}

#[test]
fn compaction_under_every_fault() {
    let act = |store: Store| store.slot::<Realm>(NAME)?.compact();
    let check = |files: MemoryStorage, returned_ok: bool| {
        let is_whole = from_bytes::<Realm>(&files.get(FILE).unwrap()).is_ok();
        (is_whole || !returned_ok).then_some(()).ok_or("it is still a delta")?;
        is_one_of(&files, NAME, &[Ok(&on_day(3))])
    };
    Trial { before: &played_until(3), act: &act, check: &check }.run();
}

#[test]
fn rename_of_a_delta_under_every_fault() {
    let check = |files: MemoryStorage, returned_ok: bool| {
        let (there, gone) = (&on_day(2), Err(&ErrorKind::NotFound));
        let has_moved = is_one_of(&files, NAME, &[gone]).is_ok();
        is_one_of(&files, NAME, &[gone, if returned_ok { gone } else { Ok(there) }])?;
        is_one_of(&files, "new", &[Ok(there), if has_moved { Ok(there) } else { gone }])
    };
    Trial { before: &played_until(2), act: &|store| store.rename(NAME, "new"), check: &check }
        .run();
}
