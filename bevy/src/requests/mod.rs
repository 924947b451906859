//! Serves requests in order. A save is of the game that was running when it was asked for, or it
//! fails.

mod leaving;
mod outcomes;

use std::collections::VecDeque;
use std::mem;

use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use savewright::{Attachments, Error, ErrorKind, Loaded};

use crate::adopt::settle;
use crate::ages::Ages;
use crate::capture::Snapshot;
use crate::disk::Disk;
use crate::messages::save_failed;
use crate::plan::{Game, Plan, Record};
use crate::worker::{Job, Source, Worker};
use crate::{GameLoaded, SaveRequest, SaveStatus, SaveStore, on_demand, session, teardown};

const RETRY_FRAMES: u32 = 600;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Moment {
    /// Before the state transitions, or before the game's logic.
    Early,
    /// `OnExit` has run.
    AfterExits,
    End,
    /// The end of the last frame.
    Exit,
}

/// The change of game that is under way.
enum Change<G> {
    Reading,
    Loaded(Option<String>, Box<Loaded<G>>),
    NewGame,
    Close,
}

#[derive(Resource)]
pub(crate) struct Requests<G: Game> {
    disk: Disk<G>,
    cursor: MessageCursor<SaveRequest>,
    queue: VecDeque<SaveRequest>,
    /// Saves of the running game that wait for their moment: the slot, and whether to replace it.
    saves: Vec<(String, bool)>,
    wants_autosave: bool,
    attachments: Attachments,
    autosaves_on_exit: bool,
    is_safe: bool,
    /// Whether it was safe before this frame's state transition, if there was one.
    was_safe: Option<bool>,
    /// Frames until a periodic autosave that could not be captured is tried again.
    pause: u32,
    /// Frames until the next standby snapshot.
    standby_pause: u32,
    /// Whether a save or a change of slots may be under way.
    is_writing: bool,
    /// Whether the store may not be open yet.
    is_opening: bool,
    change: Option<Change<G>>,
}

impl<G: Game> Requests<G> {
    pub(crate) fn new(worker: Worker<G>, autosaves_on_exit: bool) -> Self {
        let (disk, is_opening) = (Disk::new(worker), !crate::host::CAN_WAIT);
        if is_opening {
            disk.start(Job::Flush);
        }
        Self {
            disk,
            cursor: MessageCursor::default(),
            queue: VecDeque::new(),
            saves: Vec::new(),
            wants_autosave: false,
            attachments: Attachments::new(),
            autosaves_on_exit,
            is_safe: true,
            was_safe: None,
            pause: 0,
            standby_pause: 0,
            is_writing: false,
            is_opening,
            change: None,
        }
    }

    pub(crate) fn read(&mut self, world: &World) {
        self.queue.extend(self.cursor.read(world.resource()).cloned());
    }

    pub(crate) fn has_unserved(&self) -> bool {
        !self.queue.is_empty()
    }

    /// Whether such a request waits, even if it has not been read yet.
    pub(crate) fn has(&self, world: &World, test: fn(&SaveRequest) -> bool) -> bool {
        let mut cursor = self.cursor.clone();
        let messages = world.get_resource::<Messages<SaveRequest>>();
        self.queue.iter().any(test) || messages.is_some_and(|all| cursor.read(all).any(test))
    }

    pub(crate) fn note_transition(&mut self) {
        self.was_safe = Some(self.is_safe);
    }

    pub(crate) fn has_transition(&self) -> bool {
        self.was_safe.is_some()
    }

    pub(crate) fn serve<R: Record>(&mut self, world: &mut World, moment: Moment, is_safe: bool) {
        let was_safe = self.was_safe.unwrap_or(self.is_safe);
        self.is_safe = if moment == Moment::AfterExits { was_safe } else { is_safe };
        loop {
            self.admit_saves();
            if self.change.is_none() && !world.resource::<SaveStatus>().is_playing {
                self.cancel(world, "no game is running; ask for `NewGame` or a load first");
            } else if self.change.is_none() && !self.serve_saves::<R>(world, moment, was_safe) {
                return;
            }
            if !self.admit_other::<R>(world) {
                return;
            }
        }
    }

    /// `false` if they wait for a level that is being read. What follows them then waits too.
    fn serve_saves<R: Record>(
        &mut self,
        world: &mut World,
        moment: Moment,
        was_safe: bool,
    ) -> bool {
        let is_ending =
            moment == Moment::Exit || self.queue.front().is_some_and(SaveRequest::closes);
        let is_on_exit = moment == Moment::AfterExits;
        let is_before = (is_ending || is_on_exit || self.has(world, SaveRequest::closes))
            && (self.has_transition() || teardown::has_begun::<G, R>(world));
        if self.wants_autosave || !self.saves.is_empty() || is_ending {
            // A level that has just been spawned may have to be read first.
            settle::<G, R>(world);
        }
        on_demand::start::<G, R>(world, &self.disk);
        let has_snapshot = is_before && teardown::has_begun::<G, R>(world);
        if !has_snapshot && on_demand::is_reading::<G, R>(world) {
            return false;
        }
        if !(if is_before { was_safe } else { self.is_safe }) {
            return true;
        }
        self.wants_autosave |= is_ending && self.autosaves_on_exit;
        if moment == Moment::End {
            self.pause = self.pause.saturating_sub(1);
            let is_due = self.pause == 0 && self.disk.if_idle(Worker::wants_snapshot) == Some(true);
            self.wants_autosave |= is_due;
        }
        let autosave = mem::take(&mut self.wants_autosave).then_some(None);
        let mut saves = mem::take(&mut self.saves);
        saves.dedup();
        for target in autosave.into_iter().chain(saves.into_iter().map(Some)) {
            let before = is_before.then(|| teardown::snapshot::<G, R>(world, is_on_exit)).flatten();
            let snapshot = before.unwrap_or_else(|| Snapshot::take::<R>(world));
            self.write::<R>(world, snapshot, target);
        }
        true
    }

