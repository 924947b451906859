//! Keeps the world as it was before a game began to tear it down.
//!
//! `DespawnOnExit` may act before or after the system that asks to save and close. So in a state
//! transition, or once `Close` is asked for, the first despawn takes a snapshot.
//!
//! A transition that despawns what `SpawnWorld` placed has torn the game down, whatever was asked
//! for. All that it despawned goes into the save, so that no later save lacks it.

use std::mem;

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;

use crate::capture::{Captured, Snapshot};
use crate::level::IsLevel;
use crate::plan::{Game, Plan, Record};
use crate::requests::Requests;
use crate::session::{Session, session};
use crate::{Capture, Ids, SaveData, SaveId, SaveIndex, SaveRequest};

pub(crate) struct Teardown<G, R> {
    is_in_transition: bool,
    snapshot: Option<Snapshot<G>>,
    /// Whether [`Capture`] ran before it.
    is_complete: bool,
    /// Whether the game had made a request by then.
    was_asked: bool,
    /// In a transition: each entity, with its level.
    entities: Vec<(Entity, Option<Entity>, Captured<R>)>,
    /// Those that died only because a saved ancestor did.
    victims: EntityHashSet,
}

impl<G, R> Default for Teardown<G, R> {
    fn default() -> Self {
        Self {
            is_in_transition: false,
            snapshot: None,
            is_complete: false,
            was_asked: false,
            entities: Vec::new(),
            victims: EntityHashSet::new(),
        }
    }
}

/// Does now what an observer cannot do, and what `OnExit` may leave nothing for.
pub(crate) fn begin_transition<G: Game, R: Record>(world: &mut World) {
    world.run_schedule(Capture);
    let mut game = mem::take(&mut world.resource_mut::<SaveData<G>>().0);
    capture_resources::<G, R>(world, &mut game, true);
    world.resource_mut::<SaveData<G>>().0 = game;
    session::<G, R>(world).teardown.is_in_transition = true;
}

fn capture_resources<G: Game, R: Record>(world: &World, game: &mut G, with_links: bool) {
    let plan = Plan::<G, R>::of(world);
    let resources = plan.resources.iter().filter(|mapping| with_links || !mapping.has_links);
    resources.for_each(|mapping| (mapping.capture)(game, &mut Ids::new(world)));
}

pub(crate) fn end_transition<G: Game, R: Record>(world: &mut World) {
    let Some(mut running) = world.get_resource_mut::<Session<G, R>>() else { return };
    running.teardown.is_in_transition = false;
    let mut gone = mem::take(&mut running.teardown.entities);
    gone.retain(|(entity, _, captured)| is_gone(world, *entity, captured));
    let running = session::<G, R>(world);
    let is_sign = |(entity, _, captured): &(Entity, _, Captured<R>)| {
        running.by_spawn_world.contains_key(&captured.id)
            && !running.teardown.victims.contains(entity)
    };
    if !gone.iter().any(is_sign) {
        return;
    }
    running.is_torn_down = true;
    for (_, level, captured) in gone {
        // An unloaded level has taken its own.
        if let Some(shelf) = session::<G, R>(world).opened(level).map(|open| open.shelf.clone()) {
            captured.put(shelf.records(&mut world.resource_mut::<SaveData<G>>().0));
        }
    }
}

fn is_gone<R>(world: &World, entity: Entity, captured: &Captured<R>) -> bool {
    world.get_entity(entity).is_err() && world.resource::<SaveIndex>().owner(captured.id).is_none()
}

pub(crate) fn forget<G: Game, R: Record>(world: &mut World) {
    if let Some(mut session) = world.get_resource_mut::<Session<G, R>>() {
        session.teardown = Teardown::default();
    }
}

/// Call it before a level, a saved entity or a parent is despawned.
pub(crate) fn before_despawn<G: Game, R: Record>(world: &mut DeferredWorld, entity: Entity) {
    let Some(session) = world.get_resource::<Session<G, R>>() else { return };
    let is_in_transition = session.teardown.is_in_transition;
    let has_request =
        |test| world.get_resource::<Requests<G>>().is_some_and(|own| own.has(world, test));
    if session.is_settling || !(is_in_transition || has_request(SaveRequest::closes)) {
        return;
    }
    if session.teardown.snapshot.is_none() && holds_saved(world, entity) {
        let (was_asked, mut entities) = (has_request(|_| true), Vec::new());
        let snapshot = Some(Snapshot::as_it_is::<R>(world, |entity, level, captured| {
            entities.extend(is_in_transition.then(|| (entity, level, captured.clone())));
        }));
        let teardown = &mut world.resource_mut::<Session<G, R>>().into_inner().teardown;
        (teardown.snapshot, teardown.entities) = (snapshot, entities);
        (teardown.is_complete, teardown.was_asked) = (is_in_transition, was_asked);
    }
    if is_in_transition
        && world.get::<SaveId>(entity).is_some()
        && world.get::<IsLevel>(entity).is_none()
    {
        note_victims::<G, R>(world, entity);
    }
}

/// A state's own entities go in one batch. Those that are still there after it go with a parent.
fn note_victims<G: Game, R: Record>(world: &mut DeferredWorld, parent: Entity) {
    let (mut below, mut next) = (Vec::<Entity>::new(), vec![parent]);
    while let Some(each) = next.pop() {
        let children = world.get::<Children>(each).into_iter().flatten();
        next.extend(children.clone());
        below.extend(children);
    }
    world.commands().queue(move |world: &mut World| {
        below.retain(|each| world.get_entity(*each).is_ok());
        if let Some(mut session) = world.get_resource_mut::<Session<G, R>>() {
            session.teardown.victims.extend(below);
        }
    });
}

fn holds_saved(world: &World, entity: Entity) -> bool {
    let mut children = world.get::<Children>(entity).into_iter().flatten();
    world.get::<SaveId>(entity).is_some()
        || world.get::<IsLevel>(entity).is_some()
        || children.any(|child| holds_saved(world, *child))
}

/// Adds those of a level's entities that the same transition despawned before the level.
pub(crate) fn add_despawned<G: Game, R: Record>(
    world: &DeferredWorld,
    level: Entity,
    captured: &mut Vec<(Entity, Captured<R>)>,
) {
    let Some(session) = world.get_resource::<Session<G, R>>() else { return };
    let own = session.teardown.entities.iter().filter(|each| each.1 == Some(level));
    let gone = own.filter(|(entity, _, captured)| is_gone(world, *entity, captured));
    captured.extend(gone.map(|(entity, _, captured)| (*entity, captured.clone())));
}

pub(crate) fn has_begun<G: Game, R: Record>(world: &World) -> bool {
    world.get_resource::<Session<G, R>>().is_some_and(|own| own.teardown.snapshot.is_some())
}

/// The world before the teardown, if one has begun. `is_on_exit` is for a request from `OnExit`.
pub(crate) fn snapshot<G: Game, R: Record>(
    world: &mut World,
    is_on_exit: bool,
) -> Option<Snapshot<G>> {
    let &Teardown { ref snapshot, is_complete, was_asked, .. } = &session::<G, R>(world).teardown;
    let mut snapshot = snapshot.clone()?;
    let Ok(game) = &mut snapshot.game else { return Some(snapshot) };
    if !is_complete {
        mem::swap(game, &mut world.resource_mut::<SaveData<G>>().0);
        world.run_schedule(Capture);
        mem::swap(game, &mut world.resource_mut::<SaveData<G>>().0);
    }
    if is_on_exit && !was_asked {
        // The system that asked may have changed them first.
        capture_resources::<G, R>(world, game, false);
    }
    Some(snapshot)
}
