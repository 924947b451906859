//! Takes a snapshot: a copy of the save, with the world's entities and resources in it.

use bevy_ecs::prelude::*;
use savewright::{Error, ErrorKind};

use super::matching::restore_new_entities;
use crate::entities::{describe, level_of, warn};
use crate::mapping::{Config, Game, Location, ModLines, Record};
use crate::state::{Captured, RunningGame, Snapshot, child_key, running};
use crate::{Capture, Ids, SaveData, SaveIndex, WorldWarning};

/// Runs the game's [`Capture`] systems, and takes a snapshot.
pub(crate) fn snapshot<G: Game, R: Record>(world: &mut World) -> Snapshot<G> {
    world.run_schedule(Capture);
    restore_new_entities::<G, R>(world);
    ModLines::capture(world);
    snapshot_as_is::<G, R>(world, |_| {})
}

/// Takes a snapshot without changing the world, as an observer must. `visit` sees each entity.
pub(crate) fn snapshot_as_is<G: Game, R: Record>(
    world: &World,
    visit: impl FnMut(&Captured<R>),
) -> Snapshot<G> {
    let mut ids = Ids::new(world);
    Snapshot { game: capture(&mut ids, visit), warnings: ids.warnings }
}

/// Reports a snapshot's warnings, and returns the root to save. A debug build refuses a world that
/// would come back wrong, so that a test shows it.
pub(crate) fn check<G: Game, R: Record>(
    world: &mut World,
    snapshot: Snapshot<G>,
) -> Result<G, Error> {
    let unmapped = Config::<G, R>::of(world).unmapped.clone().into_iter();
    let unmapped = unmapped.map(|field| WorldWarning::UnmappedField { field });
    let mut mistake = running::<G, R>(world).mistake.take();
    for warning in snapshot.warnings.into_iter().chain(unmapped) {
        mistake = mistake.or_else(|| warning.as_mistake(world));
        warn(world, warning);
    }
    let refusal = mistake.filter(|_| cfg!(debug_assertions));
    refusal.map_or(snapshot.game, Err).map_err(|message| Error::new(ErrorKind::Invalid, message))
}

fn capture<G: Game, R: Record>(
    ids: &mut Ids,
    mut visit: impl FnMut(&Captured<R>),
) -> Result<G, String> {
    let world = ids.world;
    let (config, running) = (Config::<G, R>::of(world), world.resource::<RunningGame<G, R>>());
    let mut game = world.resource::<SaveData<G>>().0.clone();
    config.resources.iter().for_each(|line| (line.capture)(&mut game, ids));
    for open in running.levels.values() {
        open.location.records(&mut game).0.extend(open.child_keys.iter().map(|key| (*key, None)));
    }
    let mut put = |captured: Captured<R>, mut location: Location<G, R>| {
        // Writing to a level that could not be read would replace its data.
        if running.is_partial && location.reader(&mut game).is_some() {
            let message = "an entity is in a level that cannot be read; move it to another";
            location = config.root.clone().ok_or(message)?;
        }
        if let Some(own) = captured.own_level.and_then(|level| running.location(Some(level))) {
            own.records(&mut game).0.insert(child_key(captured.id), None);
        }
        captured.put(location.records(&mut game));
        Ok::<(), String>(())
    };
    for &entity in &world.resource::<SaveIndex>().all {
        let level = level_of(world, entity);
        let location =
            locate(world, &config, level).ok_or_else(|| no_place(world, entity, level))?;
        if let Some(captured) = Captured::of(entity, level, &config, ids) {
            visit(&captured);
            put(captured, location)?;
        }
    }
    for (location, captured) in &running.reads.unloaded {
        put(captured.clone(), location.clone())?;
    }
    Ok(game)
}

/// Finds where the running game saves the entities of a level, even if that is not open yet.
pub(super) fn locate<G: Game, R: Record>(
    world: &World,
    config: &Config<G, R>,
    level: Option<Entity>,
) -> Option<Location<G, R>> {
    let Some(entity) = level else { return config.root.clone() };
    let open = world.get_resource::<RunningGame<G, R>>()?.location(level);
    open.or_else(|| config.locate(world.get_entity(entity).ok()?))
}

fn no_place(world: &World, entity: Entity, level: Option<Entity>) -> String {
    let entity = describe(world, entity);
    match level.map(|level| describe(world, level)) {
        None => format!(
            "{entity} has a `SaveId` and is in no level; \
             put it `InLevel`, or give the plugin a place for it with `entities`"
        ),
        Some(level) => format!(
            "{entity} is in {level}, which the save has no place for; give that a \
             `SaveLevel` whose key has the type of one of the plugin's `levels` maps"
        ),
    }
}
