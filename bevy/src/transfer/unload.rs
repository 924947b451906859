//! Puts a level's entities into the save, and takes them out of the world.

use std::collections::HashSet;

use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;

use super::relink::Relink;
use super::{away, capture, hierarchy, on_demand};
use crate::entities::{despawn_without_loot, level_of, members, warn};
use crate::mapping::relationships::forget_source;
use crate::mapping::{Config, Game, Record};
use crate::state::{Captured, Origin, RunningGame, Tracked, child_key, running};
use crate::{Ids, SaveData, SaveIndex};

/// Unloads a level from an observer, while its entities are still there, and queues the despawns.
pub(crate) fn unload<G: Game, R: Record>(world: &mut DeferredWorld, level: Entity) {
    let config = Config::<G, R>::of(world);
    let Some(location) = capture::locate(world, &config, Some(level)) else { return };
    let all = world.resource::<SaveIndex>().all.iter().copied();
    let leaving: EntityHashSet = all.filter(|each| level_of(world, *each) == Some(level)).collect();
    let mut ids = Ids::new(world);
    let capture = |&entity| Captured::of(entity, Some(level), &config, &mut ids);
    let mut captured: Vec<_> = leaving.iter().filter_map(capture).collect();
    let targets: HashSet<_> = captured.iter().map(|captured| captured.id).collect();
    let relink = Relink::<G, R>::find(world, &targets, &leaving);
    let (warnings, unsaved) = (ids.warnings, members(world, level));
    let mistake = warnings.iter().find_map(|warning| warning.as_mistake(world));
    let guests = guests::<R>(world, &leaving, level);
    relink.hide_sources(world, level);
    // Bevy is about to note which children to despawn.
    guests.keys().for_each(|guest| forget_source::<ChildOf>(world, level, *guest));
    // The same state transition may have despawned some of its entities first.
    let earlier = world.resource::<RunningGame<G, R>>().teardown.entities.iter();
    captured.extend(earlier.filter(|own| own.level == Some(level) && own.is_gone(world)).cloned());

    let mut game = world.resource_mut::<RunningGame<G, R>>();
    game.levels.remove(&Some(level));
    game.waiting_levels.remove(&level);
    game.mistake = game.mistake.take().or(mistake);
    let is_on_disk = !captured.is_empty() && on_demand::ask_if_on_disk(world, level, &location);
    for captured in captured {
        let mut index = world.resource_mut::<SaveIndex>();
        index.release(captured.id, captured.entity);
        index.all.remove(&captured.entity);
        if is_on_disk {
            let mut game = world.resource_mut::<RunningGame<G, R>>();
            game.reads.unloaded.push((location.clone(), captured));
            continue;
        }
        let records = location.records(world.resource_mut::<SaveData<G>>().into_inner());
        if captured.own_level == Some(level) {
            records.0.insert(child_key(captured.id), None);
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
        let own_away = disable_guests::<G, R>(world, level, &guests);
        let going = leaving.into_iter().chain(unsaved).chain(own_away);
        despawn_without_loot(
            world,
            going.filter(|each| *each != level && !guests.contains_key(each)),
        );
    });
}

/// Finds the level's *guests*, which are the entities that were placed elsewhere, and their origins.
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

/// Disables the guests. Returns the disabled entities that this level placed, and will place again.
fn disable_guests<G: Game, R: Record>(
    world: &mut World,
    level: Entity,
    guests: &EntityHashMap<Origin>,
) -> Vec<Entity> {
    if !world.contains_resource::<RunningGame<G, R>>() {
        return guests.keys().copied().collect();
    }
    for (&guest, &origin) in guests {
        hierarchy::detach_if(world, guest, |up| up.is_none_or(|up| !guests.contains_key(&up)));
        away::disable::<G, R>(world, guest, origin);
    }
    let away = &mut running::<G, R>(world).away;
    let own = away.extract_if(|_, away| away.origin == Origin::PlacedIn(Some(level)));
    own.map(|(_, away)| away.entity).collect()
}
