//! A placed entity whose record lies in a level that is not loaded: the player on a boat, say.
//!
//! Only whoever placed it knows its unsaved components, so it is disabled until that level comes.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;

use crate::adopt::{Origin, Tracked};
use crate::level::lineage;
use crate::plan::{Game, Record};
use crate::restore::despawn_unnoticed;
use crate::session::session;
use crate::{InLevel, SaveId, SaveIndex};

pub(crate) struct Dormant {
    pub(crate) entity: Entity,
    pub(crate) origin: Origin,
    /// It and its unsaved descendants, less those that the game had disabled.
    disabled: Vec<Entity>,
}

pub(crate) fn sleep<G: Game, R: Record>(world: &mut World, entity: Entity, origin: Origin) {
    let Some(&id) = world.get::<SaveId>(entity) else { return };
    world.resource_mut::<SaveIndex>().all.remove(&entity);
    world.entity_mut(entity).remove::<(Tracked<R>, InLevel)>();
    // It must outlast the level that it happens to be placed in.
    if origin == Origin::World && !lineage(world, entity).skip(1).any(|up| up.contains::<SaveId>())
    {
        world.entity_mut(entity).remove::<ChildOf>();
    }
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
    let earlier = session::<G, R>(world).dormant.insert(id, Dormant { entity, origin, disabled });
    despawn_unnoticed(world, earlier.map(|earlier| earlier.entity));
}

/// The entity with this ID, and its origin.
pub(crate) fn wake<G: Game, R: Record>(world: &mut World, id: SaveId) -> Option<(Entity, Origin)> {
    let Dormant { entity, origin, disabled } = session::<G, R>(world).dormant.remove(&id)?;
    for each in disabled {
        let _ = world.get_entity_mut(each).map(|mut each| _ = each.remove::<Disabled>());
    }
    world.get::<SaveId>(entity)?;
    world.resource_mut::<SaveIndex>().all.insert(entity);
    Some((entity, origin))
}
