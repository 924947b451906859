//! Placed, destroyed and spawned entities, and their levels.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use savewright::Store;
use savewright_bevy::*;

use crate::game::*;

#[test]
fn placed_entities_keep_their_changes_destroyed_ones_stay_gone_and_spawned_ones_return() {
    let mut play = Play::new();
    let forest = play.enter("forest", &["chest", "wolf", "tree"]);
    play.the("chest").remove::<(Locked, Health)>();
    play.the("wolf").despawn();
    play.spawn("coin", (InLevel(forest), Health(3)));

    let mut play = play.reload();
    assert_eq!(play.names(), NONE);
    play.enter("forest", &["chest", "wolf", "tree", "added by a patch"]);
    assert_eq!(play.names(), ["added by a patch", "chest", "coin", "tree"]);
    assert_eq!(["chest", "coin", "tree"].map(|name| play.health(name)), [None, Some(3), Some(10)]);
    assert_eq!(["chest", "tree"].map(|name| play.the(name).contains::<Locked>()), [false, true]);
    assert_eq!(play.news(), NONE);
}

#[test]
fn unloading_keeps_the_changes_of_that_very_frame() {
    let mut play = Play::new();
    let forest = play.enter("forest", &["chest", "wolf"]);
    let scenery = play.world().spawn(InLevel(forest)).id();
    play.the("chest").insert(Health(1));
    play.the("wolf").despawn();
    play.spawn("coin", ChildOf(forest));
    play.world().despawn(forest);
    assert_eq!(play.names(), NONE);
    assert!(play.world().get_entity(scenery).is_err());

    play.enter("forest", &["chest", "wolf"]);
    assert_eq!(play.names(), ["chest", "coin"]);
    assert_eq!(play.health("chest"), Some(1));
}

#[test]
fn a_save_while_a_scene_is_half_spawned_loses_nothing() {
    let mut play = Play::new();
    play.enter("forest", &["chest", "wolf"]);
    play.the("wolf").insert(Health(4));
    let mut play = play.reload();
    play.enter("forest", &["chest"]);

    let mut play = play.reload();
    let forest = play.enter("forest", &["chest"]);
    assert_eq!(play.names(), ["chest"]);
    let node = play.world().spawn(ChildOf(forest)).id();
    let wolf = play.place("wolf", ChildOf(node));
    play.frame();
    assert_eq!(play.health("wolf"), Some(4));
    assert_eq!(play.world().get(wolf), Some(&ChildOf(node)));
}

#[test]
fn an_entity_that_moves_between_levels_exists_once() {
    let mut play = Play::new();
    let (forest, cave) = (play.enter("forest", &["dog"]), play.enter("cave", &[]));
    play.the("dog").insert((InLevel(cave), Health(7)));
    play.world().despawn(forest);

    let mut play = play.reload();
    let forest = play.enter("forest", &["dog"]);
    assert_eq!(play.names(), NONE);
    play.enter("cave", &[]);
    play.the("dog").insert(InLevel(forest));

    let mut play = play.reload();
    play.enter("cave", &[]);
    assert_eq!(play.names(), NONE);
    play.enter("forest", &["dog"]);
    assert_eq!(play.health("dog"), Some(7));
    let dog = play.the("dog").id();
    assert_eq!(play.world().resource::<SaveIndex>().get(SaveId::placed("dog")), Some(dog));
    assert_eq!(play.news(), NONE);
}

#[test]
fn an_entity_can_be_sent_to_a_level_that_is_not_loaded() {
    let mut play = Play::new();
    let cave = play.enter("cave", &[]);
    play.spawn("coin", InLevel(cave));
    play.world().despawn(cave);
    play.enter("forest", &["dog"]);
    let cave = play.world().spawn(SaveLevel("cave".to_owned())).id();
    play.the("dog").insert(InLevel(cave));
    play.world().despawn(cave);

    let mut play = play.reload();
    play.enter("cave", &[]);
    assert_eq!(play.names(), ["coin", "dog"]);
}

#[test]
fn an_item_goes_with_whoever_carries_it() {
    let mut play = Play::new();
    let forest = play.enter("forest", &["key"]);
    let player = play.spawn("player", ());
    play.the("key").insert(ChildOf(player));
    play.world().despawn(forest);
    assert_eq!(play.names(), ["key", "player"]);

    let mut play = play.reload();
    play.enter("forest", &["key"]);
    let player = play.the("player").id();
    assert_eq!(play.the("key").get(), Some(&ChildOf(player)));
}

