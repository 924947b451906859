//! The Savewright schema compiler, for a game's build script.
//!
//! ```no_run
//! // In `main` of build.rs:
//! savewright_compiler::build();
//! ```
//!
//! [`build()`] reads the crate's `schemas/`, its types with `#[derive(Save)]`, and the history of
//! its released versions. It fails the build on any change that would lose or misread a released
//! save. Otherwise it writes types, codecs and migration steps to `OUT_DIR`, for
//! `savewright::include_schema!()`. [`Builder`] has the options.
//!
//! In Cargo's `release` profile, a version that `savewright release` has not recorded is an error,
//! unless `SAVEWRIGHT_ALLOW_DRAFT=1` is set.
//!
//! Use the same version of this crate and of `savewright`. Its hidden modules serve the
//! `savewright` command and the derive, and may change in any version.
//!
//! The default feature `derive` reads types with `#[derive(Save)]`. A game that has only schema
//! files builds sooner without it.

// The passes keep their parts for derived types and for the command, which rustc then leaves out.
#![cfg_attr(not(feature = "derive"), allow(dead_code, unused_imports, unused_mut))]

#[doc(hidden)]
pub mod ast;
mod build;
#[doc(hidden)]
pub mod checked;
#[doc(hidden)]
pub mod diagnostic;
#[doc(hidden)]
pub mod diff;
#[doc(hidden)]
pub mod driver;
#[cfg(feature = "derive")]
#[doc(hidden)]
pub mod edit;
#[doc(hidden)]
pub mod emit;
#[doc(hidden)]
pub mod evolution;
#[doc(hidden)]
pub mod front;
#[doc(hidden)]
pub mod history;
#[doc(hidden)]
pub mod notes;
mod plan;
#[doc(hidden)]
pub mod print;
#[doc(hidden)]
pub mod project;
mod reuse;
#[doc(hidden)]
pub mod validate;

pub use build::{BuildError, Builder, build};
#[cfg(feature = "derive")]
#[doc(hidden)]
pub use emit::derive::expand_derive;
