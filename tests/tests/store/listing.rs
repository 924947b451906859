use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use savewright::storage::{Lock, ReadFile, Storage, WriteFile};
use savewright::{Compression, Options, SlotState, THUMBNAIL, to_bytes};

use super::*;

#[test]
fn listing_gives_each_slots_summary_thumbnail_and_state() {
    let (storage, store) = saved([1, 2]);
    storage.insert(FILE, []);
    let mut pictured = store.slot("Chapter 1").unwrap();
    pictured.attach(THUMBNAIL, *b"png");
    pictured.save(&game(7)).unwrap();
    storage.insert("old.sav", old_save(-1.0));
    storage.insert("future.sav", to_bytes(&v5::Game::default()).unwrap());
    storage.insert("foreign.sav", "hello");
    storage.insert("settings.sav", old_save(1.0).replace("Game", "Settings"));
    storage.insert("notes.txt", "hello");

    let infos = store.list::<Game>().unwrap();
    let lines: Vec<_> = infos
        .iter()
        .map(|info| {
            let state = match &info.state {
                SlotState::FromBackup(error) => format!("backup after {:?}", error.kind()),
                SlotState::Unreadable(error) => format!("{:?}", error.kind()),
                other => format!("{other:?}"),
            };
            let version = info.header.as_ref().map(|header| header.version);
            let place = info.summary.as_ref().map(|summary| &summary.place);
            format!("{}: {state} {version:?} {place:?}", info.name)
        })
        .collect();
    assert_eq!(
        lines,
        [
            "future: TooNew Some(5) None",
            "Chapter 1: Ready Some(3) Some(\"room 7\")",
            "quick: backup after Corrupt Some(3) Some(\"room 1\")",
            "old: Ready Some(1) Some(\"cellar\")",
            "foreign: NotASave None None",
        ]
    );
    assert_eq!(infos[1].thumbnail.as_deref(), Some(&b"png"[..]));
}

/// Counts the bytes that are read.
struct Metered<T>(T, Arc<AtomicUsize>);

impl Storage for Metered<MemoryStorage> {
    fn list(&self) -> io::Result<Vec<String>> {
        self.0.list()
    }
    fn open(&self, name: &str) -> io::Result<Box<dyn ReadFile>> {
        Ok(Box::new(Metered(self.0.open(name)?, self.1.clone())))
    }
    fn create(&self, name: &str) -> io::Result<Box<dyn WriteFile>> {
        self.0.create(name)
    }
    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        self.0.rename(from, to)
    }
    fn remove(&self, name: &str) -> io::Result<()> {
        self.0.remove(name)
    }
    fn sync_names(&self) -> io::Result<()> {
        self.0.sync_names()
    }
    fn lock(&self) -> io::Result<Lock<'_>> {
        self.0.lock()
    }
}

impl ReadFile for Metered<Box<dyn ReadFile>> {
    fn size(&self) -> u64 {
        self.0.size()
    }
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.1.fetch_add(buffer.len(), Ordering::Relaxed);
        self.0.read_at(offset, buffer)
    }
}

#[test]
fn listing_a_ten_megabyte_save_reads_under_three_kilobytes() {
    let read = Arc::new(AtomicUsize::new(0));
    let store = Store::new(Metered(MemoryStorage::new(), read.clone()));
    let store = store.with_options(Options::new().compression(Compression::None));
    slot(&store).save(&Game { blob: vec![1; 10_000_000], ..game(1) }).unwrap();
    read.store(0, Ordering::Relaxed);
    let infos = store.list::<Game>().unwrap();
    assert!(infos[0].size > 10_000_000 && infos[0].summary == Some(game(1).summary));
    assert!((1..3000).contains(&read.load(Ordering::Relaxed)), "{read:?}");
}
