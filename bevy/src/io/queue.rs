//! The queue of reads and writes. Jobs run one at a time, in order, so a load sees every save that
//! was captured before it.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::host;
use super::worker::{Done, Job, Worker};
use crate::mapping::{Game, Record};

pub(crate) struct JobQueue<G: Game, R: Record> {
    state: Mutex<State<G, R>>,
    has_done: Condvar,
}

struct State<G: Game, R: Record> {
    jobs: VecDeque<Job<G>>,
    done: VecDeque<Done<G>>,
    /// `None` while a job has it.
    worker: Option<Worker<G, R>>,
    is_working: bool,
    /// The autosave to write if the game ends with no further frame.
    standby: Option<Job<G>>,
}

impl<G: Game, R: Record> JobQueue<G, R> {
    pub(crate) fn new(worker: Worker<G, R>) -> Arc<Self> {
        let (jobs, done) = Default::default();
        let state = State { jobs, done, worker: Some(worker), is_working: false, standby: None };
        Arc::new(Self { state: Mutex::new(state), has_done: Condvar::new() })
    }

    pub(crate) fn push(self: &Arc<Self>, job: Job<G>) {
        let mut state = self.state();
        state.jobs.push_back(job);
        if !std::mem::replace(&mut state.is_working, true) {
            drop(state);
            let queue = self.clone();
            host::spawn(move || queue.clone().work());
        }
    }

    pub(crate) fn set_standby(&self, autosave: Option<Job<G>>) {
        self.state().standby = autosave;
    }

    /// Starts to write the standby autosave and all that waits. Returns whether there was one.
    pub(crate) fn write_standby(self: &Arc<Self>) -> bool {
        let standby = self.state().standby.take();
        let has_one = standby.is_some();
        standby.into_iter().chain([Job::Flush]).for_each(|job| self.push(job));
        has_one
    }

    /// Takes the result of the next job that has ended, or ends within `wait`.
    pub(crate) fn next_done(&self, wait: Duration) -> Option<Done<G>> {
        let mut state = self.state();
        if host::CAN_WAIT && !wait.is_zero() {
            let is_waiting = |state: &mut State<G, R>| state.is_working && state.done.is_empty();
            let waited = self.has_done.wait_timeout_while(state, wait, is_waiting);
            state = waited.unwrap_or_else(PoisonError::into_inner).0;
        }
        state.done.pop_front()
    }

    /// Asks the worker something, unless a job is running or its result has not been taken.
    pub(crate) fn if_idle<T>(&self, ask: impl FnOnce(&mut Worker<G, R>) -> T) -> Option<T> {
        let mut state = self.state();
        let is_idle = !state.is_working && state.done.is_empty();
        state.worker.as_mut().filter(|_| is_idle).map(ask)
    }

    fn state(&self) -> MutexGuard<'_, State<G, R>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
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
