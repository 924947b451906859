//! A ring syncs as one thing.

use std::time::Duration;

use savewright::storage::MemoryStorage;
use savewright::sync::Side;
use savewright::{Autosave, AutosaveOptions, ErrorKind, Options, Stamp, to_bytes};

use super::*;

fn ring(store: &Store, name: &str) -> Autosave<Profile> {
    let options = AutosaveOptions::new().use_thread(false).min_interval(Duration::ZERO);
    store.autosave(options.name(name))
}

fn at(chapter: u32) -> Profile {
    Profile { chapter, ..Profile::default() }
}

fn autosave(store: &Store, name: &str, chapters: impl IntoIterator<Item = u32>) {
    let mut ring = ring(store, name);
    drop(ring.load());
    chapters.into_iter().for_each(|chapter| ring.save(at(chapter)));
    ring.flush(Duration::ZERO).unwrap();
}

fn chapter(store: &Store, name: &str) -> Result<u32, ErrorKind> {
    ring(store, name).load().map(|loaded| loaded.value.chapter).map_err(|error| error.kind())
}

/// The result of a store that holds nothing but a ring.
fn sync_ring(store: &Store, server: &Server) -> Result<Synced<Profile>, Error> {
    let [only] = store.sync::<Profile>(server).unwrap().try_into().unwrap();
    only.result
}

fn in_step(name: &str) -> (Store, Store, Server) {
    let (a, b, server) = (Store::in_memory(), Store::in_memory(), Server::default());
    autosave(&a, name, 1..=2);
    assert_eq!(
        [&a, &b].map(|store| outcome(sync_ring(store, &server))),
        ["Uploaded", "Downloaded"]
    );
    (a, b, server)
}

#[test]
fn devices_that_take_turns_never_conflict() {
    for name in ["Autosave", "Quick", &"é".repeat(200)] {
        let (a, b, server) = in_step(name);
        for turn in 1..9 {
            let [playing, other] = if turn % 2 == 0 { [&a, &b] } else { [&b, &a] };
            autosave(playing, name, turn * 10..=turn * 10 + turn % 4);
            let outcomes = [playing, other].map(|store| outcome(sync_ring(store, &server)));
            assert_eq!(outcomes, ["Uploaded", "Downloaded"]);
            assert_eq!(chapter(other, name), Ok(turn * 10 + turn % 4));
        }
        assert!(a.list_superseded::<Profile>().unwrap().is_empty());
    }
}

#[test]
fn one_choice_settles_the_ring_on_every_device() {
    for (name, side, chosen) in [("Autosave", Side::Remote, 100), ("Quick", Side::Local, 29)] {
        let (a, b, server) = in_step(name);
        autosave(&a, name, [100]);
        autosave(&b, name, 20..30);
        assert_eq!(outcome(sync_ring(&a, &server)), "Uploaded");
        conflict(b.slot::<Profile>(format!("{name} 3")).unwrap().sync(&server))
            .choose(side)
            .unwrap();
        assert_eq!(
            [&b, &a].map(|store| outcome(sync_ring(store, &server))),
            ["Uploaded", "Downloaded"]
        );
        assert_eq!([chapter(&a, name), chapter(&b, name)], [Ok(chosen); 2]);
    }
}

#[test]
fn snapshot_that_waited_through_the_choice_is_kept_with_the_loser() {
    let (a, b, server) = in_step("Autosave");
    autosave(&a, "Autosave", [100]);
    assert_eq!(outcome(sync_ring(&a, &server)), "Uploaded");
    let mut playing =
        b.autosave::<Profile>(AutosaveOptions::new().use_thread(false).clock(|| Duration::ZERO));
    playing.load().unwrap();
    (20..=21).for_each(|chapter| playing.save(at(chapter)));
    conflict(sync_ring(&b, &server)).choose(Side::Remote).unwrap();
    assert_eq!(playing.load().unwrap().value.chapter, 100);
    let losers = b.slot::<Profile>("Autosave 1").unwrap().kept().unwrap().into_iter();
    let losers = losers.filter(|kept| kept.kind() == KeptKind::Conflict);
    assert!(losers.map(|kept| playing.load_kept(&kept).unwrap().value.chapter).eq([21, 20]));
}

#[test]
fn game_that_plays_on_through_a_download_asks_at_the_next_sync() {
    let (a, b, server) = in_step("Autosave");
    let mut playing = ring(&b, "Autosave");
    playing.load().unwrap();
    autosave(&a, "Autosave", [100]);
    assert_eq!(
        [&a, &b].map(|store| outcome(sync_ring(store, &server))),
        ["Uploaded", "Downloaded"]
    );
    (20..25).for_each(|chapter| playing.save(at(chapter)));
    conflict(sync_ring(&b, &server)).choose(Side::Local).unwrap();
    playing.save(at(25));
    assert_eq!(
        [&b, &a].map(|store| outcome(sync_ring(store, &server))),
        ["Uploaded", "Downloaded"]
    );
    assert_eq!(chapter(&a, "Autosave"), Ok(25));
}

#[test]
fn new_handle_does_not_replace_a_download_that_the_game_has_not_seen() {
    let (a, b, server) = super::slots::in_step();
    let before = load(&b);
    play(&a, |own| own.chapter = 1);
    assert_eq!([sync(&a, &server), sync(&b, &server)], ["Uploaded", "Downloaded"]);
    slot(&b).save(&before).unwrap();
    assert_eq!(sync(&b, &server), "Conflict");
}

