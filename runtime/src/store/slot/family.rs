//! A slot's place in its ring. Its *family* is the slot itself, and the other slots of that ring.

use crate::payload::migrate::timeline_of;
use crate::store::folder::Prefix;
use crate::store::ring::RingSlot;
use crate::{Error, Root, Slot};

impl<T: Root> Slot<T> {
    /// Learns whether the slot is in a ring, and if so gives the ring's members.
    pub(super) fn join_ring(&mut self) -> Result<Vec<RingSlot>, Error> {
        if self.ring.is_none() {
            self.ring = self.store.ring_of(&self.name)?;
        }
        let root = timeline_of::<T>().identity();
        self.ring.as_ref().map_or(Ok(Vec::new()), |ring| ring.members(&self.store, root))
    }

    /// Lists this slot, and then the other members.
    pub(crate) fn family(&self, members: &[RingSlot]) -> Vec<Prefix> {
        let all = members.iter().map(|member| Prefix::of(&member.name));
        let others = all.filter(|prefix| *prefix != self.prefix);
        [self.prefix.clone()].into_iter().chain(others).collect()
    }

    /// Returns the slot under whose name it syncs: in a ring, the first.
    pub(crate) fn home_name(&self) -> String {
        self.ring.as_ref().map_or_else(|| self.name.clone(), |ring| ring.slot_name(1))
    }

    pub(crate) fn home(&self) -> Prefix {
        Prefix::of(&self.home_name())
    }

    /// Makes a second handle on the slot, which has looked whether it is in a ring.
    pub(crate) fn with_ring(&self) -> Result<Self, Error> {
        let mut slot = self.sibling(&self.name);
        slot.ring = self.store.ring_of(&self.name)?;
        Ok(slot)
    }

    pub(crate) fn sibling(&self, name: &str) -> Self {
        let mut slot = Self::unopened(self.store.clone(), name);
        slot.ring.clone_from(&self.ring);
        slot
    }

    /// Returns the members of its ring that hold a save of this root, newest first.
    pub(crate) fn own_members(&self) -> Result<Vec<RingSlot>, Error> {
        self.ring.as_ref().map_or(Ok(Vec::new()), |ring| ring.saves::<T>(&self.store))
    }
}
