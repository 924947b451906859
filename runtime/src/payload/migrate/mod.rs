//! Takes a save of any released version to the current one.

pub mod carry;
mod chain;
pub mod clamp;
mod context;
mod error;
mod growth;
mod root;
mod run;

pub use chain::{Chain, Migrated, migrate};
pub(crate) use chain::{finish, migrate_with};
pub(crate) use context::GameData;
pub use context::{Context, WithoutGame};
pub use error::MigrationError;
pub(crate) use growth::Extent;
pub use growth::Growth;
pub(crate) use root::current_transcoder;
pub use root::{Released, Root, timeline_of};
pub use run::Run;
#[cfg(feature = "testing")]
pub(crate) use run::Step;
pub(crate) use run::{State, no_version};
