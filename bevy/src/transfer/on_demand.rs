//! Levels that stay on disk until the game spawns them.

use std::mem;

use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use savewright::Error;

use crate::mapping::{AddLevel, Game, Location, Record, save_data};
use crate::state::{RunningGame, running};
use crate::{LevelFailed, SaveData};

/// Asks for a level's records if they are still on disk, and returns whether they are.
pub(super) fn ask_if_on_disk<G: Game, R: Record>(
    world: &mut DeferredWorld,
    level: Entity,
    location: &Location<G, R>,
) -> bool {
    if !world.resource::<RunningGame<G, R>>().is_partial {
        return false;
    }
    let Some(read) = location.reader(&mut world.resource_mut::<SaveData<G>>()) else {
        return false;
    };
    let reads = &mut world.resource_mut::<RunningGame<G, R>>().into_inner().reads;
    if reads.asked.insert(level) {
        reads.pending.insert(level);
        reads.unsent.push((level, read));
    }
    true
}

pub(crate) fn is_reading<G: Game, R: Record>(world: &World) -> bool {
    world.get_resource::<RunningGame<G, R>>().is_some_and(|game| !game.reads.pending.is_empty())
}

/// Adds a level that has been read to the save, or tells the game that it could not be read.
pub(crate) fn finish_read<G: Game, R: Record>(
    world: &mut World,
    level: Entity,
    result: Result<AddLevel<G>, Error>,
) {
    let game = world.get_resource_mut::<RunningGame<G, R>>();
    if !game.is_some_and(|mut game| game.reads.pending.remove(&level)) {
        // An earlier game asked for it.
        return;
    }
    match result {
        Ok(add_level) => add_level(save_data(world)),
        Err(error) => {
            log::error!("cannot read level {level}: {error}");
            world.write_message(LevelFailed { level, error });
            return;
        }
    }
    running::<G, R>(world).reads.asked.remove(&level);
    for (location, captured) in mem::take(&mut running::<G, R>(world).reads.unloaded) {
        match location.reader(save_data(world)) {
            Some(_) => running::<G, R>(world).reads.unloaded.push((location, captured)),
            None => captured.put(location.records(save_data(world))),
        }
    }
}
