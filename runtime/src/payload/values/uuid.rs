//! The schema language's `uuid`.

use std::fmt;
use std::str::FromStr;

use super::ParseError;

/// A `uuid`: 16 bytes that print as `67e55044-10b1-426f-9247-bb680e5fe0c8`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Uuid([u8; 16]);

impl Uuid {
    /// All zeros, which is the default.
    pub const NIL: Self = Self([0; 16]);

    /// Makes it from its bytes, in the order that they print.
    pub const fn from_bytes(bytes: [u8; 16]) -> Self {
        Self(bytes)
    }

    /// Makes it from the number that its hexadecimal digits spell.
    pub const fn from_u128(number: u128) -> Self {
        Self(number.to_be_bytes())
    }

    /// Makes a new one of version 4.
    #[cfg(feature = "file")]
    pub(crate) fn random() -> Self {
        uuid::Builder::from_random_bytes(crate::payload::host::random_bytes()).into_uuid().into()
    }

    /// Returns its bytes, in the order that they print.
    pub const fn as_bytes(&self) -> &[u8; 16] {
        &self.0
    }

    /// Returns the number that its hexadecimal digits spell.
    pub const fn as_u128(&self) -> u128 {
        u128::from_be_bytes(self.0)
    }
}

impl From<uuid::Uuid> for Uuid {
    fn from(id: uuid::Uuid) -> Self {
        Self(id.into_bytes())
    }
}

impl From<Uuid> for uuid::Uuid {
    fn from(id: Uuid) -> Self {
        Self::from_bytes(id.0)
    }
}

impl fmt::Display for Uuid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(uuid::Uuid::from(*self).hyphenated().encode_lower(&mut uuid::Uuid::encode_buffer()))
    }
}

impl fmt::Debug for Uuid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Takes either case, with or without the hyphens and the braces that Windows adds.
impl FromStr for Uuid {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        // The library takes braces only around hyphens.
        let bare = text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).unwrap_or(text);
        let form = ParseError("a uuid is written like 67e55044-10b1-426f-9247-bb680e5fe0c8");
        uuid::Uuid::try_parse(bare).map(Self::from).map_err(|_| form)
    }
}
