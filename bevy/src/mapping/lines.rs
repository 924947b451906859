//! The plugin's lines, with the types of their components and resources erased.

use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;

use super::Record;
use crate::{Ids, Links};

type CaptureEntity<R> = dyn Fn(EntityRef, &mut R, &mut Ids) + Send + Sync;
type RestoreEntity<R> = dyn Fn(Entity, &mut R, &mut Links) + Send + Sync;
type CaptureResource<G> = dyn Fn(&mut G, &mut Ids) + Send + Sync;
type RestoreResource<G> = dyn Fn(&mut Links, Option<&mut G>) + Send + Sync;
pub(super) type OfRecord<R, T> = dyn Fn(&mut R) -> T + Send + Sync;

/// Copies one component between an entity and its record.
pub(crate) struct EntityLine<R> {
    pub(crate) capture: Box<CaptureEntity<R>>,
    pub(crate) restore: Box<RestoreEntity<R>>,
    /// Tells whether a record says that the entity lacks the component.
    pub(crate) is_absent: Box<OfRecord<R, bool>>,
    /// Whether the game's own functions do the copying, so that its fields are unknown.
    pub(crate) is_by_hand: bool,
    /// Whether the component refers to other entities.
    pub(crate) has_links: bool,
    /// For a relationship: gives the entity's position among its siblings.
    pub(crate) position: Option<Box<OfRecord<R, u32>>>,
    /// For a relationship: takes the second entity out of the first one's list of sources.
    pub(crate) forget_source: Option<fn(&mut DeferredWorld, Entity, Entity)>,
}

impl<R: Record> EntityLine<R> {
    /// Makes a line for a component that refers to no entity.
    pub(crate) fn new(
        capture: impl Fn(EntityRef, &mut R, &mut Ids) + Send + Sync + 'static,
        restore: impl Fn(Entity, &mut R, &mut Links) + Send + Sync + 'static,
        is_absent: impl Fn(&mut R) -> bool + Send + Sync + 'static,
    ) -> Self {
        Self {
            capture: Box::new(capture),
            restore: Box::new(restore),
            is_absent: Box::new(is_absent),
            is_by_hand: false,
            has_links: false,
            position: None,
            forget_source: None,
        }
    }

    /// Restores the component on each of these entities, and keeps siblings in their saved order.
    pub(crate) fn restore_all(&self, links: &mut Links, records: &mut [(Entity, R)]) {
        let mut records: Vec<_> = records.iter_mut().map(|(entity, r)| (0, *entity, r)).collect();
        if let Some(position_of) = &self.position {
            records.iter_mut().for_each(|(position, _, record)| *position = position_of(record));
            records.sort_by_key(|(position, ..)| *position);
            // Entities may have swapped places in a hierarchy, which is no cycle once both have moved.
            for (_, entity, _) in &records {
                (self.restore)(*entity, &mut R::default(), links);
            }
        }
        for (_, entity, record) in records {
            links.holder = Some(entity);
            (self.restore)(entity, record, links);
        }
    }
}

/// Copies one resource between the world and the root.
pub(crate) struct ResourceLine<G> {
    pub(crate) capture: Box<CaptureResource<G>>,
    /// Restores from the root that it is given, or else from the [`SaveData`](crate::SaveData).
    pub(crate) restore: Box<RestoreResource<G>>,
    /// Whether the resource refers to entities.
    pub(crate) has_links: bool,
}
