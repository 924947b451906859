//! An autosave through a game's life: bad values, new games, manual saves and loads, a big world.

use savewright::storage::Storage;
use savewright::{Limits, Options, WarningKind};
use savewright_tests::faults::{Disk, Fault, Plan, image_of};
use savewright_tests::realm_v3::{Realm, Region};

use super::*;

/// After the first write, snapshots wait for a flush.
fn waiting() -> AutosaveOptions {
    at_once().min_interval(HOUR)
}

fn superseded(store: &Store) -> Vec<u32> {
    let listed = store.list_superseded::<Game>().unwrap().into_iter();
    let mut reader = store.autosave::<Game>(at_once());
    listed.map(|(kept, _)| reader.load_kept(&kept).unwrap().value.gold).collect()
}

fn regions(climates: &[(i64, u16)]) -> Realm {
    let region =
        |(key, climate): &(i64, u16)| (*key, Region { climate: *climate, ..Region::default() });
    Realm { regions: climates.iter().map(region).collect(), ..Realm::default() }
}

fn latest_realm(storage: &MemoryStorage) -> Realm {
    Store::new(storage.clone()).load_latest().unwrap().1.value
}

#[test]
fn bad_value_is_mended_and_another_bad_value_is_a_change() {
    let store = Store::in_memory();
    let mut autosave = store.autosave(at_once());
    for gold in [2_000_000, 3_000_000] {
        assert_eq!(write(&mut autosave, game(gold)).warnings[0].kind, WarningKind::Mended);
    }
    let loaded = autosave.load().unwrap();
    assert_eq!((loaded.value.gold, loaded.mends.len()), (1_000_000, 2));
}

#[test]
fn snapshot_that_cannot_be_written_never_displaces_one_that_can() {
    let mut limits = Limits::default();
    limits.file_size = 50_000;
    let spoilers: [fn(&mut Autosave<Game>); 4] = [
        |autosave| autosave.save(game(2_000_000)),
        |autosave| autosave.save(Game { blob: vec![1; 60_000], ..game(3) }),
        |autosave| autosave.save_with(|| panic!("a bug in the game")),
        |autosave| {
            autosave.attach("map", vec![1; 60_000]);
            autosave.save(game(3));
        },
    ];
    for (spoil, use_thread) in spoilers.into_iter().flat_map(|each| [(each, false), (each, true)]) {
        let store = Store::in_memory().strict().with_options(Options::new().limits(limits));
        let mut autosave = store.autosave(waiting().use_thread(use_thread));
        write(&mut autosave, game(1));
        autosave.save(game(2));
        (0..20).for_each(|_| spoil(&mut autosave));
        assert!(autosave.flush(PATIENCE).is_err());
        assert_eq!((heard(&mut autosave).len(), newest_gold(&store)), (2, Ok(2)));
    }
}

#[test]
fn new_game_and_idle_copy_leave_the_old_game_in_the_menu() {
    for slots in [1, 3] {
        let (storage, store) = memory();
        let mut playing = store.autosave(at_once().slots(slots));
        playing.save(game(1));
        let mut idle = Store::new(storage.clone()).autosave::<Game>(at_once().slots(slots));
        idle.load().unwrap();
        (2..=9).for_each(|gold| playing.save(game(gold)));
        (100..=109).for_each(|gold| idle.save(game(gold)));
        playing.new_game();
        (200..=209).for_each(|gold| playing.save(game(gold)));
        assert_eq!(superseded(&store), [109, 9]);
        assert_eq!(storage.list().unwrap().len(), 5);

        store.delete("Autosave 1").unwrap();
        assert_eq!(superseded(&store).len(), if slots == 1 { 0 } else { 2 });
    }
}

#[test]
fn new_game_through_a_slot_leaves_the_autosaves_old_game_in_the_menu() {
    for (is_running, saves_at_once) in [(true, true), (true, false), (false, true), (false, false)]
    {
        let store = Store::in_memory();
        let mut autosave = store.autosave(at_once());
        (1..=9).for_each(|gold| drop(write(&mut autosave, game(gold))));
        if !is_running {
            autosave = store.autosave(at_once());
        }

        store.load_latest::<Game>().unwrap();
        let mut slot = store.slot::<Game>("manual").unwrap();
        slot.new_game();
        if saves_at_once {
            slot.save(&game(100)).unwrap();
        }
        (101..=109).for_each(|gold| drop(write(&mut autosave, game(gold))));
        assert_eq!(superseded(&store), [9]);
    }
}

