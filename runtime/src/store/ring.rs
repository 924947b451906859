//! The slots that autosaves take turns in. To rotation and to sync they are one.
//!
//! Each autosave's generation is above all others in the ring, so order never depends on a clock.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use twox_hash::XxHash64;

use super::folder::Prefix;
use crate::payload::migrate::timeline_of;
use crate::{Error, Header, Root, Store, Timestamp};

/// The saves of the ring with this name need no mark, since those of format version 1 have none.
pub(super) const DEFAULT_NAME: &str = "Autosave";

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Ring {
    pub(crate) name: String,
}

/// A slot of a ring.
pub(crate) struct RingSlot {
    pub(crate) number: usize,
    pub(crate) name: String,
    /// `None` if it has no current file, or none with a header.
    pub(crate) header: Option<Header>,
    /// Higher is newer. It is `None` unless the slot holds a save of the root that was asked for.
    pub(crate) rank: Option<(u64, Timestamp)>,
}

impl Ring {
    /// Returns the ring that a slot of this name would be in, if there were one.
    pub(crate) fn named_like(slot: &str) -> Option<Self> {
        let ring = Self { name: slot.rsplit_once(' ')?.0.into() };
        ring.number_of(slot).map(|_| ring)
    }

    /// Says whether it is a ring, and not just slots with numbers, as far as a save in it shows.
    pub(crate) fn is_shown_by(&self, header: Option<&Header>) -> bool {
        self.name == DEFAULT_NAME || header.is_some_and(|header| header.ring_mark() == self.mark())
    }

    /// Returns the number that stands for the ring in the headers of its saves. It is never 0.
    pub(crate) fn mark(&self) -> u64 {
        XxHash64::oneshot(0, self.name.as_bytes()) >> 37 | 1
    }

    pub(crate) fn slot_name(&self, number: usize) -> String {
        format!("{} {number}", self.name)
    }

    pub(crate) fn number_of(&self, slot: &str) -> Option<usize> {
        let number = slot.rsplit_once(' ')?.1.parse().ok()?;
        (number > 0 && self.slot_name(number) == slot).then_some(number)
    }

    /// Lists the ring's slots that have files, past the ring's size too. Those with a save of
    /// `root` come first, newest first.
    pub(crate) fn members(&self, store: &Store, root: &str) -> Result<Vec<RingSlot>, Error> {
        let prefixes = BTreeSet::from_iter(
            store.folder.list()?.iter().filter_map(|file| Prefix::of_file(file)),
        );
        let mut members = Vec::new();
        for (prefix, name) in prefixes {
            let name = store.full_name(&prefix).unwrap_or(name);
            if let Some(number) = self.number_of(&name) {
                let header = store.header_in(&prefix.current_file())?;
                let ours = header.as_ref().filter(|header| header.root == root);
                let rank = ours.map(|header| (header.generation, header.saved_at));
                members.push(RingSlot { number, name, header, rank });
            }
        }
        members.sort_by_key(|member| (Reverse(member.rank), member.number));
        Ok(members)
    }

    /// Lists its slots that hold a save of this root, newest first.
    pub(crate) fn saves<T: Root>(&self, store: &Store) -> Result<Vec<RingSlot>, Error> {
        let members = self.members(store, timeline_of::<T>().identity())?;
        Ok(members.into_iter().filter(|member| member.rank.is_some()).collect())
    }
}

impl Store {
    /// Returns the ring that a slot is in, going by its own save and by that of the ring's first
    /// slot.
    pub(super) fn ring_of(&self, slot: &str) -> Result<Option<Ring>, Error> {
        let Some(ring) = Ring::named_like(slot) else { return Ok(None) };
        for name in [slot, &ring.slot_name(1)] {
            if ring.is_shown_by(self.header_in(&Prefix::of(name).current_file())?.as_ref()) {
                return Ok(Some(ring));
            }
        }
        Ok(None)
    }
}
