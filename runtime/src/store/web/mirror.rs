//! Runs the store's synchronous code on a copy of the files, and then commits what it changed.

use std::cell::RefCell;
use std::io;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::database::{Database, State, is_closed};
use crate::storage::{Lock, MemoryStorage, ReadFile, Storage, WriteFile};
use crate::store::session::Session;
use crate::{Error, ErrorKind};

/// How often other tabs may commit first.
const MAX_ATTEMPTS: usize = 200;
/// How often one call opens the database again.
const MAX_RECONNECTS: usize = 2;

pub(super) struct Mirror {
    name: String,
    link: RefCell<Rc<Link>>,
    pub(super) draft: Draft,
    pub(super) session: Arc<Session>,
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
    pub(super) async fn open(name: &str) -> Result<Self, Error> {
        let (link, session) = (Link::open(name).await?.into(), Session::named(name.into()));
        Ok(Self { name: name.into(), link, draft: Draft::default(), session })
    }

    /// The first attempt starts its commit before it awaits anything.
    pub(super) async fn transact<R>(
        &self,
        mut action: impl FnMut() -> Result<R, Error>,
    ) -> Result<R, Error> {
        let mut reconnects = 0..MAX_RECONNECTS;
        loop {
            let link = self.link.borrow().clone();
            match self.transact_on(&link, &mut action).await {
                Err(error) if is_closed(&error) && reconnects.next().is_some() => {
                    self.link.replace(Link::open(&self.name).await?);
                }
                result => return result,
            }
        }
    }

    async fn transact_on<R>(
        &self,
        link: &Link,
        action: &mut impl FnMut() -> Result<R, Error>,
    ) -> Result<R, Error> {
        for attempt in 0..MAX_ATTEMPTS {
            let base = link.state.borrow().clone();
            self.draft.files.swap(base.files.clone());
            self.draft.is_open.store(true, Ordering::Relaxed);
            let (result, notes) = self.session.try_out(&mut *action);
            self.draft.is_open.store(false, Ordering::Relaxed);
            let files = self.draft.files.swap(Default::default());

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

/// The files while an action runs. At any other time it refuses, so that a handle that was taken
/// out of an action cannot report a save that nothing will commit.
#[derive(Clone, Default)]
pub(super) struct Draft {
    files: MemoryStorage,
    is_open: Arc<AtomicBool>,
}

impl Draft {
    fn files(&self) -> io::Result<&MemoryStorage> {
        let closed = || io::Error::other("a browser's store can be used only inside `transact`");
        self.is_open.load(Ordering::Relaxed).then_some(&self.files).ok_or_else(closed)
    }
}

impl Storage for Draft {
    fn list(&self) -> io::Result<Vec<String>> {
        self.files()?.list()
    }

    fn open(&self, name: &str) -> io::Result<Box<dyn ReadFile>> {
        self.files()?.open(name)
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
