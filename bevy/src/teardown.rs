//! Keeps the world as it was before a game began to tear it down.
//!
//! `DespawnOnExit` may act before or after the system that asks to save and close. So in a state
//! transition, or once `Close` is asked for, the first despawn takes a snapshot.

use std::mem;

use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;

use crate::capture::{Captured, Snapshot};
use crate::plan::{Game, Plan, Record};
use crate::requests::Requests;
use crate::session::{Session, session};
use crate::{Capture, Ids, SaveData, SaveIndex};

pub(crate) struct Teardown<G, R> {
    is_in_transition: bool,
    snapshot: Option<Snapshot<G>>,
    /// Whether [`Capture`] ran before it.
    is_complete: bool,
    /// In a transition: the entities of each level.
    in_levels: Vec<(Entity, Entity, Captured<R>)>,
}

impl<G, R> Default for Teardown<G, R> {
    fn default() -> Self {
        Self { is_in_transition: false, snapshot: None, is_complete: false, in_levels: Vec::new() }
    }
}

/// Does now what an observer cannot do, and what `OnExit` may leave nothing for.
pub(crate) fn begin_transition<G: Game, R: Record>(world: &mut World) {
    world.run_schedule(Capture);
    let plan = Plan::<G, R>::of(world);
    let mut game = mem::take(&mut world.resource_mut::<SaveData<G>>().0);
    plan.resources.iter().for_each(|mapping| (mapping.capture)(&mut game, &mut Ids::new(world)));
    world.resource_mut::<SaveData<G>>().0 = game;
    session::<G, R>(world).teardown.is_in_transition = true;
}

pub(crate) fn end_transition<G: Game, R: Record>(world: &mut World) {
    if let Some(mut session) = world.get_resource_mut::<Session<G, R>>() {
        (session.teardown.is_in_transition, session.teardown.in_levels) = (false, Vec::new());
    }
}

pub(crate) fn forget<G: Game, R: Record>(world: &mut World) {
    if let Some(mut session) = world.get_resource_mut::<Session<G, R>>() {
        session.teardown = Teardown::default();
    }
}

/// Call it before a saved entity or a level is despawned.
pub(crate) fn before_despawn<G: Game, R: Record>(world: &mut DeferredWorld) {
    let Some(session) = world.get_resource::<Session<G, R>>() else { return };
    let is_in_transition = session.teardown.is_in_transition;
    let is_closing =
        || world.get_resource::<Requests<G>>().is_some_and(|own| own.will_close(world));
    if session.is_settling
        || session.teardown.snapshot.is_some()
        || !(is_in_transition || is_closing())
    {
        return;
    }
    let mut in_levels = Vec::new();
    let snapshot = Some(Snapshot::as_it_is::<R>(world, |entity, level, captured| {
        let level = level.filter(|_| is_in_transition);
        in_levels.extend(level.map(|level| (level, entity, captured.clone())));
    }));
    world.resource_mut::<Session<G, R>>().teardown =
        Teardown { is_in_transition, snapshot, is_complete: is_in_transition, in_levels };
}

/// Adds those of a level's entities that the same transition despawned before the level.
pub(crate) fn add_despawned<G: Game, R: Record>(
    world: &mut DeferredWorld,
    level: Entity,
    captured: &mut Vec<(Entity, Captured<R>)>,
) {
    let all = &mut world.resource_mut::<Session<G, R>>().into_inner().teardown.in_levels;
    let own = Vec::from_iter(all.extract_if(.., |each| each.0 == level));
    let is_gone = |(_, entity, captured): &(_, Entity, Captured<R>)| {
        !world.entities().contains_spawned(*entity)
            && world.resource::<SaveIndex>().owner(captured.id).is_none()
    };
    captured.extend(own.into_iter().filter(is_gone).map(|(_, entity, own)| (entity, own)));
}

pub(crate) fn has_begun<G: Game, R: Record>(world: &World) -> bool {
    world.get_resource::<Session<G, R>>().is_some_and(|own| own.teardown.snapshot.is_some())
}

/// The world before the teardown, if one has begun.
pub(crate) fn snapshot<G: Game, R: Record>(world: &mut World) -> Option<Snapshot<G>> {
    let teardown = &session::<G, R>(world).teardown;
    let (mut snapshot, is_complete) = (teardown.snapshot.clone()?, teardown.is_complete);
    if let (Ok(game), false) = (&mut snapshot.game, is_complete) {
        mem::swap(game, &mut world.resource_mut::<SaveData<G>>().0);
        world.run_schedule(Capture);
        mem::swap(game, &mut world.resource_mut::<SaveData<G>>().0);
    }
    Some(snapshot)
}
