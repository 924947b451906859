use std::fs;

use savewright::KeptKind::{Backup, Original, SetAside};
use savewright::{Playthrough, WarningKind, to_bytes};
use savewright_tests::faults::image_of;

use super::*;

#[test]
fn any_text_is_a_slot_of_its_own_inside_the_folder() {
    let outer = tempfile::tempdir().unwrap();
    let store = Store::open(outer.path().join("mes parties")).unwrap();
    let (long, longer) = ("長".repeat(400), "長".repeat(401));
    let mut names = [
        "CON", "con", "../x", "/x", "a:b", "🐉", "Ab", "ab", "", ".", "a\0\n", "é", "e\u{301}",
        &long, &longer,
    ];
    for (name, gold) in names.iter().zip(0..) {
        store.slot(name).unwrap().save(&game(gold)).unwrap();
    }
    names.iter().zip(0..).for_each(|(name, gold)| assert_eq!(gold_in(&store, name), Ok(gold)));
    assert_eq!(fs::read_dir(outer.path()).unwrap().count(), 1);
    let mut listed: Vec<_> =
        store.list::<Game>().unwrap().into_iter().map(|info| info.name).collect();
    listed.sort();
    names.sort();
    assert_eq!(listed, names);
}

#[test]
fn tombstone_that_cannot_be_read_stops_only_a_save_that_would_follow_it() {
    let dir = tempfile::tempdir().unwrap();
    let store = Store::open(dir.path()).unwrap();
    let mut slot = store.slot("full").unwrap();
    slot.save(&game(1)).unwrap();
    for tombstone in ["full.deleted", "empty.deleted"] {
        fs::create_dir(dir.path().join(tombstone)).unwrap();
    }

    slot.save(&game(2)).unwrap();
    assert_eq!(gold_in(&store, "full"), Ok(2));
    assert_eq!(store.slot("empty").unwrap().save(&game(3)).unwrap_err().kind(), ErrorKind::Io);
}

#[test]
fn opening_loading_and_listing_write_nothing() {
    let outer = tempfile::tempdir().unwrap();
    let store = Store::open(outer.path().join("saves")).unwrap();
    assert_eq!(gold_in(&store, NAME), Err(ErrorKind::NotFound));
    assert!(store.list::<Game>().unwrap().is_empty());
    assert_eq!(fs::read_dir(outer.path()).unwrap().count(), 0);

    let (storage, store) = saved([1, 2]);
    damage(&storage, FILE);
    let before = image_of(&storage);
    assert_eq!((gold_in(&store, NAME), store.list::<Game>().unwrap().len()), (Ok(1), 1));
    assert_eq!(image_of(&storage), before);
}

#[test]
fn only_the_newest_backups_stay() {
    let (_, store) = saved(1..=5);
    assert_eq!(kept(&store, NAME), [(Backup, Some(4)), (Backup, Some(3))]);
    let mut slot = slot(&store.clone().with_backups(0));
    slot.load().and_then(|_| slot.save(&game(6))).unwrap();
    assert_eq!(kept(&store, NAME), []);
}

#[test]
fn damage_falls_back_and_is_set_aside_for_ever() {
    let (storage, store) = saved(1..=3);
    let damaged = [damage(&storage, FILE), damage(&storage, "quick.2.backup")];
    let mut slot = slot(&store);
    let loaded = slot.load().unwrap();
    let fallback = loaded.fallback.unwrap();
    assert_eq!((loaded.value.gold, loaded.warnings[0].kind), (1, WarningKind::Fallback));
    assert_eq!(
        (fallback.file.file_name(), fallback.cause.kind()),
        ("quick.1.backup", ErrorKind::Corrupt)
    );

    assert_eq!(slot.save(&game(4)).unwrap().header.generation, 4);
    (5..10).for_each(|gold| drop(slot.save(&game(gold)).unwrap()));
    store.delete(NAME).unwrap();
    assert_eq!(image_of(&storage).into_values().collect::<Vec<_>>(), damaged);
    assert_eq!(gold_in(&store, NAME), Err(ErrorKind::NotFound));
}

#[test]
fn what_a_power_cut_leaves_falls_back() {
    use savewright::storage::Storage;
    let (storage, store) = saved([1, 2]);
    for bytes in [vec![], vec![0; 600], vec![0xff; 600], storage.get(FILE).unwrap()[..200].to_vec()]
    {
        storage.insert(FILE, bytes);
        assert_eq!(gold_in(&store, NAME), Ok(1));
    }
    storage.remove(FILE).unwrap();
    assert_eq!(gold_in(&store, NAME), Ok(1));
    assert_eq!(slot(&store).save(&game(3)).unwrap().header.generation, 2);
}

#[test]
fn backup_that_is_no_save_any_more_is_passed_over() {
    let (storage, store) = saved(1..=3);
    storage.insert(FILE, []);
    storage.insert("quick.2.backup", "another file's blocks");
    assert_eq!(gold_in(&store, NAME), Ok(1));
    assert_eq!(store.list::<Game>().unwrap()[0].summary, Some(game(1).summary));
    store.copy(NAME, "copy").unwrap();
    assert_eq!(gold_in(&store, "copy"), Ok(1));
}

#[test]
fn backup_that_is_refused_does_not_hide_the_damage() {
    let (storage, store) = saved([1, 2]);
    storage.insert(FILE, []);
    storage.insert("quick.1.backup", to_bytes(&v5::Game::default()).unwrap());
    let error = slot(&store).load().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TooNew);
    for part in ["the file is empty", "quick.1.backup", "version 5"] {
        assert!(error.message().contains(part), "{error}");
    }
}

