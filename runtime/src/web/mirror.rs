//! Runs the store's synchronous code on a copy of the files, and then commits what it changed.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use super::database::{Commit, Database, is_closed};
use crate::store::BrowserStorage;
use crate::store::session::Session;
use crate::{Error, ErrorKind, Store};

/// How often other tabs may commit first.
const MAX_ATTEMPTS: usize = 200;
/// How often one call opens the database again.
const MAX_RECONNECTS: usize = 2;

pub(super) struct Mirror {
    /// `None` for a store on a storage of the game's own.
    database: Option<(BrowserStorage, RefCell<Rc<Link>>)>,
    session: Arc<Session>,
}

/// The state belongs to the connection: a browser closes one when it clears the data.
struct Link {
    database: Database,
    /// The newest state that this tab has seen.
    state: RefCell<Rc<Commit>>,
}

impl Link {
    async fn open(name: &str) -> Result<Rc<Self>, Error> {
        let database = Database::open(name).await?;
        let state = database.read(&Commit::default()).await?.unwrap_or_default();
        Ok(Rc::new(Self { database, state: RefCell::new(Rc::new(state)) }))
    }

    /// Returns whether there was a newer state than `known`.
    async fn catch_up(&self, known: &Commit) -> Result<bool, Error> {
        let newer = self.database.read(known).await?;
        Ok(newer.map(|newer| self.state.replace(Rc::new(newer))).is_some())
    }
}

impl Mirror {
    pub(super) async fn open(store: &Store) -> Result<Self, Error> {
        let mut database = None;
        if let Some(storage) = store.browser.clone() {
            let link = Link::open(storage.name()).await?;
            storage.show(&link.state.borrow().files);
            database = Some((storage, link.into()));
        }
        Ok(Self { database, session: store.session.clone() })
    }

    /// Runs the action and commits its changes, again if another tab came first. The first attempt
    /// starts its commit before it awaits anything.
    pub(super) async fn transact<R>(
        &self,
        mut action: impl FnMut() -> Result<R, Error>,
    ) -> Result<R, Error> {
        let Some((storage, current)) = &self.database else { return action() };
        let mut reconnects = 0..MAX_RECONNECTS;
        loop {
            let link = current.borrow().clone();
            let result = self.transact_on(storage, &link, &mut action).await;
            storage.show(&link.state.borrow().files);
            match result {
                Err(error) if is_closed(&error) && reconnects.next().is_some() => {
                    current.replace(Link::open(storage.name()).await?);
                }
                result => return result,
            }
        }
    }

    async fn transact_on<R>(
        &self,
        storage: &BrowserStorage,
        link: &Link,
        action: &mut impl FnMut() -> Result<R, Error>,
    ) -> Result<R, Error> {
        for attempt in 0..MAX_ATTEMPTS {
            let base = link.state.borrow().clone();
            let ((result, accesses), files) =
                storage.run(&base.files, || self.session.try_out(&mut *action));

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
                    .inspect(|_| accesses.into_iter().for_each(|access| self.session.add(access)));
            }
        }
        let message = "other tabs keep changing the store; close them, and save again";
        Err(Error::new(ErrorKind::TimedOut, message))
    }
}
