//! What the `savewright` command, the fuzz targets and `testing` need beyond what a game does. It is
//! no part of the API, and changes with any version.

mod document;
mod exchange;
mod migrator;
pub(crate) mod samples;
mod shape;

pub use document::{Document, SaveFile, SoundMods};
pub use migrator::{Migrator, Resave};
pub use samples::{Choices, Goldens, Sampler};
pub use shape::{Scalar, Shape};

pub use crate::file::format::json::decode as json_text;
pub use crate::file::format::mods::mod_of;
pub use crate::file::format::{Footprint, Part};
pub use crate::file::interpret::{AnyValue, Hooks, Interpreter, adapt, interpret};
pub use crate::payload::json::string as json_string;
pub use crate::payload::migrate::timeline_of;
pub use crate::payload::transcoder::{Entries, Field, Fields, Items, RawValue, Transcoder};
