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
mod derive;
mod file;
mod payload;
mod store;
pub mod sync;
#[cfg(feature = "testing")]
pub mod testing;
mod tools;
#[cfg(all(feature = "web", target_family = "wasm", target_os = "unknown"))]
pub mod web;

pub use file::format::{Attachments, Compression, Format, THUMBNAIL};
pub use file::header::{Header, Stamp};
pub use file::load::{Loaded, from_bytes};
pub use file::mend::Mend;
pub use file::options::Options;
pub use file::preview::Preview;
pub use file::split::Split;
pub use file::write::{Saved, to_bytes};
pub use payload::error::{Error, ErrorKind};
pub use payload::limits::Limits;
pub use payload::migrate::{Context, Migrated, MigrationError, migrate};
pub use payload::path::Path;
pub use payload::save::{Released, Root, Save};
pub use payload::values::{Keyed, ParseError, Ref, Timestamp, Unknown, Uuid};
pub use payload::warning::{Warning, WarningKind, Warnings};
#[cfg(feature = "derive")]
pub use savewright_macros::Save;
pub use store::autosave::{Autosave, AutosaveOptions, AutosaveOutcome, Autosaved};
pub use store::{Fallback, Kept, KeptKind, Playthrough, Slot, SlotInfo, SlotState, Store, storage};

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
    pub use crate::file::format::{Footprint, Part};
    pub use crate::payload::convert::timeline_of;
    pub use crate::payload::json::{string as json_string, text as json_text};
    pub use crate::payload::transcoder::{
        Entries, Field, Fields, Items, Scalar, Shape, Transcoder, Value,
    };
    pub use crate::tools::document::{Document, SaveFile};
    #[cfg(feature = "samples")]
    pub use crate::tools::samples::Choices;
    #[cfg(feature = "samples")]
    pub use crate::tools::samples::GOLDEN_DIR;
    #[cfg(feature = "samples")]
    pub use crate::tools::samples::Goldens;
    #[cfg(feature = "samples")]
    pub use crate::tools::samples::Sampler;
}
