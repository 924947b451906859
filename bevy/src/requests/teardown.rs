//! Keeps the world as it was before a game began to tear it down.
//!
//! `DespawnOnExit` may act before or after the system that asks to save and close. So in a state
//! transition, or once `Close` is asked for, the first despawn takes a snapshot.
//!
//! A transition that despawns what `SpawnWorld` placed has torn the game down, whatever was asked
//! for. All that it despawned goes into the save, so that no later save lacks it.

use std::mem;

use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;

use super::{Moment, Requests};
use crate::entities::IsLevel;
use crate::mapping::{Config, Game, ModLines, Record, save_data};
use crate::state::{Captured, RunningGame, Snapshot, Teardown, running};
use crate::transfer::{capture, restore_new_entities};
use crate::{Capture, Ids, SaveId, SaveRequest};

/// Captures now what an observer cannot capture, and what `OnExit` may remove.
pub(crate) fn begin_transition<G: Game, R: Record>(world: &mut World) {
    let Some(&Requests { is_safe, .. }) = world.get_resource::<Requests<G, R>>() else { return };
    restore_new_entities::<G, R>(world);
    world.run_schedule(Capture);
    ModLines::capture(world);
    let mut game = mem::take(save_data(world));
    capture_resources::<G, R>(world, &mut game, true);
    *save_data(world) = game;
    let teardown = &mut running::<G, R>(world).teardown;
    (teardown.is_in_transition, teardown.was_safe) = (true, Some(is_safe));
}

/// Puts all that a transition despawned into the save, if the transition tore the game down.
pub(crate) fn end_transition<G: Game, R: Record>(world: &mut World) {
    let Some(mut game) = world.get_resource_mut::<RunningGame<G, R>>() else { return };
    game.teardown.is_in_transition = false;
    let mut gone = mem::take(&mut game.teardown.entities);
    gone.retain(|captured| captured.is_gone(world));
    let game = running::<G, R>(world);
    let shows_teardown = |captured: &Captured<R>| {
        game.by_spawn_world.contains_key(&captured.id)
            && !game.teardown.gone_with_parent.contains(&captured.entity)
    };
    if !gone.iter().any(shows_teardown) {
        return;
    }
    game.is_torn_down = true;
    for captured in gone {
        // An unloaded level has taken its own.
        if let Some(location) = running::<G, R>(world).location(captured.level) {
            captured.put(location.records(save_data(world)));
        }
    }
}

/// Takes the snapshot if this despawn of a level, a saved entity or a parent begins a teardown.
pub(crate) fn before_despawn<G: Game, R: Record>(world: &mut DeferredWorld, entity: Entity) {
    let Some(game) = world.get_resource::<RunningGame<G, R>>() else { return };
    let is_in_transition = game.teardown.is_in_transition;
    let has_request =
        |test| world.get_resource::<Requests<G, R>>().is_some_and(|own| own.has(world, test));
    if game.is_restoring || !(is_in_transition || has_request(SaveRequest::closes)) {
        return;
    }
    if game.teardown.snapshot.is_none() && holds_saved(world, entity) {
        let (had_request, mut entities) = (has_request(|_| true), Vec::new());
        let snapshot = capture::snapshot_as_is::<G, R>(world, |captured| {
            entities.extend(is_in_transition.then(|| captured.clone()));
        });
        let teardown = &mut world.resource_mut::<RunningGame<G, R>>().into_inner().teardown;
        (teardown.snapshot, teardown.entities) = (Some(snapshot), entities);
        (teardown.has_run_capture, teardown.had_request) = (is_in_transition, had_request);
    }
    if is_in_transition
        && world.get::<SaveId>(entity).is_some()
        && world.get::<IsLevel>(entity).is_none()
    {
        note_descendants::<G, R>(world, entity);
    }
}

/// Notes which descendants go only because `parent` does. A state's own entities go in one batch,
/// so these are the ones that are still there after it.
fn note_descendants<G: Game, R: Record>(world: &mut DeferredWorld, parent: Entity) {
    let (mut below, mut next) = (Vec::<Entity>::new(), vec![parent]);
    while let Some(each) = next.pop() {
        let children = world.get::<Children>(each).into_iter().flatten();
        next.extend(children.clone());
        below.extend(children);
    }
    world.commands().queue(move |world: &mut World| {
        below.retain(|each| world.get_entity(*each).is_ok());
        if let Some(mut game) = world.get_resource_mut::<RunningGame<G, R>>() {
            game.teardown.gone_with_parent.extend(below);
        }
    });
}

fn holds_saved(world: &World, entity: Entity) -> bool {
    let mut children = world.get::<Children>(entity).into_iter().flatten();
    world.get::<SaveId>(entity).is_some()
        || world.get::<IsLevel>(entity).is_some()
        || children.any(|child| holds_saved(world, *child))
}

/// Returns the snapshot from before the teardown, with what the observer could not capture.
pub(super) fn snapshot<G: Game, R: Record>(world: &mut World, moment: Moment) -> Snapshot<G> {
    let Teardown { ref snapshot, has_run_capture, had_request, .. } =
        running::<G, R>(world).teardown;
    let Some(mut snapshot) = snapshot.clone() else { return capture::snapshot::<G, R>(world) };
    let Ok(game) = &mut snapshot.game else { return snapshot };
    if !has_run_capture {
        mem::swap(game, save_data(world));
        world.run_schedule(Capture);
        mem::swap(game, save_data(world));
        ModLines::capture(world);
    }
    if moment == Moment::AfterOnExit && !had_request {
        // The `OnExit` system that asked for the save may have changed resources first.
        capture_resources::<G, R>(world, game, false);
        ModLines::capture(world);
    }
    snapshot
}

fn capture_resources<G: Game, R: Record>(world: &World, game: &mut G, with_links: bool) {
    let config = Config::<G, R>::of(world);
    let lines = config.resources.iter().filter(|line| with_links || !line.has_links);
    lines.for_each(|line| (line.capture)(game, &mut Ids::new(world)));
}