#[test]
fn deleting_the_newest_autosave_or_all_of_them_syncs() {
    let (a, b, server) = in_step("Autosave");
    a.delete("Autosave 2").unwrap();
    assert_eq!(
        [&a, &b].map(|store| outcome(sync_ring(store, &server))),
        ["Uploaded", "Downloaded"]
    );
    assert_eq!(chapter(&b, "Autosave"), Ok(1));
    autosave(&b, "Autosave", 3..=6);
    assert_eq!(
        [&b, &a].map(|store| outcome(sync_ring(store, &server))),
        ["Uploaded", "Downloaded"]
    );
    a.list::<Profile>().unwrap().iter().for_each(|info| a.delete(&info.name).unwrap());
    assert_eq!([&a, &b].map(|store| outcome(sync_ring(store, &server))), ["Uploaded", "Deleted"]);
    assert_eq!(chapter(&b, "Autosave"), Err(ErrorKind::NotFound));
    autosave(&b, "Autosave", [7]);
    assert_eq!(
        [&b, &a].map(|store| outcome(sync_ring(store, &server))),
        ["Uploaded", "Downloaded"]
    );
}

#[test]
fn ring_that_was_uploaded_slot_by_slot_gives_its_newest() {
    let (store, server) = (Store::in_memory(), Server::default());
    for (number, generation) in [(1, 4), (2, 5), (3, 3)] {
        let mut stamp = Stamp::first();
        stamp.generation = generation;
        let file = Options::new().stamp(stamp).to_bytes(&at(generation as u32)).unwrap();
        server.0.borrow_mut().insert(format!("+Autosave {number}.sav"), file);
    }
    assert_eq!(
        (outcome(sync_ring(&store, &server)), chapter(&store, "Autosave")),
        ("Downloaded".into(), Ok(5))
    );
    autosave(&store, "Autosave", [6]);
    assert_eq!(outcome(sync_ring(&store, &server)), "Uploaded");
}

#[test]
fn slots_that_only_have_numbers_sync_one_by_one() {
    let (store, server) = (Store::in_memory(), Server::default());
    (1..=3).for_each(|number| {
        store.import::<Profile>(&format!("Slot {number}"), &to_bytes(&at(number)).unwrap()).unwrap()
    });
    assert_eq!((store.sync::<Profile>(&server).unwrap().len(), server.0.borrow().len()), (3, 3));
}

#[test]
fn platform_that_mixes_two_rings_gives_one_conflict() {
    use savewright::storage::Storage;
    let disks = [MemoryStorage::new(), MemoryStorage::new()];
    let [a, b] = disks.clone().map(|disk| Store::new(disk).with_platform_sync());
    let copy = |from: usize, to: usize| {
        let files = disks[from].list().unwrap().into_iter().filter(|file| file.ends_with(".sav"));
        files.for_each(|file| disks[to].insert(&file, disks[from].get(&file).unwrap()));
    };
    autosave(&a, "Autosave", 1..=4);
    copy(0, 1);
    autosave(&b, "Autosave", 5..=6);
    copy(1, 0);
    assert_eq!(ring(&a, "Autosave").load().unwrap().warnings, []);
    autosave(&a, "Autosave", [100]);
    autosave(&b, "Autosave", 7..=9);
    copy(1, 0);
    assert_eq!(ring(&a, "Autosave").load().unwrap().warnings.len(), 1);
    conflict(a.slot::<Profile>("Autosave 2").unwrap().reconcile()).choose(Side::Local).unwrap();
    copy(0, 1);
    for store in [&a, &b] {
        let loaded = ring(store, "Autosave").load().unwrap();
        assert_eq!((loaded.value.chapter, loaded.warnings), (100, vec![]));
    }
}

#[test]
fn deleting_the_chosen_autosave_does_not_bring_the_loser_back() {
    let (a, b, server) = in_step("Autosave");
    autosave(&a, "Autosave", [100]);
    autosave(&b, "Autosave", 20..30);
    assert_eq!(outcome(sync_ring(&a, &server)), "Uploaded");
    conflict(sync_ring(&b, &server)).choose(Side::Remote).unwrap();
    assert_eq!(outcome(sync_ring(&b, &server)), "Uploaded");
    b.delete(&ring(&b, "Autosave").newest().unwrap().unwrap()).unwrap();
    [&b, &a].into_iter().for_each(|store| drop(sync_ring(store, &server).unwrap()));
    assert_eq!([chapter(&a, "Autosave"), chapter(&b, "Autosave")], [Err(ErrorKind::NotFound); 2]);
}

#[test]
fn manual_save_named_like_an_autosave_outlasts_downloads() {
    let (a, b, server) = in_step("Autosave");
    let mut playing = ring(&a, "Autosave");
    playing.load().unwrap();
    playing.save_as("Autosave 100", &at(7)).unwrap();
    for chapter in 8..14 {
        [&a, &b].into_iter().for_each(|store| drop(sync_ring(store, &server).unwrap()));
        autosave(&b, "Autosave", [chapter]);
    }
    let [(kept, _)] = a.list_superseded::<Profile>().unwrap().try_into().unwrap();
    assert_eq!(playing.load_kept(&kept).unwrap().value.chapter, 7);
}

#[test]
fn noise_in_the_only_autosave_is_mended_from_the_remote() {
    let (files, server) = (MemoryStorage::new(), Server::default());
    let store = Store::new(files.clone());
    autosave(&store, "Autosave", [5]);
    assert_eq!(outcome(sync_ring(&store, &server)), "Uploaded");
    files.insert("+Autosave 1.sav", *b"some other bytes");
    assert_eq!(outcome(sync_ring(&store, &server)), "Downloaded");
    assert_eq!(chapter(&store, "Autosave"), Ok(5));
}