    fn write<R: Record>(
        &mut self,
        world: &mut World,
        snapshot: Snapshot<G>,
        target: Option<(String, bool)>,
    ) {
        let (game, attachments) = (snapshot.report::<R>(world), self.attachments::<R>(world));
        self.pause = if game.is_err() { RETRY_FRAMES } else { 0 };
        let job = match (game, target) {
            (Ok(game), None) => Job::Autosave(game, attachments),
            (Ok(game), Some((slot, replace))) => Job::Save { slot, replace, game, attachments },
            (Err(error), target) => return save_failed(world, target.map(|own| own.0), error),
        };
        // It is older than this save, and must not be written after it.
        self.disk.set_standby(None);
        self.disk.start(job);
        self.is_writing = true;
    }

    fn attachments<R: Record>(&self, world: &mut World) -> Attachments {
        let mut attachments = self.attachments.clone();
        session::session::<G, R>(world).ages.attach::<G>(&mut attachments);
        attachments
    }

    fn admit_saves(&mut self) {
        // Until a load has ended, nobody knows which game is meant. Otherwise it is the next one.
        while !matches!(self.change, Some(Change::NewGame | Change::Close))
            && self.queue.front().cloned().is_some_and(|request| self.hold(&request))
        {
            self.queue.pop_front();
        }
    }

    /// `false` if the request is no part of a save.
    fn hold(&mut self, request: &SaveRequest) -> bool {
        match request {
            SaveRequest::Save(slot) => self.saves.push((slot.clone(), false)),
            SaveRequest::Replace(slot) => self.saves.push((slot.clone(), true)),
            SaveRequest::Autosave => self.wants_autosave = true,
            SaveRequest::Attach { name, bytes } => {
                self.attachments.insert(name.clone(), bytes.clone());
            }
            _ => return false,
        }
        true
    }

    fn admit_other<R: Record>(&mut self, world: &mut World) -> bool {
        let load = |source| (Job::Load(source), Some(Change::Reading));
        let (job, change) = match self.queue.front().filter(|_| self.change.is_none()).cloned() {
            Some(SaveRequest::Load(slot)) => load(Source::Slot(slot)),
            Some(SaveRequest::LoadAutosave) => load(Source::Autosave),
            Some(SaveRequest::Continue) => load(Source::Latest),
            Some(SaveRequest::LoadKept(kept)) => load(Source::Kept(kept)),
            Some(SaveRequest::NewGame) => (Job::NewGame, Some(Change::NewGame)),
            Some(SaveRequest::Close) => (Job::Flush, Some(Change::Close)),
            Some(SaveRequest::UseStore(store)) => {
                let store = (*store).clone();
                world.insert_resource(SaveStore::new(Plan::<G, R>::of(world).adapt(store.clone())));
                self.is_opening = true;
                (Job::UseStore(store), Some(Change::Close))
            }
            Some(SaveRequest::UseRing(name)) => (Job::UseRing(name), None),
            Some(SaveRequest::Delete(slot)) => (Job::Delete(slot), None),
            Some(SaveRequest::Rename { from, to }) => (Job::Rename(from, to), None),
            _ => return false,
        };
        if self.queue.pop_front().is_some_and(|request| request.closes()) {
            // It is still there if the game ended when it was not safe to save.
            self.is_writing |= self.disk.write_standby();
        }
        self.is_writing |= matches!(job, Job::Delete(_) | Job::Rename(..));
        self.disk.set_standby(None);
        self.disk.start(job);
        self.change = change;
        true
    }

    fn cancel(&mut self, world: &mut World, why: &str) {
        let autosave = mem::take(&mut self.wants_autosave).then_some(None);
        for slot in self.saves.drain(..).map(|(slot, _)| Some(slot)).chain(autosave) {
            save_failed(world, slot, Error::new(ErrorKind::Cancelled, why));
        }
    }

    pub(crate) fn change_game<R: Record>(&mut self, world: &mut World) {
        if matches!(self.change, Some(Change::Loaded(..))) {
            self.admit_saves();
        }
        let Some(change) = self.change.take_if(|change| !matches!(change, Change::Reading)) else {
            return;
        };
        self.cancel(world, "the game was replaced or closed before it could be saved");
        self.attachments.clear();
        (self.was_safe, self.standby_pause) = (None, 0);
        match change {
            Change::Loaded(slot, loaded) => {
                let Loaded { value, header, mut attachments, warnings, .. } = *loaded;
                warnings.iter().for_each(|warning| log::warn!("{warning}"));
                let (ages, header) = (Ages::take(&mut attachments), Some(header));
                let loaded = GameLoaded { slot, header, attachments, warnings };
                session::begin::<G, R>(world, value, ages, loaded);
            }
            Change::NewGame => {
                let game =
                    Plan::<G, R>::of(world).new_game.map_or_else(G::default, |new| new(world));
                session::begin::<G, R>(world, game, Ages::default(), GameLoaded::default());
            }
            Change::Close | Change::Reading => session::close::<G, R>(world),
        }
    }
}
