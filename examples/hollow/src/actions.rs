//! What the player can do: one word in each frame.

use std::collections::VecDeque;

use bevy_app::{App, Update};
use bevy_ecs::prelude::*;
use bevy_state::prelude::*;
use savewright_bevy::{
    InLevel, LoadFailed, SaveFailed, SaveId, SaveIndex, SaveLevel, SaveRequest, SaveStatus,
    SaveStore, WorldWarning,
};

use crate::menu::{SLOT, Screen};
use crate::save::{Game, Kind};
use crate::world::{self, Checkpoint, Follows, Health, Here, Is, LEVELS, Open, PLAYER, Position};

/// What a script may say.
pub const WORDS: &str =
    "[list|new|load|continue|save|quit|look|walk|tame|open|fight|drop|travel|rest|die]...";

/// The game's input and output.
#[derive(Resource, Default)]
pub struct Script {
    /// Those that have yet to be played.
    pub words: VecDeque<String>,
    /// What the game has shown.
    pub lines: Vec<String>,
    /// What has gone wrong.
    pub complaints: Vec<String>,
    /// Whether the game has found no word to play.
    pub is_over: bool,
}

pub fn plugin(app: &mut App) {
    let is_ready = |status: Res<SaveStatus>, screen: Res<State<Screen>>| {
        !status.is_loading() && status.is_playing() == (*screen == Screen::Playing)
    };
    app.init_resource::<Script>().add_systems(Update, (report, act.run_if(is_ready)).chain());
}

fn report(
    mut loads: MessageReader<LoadFailed>,
    mut saves: MessageReader<SaveFailed>,
    mut warnings: MessageReader<WorldWarning>,
    mut script: ResMut<Script>,
) {
    script.complaints.extend(loads.read().map(|failed| format!("cannot load: {}", failed.error)));
    script.complaints.extend(saves.read().map(|failed| format!("cannot save: {}", failed.error)));
    script.complaints.extend(warnings.read().map(|warning| format!("warning: {warning}")));
}

fn act(world: &mut World) {
    let word = world.resource_mut::<Script>().words.pop_front();
    world.resource_mut::<Script>().is_over = word.is_none();
    match word.as_deref() {
        None => {}
        Some("new") => _ = world.write_message(SaveRequest::NewGame),
        Some("load") => _ = world.write_message(SaveRequest::load(SLOT)),
        Some("continue") => _ = world.write_message(SaveRequest::Continue),
        Some("save") => _ = world.write_message(SaveRequest::save(SLOT)),
        Some("quit") => world.resource_mut::<NextState<Screen>>().set(Screen::Menu),
        Some("list") => list(world),
        Some(word) if play(world, word).is_some() => {}
        Some(word) => world.resource_mut::<Script>().complaints.push(format!("cannot {word} now")),
    }
}

fn list(world: &mut World) {
    let (slots, mut script) =
        (world.resource::<SaveStore>().list::<Game>(), world.resource_mut::<Script>());
    match slots {
        Ok(slots) => script.lines.extend(
            slots
                .into_iter()
                .map(|slot| format!("{}, in the {}", slot.name, slot.summary.unwrap_or_default())),
        ),
        Err(error) => script.complaints.push(format!("cannot list: {error}")),
    }
}

fn play(world: &mut World, word: &str) -> Option<()> {
    let player = world.resource::<SaveIndex>().get(PLAYER)?;
    let level = world.query_filtered::<Entity, With<SaveLevel<String>>>().single(world).ok()?;
    let (here, x) = (world.resource::<Here>().0.clone(), world.get::<Position>(player)?.0);
    match word {
        "look" => look(world),
        "walk" => world.get_mut::<Position>(player)?.0 += 1,
        "tame" => _ = find(world, &[Kind::Dog])?.insert(Follows(player)),
        "fight" => {
            let mut enemy = find(world, &[Kind::Wolf, Kind::Bat])?;
            match enemy.get::<Health>()?.0 {
                0 | 1 => enemy.despawn(),
                health => _ = enemy.insert(Health(health - 1)),
            }
        }
        "open" => {
            Some(find(world, &[Kind::Chest])?).filter(|it| !it.contains::<Open>())?.insert(Open);
            for item in ["rope", "lamp", "apple"] {
                world.spawn((SaveId::spawned(), Is(Kind::Item(item.into())), ChildOf(player)));
            }
        }
        "drop" => {
            let item = *world.get::<Children>(player)?.first()?;
            world.entity_mut(item).remove::<ChildOf>().insert((InLevel(level), Position(x)));
        }
        "travel" => go(world, level, LEVELS.iter().find(|other| **other != here)?),
        "rest" => {
            find(world, &[Kind::Campfire])?;
            world.insert_resource(Checkpoint(crate::save::Checkpoint { level: here, x }));
            world.write_message(SaveRequest::Autosave);
        }
        "die" => {
            let checkpoint = world.resource::<Checkpoint>().0.clone();
            world.get_mut::<Position>(player)?.0 = checkpoint.x;
            if checkpoint.level != here {
                go(world, level, &checkpoint.level);
            }
        }
        _ => return None,
    }
    Some(())
}

fn find<'w>(world: &'w mut World, kinds: &[Kind]) -> Option<EntityWorldMut<'w>> {
    let mut things = world.query::<(Entity, &Is)>();
    let (entity, _) = things.iter(world).find(|(_, is)| kinds.contains(&is.0))?;
    Some(world.entity_mut(entity))
}

fn go(world: &mut World, from: Entity, to: &str) {
    let level = world.spawn(world::level(to)).id();
    let pets = Vec::from_iter(world.query_filtered::<Entity, With<Follows>>().iter(world));
    for pet in pets {
        world.entity_mut(pet).insert(InLevel(level));
    }
    world.despawn(from);
    world.insert_resource(Here(to.into()));
}

fn look(world: &mut World) {
    let mut things = world.query_filtered::<EntityRef, (With<Is>, With<Position>)>();
    let mut lines: Vec<_> = things.iter(world).map(|thing| describe(world, thing)).collect();
    lines.sort();
    let checkpoint = &world.resource::<Checkpoint>().0;
    let here = &world.resource::<Here>().0;
    let title = format!("{here}, checkpoint {} {}", checkpoint.level, checkpoint.x);
    let lines = lines.into_iter().map(|line| format!("  {line}"));
    world.resource_mut::<Script>().lines.extend([title].into_iter().chain(lines));
}

fn describe(world: &World, thing: EntityRef) -> String {
    let name = |entity| match world.get::<Is>(entity) {
        Some(Is(Kind::Item(name))) => name.clone(),
        Some(Is(kind)) => format!("{kind:?}").to_lowercase(),
        None => "somebody".into(),
    };
    let mut parts = vec![name(thing.id())];
    parts.extend(thing.get::<Position>().map(|position| format!("at {}", position.0)));
    parts.extend(thing.get::<Health>().map(|health| format!("health {}", health.0)));
    parts.extend(thing.get::<Open>().map(|_| "open".into()));
    parts.extend(thing.get::<Follows>().map(|owner| format!("follows {}", name(owner.0))));
    let items = thing.get::<Children>().into_iter().flatten();
    parts.extend(items.map(|item| format!("+{}", name(*item))));
    parts.join(" ")
}
