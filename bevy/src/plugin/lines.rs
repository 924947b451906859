//! The plugin's builder: the lines for components and resources.

use bevy_ecs::prelude::*;
use bevy_ecs::relationship::Relationship;
use bevy_math::{Quat, Vec3};
use bevy_transform::components::Transform;
use savewright::Root;

use crate::mapping::relationships::{self, forget_source, is_hierarchy};
use crate::mapping::{EntityLine, ResourceLine, save_data};
use crate::{Ids, Links, SavePlugin};

/// A `quat` in Rust: an array in generated code, and Bevy's own type in a derived record.
pub trait Rotation: Clone + 'static {
    /// Makes a rotation from `x`, `y`, `z` and `w`.
    fn from_array(array: [f32; 4]) -> Self;

    /// Returns `x`, `y`, `z` and `w`.
    fn to_array(self) -> [f32; 4];
}

impl Rotation for [f32; 4] {
    fn from_array(array: [f32; 4]) -> Self {
        array
    }

    fn to_array(self) -> [f32; 4] {
        self
    }
}

impl Rotation for Quat {
    fn from_array(array: [f32; 4]) -> Self {
        Self::from_array(array)
    }

    fn to_array(self) -> [f32; 4] {
        self.into()
    }
}

/// Components. Each has a field of the record `R`, which is none if the entity lacks the component.
impl<G, R> SavePlugin<G, R>
where
    G: Root + Clone + Default + Send + Sync,
    R: Clone + Default + Send + Sync + 'static,
{
    /// Saves a component that is itself a type of the schema.
    pub fn component<C: Component + Clone>(self, field: fn(&mut R) -> &mut Option<C>) -> Self {
        self.component_as(field, C::clone, |component| component)
    }

    /// Saves a component as a value of another type.
    pub fn component_as<C: Component, V: Clone + 'static>(
        self,
        field: fn(&mut R) -> &mut Option<V>,
        capture: fn(&C) -> V,
        restore: fn(V) -> C,
    ) -> Self {
        self.optional(field, false, move |c, _| Some(capture(c)), move |v, _| Some(restore(v)))
    }

    /// Saves the [`Transform`] in a `(vec3, quat, vec3)?`: translation, rotation and scale.
    pub fn transform<V, Q>(self, field: fn(&mut R) -> &mut Option<(V, Q, V)>) -> Self
    where
        V: From<[f32; 3]> + Into<[f32; 3]> + Clone + 'static,
        Q: Rotation,
    {
        self.component_as(
            field,
            |own: &Transform| {
                let rotation = Q::from_array(own.rotation.to_array());
                (own.translation.to_array().into(), rotation, own.scale.to_array().into())
            },
            |(translation, rotation, scale)| Transform {
                translation: Vec3::from_array(translation.into()),
                rotation: Quat::from_array(rotation.to_array()),
                scale: Vec3::from_array(scale.into()),
            },
        )
    }

    /// Saves whether an entity has a component.
    pub fn marker<C: Component + Default>(self, field: fn(&mut R) -> &mut bool) -> Self {
        self.entity_line(EntityLine::new(
            move |entity, record, _| *field(record) = entity.contains::<C>(),
            move |entity, record, links| {
                if *field(record) != links.world.get::<C>(entity).is_some() {
                    links.set(entity, field(record).then(C::default));
                }
            },
            move |record| !*field(record),
        ))
    }

    /// Saves a component that is one reference to an entity, as that entity's ID. If the target is
    /// destroyed, the component does not come back.
    pub fn link<C: Component>(
        self,
        field: fn(&mut R) -> &mut Option<u64>,
        capture: fn(&C) -> Entity,
        restore: fn(Entity) -> C,
    ) -> Self {
        let restore = move |id, links: &mut Links| links.entity(id).map(restore);
        self.optional(field, true, move |component, ids| ids.of(capture(component)), restore)
    }

    /// Saves a component that holds any number of references. It is also captured and restored
    /// when one of their targets is loaded or unloaded.
    ///
    /// ```rust
    /// # use bevy_app::App;
    /// # use bevy_ecs::prelude::*;
    /// # use savewright_bevy::*;
    /// # use std::collections::BTreeMap;
    /// # #[derive(savewright::Save, Clone, Default)] #[save(root, version = 1)] struct Game { #[save(id = 2)] spawned: BTreeMap<u64, Thing> }
    /// # #[derive(savewright::Save, Clone, Default)] struct Thing { #[save(id = 1)] squad: Option<Vec<u64>> }
    /// # let (mut app, saving) = (App::new(), SavePlugin::<Game, Thing>::new(savewright::Store::in_memory()));
    /// #[derive(Component)]
    /// struct Squad(Vec<Entity>);
    ///
    /// app.add_plugins(saving.component_with(
    ///     |thing| &mut thing.squad,
    ///     |squad: &Squad, ids| squad.0.iter().filter_map(|entity| ids.of(*entity)).collect(),
    ///     |squad, links| Squad(squad.into_iter().filter_map(|id| links.entity(id)).collect()),
    /// ));
    /// ```
    pub fn component_with<C: Component, V: Clone + 'static>(
        self,
        field: fn(&mut R) -> &mut Option<V>,
        capture: fn(&C, &mut Ids) -> V,
        restore: fn(V, &mut Links) -> C,
    ) -> Self {
        let restore = move |value, links: &mut Links| Some(restore(value, links));
        self.optional(field, true, move |component, ids| Some(capture(component, ids)), restore)
    }

    /// Saves a relationship such as [`ChildOf`] in a `(u64, u32)?`: the target's ID, and the
    /// entity's position among its siblings. A target with no ID is left to whoever places it.
    pub fn relationship<C: Relationship>(
        self,
        field: fn(&mut R) -> &mut Option<(u64, u32)>,
    ) -> Self {
        let line = EntityLine::new(
            move |entity, record, ids| *field(record) = relationships::capture::<C>(entity, ids),
            move |entity, record, links| {
                relationships::restore::<C>(entity, field(record).map(|(id, _)| id), links);
            },
            move |record| field(record).is_none(),
        );
        self.entity_line(EntityLine {
            has_links: true,
            position: Some(Box::new(move |record| field(record).map_or(0, |(_, at)| at))),
            // The only children that a level leaves behind are other levels, which go with it.
            forget_source: (!is_hierarchy::<C>()).then_some(forget_source::<C>),
            ..line
        })
    }

    /// Captures and restores any part of an entity by hand: one field of a component, say.
    pub fn entity_with(
        self,
        capture: fn(EntityRef, &mut R),
        restore: fn(&R, &mut EntityWorldMut),
    ) -> Self {
        let line = EntityLine::new(
            move |entity, record, _| capture(entity, record),
            move |entity, record, links| {
                if let Ok(mut entity) = links.world.get_entity_mut(entity) {
                    restore(record, &mut entity);
                }
            },
            |_| true,
        );
        self.entity_line(EntityLine { is_by_hand: true, ..line })
    }

    /// Says that a field of the record is meant to have no line. It keeps its value.
    pub fn data_field<V: Default + 'static>(self, field: fn(&mut R) -> &mut V) -> Self {
        let clear = move |record: &mut R| *field(record) = V::default();
        self.configure(move |config| config.data_fields.push(Box::new(clear)))
    }

    fn optional<C: Component, V: Clone + 'static>(
        self,
        field: fn(&mut R) -> &mut Option<V>,
        has_links: bool,
        capture: impl Fn(&C, &mut Ids) -> Option<V> + Send + Sync + 'static,
        restore: impl Fn(V, &mut Links) -> Option<C> + Send + Sync + 'static,
    ) -> Self {
        let line = EntityLine::new(
            move |entity, record, ids| {
                *field(record) = entity.get::<C>().and_then(|component| capture(component, ids));
            },
            move |entity, record, links| {
                let component = field(record).clone().and_then(|value| restore(value, links));
                links.set(entity, component);
            },
            move |record| field(record).is_none(),
        );
        self.entity_line(EntityLine { has_links, ..line })
    }

    fn entity_line(self, line: EntityLine<R>) -> Self {
        self.configure(|config| config.entities.push(line))
    }
}

