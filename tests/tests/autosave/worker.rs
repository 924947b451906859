use std::sync::mpsc;
use std::thread;

use savewright::storage::Storage;
use savewright_tests::faults::{Disk, Fault, Image, Plan};

use super::*;

fn threaded() -> AutosaveOptions {
    at_once().use_thread(true)
}

#[test]
fn game_goes_on_while_the_storage_is_stuck_and_flush_keeps_its_deadline() {
    let (storage, store) = memory();
    let mut autosave = store.autosave(threaded());
    let lock = storage.lock().unwrap();
    (1..=100).for_each(|gold| autosave.save(game(gold)));
    let late = autosave.flush(Duration::from_millis(10)).unwrap_err();
    assert_eq!((late.kind(), autosave.is_busy()), (ErrorKind::TimedOut, true));
    drop(lock);
    autosave.flush(Duration::MAX).unwrap();
    assert!(matches!(heard(&mut autosave).len(), 1 | 2));
    assert_eq!(newest_gold(&store), Ok(100));
}

#[test]
fn worker_writes_by_itself_once_the_interval_has_passed() {
    let (store, (sender, outcomes)) = (Store::in_memory(), mpsc::channel());
    let options = threaded().min_interval(Duration::from_millis(30));
    let mut autosave = store.autosave(options.on_outcome(move |it| sender.send(it).unwrap()));
    for gold in 1..=3 {
        autosave.save(game(gold));
        assert_eq!(in_short(&outcomes.recv_timeout(PATIENCE).unwrap()), format!("Autosave {gold}"));
    }
}

#[test]
fn snapshot_after_a_refused_one_is_written_without_a_flush() {
    let plan = Plan { fault: Fault::Fail(0), has_links: true, dropped_sync: None };
    let (store, (sender, outcomes)) = (Store::new(Disk::new(&Image::new(), plan)), mpsc::channel());
    let options = threaded().min_interval(Duration::from_millis(200));
    let mut autosave = store.autosave(options.on_outcome(move |it| sender.send(it).unwrap()));
    autosave.save(game(1));
    assert_eq!(in_short(&outcomes.recv_timeout(PATIENCE).unwrap()), "Io");
    while autosave.is_busy() {
        thread::yield_now();
    }
    autosave.save(game(2));
    assert_eq!(in_short(&outcomes.recv_timeout(PATIENCE).unwrap()), "Autosave 1");
    assert_eq!(newest_gold(&store), Ok(2));
}

#[test]
fn drop_flushes_and_tells_the_listener() {
    let (store, (sender, outcomes)) = (Store::in_memory(), mpsc::channel());
    let options = threaded().min_interval(HOUR).on_outcome(move |it| sender.send(it).unwrap());
    let mut autosave = store.autosave(options);
    autosave.save(game(1));
    outcomes.recv_timeout(PATIENCE).unwrap();
    autosave.save(game(2));
    drop(autosave);
    assert_eq!(in_short(&outcomes.try_recv().unwrap()), "Autosave 2");
    assert_eq!(newest_gold(&store), Ok(2));
}

#[test]
fn drop_gives_up_at_its_deadline_and_says_so() {
    let ((storage, store), (sender, outcomes)) = (memory(), mpsc::channel());
    let options = threaded().drop_deadline(Duration::from_millis(5));
    let mut autosave = store.autosave(options.on_outcome(move |it| sender.send(it).unwrap()));
    let lock = storage.lock().unwrap();
    autosave.save(game(1));
    drop(autosave);
    drop(lock);
    assert_eq!(
        outcomes.iter().map(|it| in_short(&it)).collect::<Vec<_>>(),
        ["TimedOut", "Autosave 1"]
    );
}

#[test]
fn panic_and_invalid_value_reach_the_game_and_the_worker_goes_on() {
    for options in [threaded(), at_once()] {
        let mut autosave = Store::in_memory().strict().autosave(options);
        autosave.save_with(|| panic!("no room {}", std::hint::black_box(7)));
        let error = autosave.flush(PATIENCE).unwrap_err();
        assert_eq!(error.to_string(), "the autosave panicked: no room 7");
        autosave.save(game(2_000_000));
        assert_eq!(autosave.flush(PATIENCE).unwrap_err().path().to_string(), "gold");
        autosave.save(game(1));
        autosave.flush(PATIENCE).unwrap();
        assert_eq!(heard(&mut autosave), ["Panicked", "Invalid", "Autosave 1"]);
    }
}

#[test]
fn listener_that_panics_does_not_stop_the_worker() {
    let store = Store::in_memory();
    let mut autosave = store.autosave(threaded().on_outcome(|_| panic!("a bug in the game")));
    for gold in 1..=2 {
        autosave.save(game(gold));
        autosave.flush(PATIENCE).unwrap();
    }
    assert_eq!(newest_gold(&store), Ok(2));
}

#[test]
fn needless_snapshot_is_freed_off_the_game_thread() {
    struct Witness(mpsc::Sender<thread::ThreadId>);
    impl Drop for Witness {
        fn drop(&mut self) {
            self.0.send(thread::current().id()).unwrap();
        }
    }
    let mut autosave = Store::in_memory().autosave(threaded().min_interval(HOUR));
    write(&mut autosave, game(1));
    let (sender, freed_on) = mpsc::channel();
    let witness = Witness(sender);
    autosave.save_with(move || (witness, game(2)).1);
    autosave.save(game(3));
    assert_ne!(freed_on.recv_timeout(PATIENCE).unwrap(), thread::current().id());
}

#[test]
fn two_autosaves_can_share_a_ring() {
    let store = Store::in_memory();
    thread::scope(|scope| {
        for base in [0, 100] {
            let mut autosave = store.autosave(threaded());
            scope.spawn(move || (1..=8).for_each(|n| drop(write(&mut autosave, game(base + n)))));
        }
    });
    assert!(matches!(newest_gold(&store), Ok(8 | 108)));
}

#[test]
fn handle_can_be_a_resource_of_an_engine() {
    fn shareable<T: Send + Sync + 'static>(_: T) {}
    shareable(Store::in_memory().autosave::<Game>(at_once()));
}
