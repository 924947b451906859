//! Closes the running game, and starts another.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;

use super::matching::{MAX_ROUNDS, restore_new_entities};
use super::relink::links;
use crate::entities::{despawn_all, members};
use crate::mapping::{Config, Game, ModLines, Record};
use crate::state::{OldRecords, RunningGame};
use crate::{DespawnOnLoad, GameLoaded, Restore, SaveData, SaveIndex, SaveStatus, SpawnWorld};

/// Despawns all that belongs to the running game, and keeps none of it.
pub(crate) fn close_game<G: Game, R: Record>(world: &mut World) {
    world.resource_mut::<SaveStatus>().is_playing = false;
    let game = world.remove_resource::<RunningGame<G, R>>().unwrap_or_default();
    let mut levels = std::mem::take(&mut world.resource_mut::<SaveIndex>().new_levels);
    levels.extend(game.levels.keys().flatten());
    let mut all: Vec<_> = levels.iter().flat_map(|level| members(world, *level)).collect();
    let mut index = world.resource_mut::<SaveIndex>();
    all.extend(index.stand_ins.drain().map(|(_, stand_in)| stand_in));
    index.aliases.clear();
    all.extend(game.away.values().map(|away| away.entity));
    despawn_all(world, levels.into_iter().chain(all));
    // An observer of those may have spawned more: an enemy's loot, say.
    let mut marked = world.query_filtered::<Entity, (With<DespawnOnLoad>, Allow<Disabled>)>();
    for _ in 0..MAX_ROUNDS {
        let saved = world.resource::<SaveIndex>().all.iter().copied();
        let all = Vec::from_iter(saved.chain(marked.iter(world)));
        despawn_all(world, all);
    }
    Config::<G, R>::of(world).resets.iter().for_each(|reset| reset(world));
    world.resource_mut::<SaveIndex>().arrivals.clear();
    world.insert_resource(SaveData(G::default()));
}

/// Replaces the world with that of a save or a new game. All that can fail has been done by now.
pub(crate) fn start_game<G: Game, R: Record>(world: &mut World, game: G, mut loaded: GameLoaded) {
    close_game::<G, R>(world);
    let (config, is_loaded) = (Config::<G, R>::of(world), loaded.header.is_some());
    world.insert_resource(SaveData(game));
    world.insert_resource(RunningGame::<G, R> {
        is_loaded,
        is_partial: is_loaded && config.is_on_demand(),
        is_new_world: true,
        old_records: OldRecords::take(&mut loaded.attachments),
        ..RunningGame::default()
    });
    world.resource_mut::<SaveStatus>().is_playing = true;
    config.resources.iter().for_each(|line| (line.restore)(&mut links::<G, R>(world), None));
    for warning in ModLines::restore(world, &loaded.mods) {
        log::warn!("{warning}");
        loaded.warnings.push(warning);
    }
    world.run_schedule(SpawnWorld);
    restore_new_entities::<G, R>(world);
    world.run_schedule(Restore);
    world.write_message(loaded.clone());
    world.trigger(loaded);
    world.flush();
}
