//! What one sync does, case by case.

use savewright::storage::MemoryStorage;
use savewright::sync::Side;
use savewright::{ErrorKind, Format, KeptKind, Options, Playthrough, Store, Timestamp};
use savewright_tests::profile::Profile;
use savewright_tests::{pets_v3, pets_v4, pets_v5};

use super::{FILE, NAME, Server, conflict, kept, load, outcome, play, slot, sync};

/// Two stores and a server that all hold a save with 10 coins.
pub(super) fn in_step_on([a, b]: [Store; 2]) -> (Store, Store, Server) {
    let server = Server::default();
    play(&a, |own| own.coins = 10);
    assert_eq!([sync(&a, &server), sync(&b, &server)], ["Uploaded", "Downloaded"]);
    (a, b, server)
}

pub(super) fn in_step() -> (Store, Store, Server) {
    in_step_on([Store::in_memory(), Store::in_memory()])
}

#[test]
fn a_stale_save_with_a_later_clock_loses() {
    let clock =
        |seconds| Store::in_memory().with_clock(move || Timestamp::new(seconds, 0).unwrap());
    let (future, past, server) = in_step_on([clock(4_000_000_000), clock(5)]);
    (0..9).for_each(|_| play(&past, |own| own.chapter += 1));
    assert_eq!([sync(&past, &server), sync(&future, &server)], ["Uploaded", "Downloaded"]);
    let loaded = slot(&future).load().unwrap();
    assert_eq!((loaded.value.chapter, loaded.header.saved_at.seconds()), (9, 5));
    assert_eq!([sync(&past, &server), sync(&future, &server)], ["UpToDate"; 2]);
}

#[test]
fn a_conflict_shows_both_summaries_and_keeps_the_loser() {
    for format in [Format::Binary, Format::Json] {
        let store = || Store::in_memory().with_options(Options::new().format(format));
        let (a, b, server) = in_step_on([store(), store()]);
        for (store, chapter) in [(&a, 1), (&b, 2)] {
            let playtime = std::time::Duration::from_secs(chapter.into());
            play(store, |own| (own.chapter, own.summary.playtime) = (chapter, playtime));
        }
        assert_eq!(sync(&a, &server), "Uploaded");
        let found = conflict(slot(&b).sync(&server));
        let times = [&found.local, &found.remote]
            .map(|side| side.summary.as_ref().unwrap().playtime.as_secs());
        assert_eq!((times, found.differences[0].to_string()), ([2, 1], "chapter".into()));
        found.choose(Side::Local).unwrap();
        assert_eq!([sync(&b, &server), sync(&a, &server)], ["Uploaded", "Downloaded"]);
        assert_eq!((load(&a).chapter, kept(&b, KeptKind::Conflict)[0].chapter), (2, 1));
    }
}

#[test]
fn neither_an_old_choice_nor_an_old_handle_replaces_what_it_has_not_seen() {
    let (a, b, server) = in_step();
    let mut playing = slot(&b);
    let profile = playing.load().unwrap().value;
    play(&a, |own| own.chapter = 1);
    sync(&a, &server);
    assert_eq!(outcome(playing.upload(&server)), "Behind");
    playing.save(&profile).unwrap();
    let found = conflict(playing.sync(&server));
    playing.save(&profile).unwrap();
    assert_eq!(found.choose(Side::Remote).unwrap_err().kind(), ErrorKind::Stale);
    conflict(playing.sync(&server)).choose(Side::Remote).unwrap();
    assert_eq!(playing.save(&profile).unwrap_err().kind(), ErrorKind::Stale);
}

#[test]
fn a_remote_file_that_is_too_new_changes_neither_side() {
    let (a, _, server) = in_step();
    play(&a, |own| own.coins = 11);
    let too_new = br#"{"savewright": {"root": "Profile", "version": 2}, "data": {}}"#;
    server.set_file(FILE, too_new);
    assert_eq!(
        (sync(&a, &server), server.file(FILE), load(&a).coins),
        ("TooNew".into(), too_new.into(), 11)
    );
    a.delete(NAME).unwrap();
    assert_eq!((sync(&a, &server), server.file(FILE)), ("TooNew".into(), too_new.into()));
}

#[test]
fn a_save_with_another_signature_is_not_downloaded() {
    let (a, _, server) = in_step();
    let signed = Store::in_memory().with_options(Options::new().key("secret"));
    assert_eq!(sync(&signed, &server), "Tampered");
    assert!(!slot(&signed).exists().unwrap() && sync(&a, &server) == "UpToDate");
}

