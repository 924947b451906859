//! The thread that reads and writes. Jobs run one at a time, in order, so a load sees every save
//! that was captured before it.
//!
//! It is no task of Bevy's pools: without their `multi_threaded` feature those run on the main
//! thread, and with it they are not waited for at an exit.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use bevy_ecs::entity::Entity;
use savewright::{Attachments, Autosave, AutosaveOptions, Error, ErrorKind, Loaded, Playthrough};
use savewright::{Saved, Slot, Store};

use crate::on_demand::{Fetch, Fetched};
use crate::plan::Game;

/// How long the game waits for one job when it exits, and a job for the autosave.
pub(crate) const PATIENCE: Duration = Duration::from_secs(30);

/// A part of each load: it reads more through the slot, or checks what was read.
pub(crate) type Stage<G> = Box<dyn Fn(&mut G, &mut Slot<G>) -> Result<(), Error> + Send + Sync>;

pub(crate) enum Job<G> {
    Save {
        slot: String,
        replace: bool,
        game: G,
        attachments: Attachments,
    },
    Autosave(G, Attachments),
    /// `None` is the newest autosave.
    Load(Option<String>),
    Fetch(Entity, Fetch<G>),
    NewGame,
    Flush,
}

pub(crate) enum Done<G> {
    Save(String, Result<Saved, Error>),
    Autosave,
    Load(Option<String>, Result<Box<Loaded<G>>, Error>),
    Fetch(Entity, Result<Fetched<G>, Error>),
    Other,
}

struct Worker<G: Game> {
    store: Store,
    /// The same store before it was put on demand, if it was.
    whole: Option<Store>,
    options: AutosaveOptions,
    autosave: Arc<Mutex<Autosave<G>>>,
    /// Handles are kept, since they notice a save by another process.
    slots: HashMap<String, Slot<G>>,
    stages: Vec<Stage<G>>,
    done: Sender<Done<G>>,
}

pub(crate) struct Disk<G: Game> {
    autosave: Arc<Mutex<Autosave<G>>>,
    worker: Arc<Mutex<Worker<G>>>,
    /// `None` where no thread can start, so that the game's own does the work.
    jobs: Option<Sender<Job<G>>>,
    done: Mutex<Receiver<Done<G>>>,
    unfinished: usize,
}

impl<G: Game> Disk<G> {
    pub(crate) fn new(
        store: Store,
        given: Store,
        options: AutosaveOptions,
        stages: Vec<Stage<G>>,
    ) -> Self {
        // Only a request changes the running game. The game's own loads are looks at other saves.
        let mut autosave = store.autosave(options.clone().ignore_other_loads());
        autosave.new_game();
        let autosave = Arc::new(Mutex::new(autosave));
        let whole = (store.is_on_demand() != given.is_on_demand()).then_some(given);
        let ((jobs, queue), (report, done)) = (channel(), channel());
        let slots = HashMap::new();
        let worker = Worker {
            store,
            whole,
            options,
            autosave: autosave.clone(),
            slots,
            stages,
            done: report,
        };
        let worker = Arc::new(Mutex::new(worker));
        let shared = worker.clone();
        let serve = move || queue.into_iter().for_each(|job| lock(&shared).run(job));
        let thread = thread::Builder::new().name("savewright bevy".into()).spawn(serve);
        let jobs = thread.is_ok().then_some(jobs);
        Self { autosave, worker, jobs, done: Mutex::new(done), unfinished: 0 }
    }

    pub(crate) fn start(&mut self, job: Job<G>) {
        self.unfinished += 1;
        match &self.jobs {
            Some(jobs) => drop(jobs.send(job)),
            None => lock(&self.worker).run(job),
        }
    }

    /// The next job that has ended, or ends within `wait`.
    pub(crate) fn next_done(&mut self, wait: Duration) -> Option<Done<G>> {
        let queue = (self.unfinished > 0).then(|| lock(&self.done))?;
        let done =
            if wait.is_zero() { queue.try_recv().ok() } else { queue.recv_timeout(wait).ok() };
        self.unfinished -= usize::from(done.is_some());
        done
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.unfinished == 0
    }

    /// `None` while a job may be using it.
    pub(crate) fn autosave(&self) -> Option<MutexGuard<'_, Autosave<G>>> {
        self.is_idle().then(|| lock(&self.autosave))
    }
}

/// For an app that is dropped without an exit, or by a panic.
impl<G: Game> Drop for Disk<G> {
    fn drop(&mut self) {
        self.start(Job::Flush);
        while let Some(done) = self.next_done(PATIENCE) {
            if let Done::Save(slot, Err(error)) = done {
                log::error!("cannot save {slot:?}: {error}");
            }
        }
    }
}

