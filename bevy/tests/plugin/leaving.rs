//! Saving and quitting, in each way that a game ends.

use bevy_app::{App, PreUpdate, Update};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use bevy_state::app::StatesPlugin;
use bevy_state::prelude::*;
use bevy_window::AppLifecycle;
use savewright::Store;
use savewright_bevy::*;

use crate::game::*;

#[derive(States, Clone, Copy, Default, Debug, PartialEq, Eq, Hash)]
pub enum Screen {
    Menu,
    #[default]
    Playing,
}

#[derive(Resource)]
struct Quit;

/// A player, a level and a wolf in it, all of which go when the state ends.
fn playing(store: &Store, more: fn(Plugin) -> Plugin) -> Play {
    playing_with(store, |store| more(plugin(store).safe_to_save(in_state(Screen::Playing))))
}

fn playing_with(store: &Store, plugin: impl FnOnce(&Store) -> Plugin) -> Play {
    let mut play = Play::menu(store, plugin);
    play.app.add_plugins(StatesPlugin).init_state::<Screen>();
    play.app.add_systems(SpawnWorld, |mut commands: Commands| {
        let thing = |name| (SaveId::placed(name), Name::new(name), DespawnOnExit(Screen::Playing));
        commands.spawn(thing("player"));
        let wolf = commands.spawn(thing("wolf")).id();
        let level =
            commands.spawn((SaveLevel("forest".to_owned()), DespawnOnExit(Screen::Playing))).id();
        commands.entity(wolf).insert(InLevel(level));
    });
    play.app.add_systems(Capture, |mut game: ResMut<SaveData<Game>>, names: Query<&Name>| {
        game.note = format!("{} things", names.iter().len());
    });
    play
}

fn wounded(more: fn(Plugin) -> Plugin) -> Play {
    let mut play = playing(&Store::in_memory(), more).ask(SaveRequest::NewGame);
    ["player", "wolf"].into_iter().for_each(|name| _ = play.the(name).insert(Health(1)));
    play.world().insert_resource(Score(7));
    play
}

#[track_caller]
fn assert_continues(store: &Store) {
    let mut play = playing(store, |plugin| plugin).ask(SaveRequest::Continue);
    assert_eq!([play.health("player"), play.health("wolf")], [Some(1); 2]);
    assert_eq!(play.world().resource::<Score>().0, 7);
    assert_eq!(store.load_latest::<Game>().unwrap().1.value.note, "2 things");
}

fn ask_in(app: &mut App, schedule: impl ScheduleLabel, requests: Vec<SaveRequest>) {
    let ask = move |mut writer: MessageWriter<SaveRequest>, mut commands: Commands| {
        writer.write_batch(requests.clone());
        commands.remove_resource::<Quit>();
        commands.set_state_if_different(Screen::Menu);
    };
    app.add_systems(schedule, ask.run_if(resource_exists::<Quit>));
}

#[test]
fn save_and_quit_saves_the_world_as_it_was() {
    let schedules = [PreUpdate.intern(), Update.intern()].map(|schedule| (schedule, false));
    let transitions = [OnExit(Screen::Playing).intern(), OnEnter(Screen::Menu).intern()];
    for (schedule, is_in_transition) in
        schedules.into_iter().chain(transitions.map(|own| (own, true)))
    {
        for saves_by_hand in [true, false] {
            let mut play =
                wounded(if saves_by_hand { |plugin| plugin } else { Plugin::autosave_on_exit });
            let save = saves_by_hand.then(|| SaveRequest::save("slot"));
            ask_in(&mut play.app, schedule, save.into_iter().chain([SaveRequest::Close]).collect());
            play.app.add_systems(OnExit(Screen::Playing), |mut commands: Commands| {
                commands.remove_resource::<Score>();
            });
            play.world().insert_resource(Quit);
            if is_in_transition {
                play.world().resource_mut::<NextState<Screen>>().set(Screen::Menu);
            }
            play.finish();
            play.frame();
            assert_eq!((play.names(), play.news().len()), (vec![], 1), "{schedule:?}");
            assert_continues(&play.store);
        }
    }
}

#[test]
fn a_save_in_on_exit_needs_no_close() {
    let mut play = wounded(|plugin| plugin);
    ask_in(&mut play.app, OnExit(Screen::Playing), vec![SaveRequest::save("slot")]);
    play.world().insert_resource(Quit);
    play.world().resource_mut::<NextState<Screen>>().set(Screen::Menu);
    play.finish();
    assert_continues(&play.store);
}

#[test]
fn tearing_a_game_down_by_hand_destroys_nothing() {
    let mut play = wounded(|plugin| plugin);
    play.world().write_message_batch([SaveRequest::save("slot"), SaveRequest::Close]);
    ["player", "wolf"].into_iter().for_each(|name| play.the(name).despawn());
    play.finish();
    let mut play = playing(&play.store, |plugin| plugin).ask(SaveRequest::Continue);
    assert_eq!([play.health("player"), play.health("wolf")], [Some(1); 2]);
}

