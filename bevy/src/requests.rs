//! Serves requests in order. A save is of the game that was running when it was asked for, or it
//! fails.

use std::collections::VecDeque;
use std::mem;
use std::time::Duration;

use bevy_app::AppExit;
use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use savewright::{Attachments, AutosaveOutcome, Error, ErrorKind, Loaded};

use crate::disk::{Disk, Done, Job, PATIENCE};
use crate::messages::save_failed;
use crate::plan::{Game, Plan, Record};
use crate::{GameLoaded, GameSaved, LoadFailed, SaveRequest, SaveStatus};
use crate::{capture, on_demand, restore, session};

const RETRY_FRAMES: u32 = 600;

/// Whether the game's conditions hold in this frame.
#[derive(Resource, Default)]
pub(crate) struct IsSafe(pub(crate) bool);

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
    exits: MessageCursor<AppExit>,
    queue: VecDeque<SaveRequest>,
    /// Saves of the running game that wait for their moment: the slot, and whether to replace it.
    saves: Vec<(String, bool)>,
    wants_autosave: bool,
    attachments: Attachments,
    autosaves_on_exit: bool,
    /// Frames until a periodic autosave that could not be captured is tried again.
    pause: u32,
    /// How many snapshots the disk has not answered.
    writing: usize,
    change: Option<Change<G>>,
}

pub(crate) fn start_frame<G: Game, R: Record>(world: &mut World) {
    world.resource_scope(|world, mut requests: Mut<Requests<G>>| {
        requests.collect::<R>(world, Duration::ZERO);
        requests.read(world);
        if requests.saves.is_empty() && !requests.wants_autosave {
            requests.admit_change();
        }
        requests.change_game::<R>(world);
    });
    restore::settle::<G, R>(world);
}

pub(crate) fn end_frame<G: Game, R: Record>(world: &mut World) {
    restore::settle::<G, R>(world);
    let is_safe = mem::take(&mut world.resource_mut::<IsSafe>().0);
    world.resource_scope(|world, requests: Mut<Requests<G>>| {
        let requests = requests.into_inner();
        requests.read(world);
        let exits = world.get_resource::<Messages<AppExit>>();
        if exits.is_some_and(|exits| requests.exits.read(exits).count() > 0) {
            requests.exit::<R>(world, is_safe);
        } else {
            requests.serve::<R>(world, is_safe);
        }
        requests.poll_autosave::<R>(world);
    });
}

impl<G: Game> Requests<G> {
    pub(crate) fn new(disk: Disk<G>, autosaves_on_exit: bool) -> Self {
        let (cursor, exits, queue, saves, wants_autosave, writing, change) = Default::default();
        Self {
            disk,
            pause: 0,
            attachments: Attachments::new(),
            cursor,
            exits,
            queue,
            saves,
            wants_autosave,
            autosaves_on_exit,
            writing,
            change,
        }
    }

    fn read(&mut self, world: &World) {
        self.queue.extend(self.cursor.read(world.resource()).cloned());
    }

    fn serve<R: Record>(&mut self, world: &mut World, is_safe: bool) {
        loop {
            self.admit_saves();
            if self.change.is_none() {
                on_demand::start::<G, R>(world, &mut self.disk);
            }
            // A save waits for the levels that are being read, and what follows it waits too.
            if self.change.is_none() && on_demand::is_reading::<G, R>(world) {
                return;
            }
            if self.change.is_none() && !world.resource::<SaveStatus>().is_playing {
                self.cancel(world, "no game is running; ask for `NewGame` or a load first");
            } else if self.change.is_none() && is_safe {
                self.save::<R>(world);
            }
            if !self.admit_change() {
                return;
            }
        }
    }

    fn admit_saves(&mut self) {
        // Until a load has ended, nobody knows which game is meant. Otherwise it is the next one.
        while !matches!(self.change, Some(Change::NewGame | Change::Close))
            && self.queue.front().cloned().is_some_and(|request| self.hold(&request))
        {
            self.queue.pop_front();
        }
    }

    /// `false` if the request is for another game.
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

    fn admit_change(&mut self) -> bool {
        let (job, change) = match self.queue.front().filter(|_| self.change.is_none()) {
            Some(SaveRequest::Load(slot)) => (Job::Load(Some(slot.clone())), Change::Reading),
            Some(SaveRequest::LoadAutosave) => (Job::Load(None), Change::Reading),
            Some(SaveRequest::NewGame) => (Job::NewGame, Change::NewGame),
            Some(SaveRequest::Close) => (Job::Flush, Change::Close),
            _ => return false,
        };
        self.queue.pop_front();
        self.disk.start(job);
        self.change = Some(change);
        true
    }

