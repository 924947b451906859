//! The Rust types of the schema language's own types, where std has none.

mod flags;
mod json;
mod split;
#[cfg(test)]
mod tests;
mod timestamp;
mod unknown;
mod uuid;

use std::fmt;

pub use flags::debug_flags;
pub use json::Json;
pub use split::Split;
pub use timestamp::Timestamp;
pub(crate) use timestamp::since_1970;
pub use unknown::Unknown;
pub use uuid::Uuid;

/// Why a text is not a [`Uuid`] or a [`Timestamp`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ParseError(&'static str);

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

impl std::error::Error for ParseError {}
