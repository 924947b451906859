//! Tells the game how its requests ended.

use std::time::Duration;

use bevy_ecs::prelude::*;
use savewright::{AutosaveOutcome, Warning, WarningKind, Warnings};

use super::{Change, Requests};
use crate::io::{Done, TIMEOUT, Worker};
use crate::mapping::{Game, Record};
use crate::messages::save_failed;
use crate::state::{RunningGame, Teardown};
use crate::transfer::on_demand;
use crate::{GameSaved, LoadFailed, SaveRequest, SaveStatus, SlotsChanged};

impl<G: Game, R: Record> Requests<G, R> {
    /// Reports the jobs that have ended. With `waits`, it waits for all that were started.
    pub(crate) fn collect(&mut self, world: &mut World, waits: bool) {
        while let Some(done) = self.jobs.next_done(if waits { TIMEOUT } else { Duration::ZERO }) {
            match done {
                Done::Save(slot, Ok(saved)) => {
                    let (header, warnings) = (saved.header, logged(saved.warnings));
                    world.write_message(GameSaved { slot, is_autosave: false, header, warnings });
                }
                Done::Change(_, Ok(())) => _ = world.write_message(SlotsChanged),
                Done::Save(slot, Err(error)) | Done::Change(slot, Err(error)) => {
                    save_failed(world, Some(slot), error);
                }
                Done::Autosave(Err(error)) => save_failed(world, None, error),
                Done::Load(slot, Ok(loaded)) => self.change = Some(Change::Loaded(slot, loaded)),
                Done::Load(slot, Err(error)) => {
                    self.change = None;
                    log::warn!("cannot load: {error}");
                    world.write_message(LoadFailed { slot, error });
                }
                Done::ReadLevel(level, read) => on_demand::finish_read::<G, R>(world, level, read),
                Done::Autosave(Ok(())) | Done::Other => {}
            }
        }
    }

    /// Reports what the autosave has written, and brings the [`SaveStatus`] up to date.
    pub(crate) fn end_frame(&mut self, world: &mut World) {
        if !self.has(world, SaveRequest::closes)
            && let Some(mut game) = world.get_resource_mut::<RunningGame<G, R>>()
        {
            game.teardown = Teardown::default();
        }
        let polled = self.jobs.if_idle(Worker::poll);
        self.is_writing = polled.as_ref().map_or(self.is_writing, |(_, is_busy)| *is_busy);
        let is_saving = self.is_writing || self.wants_autosave || !self.saves.is_empty();
        if polled.is_some() && std::mem::take(&mut self.is_opening) {
            world.write_message(SlotsChanged);
        }
        for outcome in polled.into_iter().flat_map(|(outcomes, _)| outcomes) {
            match outcome {
                AutosaveOutcome::Saved(saved) => {
                    let (slot, header, warnings) =
                        (saved.slot, saved.header, logged(saved.warnings));
                    world.write_message(GameSaved { slot, is_autosave: true, header, warnings });
                }
                AutosaveOutcome::Failed(error) => save_failed(world, None, error),
                _ => {}
            }
        }
        let is_loading = self.is_opening
            || self.change.is_some()
            || !self.queue.is_empty()
            || on_demand::is_reading::<G, R>(world);
        let mut status = world.resource_mut::<SaveStatus>();
        status.set_if_neq(SaveStatus { is_saving, is_loading, ..*status });
    }
}

/// Logs the warnings that may cost the player something, since the game may not read its messages.
fn logged(warnings: Warnings) -> Vec<Warning> {
    let is_grave =
        |kind| matches!(kind, WarningKind::Mended | WarningKind::Mod | WarningKind::NotPersistent);
    warnings.iter().filter(|each| is_grave(each.kind)).for_each(|each| log::warn!("{each}"));
    warnings.into()
}
