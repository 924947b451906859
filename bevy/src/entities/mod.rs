//! The components that say which entities are saved, under which ID and in which level.

mod despawn;
mod id;
mod level;
mod warning;

pub use despawn::DespawnOnLoad;
pub(crate) use despawn::{despawn_all, despawn_without_loot};
pub(crate) use id::id_of;
pub use id::{SaveId, SaveIndex, StandIn};
pub use level::{InLevel, LevelEntities, PlaceLevel, SaveLevel};
pub(crate) use level::{IsLevel, StandInLevel, ancestors, level_of, members};
pub use warning::WorldWarning;
pub(crate) use warning::{describe, warn};
