//! A snapshot that waits to be written, and when a later one may take its place.

use std::mem;

use super::snapshot::{Pending, Spares};
use crate::file::format;
use crate::file::panics::catch_panic;
use crate::store::session::Changes;
use crate::store::slot::{Draft, Origin, Payload};
use crate::{Error, Root, Store};

pub(crate) struct Job<T> {
    /// It is `None` once it has become the payload.
    pub(super) snapshot: Option<Pending<T>>,
    /// What encoding the snapshot gave. Until then it is empty.
    pub(super) encoded: Result<Payload, Error>,
    /// Where its buffer comes from, and goes back to.
    pub(super) spares: Spares,
    /// Its origin, if it does not go on from the job before it.
    pub(crate) origin: Option<Origin>,
    pub(crate) changes: Changes,
    /// When it was handed over.
    pub(crate) seq: u64,
}

impl<T: Root> Job<T> {
    /// Encodes and mends the snapshot, unless that has been done.
    pub(crate) fn payload(&mut self, store: &Store) -> Result<&mut Payload, Error> {
        if let Some(snapshot) = self.snapshot.take() {
            let encode = || match snapshot {
                Pending::Value(build) => {
                    store.settle::<T>(store.draft(&build(), self.spares.take()))
                }
                Pending::Encoded(draft) => store.settle::<T>(draft?),
            };
            self.encoded = guarded(encode).flatten().and_then(|payload| {
                let attachments = self.changes.attachments.values().flatten();
                let lens = attachments.chain([&payload.bytes]).map(|bytes| bytes.len() as u64);
                format::check_full_size(lens, &store.options.limits).map(|_| payload)
            });
        }
        self.encoded.as_mut().map_err(|error| error.duplicate())
    }

    /// Says whether [`Self::payload`] takes no time.
    pub(super) fn is_ready(&self) -> bool {
        match &self.snapshot {
            Some(Pending::Value(_)) => false,
            Some(Pending::Encoded(draft)) => draft.as_ref().is_ok_and(Draft::is_sound),
            None => true,
        }
    }

    /// Says whether nothing is lost if this job is written, and the one before it is not.
    fn covers(&mut self, earlier: &mut Self, store: &Store) -> bool {
        let other = |job: &Self| job.changes.other_game.as_ref().map(|(game, _)| *game);
        if self.origin.is_some() || other(self) != other(earlier) {
            return false;
        }
        let removals = self.changes.removals.clone();
        let Ok(own) = self.payload(store) else { return earlier.payload(store).is_err() };
        if !store.leaves_parts::<T>() {
            return true;
        }
        // The game may have let go of an entry once it had handed it over.
        match (own.parts::<T>(), earlier.payload(store).and_then(|payload| payload.parts::<T>())) {
            (Ok(own), Ok(earlier)) => earlier.difference(&own).all(|part| removals.contains(part)),
            _ => true,
        }
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        if let Ok(payload) = &mut self.encoded {
            self.spares.put(mem::take(&mut payload.bytes));
        }
    }
}

/// Leaves the jobs that must be written, all encoded. Only a snapshot that can be written
/// displaces one that can.
pub(crate) fn fold<T: Root>(
    jobs: impl IntoIterator<Item = Job<T>, IntoIter: DoubleEndedIterator>,
    store: &Store,
) -> Vec<Job<T>> {
    let mut needed: Vec<Job<T>> = Vec::new();
    for mut job in jobs.into_iter().rev() {
        let is_covered = needed.last_mut().is_some_and(|later| later.covers(&mut job, store));
        if let Some(later) = needed.last_mut().filter(|_| is_covered) {
            job.changes.add(mem::take(&mut later.changes));
            (later.origin, later.changes) = (job.origin.take(), mem::take(&mut job.changes));
            match job.snapshot.take() {
                Some(Pending::Encoded(Ok(draft))) => job.spares.put(draft.bytes),
                snapshot => drop(guarded(|| drop(snapshot))),
            }
        } else {
            let _ = job.payload(store);
            needed.push(job);
        }
    }
    needed.reverse();
    needed
}

/// Turns a panic into an error. A write changes the writer only once it has succeeded, and the
/// store survives a stop at any point, so an autosave can go on after a panic.
pub(super) fn guarded<R>(work: impl FnOnce() -> R) -> Result<R, Error> {
    catch_panic("the autosave", work)
}
