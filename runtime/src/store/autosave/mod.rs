//! Saves in the background, into a ring of slots.

mod common;
mod game;
mod job;
mod next_save;
mod options;
mod outcome;
mod queue;
mod snapshot;
mod worker;
mod writer;

use std::fmt;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

pub use options::AutosaveOptions;
pub use outcome::{AutosaveOutcome, Autosaved};
pub use snapshot::Snapshot;

use super::slot::part_name;
use crate::{Error, ErrorKind, Kept, Loaded, Playthrough, Root, Save, Saved, Slot, Split, Store};
pub(crate) use common::common_methods;
pub(crate) use game::RunningGame;
#[cfg(all(feature = "web", target_family = "wasm", target_os = "unknown"))]
pub(crate) use job::{Job, fold};
pub(crate) use snapshot::Pending;
pub(crate) use worker::Worker;

/// Takes snapshots from the game, and has a worker write them into a ring of slots. Dropping it
/// flushes. It is the one handle that a running game needs: it loads and saves other slots too.
///
/// ```
/// # fn play<Game: savewright::Root + Send>(game: Game, in_combat: bool) {
/// use savewright::{AutosaveOptions, AutosaveOutcome, Store};
///
/// let mut autosave = Store::in_memory().autosave::<Game>(AutosaveOptions::new());
/// // When something worth keeping has happened:
/// autosave.request();
/// // In each frame:
/// autosave.tick(!in_combat, || &game);
/// for outcome in autosave.outcomes() {
///     if let AutosaveOutcome::Failed(error) = outcome {
///         eprintln!("cannot autosave: {error}");
///     }
/// }
/// # }
/// ```
pub struct Autosave<T: Root + Send> {
    worker: Arc<Worker<T>>,
    thread: Option<JoinHandle<()>>,
}

impl Store {
    /// Starts an autosave in this store. It touches no file until it saves or loads.
    pub fn autosave<T: Root + Send>(&self, options: AutosaveOptions) -> Autosave<T> {
        let worker = Arc::new(Worker::new(self, options));
        // Where no thread can start, the game's own does the work.
        let thread = worker.options.use_thread.then(|| {
            let worker = worker.clone();
            thread::Builder::new().name("savewright autosave".into()).spawn(move || worker.serve())
        });
        let thread = thread.and_then(Result::ok);
        if let Some(thread) = &thread {
            worker.thread.get_or_init(|| thread.thread().id());
        }
        self.session.add_autosave::<T>(Arc::<Worker<T>>::downgrade(&worker));
        Autosave { worker, thread }
    }
}

impl<T: Root + Send> Slot<T> {
    /// Autosaves this handle's game from now on. [`Autosave::save_as`] makes its manual saves.
    pub fn autosave(self, options: AutosaveOptions) -> Autosave<T> {
        let autosave = self.store.autosave(options);
        autosave.worker.queue().game.take_over(self);
        autosave
    }
}

impl<T: Root + Send> Autosave<T> {
    common_methods!(worker);

    /// Works like [`save`](Self::save), but the worker builds the value: from state that the game
    /// shares through an `Arc`, say. If a later snapshot takes its place, `build` may never run.
    pub fn save_with(&mut self, build: impl FnOnce() -> T + Send + 'static) {
        self.hand_over(Pending::Value(Box::new(build)));
    }

    /// Writes what was handed over without waiting for the interval, and waits at most `deadline`.
    /// `Ok` means that the newest snapshot is on disk.
    ///
    /// After [`TimedOut`](ErrorKind::TimedOut) the write goes on. A snapshot that failed with
    /// [`Io`](ErrorKind::Io) gets another try. With no thread, the deadline cannot cut a write short.
    pub fn flush(&mut self, deadline: Duration) -> Result<(), Error> {
        self.worker.flush(deadline)
    }

    /// Returns the name of the slot with the newest autosave, by its header. No clock is trusted.
    pub fn newest(&self) -> Result<Option<String>, Error> {
        let game = self.worker.queue().game.clone();
        game.store.newest_in::<T>(&game.ring)
    }

