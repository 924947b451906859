//! The names of versions and of the steps between them.

use std::cmp::{Ordering, Reverse};
use std::fmt;
use std::num::ParseIntError;
use std::str::FromStr;

/// A version of a save, such as `4` or the hotfix `4.1`.
///
/// It compares with a number too: `4.1` is above `4` and below `5`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Version {
    /// The number before the point.
    pub major: u32,
    /// The number after it, or 0 if there is none.
    pub minor: u32,
    /// Tells apart the releases that two branches gave one number: 1 is spelled `5b`. Only a history
    /// has it, and no save.
    #[doc(hidden)]
    pub twin: u8,
}

impl Version {
    /// Stands for the last release of a root that has none.
    #[doc(hidden)]
    pub const NONE: Self = Self::new(0, 0);
    /// The version that every root starts with.
    #[doc(hidden)]
    pub const FIRST: Self = Self::new(1, 0);

    /// Makes the version `major.minor`.
    pub const fn new(major: u32, minor: u32) -> Self {
        Self { major, minor, twin: 0 }
    }

    /// Returns the name that a draft gets when this version is the last release.
    #[doc(hidden)]
    #[must_use]
    pub const fn next(self) -> Self {
        Self::new(self.major.saturating_add(1), 0)
    }

    /// Returns the name that a hotfix of this version gets.
    #[doc(hidden)]
    #[must_use]
    pub const fn next_hotfix(self) -> Self {
        Self::new(self.major, self.minor.saturating_add(1))
    }

    /// Says whether a release with this name may follow `parent`.
    #[doc(hidden)]
    pub fn follows(self, parent: Self) -> bool {
        self.number() == parent.next()
            || self.number() == parent.next_hotfix() && parent != Self::NONE
    }

    /// Returns the version as a save has it, with no twin's letter.
    #[doc(hidden)]
    #[must_use]
    pub const fn number(self) -> Self {
        Self::new(self.major, self.minor)
    }

    /// Lists the names that a release with this number can have, in the order in which they are taken.
    #[doc(hidden)]
    pub fn twins(self) -> impl Iterator<Item = Self> {
        (0..=b'z' - b'a').map(move |twin| Self { twin, ..self })
    }

    /// Returns the name of its module in generated code, such as `v4` or `v4_1`.
    #[doc(hidden)]
    pub fn module(self) -> String {
        format!("v{self}").replace('.', "_")
    }
}

/// Every step leads upwards. `5` is above `5b`, so that a draft follows the plain name.
impl Ord for Version {
    fn cmp(&self, other: &Self) -> Ordering {
        let key = |own: &Self| (own.major, own.minor, Reverse(own.twin));
        key(self).cmp(&key(other))
    }
}

impl PartialOrd for Version {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq<u32> for Version {
    fn eq(&self, major: &u32) -> bool {
        (self.major, self.minor) == (*major, 0)
    }
}

impl PartialOrd<u32> for Version {
    fn partial_cmp(&self, major: &u32) -> Option<Ordering> {
        Some((self.major, self.minor).cmp(&(*major, 0)))
    }
}

impl From<u32> for Version {
    fn from(major: u32) -> Self {
        Self::new(major, 0)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.major)?;
        if self.minor != 0 {
            write!(f, ".{}", self.minor)?;
        }
        if self.twin != 0 {
            write!(f, "{}", char::from(b'a'.saturating_add(self.twin)))?;
        }
        Ok(())
    }
}

impl FromStr for Version {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, ParseIntError> {
        let (text, twin) = match text.as_bytes() {
            [number @ .., letter @ b'b'..=b'z'] => (&text[..number.len()], letter - b'a'),
            _ => (text, 0),
        };
        let (major, minor) = text.split_once('.').unwrap_or((text, "0"));
        Ok(Self { major: major.parse()?, minor: minor.parse()?, twin })
    }
}

/// Names a step by its two ends. It prints as `4 -> 5`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct StepId {
    /// The version that the step starts from.
    pub from: Version,
    /// The version that it leads to.
    pub to: Version,
}

impl StepId {
    /// Names the step from the last release to a draft.
    pub const fn after(from: Version) -> Self {
        Self { from, to: from.next() }
    }

    /// Returns the name of its module and of its Rust file, such as `v4_to_v5`.
    pub fn module(self) -> String {
        format!("{}_to_{}", self.from.module(), self.to.module())
    }

    /// Returns the name of the type that has its hooks, such as `V4ToV5`.
    pub fn hooks_type(self) -> String {
        format!("V{}ToV{}", self.from, self.to).replace('.', "_")
    }
}

impl fmt::Display for StepId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} -> {}", self.from, self.to)
    }
}