#[test]
fn a_player_who_is_not_connected_keeps_their_data() {
    let mut play = Play::new();
    let guest = play.world().spawn(SaveLevel(7u32)).id();
    play.spawn("sword", (InLevel(guest), Health(2)));
    play.world().despawn(guest);

    let mut play = play.reload().reload();
    assert_eq!(play.names(), NONE);
    play.world().spawn(SaveLevel(7u32));
    play.frame();
    assert_eq!(play.health("sword"), Some(2));
}

#[test]
fn a_level_can_have_state_of_its_own() {
    let mut play = Play::new();
    let forest = play.place("forest", SaveLevel("forest".to_owned()));
    play.frame();
    play.spawn("coin", ChildOf(forest));
    play.the("forest").insert(Health(1));
    play.world().despawn(forest);

    let forest = play.place("forest", SaveLevel("forest".to_owned()));
    play.frame();
    assert_eq!(play.health("forest"), Some(1));
    assert_eq!(play.the("coin").get(), Some(&ChildOf(forest)));
}

#[test]
fn replacing_a_levels_key_unloads_one_and_loads_the_other() {
    let mut play = Play::new();
    let level = play.enter("forest", &["chest"]);
    play.the("chest").insert(Health(1));
    play.world().entity_mut(level).insert(SaveLevel("cave".to_owned()));
    play.frame();
    assert_eq!(play.names(), NONE);
    play.enter("forest", &["chest"]);
    assert_eq!((play.health("chest"), play.news()), (Some(1), vec![]));
}

#[test]
fn a_second_level_with_one_key_waits_for_the_first() {
    let mut play = Play::new();
    let first = play.enter("forest", &["chest"]);
    play.the("chest").insert(Health(1));
    play.enter("forest", &["chest"]);
    assert_eq!(play.news(), ["DuplicateLevel"]);
    play.world().despawn(first);
    play.frame();
    assert_eq!(play.health("chest"), Some(1));
}

#[test]
fn entities_that_share_an_id_are_all_kept() {
    let enter = |play: &mut Play| {
        let forest = play.enter("forest", &[]);
        let twins = [(); 3].map(|()| play.place("crate", InLevel(forest)));
        play.frame();
        (forest, twins)
    };
    let mut play = Play::new();
    let (forest, twins) = enter(&mut play);
    play.world().despawn(twins[0]);
    play.world().entity_mut(twins[2]).insert(Health(2));
    let id = SaveId::spawned();
    _ = ["a", "b"].map(|name| play.world().spawn((id, Name::new(name), InLevel(forest))).id());
    play.frame();
    assert_eq!(play.news(), ["DuplicateId"; 3]);

    let mut play = play.reload();
    let healths = enter(&mut play).1.map(|twin| play.world().get::<Health>(twin).copied());
    assert_eq!(healths, [None, Some(Health(10)), Some(Health(2))]);
    assert_eq!(play.names(), ["a", "b", "crate", "crate"]);
}

#[test]
fn a_clone_is_saved_under_an_id_of_its_own() {
    let mut play = Play::new();
    play.enter("forest", &["slime"]);
    let clone = play.the("slime").clone_and_spawn();
    play.world().entity_mut(clone).insert(Name::new("clone"));
    let mut play = play.reload();
    play.enter("forest", &["slime"]);
    assert_eq!((play.names(), play.news()), (vec!["clone".into(), "slime".into()], vec![]));
}

#[test]
fn placing_a_destroyed_entity_again_revives_it() {
    let mut play = Play::new();
    let forest = play.enter("forest", &["wolf"]);
    play.the("wolf").despawn();
    play.place("wolf", (InLevel(forest), Health(5)));
    let mut play = play.reload();
    play.enter("forest", &["wolf"]);
    assert_eq!(play.health("wolf"), Some(5));
}

#[test]
fn loot_that_an_observer_drops_is_dropped_once() {
    let with_loot = |mut play: Play| {
        play.app.add_observer(|_: On<Despawn<Health>>, mut commands: Commands| {
            commands.spawn((SaveId::spawned(), Name::new("loot")));
        });
        play
    };
    let mut play = with_loot(Play::new());
    let forest = play.enter("forest", &["wolf", "bear"]);
    play.the("wolf").despawn();
    play.world().despawn(forest);
    play.enter("forest", &["wolf", "bear"]);
    assert_eq!(play.names(), ["bear", "loot"]);
    let mut play = play.ask(SaveRequest::save("slot")).ask(SaveRequest::load("slot"));
    assert_eq!(play.names(), ["loot"]);
}

#[test]
fn disabled_entities_are_saved() {
    let mut play = Play::new();
    play.spawn("sleeper", Disabled);
    assert_eq!(play.reload().names(), ["sleeper"]);
}