#[test]
fn an_older_build_passes_on_what_a_newer_one_wrote() {
    let ([new, old, newest], server) = ([(); 3].map(|()| Store::in_memory()), Server::default());
    let mut new = new.slot::<pets_v4::Game>(NAME).unwrap();
    let mut old = old.slot::<pets_v3::Game>(NAME).unwrap();
    new.save(&pets_v4::Game { gold: 4, ..Default::default() }).unwrap();
    old.save(&pets_v3::Game { gold: 3, ..Default::default() }).unwrap();
    assert_eq!(outcome(new.sync(&server)), "Uploaded");
    conflict(old.sync(&server)).choose(Side::Remote).unwrap();
    assert_eq!(
        [outcome(old.sync(&server)), outcome(new.sync(&server))],
        ["Uploaded", "Downloaded"]
    );
    assert_eq!(new.load().unwrap().header.version, 4);

    let mut newest = newest.slot::<pets_v5::Game>(NAME).unwrap();
    assert_eq!(outcome(newest.sync(&server)), "Downloaded");
    let game = newest.load().unwrap().value;
    newest.save(&game).unwrap();
    assert_eq!([outcome(newest.sync(&server)), outcome(old.sync(&server))], ["Uploaded", "TooNew"]);
}

#[test]
fn the_remote_repairs_a_damaged_local_file() {
    let storage = MemoryStorage::new();
    let (a, _, server) = in_step_on([Store::new(storage.clone()), Store::in_memory()]);
    play(&a, |own| own.coins = 11);
    sync(&a, &server);
    storage.insert(FILE, &server.file(FILE)[..200]);
    assert_eq!((sync(&a, &server), load(&a).coins), ("Downloaded".into(), 11));
    assert!(slot(&a).kept().unwrap().iter().any(|kept| kept.kind() == KeptKind::SetAside));
}

#[test]
fn what_was_salvaged_does_not_replace_the_sound_copy() {
    let storage = MemoryStorage::new();
    let (a, _, server) = in_step_on([Store::new(storage.clone()), Store::in_memory()]);
    let mut bytes = server.file(FILE);
    *bytes.iter_mut().nth_back(8).unwrap() ^= 1;
    storage.insert(FILE, bytes);
    let mut damaged = slot(&a);
    let rest = damaged.salvage().unwrap().value;
    damaged.replace(&rest).unwrap();
    assert_eq!(sync(&a, &server), "Conflict");
}

#[test]
fn a_deletion_syncs_and_a_new_game_follows_it() {
    let (a, b, server) = in_step();
    let away = Store::in_memory();
    sync(&away, &server);
    a.delete(NAME).unwrap();
    assert_eq!([sync(&a, &server), sync(&b, &server)], ["Uploaded", "Deleted"]);
    assert!(b.list::<Profile>().unwrap().is_empty());
    assert_eq!(kept(&b, KeptKind::Deleted)[0].coins, 10);
    play(&b, |own| own.coins = 1);
    assert_eq!(
        [&b, &a, &away].map(|store| sync(store, &server)),
        ["Uploaded", "Downloaded", "Downloaded"]
    );
    assert_eq!(load(&away).coins, 1);
}

#[test]
fn a_deletion_loses_against_an_edit_in_either_order() {
    for order in [[0, 1, 0], [1, 0, 1]] {
        let (a, b, server) = in_step();
        a.delete(NAME).unwrap();
        play(&b, |own| own.coins = 11);
        order.into_iter().for_each(|index| drop(sync([&a, &b][index], &server)));
        assert_eq!([load(&a).coins, load(&b).coins], [11, 11]);
    }
}

#[test]
fn a_save_that_is_renamed_back_is_not_deleted_again() {
    let (a, b, server) = in_step();
    a.rename(NAME, "other").unwrap();
    a.sync::<Profile>(&server).unwrap();
    a.rename("other", NAME).unwrap();
    for store in [&a, &b] {
        store.sync::<Profile>(&server).unwrap();
        let names: Vec<_> =
            store.list::<Profile>().unwrap().into_iter().map(|info| info.name).collect();
        assert_eq!((names, load(store).coins), (vec![NAME.into()], 10));
    }
}

#[test]
fn a_new_game_or_a_backup_saved_on_purpose_is_uploaded() {
    let (a, b, server) = in_step();
    let mut handle = slot(&a);
    handle.follow(Playthrough::new());
    handle.save(&Profile::default()).unwrap();
    assert_eq!([sync(&a, &server), sync(&b, &server)], ["Uploaded", "Downloaded"]);
    let backup = handle.load_kept(&handle.kept().unwrap()[0]).unwrap().value;
    handle.save(&backup).unwrap();
    assert_eq!([sync(&a, &server), sync(&b, &server)], ["Uploaded", "Downloaded"]);
    assert_eq!(load(&b).coins, 10);
}

#[test]
fn replace_is_ahead_only_of_a_save_that_its_handle_has_seen() {
    let (a, b, server) = in_step();
    let mut old_handle = slot(&b);
    slot(&a).replace(&Profile { chapter: 1, ..Profile::default() }).unwrap();
    assert_eq!([sync(&a, &server), sync(&b, &server)], ["Uploaded", "Downloaded"]);
    assert_eq!((load(&b).chapter, load(&b).coins), (1, 0));
    old_handle.replace(&Profile::default()).unwrap();
    assert_eq!(sync(&b, &server), "Conflict");
}

