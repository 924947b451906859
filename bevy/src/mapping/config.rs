//! All that the game has told the plugin and its parts.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use savewright::__private::RecordFields;
use savewright::{AutosaveOptions, Error, Slot, Store};

use super::lines::{EntityLine, OfRecord, ResourceLine};
use super::records::{Game, LevelMap, Location, Record, save_data};
use crate::{Ids, Records, SaveId};

/// A part of each load, which reads more through the slot or checks what was read.
type LoadStep<G> = dyn Fn(&mut G, &mut Slot<G>) -> Result<(), Error> + Send + Sync;

#[derive(Default)]
pub(crate) struct Config<G, R> {
    pub(crate) store: Option<Store>,
    pub(crate) autosave: AutosaveOptions,
    pub(crate) autosaves_on_exit: bool,
    pub(crate) new_game: Option<fn(&World) -> G>,
    /// Where the entities of no level are saved.
    pub(crate) root: Option<Location<G, R>>,
    pub(crate) levels: Vec<Box<dyn LevelMap<G, R>>>,
    pub(crate) entities: Vec<EntityLine<R>>,
    pub(crate) resources: Vec<ResourceLine<G>>,
    /// Each resets a resource that is not saved.
    pub(crate) resets: Vec<fn(&mut World)>,
    /// Each reads the levels of one map that a loaded game starts in.
    pub(crate) reads: Vec<Box<LoadStep<G>>>,
    pub(crate) checks: Vec<Box<LoadStep<G>>>,
    /// Each clears a field of the record that is meant to have no line.
    pub(crate) data_fields: Vec<Box<OfRecord<R, ()>>>,
    /// The names of the other fields that have no line, once the app has started.
    pub(crate) unmapped: Vec<String>,
    /// What the schema says about the record's fields, if any records are saved.
    pub(crate) fields: Option<RecordFields<R>>,
}

#[derive(Resource, Default)]
pub(crate) struct SharedConfig<G: Game, R: Record>(Arc<Config<G, R>>);

impl<G: Game, R: Record> Config<G, R> {
    pub(crate) fn of(world: &World) -> Arc<Self> {
        world.resource::<SharedConfig<G, R>>().0.clone()
    }

    pub(crate) fn of_mut(world: &mut World) -> &mut Self {
        let config = &mut world.resource_mut::<SharedConfig<G, R>>().into_inner().0;
        Arc::get_mut(config).expect("a `SavePlugin` is added before the app runs")
    }

    pub(crate) fn is_on_demand(&self) -> bool {
        self.levels.iter().any(|levels| levels.is_on_demand())
    }

    /// Puts the store on demand if the levels are read that way.
    pub(crate) fn adapt(&self, store: Store) -> Store {
        let store = if self.is_on_demand() { store.on_demand() } else { store };
        assert!(
            !store.is_on_demand() || self.levels.iter().all(|levels| levels.is_on_demand()),
            "a store that is on demand loads no levels, so saving would replace them with new ones; \
             mark each map of levels `@split`, and map it with `levels_on_demand`"
        );
        store
    }

    /// Finds where a level's records are, by the key in its `SaveLevel`.
    pub(crate) fn locate(&self, level: EntityRef) -> Option<Location<G, R>> {
        self.levels.iter().find_map(|levels| levels.locate(level))
    }

    /// Says whether the [`SaveData`](crate::SaveData) has a record of the entity.
    pub(crate) fn has_record(&self, world: &mut World, id: SaveId) -> bool {
        let bits = id.to_bits();
        self.any_records(world, &|(placed, spawned)| {
            spawned.contains_key(&bits) || matches!(placed.get(&bits), Some(Some(_)))
        })
    }

    /// Says whether a level has ever placed the entity, even if it has been destroyed since.
    pub(crate) fn was_placed(&self, world: &mut World, id: SaveId) -> bool {
        self.any_records(world, &|(placed, _)| placed.contains_key(&id.to_bits()))
    }

    /// Says whether the test holds for the records of any level in memory, or for those of no
    /// level.
    pub(crate) fn any_records(&self, world: &mut World, test: &dyn Fn(Records<R>) -> bool) -> bool {
        let game = save_data(world);
        self.root.as_ref().is_some_and(|root| test(root.records(game)))
            || self.levels.iter().any(|levels| levels.any_records(game, test))
    }

    /// Finds the fields that stay set when an entity with no components is captured.
    pub(crate) fn fields_with_no_line(&self) -> Vec<String> {
        let is_by_hand = self.entities.iter().any(|line| line.is_by_hand);
        let Some(fields) = self.fields.as_ref().filter(|_| !is_by_hand) else { return Vec::new() };
        let mut world = World::new();
        let empty = world.spawn_empty().id();
        fields.left_by(|record| {
            for line in &self.entities {
                (line.capture)(world.entity(empty), record, &mut Ids::new(&world));
            }
            self.data_fields.iter().for_each(|clear| clear(record));
        })
    }
}