#[test]
fn new_game_through_a_slot_never_gets_the_old_world() {
    let (storage, store) = two_games();
    let mut autosave = loaded_slot(&store, "a").autosave(at_once());
    write(&mut autosave, regions(&[]));

    let mut slot = store.slot::<Realm>("c").unwrap();
    slot.new_game();
    autosave.save(regions(&[(5, 1)]));
    assert!(autosave.flush(PATIENCE).unwrap_err().message().contains("`new_game`"));
    assert_eq!(latest_realm(&storage), regions(&[(1, 1)]));
    drop(autosave.outcomes());

    // The game may tell both handles.
    autosave.new_game();
    slot.new_game();
    write(&mut autosave, regions(&[(5, 1)]));
    assert_eq!(latest_realm(&storage), regions(&[(5, 1)]));

    // A server's next player has an autosave of their own.
    slot.new_game();
    let _guest = slot.autosave(at_once().name("guest"));
    write(&mut autosave, regions(&[(6, 1)]));
    assert_eq!(latest_realm(&storage), regions(&[(5, 1), (6, 1)]));
}

#[test]
fn autosave_after_a_manual_load_never_mixes_two_worlds() {
    let (storage, setup) = memory();
    setup.slot("manual").unwrap().save(&regions(&[(1, 1), (2, 2)])).unwrap();
    write(&mut setup.autosave(at_once()), regions(&[(3, 3)]));
    let store = Store::new(storage.clone()).on_demand();
    let mut autosave = store.autosave::<Realm>(waiting());
    let value = autosave.load().unwrap().value;
    write(&mut autosave, Realm { day: 1, ..value.clone() });
    autosave.save(Realm { day: 2, ..value });

    let value = store.slot::<Realm>("manual").unwrap().load().unwrap().value;
    for _ in 0..2 {
        autosave.save(value.clone());
        assert!(autosave.flush(PATIENCE).unwrap_err().message().contains("`follow`"));
        assert_eq!(latest_realm(&storage), Realm { day: 2, ..regions(&[(3, 3)]) });
    }
    let value = autosave.load_slot("manual").unwrap().value;
    write(&mut autosave, value);
    assert_eq!(latest_realm(&storage), regions(&[(1, 1), (2, 2)]));
}

#[test]
fn slot_and_autosave_of_one_game_see_each_others_entries() {
    let (storage, store) = memory();
    let store = store.on_demand();
    let (mut slot, mut autosave) = (store.slot("manual").unwrap(), store.autosave(at_once()));
    slot.save(&regions(&[(1, 1)])).unwrap();
    autosave.follow(slot.playthrough().unwrap().clone());
    for key in [2, 4] {
        autosave.save(regions(&[(key, 1)]));
        slot.save(&regions(&[(key + 1, 1)])).unwrap();
    }
    write(&mut autosave, regions(&[]));
    assert_eq!(latest_realm(&storage), regions(&[1, 2, 3, 4, 5].map(|key| (key, 1))));
}

#[test]
fn games_from_one_template_keep_apart() {
    let (_, store) = memory();
    let mut template = store.slot("template").unwrap();
    template.save(&game(0)).unwrap();
    let (mut ann, mut bob) = (store.autosave(at_once().name("ann")), store.slot("bob").unwrap());
    ann.follow(template.playthrough().unwrap().clone());
    bob.follow(template.playthrough().unwrap().clone());
    ann.attach("diary", [1]);
    ann.save(game(1));
    bob.save(&game(2)).unwrap();
    assert!(bob.load().unwrap().attachments.is_empty());
}

#[test]
fn continue_gives_the_state_that_was_handed_over_last() {
    let (storage, store) = memory();
    let continued = || Store::new(storage.clone()).load_latest::<Game>().unwrap().1;
    let mut slot = store.slot("manual").unwrap();
    slot.attach("mod", [1]);
    slot.save(&game(1)).unwrap();
    let mut autosave = slot.autosave(waiting());
    write(&mut autosave, game(2));
    assert_eq!((continued().value.gold, continued().attachments.len()), (2, 1));

    autosave.save(game(3));
    let mut manual = store.slot("other").unwrap();
    manual.follow(autosave.playthrough().unwrap());
    manual.save(&game(4)).unwrap();
    autosave.flush(PATIENCE).unwrap();
    assert_eq!(continued().value.gold, 4);
    autosave.save_as("manual", &game(5)).unwrap();
    assert_eq!((autosave.load_latest().unwrap().value.gold, continued().attachments.len()), (5, 1));
}

