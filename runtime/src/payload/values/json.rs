//! The schema language's `json`.

use std::fmt;

/// A `json`: one JSON value, which is how a migration hook sees a field with `#[save(serde)]`.
/// The default holds no value, and prints as nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Json(pub(crate) String);

impl Json {
    /// The error for reading the default.
    #[cfg(any(feature = "serde", feature = "testing"))]
    pub(crate) const NO_VALUE: &str = "the save has no value for this `serde` field";
}

impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
