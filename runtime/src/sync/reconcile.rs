//! For platforms that copy a slot's file by themselves, and pick the one with the later time.

use super::conflict::changed_meanwhile;
use super::{Conflict, Merge, Relation, Synced, compare};
use crate::store::revision::Revision;
use crate::{Error, Path, Root, Slot};

impl<T: Root> Slot<T> {
    /// Checks that the slot's file descends from the last save of this device, and if not, merges
    /// the two or offers both. It gives [`Synced::UpToDate`], [`Synced::Merged`],
    /// [`Synced::Restored`] or a conflict.
    ///
    /// Without [platform sync](crate::Store::with_platform_sync), the last save is gone, and the newest backup stands in.
    pub fn reconcile(&self) -> Result<Synced<T>, Error> {
        let slot = self.with_ring()?;
        let held = slot.local()?;
        let install = |new: &Revision| {
            let is_in = slot.install(&held, new, None, None)?;
            if is_in { Ok(()) } else { Err(changed_meanwhile(&slot.name)) }
        };
        let (own, theirs) = (slot.first_intact([slot.home().own_file()])?, held.save().cloned());
        if let Some(own) = own.as_ref().filter(|_| held.damage.is_some())
            && theirs.as_ref().is_none_or(|backup| own.header.includes(&backup.header))
        {
            return install(own).map(|()| Synced::Restored);
        }
        let Some(theirs) = theirs else { return Ok(Synced::UpToDate) };
        let ours = match own {
            // A backup of another playthrough is what `replace` leaves behind.
            None => slot
                .sibling(&held.state.holder)
                .newest_earlier()?
                .filter(|old| old.header.playthrough == theirs.header.playthrough),
            own => own,
        };
        let Some(ours) = ours else { return Ok(Synced::UpToDate) };
        let places = match compare(&ours.header, &theirs.header) {
            Relation::Equal | Relation::RemoteAhead => return Ok(Synced::UpToDate),
            Relation::LocalAhead => vec![Path::default()],
            Relation::Diverged => match slot.merge(&ours, &theirs)? {
                Merge::Conflict(places) => places,
                Merge::Saved(merged) => {
                    return install(&slot.check(merged)?).map(|()| Synced::Merged);
                }
            },
        };
        Conflict::new(&slot, held, [ours, theirs], places, false).map(Synced::Conflict)
    }
}
