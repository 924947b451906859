//! Takes a save of any released version to the current one.

pub mod carry;
mod chain;
pub mod clamp;
mod context;
mod error;
mod growth;
mod run;

#[cfg(feature = "testing")]
pub(crate) use chain::load_root_until;
pub use chain::{Chain, Migrated, migrate};
pub(crate) use chain::{load_part, load_root};
pub use context::Context;
pub(crate) use context::GameData;
pub use error::MigrationError;
pub(crate) use growth::Extent;
pub use growth::Growth;
pub use run::Run;