#[test]
fn what_dies_in_the_frame_of_an_ordinary_save_is_dead() {
    let mut play = wounded(|plugin| plugin);
    play.world().write_message(SaveRequest::save("slot"));
    play.the("wolf").despawn();
    play.finish();
    assert_eq!(play.ask(SaveRequest::load("slot")).names(), ["player"]);
}

#[test]
fn a_level_and_its_entities_may_leave_with_the_same_state() {
    let mut play = wounded(|plugin| plugin);
    play.world().resource_mut::<NextState<Screen>>().set(Screen::Menu);
    play.frame();
    play.enter("forest", &["wolf"]);
    assert_eq!(play.health("wolf"), Some(1));
}

#[test]
fn a_suspend_is_saved_within_its_frame_and_the_game_goes_on() {
    for state in [AppLifecycle::WillSuspend, AppLifecycle::Suspended] {
        let mut play = wounded(Plugin::autosave_on_exit);
        play.app.add_message::<AppLifecycle>();
        play.world().write_message(state);
        play.frame();
        assert_continues(&play.store);
        assert_eq!(play.ask(SaveRequest::save("slot")).news(), ["saved Autosave 1", "saved slot"]);
    }
}

/// That is all that `bevy_winit` does when macOS quits the app.
#[test]
fn a_world_that_is_cleared_with_no_frame_has_its_last_one_saved() {
    let mut play = wounded(Plugin::autosave_on_exit);
    let mut keys = bevy_input::ButtonInput::default();
    keys.press(bevy_input::keyboard::KeyCode::SuperLeft);
    play.world().insert_resource(keys);
    play.frame();
    assert!(play.store.list::<Game>().unwrap().is_empty());
    play.world().clear_all();
    assert_continues(&play.store);
}

#[test]
fn continue_takes_the_latest_save_and_an_old_game_can_be_brought_back() {
    let mut play = wounded(|plugin| plugin).ask(SaveRequest::Autosave).ask(SaveRequest::NewGame);
    for score in 1..6 {
        play.world().insert_resource(Score(score));
        play.world().write_message(SaveRequest::Autosave);
        play.world().insert_resource(Score(score * 10));
        play = play.ask(SaveRequest::save("slot"));
    }
    play.world().insert_resource(Score(99));
    let mut play = play.ask(SaveRequest::save("slot")).ask(SaveRequest::Continue);
    assert_eq!(play.world().resource::<Score>().0, 99);
    let (kept, _) = play.store.list_superseded::<Game>().unwrap().remove(0);
    assert_eq!(play.ask(SaveRequest::LoadKept(kept)).world().resource::<Score>().0, 7);
}

#[test]
fn a_menu_may_delete_and_rename_the_slots_of_the_running_game() {
    let mut play = Play::new().ask(SaveRequest::save("a")).ask(SaveRequest::save("b"));
    let store = play.world().resource::<SaveStore>().clone();
    store.delete("a").and_then(|()| store.rename("b", "a")).unwrap();
    let rename = SaveRequest::Rename { from: "c".into(), to: "a".into() };
    let delete = || SaveRequest::Delete("a".into());
    let (a, c) = (|| SaveRequest::save("a"), SaveRequest::save("c"));
    play.world().write_message_batch([a(), c, delete(), rename, a(), delete(), delete()]);
    play.finish();
    assert_eq!(play.news()[2..], ["saved a", "saved c", "saved a", "not saved: NotFound"]);
    assert!(store.list::<Game>().unwrap().is_empty());
}

#[test]
fn a_game_can_switch_its_ring_and_its_profile() {
    let names = |store: &Store| {
        Vec::from_iter(store.list::<Game>().unwrap().into_iter().map(|own| own.name))
    };
    let (other, play) = (Store::in_memory(), wounded(Plugin::autosave_on_exit));
    let play = play.ask(SaveRequest::Autosave).ask(SaveRequest::UseRing("Hardcore".into()));
    let mut play = play.ask(SaveRequest::use_store(other.clone()));
    assert_eq!(
        (play.names(), names(&play.store)),
        (vec![], vec!["Hardcore 1".into(), "Autosave 1".into()])
    );
    let mut play =
        play.ask(SaveRequest::Continue).ask(SaveRequest::NewGame).ask(SaveRequest::save("own"));
    assert_eq!(play.news()[2..], ["not loaded: NotFound", "saved own"]);
    assert_eq!([names(&other), names(play.world().resource::<SaveStore>())], [["own"]; 2]);
}

