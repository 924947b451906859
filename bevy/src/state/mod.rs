//! The resources and components in which the plugin keeps the state of a running game.
//!
//! A record lies either in the [`SaveData`](crate::SaveData) or on its entity, never in both. So
//! whatever has no entity when the world is captured has been destroyed, and nothing needs to watch
//! for that.

mod old_records;
mod running_game;
mod snapshot;
mod status;
mod tracked;

pub(crate) use old_records::OldRecords;
pub(crate) use running_game::{Away, OpenLevel, RunningGame, running};
pub(crate) use snapshot::{Snapshot, Teardown};
pub use status::{SaveStatus, is_playing};
pub(crate) use tracked::{Captured, Origin, Tracked, child_key};
