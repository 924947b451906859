//! Keeps a copy of this device's last save, where a platform may replace a slot's file by itself.

use crate::store::folder::FolderEdit;
use crate::{Error, ErrorKind, Header, KeptKind, Path, Root, Slot, Store, Warning, WarningKind};

impl Store {
    /// Guards a folder that a platform syncs by itself, as Steam Auto-Cloud does. Each save is
    /// written a second time, under a name that the platform must leave alone. If the slot's file
    /// is later replaced by a stale or diverged one, a load [warns](WarningKind::Replaced),
    /// [`Slot::reconcile`] offers both, and a save keeps the one that was replaced.
    ///
    /// A store from [`for_game`](Self::for_game) also needs [`for_player`](Self::for_player), since
    /// the platform would copy one account's saves to another.
    #[must_use]
    pub fn with_platform_sync(self) -> Self {
        Self { has_platform_sync: true, ..self }
    }

    pub(crate) fn check_accounts(&self) -> Result<(), Error> {
        if self.has_platform_sync { self.require_player() } else { Ok(()) }
    }

    /// Refuses the folder that all of a platform's accounts share.
    pub(crate) fn require_player(&self) -> Result<(), Error> {
        let message = "every account of the platform shares this folder, and would get the others' \
                       saves; call `for_player` on the store with the account's ID, and `import` \
                       into it the saves that the shared folder already has";
        if self.is_shared_by_accounts {
            Err(Error::new(ErrorKind::Invalid, message))
        } else {
            Ok(())
        }
    }
}

impl<T: Root> Slot<T> {
    /// Warns if the `loaded` save lacks what this device last saved.
    pub(crate) fn warning_if_replaced(&self, loaded: &Header) -> Result<Option<Warning>, Error> {
        if !self.store.has_platform_sync {
            return Ok(None);
        }
        let slot = if self.ring.is_some() { self.sibling(&self.name) } else { self.with_ring()? };
        // An older slot of a ring lacks the last save by design.
        let newest = slot.own_members()?.into_iter().next().filter(|own| own.name != self.name);
        let newest = newest.and_then(|newest| newest.header);
        let is_lost = |own: &Header| !newest.as_ref().unwrap_or(loaded).includes(own);
        let Some(own) = slot.own_header()?.filter(is_lost) else { return Ok(None) };
        let message = format!(
            "this save lacks what this device saved at {}; `reconcile` offers both",
            own.saved_at
        );
        Ok(Some(Warning { kind: WarningKind::Replaced, path: Path::default(), message }))
    }

    /// Copies the file that was just `saved` to the slot's own file. A hard link would not do: a
    /// platform may write in place.
    pub(super) fn copy_as_own(
        &self,
        edit: &mut FolderEdit<'_>,
        saved: &Header,
    ) -> Result<(), Error> {
        if !self.store.has_platform_sync {
            return Ok(());
        }
        let (own, current) =
            (self.home().own_file(), self.store.folder.open_listed(&self.prefix.current_file())?);
        if self.own_header()?.is_some_and(|own| !saved.includes(&own)) {
            edit.refile(&own, &self.home(), KeptKind::Conflict)?;
        }
        edit.commit(edit.stage_with(&own, |sink| self.store.write_whole(&current, sink))?, &own)
    }

    fn own_header(&self) -> Result<Option<Header>, Error> {
        self.store.header_in(&self.home().own_file())
    }
}
