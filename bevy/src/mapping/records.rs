//! The save in memory, and where in it the records of entities are.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::sync::Arc;

use bevy_derive::{Deref, DerefMut};
use bevy_ecs::prelude::*;
use savewright::{Error, ErrorKind, Root, Save, Slot, Split};

use crate::SaveLevel;

/// The root of a save.
pub(crate) trait Game: Root + Clone + Default + Send + Sync {}
impl<G: Root + Clone + Default + Send + Sync> Game for G {}

/// What a save holds of one entity.
pub(crate) trait Record: Clone + Default + Send + Sync + 'static {}
impl<R: Clone + Default + Send + Sync + 'static> Record for R {}

/// What a save holds of one level.
pub(crate) trait Level: Default + Send + 'static {}
impl<L: Default + Send + 'static> Level for L {}

pub(crate) trait LevelKey: Save + Ord + Clone + Send + Sync {}
impl<K: Save + Ord + Clone + Send + Sync> LevelKey for K {}

/// The save of the running game, less the entities that are in the world.
///
/// Each save starts as a copy of it, so a field that no line maps keeps its value, and the game may
/// read and write such fields at any time. It may also edit the levels that are not loaded.
#[derive(Resource, Debug, Deref, DerefMut)]
pub struct SaveData<G: Send + Sync + 'static>(pub G);

pub(crate) fn save_data<G: Game>(world: &mut World) -> &mut G {
    world.resource_mut::<SaveData<G>>().into_inner()
}

/// The two maps that hold a level's entities, by [`SaveId`](crate::SaveId).
///
/// The first is a `map<u64, R?>` of those that the level places, with none for one that was
/// destroyed or has left. The second is a `map<u64, R>` of those that the save must spawn.
pub type Records<'a, R> = (&'a mut BTreeMap<u64, Option<R>>, &'a mut BTreeMap<u64, R>);

/// Reads a level from disk, off the main thread.
pub(crate) type ReadLevel<G> =
    Box<dyn Fn(&mut Slot<G>) -> Result<AddLevel<G>, Error> + Send + Sync>;

/// Adds a level that has been read to the root.
pub(crate) type AddLevel<G> = Box<dyn FnOnce(&mut G) + Send>;

pub(crate) type Location<G, R> = Arc<dyn RecordLocation<G, R>>;

/// Finds the records of one level in a root, or those of the entities of no level.
pub(crate) trait RecordLocation<G, R>: Any + Send + Sync {
    fn records<'a>(&self, game: &'a mut G) -> Records<'a, R>;

    fn is_same_level(&self, _other: &dyn RecordLocation<G, R>) -> bool {
        false
    }

    /// Returns the bytes that make an ID unique to this level. Saves depend on them.
    fn id_scope(&self) -> Vec<u8> {
        b"no level".into()
    }

    /// Returns a function that reads the records, if they are still on disk.
    fn reader(&self, _game: &mut G) -> Option<ReadLevel<G>> {
        None
    }
}

/// Where the entities of no level are saved.
pub(crate) struct RootLocation<G, R>(pub(crate) fn(&mut G) -> Records<R>);

impl<G: Game, R: Record> RecordLocation<G, R> for RootLocation<G, R> {
    fn records<'a>(&self, game: &'a mut G) -> Records<'a, R> {
        self.0(game)
    }
}

struct LevelLocation<G, R, K, L> {
    levels: TypedLevelMap<G, R, K, L>,
    key: K,
}

impl<G: Game, R: Record, K: LevelKey, L: Level> RecordLocation<G, R> for LevelLocation<G, R, K, L> {
    fn records<'a>(&self, game: &'a mut G) -> Records<'a, R> {
        (self.levels.records)((self.levels.map)(game).entry(self.key.clone()).or_default())
    }

    fn is_same_level(&self, other: &dyn RecordLocation<G, R>) -> bool {
        (other as &dyn Any).downcast_ref::<Self>().is_some_and(|other| other.key == self.key)
    }

    fn id_scope(&self) -> Vec<u8> {
        [b"level".into(), self.key.encode().unwrap_or_default()].concat()
    }

    fn reader(&self, game: &mut G) -> Option<ReadLevel<G>> {
        let (map, key) = (self.levels.map, self.key.clone());
        let split = self.levels.split.filter(|_| !map(game).contains_key(&key))?;
        Some(Box::new(move |slot| {
            let (level, key) = (slot.fetch(split, &key)?.unwrap_or_default(), key.clone());
            Ok(Box::new(move |game: &mut G| _ = map(game).entry(key).or_insert(level)))
        }))
    }
}

/// A map of levels in the root, whatever its types of key and level.
pub(crate) trait LevelMap<G, R>: Send + Sync {
    /// Returns `None` if the entity has no [`SaveLevel`] with this map's type of key.
    fn locate(&self, level: EntityRef) -> Option<Location<G, R>>;

    /// Says whether the test holds for the records of any level in memory.
    fn any_records(&self, game: &mut G, test: &dyn Fn(Records<R>) -> bool) -> bool;

    /// Shows `visit` the records of every level, even of those that only `slot` has.
    fn visit_records(
        &self,
        game: &mut G,
        slot: &mut Slot<G>,
        visit: &mut dyn FnMut(Records<R>),
    ) -> Result<(), Error>;

    fn is_on_demand(&self) -> bool;

    fn key_type(&self) -> TypeId;
}

pub(crate) struct TypedLevelMap<G, R, K, L> {
    pub(crate) map: fn(&mut G) -> &mut BTreeMap<K, L>,
    pub(crate) records: fn(&mut L) -> Records<R>,
    /// `Some` if levels are read on demand. Then the map has a key once its level has been read.
    pub(crate) split: Option<Split<G, BTreeMap<K, L>>>,
}

impl<G: Game, R: Record, K: LevelKey, L: Level> LevelMap<G, R> for TypedLevelMap<G, R, K, L> {
    fn locate(&self, level: EntityRef) -> Option<Location<G, R>> {
        let key = level.get::<SaveLevel<K>>()?.0.clone();
        Some(Arc::new(LevelLocation { levels: Self { ..*self }, key }))
    }

    fn any_records(&self, game: &mut G, test: &dyn Fn(Records<R>) -> bool) -> bool {
        (self.map)(game).values_mut().any(|level| test((self.records)(level)))
    }

    fn visit_records(
        &self,
        game: &mut G,
        slot: &mut Slot<G>,
        visit: &mut dyn FnMut(Records<R>),
    ) -> Result<(), Error> {
        (self.map)(game).values_mut().for_each(|level| visit((self.records)(level)));
        let Some(split) = self.split else { return Ok(()) };
        for key in slot.keys(split)? {
            match slot.fetch(split, &key) {
                Ok(Some(mut level)) => visit((self.records)(&mut level)),
                Err(error) if error.kind() == ErrorKind::Io => return Err(error),
                // Damage is reported when the game enters the level.
                _ => {}
            }
        }
        Ok(())
    }

    fn is_on_demand(&self) -> bool {
        self.split.is_some()
    }

    fn key_type(&self) -> TypeId {
        TypeId::of::<K>()
    }
}
