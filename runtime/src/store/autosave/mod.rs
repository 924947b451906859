//! Saves in the background, into a ring of slots.

pub(crate) mod course;
pub(crate) mod job;
pub(crate) mod options;
pub(crate) mod outcome;
pub(crate) mod queue;
pub(crate) mod worker;
pub(crate) mod writer;

use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;
use std::{fmt, mem};

pub use options::AutosaveOptions;
pub use outcome::{AutosaveOutcome, Autosaved};

use super::on_demand::part_name;
use crate::payload::host;
use crate::{Error, ErrorKind, Kept, Loaded, Playthrough, Root, Save, Saved, Slot, Split, Store};
use course::Course;
use worker::Worker;

/// Takes snapshots from the game, and has a worker write them into a ring of slots. Dropping it
/// flushes. It is the one handle that a running game needs: it loads and saves other slots too.
///
/// ```
/// # fn play<Game: savewright::Root + Clone + Send>(game: Game, in_combat: bool) {
/// use savewright::{AutosaveOptions, AutosaveOutcome, Store};
///
/// let mut autosave = Store::in_memory().autosave::<Game>(AutosaveOptions::new());
/// // When something worth keeping has happened:
/// autosave.request();
/// // In each frame:
/// autosave.tick(!in_combat, || game.clone());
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
        autosave.worker.state().queue.course.take_over(self);
        autosave
    }
}

impl<T: Root + Send> Autosave<T> {
    /// Asks the next [`tick`](Self::tick) at which it is safe to take a snapshot.
    pub fn request(&mut self) {
        self.worker.state().queue.is_requested = true;
    }

    /// Whether a request is waiting for its snapshot.
    pub fn wants_snapshot(&self) -> bool {
        self.worker.state().queue.wants_snapshot()
    }

    /// Call it in each frame. If a request is waiting and the game says that it `is_safe` to save,
    /// it [saves](Self::save) what `snapshot` returns.
    pub fn tick(&mut self, is_safe: bool, snapshot: impl FnOnce() -> T) {
        if is_safe && self.wants_snapshot() {
            self.save(snapshot());
        } else if self.worker.state().queue.is_due() {
            self.worker.wake();
        }
    }

    /// Hands over a snapshot, which is written once the minimum interval has passed. It takes the
    /// place of one that is still waiting, unless it cannot be written or lacks one of its entries.
    pub fn save(&mut self, snapshot: T) {
        self.save_with(|| snapshot);
    }

    /// Like [`save`](Self::save), but the worker builds the value: from state that the game shares
    /// through an `Arc`, say. If a later snapshot takes its place, `build` may never run.
    pub fn save_with(&mut self, build: impl FnOnce() -> T + Send + 'static) {
        self.worker.push(Box::new(build));
        self.worker.wake();
    }

    /// Writes what was handed over without waiting for the interval, and waits at most `deadline`.
    /// `Ok` means that the newest snapshot is on disk.
    ///
    /// After [`TimedOut`](ErrorKind::TimedOut) the write goes on. A snapshot that failed with
    /// [`Io`](ErrorKind::Io) gets another try. With no thread, the deadline cannot cut a write short.
    pub fn flush(&mut self, deadline: Duration) -> Result<(), Error> {
        self.worker.flush(deadline)
    }

    /// Takes the outcomes of the writes that have ended since the last call, oldest first.
    #[must_use]
    pub fn outcomes(&mut self) -> Vec<AutosaveOutcome> {
        mem::take(&mut self.worker.state().queue.outcomes)
    }

    /// Whether a snapshot is waiting or being written.
    pub fn is_busy(&self) -> bool {
        self.worker.state().queue.is_busy()
    }

    /// The name of the slot with the newest autosave, by its header. No clock is trusted.
    pub fn newest(&self) -> Result<Option<String>, Error> {
        let course = self.course();
        course.store.newest_in::<T>(&course.ring)
    }

    /// Flushes, loads the newest autosave, and goes on with its game. If that is damaged, and only
    /// then, it loads the one before, with a warning and [`Loaded::fallback`].
    pub fn load(&mut self) -> Result<Loaded<T>, Error> {
        self.after_flush(false, Course::load)
    }

    /// Like [`load`](Self::load), for the [latest](Store::load_latest) save, manual or not.
    pub fn load_latest(&mut self) -> Result<Loaded<T>, Error> {
        self.after_flush(false, Course::load_latest)
    }

