//! Turns requests into jobs, and replaces the world when a load has ended.

use std::mem;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use savewright::{Error, ErrorKind, Loaded, ModChanges};

use super::{Change, IsSafe, Moment, Requests, teardown};
use crate::io::{Attached, Job, Worker};
use crate::mapping::{Game, ModLines, Record};
use crate::messages::save_failed;
use crate::schedules::Frame;
use crate::state::{RunningGame, Snapshot, running};
use crate::transfer::{capture, on_demand, replace, restore_new_entities};
use crate::{GameLoaded, SaveRequest, SaveStatus, SaveStore};

const RETRY_FRAMES: u32 = 600;

/// What becomes of the saves that wait.
enum Verdict {
    /// A level is being read. The saves wait, and so do all later requests.
    WaitForLevel,
    /// The saves wait, and later requests go ahead.
    WaitUntilSafe,
    SaveWorldNow,
    SaveWorldBeforeTeardown,
}

impl<G: Game, R: Record> Requests<G, R> {
    /// Serves requests in order, until one has to wait.
    pub(crate) fn serve(&mut self, world: &mut World, moment: Moment) {
        let game = world.get_resource::<RunningGame<G, R>>();
        let was_safe = game.and_then(|game| game.teardown.was_safe).unwrap_or(self.is_safe);
        // Halfway through a transition, the game's conditions see the new state and the old world.
        self.is_safe = if moment == Moment::AfterOnExit { was_safe } else { is_safe(world) };
        loop {
            self.take_saves();
            if self.change.is_some() {
                return;
            } else if !world.resource::<SaveStatus>().is_playing {
                self.cancel(world, "no game is running; ask for `NewGame` or a load first");
            } else if !self.serve_saves(world, moment, was_safe) {
                return;
            }
            let Some(request) = self.queue.pop_front() else { return };
            self.serve_other(world, request);
        }
    }

    /// Writes the saves that wait, if it may. Returns whether later requests may go ahead.
    fn serve_saves(&mut self, world: &mut World, moment: Moment, was_safe: bool) -> bool {
        let is_ending =
            moment == Moment::LastFrame || self.queue.front().is_some_and(SaveRequest::closes);
        if self.wants_autosave || !self.saves.is_empty() || is_ending {
            // A level that has just been spawned may have to be read first.
            restore_new_entities::<G, R>(world);
        }
        self.start_reads(world);
        let snapshot = match self.judge(world, moment, was_safe) {
            Verdict::WaitForLevel => return false,
            Verdict::WaitUntilSafe => return true,
            Verdict::SaveWorldNow => |world: &mut World, _| capture::snapshot::<G, R>(world),
            Verdict::SaveWorldBeforeTeardown => teardown::snapshot::<G, R>,
        };
        self.wants_autosave |= is_ending && self.config.autosaves_on_exit;
        if moment == Moment::EndOfFrame {
            self.retry_pause = self.retry_pause.saturating_sub(1);
            self.wants_autosave |=
                self.retry_pause == 0 && self.jobs.if_idle(Worker::wants_snapshot) == Some(true);
        }
        let autosave = mem::take(&mut self.wants_autosave).then_some(None);
        let mut saves = mem::take(&mut self.saves);
        saves.dedup();
        for target in autosave.into_iter().chain(saves.into_iter().map(Some)) {
            let snapshot = snapshot(world, moment);
            self.write(world, snapshot, target);
        }
        true
    }

    /// A save on the way out of a game looks back. It is of the world before the teardown, and goes
    /// ahead if it `was_safe` then. Any other save is of the world as it is now.
    fn judge(&self, world: &World, moment: Moment, was_safe: bool) -> Verdict {
        let is_leaving = matches!(moment, Moment::AfterOnExit | Moment::LastFrame)
            || self.has(world, SaveRequest::closes);
        let teardown = is_leaving.then(|| &world.resource::<RunningGame<G, R>>().teardown);
        if teardown.is_some_and(|teardown| teardown.snapshot.is_some()) {
            if was_safe { Verdict::SaveWorldBeforeTeardown } else { Verdict::WaitUntilSafe }
        } else if on_demand::is_reading::<G, R>(world) {
            Verdict::WaitForLevel
        } else if teardown.and_then(|teardown| teardown.was_safe).unwrap_or(self.is_safe) {
            Verdict::SaveWorldNow
        } else {
            Verdict::WaitUntilSafe
        }
    }

