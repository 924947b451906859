//! Runs one job on the store, and keeps the handles that later jobs need.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;
use std::time::Duration;

use bevy_ecs::entity::Entity;
use savewright::__private::catch_panic;
use savewright::{
    Attachments, AutosaveOptions, AutosaveOutcome, Error, ErrorKind, Loaded, ModChanges,
    Playthrough, Saved, Slot, Store,
};

use super::host::Connection;
use crate::SaveRequest;
use crate::mapping::{AddLevel, Config, Game, ReadLevel, Record};
use crate::state::OldRecords;

/// How long the game waits for one job when it exits, and a job for the autosave.
pub(crate) const TIMEOUT: Duration = Duration::from_secs(30);

/// What a save holds beside the game's value.
pub(crate) type Attached = (Attachments, ModChanges);

pub(crate) enum Job<G> {
    /// Saves into a slot, and with `true` sets aside what a plain save refuses to replace.
    Save(String, bool, G, Attached),
    Autosave(G, Attached),
    /// Serves a request that needs no snapshot.
    Request(SaveRequest),
    ReadLevel(Entity, ReadLevel<G>),
    /// Waits until the autosave has written all that it was given.
    Flush,
}

/// A loaded save, with its slot's name unless it is an autosave or a kept file.
type NamedSave<G> = (Option<String>, Loaded<G>);

/// How a job ended.
pub(crate) enum Done<G> {
    Save(String, Result<Saved, Error>),
    /// The autosave has the snapshot, and reports the write among its outcomes.
    Autosave(Result<(), Error>),
    Load(Option<String>, Result<Box<Loaded<G>>, Error>),
    ReadLevel(Entity, Result<AddLevel<G>, Error>),
    /// A slot was deleted or renamed.
    Change(String, Result<(), Error>),
    Other,
}

pub(crate) struct Worker<G: Game, R: Record> {
    files: Files<G, R>,
    /// `None` until a job needs it.
    connection: Option<Connection<G>>,
    /// The outcomes that are left from an autosave that has been replaced.
    outcomes: Vec<AutosaveOutcome>,
}

/// The store and its handles. A job works on a copy, which is kept only if the job succeeds.
#[derive(Clone)]
struct Files<G, R> {
    config: Arc<Config<G, R>>,
    /// The store as the game gave it, which loads saves whole.
    store: Store,
    options: AutosaveOptions,
    /// Handles are kept, since they notice a save by another process.
    slots: HashMap<String, Slot<G>>,
    playthrough: Playthrough,
}

impl<G: Game, R: Record> Worker<G, R> {
    pub(crate) fn new(config: Arc<Config<G, R>>, store: Store) -> Self {
        // Only a request changes the running game. The game's own loads are looks at other saves.
        let options = config.autosave.clone().ignore_other_loads();
        let (slots, playthrough) = Default::default();
        let files = Files { config, store, options, slots, playthrough };
        Self { files, connection: None, outcomes: Vec::new() }
    }

    pub(crate) fn wants_snapshot(&mut self) -> bool {
        self.connection.as_ref().is_some_and(|open| open.autosave.wants_snapshot())
    }

    /// Takes the autosave's outcomes, and tells whether more are to come.
    pub(crate) fn poll(&mut self) -> (Vec<AutosaveOutcome>, bool) {
        let is_busy = self.connection.as_mut().is_some_and(|open| {
            // With no thread of its own, this is where it writes.
            open.autosave.tick(false, G::default);
            let is_busy = open.autosave.is_busy();
            self.outcomes.extend(open.autosave.outcomes());
            is_busy
        });
        (std::mem::take(&mut self.outcomes), is_busy)
    }

    pub(crate) async fn run(&mut self, job: Job<G>) -> Done<G> {
        match job {
            Job::Save(slot, replace, game, attachments) => {
                let save =
                    self.save_or_load(|files| files.save(&slot, replace, &game, &attachments));
                Done::Save(slot.clone(), save.await)
            }
            Job::Autosave(game, (attachments, mods)) => {
                Done::Autosave(self.connect().await.map(|open| {
                    attachments
                        .into_iter()
                        .for_each(|(name, bytes)| open.autosave.attach(name, bytes));
                    open.autosave.change_mods(mods);
                    open.autosave.save(game);
                }))
            }
            Job::ReadLevel(level, read) => {
                Done::ReadLevel(level, self.transact(|files| read(&mut files.reader()?)).await)
            }
            Job::Request(load) if load.loads() => {
                match (self.save_or_load(|files| files.load(&load)).await, load) {
                    (Ok((slot, loaded)), _) => Done::Load(slot, Ok(Box::new(loaded))),
                    (Err(error), SaveRequest::Load(slot)) => Done::Load(Some(slot), Err(error)),
                    (Err(error), _) => Done::Load(None, Err(error)),
                }
            }
            Job::Request(SaveRequest::Delete(slot)) => {
                Done::Change(slot.clone(), self.transact(|files| files.store.delete(&slot)).await)
            }
            Job::Request(SaveRequest::Rename { from, to }) => {
                let result = self.transact(|files| files.store.rename(&from, &to)).await;
                Done::Change(from, result)
            }
            Job::Request(SaveRequest::NewGame) => {
                self.follow(Playthrough::new());
                // A new autosave, so that its intervals do not count from the old game's saves.
                self.reconnect(|_| {}).await
            }
            Job::Request(SaveRequest::UseStore(store)) => {
                let store = (*store).clone();
                self.reconnect(|files| (files.store, files.slots) = (store, HashMap::new())).await
            }
            Job::Request(SaveRequest::UseRing(name)) => {
                self.reconnect(|files| files.options = files.options.clone().name(name)).await
            }
            Job::Request(_) | Job::Flush => {
                let _ = self.flush().await;
                Done::Other
            }
        }
    }

