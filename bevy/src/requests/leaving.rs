//! The ways in which an app ends: an exit, a phone's suspend, and with no warning at all.

use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_platform::time::Instant;

use super::{Moment, Requests};
use crate::SaveStatus;
use crate::io::{CAN_WAIT, Done, Job, TIMEOUT};
use crate::mapping::{Game, Record};
use crate::transfer::{capture, on_demand};

/// A standby snapshot that takes this long is taken in each frame. One that takes ten times as
/// long is taken in every hundredth.
const STANDBY_TIME: Duration = Duration::from_micros(500);
const MAX_STANDBY_FRAMES: u32 = 600;

impl<G: Game, R: Record> Requests<G, R> {
    /// Writes all that can still be written, and waits for it.
    pub(crate) fn exit(&mut self, world: &mut World) {
        self.serve_last(world);
        while let Some(request) = self.queue.pop_front() {
            self.note_save(request);
        }
        self.cancel(world, "the app exited before it was safe to save");
        self.finish(world);
    }

    /// Writes all that is safe to write, since the system may end a suspended app with no more frames.
    pub(crate) fn suspend(&mut self, world: &mut World) {
        self.serve_last(world);
        self.finish(world);
    }

    /// Keeps a recent snapshot for an end that runs no frame: Cmd+Q, or a tab that is closed.
    pub(crate) fn refresh_standby(&mut self, world: &mut World, is_urgent: bool) {
        self.standby_pause = self.standby_pause.saturating_sub(1);
        let is_playing = world.resource::<SaveStatus>().is_playing && self.change.is_none();
        let is_due = self.config.autosaves_on_exit && (is_urgent || self.standby_pause == 0);
        if !is_due || !is_playing || !self.is_safe || on_demand::is_reading::<G, R>(world) {
            return;
        }
        let start = Instant::now();
        if let Ok(game) = capture::snapshot::<G, R>(world).game {
            self.jobs.set_standby(Some(Job::Autosave(game, self.attachments(world))));
        }
        let frames = start.elapsed().div_duration_f32(STANDBY_TIME).powi(2) as u32;
        self.standby_pause = frames.min(MAX_STANDBY_FRAMES);
    }

    fn serve_last(&mut self, world: &mut World) {
        // A load that fails leaves the running game, whose saves may then go ahead.
        self.collect(world, true);
        if self.change.is_none() {
            self.start_reads(world);
            self.collect(world, true);
        }
        self.serve(world, Moment::LastFrame);
    }

    fn finish(&mut self, world: &mut World) {
        self.jobs.write_standby();
        self.collect(world, true);
        if CAN_WAIT && self.jobs.if_idle(|_| ()).is_none() {
            log::error!("the app stops while a save is still being written");
        }
    }
}

/// Saves for an app that is dropped without an exit. On Cmd+Q, Bevy clears the world and runs no frame.
impl<G: Game, R: Record> Drop for Requests<G, R> {
    fn drop(&mut self) {
        self.jobs.write_standby();
        while let Some(done) = self.jobs.next_done(TIMEOUT) {
            if let Done::Save(slot, Err(error)) = done {
                log::error!("cannot save {slot:?}: {error}");
            }
        }
    }
}