#[test]
fn a_load_clears_what_is_marked_and_parts_add_their_lines() {
    #[derive(Resource, Default)]
    struct Combo(u32);

    let mut app = App::new();
    app.add_plugins(Plugin::part().reset_on_load::<Combo>());
    let mut play = Play::of(app, &Store::in_memory(), plugin).ask(SaveRequest::NewGame);
    play.world().resource_mut::<Combo>().0 = 5;
    play.world().spawn((Name::new("bullet"), DespawnOnLoad));
    let mut play = play.ask(SaveRequest::save("slot")).ask(SaveRequest::load("missing"));
    assert_eq!((play.names().len(), play.world().resource::<Combo>().0), (1, 5));
    let mut play = play.ask(SaveRequest::load("slot"));
    assert_eq!((play.names().len(), play.world().resource::<Combo>().0), (0, 0));
}

fn leave(play: &mut Play, screen: Screen) {
    play.world().resource_mut::<NextState<Screen>>().set(screen);
    play.finish();
}

#[test]
fn a_game_that_a_transition_tore_down_loses_nothing_in_a_later_save() {
    let plugin = |store: &Store| plugin(store).autosave_on_exit();
    for goes_on in [false, true] {
        let mut play = playing_with(&Store::in_memory(), plugin).ask(SaveRequest::NewGame);
        let player = play.the("player").insert(Health(1)).id();
        play.spawn("sword", ChildOf(player));
        leave(&mut play, Screen::Menu);
        let mut play = play.ask(SaveRequest::load("missing"));
        if goes_on {
            play.place("player", ());
            play.frame();
        } else {
            play = play.ask(SaveRequest::Close).ask(SaveRequest::Continue);
        }
        let player = play.the("player").id();
        assert_eq!(
            (play.health("player"), play.the("sword").get()),
            (Some(1), Some(&ChildOf(player)))
        );
    }
}

#[test]
fn other_requests_may_come_between_the_save_and_the_end() {
    for end in [SaveRequest::Close, SaveRequest::NewGame] {
        let mut play = wounded(|plugin| plugin);
        let requests = vec![SaveRequest::save("slot"), SaveRequest::UseRing("other".into()), end];
        ask_in(&mut play.app, OnEnter(Screen::Menu), requests);
        play.world().insert_resource(Quit);
        leave(&mut play, Screen::Menu);
        assert_continues(&play.store);
    }
}

#[test]
fn a_scenes_root_may_go_first_and_on_exit_may_change_a_resource_last() {
    let mut play = wounded(|plugin| plugin);
    let forest = *play.the("wolf").get::<InLevel>().unwrap();
    let root = play.world().spawn(forest).id();
    play.place("chest", ChildOf(root));
    play.frame();
    play.app.add_systems(OnExit(Screen::Playing), move |world: &mut World| {
        world.despawn(root);
        world.resource_mut::<Score>().0 += 50;
        world.write_message_batch([SaveRequest::save("slot"), SaveRequest::Close]);
    });
    leave(&mut play, Screen::Menu);
    let saved = play.saved("slot");
    assert!(saved.levels["forest"].placed[&SaveId::placed("chest").to_bits()].is_some());
    assert_eq!(saved.score.0, 57);
}

#[test]
fn a_new_game_and_an_end_that_is_not_safe_autosave_too() {
    let play = wounded(Plugin::autosave_on_exit).ask(SaveRequest::NewGame);
    assert_continues(&play.store);

    let mut play =
        wounded(|plugin| plugin.autosave_on_exit().safe_to_save(not(resource_exists::<Quit>)));
    (0..600).for_each(|_| play.frame());
    play.world().insert_resource(Quit);
    play.the("wolf").despawn();
    assert_continues(&play.ask(SaveRequest::Close).store);
}

#[test]
fn a_load_may_run_the_transitions_itself() {
    let mut play = wounded(|plugin| plugin).ask(SaveRequest::save("slot"));
    play.app.add_systems(Restore, |world: &mut World| world.run_schedule(StateTransition));
    assert_eq!(play.ask(SaveRequest::load("slot")).health("wolf"), Some(1));
}

#[test]
fn a_player_who_only_dies_with_their_mount_in_a_transition_stays_dead() {
    for is_torn_down in [false, true] {
        let mut play = playing_with(&Store::in_memory(), plugin).ask(SaveRequest::NewGame);
        let horse = play.spawn("horse", DespawnOnExit(Screen::Playing));
        play.the("player").insert(ChildOf(horse));
        if !is_torn_down {
            ["player", "wolf"]
                .into_iter()
                .for_each(|name| _ = play.the(name).remove::<DespawnOnExit<Screen>>());
        }
        leave(&mut play, Screen::Menu);
        let names = play.ask(SaveRequest::save("slot")).ask(SaveRequest::Continue).names();
        assert_eq!(names, ["horse", "player", "wolf"][if is_torn_down { 0.. } else { 2.. }]);
    }
}