    /// Flushes, loads the newest autosave, and goes on with its game. If that is damaged, and only
    /// then, it loads the one before, with a warning and [`Loaded::fallback`].
    pub fn load(&mut self) -> Result<Loaded<T>, Error> {
        self.after_flush(false, RunningGame::load)
    }

    /// Works like [`load`](Self::load), for the [latest](Store::load_latest) save, manual or not.
    pub fn load_latest(&mut self) -> Result<Loaded<T>, Error> {
        self.after_flush(false, RunningGame::load_latest)
    }

    /// Works like [`load`](Self::load), for the slot with this name.
    pub fn load_slot(&mut self, name: impl AsRef<str>) -> Result<Loaded<T>, Error> {
        self.after_flush(false, |game| game.load_slot(name.as_ref()))
    }

    /// Works like [`load`](Self::load), for a file that [`Store::list_superseded`] or
    /// [`Slot::kept`] lists.
    pub fn load_kept(&mut self, kept: &Kept) -> Result<Loaded<T>, Error> {
        self.after_flush(false, |game| game.load_kept(kept))
    }

    /// Makes a manual save: flushes, and then [saves](Slot::save) the running game in the slot
    /// `name`.
    pub fn save_as(&mut self, name: impl AsRef<str>, value: &T) -> Result<Saved, Error> {
        self.after_flush(true, |game| game.save_as(name.as_ref(), value))
    }

    /// Flushes, and then [fetches](Slot::fetch) an entry as the last snapshot with it left it.
    pub fn fetch<K: Save, V, M>(
        &mut self,
        section: Split<T, M>,
        key: &K,
    ) -> Result<Option<V>, Error>
    where
        M: IntoIterator<Item = (K, V)>,
    {
        self.after_flush(true, |game| game.reader()?.fetch(section, key))
    }

    /// Returns the keys that [`fetch`](Self::fetch) would find.
    pub fn keys<K: Save, V, M>(&mut self, section: Split<T, M>) -> Result<Vec<K>, Error>
    where
        M: IntoIterator<Item = (K, V)>,
    {
        self.after_flush(true, |game| game.reader()?.keys(section))
    }

    /// Deletes an entry of a `@split` section with the next snapshot, unless that holds it.
    pub fn remove<K: Save, V, M>(&mut self, section: Split<T, M>, key: &K) -> Result<(), Error>
    where
        M: IntoIterator<Item = (K, V)>,
    {
        let name = part_name(section, key)?;
        self.worker.queue().game.changes.removals.insert(name);
        Ok(())
    }

    fn hand_over(&mut self, snapshot: Pending<T>) {
        // The other autosave reports its own failure.
        let _ = self.worker.flush_others();
        self.worker.push(snapshot);
        self.advance();
    }

    /// Does what is due, unless the thread will find it by itself in time.
    fn advance(&self) {
        if self.thread.is_none() || self.worker.queue().is_filling_up() {
            self.worker.wake();
        }
    }

    /// Runs a call that reads or writes, on the game's thread.
    fn after_flush<R>(
        &mut self,
        needs_entries: bool,
        call: impl FnOnce(&mut RunningGame) -> Result<R, Error>,
    ) -> Result<R, Error> {
        let flushed = self.flush(self.worker.options.drop_deadline);
        if needs_entries {
            self.worker.flush_others()?;
        }
        let mut game = self.worker.queue().game.clone();
        game.check_flushed::<T>(flushed, needs_entries)?;
        let result = call(&mut game)?;
        self.worker.queue().game.merge(game);
        Ok(result)
    }
}

impl<T: Root + Send> Drop for Autosave<T> {
    fn drop(&mut self) {
        let flushed = self.flush(self.worker.options.drop_deadline);
        self.worker.queue().is_closed = true;
        self.worker.wake();
        let late = flushed.err().filter(|error| error.kind() == ErrorKind::TimedOut);
        if let Some(thread) = self.thread.take().filter(|_| late.is_none()) {
            let _ = thread.join();
        }
        self.worker.report_unread(late);
    }
}

impl<T: Root + Send> fmt::Debug for Autosave<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Autosave")
            .field("store", &self.worker.store)
            .field("options", &self.worker.options)
            .field("is_busy", &self.is_busy())
            .finish_non_exhaustive()
    }
}