    /// Writes a snapshot into a slot, or as an autosave if there is no `target`.
    fn write(&mut self, world: &mut World, snapshot: Snapshot<G>, target: Option<(String, bool)>) {
        let (game, attachments) =
            (capture::check::<G, R>(world, snapshot), self.attachments(world));
        self.retry_pause = if game.is_err() { RETRY_FRAMES } else { 0 };
        let job = match (game, target) {
            (Ok(game), None) => Job::Autosave(game, attachments),
            (Ok(game), Some((slot, replace))) => Job::Save(slot, replace, game, attachments),
            (Err(error), target) => return save_failed(world, target.map(|own| own.0), error),
        };
        // The standby snapshot is older than this save, and must not be written after it.
        self.jobs.set_standby(None);
        self.jobs.push(job);
        self.is_writing = true;
    }

    pub(super) fn attachments(&self, world: &mut World) -> Attached {
        let mut attachments = self.attachments.clone();
        running::<G, R>(world).old_records.attach::<G>(&mut attachments);
        let mut mods = self.detached_mods.clone();
        mods.append(ModLines::captured(world));
        (attachments, mods)
    }

    /// Starts to read the levels that have asked for their records.
    pub(super) fn start_reads(&self, world: &mut World) {
        let Some(mut game) = world.get_resource_mut::<RunningGame<G, R>>() else { return };
        for (level, read) in game.reads.unsent.drain(..) {
            self.jobs.push(Job::ReadLevel(level, read));
        }
    }

    /// Takes the saves from the front of the queue, unless they are meant for the next game.
    fn take_saves(&mut self) {
        // A load may fail, so saves behind it count as this game's until it has succeeded.
        while !matches!(self.change, Some(Change::NewGame | Change::Close))
            && self.queue.front().cloned().is_some_and(|request| self.note_save(request))
        {
            self.queue.pop_front();
        }
    }

    /// Notes a request for a save or an attachment. Returns `false` for any other request.
    pub(super) fn note_save(&mut self, request: SaveRequest) -> bool {
        match request {
            SaveRequest::Save(slot) => self.saves.push((slot, false)),
            SaveRequest::Replace(slot) => self.saves.push((slot, true)),
            SaveRequest::Autosave => self.wants_autosave = true,
            SaveRequest::Attach { name, bytes } => _ = self.attachments.insert(name, bytes),
            SaveRequest::DetachMod(name) => self.detached_mods.append(ModChanges::detaching(name)),
            _ => return false,
        }
        true
    }

    /// Starts the job for a request that is no save.
    fn serve_other(&mut self, world: &mut World, request: SaveRequest) {
        self.change = match request {
            SaveRequest::NewGame => Some(Change::NewGame),
            _ if request.closes() => Some(Change::Close),
            _ => request.loads().then_some(Change::Loading),
        };
        if let SaveRequest::UseStore(store) = &request {
            world.insert_resource(SaveStore(Arc::new(self.config.adapt((**store).clone()))));
            self.is_opening = true;
        }
        if request.closes() {
            // There is still a standby snapshot if the game ended when it was not safe to save.
            self.is_writing |= self.jobs.write_standby();
        }
        self.is_writing |= matches!(request, SaveRequest::Delete(_) | SaveRequest::Rename { .. });
        self.jobs.set_standby(None);
        self.jobs.push(Job::Request(request));
    }

    /// Fails all the saves that wait.
    pub(super) fn cancel(&mut self, world: &mut World, why: &str) {
        let autosave = mem::take(&mut self.wants_autosave).then_some(None);
        for slot in self.saves.drain(..).map(|(slot, _)| Some(slot)).chain(autosave) {
            save_failed(world, slot, Error::new(ErrorKind::Cancelled, why));
        }
    }

    /// Replaces or closes the running game, if a request for that is ready.
    pub(crate) fn change_game(&mut self, world: &mut World) {
        if matches!(self.change, Some(Change::Loaded(..))) {
            self.take_saves();
        }
        let Some(change) = self.change.take_if(|change| !matches!(change, Change::Loading)) else {
            return;
        };
        self.cancel(world, "the game was replaced or closed before it could be saved");
        self.attachments.clear();
        self.detached_mods = ModChanges::default();
        self.standby_pause = 0;
        match change {
            Change::Loaded(slot, loaded) => {
                let Loaded { value, header, attachments, mods, warnings, .. } = *loaded;
                warnings.iter().for_each(|warning| log::warn!("{warning}"));
                let loaded = GameLoaded { slot, header: Some(header), attachments, mods, warnings };
                replace::start_game::<G, R>(world, value, loaded);
            }
            Change::NewGame => {
                let game = self.config.new_game.map_or_else(G::default, |new| new(world));
                replace::start_game::<G, R>(world, game, GameLoaded::default());
            }
            Change::Close | Change::Loading => replace::close_game::<G, R>(world),
        }
    }
}

fn is_safe(world: &mut World) -> bool {
    world.run_schedule(Frame::Safe);
    mem::take(&mut world.resource_mut::<IsSafe>().0)
}
