//! The same random play twice, once with saves and loads put in. Both worlds must stay the same.

use std::collections::BTreeSet;

use bevy_app::AppExit;
use bevy_ecs::prelude::*;
use bevy_state::app::StatesPlugin;
use bevy_state::prelude::*;
use fastrand::Rng;
use savewright::Store;
use savewright_bevy::*;

use crate::game::*;
use crate::leaving::Screen;
use crate::on_demand::on_demand;
use crate::placing::Player;

const LEVELS: [&str; 3] = ["a", "b", "c"];

#[derive(States, Clone, Copy, Default, Debug, PartialEq, Eq, Hash)]
struct Night(bool);

/// The note has the letter of each loaded level, `!` at night, and `@` if the player starts in a level.
fn spawn_world(game: Res<SaveData<Game>>, mut commands: Commands) {
    let player =
        (SaveId::placed("player"), Name::new("player"), Player, DespawnOnExit(Screen::Playing));
    let player = commands.spawn(player).with_child((SaveId::spawned(), Name::new("sword"))).id();
    for key in LEVELS.into_iter().filter(|key| game.note.contains(key)) {
        let level = commands.spawn(level(key)).id();
        commands.entity(player).insert_if(InLevel(level), || game.note.contains('@'));
    }
    commands.set_state_if_different(Screen::Playing);
    commands.set_state_if_different(Night(game.note.contains('!')));
}

fn level(key: &str) -> impl Bundle {
    (SaveLevel(key.to_owned()), DespawnOnExit(Screen::Playing))
}

fn place(on: On<PlaceLevel>, levels: Query<&SaveLevel<String>>, mut commands: Commands) {
    let (level, key) = (on.entity, &levels.get(on.entity).unwrap().0);
    let placed = |name| {
        let name = format!("{key} {name}");
        (SaveId::placed(&name), Name::new(name), Health(10), Locked)
    };
    commands.spawn((placed("boat"), InLevel(level))).with_child(placed("oar"));
    commands.spawn((placed("tree"), ChildOf(level)));
    commands.spawn(ChildOf(level)).with_child(placed("prop"));
    commands.spawn((SaveId::spawned(), Name::new(format!("{key} coin")), InLevel(level)));
}

/// A ghost goes when the night ends.
fn haunt(on: On<Insert<Name>>, names: Query<&Name>, mut commands: Commands) {
    if names.get(on.entity).is_ok_and(|name| name.starts_with("ghost")) {
        commands.entity(on.entity).insert(DespawnOnExit(Night(true)));
    }
}

fn launch(store: &Store, plugin: fn(&Store) -> Plugin) -> Play {
    let mut play = Play::menu(store, |store| plugin(store).autosave_on_exit());
    play.app.add_plugins(StatesPlugin).insert_state(Screen::Menu).init_state::<Night>();
    play.app.add_systems(SpawnWorld, spawn_world).add_observer(place).add_observer(haunt);
    play.app.add_systems(OnExit(Screen::Playing), |mut requests: MessageWriter<SaveRequest>| {
        requests.write(SaveRequest::Close);
    });
    play
}

fn loaded(play: &mut Play, key: &str) -> Option<Entity> {
    let mut levels = play.world().query::<(Entity, &SaveLevel<String>)>();
    levels.iter(play.world()).find(|(_, level)| level.0 == key).map(|(entity, _)| entity)
}

/// Adds the letter to the note, or removes it. Returns whether it is there now.
fn toggle(play: &mut Play, letter: &str) -> bool {
    let note = &mut play.world().resource_mut::<SaveData<Game>>().into_inner().note;
    *note =
        if note.contains(letter) { note.replace(letter, "") } else { format!("{note}{letter}") };
    note.contains(letter)
}

fn travel(play: &mut Play, key: &str) {
    toggle(play, key);
    match loaded(play, key) {
        Some(level) => _ = play.world().despawn(level),
        None => _ = play.world().spawn(level(key)),
    }
}