#[test]
fn big_world_needs_nothing_but_its_autosave() {
    for options in [waiting(), waiting().slots(1), waiting().use_thread(true)] {
        let (storage, store) = memory();
        let mut autosave = store.on_demand().autosave::<Realm>(options);
        // Each region is let go of as soon as it has been handed over.
        (0..30).for_each(|key| autosave.save(regions(&[(key % 20, key as u16)])));
        assert_eq!(autosave.fetch(Realm::REGIONS, &5).unwrap().unwrap().climate, 25);
        (3..20).for_each(|key| autosave.remove(Realm::REGIONS, &key).unwrap());
        assert_eq!(autosave.keys(Realm::REGIONS).unwrap(), [0, 1, 2]);
        write(&mut autosave, regions(&[]));
        storage.list().unwrap().iter().for_each(|file| storage.remove(file).unwrap());
        autosave.save_as("manual", &regions(&[(2, 7)])).unwrap();
        assert_eq!(latest_realm(&storage), regions(&[(0, 20), (1, 21), (2, 7)]));
    }
}

#[test]
fn handle_can_save_after_autosaves_have_rotated_its_save_away() {
    let (storage, store) = memory();
    let store = store.on_demand();
    let mut autosave = store.autosave(at_once());
    write(&mut autosave, regions(&[(1, 1), (2, 2)]));
    let early = autosave.playthrough().unwrap();
    (0..40).for_each(|day| drop(write(&mut autosave, Realm { day, ..regions(&[(1, 9)]) })));
    let mut slot = store.slot("manual").unwrap();
    slot.follow(early);
    slot.save(&regions(&[])).unwrap();
    assert_eq!(latest_realm(&storage), regions(&[(1, 1), (2, 2)]));
}

#[test]
fn entries_of_a_snapshot_that_the_disk_refused_are_written_later() {
    let play = |fault| {
        let plan = Plan { fault, has_links: true, dropped_sync: None };
        let disk = Disk::new(&image_of(&MemoryStorage::new()), plan);
        let store = Store::new(disk.clone());
        let mut autosave = store.clone().on_demand().autosave(at_once().on_outcome(drop));
        (1..=2).for_each(|key| autosave.save(regions(&[(key, 1)])));
        let calls = disk.calls().len();
        autosave.save(regions(&[(3, 1)]));
        autosave.flush(PATIENCE).unwrap();
        assert_eq!(
            store.load_latest::<Realm>().unwrap().1.value,
            regions(&[(1, 1), (2, 1), (3, 1)])
        );
        calls
    };
    for at in 0..play(Fault::None) {
        play(Fault::Fail(at));
        play(Fault::FailLate(at));
    }
}

/// A new process, on demand, in a folder whose games "a" and "b" each have a region and a journal.
fn two_games() -> (MemoryStorage, Store) {
    let (storage, setup) = memory();
    for (name, key) in [("a", 1), ("b", 2)] {
        let mut slot = setup.slot(name).unwrap();
        slot.new_game();
        slot.attach("journal", name);
        slot.save(&regions(&[(key, 1)])).unwrap();
    }
    (storage.clone(), Store::new(storage).on_demand())
}

fn loaded_slot(store: &Store, name: &str) -> savewright::Slot<Realm> {
    let mut slot = store.slot(name).unwrap();
    slot.load().unwrap();
    slot
}

#[test]
fn forgetting_one_follow_is_refused_whatever_else_is_running() {
    for other_ring_follows in [false, true] {
        let (storage, store) = two_games();
        let mut rings = ["auto", "checkpoint"].map(|name| store.autosave(at_once().name(name)));
        let first = loaded_slot(&store, "a").playthrough().unwrap().clone();
        rings.iter_mut().for_each(|ring| ring.follow(first.clone()));
        let [autosave, checkpoint] = &mut rings;
        write(autosave, regions(&[]));

        let second = loaded_slot(&store, "b");
        if other_ring_follows {
            checkpoint.follow(second.playthrough().unwrap().clone());
        }
        autosave.save(regions(&[]));
        assert_eq!(autosave.flush(PATIENCE).unwrap_err().kind(), ErrorKind::Invalid);
        drop(autosave.outcomes());

        // It was only a look.
        autosave.follow(autosave.playthrough().unwrap());
        write(autosave, regions(&[(3, 1)]));
        assert_eq!(latest_realm(&storage), regions(&[(1, 1), (3, 1)]));
    }
}

#[test]
fn a_player_who_comes_and_goes_does_not_stop_the_autosaves_of_another() {
    let (storage, store) = two_games();
    let mut host = loaded_slot(&store, "a").autosave(at_once().name("host"));
    for key in [3, 4] {
        let mut guest = store.autosave::<Realm>(at_once().name("guest"));
        match key {
            3 => drop(guest.load_slot("b").unwrap()),
            _ => guest.follow(loaded_slot(&store, "b").playthrough().unwrap().clone()),
        }
        write(&mut guest, regions(&[(9, 1)]));
        drop(guest);
        write(&mut host, regions(&[(key, 1)]));
    }
    assert_eq!(latest_realm(&storage), regions(&[(1, 1), (3, 1), (4, 1)]));
}

