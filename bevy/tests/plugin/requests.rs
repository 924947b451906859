//! Requests, and what happens when they cross.

use std::io;
use std::sync::{Arc, Mutex};
use std::thread::{self, ThreadId};
use std::time::Duration;

use bevy_app::AppExit;
use bevy_ecs::prelude::*;
use savewright::storage::{Lock, MemoryStorage, ReadFile, Storage, WriteFile};
use savewright::{AutosaveOptions, Store};
use savewright_bevy::*;

use crate::game::*;

/// A disk that is slow to write, can be held up, and notes who used it.
#[derive(Clone, Default)]
struct Disk(Arc<(MemoryStorage, Mutex<Vec<ThreadId>>)>);

impl Disk {
    fn files(&self) -> &MemoryStorage {
        self.0.1.lock().unwrap().push(thread::current().id());
        &self.0.0
    }
}

impl Storage for Disk {
    fn list(&self) -> io::Result<Vec<String>> {
        self.files().list()
    }

    fn open(&self, name: &str) -> io::Result<Box<dyn ReadFile>> {
        self.files().open(name)
    }

    fn create(&self, name: &str) -> io::Result<Box<dyn WriteFile>> {
        thread::sleep(Duration::from_millis(50));
        self.files().create(name)
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        self.files().rename(from, to)
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        self.files().remove(name)
    }

    fn sync_names(&self) -> io::Result<()> {
        self.files().sync_names()
    }

    fn lock(&self) -> io::Result<Lock<'_>> {
        self.files().lock()
    }
}

#[derive(Resource)]
struct InCombat;

fn playing(store: &Store, more: impl FnOnce(Plugin) -> Plugin) -> Play {
    let is_safe = not(resource_exists::<InCombat>);
    let play = Play::menu(store, |store| more(plugin(store).safe_to_save(is_safe)));
    let mut play = play.ask(SaveRequest::NewGame);
    assert_eq!(play.heard(), ["started"]);
    play
}

fn on_a_slow_disk() -> Play {
    playing(&Store::new(Disk::default()), |plugin| plugin)
}

impl Play {
    fn scoring(mut self, score: u32) -> Self {
        self.world().insert_resource(Score(score));
        self
    }

    fn score(&mut self) -> u32 {
        self.world().resource::<Score>().0
    }

    /// Writes the requests, and runs one frame.
    fn burst<const N: usize>(mut self, requests: [SaveRequest; N]) -> Self {
        self.world().write_message_batch(requests);
        self.frame();
        self
    }

    fn slots(&self) -> Vec<String> {
        self.store.list::<Game>().unwrap().into_iter().map(|slot| slot.name).collect()
    }
}

#[test]
fn the_main_thread_never_touches_the_disk() {
    let disk = Disk::default();
    let play = playing(&Store::new(disk.clone()), |plugin| plugin);
    let play = play.ask(SaveRequest::save("slot")).ask(SaveRequest::load("slot"));
    let mut play = play.ask(SaveRequest::Autosave).ask(SaveRequest::LoadAutosave);
    assert_eq!(play.heard(), ["saved slot", "loaded", "saved Autosave 1", "loaded"]);
    assert!(!disk.0.1.lock().unwrap().contains(&thread::current().id()));
}

#[test]
fn a_load_sees_the_save_that_was_asked_for_just_before_it() {
    let play = on_a_slow_disk().scoring(1);
    let mut play = play.burst([SaveRequest::save("slot"), SaveRequest::load("slot")]).scoring(2);
    play.finish();
    assert_eq!(play.score(), 1);
}

#[test]
fn a_save_during_a_load_does_not_overwrite_the_slot_with_the_abandoned_game() {
    let disk = Disk::default();
    let play = playing(&Store::new(disk.clone()), |plugin| plugin);
    let play = play.scoring(1).ask(SaveRequest::save("slot")).scoring(2);
    let held_up = disk.0.1.lock().unwrap();
    let play = play.burst([SaveRequest::load("slot")]);
    let mut play = play.burst([SaveRequest::save("slot"), SaveRequest::Autosave]).burst([]);
    assert!(play.world().resource::<SaveStatus>().is_loading());
    drop(held_up);
    play.finish();
    assert_eq!(play.news(), ["saved slot", "not saved: Cancelled", "not saved: Cancelled"]);
    assert_eq!((play.score(), play.saved("slot").score.0, play.slots().len()), (1, 1, 1));
}

