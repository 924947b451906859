//! The second pass from the save to the world: components, then references and parents.

use std::collections::HashSet;

use bevy_ecs::prelude::*;

use crate::adopt::{Batch, Tracked};
use crate::level::despawn_all;
use crate::links::Relink;
use crate::plan::{EntityMapping, Game, Plan, Record};
use crate::{Ids, Links, Restored, SaveId, SaveIndex, dormant, parents};

/// An entity that is about to get its saved state.
pub(crate) struct Arrival<R> {
    pub(crate) entity: Entity,
    pub(crate) record: R,
    /// Where the record lay.
    pub(crate) level: Option<Entity>,
    /// The version of a record that lacks some fields.
    pub(crate) age: Option<u32>,
    pub(crate) is_bare: bool,
}

pub(crate) fn restore<G: Game, R: Record>(world: &mut World, mut batch: Batch<R>) {
    let placed: Vec<_> = batch.arrivals.iter().map(|own| (own.entity, own.level)).collect();
    restore_components(world, &Plan::<G, R>::of(world), std::mem::take(&mut batch.arrivals));
    let entities = || placed.iter().map(|(entity, _)| *entity);
    for entity in entities().chain(batch.away.keys().copied()) {
        let is_away = batch.away.contains_key(&entity);
        parents::leave_if(world, entity, |up| {
            batch.gone.contains(&up) || !is_away && batch.away.contains_key(&up)
        });
    }

    let Batch { mut ids, mut gone, away, .. } = batch;
    let stand_ins = &mut world.resource_mut::<SaveIndex>().into_inner().stand_ins;
    ids.retain(|id| stand_ins.contains_key(id));
    let relieved: Vec<_> = ids.iter().filter_map(|id| stand_ins.remove(id)).collect();
    Relink::<G, R>::find(world, &ids, &gone).apply(world);
    parents::put_in_levels::<G, R>(world, &placed);
    away.into_iter().for_each(|(entity, origin)| dormant::sleep::<G, R>(world, entity, origin));
    gone.extend(relieved);
    despawn_unnoticed(world, gone);

    for entity in entities() {
        if let Some(mut tracked) = world.get_mut::<Tracked<R>>(entity) {
            tracked.is_restored = true;
        }
    }
    for entity in entities() {
        if world.get_entity(entity).is_ok() {
            world.trigger(Restored { entity });
        }
    }
    world.flush();
}

fn restore_components<G: Game, R: Record>(
    world: &mut World,
    plan: &Plan<G, R>,
    mut arrivals: Vec<Arrival<R>>,
) {
    let (links, plain): (Vec<_>, Vec<_>) = plan.entities.iter().partition(|own| own.has_links);
    let each = |world: &mut World, arrivals: &mut [Arrival<R>], is_absent| {
        for mapping in &plain {
            for Arrival { entity, record, .. } in arrivals.iter_mut() {
                if (mapping.is_absent)(record) == is_absent {
                    (mapping.restore)(*entity, record, &mut Plan::<G, R>::links(world));
                }
            }
        }
    };
    // Removals come last, since an insertion brings the components that it requires.
    each(world, &mut arrivals, false);
    let nobody = HashSet::<SaveId>::new();
    let mut ids = Ids::watching(world, &nobody);
    arrivals.iter_mut().for_each(|arrival| _ = fill_added(plan, arrival, &mut ids));
    let passing = ids.passing;
    each(world, &mut arrivals, true);

    let levels = arrivals.iter().filter_map(|own| Some((own.entity, own.level?))).collect();
    let mut records: Vec<_> = arrivals.into_iter().map(|own| (own.entity, own.record)).collect();
    let mut all_links = Links { passing, levels, ..Plan::<G, R>::links(world) };
    links.into_iter().for_each(|mapping| apply(&mut all_links, mapping, &mut records));
}

/// The fields that a record is too old for get what the entity has now.
fn fill_added<G, R: Record>(plan: &Plan<G, R>, own: &mut Arrival<R>, ids: &mut Ids) -> Option<()> {
    let (version, entity) = (own.age?, ids.world.get_entity(own.entity).ok()?);
    let mut now = own.record.clone();
    // The game's own function may count on what its twin has yet to restore.
    for mapping in plan.entities.iter().filter(|mapping| !(mapping.is_by_hand && own.is_bare)) {
        (mapping.capture)(entity, &mut now, ids);
    }
    plan.fields.as_ref()?.fill_added(&mut own.record, version, &now)
}

pub(crate) fn apply<R: Record>(
    links: &mut Links,
    mapping: &EntityMapping<R>,
    records: &mut [(Entity, R)],
) {
    let mut records: Vec<_> = records.iter_mut().map(|(entity, r)| (0, *entity, r)).collect();
    if let Some(order) = &mapping.order {
        records.iter_mut().for_each(|(position, _, record)| *position = order(record));
        records.sort_by_key(|(position, ..)| *position);
        // Entities may have swapped places in a hierarchy, which is no cycle once both have moved.
        for (_, entity, _) in &records {
            (mapping.restore)(*entity, &mut R::default(), links);
        }
    }
    for (_, entity, record) in records {
        links.holder = Some(entity);
        (mapping.restore)(entity, record, links);
    }
}

/// These do not die now, so what observers spawn for their deaths, such as loot, must not stay.
pub(crate) fn despawn_unnoticed(world: &mut World, entities: impl IntoIterator<Item = Entity>) {
    let earlier = world.resource::<SaveIndex>().arrivals.len();
    despawn_all(world, entities);
    let arrivals = &mut world.resource_mut::<SaveIndex>().into_inner().arrivals;
    let echoes = arrivals.split_off(earlier.min(arrivals.len()));
    despawn_all(world, echoes);
}
