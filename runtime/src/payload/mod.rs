//! The lowest layer: a value and its payload, as protobuf or JSON, and the migration of old values.

pub(crate) mod cache;
pub(crate) mod codec;
pub(crate) mod convert;
pub(crate) mod error;
#[cfg(feature = "file")]
pub(crate) mod excerpt;
#[cfg(feature = "file")]
pub(crate) mod for_files;
pub(crate) mod host;
pub(crate) mod json;
pub(crate) mod limits;
pub(crate) mod migrate;
pub(crate) mod path;
pub(crate) mod save;
#[cfg(feature = "serde")]
mod serde;
mod syntax;
pub(crate) mod transcoder;
pub(crate) mod values;
pub(crate) mod warning;
pub(crate) mod wire;

pub use codec::{Keyed, Ref};
pub use error::{Error, ErrorKind};
pub use limits::Limits;
pub use migrate::{Context, Migrated, MigrationError, Released, Root};
pub use path::Path;
pub use save::Save;
pub use values::{Json, ParseError, Split, Timestamp, Unknown, Uuid};
pub use warning::{Warning, WarningKind};
