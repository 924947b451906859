//! References between entities, which a save holds as IDs.

use std::any::TypeId;
use std::collections::{HashMap, HashSet};

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_ecs::relationship::Relationship;

use crate::entities::{id_of, warn};
use crate::{SaveId, SaveIndex, StandIn, WorldWarning};

/// Turns entities into IDs, while a component or resource is captured.
pub struct Ids<'w> {
    pub(crate) world: &'w World,
    /// The entity being captured.
    pub(crate) holder: Option<Entity>,
    pub(crate) warnings: Vec<WorldWarning>,
    watched: Option<&'w HashSet<SaveId>>,
    pub(crate) saw_watched: bool,
    /// The entities that got a number of their own in place of an ID, since they are not watched.
    pub(crate) unwatched: HashMap<u64, Entity>,
    /// Each source's position among those of its target, by the type of relationship.
    positions: HashMap<(TypeId, Entity), u32>,
}

impl<'w> Ids<'w> {
    pub(crate) fn new(world: &'w World) -> Self {
        let (holder, warnings, watched, saw_watched, unwatched, positions) = Default::default();
        Self { world, holder, warnings, watched, saw_watched, unwatched, positions }
    }

    /// Makes one that gives IDs only for `targets`, and notes when it is asked for one of them.
    pub(crate) fn watching(world: &'w World, targets: &'w HashSet<SaveId>) -> Self {
        Self { watched: Some(targets), ..Self::new(world) }
    }

    /// Returns the [`SaveId`] of an entity, or of what it [stands in](StandIn) for, as a number.
    /// `None` if it was despawned, or, with a warning, if it has no ID.
    pub fn of(&mut self, entity: Entity) -> Option<u64> {
        let id = self.quietly(entity);
        if id.is_none() && self.world.get_entity(entity).is_ok() {
            self.warnings.push(WorldWarning::UnsavedTarget { holder: self.holder, target: entity });
        }
        id
    }

    /// Works like [`Self::of`], with no warning.
    pub(crate) fn quietly(&mut self, entity: Entity) -> Option<u64> {
        let id = id_of(self.world, entity);
        if self.watched.is_some_and(|watched| id.is_none_or(|id| !watched.contains(&id))) {
            self.unwatched.insert(entity.to_bits(), entity);
            return Some(entity.to_bits());
        }
        self.saw_watched = true;
        id.map(SaveId::to_bits)
    }

    pub(crate) fn position<C: Relationship>(&mut self, source: Entity, target: Entity) -> u32 {
        let key = |source| (TypeId::of::<C>(), source);
        if !self.positions.contains_key(&key(source)) {
            let sources = self.world.get::<C::RelationshipTarget>(target);
            self.positions.extend(sources.into_iter().flat_map(|all| all.iter()).map(key).zip(0..));
        }
        self.positions.get(&key(source)).copied().unwrap_or(0)
    }
}

/// Turns IDs into entities, while a component or resource is restored.
pub struct Links<'w> {
    pub(crate) world: &'w mut World,
    /// The entity being restored.
    pub(crate) holder: Option<Entity>,
    /// Tells whether an entity that is not in the world may still come.
    may_come: fn(&mut World, SaveId) -> bool,
    /// See [`Ids::unwatched`].
    pub(crate) unwatched: HashMap<u64, Entity>,
    /// The level of each entity that is being restored.
    pub(crate) levels: EntityHashMap<Entity>,
}

impl<'w> Links<'w> {
    pub(crate) fn new(world: &'w mut World, may_come: fn(&mut World, SaveId) -> bool) -> Self {
        Self {
            world,
            holder: None,
            may_come,
            unwatched: HashMap::new(),
            levels: EntityHashMap::new(),
        }
    }

    /// Returns the entity with this ID, or a [`StandIn`] if it is not in the world and may still
    /// come. `None`, with a warning, if it was destroyed.
    pub fn entity(&mut self, id: u64) -> Option<Entity> {
        if let Some(entity) = self.unwatched.get(&id) {
            return Some(*entity);
        }
        let index = self.world.resource::<SaveIndex>();
        let id = index.named(id);
        let known = index.owner(id).or_else(|| index.stand_ins.get(&id).copied());
        if let Some(entity) = known.filter(|entity| self.world.get_entity(*entity).is_ok()) {
            return Some(entity);
        }
        if !(self.may_come)(self.world, id) {
            warn(self.world, WorldWarning::DanglingReference { holder: self.holder, target: id });
            return None;
        }
        let stand_in = self.world.spawn(StandIn(id)).id();
        self.world.resource_mut::<SaveIndex>().stand_ins.insert(id, stand_in);
        Some(stand_in)
    }

    /// Inserts or removes a component of an entity that an observer may have despawned.
    pub(crate) fn set<C: Component>(&mut self, entity: Entity, component: Option<C>) {
        if let Ok(mut entity) = self.world.get_entity_mut(entity) {
            match component {
                Some(component) => entity.insert(component),
                None => entity.remove::<C>(),
            };
        }
    }
}