/// Resources. Each has a field of the root `G`, and is inserted by every load and new game.
impl<G, R> SavePlugin<G, R>
where
    G: Root + Clone + Default + Send + Sync,
    R: Clone + Default + Send + Sync + 'static,
{
    /// Saves a resource that is itself a type of the schema.
    pub fn resource<T: Resource + Clone>(self, field: fn(&mut G) -> &mut T) -> Self {
        self.resource_as(field, T::clone, |resource| resource)
    }

    /// Saves a resource as a value of another type.
    pub fn resource_as<T: Resource, V: Clone + 'static>(
        self,
        field: fn(&mut G) -> &mut V,
        capture: fn(&T) -> V,
        restore: fn(V) -> T,
    ) -> Self {
        self.resource_line(field, false, move |t, _| capture(t), move |v, _| restore(v))
    }

    /// Saves a resource that holds references to entities. It is also captured and restored when
    /// one of their targets is loaded or unloaded.
    pub fn resource_with<T: Resource, V: Clone + 'static>(
        self,
        field: fn(&mut G) -> &mut V,
        capture: fn(&T, &mut Ids) -> V,
        restore: fn(V, &mut Links) -> T,
    ) -> Self {
        self.resource_line(field, true, capture, restore)
    }

    /// Resets a resource that is not saved, at each load, new game and close.
    pub fn reset_on_load<T: Resource + FromWorld>(self) -> Self {
        let reset = |world: &mut World| {
            world.remove_resource::<T>();
            world.init_resource::<T>();
        };
        self.configure(move |config| config.resets.push(reset))
    }

    fn resource_line<T: Resource, V: Clone + 'static>(
        self,
        field: fn(&mut G) -> &mut V,
        has_links: bool,
        capture: impl Fn(&T, &mut Ids) -> V + Send + Sync + 'static,
        restore: impl Fn(V, &mut Links) -> T + Send + Sync + 'static,
    ) -> Self {
        let line = ResourceLine {
            capture: Box::new(move |game, ids| {
                if let Some(resource) = ids.world.get_resource::<T>() {
                    *field(game) = capture(resource, ids);
                }
            }),
            restore: Box::new(move |links, game| {
                let value = field(game.unwrap_or_else(|| save_data(links.world))).clone();
                let resource = restore(value, links);
                links.world.insert_resource(resource);
            }),
            has_links,
        };
        self.configure(|config| config.resources.push(line))
    }
}
