//! Entities that `SpawnWorld` and levels place, wherever they go afterwards.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use savewright::Store;
use savewright_bevy::*;

use crate::game::*;
use crate::on_demand::on_demand;

/// It is not saved, so only a placed entity has it.
#[derive(Component)]
pub struct Player;

fn player() -> impl Bundle {
    (SaveId::placed("player"), Name::new("player"), Player, children![Name::new("camera")])
}

/// The game starts in the level that its note names, and each level places a boat.
fn sailing(store: &Store, plugin: fn(&Store) -> Plugin, player_is_in_level: bool) -> Play {
    let mut play = Play::menu(store, plugin);
    let spawn_world = move |game: Res<SaveData<Game>>, mut commands: Commands| {
        let level = commands.spawn((SaveLevel(game.note.clone()), Name::new("level"))).id();
        commands.spawn(player()).insert_if(InLevel(level), || player_is_in_level);
    };
    let place = |on: On<PlaceLevel>, levels: Query<&SaveLevel<String>>, mut commands: Commands| {
        let name = format!("{}boat", levels.get(on.entity).unwrap().0);
        commands.spawn((SaveId::placed(&name), Name::new(name), InLevel(on.entity)));
    };
    play.app.add_systems(SpawnWorld, spawn_world).add_observer(place);
    play
}

fn travel(play: &mut Play, to: &str, take_along: &[&str]) {
    let from = play.the("level").id();
    play.world().resource_mut::<SaveData<Game>>().note = to.into();
    let level = play.world().spawn(SaveLevel(to.to_owned())).id();
    take_along.iter().for_each(|name| _ = play.the(name).insert(InLevel(level)));
    play.world().despawn(from);
    play.world().entity_mut(level).insert(Name::new("level"));
    play.finish();
}

fn reloaded(play: Play) -> Play {
    play.ask(SaveRequest::save("slot")).ask(SaveRequest::load("slot"))
}

#[track_caller]
fn assert_whole(play: &mut Play) {
    let camera = play.the("camera").get::<ChildOf>().unwrap().0;
    assert!(play.the("player").contains::<Player>() && play.the("player").id() == camera);
}

#[test]
fn a_player_on_a_boat_comes_back_whole_and_can_go_ashore() {
    for plugin in [plugin, on_demand] {
        let mut play = sailing(&Store::in_memory(), plugin, false).ask(SaveRequest::NewGame);
        let boat = play.the("boat").id();
        play.the("player").insert((ChildOf(boat), Health(3)));

        let mut play = reloaded(reloaded(play));
        assert_whole(&mut play);
        let boat = play.the("boat").id();
        assert_eq!(play.the("player").get(), Some(&ChildOf(boat)));
        play.the("player").remove::<ChildOf>();
        travel(&mut play, "cave ", &[]);
        assert_whole(&mut play);
        assert_eq!(play.health("player"), Some(3));
    }
}

#[test]
fn a_player_whose_boat_is_not_loaded_waits_for_it() {
    for (plugin, reloads) in [(plugin as fn(&_) -> _, false), (plugin, true), (on_demand, true)] {
        let mut play = sailing(&Store::in_memory(), plugin, false).ask(SaveRequest::NewGame);
        let boat = play.the("boat").id();
        play.the("player").insert(ChildOf(boat));
        travel(&mut play, "cave ", &[]);
        let mut play = if reloads { reloaded(reloaded(play)) } else { play };
        assert_eq!(play.names(), ["cave boat", "level"]);
        travel(&mut play, "", &[]);
        assert_whole(&mut play);
    }
}

#[test]
fn a_player_who_is_placed_in_each_level_exists_once_and_stays_dead() {
    let mut play = sailing(&Store::in_memory(), plugin, true).ask(SaveRequest::NewGame);
    for (health, level) in (1..).zip(["cave ", "", "lake ", "cave "]) {
        travel(&mut play, level, &["player"]);
        play.the("player").insert(Health(health));
        play = reloaded(play);
        assert_whole(&mut play);
        assert_eq!((play.health("player"), play.news()), (Some(health), vec!["saved slot".into()]));
    }
    play.the("player").despawn();
    travel(&mut play, "hill ", &[]);
    assert_eq!(reloaded(play).names(), ["hill boat", "level"]);
}