fn act(play: &mut Play, rng: &mut Rng, step: u32) -> Option<&'static str> {
    let (names, key) = (play.names(), rng.choice(LEVELS)?);
    let mut pick = || rng.choice(&names).map(|name| play.the(name).id());
    let (one, other, level) = (pick(), pick(), loaded(play, key));
    let ancestors = |world: &World, entity| {
        Vec::from_iter(std::iter::successors(Some(entity), |up| Some(world.get::<ChildOf>(*up)?.0)))
    };
    Some(match rng.usize(..20) {
        0..4 => (travel(play, key), "travel").1,
        4..6 => {
            let is_ghost = play.world().resource::<State<Night>>().0 && rng.bool();
            let entity =
                play.spawn(&format!("{} {step}", if is_ghost { "ghost" } else { "loot" }), ());
            level
                .filter(|_| !is_ghost)
                .map(|level| play.world().entity_mut(entity).insert(InLevel(level)).id());
            "spawn"
        }
        6 => (play.world().despawn(one?), "despawn").1,
        7..11 => {
            let (child, parent) = (one?, if rng.usize(..5) == 0 { level } else { other }?);
            let is_ghost = play.world().get::<Name>(child)?.starts_with("ghost");
            (!is_ghost && !ancestors(play.world(), parent).contains(&child)).then_some(())?;
            (play.world().entity_mut(child).insert(ChildOf(parent)), "reparent").1
        }
        11..14 => (play.world().entity_mut(one?).remove::<ChildOf>(), "put down").1,
        14 => {
            (!play.world().get::<Name>(one?)?.starts_with("ghost")).then_some(())?;
            (play.world().entity_mut(one?).insert(InLevel(level?)), "move").1
        }
        15 => (play.world().entity_mut(one?).remove::<InLevel>(), "take along").1,
        16 => (play.world().entity_mut(one?).insert(Target(other?)), "aim").1,
        17 => (play.world().entity_mut(one?).insert(Health(step)).remove::<Locked>(), "change").1,
        _ => {
            let night = Night(toggle(play, "!"));
            (play.world().resource_mut::<NextState<Night>>().set(night), "change state").1
        }
    })
}

fn interrupt(mut play: Play, rng: &mut Rng, plugin: fn(&Store) -> Plugin) -> Play {
    match rng.usize(..3) {
        0 => play.world().write_message(SaveRequest::save("slot")).map(drop).unwrap(),
        1 => play.world().resource_mut::<NextState<Screen>>().set(Screen::Menu),
        _ => {
            play.world().write_message(AppExit::Success);
            play.frame();
            play = launch(&play.store, plugin);
        }
    }
    play.finish();
    let mut play = play.ask(SaveRequest::Continue);
    // The states follow in the next frame.
    play.frame();
    play
}

/// All that later play can depend on.
fn describe(play: &mut Play) -> BTreeSet<String> {
    let mut things = play.world().query::<(EntityRef, &Name)>();
    let world = &*play.world();
    let name = |entity: Entity| {
        let key = || world.get::<SaveLevel<String>>(entity).map(|level| level.0.clone());
        world.get::<Name>(entity).map(Name::to_string).or_else(key)
    };
    let line = |(it, own): (EntityRef, &Name)| {
        let (parent, level) =
            (it.get::<ChildOf>().map(|up| name(up.0)), it.get::<InLevel>().map(|up| name(up.0)));
        let target = it.get::<Target>().and_then(|target| name(target.0));
        let state = (it.get::<Health>(), it.contains::<Locked>(), it.contains::<Player>());
        format!("{own}: under {parent:?}, in {level:?}, aims at {target:?}, {state:?}")
    };
    let lines = Vec::from_iter(things.iter(world).map(line));
    let distinct = BTreeSet::from_iter(lines.clone());
    assert_eq!(lines.len(), distinct.len(), "{lines:?}");
    distinct
}

fn compare(broken: &mut Play, straight: &mut Play, (seed, log): (u64, &[&str])) {
    let (got, wanted) = (describe(broken), describe(straight));
    let (extra, missing) = (&got - &wanted, &wanted - &got);
    assert!(got == wanted, "seed {seed} has {extra:#?} in place of {missing:#?} after {log:?}");
}

fn run(seeds: std::ops::Range<u64>) {
    let mut seen = BTreeSet::new();
    for seed in seeds {
        let plugin = [plugin, on_demand][seed as usize % 2];
        let start = || {
            let mut play = launch(&Store::in_memory(), plugin);
            let in_level =
                Plugin::part().new_game(|_| Game { note: "a@".into(), ..Game::default() });
            (seed % 4 > 1).then(|| play.app.add_plugins(in_level));
            play.ask(SaveRequest::NewGame)
        };
        let (mut straight, mut broken) = (start(), start());
        let (mut rng, mut log) = (Rng::with_seed(seed), Vec::new());
        for step in 0..80 {
            log.extend(act(&mut straight, &mut rng.clone(), step));
            act(&mut broken, &mut rng, step);
            [&mut straight, &mut broken].into_iter().for_each(Play::finish);
            if rng.usize(..5) == 0 {
                broken = interrupt(broken, &mut rng, plugin);
                log.push("SAVE AND LOAD");
            }
            assert!(!broken.news().iter().any(|news| news.starts_with("not ")), "seed {seed}");
            compare(&mut broken, &mut straight, (seed, &log));
        }
        for key in LEVELS {
            for play in [&mut straight, &mut broken] {
                loaded(play, key).is_none().then(|| travel(play, key));
                play.finish();
            }
        }
        compare(&mut broken, &mut straight, (seed, &log));
        seen.extend(log);
    }
    assert_eq!(seen.len(), 11, "{seen:?}");
}

#[test]
fn saves_and_loads_at_any_moment_change_nothing() {
    run(0..std::env::var("SEEDS").map_or(16, |seeds| seeds.parse().unwrap()));
}
