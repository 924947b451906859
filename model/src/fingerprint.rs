//! The hash that ties a version to its meaning and to all versions before it.

use std::fmt;
use std::str::FromStr;

use twox_hash::XxHash64;

use crate::Schema;

/// Identifies one version of one history. It catches accidents; it is not a signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fingerprint(pub u64);

impl Fingerprint {
    /// Computes XXH64 over the schema's descriptor and then its migration rules, seeded with the
    /// previous fingerprint (0 at version 1). `rules` are in canonical spelling, and count in any
    /// order.
    pub fn of(schema: &Schema, rules: &[String], previous: Option<Self>) -> Self {
        Self::of_descriptor(schema.to_descriptor(), rules, previous)
    }

    /// Does what [`Self::of`] does, for a schema whose descriptor is at hand.
    pub fn of_descriptor(mut bytes: Vec<u8>, rules: &[String], previous: Option<Self>) -> Self {
        let mut rules: Vec<_> = rules.iter().collect();
        rules.sort();
        for rule in rules {
            bytes.extend_from_slice(rule.as_bytes());
            bytes.push(b'\n');
        }
        Self(XxHash64::oneshot(previous.map_or(0, |previous| previous.0), &bytes))
    }
}

/// Sixteen lowercase hexadecimal digits.
impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl FromStr for Fingerprint {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        u64::from_str_radix(text, 16).map(Self)
    }
}
