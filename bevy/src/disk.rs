//! The queue of reads and writes. Jobs run one at a time, in order, so a load sees every save that
//! was captured before it.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::host::{self, OnHide};
use crate::plan::Game;
use crate::worker::{Done, Job, PATIENCE, Worker};

pub(crate) struct Disk<G: Game> {
    shared: Arc<Shared<G>>,
    _on_hide: OnHide,
}

struct Shared<G: Game> {
    state: Mutex<State<G>>,
    has_done: Condvar,
}

struct State<G: Game> {
    jobs: VecDeque<Job<G>>,
    done: VecDeque<Done<G>>,
    /// `None` while a job has it.
    worker: Option<Worker<G>>,
    is_working: bool,
    /// The autosave to write if the game ends with no further frame.
    standby: Option<Job<G>>,
}

impl<G: Game> Disk<G> {
    pub(crate) fn new(worker: Worker<G>) -> Self {
        let (jobs, done) = Default::default();
        let state = State { jobs, done, worker: Some(worker), is_working: false, standby: None };
        let shared = Arc::new(Shared { state: Mutex::new(state), has_done: Condvar::new() });
        let hidden = shared.clone();
        Self { shared, _on_hide: OnHide::new(move || _ = hidden.write_standby()) }
    }

    pub(crate) fn start(&self, job: Job<G>) {
        self.shared.start(job);
    }

    pub(crate) fn set_standby(&self, autosave: Option<Job<G>>) {
        self.shared.state().standby = autosave;
    }

    /// Writes it now, with all that waits. Returns whether there was one.
    pub(crate) fn write_standby(&self) -> bool {
        self.shared.write_standby()
    }

    /// The next job that has ended, or ends within `wait`.
    pub(crate) fn next_done(&self, wait: Duration) -> Option<Done<G>> {
        let mut state = self.shared.state();
        if host::CAN_WAIT && !wait.is_zero() {
            let is_waiting = |state: &mut State<G>| state.is_working && state.done.is_empty();
            let waited = self.shared.has_done.wait_timeout_while(state, wait, is_waiting);
            state = waited.unwrap_or_else(PoisonError::into_inner).0;
        }
        state.done.pop_front()
    }

    /// `None` while any job has not been reported.
    pub(crate) fn if_idle<T>(&self, ask: impl FnOnce(&mut Worker<G>) -> T) -> Option<T> {
        let mut state = self.shared.state();
        let is_idle = !state.is_working && state.done.is_empty();
        state.worker.as_mut().filter(|_| is_idle).map(ask)
    }
}

/// For an app that is dropped without an exit. On Cmd+Q, Bevy clears the world and runs no frame.
impl<G: Game> Drop for Disk<G> {
    fn drop(&mut self) {
        self.write_standby();
        while let Some(done) = self.next_done(PATIENCE) {
            if let Done::Save(slot, Err(error)) = done {
                log::error!("cannot save {slot:?}: {error}");
            }
        }
    }
}

impl<G: Game> Shared<G> {
    fn state(&self) -> MutexGuard<'_, State<G>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn write_standby(self: &Arc<Self>) -> bool {
        let standby = self.state().standby.take();
        let has_one = standby.is_some();
        standby.into_iter().chain([Job::Flush]).for_each(|job| self.start(job));
        has_one
    }

    fn start(self: &Arc<Self>, job: Job<G>) {
        let mut state = self.state();
        state.jobs.push_back(job);
        if !std::mem::replace(&mut state.is_working, true) {
            drop(state);
            let shared = self.clone();
            host::spawn(move || shared.clone().work());
        }
    }

    async fn work(self: Arc<Self>) {
        let Some(mut worker) = self.state().worker.take() else { return };
        let mut done = None;
        loop {
            let job = {
                let mut state = self.state();
                state.done.extend(done);
                self.has_done.notify_all();
                let Some(job) = state.jobs.pop_front() else {
                    (state.worker, state.is_working) = (Some(worker), false);
                    return;
                };
                job
            };
            done = Some(worker.run(job).await);
        }
    }
}
