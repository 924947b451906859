//! Tells the game how its requests ended.

use std::time::Duration;

use bevy_ecs::prelude::*;
use savewright::{AutosaveOutcome, Warning, WarningKind, Warnings};

use super::{Change, Requests};
use crate::messages::save_failed;
use crate::plan::{Game, Record};
use crate::worker::{Done, PATIENCE, Worker};
use crate::{GameSaved, LoadFailed, SaveRequest, SaveStatus, SlotsChanged, on_demand, teardown};

impl<G: Game> Requests<G> {
    /// Reports the jobs that have ended, or with `waits` all that were started.
    pub(crate) fn collect<R: Record>(&mut self, world: &mut World, waits: bool) {
        while let Some(done) = self.disk.next_done(if waits { PATIENCE } else { Duration::ZERO }) {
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
                Done::Fetch(level, result) => on_demand::finish::<G, R>(world, level, result),
                Done::Autosave(Ok(())) | Done::Other => {}
            }
        }
    }

    pub(crate) fn end_frame<R: Record>(&mut self, world: &mut World) {
        if !self.has(world, SaveRequest::closes) {
            self.was_safe = None;
            teardown::forget::<G, R>(world);
        }
        let polled = self.disk.if_idle(Worker::poll);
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

/// Nothing shows whether a message is read, so what the player may lose by goes to the log too.
fn logged(warnings: Warnings) -> Vec<Warning> {
    let is_grave = |kind| matches!(kind, WarningKind::Mended | WarningKind::NotPersistent);
    warnings.iter().filter(|each| is_grave(each.kind)).for_each(|each| log::warn!("{each}"));
    warnings.into()
}