#[test]
fn file_that_is_not_ours_to_lose_neither_falls_back_nor_is_overwritten() {
    for (bytes, expected) in [
        (to_bytes(&v5::Game::default()).unwrap(), ErrorKind::TooNew),
        (old_save(-1.0).into_bytes(), ErrorKind::Migration),
        (old_save(1.0).replace("Game", "Other").into_bytes(), ErrorKind::WrongRoot),
    ] {
        let (storage, store) = saved([1, 2]);
        let mut earlier_handle = slot(&store);
        earlier_handle.load().unwrap();
        storage.insert(FILE, &bytes[..]);
        let before = image_of(&storage);
        assert_eq!(gold_in(&store, NAME), Err(expected));
        assert_eq!(kind(slot(&store).save(&game(3))), expected);
        assert_eq!(kind(earlier_handle.save(&game(3))), expected);
        assert_eq!(image_of(&storage), before);

        earlier_handle.replace(&game(3)).unwrap();
        (4..9).for_each(|gold| drop(earlier_handle.save(&game(gold)).unwrap()));
        assert_eq!(storage.get("quick.2.aside"), Some(bytes));
    }
}

#[test]
fn backup_that_is_too_new_is_not_rotated_out() {
    let (storage, store) = saved([]);
    let mut later = store.slot(NAME).unwrap();
    (0..3).for_each(|_| drop(later.save(&v5::Game::default()).unwrap()));
    let theirs = image_of(&storage).into_values();
    let mut slot = slot(&store);
    slot.replace(&game(0)).unwrap();
    (1..6).for_each(|gold| drop(slot.save(&game(gold)).unwrap()));
    let now: Vec<_> = image_of(&storage).into_values().collect();
    assert_eq!(theirs.filter(|bytes| now.contains(bytes)).count(), 3);
}

#[test]
fn first_save_after_a_migration_keeps_the_original() {
    let (storage, store) = saved([]);
    storage.insert(FILE, old_save(2.6));
    let mut slot = slot(&store);
    assert_eq!(slot.load().unwrap().value.gold, 3);
    (4..9).for_each(|gold| drop(slot.save(&game(gold)).unwrap()));
    assert_eq!(kept(&store, NAME), [(Backup, Some(7)), (Backup, Some(6)), (Original, Some(3))]);
    assert_eq!(storage.get("quick.1.original").unwrap(), old_save(2.6).as_bytes());
    assert_eq!(slot.load().unwrap().header.created_with, 1);
}

#[test]
fn file_that_never_was_a_save_is_not_overwritten() {
    let (storage, store) = saved([]);
    storage.insert(FILE, "the game's old format");
    assert_eq!(gold_in(&store, NAME), Err(ErrorKind::NotASave));
    assert_eq!(kind(slot(&store).save(&game(3))), ErrorKind::NotASave);
    slot(&store).replace(&game(3)).unwrap();
    assert_eq!(storage.get("quick.1.aside").unwrap(), b"the game's old format");
}

#[test]
fn playthrough_and_attachments_go_on_until_a_new_game() {
    let (_, store) = saved([]);
    let mut first = slot(&store);
    first.attach("mod", [1]);
    first.attach("map", [2]);
    let one = first.save(&game(1)).unwrap().header;

    let mut reopened = slot(&store);
    reopened.detach("map");
    let two = reopened.save(&game(2)).unwrap().header;
    assert_eq!(
        (two.playthrough, two.parent, two.generation),
        (one.playthrough, Some(one.revision), 2)
    );

    let mut other = store.slot::<Game>("other").unwrap();
    other.follow(reopened.playthrough().unwrap().clone());
    assert_eq!(other.save(&game(3)).unwrap().header.parent, Some(two.revision));
    assert_eq!(other.load().unwrap().attachments, [("mod".into(), vec![1])].into());

    other.follow(Playthrough::new());
    let new = other.save(&game(0)).unwrap().header;
    assert!(new.playthrough != one.playthrough && new.parent.is_none() && new.generation == 4);
    assert!(other.load().unwrap().attachments.is_empty());
}

#[test]
fn copy_rename_and_delete_never_replace_a_slot() {
    let (storage, store) = saved([1, 2]);
    store.copy(NAME, "copy").unwrap();
    assert_eq!(storage.get("copy.sav"), storage.get(FILE));
    assert_eq!(kind(store.copy(NAME, "copy")), ErrorKind::AlreadyExists);
    assert_eq!(kind(store.rename(NAME, "copy")), ErrorKind::AlreadyExists);
    assert_eq!([kind(store.rename("no", "x")), kind(store.delete("no"))], [ErrorKind::NotFound; 2]);

    damage(&storage, FILE);
    store.copy(NAME, "sound").unwrap();
    assert_eq!(gold_in(&store, "sound"), Ok(1));
    let mut slot = slot(&store);
    slot.load().and_then(|_| slot.save(&game(3))).unwrap();
    store.rename(NAME, "Quick").unwrap();
    assert_eq!(
        [gold_in(&store, NAME), gold_in(&store, "Quick")],
        [Err(ErrorKind::NotFound), Ok(3)]
    );
    assert_eq!(kept(&store, "Quick"), [(SetAside, None), (Backup, Some(1))]);
}
