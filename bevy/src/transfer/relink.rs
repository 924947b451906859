//! Keeps references right while their targets arrive and leave.

use std::collections::{HashMap, HashSet};
use std::mem;

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;

use crate::mapping::{Config, Game, Record};
use crate::state::RunningGame;
use crate::{Ids, Links, SaveId, SaveIndex};

/// Makes the [`Links`] that a line restores with.
pub(super) fn links<G: Game, R: Record>(world: &mut World) -> Links<'_> {
    Links::new(world, |world, id| {
        let config = Config::<G, R>::of(world);
        world.get_resource::<RunningGame<G, R>>().is_some_and(|game| game.is_partial)
            || config.has_record(world, id)
            || id.is_placed() && !config.was_placed(world, id)
    })
}

/// The components and resources that refer to entities which are arriving or leaving. Capturing and
/// restoring them makes them point to whatever has those IDs by then.
#[derive(Default)]
pub(super) struct Relink<G, R> {
    /// For each line, the entities whose component refers to a target.
    entities: Vec<Vec<(Entity, R)>>,
    /// Each resource that refers to a target, by the index of its line.
    resources: Vec<(usize, G)>,
    unwatched: HashMap<u64, Entity>,
}

impl<G: Game, R: Record> Relink<G, R> {
    /// Captures whatever refers to one of `targets`, but leaves out the entities in `except`.
    pub(super) fn find(world: &World, targets: &HashSet<SaveId>, except: &EntityHashSet) -> Self {
        let mut found = Self::default();
        if targets.is_empty() {
            return found;
        }
        let (config, mut ids) = (Config::<G, R>::of(world), Ids::watching(world, targets));
        for line in &config.entities {
            let mut holders = Vec::new();
            let all = line.has_links.then(|| world.resource::<SaveIndex>().all.iter());
            for &entity in all.into_iter().flatten().filter(|entity| !except.contains(*entity)) {
                let mut record = R::default();
                (line.capture)(world.entity(entity), &mut record, &mut ids);
                holders.extend(mem::take(&mut ids.saw_watched).then_some((entity, record)));
            }
            found.entities.push(holders);
        }
        for (at, line) in config.resources.iter().enumerate().filter(|(_, line)| line.has_links) {
            let mut game = G::default();
            (line.capture)(&mut game, &mut ids);
            found.resources.extend(mem::take(&mut ids.saw_watched).then_some((at, game)));
        }
        Self { unwatched: ids.unwatched, ..found }
    }

    /// When it despawns `target`, Bevy queues the end of the relationships to it, and may despawn
    /// their sources. That would undo [`apply`](Self::apply), so this hides the sources from it.
    pub(super) fn hide_sources(&self, world: &mut DeferredWorld, target: Entity) {
        for (line, holders) in Config::<G, R>::of(world).entities.iter().zip(&self.entities) {
            if let Some(forget_source) = line.forget_source {
                holders.iter().for_each(|(source, _)| forget_source(world, target, *source));
            }
        }
    }

    /// Restores what [`find`](Self::find) captured.
    pub(super) fn apply(self, world: &mut World) {
        let (config, mut links) = (Config::<G, R>::of(world), links::<G, R>(world));
        links.unwatched = self.unwatched;
        for (line, mut holders) in config.entities.iter().zip(self.entities) {
            line.restore_all(&mut links, &mut holders);
        }
        links.holder = None;
        for (at, mut game) in self.resources {
            (config.resources[at].restore)(&mut links, Some(&mut game));
        }
    }
}
