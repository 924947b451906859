//! Game saves that keep loading: if it compiles, every save that you ever shipped still loads.
//!
//! This is the runtime. A game describes its saves in `schemas/*.saveschema` or with
//! `#[derive(Save)]`, and its build script calls `savewright_compiler::build()`, which checks each
//! change against every released version. The command `savewright init` sets that up, and the
//! manual is the repository's `docs/` folder.
//!
//! ```
//! use savewright::{Error, ErrorKind, Root, Store};
//!
//! /// `Game` is a `save` of the schema, from `savewright::include_schema!()`.
//! fn play<Game: Root + Default>(turn: impl Fn(&mut Game)) -> Result<(), Error> {
//!     let mut slot = Store::for_game("Studio", "Title")?.slot::<Game>("Chapter 1")?;
//!     let mut game = match slot.load() {
//!         Err(error) if error.kind() == ErrorKind::NotFound => Game::default(),
//!         loaded => loaded?.value, // migrated, if it was an older version's
//!     };
//!     turn(&mut game);
//!     slot.save(&game)?;
//!     Ok(())
//! }
//! ```
//!
//! | to | use |
//! | --- | --- |
//! | declare the schema's types | [`include_schema!`] |
//! | keep saves on disk, safe from crashes | [`Store`], [`Slot`] |
//! | save off the game's thread | [`Autosave`] |
//! | turn a value into a file's bytes and back | [`to_bytes`], [`from_bytes`], [`Options`] |
//! | encode any schema type as protobuf or JSON | [`Save`](trait@Save) |
//! | write a migration hook | [`Context`], [`MigrationError`] |
//! | bring in saves of another format | [`migrate()`] |
//!
//! # Features
//!
//! None is on by default.
//!
//! | feature | adds |
//! | --- | --- |
//! | `derive` | `#[derive(Save)]` |
//! | `bitflags`, `glam`, `uuid` | those crates' types as fields of derived types |
//! | `serde` | what generated types need to derive serde's traits |
//! | `signing` | `Options::key`, which signs saves and demands the signature |
//! | `testing` | `assert_golden_saves!` and `assert_random_saves!`, for dev-dependencies |
//! | `web` | the module `web`: a store on IndexedDB, for `wasm32-unknown-unknown` |
//! | `zstd` | `Compression::Zstd`, which needs a C compiler |

#[doc(hidden)]
pub mod __private;
mod admit;
mod ancestry;
mod codec;
mod derive;
mod document;
mod draft;
mod dynamic;
mod error;
mod file;
mod header;
mod host;
mod json;
mod limits;
mod lineage;
mod load;
mod mend;
mod migrate;
mod newer;
mod options;
mod path;
mod payload;
mod preview;
mod record_fields;
mod retain;
mod salvage;
#[cfg(feature = "samples")]
mod samples;
mod save;
mod split;
mod store;
pub mod sync;
#[cfg(feature = "testing")]
pub mod testing;
mod values;
mod warning;
mod wire;
mod write;

pub use error::{Error, ErrorKind};
pub use file::{Attachments, Compression, Format, THUMBNAIL};
pub use header::{Header, Stamp};
pub use limits::Limits;
pub use load::{Loaded, from_bytes};
pub use mend::Mend;
pub use migrate::{Context, Migrated, MigrationError, migrate};
pub use options::Options;
pub use path::Path;
pub use preview::Preview;
pub use save::{Released, Root, Save};
#[cfg(feature = "derive")]
pub use savewright_macros::Save;
pub use split::Split;
pub use store::autosave::{Autosave, AutosaveOptions, AutosaveOutcome, Autosaved};
#[cfg(all(feature = "web", target_family = "wasm", target_os = "unknown"))]
pub use store::web;
pub use store::{Fallback, Kept, KeptKind, Playthrough, Slot, SlotInfo, SlotState, Store, storage};
pub use values::{Keyed, ParseError, Ref, Timestamp, Unknown, Uuid};
pub use warning::{Warning, WarningKind, Warnings};
pub use write::{Saved, to_bytes};

/// Declares the types that `savewright_compiler::build()` generated from `schemas/`, and the module
/// `history` with their earlier versions.
///
/// ```ignore
/// mod save {
///     savewright::include_schema!();
/// }
/// ```
#[macro_export]
macro_rules! include_schema {
    () => {
        ::core::include!(::core::concat!(
            ::core::env!("OUT_DIR", "build.rs must call `savewright_compiler::build()`"),
            "/savewright.rs"
        ));
    };
}

/// What the `savewright` command and the fuzz targets need. It is not part of the stable API.
#[doc(hidden)]
pub mod __tools {
    pub use crate::document::{Document, SaveFile};
    pub use crate::dynamic::{Entries, Field, Fields, Items, Scalar, Shape, Transcoder, Value};
    pub use crate::file::{Footprint, Part};
    pub use crate::json::{string as json_string, text as json_text};
    pub use crate::payload::timeline_of;
    #[cfg(feature = "samples")]
    pub use crate::samples::{Choices, GOLDEN_DIR, Goldens, Sampler};
}
