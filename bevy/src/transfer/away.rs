//! Disables an entity while it is [`Away`], and enables it when its level comes.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;

use super::hierarchy::detach_if;
use crate::entities::despawn_without_loot;
use crate::mapping::{Game, Record};
use crate::state::{Away, Origin, Tracked, running};
use crate::{InLevel, SaveId, SaveIndex};

pub(super) fn disable<G: Game, R: Record>(world: &mut World, entity: Entity, origin: Origin) {
    let Some(&id) = world.get::<SaveId>(entity) else { return };
    world.resource_mut::<SaveIndex>().all.remove(&entity);
    world.entity_mut(entity).remove::<(Tracked<R>, InLevel)>();
    // It must outlast the level that it happens to be placed in.
    detach_if(world, entity, |ancestor| origin == Origin::World && ancestor.is_none());
    let (mut disabled, mut next) = (Vec::new(), vec![entity]);
    while let Some(each) = next.pop() {
        let children = world.get::<Children>(each).into_iter().flatten();
        next.extend(children.filter(|child| world.get::<SaveId>(**child).is_none()));
        if let Ok(mut each) = world.get_entity_mut(each)
            && !each.contains::<Disabled>()
        {
            disabled.push(each.insert(Disabled).id());
        }
    }
    let earlier = running::<G, R>(world).away.insert(id, Away { entity, origin, disabled });
    despawn_without_loot(world, earlier.map(|earlier| earlier.entity));
}

/// Enables the entity with this ID if it is away, and returns it with its origin.
pub(super) fn enable<G: Game, R: Record>(
    world: &mut World,
    id: SaveId,
) -> Option<(Entity, Origin)> {
    let Away { entity, origin, disabled } = running::<G, R>(world).away.remove(&id)?;
    for each in disabled {
        let _ = world.get_entity_mut(each).map(|mut each| _ = each.remove::<Disabled>());
    }
    world.get::<SaveId>(entity)?;
    world.resource_mut::<SaveIndex>().all.insert(entity);
    Some((entity, origin))
}