#[test]
fn a_save_during_a_load_that_fails_goes_ahead() {
    let play = on_a_slow_disk().scoring(2);
    let mut play = play.burst([SaveRequest::load("missing"), SaveRequest::save("slot")]);
    play.finish();
    assert_eq!(play.news(), ["not loaded: NotFound", "saved slot"]);
    assert_eq!(play.saved("slot").score.0, 2);
}

#[test]
fn saves_around_a_new_game_are_each_of_their_own_game() {
    let requests = [SaveRequest::save("old"), SaveRequest::NewGame, SaveRequest::save("new")];
    let mut play = on_a_slow_disk().scoring(2).burst(requests);
    play.finish();
    assert_eq!(["old", "new"].map(|slot| play.saved(slot).score.0), [2, 0]);
    let slots = play.store.list::<Game>().unwrap();
    let [old, new] = [0, 1].map(|at| slots[at].header.as_ref().unwrap().playthrough);
    assert_ne!(old, new);
}

#[test]
fn a_failed_load_leaves_the_world_as_it_was() {
    let store = Store::in_memory();
    for score in [13, 14] {
        let game = Game { score: Score(score), ..Game::default() };
        store.slot(score.to_string()).unwrap().save(&game).unwrap();
    }
    let mut play = playing(&store, |plugin| {
        plugin.check(|game| match game.score.0 {
            13 => Err("unlucky".into()),
            14 => panic!("a bug in the game"),
            _ => Ok(()),
        })
    });
    play.enter("forest", &["wolf"]);
    let wolf = play.the("wolf").id();
    let play = play.scoring(5).ask(SaveRequest::load("13")).ask(SaveRequest::load("14"));
    let mut play = play.ask(SaveRequest::LoadAutosave);
    assert_eq!(
        play.heard(),
        ["Invalid", "Panicked", "NotFound"].map(|k| format!("not loaded: {k}"))
    );
    assert_eq!((play.the("wolf").id(), play.score()), (wolf, 5));
}

#[test]
fn a_load_replaces_all_of_the_old_game() {
    let mut play = Play::new();
    play.enter("forest", &["wolf"]);
    let mut play = play.ask(SaveRequest::save("slot"));
    play.the("wolf").despawn();
    play.spawn("coin", ());
    play.world().spawn(Name::new("camera"));
    let mut play = play.ask(SaveRequest::load("slot"));
    play.enter("forest", &["wolf"]);
    assert_eq!((play.names(), play.news().len()), (vec!["camera".into(), "wolf".into()], 1));
}

#[test]
fn a_save_waits_until_it_is_safe() {
    let mut play = on_a_slow_disk();
    play.world().insert_resource(InCombat);
    let mut play = play.scoring(1).burst([SaveRequest::save("slot")]).burst([]).scoring(2);
    play.world().remove_resource::<InCombat>();
    play.finish();
    assert_eq!(play.saved("slot").score.0, 2);
}

#[test]
fn an_exit_waits_for_the_saves_of_its_frame() {
    let mut play = playing(&Store::new(Disk::default()), Plugin::autosave_on_exit).scoring(3);
    play.world().write_message(AppExit::Success);
    let mut play = play.burst([SaveRequest::save("slot")]);
    assert_eq!(play.news(), ["saved slot", "saved Autosave 1"]);
    assert_eq!(["slot", "Autosave 1"].map(|slot| play.saved(slot).score.0), [3, 3]);
}

#[test]
fn an_exit_reports_a_save_that_was_never_safe() {
    let mut play = on_a_slow_disk();
    play.world().insert_resource(InCombat);
    play.world().write_message(AppExit::Success);
    assert_eq!(play.burst([SaveRequest::save("slot")]).news(), ["not saved: Cancelled"]);
}

