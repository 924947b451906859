//! References between entities, which a save holds as IDs.

use std::any::TypeId;
use std::collections::{HashMap, HashSet};

use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::prelude::*;
use bevy_ecs::relationship::Relationship;
use bevy_ecs::world::DeferredWorld;

use crate::plan::{Game, Plan, Record};
use crate::warning::warn;
use crate::{SaveId, SaveIndex, StandIn, WorldWarning};

/// Turns entities into IDs, while a component or resource is captured.
pub struct Ids<'w> {
    pub(crate) world: &'w World,
    /// The entity being captured.
    pub(crate) holder: Option<Entity>,
    pub(crate) warnings: Vec<WorldWarning>,
    watched: Option<&'w HashSet<SaveId>>,
    saw_watched: bool,
    /// While watching, the other entities pass through under numbers of their own.
    pub(crate) passing: HashMap<u64, Entity>,
    /// Each source's position among those of its target, by the type of relationship.
    positions: HashMap<(TypeId, Entity), u32>,
}

impl<'w> Ids<'w> {
    pub(crate) fn new(world: &'w World) -> Self {
        let (warnings, positions, passing) = Default::default();
        Self {
            world,
            holder: None,
            warnings,
            watched: None,
            saw_watched: false,
            passing,
            positions,
        }
    }

    pub(crate) fn watching(world: &'w World, targets: &'w HashSet<SaveId>) -> Self {
        Self { watched: Some(targets), ..Self::new(world) }
    }

    /// The [`SaveId`] of an entity, or of what it [stands in](StandIn) for, as a number. `None` if
    /// it was despawned, or, with a warning, if it has no ID.
    pub fn of(&mut self, entity: Entity) -> Option<u64> {
        let id = self.quietly(entity);
        if id.is_none() && self.world.get_entity(entity).is_ok() {
            self.warnings.push(WorldWarning::UnsavedTarget { holder: self.holder, target: entity });
        }
        id
    }

    pub(crate) fn quietly(&mut self, entity: Entity) -> Option<u64> {
        let id = id_of(self.world, entity);
        if self.watched.is_some_and(|watched| id.is_none_or(|id| !watched.contains(&id))) {
            self.passing.insert(entity.to_bits(), entity);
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

pub(crate) fn id_of(world: &World, entity: Entity) -> Option<SaveId> {
    let entity = world.get_entity(entity).ok()?;
    entity.get::<SaveId>().copied().or_else(|| entity.get().map(StandIn::id))
}

/// Turns IDs into entities, while a component or resource is restored.
pub struct Links<'w> {
    pub(crate) world: &'w mut World,
    /// The entity being restored.
    pub(crate) holder: Option<Entity>,
    pub(crate) awaits: fn(&mut World, SaveId) -> bool,
    pub(crate) passing: HashMap<u64, Entity>,
    /// The level of each entity that is being restored.
    pub(crate) levels: EntityHashMap<Entity>,
}

impl<'w> Links<'w> {
    pub(crate) fn new(world: &'w mut World, awaits: fn(&mut World, SaveId) -> bool) -> Self {
        Self { world, holder: None, awaits, passing: HashMap::new(), levels: EntityHashMap::new() }
    }

    /// The entity with this ID, or a [`StandIn`] if it is not in the world and may still come.
    /// `None`, with a warning, if it was destroyed.
    pub fn entity(&mut self, id: u64) -> Option<Entity> {
        if let Some(entity) = self.passing.get(&id) {
            return Some(*entity);
        }
        let index = self.world.resource::<SaveIndex>();
        let id = index.named(id);
        let known = index.owner(id).or_else(|| index.stand_ins.get(&id).copied());
        if let Some(entity) = known.filter(|entity| self.world.get_entity(*entity).is_ok()) {
            return Some(entity);
        }
        if !(self.awaits)(self.world, id) {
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

/// The components and resources that refer to entities which are arriving or leaving. Capturing and
/// restoring them makes them point to whatever has those IDs by then.
pub(crate) struct Relink<G, R> {
    /// For each mapping.
    entities: Vec<Vec<(Entity, R)>>,
    resources: Vec<(usize, G)>,
    passing: HashMap<u64, Entity>,
}

impl<G: Game, R: Record> Relink<G, R> {
    pub(crate) fn find(world: &World, targets: &HashSet<SaveId>, except: &EntityHashSet) -> Self {
        let plan = Plan::<G, R>::of(world);
        let mut ids = Ids::watching(world, targets);
        let mut found =
            Self { entities: Vec::new(), resources: Vec::new(), passing: HashMap::new() };
        if targets.is_empty() {
            return found;
        }
        for mapping in &plan.entities {
            let mut holders = Vec::new();
            let all = mapping.has_links.then(|| world.resource::<SaveIndex>().all.iter());
            for &entity in all.into_iter().flatten().filter(|entity| !except.contains(*entity)) {
                let mut record = R::default();
                (mapping.capture)(world.entity(entity), &mut record, &mut ids);
                holders.extend(std::mem::take(&mut ids.saw_watched).then_some((entity, record)));
            }
            found.entities.push(holders);
        }
        for (at, mapping) in plan.resources.iter().enumerate().filter(|(_, each)| each.has_links) {
            let mut game = G::default();
            (mapping.capture)(&mut game, &mut ids);
            found.resources.extend(std::mem::take(&mut ids.saw_watched).then_some((at, game)));
        }
        Self { passing: ids.passing, ..found }
    }

    /// When it despawns `target`, Bevy queues the end of the relationships to it, and may despawn
    /// their sources. That would undo [`apply`](Self::apply), so this hides the sources from it.
    pub(crate) fn shield(&self, world: &mut DeferredWorld, target: Entity) {
        for (mapping, holders) in Plan::<G, R>::of(world).entities.iter().zip(&self.entities) {
            if let Some(forget_source) = mapping.forget_source {
                holders.iter().for_each(|(source, _)| forget_source(world, target, *source));
            }
        }
    }

    pub(crate) fn apply(self, world: &mut World) {
        let plan = Plan::<G, R>::of(world);
        let mut links = Links { passing: self.passing, ..Plan::<G, R>::links(world) };
        for (mapping, mut holders) in plan.entities.iter().zip(self.entities) {
            crate::restore::apply(&mut links, mapping, &mut holders);
        }
        links.holder = None;
        for (at, mut game) in self.resources {
            (plan.resources[at].restore)(&mut links, Some(&mut game));
        }
    }
}
