//! Takes jobs from the queue to the writer, on a thread of its own or on the game's.

use std::sync::{Condvar, Mutex, MutexGuard, OnceLock};
use std::thread::{self, ThreadId};
use std::time::Duration;

use super::course::Course;
use super::job::{Job, Snapshot, fold, guarded};
use super::queue::Queue;
use super::writer::{Writer, may_pass};
use super::{AutosaveOptions, AutosaveOutcome};
use crate::payload::host;
use crate::store::session::Flush;
use crate::{Error, Root, Store};

pub(crate) struct Worker<T> {
    pub(crate) options: AutosaveOptions,
    pub(crate) store: Store,
    /// Never held during I/O, or while a snapshot is made or dropped.
    state: Mutex<State<T>>,
    writer: Mutex<Writer>,
    has_work: Condvar,
    has_written: Condvar,
    /// The thread that writes, if it has one of its own.
    pub(crate) thread: OnceLock<ThreadId>,
}

pub(crate) struct State<T> {
    pub(crate) queue: Queue<T>,
    pub(crate) is_closed: bool,
}

impl<T: Root + Send> Worker<T> {
    pub(crate) fn new(store: &Store, options: AutosaveOptions) -> Self {
        let course = Course::new::<T>(store, &options);
        Self {
            store: store.clone(),
            writer: Mutex::new(Writer::new(&course, &options)),
            state: Mutex::new(State {
                queue: Queue::new(options.clone(), course),
                is_closed: false,
            }),
            options,
            has_work: Condvar::new(),
            has_written: Condvar::new(),
            thread: OnceLock::new(),
        }
    }

    pub(crate) fn state(&self) -> MutexGuard<'_, State<T>> {
        host::lock(&self.state)
    }

    /// Waits for other autosaves of its game, if that is on demand.
    pub(crate) fn flush_others(&self) -> Result<(), Error> {
        let own = self.state().queue.course.playthrough();
        let flush = |own| self.store.session.flush_autosaves::<T>(&own, (&raw const *self).cast());
        own.map_or(Ok(()), flush)
    }

    pub(crate) fn flush(&self, deadline: Duration) -> Result<(), Error> {
        self.state().queue.hurry();
        self.wake();
        // A listener runs on the thread itself.
        if self.thread.get().is_some_and(|own| *own != thread::current().id()) {
            let is_busy = |state: &mut State<T>| state.queue.is_busy();
            drop(self.has_written.wait_timeout_while(self.state(), deadline, is_busy));
        }
        self.state().queue.verdict()
    }

    pub(crate) fn wake(&self) {
        match self.thread.get() {
            Some(_) => self.has_work.notify_one(),
            None => self.work(),
        }
    }

    pub(crate) fn push(&self, snapshot: Snapshot<T>) {
        // The other autosave reports its own failure.
        let _ = self.flush_others();
        let mut state = self.state();
        state.queue.push(snapshot);
        // This bounds the memory held while the thread is stuck in a write, or where there is none.
        if state.queue.is_crowded() {
            self.fold(state);
        }
    }

    /// The thread's whole life.
    pub(crate) fn serve(&self) {
        loop {
            self.work();
            let state = self.state();
            match state.queue.delay() {
                // Freeing a large snapshot takes longer than handing one over, so it is done here.
                Some(delay) if !delay.is_zero() && state.queue.can_fold() => self.fold(state),
                Some(delay) => drop(self.has_work.wait_timeout(state, delay)),
                None if state.is_closed => return,
                None => drop(self.has_work.wait(state)),
            }
        }
    }

    /// Does all that is due.
    fn work(&self) {
        loop {
            let Some(jobs) = self.state().queue.start() else { return };
            self.write(fold(jobs, &self.store));
        }
    }

    fn fold(&self, mut state: MutexGuard<'_, State<T>>) {
        let jobs = state.queue.take();
        drop(state);
        let jobs = fold(jobs, &self.store);
        self.state().queue.put_back(jobs);
    }

    fn write(&self, mut jobs: Vec<Job<T>>) {
        let (mut writer, mut failure) = (host::lock(&self.writer), None);
        while let Some(job) = jobs.first_mut() {
            let tick = writer.accept(job);
            let result = guarded(|| writer.write(job)).flatten();
            self.state().queue.course.note_write(tick, writer.pending.clone());
            failure = result.as_ref().err().map(Error::duplicate);
            let outcome = result.unwrap_or_else(AutosaveOutcome::Failed);
            // Before the job counts as finished, so that the outcome is there when a flush returns.
            match &self.options.listener {
                Some(listener) => drop(guarded(|| listener(outcome))),
                None => self.state().queue.outcomes.push(outcome),
            }
            if failure.as_ref().is_some_and(may_pass) {
                break;
            }
            jobs.remove(0);
        }
        self.state().queue.finish(failure, jobs);
        self.has_written.notify_all();
    }
}

impl<T: Root + Send> Flush for Worker<T> {
    fn flush_game(&self, game: u64) -> Result<(), Error> {
        if self.state().queue.course.game() != game {
            return Ok(());
        }
        let flushed = self.flush(self.options.drop_deadline);
        self.state().queue.course.check_flushed::<T>(flushed, true)
    }
}