#[test]
fn progress_that_both_took_from_another_slot_is_not_added_twice() {
    let (a, b, server) = in_step();
    a.slot("other").unwrap().save(&Profile { coins: 50, ..Default::default() }).unwrap();
    for store in [&a, &b] {
        store.sync::<Profile>(&server).unwrap();
        let (mut other, mut main) = (store.slot::<Profile>("other").unwrap(), slot(store));
        let profile = other.load().unwrap().value;
        main.follow(other.playthrough().unwrap().clone());
        main.save(&profile).unwrap();
    }
    assert_eq!([sync(&a, &server), sync(&b, &server)], ["Uploaded", "Conflict"]);
}

#[test]
fn a_store_syncs_every_slot_of_its_root_under_any_name() {
    let ([a, b], server) = ([(); 2].map(|()| Store::in_memory()), Server::default());
    let mut names = ["", "../x", "CON", "Chapter 1", "con", &"é".repeat(200)].map(String::from);
    names.sort();
    names.iter().for_each(|name| drop(a.slot(name).unwrap().save(&Profile::default()).unwrap()));
    a.slot("settings").unwrap().save(&pets_v3::Game::default()).unwrap();
    assert_eq!(a.sync::<pets_v3::Game>(&server).unwrap().len(), 1);
    for (store, expected) in [(&a, "Uploaded"), (&b, "Downloaded"), (&b, "UpToDate")] {
        let all = store.sync::<Profile>(&server).unwrap().into_iter();
        let mut all: Vec<_> = all.map(|each| (each.name, outcome(each.result))).collect();
        all.sort();
        assert_eq!(all, names.clone().map(|name| (name, expected.into())));
    }
}

#[test]
fn a_delta_syncs_as_one_whole_file() {
    let storage = MemoryStorage::new();
    let (a, b, server) =
        in_step_on([Store::new(storage.clone()).with_deltas(), Store::in_memory()]);
    play(&a, |own| own.marks = (0..20_000).map(|mark| mark * 7919).collect());
    assert_eq!([sync(&a, &server), sync(&b, &server)], ["Uploaded", "Downloaded"]);
    play(&a, |own| own.coins += 1);
    assert!(storage.get(FILE).unwrap().len() * 10 < server.file(FILE).len(), "it is no delta");
    assert_eq!(sync(&a, &server), "Uploaded");
    play(&a, |own| own.coins += 2);
    play(&b, |own| own.coins += 4);
    assert_eq!([&b, &a, &b].map(|store| sync(store, &server)), ["Merged", "Merged", "Downloaded"]);
    assert_eq!((load(&a), load(&b).coins, load(&b).marks.len()), (load(&b), 17, 20_000));
}

#[test]
fn a_new_game_does_not_subtract_what_the_old_one_earned() {
    let (a, b, server) = in_step();
    a.delete(NAME).unwrap();
    play(&a, |own| own.coins = 1);
    play(&b, |own| own.coins += 1);
    assert_eq!([sync(&a, &server), sync(&b, &server)], ["Uploaded", "Conflict"]);
    assert_eq!(load(&b).coins, 11);
}

/// Two stores and a server that all hold a save with 10 coins and no revision ID.
fn in_step_with_no_ids() -> (Store, Store, Server) {
    let server = Server::default();
    server.set_file(
        FILE,
        br#"{"savewright": {"root": "Profile", "version": 1}, "data": {"coins": 10}}"#,
    );
    let [a, b] = [Store::in_memory(), Store::in_memory()];
    assert_eq!([sync(&a, &server), sync(&b, &server)], ["Downloaded"; 2]);
    (a, b, server)
}

#[test]
fn a_save_with_no_revision_id_is_counted_once() {
    let (a, b, server) = in_step_with_no_ids();
    play(&a, |own| own.coins += 1);
    play(&b, |own| own.coins += 2);
    assert_eq!([sync(&a, &server), sync(&b, &server)], ["Uploaded", "Merged"]);
    assert_eq!(load(&b).coins, 13);
}

#[test]
fn a_save_with_no_revision_id_stays_deleted() {
    let (a, b, server) = in_step_with_no_ids();
    a.delete(NAME).unwrap();
    assert_eq!([sync(&a, &server), sync(&b, &server)], ["Uploaded", "Deleted"]);
}

#[test]
fn a_slot_that_has_another_root_on_the_remote_is_reported() {
    let (_, _, server) = in_step();
    let other = Store::in_memory();
    assert!(other.sync::<pets_v3::Game>(&server).unwrap().is_empty());
    other.slot(NAME).unwrap().save(&pets_v3::Game::default()).unwrap();
    let [only] = other.sync::<pets_v3::Game>(&server).unwrap().try_into().unwrap();
    assert_eq!(outcome(only.result), "WrongRoot");
}
