//! Makes parents and `InLevel` agree with the levels that the save has the entities in.

use bevy_ecs::prelude::*;

use crate::entities::{IsLevel, StandInLevel, ancestors, level_of};
use crate::mapping::{Game, Record};
use crate::state::running;
use crate::{InLevel, SaveId, SaveIndex, StandIn};

/// Takes an entity from its parent, if the test holds for its nearest ancestor with a `SaveId`.
pub(super) fn detach_if(world: &mut World, entity: Entity, test: impl Fn(Option<Entity>) -> bool) {
    let nearest = ancestors(world, entity).skip(1).find(|up| up.contains::<SaveId>());
    if test(nearest.map(|up| up.id()))
        && let Ok(mut entity) = world.get_entity_mut(entity)
    {
        entity.remove::<ChildOf>();
    }
}

/// Puts each restored entity into the level that its record lay in, parents first.
pub(super) fn put_in_levels(world: &mut World, mut entities: Vec<(Entity, Option<Entity>)>) {
    entities.sort_by_cached_key(|(entity, _)| ancestors(world, *entity).count());
    for (entity, level) in entities {
        let level = level.filter(|level| world.get::<IsLevel>(*level).is_some());
        let Ok(mut own) = world.get_entity_mut(entity) else { continue };
        if let Some(parent) = own.get::<ChildOf>().map(ChildOf::parent) {
            own.remove::<InLevel>();
            if world.get::<StandIn>(parent).is_some() {
                world.entity_mut(parent).insert(StandInLevel(level));
            }
        }
        if level_of(world, entity) != level {
            let mut own = world.entity_mut(entity);
            match level {
                Some(level) => own.insert(InLevel(level)),
                None => own.remove::<InLevel>(),
            };
            // The top of its hierarchy may still say otherwise.
            if level_of(world, entity) != level {
                world.entity_mut(entity).remove::<ChildOf>();
            }
        }
    }
}

/// Gives children their own `InLevel` back, where that does not move them to another level.
pub(super) fn restore_own_levels<G: Game, R: Record>(world: &mut World) {
    let levels = running::<G, R>(world).levels.iter_mut();
    let keys = levels.flat_map(|(level, open)| open.child_keys.drain().map(|key| (*level, key)));
    for (level, key) in Vec::from_iter(keys) {
        let owner = |bits| world.resource::<SaveIndex>().owner(SaveId::from_bits(bits));
        let Some((entity, level)) = owner(key).or_else(|| owner(key | SaveId::PLACED)).zip(level)
        else {
            running::<G, R>(world).levels.get_mut(&level).map(|open| open.child_keys.insert(key));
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
