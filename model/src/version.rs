//! The names of versions and of the steps between them.

use std::fmt;
use std::num::ParseIntError;
use std::str::FromStr;

/// Names a version of a root, as `4` or `4.1` does. It is no position: only a
/// [`Timeline`](crate::Timeline) knows what comes before and after.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    /// The number before the point.
    pub major: u32,
    /// The number after it, or 0 if there is none.
    pub minor: u32,
}

impl Version {
    /// Stands for the last release of a root that has none.
    pub const NONE: Self = Self::new(0, 0);
    /// The version that every root starts with.
    pub const FIRST: Self = Self::new(1, 0);

    /// Makes the version `major.minor`.
    pub const fn new(major: u32, minor: u32) -> Self {
        Self { major, minor }
    }

    /// Returns the name that a draft gets when this version is the last release.
    #[must_use]
    pub const fn next(self) -> Self {
        Self::new(self.major.saturating_add(1), 0)
    }

    /// Returns the name of its module in generated code, such as `v4` or `v4_1`.
    pub fn module(self) -> String {
        format!("v{self}").replace('.', "_")
    }
}

impl From<u32> for Version {
    fn from(major: u32) -> Self {
        Self::new(major, 0)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.minor {
            0 => write!(f, "{}", self.major),
            minor => write!(f, "{}.{minor}", self.major),
        }
    }
}

impl FromStr for Version {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, ParseIntError> {
        let (major, minor) = text.split_once('.').unwrap_or((text, "0"));
        Ok(Self::new(major.parse()?, minor.parse()?))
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
