//! Captures and restores relationships. `ChildOf` is special, since a parent may have no ID.

use std::any::TypeId;

use bevy_ecs::prelude::*;
use bevy_ecs::relationship::{Relationship, RelationshipSourceCollection};
use bevy_ecs::world::DeferredWorld;

use crate::entities::{IsLevel, ancestors, id_of, warn};
use crate::{Ids, Links, SaveId, WorldWarning};

/// In place of a parent's ID, it says that the parent is the entity's level, which has no ID.
const LEVEL: u64 = SaveId::placed("savewright/level").to_bits();
/// In place of a parent's ID, it says that the entity has left the parent that it is placed under.
const NOBODY: u64 = SaveId::placed("savewright/nobody").to_bits();

/// The unsaved parent that an entity was placed under, and will be placed under again.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
pub(crate) struct PlacedUnder(Entity);

impl PlacedUnder {
    /// For a placed entity that the plugin has spawned.
    pub(crate) const UNKNOWN: Self = Self(Entity::PLACEHOLDER);

    pub(crate) fn note(world: &mut World, entity: Entity) {
        let parent = world.get::<ChildOf>(entity).map(ChildOf::parent);
        if let Some(parent) = parent.filter(|parent| id_of(world, *parent).is_none()) {
            world.entity_mut(entity).insert(Self(parent));
        }
    }
}

/// Gives the ID of an entity's target, and the entity's position among that one's sources.
pub(crate) fn capture<C: Relationship>(entity: EntityRef, ids: &mut Ids) -> Option<(u64, u32)> {
    if is_hierarchy::<C>() {
        return capture_parent(entity, ids);
    }
    let target = entity.get::<C>()?.get();
    let is_placed = entity.get::<SaveId>().is_some_and(|id| id.is_placed());
    let id = if is_placed { ids.quietly(target) } else { ids.of(target) }?;
    Some((id, ids.position::<C>(entity.id(), target)))
}

/// Relates an entity to the target with this ID. With none, it keeps a target that is not saved.
pub(crate) fn restore<C: Relationship>(entity: Entity, target: Option<u64>, links: &mut Links) {
    if is_hierarchy::<C>() {
        return restore_parent(entity, target, links);
    }
    let target = target.and_then(|id| links.entity(id));
    let current = links.world.get::<C>(entity).map(C::get);
    if target.is_some() || current.is_some_and(|current| id_of(links.world, current).is_some()) {
        links.set(entity, target.map(<C as Relationship>::from));
    }
}

pub(crate) fn is_hierarchy<C: Relationship>() -> bool {
    TypeId::of::<C>() == TypeId::of::<ChildOf>()
}

/// Takes `source` out of the target's list, so that Bevy leaves it alone when the target despawns.
pub(crate) fn forget_source<C: Relationship>(
    world: &mut DeferredWorld,
    target: Entity,
    source: Entity,
) {
    if let Some(mut sources) = world.get_mut::<C::RelationshipTarget>(target) {
        sources.collection_mut_risky().remove(source);
    }
}

fn capture_parent(entity: EntityRef, ids: &mut Ids) -> Option<(u64, u32)> {
    let placed_under = entity.get::<PlacedUnder>().map(|parent| parent.0);
    let Some(parent) = entity.get::<ChildOf>().map(ChildOf::parent) else {
        return placed_under.map(|_| (NOBODY, 0));
    };
    let id = match ids.quietly(parent) {
        Some(id) => id,
        None if ids.world.get::<IsLevel>(parent).is_some() => LEVEL,
        // In a teardown, a parent may be gone before its children are.
        None if placed_under == Some(parent) || ids.world.get_entity(parent).is_err() => {
            return None;
        }
        None => {
            ids.warnings.push(WorldWarning::UnsavedParent { entity: entity.id(), parent });
            return None;
        }
    };
    Some((id, ids.position::<ChildOf>(entity.id(), parent)))
}

fn restore_parent(entity: Entity, id: Option<u64>, links: &mut Links) {
    let parent = match id {
        Some(LEVEL) => links.levels.get(&entity).copied().filter(|level| *level != entity),
        Some(NOBODY) => return links.set::<ChildOf>(entity, None),
        id => id.and_then(|id| links.entity(id)),
    };
    let world = &*links.world;
    let has_saved_parent = || world.get::<ChildOf>(entity).and_then(|own| id_of(world, own.0));
    match parent {
        // Bevy's hierarchies hang on a cycle.
        Some(parent) if ancestors(world, parent).any(|up| up.id() == entity) => {
            warn(links.world, WorldWarning::ParentCycle { entity });
        }
        None if has_saved_parent().is_none() => {}
        parent => links.set(entity, parent.map(ChildOf)),
    }
}
