//! Levels in the world, and which one an entity belongs to.

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use savewright::Save;

use crate::{SaveId, SaveIndex};

/// Bounds the walk up a hierarchy, since Bevy does not refuse a cycle.
const MAX_DEPTH: usize = 10_000;

/// A loaded level, region or connected player, with its key in one of the save's
/// [`levels`](crate::SavePlugin::levels) maps.
///
/// Spawn it to load the level. Despawn it to unload the level: its entities are put into the save,
/// and then despawned. They are its descendants, and those that are [`InLevel`].
///
/// The level's own entity may have a placed `SaveId`, and needs one if others refer to it.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
#[component(immutable, on_insert = index, on_discard = unindex)]
#[require(IsLevel)]
pub struct SaveLevel<K: Save + Send + Sync>(pub K);

/// Puts an entity and its descendants into a [`SaveLevel`]. Replace it to move them to another.
///
/// The top of a hierarchy decides, so an item that becomes the player's child goes where the player
/// goes. An entity that is in no level is saved with the game's own
/// [`entities`](crate::SavePlugin::entities).
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[relationship(relationship_target = LevelEntities)]
pub struct InLevel(pub Entity);

/// The entities that are [`InLevel`] of this one.
#[derive(Component, Default, Debug)]
#[relationship_target(relationship = InLevel)]
pub struct LevelEntities(EntityHashSet);

/// Triggered on a new [`SaveLevel`] when its saved state is at hand. Entities that an observer
/// places are restored before any system sees them.
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PlaceLevel {
    /// The level.
    pub entity: Entity,
}

/// Marks a [`SaveLevel`], whatever its type of key.
#[derive(Component, Default)]
pub(crate) struct IsLevel;

/// Tells the level of a stand-in's children.
#[derive(Component)]
pub(crate) struct StandInLevel(pub(crate) Option<Entity>);

fn index(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let is_saved = world.get::<SaveId>(entity).is_some();
    let Some(mut index) = world.get_resource_mut::<SaveIndex>() else { return };
    index.new_levels.push(entity);
    // An entity that has been a level before left the index when that was unloaded.
    if is_saved && index.all.insert(entity) {
        index.arrivals.push(entity);
    }
}

fn unindex(mut world: DeferredWorld, context: HookContext) {
    if let Some(mut index) = world.get_resource_mut::<SaveIndex>() {
        index.new_levels.retain(|level| *level != context.entity);
    }
}

/// Yields the entity, then its parent, and so on.
pub(crate) fn ancestors(world: &World, entity: Entity) -> impl Iterator<Item = EntityRef<'_>> {
    let parent = |child: &EntityRef| world.get_entity(child.get::<ChildOf>()?.0).ok();
    std::iter::successors(world.get_entity(entity).ok(), parent).take(MAX_DEPTH)
}

/// Returns the level that an entity is saved with. That of a level is the level itself.
pub(crate) fn level_of(world: &World, entity: Entity) -> Option<Entity> {
    let mut level = None;
    for each in ancestors(world, entity) {
        if each.contains::<IsLevel>() {
            return Some(each.id());
        } else if let Some(StandInLevel(own)) = each.get() {
            level = *own;
        } else if each.contains::<InLevel>() || each.contains::<SaveId>() {
            level = each.get::<InLevel>().map(|level| level.0);
        }
    }
    level
}

/// Returns the entities that are [`InLevel`] of this one, less those that a parent has taken
/// elsewhere.
pub(crate) fn members(world: &World, level: Entity) -> Vec<Entity> {
    let named = world.get::<LevelEntities>(level).into_iter().flat_map(|all| all.iter());
    named.filter(|entity| level_of(world, *entity) == Some(level)).collect()
}
