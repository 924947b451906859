//! For platforms that copy a slot's file by themselves, and pick the one with the later time.

use super::conflict::changed_meanwhile;
use super::local::LocalSide;
use super::{Conflict, Merge, Relation, Synced, compare};
use crate::store::revision::Revision;
use crate::{Error, Path, Root, Slot};

impl<T: Root> Slot<T> {
    /// Checks that the slot's file descends from the last save of this device, and if not, merges
    /// the two or offers both. It gives [`Synced::UpToDate`], [`Synced::Merged`],
    /// [`Synced::Restored`] or a conflict.
    ///
    /// Without [`Store::with_platform_sync`], the last save is gone, and the newest backup stands in.
    pub fn reconcile(&self) -> Result<Synced<T>, Error> {
        self.with_ring()?.reconcile_whole()
    }

    fn reconcile_whole(&self) -> Result<Synced<T>, Error> {
        let held = self.local()?;
        let (own, theirs) = (self.first_intact([self.home().own_file()])?, held.save().cloned());
        if let Some(own) = own.as_ref().filter(|_| held.damage.is_some())
            && theirs.as_ref().is_none_or(|backup| own.header.includes(&backup.header))
        {
            return self.reconcile_to(&held, own).map(|()| Synced::Restored);
        }
        let Some(theirs) = theirs else { return Ok(Synced::UpToDate) };
        let ours = match own {
            // A backup of another playthrough is what `replace` leaves behind.
            None => self
                .sibling(&held.state.holder)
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
        Conflict::new(self, held, [ours, theirs], places, false).map(Synced::Conflict)
    }

    fn reconcile_to(&self, held: &LocalSide, new: &Revision) -> Result<(), Error> {
        let is_in = self.install(held, new, None, None)?;
        if is_in { Ok(()) } else { Err(changed_meanwhile(&self.name)) }
    }
}
