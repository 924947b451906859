//! Runs the store's synchronous code on a copy of the files, and then commits what it changed.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use super::database::{Database, is_closed};
use crate::store::BrowserStorage;
use crate::store::session::Session;
use crate::{Error, ErrorKind, Store};

/// How often other tabs may commit first.
const MAX_ATTEMPTS: usize = 200;
/// How often one call opens the database again.
const MAX_RECONNECTS: usize = 2;

pub(super) struct Mirror {
    /// `None` for a store on a storage of the game's own.
    database: Option<(BrowserStorage, RefCell<Rc<Database>>)>,
    session: Arc<Session>,
}

impl Mirror {
    pub(super) async fn open(store: &Store) -> Result<Self, Error> {
        let mut database = None;
        if let Some(storage) = store.browser.clone() {
            let opened = Database::open(storage.name()).await?;
            storage.show(&opened.newest().files);
            database = Some((storage, Rc::new(opened).into()));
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
            let database = current.borrow().clone();
            let result = self.transact_on(storage, &database, &mut action).await;
            storage.show(&database.newest().files);
            match result {
                Err(error) if is_closed(&error) && reconnects.next().is_some() => {
                    current.replace(Rc::new(Database::open(storage.name()).await?));
                }
                result => return result,
            }
        }
    }

    async fn transact_on<R>(
        &self,
        storage: &BrowserStorage,
        database: &Database,
        action: &mut impl FnMut() -> Result<R, Error>,
    ) -> Result<R, Error> {
        for attempt in 0..MAX_ATTEMPTS {
            let base = database.newest();
            let ((result, accesses), files) =
                storage.run(&base.files, || self.session.try_out(&mut *action));

            let stands = if result.is_ok() && !base.has_exactly(&files) {
                database.commit(&base, files).await?
            } else {
                // An answer counts if its files were the newest at some time during this call.
                attempt > 0 || !database.catch_up(&base).await?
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
