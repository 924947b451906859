//! Puts a level's entities into the save, and takes them out of the world.

use std::collections::HashSet;

use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;

use crate::adopt::{Origin, Tracked};
use crate::capture::{Captured, shelf_of};
use crate::level::{level_of, lineage, members};
use crate::links::Relink;
use crate::mapping::forget_source;
use crate::plan::{Game, Plan, Record};
use crate::restore::despawn_unnoticed;
use crate::session::{Session, session};
use crate::warning::warn;
use crate::{Ids, SaveData, SaveId, SaveIndex, dormant, on_demand, parents, teardown};

/// It runs in an observer, while the level and its entities are still there, and queues the despawns.
pub(crate) fn unload<G: Game, R: Record>(world: &mut DeferredWorld, level: Entity) {
    teardown::before_despawn::<G, R>(world, level);
    let plan = Plan::<G, R>::of(world);
    let Some(shelf) = shelf_of(world, &plan, Some(level)) else { return };
    let all = world.resource::<SaveIndex>().all.iter().copied();
    let leaving: EntityHashSet = all.filter(|each| level_of(world, *each) == Some(level)).collect();
    let mut ids = Ids::new(world);
    let capture = |&entity| Some((entity, Captured::of(entity, Some(level), &plan, &mut ids)?));
    let mut captured: Vec<_> = leaving.iter().filter_map(capture).collect();
    let targets: HashSet<_> = captured.iter().map(|(_, captured)| captured.id).collect();
    let relink = Relink::<G, R>::find(world, &targets, &leaving);
    let (warnings, unsaved) = (ids.warnings, members(world, level));
    let mistake = warnings.iter().find_map(|warning| warning.as_mistake(world));
    let guests = guests::<R>(world, &leaving, level);
    relink.shield(world, level);
    // Bevy is about to note which children to despawn.
    guests.keys().for_each(|guest| forget_source::<ChildOf>(world, level, *guest));
    teardown::add_despawned::<G, R>(world, level, &mut captured);

    let session = world.resource_mut::<Session<G, R>>().into_inner();
    session.levels.remove(&level);
    session.waiting.remove(&level);
    session.mistake = session.mistake.take().or(mistake);
    let is_on_disk = !captured.is_empty() && on_demand::await_records(world, level, &*shelf);
    for (entity, captured) in captured {
        let mut index = world.resource_mut::<SaveIndex>();
        index.release(captured.id, entity);
        index.all.remove(&entity);
        if is_on_disk {
            world.resource_mut::<Session<G, R>>().fetches.parked.push((shelf.clone(), captured));
            continue;
        }
        let records = shelf.records(&mut world.resource_mut::<SaveData<G>>().into_inner().0);
        if captured.own_level == Some(level) {
            records.0.insert(parents::mark(captured.id), None);
        }
        captured.put(records);
    }
    // Those that have moved out are on their own now, even if the entity becomes a level again.
    for entity in Vec::from_iter(world.resource::<SaveIndex>().all.iter().copied()) {
        let tracked = world.get_mut::<Tracked<R>>(entity);
        if let Some(mut tracked) = tracked.filter(|t| t.origin == Origin::PlacedIn(Some(level))) {
            tracked.origin = Origin::Game;
        }
    }
    // This runs before Bevy despawns the level's children, and cuts the relationships to them.
    world.commands().queue(move |world: &mut World| {
        warnings.into_iter().for_each(|warning| warn(world, warning));
        relink.apply(world);
        // The entity may outlive its `SaveLevel`, and its record is in the save now.
        if let Ok(mut level) = world.get_entity_mut(level) {
            level.remove::<Tracked<R>>();
        }
        let sleepers = put_to_sleep::<G, R>(world, level, &guests);
        let going = leaving.into_iter().chain(unsaved).chain(sleepers);
        despawn_unnoticed(world, going.filter(|each| *each != level && !guests.contains_key(each)));
    });
}

/// Those that were placed elsewhere, each with its origin.
fn guests<R: Record>(
    world: &World,
    leaving: &EntityHashSet,
    level: Entity,
) -> EntityHashMap<Origin> {
    let guest = |entity: &Entity| match world.get::<Tracked<R>>(*entity)?.origin {
        Origin::Save | Origin::Game => None,
        origin if origin == Origin::PlacedIn(Some(level)) || *entity == level => None,
        origin => Some((*entity, origin)),
    };
    leaving.iter().filter_map(guest).collect()
}

/// Returns the dormant entities that this level placed, and will place again.
fn put_to_sleep<G: Game, R: Record>(
    world: &mut World,
    level: Entity,
    guests: &EntityHashMap<Origin>,
) -> Vec<Entity> {
    if !world.contains_resource::<Session<G, R>>() {
        return guests.keys().copied().collect();
    }
    for (&guest, &origin) in guests {
        let nearest = lineage(world, guest).skip(1).find(|up| up.contains::<SaveId>());
        let keeps_parent = nearest.is_some_and(|up| guests.contains_key(&up.id()));
        if let Ok(mut entity) = world.get_entity_mut(guest) {
            if !keeps_parent {
                entity.remove::<ChildOf>();
            }
            dormant::sleep::<G, R>(world, guest, origin);
        }
    }
    let own = session::<G, R>(world)
        .dormant
        .extract_if(|_, each| each.origin == Origin::PlacedIn(Some(level)));
    own.map(|(_, each)| each.entity).collect()
}
