//! What a save must know of a hierarchy beyond each parent's ID.

use std::collections::{BTreeMap, HashSet};

use bevy_ecs::prelude::*;

use crate::level::{IsLevel, StandsIn, level_of, lineage};
use crate::links::id_of;
use crate::plan::{Game, Record};
use crate::session::session;
use crate::warning::warn;
use crate::{Ids, InLevel, Links, SaveId, SaveIndex, StandIn, WorldWarning};

/// As a parent's ID: the entity's level, which has no ID of its own.
const LEVEL: u64 = SaveId::placed("savewright/level").to_bits();
/// As a parent's ID: none, though the entity is placed under an unsaved one.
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

/// The parent's ID, and the entity's position among its children.
pub(crate) fn capture(entity: EntityRef, ids: &mut Ids) -> Option<(u64, u32)> {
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

pub(crate) fn restore(entity: Entity, id: Option<u64>, links: &mut Links) {
    let parent = match id {
        Some(LEVEL) => links.levels.get(&entity).copied().filter(|level| *level != entity),
        Some(NOBODY) => return links.set::<ChildOf>(entity, None),
        id => id.and_then(|id| links.entity(id)),
    };
    let world = &*links.world;
    let has_saved_parent = || world.get::<ChildOf>(entity).and_then(|own| id_of(world, own.0));
    match parent {
        // Bevy's hierarchies hang on a cycle.
        Some(parent) if lineage(world, parent).any(|up| up.id() == entity) => {
            warn(links.world, WorldWarning::ParentCycle { entity });
        }
        None if has_saved_parent().is_none() => {}
        parent => links.set(entity, parent.map(ChildOf)),
    }
}

/// Takes an entity from its parent, if its nearest saved ancestor `is_going`.
pub(crate) fn leave_if(world: &mut World, entity: Entity, is_going: impl Fn(Entity) -> bool) {
    let nearest = lineage(world, entity).skip(1).find(|up| up.contains::<SaveId>());
    if nearest.is_some_and(|up| is_going(up.id())) {
        world.entity_mut(entity).remove::<ChildOf>();
    }
}

/// A child goes where its parent goes. Its own [`InLevel`] says where it stays once it is put down.
pub(crate) fn own_level(entity: EntityRef) -> Option<Entity> {
    entity.get::<InLevel>().filter(|_| entity.contains::<ChildOf>()).map(|level| level.0)
}

/// A level's `placed` map has this key, with no record, for each child whose own level it is. No
/// placed ID is so low.
pub(crate) fn mark(id: SaveId) -> u64 {
    id.to_bits() & !SaveId::PLACED
}

pub(crate) fn take_marks<R>(placed: &mut BTreeMap<u64, Option<R>>) -> HashSet<u64> {
    placed.extract_if(..SaveId::PLACED, |_, record| record.is_none()).map(|(key, _)| key).collect()
}

/// Puts each restored entity into the level that its record lay in.
pub(crate) fn put_in_levels<G: Game, R: Record>(
    world: &mut World,
    entities: &[(Entity, Option<Entity>)],
) {
    let mut entities = entities.to_vec();
    entities.sort_by_cached_key(|(entity, _)| lineage(world, *entity).count());
    for (entity, level) in entities {
        let level = level.filter(|level| world.get::<IsLevel>(*level).is_some());
        let Ok(mut own) = world.get_entity_mut(entity) else { continue };
        if let Some(parent) = own.get::<ChildOf>().map(ChildOf::parent) {
            own.remove::<InLevel>();
            if world.get::<StandIn>(parent).is_some() {
                world.entity_mut(parent).insert(StandsIn(level));
            }
        }
        for has_parent in [true, false] {
            if level_of(world, entity) != level {
                let mut own = world.entity_mut(entity);
                match level {
                    _ if !has_parent => own.remove::<ChildOf>(),
                    Some(level) => own.insert(InLevel(level)),
                    None => own.remove::<InLevel>(),
                };
            }
        }
    }
    restore_own_levels::<G, R>(world);
}

fn restore_own_levels<G: Game, R: Record>(world: &mut World) {
    let levels = session::<G, R>(world).levels.iter_mut();
    let marks = levels.flat_map(|(level, open)| open.members.drain().map(|mark| (*level, mark)));
    for (level, mark) in Vec::from_iter(marks) {
        let owner = |bits| world.resource::<SaveIndex>().owner(SaveId::from_bits(bits));
        let Some(entity) = owner(mark).or_else(|| owner(mark | SaveId::PLACED)) else {
            session::<G, R>(world).opened(Some(level)).map(|open| open.members.insert(mark));
            continue;
        };
        let before = level_of(world, entity);
        if world.get::<ChildOf>(entity).is_some() && world.get::<InLevel>(entity).is_none() {
            world.entity_mut(entity).insert(InLevel(level));
            if level_of(world, entity) != before {
                world.entity_mut(entity).remove::<InLevel>();
            }
        }
    }
}