    async fn connect(&mut self) -> Result<&mut Connection<G>, Error> {
        if let Some(open) = self.connection.take() {
            return Ok(self.connection.insert(open));
        }
        let store = self.files.config.adapt(self.files.store.clone());
        let mut open = Connection::open(&store, self.files.options.clone()).await?;
        open.autosave.follow(self.files.playthrough.clone());
        Ok(self.connection.insert(open))
    }

    async fn reconnect(&mut self, change: impl FnOnce(&mut Files<G, R>)) -> Done<G> {
        if self.connection.is_some() {
            let _ = self.flush().await;
            self.outcomes = self.poll().0;
            self.connection = None;
        }
        change(&mut self.files);
        // The next save or load reports a failure.
        let _ = self.connect().await;
        Done::Other
    }

    /// Waits for the autosave, so that it writes no earlier state after a later job. A write that
    /// fails is no error here, since it is among the outcomes.
    async fn flush(&mut self) -> Result<(), Error> {
        let open = self.connect().await?;
        let flushed = open.flush(TIMEOUT).await;
        self.files.playthrough = open.autosave.playthrough().unwrap_or_default();
        flushed
            .or_else(|error| if error.kind() == ErrorKind::TimedOut { Err(error) } else { Ok(()) })
    }

    async fn transact<T>(
        &mut self,
        job: impl Fn(&mut Files<G, R>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.flush().await?;
        let before = self.files.clone();
        let on_a_copy = || {
            let mut files = before.clone();
            // Migration hooks and checks are the game's code.
            catch_panic("the game's code", || job(&mut files))?.map(|result| (files, result))
        };
        let result;
        (self.files, result) = self.connect().await?.transact(on_a_copy).await?;
        Ok(result)
    }

    /// Runs a job, and has later autosaves go on from its playthrough.
    async fn save_or_load<T>(
        &mut self,
        job: impl Fn(&mut Files<G, R>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.transact(job).await.inspect(|_| self.follow(self.files.playthrough.clone()))
    }

    fn follow(&mut self, playthrough: Playthrough) {
        self.connection.iter_mut().for_each(|open| open.autosave.follow(playthrough.clone()));
        self.files.playthrough = playthrough;
    }
}

impl<G: Game, R: Record> Files<G, R> {
    /// Returns a handle that reads from the running game's last save, whichever slot that is in.
    fn reader(&self) -> Result<Slot<G>, Error> {
        let mut reader = self.config.adapt(self.store.clone()).slot("")?;
        reader.follow(self.playthrough.clone());
        Ok(reader)
    }

    fn save(
        &mut self,
        name: &str,
        replace: bool,
        game: &G,
        (attachments, mods): &Attached,
    ) -> Result<Saved, Error> {
        let store = self.config.adapt(self.store.clone());
        let slot = match self.slots.entry(name.into()) {
            Entry::Occupied(slot) => slot.into_mut(),
            Entry::Vacant(place) => place.insert(store.slot(name)?),
        };
        slot.follow(self.playthrough.clone());
        attachments.iter().for_each(|(name, bytes)| slot.attach(name, bytes.clone()));
        slot.change_mods(mods.clone());
        let saved = if replace { slot.replace(game) } else { slot.save(game) };
        self.playthrough = slot.playthrough().cloned().unwrap_or_default();
        if saved.as_ref().is_err_and(|error| error.kind() == ErrorKind::Stale) {
            let message = format!(
                "the slot {name:?} has been saved by another copy of the game or by a sync; \
                 ask for `SaveRequest::Load` to play that save, or `SaveRequest::Replace` to set it aside"
            );
            return Err(Error::new(ErrorKind::Stale, message));
        }
        saved
    }

    /// Loads the save that a request names.
    fn load(&mut self, request: &SaveRequest) -> Result<NamedSave<G>, Error> {
        match self.load_from(&self.config.adapt(self.store.clone()), request) {
            // On demand, the store does not see damage to a level, so only a whole load falls back.
            Err(damage) if damage.kind() == ErrorKind::Corrupt && self.config.is_on_demand() => {
                self.load_from(&self.store.clone(), request).or(Err(damage))
            }
            loaded => loaded,
        }
    }

    fn load_from(&mut self, store: &Store, request: &SaveRequest) -> Result<NamedSave<G>, Error> {
        let mut ring = store.autosave::<G>(self.options.clone().use_thread(false));
        let (slot, mut loaded) = match request {
            SaveRequest::Load(name) => {
                let mut slot = store.slot(name)?;
                slot.load().map(|loaded| (Some(slot), loaded))?
            }
            SaveRequest::Continue => store.load_latest().map(|(slot, save)| (Some(slot), save))?,
            SaveRequest::LoadKept(kept) => (None, ring.load_kept(kept)?),
            _ => (None, ring.load()?),
        };
        let playthrough =
            slot.as_ref().map_or(ring.playthrough(), |own| own.playthrough().cloned());
        self.playthrough = playthrough.unwrap_or_default();
        let mut reader = self.reader()?;
        let mut steps = self.config.reads.iter().chain(&self.config.checks);
        steps.try_for_each(|step| step(&mut loaded.value, &mut reader))?;
        OldRecords::list(&self.config, &mut loaded, &mut reader)?;
        let name = slot.as_ref().map(|slot| slot.name().to_owned());
        let slot =
            slot.map(|slot| if self.config.is_on_demand() { slot.on_demand() } else { slot });
        self.slots.extend(name.clone().zip(slot));
        Ok((name, loaded))
    }
}
