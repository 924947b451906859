use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use savewright::{Playthrough, THUMBNAIL};

use super::*;

/// Options with no thread and an interval of 10 seconds, and a way to set their clock.
fn with_clock() -> (AutosaveOptions, impl Fn(u64)) {
    let seconds = Arc::new(AtomicU64::new(0));
    let read = seconds.clone();
    let clock = move || Duration::from_secs(read.load(Ordering::Relaxed));
    let options = AutosaveOptions::new().use_thread(false).clock(clock);
    (options, move |now| seconds.store(now, Ordering::Relaxed))
}

#[test]
fn requests_share_one_snapshot_at_the_first_safe_moment() {
    let store = Store::in_memory();
    let mut autosave = store.autosave(at_once());
    autosave.tick(true, || -> Game { unreachable!("nothing was requested") });
    autosave.request();
    autosave.request();
    autosave.tick(false, || -> Game { unreachable!("it is not safe") });
    assert!(autosave.wants_snapshot());
    autosave.tick(true, || game(1));
    autosave.tick(true, || -> Game { unreachable!("the requests were served") });
    assert_eq!(heard(&mut autosave), ["Autosave 1"]);
    assert_eq!(newest_gold(&store), Ok(1));
}

#[test]
fn snapshots_within_the_interval_become_one_write_of_the_last() {
    let (store, (options, set_clock)) = (Store::in_memory(), with_clock());
    let mut autosave = store.autosave(options);
    autosave.save(game(1));
    autosave.attach("mod", [7]);
    autosave.save_with(|| unreachable!("a later snapshot takes its place"));
    autosave.save(game(3));
    set_clock(9);
    autosave.tick(true, || -> Game { unreachable!() });
    assert_eq!((newest_gold(&store), autosave.is_busy()), (Ok(1), true));
    set_clock(10);
    autosave.tick(false, || -> Game { unreachable!() });
    assert_eq!(heard(&mut autosave), ["Autosave 1", "Autosave 2"]);
    let loaded = autosave.load().unwrap();
    assert_eq!((loaded.value.gold, &loaded.attachments["mod"]), (3, &vec![7]));
}

#[test]
fn flush_ignores_the_interval_once() {
    let store = Store::in_memory();
    let mut autosave = store.autosave(with_clock().0);
    (1..=2).for_each(|gold| autosave.save(game(gold)));
    autosave.flush(Duration::ZERO).unwrap();
    autosave.flush(Duration::ZERO).unwrap();
    autosave.save(game(3));
    assert_eq!(newest_gold(&store), Ok(2));
    drop(autosave);
    assert_eq!(newest_gold(&store), Ok(3));
}

#[test]
fn period_counts_from_the_last_snapshot() {
    let (options, set_clock) = with_clock();
    let mut autosave = Store::in_memory().autosave(options.every(Duration::from_secs(60)));
    let mut taken = Vec::new();
    for second in 0..200 {
        set_clock(second);
        let in_combat = (50..70).contains(&second);
        autosave.tick(!in_combat, || {
            taken.push(second);
            game(second as u32)
        });
    }
    assert_eq!(taken, [70, 130, 190]);
}

#[test]
fn unchanged_state_is_skipped_after_a_restart_too() {
    let store = Store::in_memory();
    let mut autosave = store.autosave(at_once());
    [1, 1, 2, 1].into_iter().for_each(|gold| autosave.save(game(gold)));
    assert_eq!(heard(&mut autosave), ["Autosave 1", "unchanged", "Autosave 2", "Autosave 3"]);
    let mut autosave = store.autosave(at_once());
    [1, 4].into_iter().for_each(|gold| autosave.save(game(gold)));
    assert_eq!(heard(&mut autosave), ["unchanged", "Autosave 1"]);
}

#[test]
fn same_state_is_written_again_when_anything_but_the_thumbnail_differs() {
    let (storage, store) = memory();
    let mut autosave = store.autosave(at_once());
    autosave.save(game(1));
    autosave.attach(THUMBNAIL, [1]);
    autosave.save(game(1));
    assert_eq!(heard(&mut autosave), ["Autosave 1", "unchanged"]);
    autosave.attach("mod", [1]);
    write(&mut autosave, game(1));
    autosave.detach("mod");
    write(&mut autosave, game(1));
    autosave.follow(Playthrough::new());
    let slot = write(&mut autosave, game(1)).slot;
    store.delete(&slot).unwrap();
    let slot = write(&mut autosave, game(1)).slot;
    super::ring::damage(&storage, &slot);
    write(&mut autosave, game(1));
}

#[test]
fn new_game_does_not_swallow_the_last_snapshot_of_the_old_one() {
    let store = Store::in_memory();
    let mut autosave = store.autosave(with_clock().0);
    (1..=2).for_each(|gold| autosave.save(game(gold)));
    autosave.follow(Playthrough::new());
    autosave.save(game(0));
    drop(autosave);
    let [first, last, new] =
        [1, 2, 3].map(|n| store.slot::<Game>(format!("Autosave {n}")).unwrap().load().unwrap());
    assert_eq!((last.value.gold, last.header.playthrough), (2, first.header.playthrough));
    assert_ne!(new.header.playthrough, first.header.playthrough);
    assert_eq!((new.header.parent, new.header.created_with), (None, 3));
    assert_eq!(newest_gold(&store), Ok(0));
}
