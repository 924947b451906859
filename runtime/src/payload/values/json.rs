//! The schema language's `json`.

use std::fmt;
use std::str::FromStr;

use crate::Error;
use crate::payload::json::Reader;

/// A `json`: one JSON value, which is how a migration hook sees a field with `#[save(serde)]`.
/// The default holds no value, and prints as nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Json(pub(crate) String);

impl Json {
    /// The error for reading the default.
    pub(crate) const NO_VALUE: &str = "the save has no value for this `serde` field";
}

impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl FromStr for Json {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut reader = Reader::new(text);
        reader.one_line().and_then(|text| reader.finish().map(|()| Self(text)))
    }
}
