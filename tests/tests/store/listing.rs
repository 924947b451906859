use std::sync::Arc;
use std::sync::atomic::Ordering;

use savewright::{Compression, Options, SlotState, THUMBNAIL, to_bytes};
use savewright_tests::{Meter, Metered};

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

#[test]
fn listing_a_ten_megabyte_save_reads_under_three_kilobytes() {
    let meter = Arc::new(Meter::default());
    let store = Store::new(Metered(MemoryStorage::new(), meter.clone()));
    let store = store.with_options(Options::new().compression(Compression::None));
    slot(&store).save(&Game { blob: vec![1; 10_000_000], ..game(1) }).unwrap();
    meter.bytes.store(0, Ordering::Relaxed);
    let infos = store.list::<Game>().unwrap();
    assert!(infos[0].size > 10_000_000 && infos[0].summary == Some(game(1).summary));
    assert!((1..3000).contains(&meter.bytes.load(Ordering::Relaxed)), "{meter:?}");
}
