//! Decides when to take a snapshot and when to write one. It does no I/O and never waits.

use std::time::Duration;

use super::game::RunningGame;
use super::job::{Job, fold};
use super::snapshot::{Pending, Spares};
use super::{AutosaveOptions, AutosaveOutcome};
use crate::{Error, ErrorKind, Root};

/// How many snapshots may wait as they are. Past it, the game's own thread folds them.
const MAX_SNAPSHOTS: usize = 8;

pub(crate) struct Queue<T> {
    options: AutosaveOptions,
    pub(crate) is_requested: bool,
    /// Whether the handle has been dropped.
    pub(crate) is_closed: bool,
    pub(crate) game: RunningGame,
    pub(crate) outcomes: Vec<AutosaveOutcome>,
    /// The jobs that wait, oldest first.
    waiting: Vec<Job<T>>,
    is_hurried: bool,
    /// The storage has refused what waits. The next snapshot or flush tries again.
    is_stalled: bool,
    /// How many batches of jobs are being folded or written.
    batches_out: usize,
    last_snapshot: Option<Duration>,
    last_write: Option<Duration>,
    /// Why the last write failed.
    failure: Option<Error>,
}

impl<T: Root> Queue<T> {
    pub(crate) fn new(options: AutosaveOptions, game: RunningGame) -> Self {
        Self {
            is_requested: false,
            is_closed: false,
            game,
            outcomes: Vec::new(),
            waiting: Vec::new(),
            is_hurried: false,
            is_stalled: false,
            batches_out: 0,
            last_snapshot: options.now(),
            last_write: None,
            failure: None,
            options,
        }
    }

    pub(crate) fn wants_snapshot(&self) -> bool {
        let is_over = |period| self.since(self.last_snapshot).is_some_and(|past| past >= period);
        self.is_requested || self.options.period.is_some_and(is_over)
    }

    pub(super) fn push(&mut self, snapshot: Pending<T>, spares: Spares) {
        (self.is_requested, self.is_stalled) = (false, false);
        self.last_snapshot = self.options.now();
        self.waiting.push(self.game.job(snapshot, spares));
        // Where that takes no time, it frees the buffer of the snapshot before for the next one.
        if !self.game.store.leaves_parts::<T>() && self.waiting.iter().all(Job::is_ready) {
            let needed = fold(self.waiting.drain(..), &self.game.store);
            self.waiting.extend(needed);
        }
    }

    /// Makes all that waits due now, and gives what the storage refused another try.
    pub(crate) fn hurry(&mut self) {
        self.is_stalled = false;
        self.is_hurried = self.is_busy();
    }

    /// Returns how long it is until the next write may start. `None` if there is none, or other
    /// work comes first.
    pub(crate) fn delay(&self) -> Option<Duration> {
        let past = self.since(self.last_write).filter(|_| !self.is_hurried);
        let delay = self.options.min_interval.saturating_sub(past.unwrap_or(Duration::MAX));
        (self.is_busy() && self.batches_out == 0).then_some(delay)
    }

    pub(crate) fn is_due(&self) -> bool {
        self.delay() == Some(Duration::ZERO)
    }

    /// Says whether a snapshot waits that may make another needless.
    pub(super) fn can_fold(&self) -> bool {
        self.waiting.len() > 1 && self.snapshots() > 0
    }

    pub(super) fn is_filling_up(&self) -> bool {
        self.snapshots() >= MAX_SNAPSHOTS / 2
    }

    pub(super) fn is_crowded(&self) -> bool {
        self.snapshots() >= MAX_SNAPSHOTS
    }

    /// Lends out all that waits, to be folded. [`put_back`](Self::put_back) must follow.
    pub(crate) fn take(&mut self) -> Vec<Job<T>> {
        self.batches_out += 1;
        // The room stays. To allocate it anew, the game would have to wait for the allocator to tidy
        // up after the snapshots that the worker frees.
        self.waiting.drain(..).collect()
    }

    pub(super) fn put_back(&mut self, jobs: Vec<Job<T>>) {
        self.batches_out -= 1;
        self.waiting.extend(jobs);
        self.waiting.sort_by_key(|job| job.seq);
        self.is_hurried &= self.is_busy();
    }

    /// Lends out the jobs that are due. [`finish`](Self::finish) must follow.
    pub(crate) fn start(&mut self) -> Option<Vec<Job<T>>> {
        self.is_due().then(|| {
            (self.is_hurried, self.last_write) = (false, self.options.now());
            self.take()
        })
    }

    /// Ends a write. `unsaved` is the jobs that the storage refused, and those behind them.
    pub(crate) fn finish(&mut self, failure: Option<Error>, unsaved: Vec<Job<T>>) {
        self.is_stalled = !unsaved.is_empty() && self.waiting.is_empty() && self.batches_out == 1;
        self.failure = failure;
        self.put_back(unsaved);
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.batches_out > 0 || !self.waiting.is_empty() && !self.is_stalled
    }

    /// Gives `Ok` if the newest snapshot is on disk, and otherwise the reason why not.
    pub(crate) fn verdict(&self) -> Result<(), Error> {
        if self.is_busy() {
            let message = "the autosave was not written by the deadline, and is still under way";
            return Err(Error::new(ErrorKind::TimedOut, message));
        }
        self.failure.as_ref().map_or(Ok(()), |error| Err(error.duplicate()))
    }

    fn snapshots(&self) -> usize {
        self.waiting.iter().filter(|job| job.snapshot.is_some()).count()
    }

    fn since(&self, then: Option<Duration>) -> Option<Duration> {
        // If the game's own clock was set back, waiting for it to catch up could take hours.
        Some(self.options.now()?.checked_sub(then?).unwrap_or(Duration::MAX))
    }
}
