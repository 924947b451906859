//! Where in the save's root the records of entities lie.

use std::any::{Any, TypeId, type_name};
use std::collections::BTreeMap;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use savewright::{Error, ErrorKind, Save, Slot, Split};

use crate::SaveLevel;
use crate::on_demand::{Fetch, Fetched};
use crate::plan::Game;

/// The two maps that hold a level's entities, by [`SaveId`](crate::SaveId).
///
/// The first is a `map<u64, R?>` of those that the level places, with none for one that was
/// destroyed or has left. The second is a `map<u64, R>` of those that the save must spawn.
pub type Records<'a, R> = (&'a mut BTreeMap<u64, Option<R>>, &'a mut BTreeMap<u64, R>);

/// The place of one level's records.
pub(crate) trait Shelf<G, R>: Any + Send + Sync {
    fn records<'a>(&self, game: &'a mut G) -> Records<'a, R>;

    fn is(&self, other: &dyn Shelf<G, R>) -> bool;

    /// Its level's key, as the save has it.
    fn key(&self) -> Vec<u8> {
        b"no level".into()
    }

    /// What reads its records, if they are still on disk.
    fn fetch(&self, _game: &mut G) -> Option<Fetch<G>> {
        None
    }
}

/// A map of levels.
pub(crate) trait Shelves<G, R>: Send + Sync {
    /// `None` if the entity has no [`SaveLevel`] with this map's type of key.
    fn shelf(&self, level: EntityRef) -> Option<Arc<dyn Shelf<G, R>>>;

    fn any(&self, game: &mut G, test: &dyn Fn(Records<R>) -> bool) -> bool;

    fn is_on_demand(&self) -> bool;

    /// With its name.
    fn key_type(&self) -> (TypeId, &'static str);

    fn each_record(
        &self,
        game: &mut G,
        reader: &mut Slot<G>,
        see: &mut dyn FnMut(u64),
    ) -> Result<(), Error>;
}

pub(crate) fn each_id<R>((placed, spawned): Records<R>, see: &mut dyn FnMut(u64)) {
    let placed = placed.iter().filter(|(_, record)| record.is_some()).map(|(id, _)| id);
    placed.chain(spawned.keys()).for_each(|id| see(*id));
}

/// For the entities of no level.
pub(crate) struct RootShelf<G, R>(pub(crate) fn(&mut G) -> Records<R>);

impl<G: 'static, R: 'static> Shelf<G, R> for RootShelf<G, R> {
    fn records<'a>(&self, game: &'a mut G) -> Records<'a, R> {
        self.0(game)
    }

    fn is(&self, other: &dyn Shelf<G, R>) -> bool {
        (other as &dyn Any).is::<Self>()
    }
}

pub(crate) trait LevelKey: Save + Ord + Clone + Send + Sync {}

impl<K: Save + Ord + Clone + Send + Sync> LevelKey for K {}

pub(crate) struct LevelMap<G, R, K, L> {
    pub(crate) map: fn(&mut G) -> &mut BTreeMap<K, L>,
    pub(crate) records: fn(&mut L) -> Records<R>,
    /// `Some` if levels are read on demand. Then the map has a key once its level has been read.
    pub(crate) split: Option<Split<G, BTreeMap<K, L>>>,
}

struct LevelShelf<G, R, K, L> {
    levels: LevelMap<G, R, K, L>,
    key: K,
}

impl<G: Game, R: 'static, K: LevelKey, L: Default + Send + 'static> Shelves<G, R>
    for LevelMap<G, R, K, L>
{
    fn shelf(&self, level: EntityRef) -> Option<Arc<dyn Shelf<G, R>>> {
        let key = level.get::<SaveLevel<K>>()?.0.clone();
        Some(Arc::new(LevelShelf { levels: Self { ..*self }, key }))
    }

    fn any(&self, game: &mut G, test: &dyn Fn(Records<R>) -> bool) -> bool {
        (self.map)(game).values_mut().any(|level| test((self.records)(level)))
    }

    fn is_on_demand(&self) -> bool {
        self.split.is_some()
    }

    fn key_type(&self) -> (TypeId, &'static str) {
        (TypeId::of::<K>(), type_name::<K>())
    }

    fn each_record(
        &self,
        game: &mut G,
        reader: &mut Slot<G>,
        see: &mut dyn FnMut(u64),
    ) -> Result<(), Error> {
        (self.map)(game).values_mut().for_each(|level| each_id((self.records)(level), see));
        let Some(split) = self.split else { return Ok(()) };
        for key in reader.keys(split)? {
            match reader.fetch(split, &key) {
                Ok(Some(mut level)) => each_id((self.records)(&mut level), see),
                Err(error) if error.kind() == ErrorKind::Io => return Err(error),
                // It is reported when the game enters it.
                _ => {}
            }
        }
        Ok(())
    }
}

impl<G: Game, R: 'static, K: LevelKey, L: Default + Send + 'static> Shelf<G, R>
    for LevelShelf<G, R, K, L>
{
    fn records<'a>(&self, game: &'a mut G) -> Records<'a, R> {
        (self.levels.records)((self.levels.map)(game).entry(self.key.clone()).or_default())
    }

    fn is(&self, other: &dyn Shelf<G, R>) -> bool {
        (other as &dyn Any).downcast_ref::<Self>().is_some_and(|other| other.key == self.key)
    }

    fn key(&self) -> Vec<u8> {
        [b"level".into(), self.key.encode().unwrap_or_default()].concat()
    }

    fn fetch(&self, game: &mut G) -> Option<Fetch<G>> {
        let (map, key) = (self.levels.map, self.key.clone());
        let split = self.levels.split.filter(|_| !map(game).contains_key(&key))?;
        Some(Box::new(move |slot| {
            let (level, key) = (slot.fetch(split, &key)?.unwrap_or_default(), key.clone());
            Ok(Box::new(move |game: &mut G| _ = map(game).entry(key).or_insert(level))
                as Fetched<G>)
        }))
    }
}