#[test]
fn attachment_that_was_never_saved_stays_out_of_the_next_game() {
    let (_, store) = two_games();
    let journal =
        |name| loaded_slot(&store, name).playthrough()?.attachments().get("journal").cloned();
    let mut autosave = loaded_slot(&store, "a").autosave(at_once());
    autosave.attach("journal", "later");
    autosave.load_slot("b").unwrap();
    autosave.save_as("b", &regions(&[])).unwrap();
    autosave.attach("journal", "later");
    autosave.new_game();
    autosave.save_as("c", &regions(&[])).unwrap();
    let mut slot = loaded_slot(&store, "a");
    slot.attach("journal", "later");
    slot.new_game();
    slot.save(&regions(&[])).unwrap();
    assert_eq!(["a", "b", "c"].map(journal), [None, Some("b".into()), None]);
}

#[test]
fn every_handle_of_a_big_world_sees_what_any_was_handed() {
    for use_thread in [false, true] {
        let (storage, store) = two_games();
        let mut slot = loaded_slot(&store, "a");
        let options = |name| waiting().name(name).use_thread(use_thread);
        let mut rings = ["auto", "checkpoint"].map(|name| slot.clone().autosave(options(name)));
        let (mut expected, mut rng) = (regions(&[(1, 1)]), fastrand::Rng::with_seed(1));
        for climate in 2..60 {
            let (key, value) = (rng.i64(..).rem_euclid(9), rng.usize(..5));
            assert_eq!(
                slot.fetch(Realm::REGIONS, &key).unwrap().as_ref(),
                expected.regions.get(&key)
            );
            for key in [key, key + 1] {
                let changed = regions(&[(key, climate)]);
                expected.regions.extend(changed.regions.clone());
                match (value + key as usize) % 5 {
                    0 => drop(slot.save(&changed).unwrap()),
                    1 => drop(slot.save_as("copy", &changed).unwrap()),
                    2 => drop(rings[0].save_as("other", &changed).unwrap()),
                    ring => rings[ring - 3].save(changed),
                }
            }
        }
        slot.save(&regions(&[])).unwrap();
        assert_eq!(latest_realm(&storage), expected);
    }
}

#[test]
fn damaged_entry_does_not_stop_autosaves_and_its_file_stays() {
    let options = Options::new().compression(savewright::Compression::None);
    let (storage, store) = memory();
    let store = store.with_options(options).on_demand();
    write(&mut store.autosave(at_once()), regions(&[(1, 1), (2, 0x3fff)]));
    let mut bytes = storage.get("+Autosave 1.sav").unwrap();
    let at = bytes.windows(2).rposition(|pair| pair == [0xff, 0x7f]).unwrap();
    bytes[at] ^= 1;
    storage.insert("+Autosave 1.sav", &bytes[..]);

    let mut autosave = store.autosave::<Realm>(at_once());
    autosave.load().unwrap();
    let warnings = write(&mut autosave, regions(&[(3, 0)])).warnings;
    assert_eq!(
        (warnings[0].kind, warnings[0].path.to_string()),
        (WarningKind::Mended, "regions[2]".into())
    );
    (1..9).for_each(|climate| drop(write(&mut autosave, regions(&[(3, climate)]))));
    assert_eq!(latest_realm(&storage), regions(&[(1, 1), (3, 8)]));
    assert!(image_of(&storage).into_values().any(|file| file == bytes));
}

#[test]
fn noise_in_a_ring_is_damage() {
    let (storage, store) = memory();
    let mut autosave = store.autosave(at_once());
    (1..=3).for_each(|gold| autosave.save(game(gold)));
    storage.insert("+Autosave 3.sav", *b"some other bytes");
    let loaded = autosave.load_latest().unwrap();
    assert_eq!((loaded.value.gold, loaded.fallback.is_some()), (2, true));
    write(&mut autosave, game(4));
    assert!(autosave.load().unwrap().fallback.is_none());
    assert!(image_of(&storage).into_values().any(|file| file == b"some other bytes"));
}

#[test]
fn autosave_has_the_entries_of_a_manual_save_that_was_deleted() {
    let (storage, store) = two_games();
    let mut slot = loaded_slot(&store, "a");
    let mut autosave = slot.clone().autosave(at_once());
    slot.save(&regions(&[(2, 1)])).unwrap();
    store.delete("a").unwrap();
    write(&mut autosave, regions(&[]));
    assert_eq!(latest_realm(&storage), regions(&[(1, 1), (2, 1)]));
}
