//! The second layer: a whole save file, with its header, checksums and attachments. It does no I/O.

pub(crate) mod compatibility;
pub(crate) mod draft;
pub(crate) mod format;
pub(crate) mod header;
pub(crate) mod interpret;
pub(crate) mod kept;
pub(crate) mod load;
pub(crate) mod mend;
mod mod_changes;
mod mods;
pub(crate) mod newer;
pub(crate) mod older;
pub(crate) mod options;
pub(crate) mod panics;
pub(crate) mod preview;
pub(crate) mod record_fields;
mod record_keys;
pub(crate) mod salvage;
pub(crate) mod split;
pub(crate) mod warnings;
pub(crate) mod write;

pub use format::{Attachments, Compression, Format, THUMBNAIL};
pub use header::{Header, Stamp};
pub use kept::{Fallback, Kept, KeptKind};
pub use load::{Loaded, from_bytes};
pub use mend::Mend;
pub use mod_changes::ModChanges;
pub use mods::{LoadedMod, Mods};
pub use options::Options;
pub use preview::Preview;
pub use warnings::Warnings;
pub use write::{Saved, to_bytes};
