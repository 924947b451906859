//! Keeps a panic in the game's or a mod's code from costing a save.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::{Error, ErrorKind};

/// Turns a panic into an error, which says `who` panicked.
pub fn catch_panic<R>(who: &str, work: impl FnOnce() -> R) -> Result<R, Error> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let owned = || panic.downcast_ref::<String>().map(String::as_str);
        let text = panic.downcast_ref::<&str>().copied().or_else(owned).unwrap_or("no message");
        Error::new(ErrorKind::Panicked, format!("{who} panicked: {text}"))
    })
}
