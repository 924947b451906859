//! Levels that stay on disk until the game spawns them.

use std::mem;
use std::sync::Arc;

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use savewright::{Error, Slot};

use crate::capture::Captured;
use crate::disk::Disk;
use crate::plan::{Game, Record};
use crate::session::Session;
use crate::shelf::Shelf;
use crate::worker::Job;
use crate::{LevelFailed, SaveData};

/// Reads a level, off the main thread.
pub(crate) type Fetch<G> = Box<dyn Fn(&mut Slot<G>) -> Result<Fetched<G>, Error> + Send + Sync>;

/// Adds a level that has been read to the root.
pub(crate) type Fetched<G> = Box<dyn FnOnce(&mut G) + Send>;

pub(crate) struct Fetches<G, R> {
    /// Each level is read once, so one that fails is not tried in every frame.
    asked: EntityHashSet,
    wanted: Vec<(Entity, Fetch<G>)>,
    under_way: EntityHashSet,
    /// Entities that were unloaded with a level before it had been read.
    pub(crate) parked: Vec<Parked<G, R>>,
}

type Parked<G, R> = (Arc<dyn Shelf<G, R>>, Captured<R>);

impl<G, R> Fetches<G, R> {
    pub(crate) fn new() -> Self {
        let (asked, wanted, under_way, parked) = Default::default();
        Self { asked, wanted, under_way, parked }
    }
}

/// Whether the level's records are still on disk. If so, it asks for them.
pub(crate) fn await_records<G: Game, R: Record>(
    world: &mut DeferredWorld,
    level: Entity,
    shelf: &dyn Shelf<G, R>,
) -> bool {
    if !world.resource::<Session<G, R>>().is_partial {
        return false;
    }
    let Some(fetch) = shelf.fetch(&mut world.resource_mut::<SaveData<G>>().0) else { return false };
    let fetches = &mut world.resource_mut::<Session<G, R>>().into_inner().fetches;
    if fetches.asked.insert(level) {
        fetches.wanted.push((level, fetch));
    }
    true
}

/// Starts the reads that levels have asked for.
pub(crate) fn start<G: Game, R: Record>(world: &mut World, disk: &Disk<G>) {
    let Some(mut session) = world.get_resource_mut::<Session<G, R>>() else { return };
    for (level, fetch) in mem::take(&mut session.fetches.wanted) {
        session.fetches.under_way.insert(level);
        disk.start(Job::Fetch(level, fetch));
    }
}

pub(crate) fn is_reading<G: Game, R: Record>(world: &World) -> bool {
    let fetches = world.get_resource::<Session<G, R>>().map(|session| &session.fetches);
    fetches.is_some_and(|fetches| !fetches.wanted.is_empty() || !fetches.under_way.is_empty())
}

pub(crate) fn finish<G: Game, R: Record>(
    world: &mut World,
    level: Entity,
    result: Result<Fetched<G>, Error>,
) {
    let session = world.get_resource_mut::<Session<G, R>>().map(Mut::into_inner);
    let Some(fetches) = session.map(|session| &mut session.fetches) else { return };
    if !fetches.under_way.remove(&level) {
        // An earlier game asked for it.
        return;
    }
    let fetched = match result {
        Ok(fetched) => fetched,
        Err(error) => {
            log::error!("cannot read level {level}: {error}");
            world.write_message(LevelFailed { level, error });
            return;
        }
    };
    fetches.asked.remove(&level);
    let mut parked = mem::take(&mut fetches.parked);
    let game = &mut world.resource_mut::<SaveData<G>>().into_inner().0;
    fetched(game);
    let ready: Vec<_> = parked.extract_if(.., |(shelf, _)| shelf.fetch(game).is_none()).collect();
    ready.into_iter().for_each(|(shelf, captured)| captured.put(shelf.records(game)));
    world.resource_mut::<Session<G, R>>().fetches.parked = parked;
}
