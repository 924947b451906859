//! A slot whose handle moves on only once the browser has committed.

use std::fmt;

use super::Store;
use crate::{Error, Kept, Loaded, ModChanges, Playthrough, Root, Saved};

/// A handle on one slot of a browser's [`Store`](super::Store).
pub struct Slot<T> {
    pub(super) store: Store,
    pub(super) inner: crate::Slot<T>,
}

impl<T: Root> Slot<T> {
    /// Returns the slot's name.
    pub fn name(&self) -> &str {
        self.inner.name()
    }

    /// Works as [`Slot::load`](crate::Slot::load).
    pub async fn load(&mut self) -> Result<Loaded<T>, Error> {
        self.transact(crate::Slot::load).await
    }

    /// Works as [`Slot::load_kept`](crate::Slot::load_kept).
    pub async fn load_kept(&mut self, kept: &Kept) -> Result<Loaded<T>, Error> {
        self.transact(|slot| slot.load_kept(kept)).await
    }

    /// Works as [`Slot::save`](crate::Slot::save): with `Ok` the save is on disk, and if another
    /// tab has saved here since this handle last looked, the error is
    /// [`Stale`](crate::ErrorKind::Stale).
    pub async fn save(&mut self, value: &T) -> Result<Saved, Error> {
        self.write(|slot| slot.save(value)).await
    }

    /// Works as [`Slot::save_as`](crate::Slot::save_as).
    pub async fn save_as(&mut self, name: impl AsRef<str>, value: &T) -> Result<Saved, Error> {
        self.write(|slot| slot.save_as(name.as_ref(), value)).await
    }

    /// Works as [`Slot::replace`](crate::Slot::replace).
    pub async fn replace(&mut self, value: &T) -> Result<Saved, Error> {
        self.write(|slot| slot.replace(value)).await
    }

    /// Works as [`Slot::refresh`](crate::Slot::refresh).
    pub async fn refresh(&mut self) -> Result<(), Error> {
        self.transact(crate::Slot::refresh).await
    }

    /// Works as [`Slot::new_game`](crate::Slot::new_game).
    pub fn new_game(&mut self) {
        self.inner.new_game();
    }

    /// Works as [`Slot::playthrough`](crate::Slot::playthrough).
    pub fn playthrough(&self) -> Option<&Playthrough> {
        self.inner.playthrough()
    }

    /// Works as [`Slot::follow`](crate::Slot::follow).
    pub fn follow(&mut self, playthrough: Playthrough) {
        self.inner.follow(playthrough);
    }

    /// Adds or replaces an attachment, from the next save on.
    pub fn attach(&mut self, name: impl Into<String>, bytes: impl Into<Vec<u8>>) {
        self.inner.attach(name, bytes);
    }

    /// Removes an attachment, from the next save on.
    pub fn detach(&mut self, name: impl Into<String>) {
        self.inner.detach(name);
    }

    /// Works as [`Slot::attach_mod`](crate::Slot::attach_mod).
    pub fn attach_mod<M: Root>(&mut self, name: impl Into<String>, value: &M) {
        self.inner.attach_mod(name, value);
    }

    /// Works as [`Slot::detach_mod`](crate::Slot::detach_mod).
    pub fn detach_mod(&mut self, name: impl Into<String>) {
        self.inner.detach_mod(name);
    }

    /// Works as [`Slot::change_mods`](crate::Slot::change_mods).
    pub fn change_mods(&mut self, changes: ModChanges) {
        self.inner.change_mods(changes);
    }

    /// Works as [`Store::transact`](super::Store::transact), for any calls of the synchronous slot.
    /// After an error this handle is as it was.
    pub async fn transact<R>(
        &mut self,
        mut action: impl FnMut(&mut crate::Slot<T>) -> Result<R, Error>,
    ) -> Result<R, Error> {
        let on_a_copy = || {
            let mut copy = self.inner.clone();
            action(&mut copy).map(|result| (copy, result))
        };
        let (copy, result) = self.store.mirror.transact(on_a_copy).await?;
        self.inner = copy;
        Ok(result)
    }

    async fn write(
        &mut self,
        save: impl FnMut(&mut crate::Slot<T>) -> Result<Saved, Error>,
    ) -> Result<Saved, Error> {
        let mut saved = self.transact(save).await?;
        self.store.refusal.tell(&mut saved.warnings);
        Ok(saved)
    }
}

impl<T> fmt::Debug for Slot<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.fmt(f)
    }
}