#[test]
fn an_entity_that_is_placed_some_frames_late_takes_over_from_the_bare_one() {
    let mut play = Play::new();
    play.enter("lake", &["boat"]);
    let boat = play.the("boat").id();
    let hero = play.world().spawn(player()).id();
    play.frame();
    play.the("player").insert((ChildOf(boat), Health(3)));
    play.spawn("sword", (ChildOf(hero), Target(hero)));

    let mut play = play.reload();
    play.enter("lake", &["boat"]);
    let hero = play.world().spawn(player()).id();
    play.frame();
    assert_whole(&mut play);
    assert_eq!((play.the("player").id(), play.health("player")), (hero, Some(3)));
    assert_eq!(play.the("sword").get(), Some(&ChildOf(hero)));
    assert_eq!((play.the("sword").get::<Target>().unwrap().0, play.news()), (hero, vec![]));
}

#[test]
fn starting_gear_is_given_once() {
    let mut play = Play::menu(&Store::in_memory(), plugin);
    play.app.add_systems(SpawnWorld, |mut commands: Commands| {
        commands.spawn(player()).with_child((SaveId::spawned(), Name::new("sword")));
        commands.spawn((SaveId::spawned(), Name::new("potion")));
    });
    play.app.add_observer(|on: On<PlaceLevel>, mut commands: Commands| {
        commands.spawn((SaveId::spawned(), Name::new("coin"), InLevel(on.entity)));
    });
    let mut play = play.ask(SaveRequest::NewGame);
    play.the("potion").despawn();
    for _ in 0..3 {
        let forest = play.enter("forest", &[]);
        play.world().despawn(forest);
        play.enter("forest", &[]);
        assert_eq!(play.names(), ["camera", "coin", "player", "sword"]);
        play = reloaded(play);
    }
    assert_eq!(play.ask(SaveRequest::NewGame).names(), ["camera", "player", "potion", "sword"]);
}

#[test]
fn what_a_level_gives_a_placed_id_later_comes_each_time() {
    let mut play = Play::new();
    play.app.add_observer(|on: On<PlaceLevel>, mut commands: Commands| {
        commands.spawn((SaveId::spawned(), Name::new("chest"), InLevel(on.entity), Health(0)));
    });
    for visits in 0..3 {
        let forest = play.enter("forest", &[]);
        play.the("chest").insert(SaveId::placed("chest"));
        play.frame();
        assert_eq!(play.health("chest"), Some(visits));
        play.the("chest").insert(Health(visits + 1));
        play.world().despawn(forest);
    }
}

#[test]
fn a_key_that_is_dropped_after_a_load_stays_in_its_level() {
    let mut play = sailing(&Store::in_memory(), plugin, false).ask(SaveRequest::NewGame);
    let (forest, hero) = (play.the("level").id(), play.the("player").id());
    play.spawn("key", (InLevel(forest), ChildOf(hero)));
    let mut play = reloaded(reloaded(play));
    play.the("key").remove::<ChildOf>();
    travel(&mut play, "cave ", &[]);
    assert!(!play.names().contains(&"key".into()));
    travel(&mut play, "", &[]);
    play.the("key");
}

#[test]
fn one_name_in_two_levels_is_two_entities() {
    let mut play = Play::new();
    let forest = play.enter("forest", &["door"]);
    let door = play.the("door").insert(Health(1)).id();
    play.spawn("key", Target(door));
    play.world().despawn(forest);
    let cave = play.enter("cave", &["door"]);
    assert_eq!(play.news(), ["DuplicateId"]);
    play.the("door").insert(Health(2));
    play.world().despawn(cave);

    let mut play = play.reload();
    for (level, health) in [("cave", 2), ("forest", 1)] {
        let level = play.enter(level, &["door"]);
        let door = play.world().resource::<SaveIndex>().get(SaveId::placed("door")).unwrap();
        assert_eq!(play.world().get(door), Some(&Health(health)));
        assert_eq!(play.the("key").get::<Target>().unwrap().0 == door, health == 1);
        play.world().despawn(level);
    }
}

fn refusal(mut play: Play) -> String {
    play.world().write_message(SaveRequest::save("slot"));
    play.app.update();
    let failures = play.world().resource_mut::<Messages<SaveFailed>>().into_inner();
    failures.drain().map(|failed| failed.error.to_string()).collect()
}

