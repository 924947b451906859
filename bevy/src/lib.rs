//! Saves a Bevy world with Savewright. Start at [`SavePlugin`].
//!
//! The schema says what a save holds, and the plugin has a line for each component and resource
//! that goes there. Entities with a [`SaveId`] are saved, each with its [`SaveLevel`]. The game
//! writes [`SaveRequest`]s, and reads the outcomes as messages.

mod adopt;
mod ages;
mod capture;
mod disk;
mod dormant;
mod frame;
#[cfg_attr(all(target_family = "wasm", target_os = "unknown"), path = "host/browser.rs")]
#[cfg_attr(not(all(target_family = "wasm", target_os = "unknown")), path = "host/native.rs")]
mod host;
mod id;
mod level;
mod links;
mod mapping;
mod messages;
mod on_demand;
mod parents;
mod plan;
mod plugin;
mod requests;
mod restore;
mod schedules;
mod session;
mod shelf;
mod teardown;
mod unload;
mod warning;
mod worker;

pub use id::{SaveId, SaveIndex, StandIn};
pub use level::{InLevel, LevelEntities, PlaceLevel, SaveLevel};
pub use links::{Ids, Links};
pub use mapping::Rotation;
pub use messages::{
    GameLoaded, GameSaved, LevelFailed, LoadFailed, Restored, SaveFailed, SaveRequest, SlotsChanged,
};
pub use plugin::SavePlugin;
pub use schedules::{Capture, Restore, SpawnWorld};
pub use session::{DespawnOnLoad, SaveData, SaveStatus, SaveStore, is_playing};
pub use shelf::Records;
pub use warning::WorldWarning;

#[cfg(doctest)]
#[doc = include_str!("../../docs/bevy.md")]
mod manual {}
