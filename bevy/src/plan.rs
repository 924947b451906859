//! All that the game has told the plugin about its save.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use savewright::__private::RecordFields;
use savewright::{AutosaveOptions, Error, Root, Save, Slot, Store};

use crate::session::Session;
use crate::shelf::{Shelf, Shelves, each_id};
use crate::{Ids, Links, Records, SaveData, SaveId};

/// The root of a save.
pub(crate) trait Game: Root + Clone + Default + Send + Sync {}

impl<G: Root + Clone + Default + Send + Sync> Game for G {}

/// What a save holds of one entity.
pub(crate) trait Record: Clone + Default + Send + Sync + 'static {}

impl<R: Clone + Default + Send + Sync + 'static> Record for R {}

type CaptureEntity<R> = dyn Fn(EntityRef, &mut R, &mut Ids) + Send + Sync;
type RestoreEntity<R> = dyn Fn(Entity, &mut R, &mut Links) + Send + Sync;
type OfRecord<R, T> = dyn Fn(&mut R) -> T + Send + Sync;
type CaptureResource<G> = dyn Fn(&mut G, &mut Ids) + Send + Sync;
type RestoreResource<G> = dyn Fn(&mut Links, Option<&mut G>) + Send + Sync;
/// A part of each load: it reads more through the slot, or checks what was read.
pub(crate) type Stage<G> = dyn Fn(&mut G, &mut Slot<G>) -> Result<(), Error> + Send + Sync;

/// One line of the plugin about entities.
pub(crate) struct EntityMapping<R> {
    pub(crate) capture: Box<CaptureEntity<R>>,
    pub(crate) restore: Box<RestoreEntity<R>>,
    /// Whether a record says that the entity lacks the component.
    pub(crate) is_absent: Box<OfRecord<R, bool>>,
    /// Whether the game's own functions do it, so that nobody knows which fields it has.
    pub(crate) is_by_hand: bool,
    pub(crate) has_links: bool,
    /// Entities are restored in this order, where that shows.
    pub(crate) order: Option<Box<OfRecord<R, u32>>>,
    /// For a relationship: takes the second entity out of the first one's list of sources.
    pub(crate) forget_source: Option<fn(&mut DeferredWorld, Entity, Entity)>,
}

/// One line of the plugin about a resource.
pub(crate) struct ResourceMapping<G> {
    pub(crate) capture: Box<CaptureResource<G>>,
    /// From this root, or else from the [`SaveData`].
    pub(crate) restore: Box<RestoreResource<G>>,
    pub(crate) has_links: bool,
}

/// [`RecordFields`], for code that does not know that `R` is a type of the schema.
pub(crate) trait Fields<R>: Send + Sync {
    fn last_addition(&self) -> u32;
    fn fill_added(&self, record: &mut R, version: u32, other: &R) -> Option<()>;
    fn left_by(&self, clear: &dyn Fn(&mut R)) -> Vec<String>;
}

impl<R: Save> Fields<R> for RecordFields<R> {
    fn last_addition(&self) -> u32 {
        self.last_addition()
    }

    fn fill_added(&self, record: &mut R, version: u32, other: &R) -> Option<()> {
        self.fill_added(record, version, other)
    }

    fn left_by(&self, clear: &dyn Fn(&mut R)) -> Vec<String> {
        self.left_by(clear)
    }
}

pub(crate) struct Plan<G, R> {
    /// `None` for a part.
    pub(crate) store: Option<Store>,
    pub(crate) autosave: Option<AutosaveOptions>,
    pub(crate) autosaves_on_exit: bool,
    pub(crate) root: Option<Arc<dyn Shelf<G, R>>>,
    pub(crate) levels: Vec<Box<dyn Shelves<G, R>>>,
    pub(crate) entities: Vec<EntityMapping<R>>,
    pub(crate) resources: Vec<ResourceMapping<G>>,
    pub(crate) resets: Vec<fn(&mut World)>,
    pub(crate) reads: Vec<Box<Stage<G>>>,
    pub(crate) checks: Vec<Box<Stage<G>>>,
    pub(crate) new_game: Option<fn(&World) -> G>,
    pub(crate) fields: Option<Box<dyn Fields<R>>>,
    /// Each clears a field that is meant to have no line.
    pub(crate) data_fields: Vec<Box<OfRecord<R, ()>>>,
    /// The names of the other fields that have no line.
    pub(crate) unmapped: Vec<String>,
}

#[derive(Resource)]
pub(crate) struct SharedPlan<G: Game, R: Record>(pub(crate) Arc<Plan<G, R>>);