#[test]
fn a_child_of_an_unsaved_node_fails_a_debug_builds_save_by_name() {
    for is_unloaded in [false, true] {
        let mut play = Play::new();
        let forest = play.enter("forest", &["forest/sword"]);
        let hand = play.world().spawn((Name::new("hand"), ChildOf(forest))).id();
        play.the("forest/sword").insert(ChildOf(hand)).remove::<Name>();
        is_unloaded.then(|| play.world().despawn(forest));
        let refusal = refusal(play);
        let is_named = refusal.contains("\"forest/sword\"") && refusal.contains("\"hand\"");
        assert_eq!(is_named, cfg!(debug_assertions), "{refusal}");
    }
}

#[test]
fn an_enum_or_a_uuid_with_no_line_fails_a_debug_builds_save_too() {
    #[derive(savewright::Save, Clone, Default)]
    #[save(root, version = 1)]
    struct Farm {
        #[save(id = 1)]
        placed: BTreeMap<u64, Option<Cow>>,
        #[save(id = 2)]
        spawned: BTreeMap<u64, Cow>,
    }

    #[derive(savewright::Save, Clone, Default)]
    struct Cow {
        #[save(id = 1)]
        mood: Option<Mood>,
        #[save(id = 2)]
        tag: Option<savewright::Uuid>,
    }

    #[derive(savewright::Save, Clone)]
    enum Mood {
        #[save(id = 0)]
        Calm,
    }

    let lines = |store: &Store| {
        SavePlugin::<Farm, Cow>::new(store.clone())
            .entities(|farm| (&mut farm.placed, &mut farm.spawned))
    };
    let tag = SavePlugin::<Farm, Cow>::part().data_field(|cow| &mut cow.tag);
    let mood = SavePlugin::<Farm, Cow>::part().data_field(|cow| &mut cow.mood);
    for (part, name) in [(tag, "`mood`"), (mood, "`tag`")] {
        let mut play = Play::menu(&Store::in_memory(), lines);
        play.app.add_plugins(part);
        let refusal = refusal(play.ask(SaveRequest::NewGame));
        assert_eq!(refusal.contains(name), cfg!(debug_assertions), "{refusal}");
    }
}

#[test]
fn a_field_with_no_line_fails_a_debug_builds_save_by_name() {
    let lines = |store: &Store| {
        Plugin::new(store.clone())
            .entities(|game| (&mut game.party.placed, &mut game.party.spawned))
            .component_as(|thing| &mut thing.name, |name: &Name| name.to_string(), Name::new)
            .data_field(|thing| &mut thing.target)
            .data_field(|thing| &mut thing.friends)
            .relationship::<ChildOf>(|thing| &mut thing.parent)
            .relationship::<OwnedBy>(|thing| &mut thing.owner)
    };
    let health = || Plugin::part().component(|thing| &mut thing.health);
    let locked = || Plugin::part().marker::<Locked>(|thing| &mut thing.locked);
    for (parts, name) in
        [(vec![health()], "`locked`"), (vec![locked()], "`health`"), (vec![health(), locked()], "")]
    {
        let mut play = Play::menu(&Store::in_memory(), lines);
        parts.into_iter().for_each(|part| _ = play.app.add_plugins(part));
        let refusal = refusal(play.ask(SaveRequest::NewGame));
        assert_eq!(refusal.is_empty(), name.is_empty() || !cfg!(debug_assertions), "{refusal}");
        assert!(refusal.is_empty() || refusal.contains(name), "{refusal}");
    }
}

#[test]
fn a_player_who_respawns_anywhere_is_the_same_player() {
    for is_in_level in [false, true] {
        let mut play = sailing(&Store::in_memory(), plugin, is_in_level).ask(SaveRequest::NewGame);
        travel(&mut play, "cave ", &["player"]);
        play.the("player").despawn();
        let boat = play.the("cave boat").id();
        play.world().spawn((player(), ChildOf(boat), Health(3)));
        for level in ["lake ", "hill "] {
            play = reloaded(play);
            assert_whole(&mut play);
            assert_eq!((play.health("player"), play.news()), (Some(3), vec!["saved slot".into()]));
            play.the("player").remove::<ChildOf>();
            travel(&mut play, level, &["player"]);
        }
    }
}

#[test]
fn a_player_comes_back_whole_when_their_level_is_loaded_again() {
    for reloads in [false, true] {
        let mut play = sailing(&Store::in_memory(), plugin, true).ask(SaveRequest::NewGame);
        travel(&mut play, "cave ", &["player"]);
        let mut play = if reloads { reloaded(play) } else { play };
        travel(&mut play, "lake ", &[]);
        travel(&mut play, "cave ", &[]);
        assert_whole(&mut play);
    }
}
