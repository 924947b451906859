//! Runs the store's synchronous code on a copy of the files, and then commits what it changed.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use super::database::{Database, State, is_closed};
use crate::payload::host;
use crate::storage::{Lock, MemoryStorage, ReadFile, Storage, WriteFile};
use crate::store::session::Session;
use crate::{Error, ErrorKind, Store};

/// How often other tabs may commit first.
const MAX_ATTEMPTS: usize = 200;
/// How often one call opens the database again.
const MAX_RECONNECTS: usize = 2;

pub(crate) struct Mirror {
    /// `None` for a store on a storage of the game's own.
    database: Option<(Draft, RefCell<Rc<Link>>)>,
    session: Arc<Session>,
}

/// The state belongs to the connection: a browser closes one when it clears the data.
struct Link {
    database: Database,
    /// The newest state that this tab has seen.
    state: RefCell<Rc<State>>,
}

impl Link {
    async fn open(name: &str) -> Result<Rc<Self>, Error> {
        let database = Database::open(name).await?;
        let state = database.read(&State::default()).await?.unwrap_or_default();
        Ok(Rc::new(Self { database, state: RefCell::new(Rc::new(state)) }))
    }

    /// Returns whether there was a newer state than `known`.
    async fn catch_up(&self, known: &State) -> Result<bool, Error> {
        let newer = self.database.read(known).await?;
        Ok(newer.map(|newer| self.state.replace(Rc::new(newer))).is_some())
    }
}

impl Mirror {
    pub(crate) async fn open(store: &Store) -> Result<Self, Error> {
        let mut database = None;
        if let Some(draft) = store.draft.clone() {
            let link = Link::open(&draft.0.name).await?;
            draft.show(&link);
            database = Some((draft, link.into()));
        }
        Ok(Self { database, session: store.session.clone() })
    }

    /// The first attempt starts its commit before it awaits anything.
    pub(crate) async fn transact<R>(
        &self,
        mut action: impl FnMut() -> Result<R, Error>,
    ) -> Result<R, Error> {
        let Some((draft, current)) = &self.database else { return action() };
        let mut reconnects = 0..MAX_RECONNECTS;
        loop {
            let link = current.borrow().clone();
            let result = self.transact_on(draft, &link, &mut action).await;
            draft.show(&link);
            match result {
                Err(error) if is_closed(&error) && reconnects.next().is_some() => {
                    current.replace(Link::open(&draft.0.name).await?);
                }
                result => return result,
            }
        }
    }

    async fn transact_on<R>(
        &self,
        Draft(draft): &Draft,
        link: &Link,
        action: &mut impl FnMut() -> Result<R, Error>,
    ) -> Result<R, Error> {
        for attempt in 0..MAX_ATTEMPTS {
            let base = link.state.borrow().clone();
            draft.files.swap(base.files.clone());
            draft.is_open.store(true, Ordering::Relaxed);
            let (result, notes) = self.session.try_out(&mut *action);
            draft.is_open.store(false, Ordering::Relaxed);
            let files = draft.files.swap(base.files.clone());

            let stands = if result.is_ok() && !base.has_exactly(&files) {
                let next = link.database.commit(&base, files).await?;
                let is_committed = next.map(|next| link.state.replace(Rc::new(next))).is_some();
                if !is_committed {
                    link.catch_up(&base).await?;
                }
                is_committed
            } else {
                // An answer counts if its files were the newest at some time during this call.
                attempt > 0 || !link.catch_up(&base).await?
            };
            if stands {
                return result
                    .inspect(|_| notes.into_iter().for_each(|note| self.session.add(note)));
            }
        }
        let message = "other tabs keep changing the store; close them, and save again";
        Err(Error::new(ErrorKind::TimedOut, message))
    }
}

/// The files while an action runs. At any other time it shows the last commit and refuses to write,
/// so that no handle can report a save that nothing will commit.
#[derive(Clone)]
pub(crate) struct Draft(Arc<Contents>);

#[derive(Default)]
struct Contents {
    name: String,
    files: MemoryStorage,
    is_read: AtomicBool,
    is_open: AtomicBool,
}

impl Draft {
    /// The store on the database of this name. All such stores share their files.
    pub(crate) fn store(name: &str) -> Store {
        static ALL: Mutex<BTreeMap<String, Store>> = Mutex::new(BTreeMap::new());
        let new = || {
            let draft = Self(Arc::new(Contents { name: name.into(), ..Contents::default() }));
            Store { draft: Some(draft.clone()), ..Store::new(draft) }
        };
        host::lock(&ALL).entry(name.into()).or_insert_with(new).clone()
    }

    pub(crate) fn name(&self) -> &str {
        &self.0.name
    }

    fn show(&self, link: &Link) {
        self.0.files.swap(link.state.borrow().files.clone());
        self.0.is_read.store(true, Ordering::Relaxed);
    }

    fn readable(&self) -> io::Result<&MemoryStorage> {
        let unread = || io::Error::other("the browser has not opened the store yet");
        self.0.is_read.load(Ordering::Relaxed).then_some(&self.0.files).ok_or_else(unread)
    }

    fn files(&self) -> io::Result<&MemoryStorage> {
        let closed =
            || io::Error::other("a browser's store is written only through `savewright::web`");
        self.0.is_open.load(Ordering::Relaxed).then_some(&self.0.files).ok_or_else(closed)
    }
}

impl Storage for Draft {
    fn list(&self) -> io::Result<Vec<String>> {
        self.readable()?.list()
    }

    fn open(&self, name: &str) -> io::Result<Box<dyn ReadFile>> {
        self.readable()?.open(name)
    }

    fn create(&self, name: &str) -> io::Result<Box<dyn WriteFile>> {
        self.files()?.create(name)
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        self.files()?.rename(from, to)
    }

    fn link(&self, from: &str, to: &str) -> io::Result<()> {
        self.files()?.link(from, to)
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        self.files()?.remove(name)
    }

    fn sync_names(&self) -> io::Result<()> {
        self.files()?.sync_names()
    }

    fn lock(&self) -> io::Result<Lock<'_>> {
        self.files()?.lock()
    }
}
