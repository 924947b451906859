//! For platforms that copy a slot's file by themselves, and pick the one with the later time.

use super::conflict::changed_meanwhile;
use super::local::Local;
use super::{Conflict, Synced};
use crate::file::kept::KeptKind;
use crate::store::edit::Edit;
use crate::store::{Slot, Store};
use crate::sync::version::Version;
use crate::sync::{Merge, Relation, compare};
use crate::{Error, ErrorKind, Header, Path, Root, Warning, WarningKind};

impl Store {
    /// For a folder that a platform syncs by itself, as Steam Auto-Cloud does. Each save is written
    /// a second time, under a name that the platform must leave alone. If the slot's file is later
    /// replaced by a stale or diverged one, a load [warns](WarningKind::Replaced),
    /// [`Slot::reconcile`] offers both, and a save keeps the one that was replaced.
    ///
    /// A store from [`for_game`](Self::for_game) also needs [`for_player`](Self::for_player), since
    /// the platform would copy one account's saves to another.
    #[must_use]
    pub fn with_platform_sync(self) -> Self {
        Self { has_platform_sync: true, ..self }
    }

    pub(crate) fn check_accounts(&self) -> Result<(), Error> {
        let message = "every account of the platform shares this folder, and would get the others' \
                       saves; call `for_player` on the store with the account's ID, and `import` \
                       into it the saves that the shared folder already has";
        let is_shared = self.has_platform_sync && self.is_shared_by_accounts;
        if is_shared { Err(Error::new(ErrorKind::Invalid, message)) } else { Ok(()) }
    }
}

impl<T: Root> Slot<T> {
    /// Checks that the slot's file descends from the last save of this device, and if not, merges
    /// the two or offers both. It gives [`Synced::UpToDate`], [`Synced::Merged`],
    /// [`Synced::Restored`] or a conflict.
    ///
    /// Without [`Store::with_platform_sync`], the last save is gone, and the newest backup stands in.
    pub fn reconcile(&self) -> Result<Synced<T>, Error> {
        self.for_sync()?.reconcile_whole()
    }

    fn reconcile_whole(&self) -> Result<Synced<T>, Error> {
        let held = self.local()?;
        let (own, theirs) = (self.first_sound([self.home().own_file()])?, held.save().cloned());
        if let Some(own) = own.as_ref().filter(|_| held.damage.is_some())
            && theirs.as_ref().is_none_or(|backup| own.header.includes(&backup.header))
        {
            return self.reconcile_to(&held, own).map(|()| Synced::Restored);
        }
        let Some(theirs) = theirs else { return Ok(Synced::UpToDate) };
        let ours = match own {
            // A backup of another playthrough is what `replace` leaves behind.
            None => self
                .sibling(&held.mark.holder)
                .newest_earlier()?
                .filter(|old| old.header.playthrough == theirs.header.playthrough),
            own => own,
        };
        let Some(ours) = ours else { return Ok(Synced::UpToDate) };
        let places = match compare(&ours.header, &theirs.header) {
            Relation::Equal | Relation::RemoteAhead => return Ok(Synced::UpToDate),
            Relation::LocalAhead => vec![Path::default()],
            Relation::Diverged => match self.merge(&ours, &theirs)? {
                Merge::Conflict(places) => places,
                Merge::Saved(merged) => {
                    return self.reconcile_to(&held, &self.check(merged)?).map(|()| Synced::Merged);
                }
            },
        };
        Conflict::offer(self, held, [ours, theirs], places, false)
    }

    fn reconcile_to(&self, held: &Local, new: &Version) -> Result<(), Error> {
        let is_in = self.install(held, new, None, None)?;
        if is_in { Ok(()) } else { Err(changed_meanwhile(&self.name)) }
    }

    /// For a load that gave the save with this header.
    pub(crate) fn warning_if_replaced(&self, loaded: &Header) -> Result<Option<Warning>, Error> {
        if !self.store.has_platform_sync {
            return Ok(None);
        }
        let slot = if self.ring.is_some() { self.sibling(&self.name) } else { self.for_sync()? };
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

    /// After the save with this header. A hard link would not do: a platform may write in place.
    pub(crate) fn copy_as_own(&self, edit: &mut Edit<'_>, saved: &Header) -> Result<(), Error> {
        if !self.store.has_platform_sync {
            return Ok(());
        }
        let (own, current) =
            (self.home().own_file(), self.store.folder.open_listed(&self.stem.current_file())?);
        if self.own_header()?.is_some_and(|own| !saved.includes(&own)) {
            edit.refile(&own, &self.home(), KeptKind::Conflict)?;
        }
        edit.commit(edit.stage_with(&own, |sink| self.store.write_whole(&current, sink))?, &own)
    }

    fn own_header(&self) -> Result<Option<Header>, Error> {
        self.store.header_in(&self.home().own_file())
    }
}
