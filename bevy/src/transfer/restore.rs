//! The second pass from the save to the world: components, then references and parents.

use std::collections::HashSet;

use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::prelude::*;

use super::relink::{Relink, links};
use super::{away, hierarchy};
use crate::entities::despawn_without_loot;
use crate::mapping::{Config, Game, Record};
use crate::state::{Origin, Tracked};
use crate::{Ids, Restored, SaveId, SaveIndex};

/// The entities that arrive together, and so can refer to each other.
#[derive(Default)]
pub(super) struct Batch<R> {
    /// The IDs of all that stay, with a record or without.
    pub(super) ids: HashSet<SaveId>,
    pub(super) arrivals: Vec<Arrival<R>>,
    /// The entities to despawn, since the save has them as destroyed or has another copy.
    pub(super) gone: EntityHashSet,
    /// The entities to disable, since their records lie in levels that are not loaded.
    pub(super) away: EntityHashMap<Origin>,
}

/// An entity that is about to get its saved state.
pub(super) struct Arrival<R> {
    pub(super) entity: Entity,
    pub(super) record: R,
    /// The level that the record lay in.
    pub(super) level: Option<Entity>,
    /// The record's version, if it is from before one of its fields.
    pub(super) old_version: Option<savewright::Version>,
    /// Whether the plugin spawned the entity.
    pub(super) is_bare: bool,
}

pub(super) fn restore<G: Game, R: Record>(world: &mut World, batch: Batch<R>) {
    let Batch { mut ids, arrivals, mut gone, away } = batch;
    let entities: Vec<_> = arrivals.iter().map(|arrival| arrival.entity).collect();
    let levels = arrivals.iter().map(|arrival| (arrival.entity, arrival.level)).collect();
    restore_components::<G, R>(world, arrivals);
    for &entity in entities.iter().chain(away.keys()) {
        let is_leaving =
            |up| gone.contains(&up) || away.contains_key(&up) && !away.contains_key(&entity);
        hierarchy::detach_if(world, entity, |ancestor| ancestor.is_some_and(is_leaving));
    }

    let stand_ins = &mut world.resource_mut::<SaveIndex>().into_inner().stand_ins;
    ids.retain(|id| stand_ins.contains_key(id));
    let replaced: Vec<_> = ids.iter().filter_map(|id| stand_ins.remove(id)).collect();
    Relink::<G, R>::find(world, &ids, &gone).apply(world);
    hierarchy::put_in_levels(world, levels);
    hierarchy::restore_own_levels::<G, R>(world);
    away.into_iter().for_each(|(entity, origin)| away::disable::<G, R>(world, entity, origin));
    gone.extend(replaced);
    despawn_without_loot(world, gone);

    for &entity in &entities {
        if let Some(mut tracked) = world.get_mut::<Tracked<R>>(entity) {
            tracked.is_restored = true;
        }
    }
    for entity in entities {
        if world.get_entity(entity).is_ok() {
            world.trigger(Restored { entity });
        }
    }
    world.flush();
}

fn restore_components<G: Game, R: Record>(world: &mut World, mut arrivals: Vec<Arrival<R>>) {
    let config = Config::<G, R>::of(world);
    let restore_plain = |world: &mut World, arrivals: &mut [Arrival<R>], is_absent| {
        for line in config.entities.iter().filter(|line| !line.has_links) {
            for Arrival { entity, record, .. } in arrivals.iter_mut() {
                if (line.is_absent)(record) == is_absent {
                    (line.restore)(*entity, record, &mut links::<G, R>(world));
                }
            }
        }
    };
    // Removals come last, since an insertion brings the components that it requires.
    restore_plain(world, &mut arrivals, false);
    let nobody = HashSet::new();
    let mut ids = Ids::watching(world, &nobody);
    arrivals.iter_mut().for_each(|arrival| _ = fill_added(&config, arrival, &mut ids));
    let unwatched = ids.unwatched;
    restore_plain(world, &mut arrivals, true);

    let mut links = links::<G, R>(world);
    links.unwatched = unwatched;
    links.levels = arrivals.iter().filter_map(|own| Some((own.entity, own.level?))).collect();
    let mut records: Vec<_> = arrivals.into_iter().map(|own| (own.entity, own.record)).collect();
    for line in config.entities.iter().filter(|line| line.has_links) {
        line.restore_all(&mut links, &mut records);
    }
}

/// Fills the fields that a record is too old for with what its entity has now.
fn fill_added<G, R: Record>(
    config: &Config<G, R>,
    old: &mut Arrival<R>,
    ids: &mut Ids,
) -> Option<()> {
    let (version, entity) = (old.old_version?, ids.world.get_entity(old.entity).ok()?);
    let mut now = old.record.clone();
    // The game's own `capture` may count on a component that its `restore` has yet to insert.
    for line in config.entities.iter().filter(|line| !(line.is_by_hand && old.is_bare)) {
        (line.capture)(entity, &mut now, ids);
    }
    config.fields.as_ref()?.fill_added(&mut old.record, version, &now)
}
