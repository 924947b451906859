//! Serves the game's requests in order. A save is of the game that was running when it was asked
//! for, or it fails.

mod leaving;
mod outcomes;
mod serve;
pub(crate) mod teardown;

use std::collections::VecDeque;
use std::sync::Arc;

use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use savewright::{Attachments, Loaded, ModChanges, Store};

use crate::SaveRequest;
use crate::io::{CAN_WAIT, Job, JobQueue, OnHide, Worker};
use crate::mapping::{Config, Game, Record};

/// The points in a frame at which requests are served.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Moment {
    /// Before the state transitions, or before the game's logic.
    Early,
    /// In a state transition, when the `OnExit` systems have run.
    AfterOnExit,
    EndOfFrame,
    /// The end of the last frame before an exit or a suspend.
    LastFrame,
}

/// A replacement of the running game that is under way.
enum Change<G> {
    Loading,
    Loaded(Option<String>, Box<Loaded<G>>),
    NewGame,
    Close,
}

/// Is set by a system that runs only if all the game's `safe_to_save` conditions hold.
#[derive(Resource, Default)]
pub(crate) struct IsSafe(pub(crate) bool);

#[derive(Resource)]
pub(crate) struct Requests<G: Game, R: Record> {
    config: Arc<Config<G, R>>,
    jobs: Arc<JobQueue<G, R>>,
    _on_hide: OnHide,
    cursor: MessageCursor<SaveRequest>,
    /// The requests that have been read and not served.
    queue: VecDeque<SaveRequest>,
    /// Saves of the running game that wait for their moment: the slot, and whether to replace it.
    saves: Vec<(String, bool)>,
    wants_autosave: bool,
    attachments: Attachments,
    detached_mods: ModChanges,
    change: Option<Change<G>>,
    /// Whether it was safe to save when requests were last served.
    is_safe: bool,
    /// Frames until a periodic autosave that could not be captured is tried again.
    retry_pause: u32,
    /// Frames until the next standby snapshot.
    standby_pause: u32,
    /// Whether a save or a change of slots may be under way.
    is_writing: bool,
    /// Whether the store may not be open yet.
    is_opening: bool,
}

impl<G: Game, R: Record> Requests<G, R> {
    pub(crate) fn new(config: Arc<Config<G, R>>, store: Store) -> Self {
        let jobs = JobQueue::new(Worker::new(config.clone(), store));
        let on_hide = jobs.clone();
        if !CAN_WAIT {
            // Any job opens the store.
            jobs.push(Job::Flush);
        }
        Self {
            config,
            jobs,
            _on_hide: OnHide::new(move || _ = on_hide.write_standby()),
            cursor: MessageCursor::default(),
            queue: VecDeque::new(),
            saves: Vec::new(),
            wants_autosave: false,
            attachments: Attachments::new(),
            detached_mods: ModChanges::default(),
            change: None,
            is_safe: true,
            retry_pause: 0,
            standby_pause: 0,
            is_writing: false,
            is_opening: !CAN_WAIT,
        }
    }

    /// Reads the game's new requests, and runs `act`. It does nothing while requests are being
    /// served already, as when a game runs its state transitions inside a load.
    pub(crate) fn scope(world: &mut World, act: impl FnOnce(&mut Self, &mut World)) {
        world.try_resource_scope(|world, requests: Mut<Self>| {
            let requests = requests.into_inner();
            requests.queue.extend(requests.cursor.read(world.resource()).cloned());
            act(requests, world);
        });
    }

    /// Says whether a request that passes the test is waiting, even if it has not been read yet.
    pub(crate) fn has(&self, world: &World, test: fn(&SaveRequest) -> bool) -> bool {
        let mut cursor = self.cursor.clone();
        let messages = world.get_resource::<Messages<SaveRequest>>();
        self.queue.iter().any(test) || messages.is_some_and(|all| cursor.read(all).any(test))
    }
}
