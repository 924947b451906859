//! Saves in a browser's IndexedDB (feature `web`).
//!
//! These are the crate's [`Store`](crate::Store), [`Slot`](crate::Slot) and
//! [`Autosave`](crate::Autosave) with `async` methods, because a browser says only later that a
//! write is on disk.
//!
//! Each call is one transaction with strict durability. It fails with `Io` if the page has no
//! IndexedDB or the site's quota is full; the source then has the kind `QuotaExceeded`. A file that
//! the browser has lost counts as damaged. If the browser closes the connection, the store opens a
//! new one.
//!
//! The database `savewright/NAME` has one blob for each file, and one head that lists them. If
//! another tab replaces the head first, the call runs again on the newer files, and after 200 tries
//! it is `TimedOut`. No tab holds a lock, so a frozen tab blocks nobody.
//!
//! A panic ends a wasm program, so an autosave has no `Panicked` outcome.

mod autosave;
pub(crate) mod bindings;
mod database;
mod mirror;
mod page;
mod persistence;
mod slot;

use std::fmt;
use std::rc::Rc;

pub use autosave::Autosave;
pub use page::OnHide;
pub use slot::Slot;

use crate::{Error, Kept, Loaded, Options, Root, SlotInfo};
use mirror::Mirror;
use persistence::Refusal;

/// Named slots in IndexedDB. Clones are cheap, and any number of tabs may use the same store.
#[derive(Clone)]
pub struct Store {
    mirror: Rc<Mirror>,
    inner: crate::Store,
    refusal: Refusal,
}

impl Store {
    /// Opens the store of this name, which all pages of the origin share. It reads all its files into
    /// memory, and asks the browser for [persistent](Self::is_persistent) storage.
    pub async fn open(name: &str) -> Result<Self, Error> {
        Self::of(&crate::Store::in_browser(name)).await
    }

    /// Opens a store from [`for_game`](crate::Store::for_game), with its settings. From then on that
    /// store can list and load too. Any other store is used as it is.
    pub async fn of(store: &crate::Store) -> Result<Self, Error> {
        let mirror = Rc::new(Mirror::open(store).await?);
        let refusal = if store.browser.is_some() { Refusal::ask() } else { Refusal::default() };
        Ok(Self { inner: store.clone(), mirror, refusal })
    }

    /// Says whether the browser has promised not to delete the site's data by itself. If it has
    /// refused, the next save also [warns](crate::WarningKind::NotPersistent).
    pub async fn is_persistent(&self) -> bool {
        persistence::is_persistent().await
    }

    /// Works as [`Store::strict`](crate::Store::strict).
    #[must_use]
    pub fn strict(self) -> Self {
        Self { inner: self.inner.strict(), ..self }
    }

    /// Sets the options of every slot that is opened from now on, and of listings.
    #[must_use]
    pub fn with_options(self, options: Options) -> Self {
        Self { inner: self.inner.with_options(options), ..self }
    }

    /// Sets how many earlier saves each slot keeps. The default is 2.
    #[must_use]
    pub fn with_backups(self, backups: usize) -> Self {
        Self { inner: self.inner.with_backups(backups), ..self }
    }

    /// Opens a handle on the slot with this name, which may be any text, and may not exist yet.
    pub async fn slot<T: Root>(&self, name: impl AsRef<str>) -> Result<Slot<T>, Error> {
        let inner = self.transact(|store| store.slot(name.as_ref())).await?;
        Ok(Slot { store: self.clone(), inner })
    }

    /// Works as [`Store::list`](crate::Store::list).
    pub async fn list<T: Root>(&self) -> Result<Vec<SlotInfo<T>>, Error> {
        self.transact(crate::Store::list).await
    }

    /// Works as [`Store::list_superseded`](crate::Store::list_superseded).
    pub async fn list_superseded<T: Root>(&self) -> Result<Vec<(Kept, SlotInfo<T>)>, Error> {
        self.transact(crate::Store::list_superseded).await
    }

    /// Works as [`Store::load_latest`](crate::Store::load_latest).
    pub async fn load_latest<T: Root>(&self) -> Result<(Slot<T>, Loaded<T>), Error> {
        let (inner, loaded) = self.transact(crate::Store::load_latest).await?;
        Ok((Slot { store: self.clone(), inner }, loaded))
    }

    /// Works as [`Store::copy`](crate::Store::copy).
    pub async fn copy(&self, from: &str, to: &str) -> Result<(), Error> {
        self.transact(|store| store.copy(from, to)).await
    }

    /// Works as [`Store::rename`](crate::Store::rename).
    pub async fn rename(&self, from: &str, to: &str) -> Result<(), Error> {
        self.transact(|store| store.rename(from, to)).await
    }

    /// Works as [`Store::delete`](crate::Store::delete).
    pub async fn delete(&self, name: &str) -> Result<(), Error> {
        self.transact(|store| store.delete(name)).await
    }

    /// Works as [`Store::import`](crate::Store::import): for a save that the player uploads, say.
    pub async fn import<T: Root>(&self, name: &str, file: &[u8]) -> Result<(), Error> {
        self.transact(|store| store.import::<T>(name, file)).await
    }

    /// Runs any calls of the synchronous store as one transaction. With `Ok` all their changes are
    /// on disk, and with an error none is made.
    ///
    /// `action` runs again if another tab has changed the store, so it should have no other effect.
    pub async fn transact<R>(
        &self,
        mut action: impl FnMut(&crate::Store) -> Result<R, Error>,
    ) -> Result<R, Error> {
        self.mirror.transact(|| action(&self.inner)).await
    }
}

impl fmt::Debug for Store {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.fmt(f)
    }
}
