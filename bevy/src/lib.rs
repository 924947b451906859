//! Saves a Bevy world with Savewright. Start at [`SavePlugin`].
//!
//! The schema says what a save holds, and the plugin has a line for each component and resource
//! that goes there. Entities with a [`SaveId`] are saved, each with its [`SaveLevel`]. The game
//! writes [`SaveRequest`]s, and reads the outcomes as messages.

// Each group of modules imports only from the groups above it.
mod entities;
mod messages;
mod schedules;

mod mapping;

mod state;

mod io;
mod transfer;

mod requests;

mod plugin;

pub use entities::{
    DespawnOnLoad, InLevel, LevelEntities, PlaceLevel, SaveId, SaveIndex, SaveLevel, StandIn,
    WorldWarning,
};
pub use mapping::{Ids, Links, Records, SaveData, SaveMod};
pub use messages::{
    GameLoaded, GameSaved, LevelFailed, LoadFailed, Restored, SaveFailed, SaveRequest, SaveStore,
    SlotsChanged,
};
pub use plugin::{Rotation, SavePlugin};
pub use schedules::{Capture, Restore, SpawnWorld};
pub use state::{SaveStatus, is_playing};
