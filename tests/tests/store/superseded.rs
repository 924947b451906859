//! Only a descendant may displace a save.

use savewright::KeptKind::{Backup, SetAside, Superseded};
use savewright::{Limits, Options, Timestamp, WarningKind};
use savewright_tests::reseal::reseal;

use super::*;

fn play(slot: &mut Slot<Game>, amounts: impl IntoIterator<Item = u32>) {
    amounts.into_iter().for_each(|gold| drop(slot.save(&game(gold)).unwrap()));
}

/// The gold of each superseded save, latest first.
fn superseded(store: &Store) -> Vec<u32> {
    let listed = store.list_superseded::<Game>().unwrap().into_iter();
    listed.map(|(_, info)| info.summary.unwrap().place[5..].parse().unwrap()).collect()
}

#[test]
fn new_game_keeps_the_old_one_and_a_menu_brings_it_back() {
    for backups in [0, 2] {
        let (storage, _) = saved(498..=500);
        let store = Store::new(storage).with_backups(backups);
        play(&mut slot(&store), 1..=10);
        assert_eq!(superseded(&store), [500]);

        let (old, info) = store.list_superseded::<Game>().unwrap().remove(0);
        let mut slot = store.slot::<Game>(&info.name).unwrap();
        assert_eq!(slot.load_kept(&old).unwrap().value, game(500));
        play(&mut slot, 501..=510);
        assert_eq!(superseded(&store), [10, 500]);
    }
}

#[test]
fn going_on_from_an_early_save_keeps_the_late_one() {
    let (_, store) = saved([]);
    let mut main = slot(&store);
    main.save_as("early", &game(1)).unwrap();
    play(&mut main, 2..=9);
    let mut early = store.slot::<Game>("early").unwrap();
    early.load().unwrap();
    (100..110).for_each(|gold| drop(early.save_as(NAME, &game(gold)).unwrap()));
    assert_eq!(
        kept(&store, NAME),
        [(Backup, Some(108)), (Backup, Some(107)), (Superseded, Some(9))]
    );
}

#[test]
fn play_across_launches_and_slots_supersedes_nothing() {
    let (storage, _) = saved([0]);
    for launch in 1..200 {
        let (mut slot, _) = Store::new(storage.clone()).load_latest::<Game>().unwrap();
        slot.save_as(["a", "b", NAME][launch as usize % 3], &game(launch)).unwrap();
    }
    assert_eq!(superseded(&Store::new(storage)), [0; 0]);
}

#[test]
fn each_of_the_last_playthroughs_keeps_three_saves_and_its_longest() {
    let (_, store) = saved([]);
    for base in (0..14).map(|playthrough| playthrough * 100) {
        let mut slot = slot(&store);
        slot.new_game();
        play(&mut slot, [base]);
        let start = slot.playthrough().unwrap().clone();
        play(&mut slot, base + 1..=base + if base == 0 { 20 } else { 5 });
        for branch in 51..=55 {
            slot.follow(start.clone());
            play(&mut slot, [base + branch]);
        }
    }
    let mut expected = vec![1354, 1353, 1352, 1305];
    expected.extend((5..13).rev().flat_map(|n| [55, 54, 53, 5].map(|gold| n * 100 + gold)));
    // The game with the most play stays, however old.
    expected.push(20);
    assert_eq!(superseded(&store), expected);
}

#[test]
fn game_of_an_earlier_version_that_was_replaced_is_listed_and_one_that_went_on_is_not() {
    let (storage, store) = saved([1]);
    let mut later = store.slot::<v5::Game>(NAME).unwrap();
    let value = later.load().unwrap().value;
    later.save(&value).unwrap();
    assert!(store.list_superseded::<v5::Game>().unwrap().is_empty());

    storage.insert("other.sav", savewright::to_bytes(&game(7)).unwrap());
    later.new_game();
    later.save_as("other", &value).unwrap();
    let [(_, info)] = store.list_superseded::<v5::Game>().unwrap().try_into().unwrap();
    assert_eq!((&*info.name, info.header.unwrap().version), ("other", 3));
}

#[test]
fn backup_whose_checksums_hold_is_not_sound_unless_it_loads() {
    let (storage, store) = saved(1..=3);
    let mut bytes = storage.get("quick.2.backup").unwrap();
    let name = bytes.windows(3).rposition(|window| window == b"Kit").unwrap();
    bytes[name] = 0xff;
    reseal(&mut bytes);
    storage.insert("quick.2.backup", bytes);
    damage(&storage, FILE);
    let mut slot = slot(&store);
    assert_eq!(slot.load().unwrap().value.gold, 1);
    play(&mut slot, 4..=9);
    assert_eq!(kept(&store, NAME)[2..], [(SetAside, None); 2]);
}

#[test]
fn backup_that_passes_a_limit_is_set_aside() {
    let (storage, store) = saved([]);
    let mut first = slot(&store);
    first.save(&Game { blob: vec![7; 200_000], ..game(1) }).unwrap();
    first.save(&game(2)).unwrap();
    let mut limits = Limits::default();
    limits.memory = 100_000;
    let mut slot = slot(&Store::new(storage).with_options(Options::new().limits(limits)));
    slot.load().unwrap();
    play(&mut slot, 3..=9);
    assert_eq!(kept(&store, NAME)[2..], [(SetAside, Some(1))]);
}

#[test]
fn latest_save_comes_first_and_continues_whatever_the_clock_says() {
    let (storage, _) = saved([]);
    let launch = |seconds| {
        Store::new(storage.clone()).with_clock(move || Timestamp::new(seconds, 0).unwrap())
    };
    assert_eq!(kind(launch(0).load_latest::<Game>()), ErrorKind::NotFound);
    for (gold, (name, seconds)) in (1..).zip([("a", 2_000_000_000), ("c", 5), ("b", 5), ("d", 1)]) {
        launch(seconds).slot(name).unwrap().save(&game(gold)).unwrap();
    }
    let names = launch(0).list::<Game>().unwrap().into_iter().map(|info| info.name);
    assert_eq!(names.collect::<Vec<_>>(), ["d", "b", "c", "a"]);

    damage(&storage, "d.sav");
    let (slot, loaded) = launch(0).load_latest::<Game>().unwrap();
    assert_eq!(
        (slot.name(), loaded.value.gold, loaded.warnings[0].kind),
        ("b", 3, WarningKind::Fallback)
    );
    launch(0).slot("e").unwrap().save(&v5::Game::default()).unwrap();
    assert_eq!(kind(launch(0).load_latest::<Game>()), ErrorKind::TooNew);
}
