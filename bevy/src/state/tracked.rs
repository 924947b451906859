//! An entity's record, while the entity is in the world and on its way back into the save.

use bevy_ecs::prelude::*;

use crate::mapping::{Config, Record};
use crate::{Ids, InLevel, Records, SaveId, SaveIndex};

/// Holds the record of an entity that has been matched with the save.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
pub(crate) struct Tracked<R: Record> {
    /// The ID that it had then. With another ID, it is another entity to the save.
    pub(crate) id: SaveId,
    /// What the save held. A capture starts from it, so fields that no line maps are kept.
    pub(crate) record: R,
    pub(crate) origin: Origin,
    /// Whether the entity has its saved components. Until then only the record counts.
    pub(crate) is_restored: bool,
}

/// Who spawned an entity.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    /// The plugin spawned it. Such an entity is *bare*: it has its saved components only.
    Save,
    /// The game spawned it, or placed it in a level that has since been unloaded.
    Game,
    /// The game placed it in this level, or in none.
    PlacedIn(Option<Entity>),
    /// `SpawnWorld` places it, in whichever level the game starts. No level will place it again.
    World,
}

/// An entity's record, on its way into the save.
#[derive(Clone)]
pub(crate) struct Captured<R> {
    pub(crate) entity: Entity,
    pub(crate) id: SaveId,
    /// The level that it is saved with.
    pub(crate) level: Option<Entity>,
    /// A child goes where its parent goes. Its own [`InLevel`] says where it stays once put down.
    pub(crate) own_level: Option<Entity>,
    pub(crate) record: R,
    is_where_placed: bool,
}

impl<R: Record> Captured<R> {
    /// Captures an entity, unless it is a placed one whose record is still in the save.
    pub(crate) fn of<G>(
        entity: Entity,
        level: Option<Entity>,
        config: &Config<G, R>,
        ids: &mut Ids,
    ) -> Option<Self> {
        let own = ids.world.get_entity(entity).ok()?;
        let id = *own.get::<SaveId>()?;
        let tracked = own.get::<Tracked<R>>().filter(|tracked| tracked.id == id);
        if tracked.is_none() && id.is_placed() {
            return None;
        }
        let mut record = tracked.map(|tracked| tracked.record.clone()).unwrap_or_default();
        if tracked.is_none_or(|tracked| tracked.is_restored) {
            ids.holder = Some(entity);
            config.entities.iter().for_each(|line| (line.capture)(own, &mut record, ids));
        }
        let is_where_placed = tracked.is_some_and(|own| own.origin == Origin::PlacedIn(level));
        let own_level = own.get::<InLevel>().filter(|_| own.contains::<ChildOf>()).map(|own| own.0);
        Some(Self { entity, id, level, own_level, record, is_where_placed })
    }

    /// Says whether the entity has been despawned since, and no other has its ID.
    pub(crate) fn is_gone(&self, world: &World) -> bool {
        world.get_entity(self.entity).is_err()
            && world.resource::<SaveIndex>().owner(self.id).is_none()
    }

    /// Puts the record into a level's maps, under a new ID if its own is taken there.
    pub(crate) fn put(self, (placed, spawned): Records<R>) {
        let mut id = self.id;
        if self.is_where_placed {
            placed.insert(id.to_bits(), Some(self.record));
            return;
        }
        while spawned.contains_key(&id.to_bits()) {
            id = SaveId::spawned();
        }
        spawned.insert(id.to_bits(), self.record);
    }
}

/// Returns the key, with no record, by which a level's `placed` map says that it is the [own
/// level](Captured::own_level) of this child. No placed ID is so low.
pub(crate) fn child_key(id: SaveId) -> u64 {
    id.to_bits() & !SaveId::PLACED
}
