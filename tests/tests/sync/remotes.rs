//! Remotes that damage files, fold names or hold thousands of slots, and files that players edit.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use savewright::storage::MemoryStorage;
use savewright::{Format, Options, to_bytes};
use savewright_tests::{Meter, Metered};

use super::slots::{in_step, in_step_on};
use super::*;

/// A server with habits: what it makes of a name, and of the bytes that it sends.
struct Quirky<'a> {
    server: &'a Server,
    name: fn(&str) -> String,
    spoil: &'a dyn Fn(&Tag, &mut Vec<u8>),
}

impl Remote for Quirky<'_> {
    fn list(&self) -> io::Result<Vec<(String, Tag)>> {
        self.server.list()
    }

    fn get(&self, name: &str, limit: usize) -> io::Result<Option<Object>> {
        let mut object = self.server.get(&(self.name)(name), limit)?;
        object.iter_mut().for_each(|object| (self.spoil)(&object.tag, &mut object.bytes));
        Ok(object)
    }

    fn put(&self, name: &str, bytes: &[u8], expected: Option<&Tag>) -> io::Result<Put> {
        self.server.put(&(self.name)(name), bytes, expected)
    }
}

#[test]
fn device_with_a_sound_save_mends_the_remote_and_keeps_its_bytes() {
    let spoilers: [fn(Vec<u8>) -> Vec<u8>; 5] = [
        |sound| sound[..sound.len() - 9].to_vec(),
        |sound| sound[..99].to_vec(),
        |_| Vec::new(),
        |_| b"deleted\nbroken".into(),
        |_| b"<html>Not found</html>".into(),
    ];
    for spoil in spoilers {
        let disk = MemoryStorage::new();
        let (a, b, server) = in_step_on([Store::new(disk.clone()), Store::in_memory()]);
        let damaged = spoil(server.file(FILE));
        server.set_file(FILE, &damaged);
        assert_eq!([sync(&a, &server), sync(&b, &server)], ["Uploaded", "UpToDate"]);
        assert_eq!(disk.get("main.1.aside"), Some(damaged));
        assert_eq!(sync(&Store::in_memory(), &server), "Downloaded");
    }
}

#[test]
fn device_that_is_behind_tells_the_others_of_damage_that_no_tag_shows() {
    let (a, b, server) = in_step();
    play(&a, |own| own.chapter = 2);
    assert_eq!(sync(&a, &server), "Uploaded");
    let (sound, is_rotten) = (server.file(FILE), Cell::new(true));
    let spoil = |tag: &Tag, bytes: &mut Vec<u8>| {
        if is_rotten.get() && *tag == Tag::of(&sound) {
            bytes.pop();
        }
    };
    let remote = Quirky { server: &server, name: |name| name.into(), spoil: &spoil };
    assert_eq!([sync(&a, &remote), sync(&b, &remote)], ["UpToDate", "Corrupt"]);
    assert_eq!((server.file(FILE), load(&b).chapter), (sound.clone(), 0));
    assert_eq!([sync(&a, &remote), sync(&a, &remote)], ["Uploaded", "UpToDate"]);
    is_rotten.set(false);
    assert_eq!((sync(&b, &remote), load(&b).chapter), ("Downloaded".into(), 2));
}

#[test]
fn download_that_broke_on_its_way_replaces_nothing() {
    let (a, b, server) = in_step();
    play(&a, |own| own.chapter = 2);
    sync(&a, &server);
    let is_first = Cell::new(true);
    let spoil = |_: &Tag, bytes: &mut Vec<u8>| {
        bytes.truncate(if is_first.take() { 50 } else { usize::MAX })
    };
    assert_eq!(
        sync(&b, &Quirky { server: &server, name: |name| name.into(), spoil: &spoil }),
        "Downloaded"
    );
}

#[test]
fn remote_that_folds_case_hides_no_slot() {
    for name in [str::to_lowercase, str::to_uppercase] {
        let (disk, server, b) = (MemoryStorage::new(), Server::default(), Store::in_memory());
        let (a, remote) =
            (Store::new(disk.clone()), Quirky { server: &server, name, spoil: &|_, _| () });
        let mut names =
            ["Chapter 1", "chapter 1", "Zoë", &"Long ".repeat(40)].map(String::from).to_vec();
        names
            .iter()
            .for_each(|name| drop(a.slot(name).unwrap().save(&Profile::default()).unwrap()));
        disk.insert("Before boss.SAV", to_bytes(&Profile::default()).unwrap());
        disk.insert("Another game.sav", "not ours");
        names.push("Before boss".into());
        names.sort();
        for (store, expected) in [(&a, "Uploaded"), (&b, "Downloaded"), (&a, "UpToDate")] {
            let all = store.sync::<Profile>(&remote).unwrap().into_iter();
            let all: Vec<_> = all.map(|each| (each.name, outcome(each.result))).collect();
            assert_eq!(
                all,
                Vec::from_iter(names.iter().map(|name| (name.clone(), expected.into())))
            );
        }
    }
}

#[test]
fn json_save_that_is_edited_by_hand_is_a_new_revision() {
    let disk = MemoryStorage::new();
    let json = |store: Store| store.with_options(Options::new().format(Format::Json));
    let (a, b, server) = in_step_on([json(Store::new(disk.clone())), json(Store::in_memory())]);
    let edit = |from, to| {
        disk.insert(FILE, String::from_utf8(disk.get(FILE).unwrap()).unwrap().replace(from, to))
    };
    edit("\"chapter\": 0", "\"chapter\": 7");
    assert_eq!(
        [&a, &b, &a].map(|store| sync(store, &server)),
        ["Uploaded", "Downloaded", "UpToDate"]
    );
    assert_eq!(load(&b).chapter, 7);

    edit("\"chapter\": 7", "\"chapter\": 8");
    play(&b, |own| own.chapter = 9);
    assert_eq!([sync(&b, &server), sync(&a, &server)], ["Uploaded", "Conflict"]);
}

#[test]
fn first_sync_does_work_in_proportion_to_the_slots() {
    let work = |slots: usize| {
        let (disk, server) = (MemoryStorage::new(), Server::default());
        let meter = Arc::new(Meter::default());
        let file = to_bytes(&Profile::default()).unwrap();
        (0..slots).for_each(|number| disk.insert(format!("save {number}.sav"), &file[..]));
        for disk in [disk, MemoryStorage::new()] {
            let all = Store::new(Metered(disk, meter.clone())).sync::<Profile>(&server).unwrap();
            assert!(all.len() == slots && all.iter().all(|each| each.result.is_ok()));
        }
        meter.names.load(Ordering::Relaxed)
    };
    assert!(work(100) <= work(10) * 11);
}
