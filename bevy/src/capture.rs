//! From the world to the save.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use savewright::{Error, ErrorKind};

use crate::adopt::{Origin, Tracked, settle};
use crate::level::level_of;
use crate::plan::{Game, Plan, Record};
use crate::session::Session;
use crate::shelf::{Records, Shelf};
use crate::warning::{describe, warn};
use crate::{Capture, Ids, SaveData, SaveId, SaveIndex, WorldWarning, parents};

/// An entity's record, on its way into the save.
#[derive(Clone)]
pub(crate) struct Captured<R> {
    pub(crate) id: SaveId,
    is_at_home: bool,
    pub(crate) record: R,
    /// See [`parents::own_level`].
    pub(crate) own_level: Option<Entity>,
}

impl<R: Record> Captured<R> {
    /// `None` for a placed entity whose record is still in the save.
    pub(crate) fn of<G>(
        entity: Entity,
        level: Option<Entity>,
        plan: &Plan<G, R>,
        ids: &mut Ids,
    ) -> Option<Self> {
        let entity = ids.world.get_entity(entity).ok()?;
        let id = *entity.get::<SaveId>()?;
        let tracked = entity.get::<Tracked<R>>().filter(|tracked| tracked.id == id);
        if tracked.is_none() && id.is_placed() {
            return None;
        }
        let mut record = tracked.map(|tracked| tracked.record.clone()).unwrap_or_default();
        if tracked.is_none_or(|tracked| tracked.is_restored) {
            ids.holder = Some(entity.id());
            plan.entities.iter().for_each(|mapping| (mapping.capture)(entity, &mut record, ids));
        }
        let is_at_home = tracked.is_some_and(|tracked| tracked.origin == Origin::PlacedIn(level));
        Some(Self { id, is_at_home, record, own_level: parents::own_level(entity) })
    }

    pub(crate) fn put(self, (placed, spawned): Records<R>) {
        let mut id = self.id;
        if self.is_at_home {
            placed.insert(id.to_bits(), Some(self.record));
            return;
        }
        while spawned.contains_key(&id.to_bits()) {
            id = SaveId::spawned();
        }
        spawned.insert(id.to_bits(), self.record);
    }
}

/// The whole save at one moment.
#[derive(Clone)]
pub(crate) struct Snapshot<G> {
    /// Or why the world cannot be saved.
    pub(crate) game: Result<G, String>,
    warnings: Vec<WorldWarning>,
}

impl<G: Game> Snapshot<G> {
    pub(crate) fn take<R: Record>(world: &mut World) -> Self {
        world.run_schedule(Capture);
        settle::<G, R>(world);
        Self::as_it_is::<R>(world, |_, _, _| {})
    }

    /// `see` is shown each entity, with its level and its record.
    pub(crate) fn as_it_is<R: Record>(
        world: &World,
        see: impl FnMut(Entity, Option<Entity>, &Captured<R>),
    ) -> Self {
        let mut ids = Ids::new(world);
        Self { game: capture(&mut ids, see), warnings: ids.warnings }
    }

    /// A debug build does not save a world that would come back wrong, so that a test shows it.
    pub(crate) fn report<R: Record>(self, world: &mut World) -> Result<G, Error> {
        let unmapped = Plan::<G, R>::of(world).unmapped.clone().into_iter();
        let unmapped = unmapped.map(|field| WorldWarning::UnmappedField { field });
        let mut mistake = crate::session::session::<G, R>(world).mistake.take();
        for warning in self.warnings.into_iter().chain(unmapped) {
            mistake = mistake.or_else(|| warning.as_mistake(world));
            warn(world, warning);
        }
        let refusal = mistake.filter(|_| cfg!(debug_assertions));
        refusal.map_or(self.game, Err).map_err(|message| Error::new(ErrorKind::Invalid, message))
    }
}

fn capture<G: Game, R: Record>(
    ids: &mut Ids,
    mut see: impl FnMut(Entity, Option<Entity>, &Captured<R>),
) -> Result<G, String> {
    let world = ids.world;
    let (plan, session) = (Plan::<G, R>::of(world), world.resource::<Session<G, R>>());
    let mut game = world.resource::<SaveData<G>>().0.clone();
    plan.resources.iter().for_each(|mapping| (mapping.capture)(&mut game, ids));
    for open in session.levels.values() {
        open.shelf.records(&mut game).0.extend(open.members.iter().map(|mark| (*mark, None)));
    }
    let mut put = |captured: Captured<R>, mut shelf: Arc<dyn Shelf<G, R>>| {
        // Writing to a level that could not be read would replace its data.
        if session.is_partial && shelf.fetch(&mut game).is_some() {
            let message = "an entity is in a level that cannot be read; move it to another";
            shelf = plan.root.clone().ok_or(message)?;
        }
        if let Some(open) = captured.own_level.and_then(|level| session.levels.get(&level)) {
            open.shelf.records(&mut game).0.insert(parents::mark(captured.id), None);
        }
        captured.put(shelf.records(&mut game));
        Ok::<(), String>(())
    };
    for &entity in &world.resource::<SaveIndex>().all {
        let level = level_of(world, entity);
        let shelf = shelf_of(world, &plan, level).ok_or_else(|| homeless(world, entity, level))?;
        if let Some(captured) = Captured::of(entity, level, &plan, ids) {
            see(entity, level, &captured);
            put(captured, shelf)?;
        }
    }
    for (shelf, captured) in &session.fetches.parked {
        put(captured.clone(), shelf.clone())?;
    }
    Ok(game)
}

pub(crate) fn shelf_of<G: Game, R: Record>(
    world: &World,
    plan: &Plan<G, R>,
    level: Option<Entity>,
) -> Option<Arc<dyn Shelf<G, R>>> {
    let Some(level) = level else { return plan.root.clone() };
    match world.get_resource::<Session<G, R>>()?.levels.get(&level) {
        Some(opened) => Some(opened.shelf.clone()),
        None => plan.shelf_of(world.get_entity(level).ok()?),
    }
}

fn homeless(world: &World, entity: Entity, level: Option<Entity>) -> String {
    let entity = describe(world, entity);
    match level.map(|level| describe(world, level)) {
        None => format!(
            "{entity} has a `SaveId` and is in no level; \
             put it `InLevel`, or give the plugin a place for it with `entities`"
        ),
        Some(level) => format!(
            "{entity} is in {level}, which the save has no place for; give that a \
             `SaveLevel` whose key has the type of one of the plugin's `levels` maps"
        ),
    }
}