    fn save<R: Record>(&mut self, world: &mut World) {
        self.pause = self.pause.saturating_sub(1);
        let is_due = self.pause == 0
            && self.disk.autosave().is_some_and(|autosave| autosave.wants_snapshot());
        let autosave = (mem::take(&mut self.wants_autosave) || is_due).then_some(None);
        let mut saves = mem::take(&mut self.saves);
        saves.dedup();
        for target in autosave.into_iter().chain(saves.into_iter().map(Some)) {
            let snapshot = capture::snapshot::<G, R>(world);
            self.pause = if snapshot.is_err() { RETRY_FRAMES } else { 0 };
            let attachments = self.attachments.clone();
            match (snapshot, target) {
                (Ok(game), None) => self.disk.start(Job::Autosave(game, attachments)),
                (Ok(game), Some((slot, replace))) => {
                    self.disk.start(Job::Save { slot, replace, game, attachments });
                }
                (Err(error), target) => {
                    save_failed(world, target.map(|(slot, _)| slot), error);
                    continue;
                }
            }
            self.writing += 1;
        }
    }

    fn cancel(&mut self, world: &mut World, why: &str) {
        let autosave = mem::take(&mut self.wants_autosave).then_some(None);
        for slot in self.saves.drain(..).map(|(slot, _)| Some(slot)).chain(autosave) {
            save_failed(world, slot, Error::new(ErrorKind::Cancelled, why));
        }
    }

    fn change_game<R: Record>(&mut self, world: &mut World) {
        if matches!(self.change, Some(Change::Loaded(..))) {
            self.admit_saves();
        }
        let Some(change) = self.change.take_if(|change| !matches!(change, Change::Reading)) else {
            return;
        };
        self.cancel(world, "the game was replaced or closed before it could be saved");
        self.attachments.clear();
        match change {
            Change::Loaded(slot, loaded) => {
                let Loaded { value, header, attachments, warnings, .. } = *loaded;
                warnings.iter().for_each(|warning| log::warn!("{warning}"));
                session::begin::<G, R>(
                    world,
                    value,
                    GameLoaded { slot, header: Some(header), attachments, warnings },
                );
            }
            Change::NewGame => {
                let game = (Plan::<G, R>::of(world).new_game)(world);
                session::begin::<G, R>(world, game, GameLoaded::default());
            }
            Change::Close | Change::Reading => session::close::<G, R>(world),
        }
    }

    /// Reports the jobs that have ended, waiting this long for each.
    fn collect<R: Record>(&mut self, world: &mut World, wait: Duration) {
        while let Some(done) = self.disk.next_done(wait) {
            self.writing -= usize::from(matches!(done, Done::Save(..) | Done::Autosave));
            match done {
                Done::Save(slot, Ok(saved)) => {
                    let (header, warnings) = (saved.header, logged(saved.warnings));
                    world.write_message(GameSaved { slot, is_autosave: false, header, warnings });
                }
                Done::Save(slot, Err(error)) => save_failed(world, Some(slot), error),
                Done::Load(slot, Ok(loaded)) => self.change = Some(Change::Loaded(slot, loaded)),
                Done::Load(slot, Err(error)) => {
                    self.change = None;
                    log::warn!("cannot load: {error}");
                    world.write_message(LoadFailed { slot, error });
                }
                Done::Fetch(level, result) => on_demand::finish::<G, R>(world, level, result),
                Done::Autosave | Done::Other => {}
            }
        }
    }

    fn poll_autosave<R: Record>(&mut self, world: &mut World) {
        let mut is_saving = self.writing > 0 || self.wants_autosave || !self.saves.is_empty();
        let outcomes = self.disk.autosave().map(|mut autosave| {
            // With no thread of its own, this is where it writes.
            autosave.tick(false, G::default);
            is_saving |= autosave.is_busy();
            autosave.outcomes()
        });
        is_saving |= outcomes.is_none() && world.resource::<SaveStatus>().is_saving;
        for outcome in outcomes.into_iter().flatten() {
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
        let is_loading =
            self.change.is_some() || !self.queue.is_empty() || on_demand::is_reading::<G, R>(world);
        let mut status = world.resource_mut::<SaveStatus>();
        status.set_if_neq(SaveStatus { is_saving, is_loading, ..*status });
    }

    /// Writes all that can still be written, and waits for it.
    fn exit<R: Record>(&mut self, world: &mut World, is_safe: bool) {
        // A load that fails leaves the running game, whose saves may then go ahead.
        self.collect::<R>(world, PATIENCE);
        if self.change.is_none() {
            on_demand::start::<G, R>(world, &mut self.disk);
            self.collect::<R>(world, PATIENCE);
        }
        let is_playing = world.resource::<SaveStatus>().is_playing && self.change.is_none();
        self.wants_autosave |= self.autosaves_on_exit && is_playing && is_safe;
        self.serve::<R>(world, is_safe);
        while let Some(request) = self.queue.pop_front() {
            self.hold(&request);
        }
        self.cancel(world, "the app exited before it was safe to save");
        self.disk.start(Job::Flush);
        self.collect::<R>(world, PATIENCE);
        if !self.disk.is_idle() {
            log::error!("the app exits while a save is still being written");
        }
    }
}

/// Nothing shows whether a message is read, so each mended value goes to the log too.
fn logged(warnings: savewright::Warnings) -> Vec<savewright::Warning> {
    for mend in warnings.iter().filter(|each| each.kind == savewright::WarningKind::Mended) {
        log::warn!("a save had to be mended: {mend}");
    }
    warnings.into()
}
