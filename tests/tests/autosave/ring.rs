use savewright::Format::{Binary, Json};
use savewright::storage::Storage;
use savewright::{KeptKind, Limits, Options, Stamp, WarningKind};
use savewright_tests::faults::Trial;
use savewright_tests::{pets_v4 as v4, pets_v5 as v5};

use super::*;

fn file_of(slot: &str) -> String {
    Store::in_memory().slot::<Game>(slot).unwrap().file_name()
}

pub fn damage(storage: &MemoryStorage, slot: &str) {
    let mut bytes = storage.get(&file_of(slot)).unwrap();
    let name = bytes.windows(3).rposition(|window| window == b"Rex").unwrap();
    bytes[name] ^= 1;
    storage.insert(file_of(slot), bytes);
}

fn saved(amounts: impl IntoIterator<Item = u32>) -> (MemoryStorage, Store) {
    let (storage, store) = memory();
    let mut autosave = store.autosave(at_once());
    amounts.into_iter().for_each(|gold| drop(write(&mut autosave, game(gold))));
    (storage, store)
}

#[test]
fn one_playthrough_goes_round_the_ring_across_restarts() {
    let (storage, store) = memory();
    let saves = [1, 2, 3, 4, 5].map(|gold| write(&mut store.autosave(at_once()), game(gold)));
    assert_eq!(saves.each_ref().map(|save| &save.slot[9..]), ["1", "2", "3", "1", "2"]);
    for pair in saves.windows(2) {
        let (before, after) = (&pair[0].header, &pair[1].header);
        assert_eq!((after.playthrough, after.parent), (before.playthrough, Some(before.revision)));
    }
    assert_eq!(storage.list().unwrap().len(), 3);
    assert_eq!(store.autosave::<Game>(at_once()).newest().unwrap().unwrap(), "Autosave 2");
}

#[test]
fn newest_is_found_whatever_the_clock_said() {
    let (storage, store) = saved([]);
    assert_eq!(newest_gold(&store), Err(ErrorKind::NotFound));
    let mut future = Stamp::first();
    future.saved_at = "2999-01-01T00:00:00Z".parse().unwrap();
    storage.insert(file_of("Autosave 2"), Options::new().stamp(future).to_bytes(&game(1)).unwrap());
    write(&mut store.autosave(at_once()), game(2));
    assert_eq!(newest_gold(&store), Ok(2));
}

#[test]
fn going_back_to_an_earlier_manual_save_gives_the_newest_autosave() {
    let (_, store) = saved(1..=5);
    let mut manual = store.slot("manual").unwrap();
    manual.attach("mod", [1]);
    let first = manual.save(&game(100)).unwrap().header;
    let mut autosave = store.autosave(at_once());
    autosave.follow(manual.playthrough().unwrap().clone());
    let second = write(&mut autosave, game(101)).header;
    assert_eq!((second.parent, newest_gold(&store)), (Some(first.revision), Ok(101)));
    manual.follow(autosave.playthrough().unwrap());
    assert_eq!(manual.save(&game(102)).unwrap().header.parent, Some(second.revision));
    assert_eq!(autosave.load().unwrap().attachments["mod"], [1]);
}

#[test]
fn rings_of_any_name_and_size_keep_apart() {
    let store = Store::in_memory();
    let names = ["a", "a 1", "", "../CON", &"é".repeat(200)];
    for (base, name) in (0..).step_by(10).zip(names) {
        let mut autosave = store.autosave(at_once().name(name).slots(2));
        (1..=3).for_each(|gold| autosave.save(game(base + gold)));
    }
    for (base, name) in (0..).step_by(10).zip(names) {
        let mut autosave = store.autosave::<Game>(at_once().name(name).slots(usize::MAX));
        assert_eq!(autosave.load().unwrap().value.gold, base + 3);
        assert_eq!(write(&mut autosave, game(0)).slot, format!("{name} 3"));
    }
}

#[test]
fn damaged_newest_falls_back_with_a_warning_and_is_set_aside_in_its_turn() {
    for is_zeroed in [false, true] {
        let (storage, store) = saved(1..=5);
        match is_zeroed {
            true => storage.insert(file_of("Autosave 2"), [0; 500]),
            false => damage(&storage, "Autosave 2"),
        }
        let mut autosave = store.autosave::<Game>(at_once());
        let loaded = autosave.load().unwrap();
        assert_eq!((loaded.value.gold, loaded.warnings[0].kind), (4, WarningKind::Fallback));
        assert_eq!(loaded.fallback.unwrap().cause.kind(), ErrorKind::Corrupt);
        (6..=9).for_each(|gold| autosave.save(game(gold)));
        let kept = store.slot::<Game>("Autosave 2").unwrap().kept().unwrap();
        assert_eq!(kept.iter().map(|kept| kept.kind()).collect::<Vec<_>>(), [KeptKind::SetAside]);
        assert!(autosave.load().unwrap().fallback.is_none());
    }
}

