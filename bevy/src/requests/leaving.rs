//! The ways in which an app ends: an exit, a phone's suspend, and with no warning at all.

use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_platform::time::Instant;

use super::{Moment, Requests};
use crate::capture::Snapshot;
use crate::plan::{Game, Record};
use crate::worker::Job;
use crate::{SaveStatus, host, on_demand};

/// A standby snapshot that takes this long is taken in each frame. One that takes ten times as
/// long is taken in every hundredth.
const STANDBY_TIME: Duration = Duration::from_micros(500);
const MAX_STANDBY_FRAMES: u32 = 600;

impl<G: Game> Requests<G> {
    /// Writes all that can still be written, and waits for it.
    pub(crate) fn exit<R: Record>(&mut self, world: &mut World, is_safe: bool) {
        self.serve_last::<R>(world, is_safe);
        while let Some(request) = self.queue.pop_front() {
            self.hold(&request);
        }
        self.cancel(world, "the app exited before it was safe to save");
        self.finish::<R>(world);
    }

    /// The system may end a suspended app without another frame.
    pub(crate) fn suspend<R: Record>(&mut self, world: &mut World, is_safe: bool) {
        self.serve_last::<R>(world, is_safe);
        self.finish::<R>(world);
    }

    /// Keeps a recent snapshot for an end that runs no frame: Cmd+Q, or a tab that is closed.
    pub(crate) fn refresh_standby<R: Record>(&mut self, world: &mut World, is_urgent: bool) {
        self.standby_pause = self.standby_pause.saturating_sub(1);
        let is_playing = world.resource::<SaveStatus>().is_playing && self.change.is_none();
        let is_due = self.autosaves_on_exit && (is_urgent || self.standby_pause == 0);
        if !is_due || !is_playing || !self.is_safe || on_demand::is_reading::<G, R>(world) {
            return;
        }
        let start = Instant::now();
        if let Ok(game) = Snapshot::take::<R>(world).game {
            self.disk.set_standby(Some(Job::Autosave(game, self.attachments::<R>(world))));
        }
        let frames = start.elapsed().div_duration_f32(STANDBY_TIME).powi(2) as u32;
        self.standby_pause = frames.min(MAX_STANDBY_FRAMES);
    }

    fn serve_last<R: Record>(&mut self, world: &mut World, is_safe: bool) {
        // A load that fails leaves the running game, whose saves may then go ahead.
        self.collect::<R>(world, true);
        if self.change.is_none() {
            on_demand::start::<G, R>(world, &self.disk);
            self.collect::<R>(world, true);
        }
        self.serve::<R>(world, Moment::Exit, is_safe);
    }

    fn finish<R: Record>(&mut self, world: &mut World) {
        self.disk.write_standby();
        self.collect::<R>(world, true);
        if host::CAN_WAIT && self.disk.if_idle(|_| ()).is_none() {
            log::error!("the app stops while a save is still being written");
        }
    }
}
