//! Takes jobs from the queue to the writer, on a thread of its own or on the game's.

use std::mem;
use std::sync::{Condvar, Mutex, MutexGuard, OnceLock};
use std::thread::{self, ThreadId};
use std::time::Duration;

use super::game::RunningGame;
use super::job::{Job, fold, guarded};
use super::queue::Queue;
use super::snapshot::{Pending, Spares};
use super::writer::RingWriter;
use super::{AutosaveOptions, AutosaveOutcome};
use crate::payload::host;
use crate::store::session::Flush;
use crate::{Error, ErrorKind, Root, Store};

/// The thread looks for snapshots this often. To wake it for each would at times cost the game its
/// core for milliseconds, since a woken thread may run in its waker's place.
const POLL_PERIOD: Duration = Duration::from_millis(50);

pub(crate) struct Worker<T> {
    pub(crate) options: AutosaveOptions,
    pub(super) store: Store,
    /// Its lock is never held during I/O, or while a snapshot is made or dropped.
    queue: Mutex<Queue<T>>,
    writer: Mutex<RingWriter>,
    spares: Spares,
    has_work: Condvar,
    has_written: Condvar,
    /// The thread that writes, if it has one of its own.
    pub(super) thread: OnceLock<ThreadId>,
}

/// A browser's autosave uses these too, and drives them from its event loop.
impl<T: Root + Send> Worker<T> {
    pub(crate) fn new(store: &Store, options: AutosaveOptions) -> Self {
        Self {
            store: store.clone(),
            queue: Mutex::new(Queue::new(options.clone(), RunningGame::new(store, &options))),
            writer: Mutex::new(RingWriter::new(store, &options)),
            options,
            spares: Spares::default(),
            has_work: Condvar::new(),
            has_written: Condvar::new(),
            thread: OnceLock::new(),
        }
    }

    pub(crate) fn queue(&self) -> MutexGuard<'_, Queue<T>> {
        host::lock(&self.queue)
    }

    pub(crate) fn writer(&self) -> MutexGuard<'_, RingWriter> {
        host::lock(&self.writer)
    }

    /// Encodes a snapshot on the game's thread. Any mending is left to the worker.
    pub(crate) fn encode(&self, value: &T) -> Pending<T> {
        Pending::Encoded(guarded(|| self.store.draft(value, self.spares.take())))
    }

    pub(crate) fn push(&self, snapshot: Pending<T>) {
        let mut queue = self.queue();
        queue.push(snapshot, self.spares.clone());
        // This bounds the memory held while the thread is stuck in a write, or where there is none.
        if queue.is_crowded() {
            self.fold(queue);
        }
    }

    /// Reports how the first job ended, and takes it out of `jobs`. If the storage refused it, all
    /// the jobs go back to the queue for another try.
    pub(crate) fn finish_first(
        &self,
        jobs: &mut Vec<Job<T>>,
        result: Result<AutosaveOutcome, Error>,
    ) {
        let next = self.writer().next.clone();
        let needless = self.queue().game.after_write(jobs[0].seq, next);
        drop(needless);
        let failure = result.as_ref().err().map(Error::duplicate);
        let outcome = result.unwrap_or_else(AutosaveOutcome::Failed);
        // Before the job counts as finished, so that the outcome is there when a flush returns.
        match &self.options.listener {
            Some(listener) => drop(guarded(|| listener(outcome))),
            None => self.queue().outcomes.push(outcome),
        }
        let may_pass =
            matches!(failure.as_ref().map(Error::kind), Some(ErrorKind::Io | ErrorKind::TimedOut));
        if !may_pass {
            jobs.remove(0);
        }
        if may_pass || jobs.is_empty() {
            self.queue().finish(failure, mem::take(jobs));
            self.has_written.notify_all();
        }
    }

    /// Reports the failures that a dropped handle has not read, and that its last write was `late`.
    pub(crate) fn report_unread(&self, late: Option<Error>) {
        let unread = mem::take(&mut self.queue().outcomes);
        for outcome in unread.into_iter().chain(late.map(AutosaveOutcome::Failed)) {
            match (&self.options.listener, outcome) {
                (Some(listener), outcome) => listener(outcome),
                // Nobody is left to ask, and a lost save must not pass in silence.
                (None, AutosaveOutcome::Failed(error)) => {
                    host::log(&format!("an autosave failed: {error}"))
                }
                (None, _) => {}
            }
        }
    }

    fn fold(&self, mut queue: MutexGuard<'_, Queue<T>>) {
        let jobs = queue.take();
        drop(queue);
        let jobs = fold(jobs, &self.store);
        self.queue().put_back(jobs);
    }
}

/// These may block.
impl<T: Root + Send> Worker<T> {
    /// Waits for other autosaves of its game, if that is on demand.
    pub(super) fn flush_others(&self) -> Result<(), Error> {
        let game =
            self.queue().game.playthrough().filter(|own| own.is_partial()).map(|own| own.game);
        let flush = |game| self.store.session.flush_autosaves::<T>(game, (&raw const *self).cast());
        game.map_or(Ok(()), flush)
    }

    pub(super) fn flush(&self, deadline: Duration) -> Result<(), Error> {
        self.queue().hurry();
        self.wake();
        // A listener runs on the thread itself.
        if self.thread.get().is_some_and(|own| *own != thread::current().id()) {
            drop(self.has_written.wait_timeout_while(self.queue(), deadline, |own| own.is_busy()));
        }
        self.queue().verdict()
    }

    /// Wakes the thread, or where there is none, does what is due.
    pub(super) fn wake(&self) {
        match self.thread.get() {
            Some(_) => self.has_work.notify_one(),
            None => self.work(),
        }
    }

    /// Runs the thread, until the handle is dropped and nothing waits.
    pub(super) fn serve(&self) {
        host::leave_a_core();
        loop {
            self.work();
            let queue = self.queue();
            match queue.delay() {
                // Freeing a large snapshot takes longer than handing one over, so it is done here.
                Some(delay) if !delay.is_zero() && queue.can_fold() => self.fold(queue),
                None if queue.is_closed => return,
                delay => {
                    let pause = delay.map_or(POLL_PERIOD, |delay| delay.min(POLL_PERIOD));
                    drop(self.has_work.wait_timeout(queue, pause));
                }
            }
        }
    }

    /// Writes all that is due.
    fn work(&self) {
        loop {
            let Some(jobs) = self.queue().start() else { return };
            let mut jobs = fold(jobs, &self.store);
            while let Some(job) = jobs.first_mut() {
                self.writer().accept(job);
                let result = guarded(|| self.writer().write(job)).flatten();
                self.finish_first(&mut jobs, result);
            }
        }
    }
}

impl<T: Root + Send> Flush for Worker<T> {
    fn flush_game(&self, game: u64) -> Result<(), Error> {
        if self.queue().game.id() != game {
            return Ok(());
        }
        let flushed = self.flush(self.options.drop_deadline);
        self.queue().game.check_flushed::<T>(flushed, true)
    }
}
