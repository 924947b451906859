//! Takes entities out of the world that the game has not destroyed.

use bevy_ecs::prelude::*;

use crate::SaveIndex;

/// Marks an entity that is not saved and must not outlast the running game: a bullet, say. Each
/// load, new game and [`Close`](crate::SaveRequest::Close) despawns it.
#[derive(Component, Clone, Copy, Default, Debug)]
pub struct DespawnOnLoad;

/// Despawns these entities, of which some may have gone with their parents already.
pub(crate) fn despawn_all(world: &mut World, entities: impl IntoIterator<Item = Entity>) {
    entities.into_iter().for_each(|entity| _ = world.try_despawn(entity));
}

/// Despawns these entities, and any saved entity that an observer spawns for their deaths.
pub(crate) fn despawn_without_loot(world: &mut World, entities: impl IntoIterator<Item = Entity>) {
    let earlier = world.resource::<SaveIndex>().arrivals.len();
    despawn_all(world, entities);
    let arrivals = &mut world.resource_mut::<SaveIndex>().into_inner().arrivals;
    let loot = arrivals.split_off(earlier.min(arrivals.len()));
    despawn_all(world, loot);
}
