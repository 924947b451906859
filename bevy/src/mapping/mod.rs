//! How the world maps to the save, as the game has told the plugin.
//!
//! A *record* is the struct that holds one entity in the save. A *line* is one call of the plugin's
//! builder, and maps one component to a field of the record, or one resource to a field of the root.

mod config;
mod lines;
mod mods;
mod records;
mod references;
pub(crate) mod relationships;

pub(crate) use config::{Config, SharedConfig};
pub(crate) use lines::{EntityLine, ResourceLine};
pub(crate) use mods::ModLines;
pub use mods::SaveMod;
pub(crate) use records::{
    AddLevel, Game, Level, LevelKey, Location, ReadLevel, Record, RootLocation, TypedLevelMap,
    save_data,
};
pub use records::{Records, SaveData};
pub use references::{Ids, Links};
