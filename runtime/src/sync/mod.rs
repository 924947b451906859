//! Keeps a slot the same on several devices, without trusting a clock.
//!
//! [`Slot::sync`](crate::Slot::sync) and [`Store::sync`](crate::Store::sync) do it all, through a
//! [`Remote`]. They rest on [`compare`], [`Options::merge`](crate::Options::merge) and
//! [`Options::choose`](crate::Options::choose), which do no I/O.

mod all_slots;
mod combine;
mod conflict;
mod decide;
mod download;
mod exchange;
mod install;
mod local;
mod merge;
mod reconcile;
mod record;
mod remote;

pub use all_slots::SlotSync;
pub use combine::Merge;
pub use conflict::{Conflict, Side};
pub use decide::{Relation, compare};
pub use exchange::Synced;
pub use remote::{Object, Put, Remote, Tag};