#[test]
fn dropping_the_app_finishes_its_saves() {
    let play = on_a_slow_disk().burst([SaveRequest::save("slot"), SaveRequest::Autosave]);
    let Play { app, store } = play;
    drop(app);
    assert_eq!(store.list::<Game>().unwrap().len(), 2);
}

#[test]
fn nothing_is_saved_while_no_game_is_running() {
    let always = AutosaveOptions::new().every(Duration::ZERO).min_interval(Duration::ZERO);
    let store = Store::in_memory();
    let play = Play::menu(&store, |store| plugin(store).autosave(always).autosave_on_exit());
    let mut play = play.ask(SaveRequest::save("slot"));
    assert_eq!((play.news(), play.slots()), (vec!["not saved: Cancelled".into()], vec![]));

    let mut play = play.burst([SaveRequest::NewGame]);
    play.spawn("player", ());
    let holds_player = |play: &Play| {
        let newest = store.autosave::<Game>(AutosaveOptions::new()).newest().unwrap();
        newest.is_some_and(|slot| play.saved(&slot).party.spawned.len() == 1)
    };
    assert!((0..60_000).any(|_| {
        play.frame();
        thread::sleep(Duration::from_millis(1));
        holds_player(&play)
    }));
    let mut play = play.ask(SaveRequest::Close);
    assert_eq!(play.names(), NONE);
    play.world().write_message(AppExit::Success);
    assert!(holds_player(&play.burst([])));
}

#[test]
fn a_value_that_breaks_the_schema_is_mended() {
    let mut play = Play::new().scoring(1001).ask(SaveRequest::save("slot"));
    assert_eq!(play.news(), ["saved slot"]);
    assert_eq!(play.saved("slot").score.0, 1000);
}

fn strict_game() -> Play {
    Play::menu(&Store::in_memory().strict(), plugin).ask(SaveRequest::NewGame)
}

#[test]
fn a_strict_store_reports_such_a_value_and_the_old_save_stays() {
    let play = strict_game().scoring(1).ask(SaveRequest::save("slot")).scoring(1001);
    let mut play = play.ask(SaveRequest::save("slot")).ask(SaveRequest::Autosave);
    assert_eq!(play.news(), ["saved slot", "not saved: Invalid", "not saved: Invalid"]);
    assert_eq!(play.saved("slot").score.0, 1);
}

#[test]
fn a_slot_that_another_process_has_saved_is_only_replaced_on_request() {
    let play = Play::new().ask(SaveRequest::save("slot"));
    play.store.slot("slot").unwrap().save(&Game::default()).unwrap();
    let mut play = play.ask(SaveRequest::save("slot")).ask(SaveRequest::Replace("slot".into()));
    assert_eq!(play.news(), ["saved slot", "not saved: Stale", "saved slot"]);
}

#[test]
fn attachments_go_on_through_saves_and_autosaves() {
    let store = Store::in_memory();
    let mut first = store.slot("first").unwrap();
    first.attach("mod", *b"state");
    first.save(&Game::default()).unwrap();
    let play = Play::menu(&store, plugin).ask(SaveRequest::load("first"));
    let play = play.ask(SaveRequest::Attach { name: "picture".into(), bytes: vec![1] });
    let play = play.ask(SaveRequest::Autosave).ask(SaveRequest::save("second"));
    play.ask(SaveRequest::NewGame).ask(SaveRequest::save("third"));
    let counts = ["Autosave 1", "second", "third"]
        .map(|slot| store.slot::<Game>(slot).unwrap().load().unwrap().attachments.len());
    assert_eq!(counts, [2, 2, 0]);
}

#[test]
fn a_new_game_does_not_get_the_attachments_of_a_save_that_failed() {
    let attach = SaveRequest::Attach { name: "mod".into(), bytes: vec![1] };
    let mut play = strict_game().ask(attach).scoring(1001).ask(SaveRequest::save("slot"));
    assert_eq!(play.news(), ["not saved: Invalid"]);
    let play = play.ask(SaveRequest::NewGame).ask(SaveRequest::save("slot"));
    assert_eq!(play.store.slot::<Game>("slot").unwrap().load().unwrap().attachments.len(), 0);
}