impl<G: Game> Worker<G> {
    fn run(&mut self, job: Job<G>) {
        // An earlier state must not be written after this job. A failure is among the outcomes.
        let flush = !matches!(job, Job::Autosave(..) | Job::NewGame);
        let flushed = if flush { lock(&self.autosave).flush(PATIENCE) } else { Ok(()) };
        let late = flushed.err().filter(|error| error.kind() == ErrorKind::TimedOut);
        let done = match job {
            Job::Save { slot, replace, game, attachments } => {
                let result = guarded(|| self.save(&slot, replace, &game, attachments));
                Done::Save(slot, result)
            }
            Job::Autosave(game, attachments) => {
                let mut autosave = lock(&self.autosave);
                attachments.into_iter().for_each(|(name, bytes)| autosave.attach(name, bytes));
                autosave.save(game);
                Done::Autosave
            }
            Job::Load(slot) => {
                let before = self.playthrough();
                // The newest autosave is not on disk yet if the flush is late.
                let late = late.filter(|_| slot.is_none());
                let result = late.map_or_else(|| guarded(|| self.load(slot.as_deref())), Err);
                if result.is_err() {
                    lock(&self.autosave).follow(before);
                }
                Done::Load(slot, result.map(Box::new))
            }
            Job::Fetch(level, fetch) => Done::Fetch(level, guarded(|| fetch(&mut self.reader()?))),
            Job::NewGame => {
                lock(&self.autosave).new_game();
                Done::Other
            }
            Job::Flush => Done::Other,
        };
        let _ = self.done.send(done);
    }

    /// The autosave always follows the running game, so it is the one place that knows.
    fn playthrough(&self) -> Playthrough {
        lock(&self.autosave).playthrough().unwrap_or_default()
    }

    /// A handle that reads from the running game's last save, whichever slot that is in.
    fn reader(&self) -> Result<Slot<G>, Error> {
        let mut reader = self.store.slot("")?;
        reader.follow(self.playthrough());
        Ok(reader)
    }

    fn save(
        &mut self,
        name: &str,
        replace: bool,
        game: &G,
        attachments: Attachments,
    ) -> Result<Saved, Error> {
        let playthrough = self.playthrough();
        let slot = match self.slots.entry(name.into()) {
            Entry::Occupied(slot) => slot.into_mut(),
            Entry::Vacant(place) => place.insert(self.store.slot(name)?),
        };
        slot.follow(playthrough);
        // With `Slot::attach`, those of a failed save would wait for the next, even of another game.
        let options =
            attachments.into_iter().fold(self.store.options().clone(), |options, (name, bytes)| {
                options.attach(name, bytes)
            });
        *slot = slot.clone().with_options(options);
        let saved = if replace { slot.replace(game) } else { slot.save(game) }?;
        lock(&self.autosave).follow(slot.playthrough().cloned().unwrap_or_default());
        Ok(saved)
    }

    fn load(&mut self, name: Option<&str>) -> Result<Loaded<G>, Error> {
        match (self.load_from(&self.store.clone(), name), self.whole.clone()) {
            // On demand, the store does not see damage to a level, so only a whole load falls back.
            (Err(damage), Some(whole)) if damage.kind() == ErrorKind::Corrupt => {
                self.load_from(&whole, name).or(Err(damage))
            }
            (loaded, _) => loaded,
        }
    }

    fn load_from(&mut self, store: &Store, name: Option<&str>) -> Result<Loaded<G>, Error> {
        let mut slot = name.map(|name| store.slot::<G>(name)).transpose()?;
        let (mut loaded, playthrough) = match &mut slot {
            Some(slot) => (slot.load()?, slot.playthrough().cloned()),
            None => {
                let mut ring = store.autosave::<G>(self.options.clone().use_thread(false));
                (ring.load()?, ring.playthrough())
            }
        };
        lock(&self.autosave).follow(playthrough.unwrap_or_default());
        let mut reader = self.reader()?;
        self.stages.iter().try_for_each(|stage| stage(&mut loaded.value, &mut reader))?;
        let slot = slot.map(|slot| if self.store.is_on_demand() { slot.on_demand() } else { slot });
        self.slots.extend(slot.map(|slot| (slot.name().into(), slot)));
        Ok(loaded)
    }
}

/// Migration hooks and checks are the game's code, and may panic.
fn guarded<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let owned = || panic.downcast_ref::<String>().map(String::as_str);
        let text = panic.downcast_ref::<&str>().copied().or_else(owned).unwrap_or("no message");
        Err(Error::new(ErrorKind::Panicked, format!("the game's code panicked: {text}")))
    })
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