#[test]
fn fields_that_no_line_maps_keep_their_values() {
    let mut game = Game { note: "kept".into(), ..Game::default() };
    game.party.spawned.insert(5, Thing { unmapped: 9, ..Thing::default() });
    let store = Store::in_memory();
    store.slot("slot").unwrap().save(&game).unwrap();
    let play = Play::menu(&store, plugin).ask(SaveRequest::load("slot"));
    assert_eq!(play.ask(SaveRequest::save("copy")).saved("copy"), game);
}

#[test]
fn an_entity_that_the_save_has_no_place_for_fails_the_save() {
    let mut play = Play::new();
    let level = play.world().spawn(SaveLevel(7i64)).id();
    play.spawn("coin", InLevel(level));
    assert_eq!(play.ask(SaveRequest::save("slot")).news(), ["not saved: Invalid", "UnknownLevel"]);
}

#[test]
fn the_game_can_capture_and_restore_by_hand() {
    #[derive(Resource)]
    struct Note(String);

    let start = |store: &Store| {
        let mut play = Play::menu(store, |store| {
            plugin(store).entity_with(
                |entity, thing| thing.unmapped = entity.contains::<Disabled>().into(),
                |thing, entity| _ = (thing.unmapped == 1).then(|| entity.insert(Disabled)),
            )
        });
        play.app.add_systems(Capture, |mut data: ResMut<SaveData<Game>>| data.note = "hi".into());
        play.app.add_systems(Restore, |data: Res<SaveData<Game>>, mut commands: Commands| {
            commands.insert_resource(Note(data.note.clone()));
        });
        play
    };
    let store = Store::in_memory();
    let mut play = start(&store).ask(SaveRequest::NewGame);
    play.spawn("awake", ());
    play.spawn("asleep", Disabled);
    play.ask(SaveRequest::save("slot"));
    let mut play = start(&store).ask(SaveRequest::load("slot"));
    assert_eq!(play.world().resource::<Note>().0, "hi");
    assert_eq!(play.names(), ["awake"]);
}

#[test]
fn a_respawn_revives_what_was_destroyed_before_the_load() {
    let mut play = Play::new();
    play.enter("forest", &["wolf", "dog"]);
    play.the("wolf").despawn();
    play.the("dog").remove::<InLevel>();

    let mut play = play.reload();
    let forest = play.enter("forest", &["wolf", "dog"]);
    assert_eq!(play.names(), ["dog"]);
    _ = ["wolf", "dog"].map(|name| play.place(name, (InLevel(forest), Health(5))));
    let mut play = play.reload();
    play.enter("forest", &["wolf", "dog"]);
    assert_eq!([play.health("wolf"), play.health("dog")], [Some(5), Some(10)]);
}

#[test]
fn an_entity_may_get_its_placed_id_some_frames_after_a_default_one() {
    let enter = |play: &mut Play| {
        let forest = play.enter("forest", &[]);
        play.spawn("chest", (InLevel(forest), Health(10)));
        play.frame();
        play.the("chest").insert(SaveId::placed("chest"));
        play.frame();
    };
    let mut play = Play::new();
    enter(&mut play);
    play.the("chest").insert(Health(1));
    let mut play = play.reload();
    enter(&mut play);
    assert_eq!((play.health("chest"), play.news()), (Some(1), vec![]));
}

#[test]
fn one_entity_can_be_each_level_in_turn_with_its_state() {
    let mut play = Play::new();
    let level = play.world().spawn_empty().id();
    let mut go = |key: &str, new: u32| {
        let placed = (SaveLevel(key.to_owned()), SaveId::placed(key), Health(10));
        play.world().entity_mut(level).insert(placed);
        play.frame();
        std::mem::replace(&mut play.world().get_mut::<Health>(level).unwrap().0, new)
    };
    assert_eq!([go("forest", 1), go("cave", 2), go("forest", 3), go("cave", 4)], [10, 10, 1, 2]);

    play.world().entity_mut(level).remove::<SaveLevel<String>>().insert(Health(9));
    let mut play = play.ask(SaveRequest::save("slot"));
    play.world().entity_mut(level).insert(SaveLevel("cave".to_owned()));
    play.frame();
    assert_eq!(play.world().get(level), Some(&Health(4)));
    assert_eq!(play.news(), ["saved slot"]);
}

#[test]
fn a_level_whose_key_fits_no_map_is_reported() {
    let mut play = Play::new();
    let undone = play.world().spawn(SaveLevel(7u32)).id();
    play.world().entity_mut(undone).remove::<SaveLevel<u32>>();
    play.world().spawn(SaveLevel(7i32));
    play.frame();
    play.frame();
    assert_eq!(play.news(), ["UnknownLevel"]);
}
