//! Two saves that only the player can choose between.

use std::fmt;

use super::local::LocalSide;
use super::{Relation, compare};
use crate::store::errors::quoted;
use crate::store::revision::Revision;
use crate::{Error, ErrorKind, Loaded, Path, Preview, Root, Slot};

/// One of a conflict's two saves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// This device's.
    Local,
    /// The one that came from elsewhere.
    Remote,
}

/// Two saves of one slot, or the newest of two rings. Drop it to ask again later; the game can go
/// on saving meanwhile.
pub struct Conflict<T: Root> {
    /// The header, summary and thumbnail of this device's save.
    pub local: Preview<T>,
    /// The header, summary and thumbnail of the other save.
    pub remote: Preview<T>,
    /// The first places that no `@merge` rule settles. An empty path is the save as a whole.
    pub differences: Vec<Path>,
    slot: Slot<T>,
    held: LocalSide,
    /// The two saves, in the order of [`Side`].
    revisions: [Revision; 2],
    has_remote: bool,
}

impl<T: Root> Conflict<T> {
    pub(super) fn new(
        slot: &Slot<T>,
        held: LocalSide,
        revisions: [Revision; 2],
        differences: Vec<Path>,
        has_remote: bool,
    ) -> Result<Box<Self>, Error> {
        let options = slot.store.options.clone().min_generation(0);
        let [local, remote] = revisions.each_ref().map(|revision| options.preview(&revision.bytes));
        let (local, remote, mut slot) = (local?, remote?, slot.sibling(&slot.name));
        slot.store.folder = slot.store.folder.whole();
        Ok(Box::new(Self { local, remote, differences, slot, held, revisions, has_remote }))
    }

    /// Returns [`Relation::Diverged`], or [`Relation::LocalAhead`] where a platform put back a
    /// stale file.
    pub fn relation(&self) -> Relation {
        compare(&self.revisions[0].header, &self.revisions[1].header)
    }

    /// Loads one side's whole save, for a game that shows more than the summary.
    pub fn load(&self, side: Side) -> Result<Loaded<T>, Error> {
        let options = self.slot.store.options.clone().min_generation(0);
        options.from_bytes(&self.revisions[side as usize].bytes)
    }

    /// Makes one side the slot's save, and [keeps](crate::KeptKind::Conflict) the other. It needs
    /// no network: the next sync tells the other devices. Load the slot afterwards.
    ///
    /// It is [`Stale`](ErrorKind::Stale) if the slot has changed since the conflict was found.
    pub fn choose(self, winner: Side) -> Result<(), Error> {
        let [local, remote] = &self.revisions;
        let (won, lost) = if winner == Side::Local { (local, remote) } else { (remote, local) };
        let chosen = self.slot.store.options.supersede::<T>(&won.bytes, &lost.header)?;
        let shared = self.has_remote.then_some(remote);
        if self.slot.install(&self.held, &self.slot.check(chosen)?, shared, Some(lost))? {
            let given_up = self.slot.ring.iter().filter(|_| winner == Side::Remote);
            given_up.for_each(|ring| self.slot.store.session.add_choice(&ring.name));
            return Ok(());
        }
        Err(changed_meanwhile(&self.slot.name))
    }
}

pub(super) fn changed_meanwhile(name: &str) -> Error {
    let name = quoted(name);
    Error::new(ErrorKind::Stale, format!("the slot {name} has changed meanwhile; sync it again"))
}

impl<T: Root> fmt::Debug for Conflict<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let differences: Vec<_> = self.differences.iter().map(Path::to_string).collect();
        f.debug_struct("Conflict")
            .field("relation", &self.relation())
            .field("differences", &differences)
            .finish_non_exhaustive()
    }
}
