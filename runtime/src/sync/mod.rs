//! Keeps a slot the same on several devices, without trusting a clock.
//!
//! [`Slot::sync`](crate::Slot::sync) and [`Store::sync`](crate::Store::sync) do it all, through a
//! [`Remote`]. They rest on [`compare`], [`Options::merge`](crate::Options::merge) and
//! [`Options::choose`](crate::Options::choose), which do no I/O.

pub(crate) mod combine;
pub(crate) mod decide;
mod merge;
mod remote;
pub(crate) mod slot;
pub(crate) mod version;

pub use combine::Merge;
pub use decide::{Relation, compare};
pub use remote::{Object, Put, Remote, Tag};

pub use crate::store::{Conflict, Side, SlotSync, Synced};
