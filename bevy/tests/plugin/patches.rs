//! A patch adds components to the record.

use bevy_ecs::prelude::*;
use bevy_math::Quat;
use bevy_transform::components::Transform;
use savewright::Store;
use savewright_bevy::*;
use savewright_tests::{manor_v1 as v1, manor_v2 as v2};

use crate::game::{Health, Locked, NONE, Play};

#[derive(Component, Default)]
struct Lit;

/// From version 2 on, it requires a lock.
#[derive(Component)]
#[require(Locked)]
struct Crate;

fn first_build(store: &Store) -> Play {
    let plugin = SavePlugin::<v1::Manor, v1::Thing>::new(store.clone())
        .entities(|game| (&mut game.party.placed, &mut game.party.spawned))
        .levels(|game| &mut game.rooms, |room| (&mut room.placed, &mut room.spawned))
        .component_as(|thing| &mut thing.name, |name: &Name| name.to_string(), Name::new)
        .marker::<Lit>(|thing| &mut thing.lit)
        .component_as(|thing| &mut thing.health, |health: &Health| health.0, Health);
    Play::menu(store, |_| plugin)
}

fn patched_build(store: &Store, is_on_demand: bool) -> Play {
    let plugin = SavePlugin::<v2::Manor, v2::Piece>::new(store.clone())
        .entities(|game| (&mut game.party.placed, &mut game.party.spawned))
        .component_as(|piece| &mut piece.name, |name: &Name| name.to_string(), Name::new)
        .marker::<Lit>(|piece| &mut piece.lit)
        .marker::<Locked>(|piece| &mut piece.locked)
        .component_as(|piece| &mut piece.body.health, |health: &Health| health.0, Health)
        .transform(|piece| &mut piece.body.pose);
    let rooms: fn(&mut v2::Manor) -> &mut _ = |game| &mut game.rooms;
    let records: fn(&mut v2::Room) -> Records<_> = |room| (&mut room.placed, &mut room.spawned);
    let mut play = Play::menu(store, |_| match is_on_demand {
        true => plugin.levels_on_demand(v2::Manor::ROOMS, rooms, records, |_| vec![]),
        false => plugin.levels(rooms, records),
    });
    play.app.add_observer(|on: On<Insert<Name>>, names: Query<&Name>, mut commands: Commands| {
        if names.get(on.entity).is_ok_and(|name| name.as_str() == "crate") {
            commands.entity(on.entity).insert(Crate);
        }
    });
    play
}

const POSE: Transform = Transform::from_xyz(1.0, 2.0, 3.0);

/// Each room places a lit and locked chest.
fn enter(play: &mut Play, room: &str) {
    let level = play.world().spawn(SaveLevel(room.to_owned())).id();
    play.place(room, (InLevel(level), Lit, POSE));
    play.finish();
}

/// Whether it is lit, is locked, has health and has its pose.
fn state(play: &mut Play, name: &str) -> [bool; 4] {
    let it = play.the(name);
    [
        it.contains::<Lit>(),
        it.contains::<Locked>(),
        it.contains::<Health>(),
        it.get() == Some(&POSE),
    ]
}

#[test]
fn an_old_record_keeps_what_the_patch_places_even_in_a_level_that_is_visited_much_later() {
    for is_on_demand in [false, true] {
        let store = Store::in_memory();
        let mut play = first_build(&store).ask(SaveRequest::NewGame);
        for room in ["hall", "attic"] {
            enter(&mut play, room);
            play.the(room).remove::<(Lit, Health)>();
        }
        play.spawn("crate", ());
        play.ask(SaveRequest::save("slot"));

        let restart = |play: Play| {
            drop(play.ask(SaveRequest::Autosave));
            patched_build(&store, is_on_demand).ask(SaveRequest::Continue)
        };
        let mut play = patched_build(&store, is_on_demand).ask(SaveRequest::load("slot"));
        enter(&mut play, "hall");
        assert_eq!(state(&mut play, "hall"), [false, true, false, true]);
        assert!(play.the("crate").contains::<Locked>());
        ["hall", "crate"].into_iter().for_each(|name| _ = play.the(name).remove::<Locked>());

        // This save lists the attic as old, and the next one must not.
        let mut play = restart(restart(play)).ask(SaveRequest::save("before"));
        ["hall", "attic"].into_iter().for_each(|room| enter(&mut play, room));
        assert_eq!(state(&mut play, "hall"), [false, false, false, true]);
        assert_eq!(state(&mut play, "attic"), [false, true, false, true]);
        assert!(!play.the("crate").contains::<Locked>());
        play.the("attic").remove::<(Locked, Transform)>();

        let mut play = restart(play);
        enter(&mut play, "attic");
        assert_eq!(state(&mut play, "attic"), [false; 4]);
        assert_eq!(play.news(), NONE);
    }
}

#[test]
fn in_a_new_game_an_unlocked_chest_stays_unlocked_and_keeps_its_transform() {
    let (store, turned) = (Store::in_memory(), POSE.with_rotation(Quat::from_rotation_y(1.0)));
    let mut play = patched_build(&store, false).ask(SaveRequest::NewGame);
    enter(&mut play, "hall");
    play.the("hall").remove::<Locked>().insert(turned.with_scale([4.0, 5.0, 6.0].into()));
    play.ask(SaveRequest::save("slot"));

    let mut play = patched_build(&store, false).ask(SaveRequest::load("slot"));
    enter(&mut play, "hall");
    assert!(!play.the("hall").contains::<Locked>());
    assert_eq!(play.the("hall").get(), Some(&turned.with_scale([4.0, 5.0, 6.0].into())));
}

#[test]
fn a_carried_entity_gets_its_new_component_when_it_is_next_placed() {
    let store = Store::in_memory();
    let mut play = first_build(&store).ask(SaveRequest::NewGame);
    enter(&mut play, "hall");
    play.the("hall").remove::<InLevel>();
    play.ask(SaveRequest::save("slot"));

    let play = patched_build(&store, false).ask(SaveRequest::Continue);
    let mut play = play.ask(SaveRequest::save("slot")).ask(SaveRequest::Continue);
    enter(&mut play, "hall");
    assert_eq!(state(&mut play, "hall"), [true; 4]);
}
