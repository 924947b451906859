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
//! | let mods keep data in the game's saves | [`Mods`], [`Slot::attach_mod`] |
//! | turn a value into a file's bytes and back | [`to_bytes`], [`from_bytes`], [`Options`] |
//! | encode any schema type as protobuf or JSON | [`Save`](trait@Save) |
//! | write a migration hook | [`Context`], [`MigrationError`] |
//! | bring in saves of another format | [`migrate()`] |
//!
//! # Features
//!
//! The first three are layers, each on top of the one before, and are on by default. With
//! `default-features = false` a game has its types, [`Save`](trait@Save) and [`migrate()`].
//!
//! | feature | adds |
//! | --- | --- |
//! | `file` | whole files: [`to_bytes`], [`from_bytes`], [`Options`] |
//! | `store` | slots on disk: [`Store`], [`Slot`], [`Autosave`] |
//! | `sync` | the module [`sync`], which keeps slots the same on several devices |
//! | `derive` | `#[derive(Save)]` |
//! | `arrayvec`, `bevy_platform`, `bitflags`, `glam`, `hashbrown`, `indexmap`, `smallvec`, `uuid` | those crates' types as fields of derived types |
//! | `serde` | `#[save(serde)]`, and what generated types need to derive serde's traits |
//! | `signing` | `Options::key`, which signs saves and demands the signature |
//! | `testing` | `assert_golden_saves!` and `assert_random_saves!`, for dev-dependencies |
//! | `view` | the module `view`, which reads a save with no decoding |
//! | `web` | the module `web`: a store on IndexedDB, for `wasm32-unknown-unknown` |
//! | `zstd` | `Compression::Zstd`, which needs a C compiler |

// A layer has items that only the layers above it call, or export.
#![cfg_attr(
    not(all(feature = "tools", feature = "derive")),
    allow(dead_code, unused_imports, clippy::wrong_self_convention)
)]

#[doc(hidden)]
pub mod __private;
#[cfg(feature = "derive")]
mod derive;
#[cfg(feature = "file")]
mod file;
mod payload;
#[cfg(feature = "store")]
mod store;
#[cfg(feature = "sync")]
pub mod sync;
#[cfg(feature = "testing")]
pub mod testing;
#[cfg(any(test, feature = "tools"))]
mod tools;
#[cfg(feature = "view")]
pub mod view;
#[cfg(all(feature = "web", target_family = "wasm", target_os = "unknown"))]
pub mod web;

#[cfg(feature = "file")]
pub use file::{
    Attachments, Compression, Fallback, Format, Header, Kept, KeptKind, Loaded, LoadedMod, Mend,
    ModChanges, Mods, Options, Preview, Saved, Stamp, THUMBNAIL, Warnings, from_bytes, to_bytes,
};
pub use payload::migrate::migrate;
pub use payload::{
    Context, Error, ErrorKind, Json, Keyed, Limits, Migrated, MigrationError, ParseError, Path,
    Ref, Released, Root, Save, Split, Timestamp, Unknown, Uuid, Warning, WarningKind,
};
#[cfg(feature = "derive")]
pub use savewright_macros::Save;
pub use savewright_model::Version;
#[cfg(feature = "store")]
pub use store::{
    Playthrough, Slot, SlotInfo, SlotState, Store,
    autosave::{Autosave, AutosaveOptions, AutosaveOutcome, Autosaved, Snapshot},
    storage,
};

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
#[cfg(feature = "tools")]
#[doc(hidden)]
pub mod __tools {
    pub use crate::tools::*;
}