impl<G: Game, R: Record> Plan<G, R> {
    pub(crate) fn new(store: Option<Store>) -> Self {
        Self {
            store,
            autosave: None,
            autosaves_on_exit: false,
            root: None,
            levels: Vec::new(),
            entities: Vec::new(),
            resources: Vec::new(),
            resets: Vec::new(),
            reads: Vec::new(),
            checks: Vec::new(),
            new_game: None,
            fields: None,
            data_fields: Vec::new(),
            unmapped: Vec::new(),
        }
    }

    pub(crate) fn of(world: &World) -> Arc<Self> {
        world.resource::<SharedPlan<G, R>>().0.clone()
    }

    pub(crate) fn add(&mut self, part: Self) {
        self.store = part.store.or(self.store.take());
        self.autosave = part.autosave.or(self.autosave.take());
        self.autosaves_on_exit |= part.autosaves_on_exit;
        self.root = part.root.or(self.root.take());
        for levels in part.levels {
            let (key, name) = levels.key_type();
            assert!(
                self.levels.iter().all(|other| other.key_type().0 != key),
                "two maps of levels have keys of type `{name}`; give each a newtype"
            );
            self.levels.push(levels);
        }
        self.entities.extend(part.entities);
        self.resources.extend(part.resources);
        self.resets.extend(part.resets);
        self.reads.extend(part.reads);
        self.checks.extend(part.checks);
        self.new_game = part.new_game.or(self.new_game);
        self.fields = part.fields.or(self.fields.take());
        self.data_fields.extend(part.data_fields);
    }

    pub(crate) fn is_on_demand(&self) -> bool {
        self.levels.iter().any(|levels| levels.is_on_demand())
    }

    /// The store as the plugin uses it.
    pub(crate) fn adapt(&self, store: Store) -> Store {
        let store = if self.is_on_demand() { store.on_demand() } else { store };
        assert!(
            !store.is_on_demand() || self.levels.iter().all(|levels| levels.is_on_demand()),
            "a store that is on demand loads no levels, so saving would replace them with new ones; \
             mark each map of levels `@split`, and map it with `levels_on_demand`"
        );
        store
    }

    /// A line clears its field for an entity that has no components.
    pub(crate) fn find_unmapped(&mut self) {
        let mut world = World::new();
        let nothing = world.spawn_empty().id();
        let clear = |record: &mut R| {
            for mapping in &self.entities {
                (mapping.capture)(world.entity(nothing), record, &mut Ids::new(&world));
            }
            self.data_fields.iter().for_each(|clear| clear(record));
        };
        let fields =
            self.fields.as_ref().filter(|_| !self.entities.iter().any(|own| own.is_by_hand));
        self.unmapped = fields.map(|fields| fields.left_by(&clear)).unwrap_or_default();
    }

    pub(crate) fn shelf_of(&self, level: EntityRef) -> Option<Arc<dyn Shelf<G, R>>> {
        self.levels.iter().find_map(|levels| levels.shelf(level))
    }

    /// The ID of every record, even of the levels that only `reader` has.
    pub(crate) fn each_record(
        &self,
        game: &mut G,
        reader: &mut Slot<G>,
        see: &mut dyn FnMut(u64),
    ) -> Result<(), Error> {
        self.root.iter().for_each(|root| each_id(root.records(game), see));
        self.levels.iter().try_for_each(|levels| levels.each_record(game, reader, see))
    }

    /// Whether an entity that is not in the world may still come.
    fn awaits(world: &mut World, id: SaveId) -> bool {
        world.get_resource::<Session<G, R>>().is_some_and(|session| session.is_partial)
            || Self::holds(world, id)
            // No level has placed it yet.
            || id.is_placed() && !Self::any(world, &|(placed, _)| placed.contains_key(&id.to_bits()))
    }

    /// Whether the [`SaveData`] has a record of the entity.
    pub(crate) fn holds(world: &mut World, id: SaveId) -> bool {
        Self::any(world, &|(placed, spawned)| {
            spawned.contains_key(&id.to_bits())
                || matches!(placed.get(&id.to_bits()), Some(Some(_)))
        })
    }

    /// Whether the test holds for the records of any level in the [`SaveData`], or those of none.
    pub(crate) fn any(world: &mut World, test: &dyn Fn(Records<R>) -> bool) -> bool {
        let plan = Self::of(world);
        let game = &mut world.resource_mut::<SaveData<G>>().into_inner().0;
        plan.root.as_ref().is_some_and(|root| test(root.records(game)))
            || plan.levels.iter().any(|levels| levels.any(game, test))
    }

    pub(crate) fn links(world: &mut World) -> Links<'_> {
        Links::new(world, Self::awaits)
    }
}