    /// Like [`load`](Self::load), for the slot with this name.
    pub fn load_slot(&mut self, name: impl AsRef<str>) -> Result<Loaded<T>, Error> {
        self.after_flush(false, |course| course.load_slot(name.as_ref()))
    }

    /// Like [`load`](Self::load), for a file that [`Store::list_superseded`] or [`Slot::kept`] lists.
    pub fn load_kept(&mut self, kept: &Kept) -> Result<Loaded<T>, Error> {
        self.after_flush(false, |course| course.load_kept(kept))
    }

    /// A manual save: flushes, and then [saves](Slot::save) the running game in the slot `name`.
    pub fn save_as(&mut self, name: impl AsRef<str>, value: &T) -> Result<Saved, Error> {
        self.after_flush(true, |course| course.save_as(name.as_ref(), value))
    }

    /// Makes later snapshots those of a new game, which takes nothing over from any other. The
    /// ring [keeps](crate::KeptKind::Superseded) the old game.
    pub fn new_game(&mut self) {
        self.follow(Playthrough::new());
    }

    /// Makes later snapshots go on from another handle's [`playthrough`](Slot::playthrough).
    pub fn follow(&mut self, playthrough: Playthrough) {
        self.worker.state().queue.course.follow(playthrough);
    }

    /// What a slot should [follow](Slot::follow) to go on from the autosaves.
    pub fn playthrough(&self) -> Option<Playthrough> {
        self.worker.state().queue.course.playthrough()
    }

    /// Adds or replaces an attachment, from the next snapshot on.
    pub fn attach(&mut self, name: impl Into<String>, bytes: impl Into<Vec<u8>>) {
        let (name, bytes) = (name.into(), Some(bytes.into()));
        self.worker.state().queue.course.changes.attachments.insert(name, bytes);
    }

    /// Removes an attachment, from the next snapshot on.
    pub fn detach(&mut self, name: impl Into<String>) {
        self.worker.state().queue.course.changes.attachments.insert(name.into(), None);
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
        self.after_flush(true, |course| course.reader()?.fetch(section, key))
    }

    /// The keys that [`fetch`](Self::fetch) would find.
    pub fn keys<K: Save, V, M>(&mut self, section: Split<T, M>) -> Result<Vec<K>, Error>
    where
        M: IntoIterator<Item = (K, V)>,
    {
        self.after_flush(true, |course| course.reader()?.keys(section))
    }

    /// Deletes an entry of a `@split` section with the next snapshot, unless that holds it.
    pub fn remove<K: Save, V, M>(&mut self, section: Split<T, M>, key: &K) -> Result<(), Error>
    where
        M: IntoIterator<Item = (K, V)>,
    {
        let name = part_name(section, key)?;
        self.worker.state().queue.course.changes.removals.insert(name);
        Ok(())
    }

    fn course(&self) -> Course {
        self.worker.state().queue.course.clone()
    }

    /// Runs a call that reads or writes, on the game's thread.
    fn after_flush<R>(
        &mut self,
        needs_entries: bool,
        call: impl FnOnce(&mut Course) -> Result<R, Error>,
    ) -> Result<R, Error> {
        let flushed = self.flush(self.worker.options.drop_deadline);
        if needs_entries {
            self.worker.flush_others()?;
        }
        let mut course = self.course();
        course.check_flushed::<T>(flushed, needs_entries)?;
        let result = call(&mut course)?;
        self.worker.state().queue.course.merge(course);
        Ok(result)
    }
}

impl<T: Root + Send> Drop for Autosave<T> {
    fn drop(&mut self) {
        let flushed = self.flush(self.worker.options.drop_deadline);
        self.worker.state().is_closed = true;
        self.worker.wake();
        let late = flushed.err().filter(|error| error.kind() == ErrorKind::TimedOut);
        if let Some(thread) = self.thread.take().filter(|_| late.is_none()) {
            let _ = thread.join();
        }
        for outcome in self.outcomes().into_iter().chain(late.map(AutosaveOutcome::Failed)) {
            match (&self.worker.options.listener, outcome) {
                (Some(listener), outcome) => listener(outcome),
                // Nobody is left to ask, and a lost save must not pass in silence.
                (None, AutosaveOutcome::Failed(error)) => {
                    host::log(&format!("an autosave failed: {error}"))
                }
                (None, _) => {}
            }
        }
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