#[test]
fn ring_of_one_falls_back_to_its_backup() {
    let (storage, store) = memory();
    let mut autosave = store.autosave(at_once().slots(0));
    (1..=3).for_each(|gold| autosave.save(game(gold)));
    damage(&storage, "Autosave 1");
    assert_eq!(newest_gold(&store), Ok(2));
}

#[test]
fn full_turns_of_the_ring_never_harm_a_file_that_is_too_new() {
    for too_new in 1..=3 {
        let (storage, store) = memory();
        let mut newer = store.autosave(at_once());
        (1..=too_new).for_each(|gems| newer.save(v5::Game { gems, ..Default::default() }));
        let files = storage.list().unwrap();
        let bytes = || files.iter().map(|file| storage.get(file)).collect::<Vec<_>>();
        let before = bytes();
        assert_eq!(newest_gold(&store), Err(ErrorKind::TooNew));

        let mut older = store.autosave(at_once());
        let warnings = (1..=9).flat_map(|gold| write(&mut older, game(gold)).warnings);
        let kinds: Vec<_> = warnings.map(|warning| warning.kind).collect();
        assert_eq!(kinds, vec![WarningKind::SlotProtected; files.len()]);
        assert_eq!((bytes(), newest_gold(&store)), (before, Ok(9)));
        assert_eq!(storage.list().unwrap().len(), files.len() + 3);
    }
}

#[test]
fn autosave_that_passes_a_limit_is_left_alone() {
    let (storage, store) = memory();
    write(&mut store.autosave(at_once()), Game { blob: vec![7; 200_000], ..game(1) });
    let large = storage.get(&file_of("Autosave 1"));
    let mut limits = Limits::default();
    limits.memory = 100_000;
    let mut autosave = store.with_options(Options::new().limits(limits)).autosave(at_once());
    assert_eq!(autosave.load().unwrap_err().kind(), ErrorKind::Limit);
    (2..=8).for_each(|gold| drop(write(&mut autosave, game(gold))));
    assert_eq!(storage.get(&file_of("Autosave 1")), large);
}

#[test]
fn file_that_is_no_save_is_left_alone() {
    let (storage, store) = memory();
    storage.insert(file_of("Autosave 1"), "my notes, which are long enough");
    let mut autosave = store.autosave(at_once());
    (1..=7).for_each(|gold| drop(write(&mut autosave, game(gold))));
    assert_eq!(storage.get(&file_of("Autosave 1")).unwrap(), b"my notes, which are long enough");
    assert_eq!(newest_gold(&store), Ok(7));
}

#[test]
fn data_of_a_newer_build_goes_round_the_ring() {
    for (is_same_handle, format) in [(true, Binary), (false, Binary), (true, Json), (false, Json)] {
        let store = Store::in_memory().with_options(Options::new().format(format));
        let pets = vec![v4::Pet { id: 1, name: "Rex".into(), tricks: vec!["sit".into()] }];
        let mut newer = store.autosave(at_once());
        let start = write(&mut newer, v4::Game { gems: 99, pets, ..Default::default() }).header;
        let mut older = store.autosave::<Game>(at_once());
        older.load().unwrap();
        if !is_same_handle {
            older = store.autosave(at_once());
        }
        (1..=7).for_each(|gold| drop(write(&mut older, game(gold))));
        let back = newer.load().unwrap();
        assert_eq!((back.value.gold, back.value.gems), (7, 99));
        assert_eq!(back.value.pets[0].tricks, ["sit"]);
        assert_eq!((back.header.version, back.header.playthrough), (4, start.playthrough));
    }
}

#[test]
fn ring_turns_under_a_key_and_a_least_generation() {
    let keyed = |least| Options::new().key("secret").min_generation(least);
    let (storage, store) = memory();
    let mut least = 0;
    for gold in 1..=7 {
        let store = store.clone().with_options(keyed(least));
        least = write(&mut store.autosave(at_once()), game(gold)).header.generation;
    }
    let store = store.with_options(keyed(least));
    assert_eq!((newest_gold(&store), storage.list().unwrap().len()), (Ok(7), 3));
    store.delete("Autosave 1").unwrap();
    assert_eq!(newest_gold(&store), Err(ErrorKind::Tampered));
}

#[test]
fn any_fault_in_a_turn_leaves_the_old_autosave_or_the_new_one() {
    Trial {
        before: &saved(1..=4).0,
        act: &|store| {
            let mut autosave = store.autosave(at_once().on_outcome(drop));
            autosave.save(game(5));
            autosave.flush(PATIENCE)
        },
        check: &|storage, is_acknowledged| match newest_gold(&Store::new(storage)) {
            Ok(5) => Ok(()),
            Ok(4) if !is_acknowledged => Ok(()),
            other => Err(format!("the newest autosave is {other:?}")),
        },
    }
    .run();
}
