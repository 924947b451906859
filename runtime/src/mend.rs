//! Values that broke the schema, and that a store saved as the nearest valid ones.

use std::fmt;

use crate::{Path, Warning, WarningKind};

/// Past this many, mends are only counted in the warnings.
const MAX_WARNINGS: usize = 1000;

/// A value that broke its schema when the game saved it. The save holds the nearest valid value,
/// and this keeps the original.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Mend {
    /// Where the value was, by the names of the version that saved it.
    pub path: Path,
    /// The value that the game had, as JSON. [`Save::from_json`](crate::Save::from_json) reads it.
    pub original: String,
    /// What was wrong, and what was saved.
    pub message: String,
    /// Whether a load has warned of it.
    pub(crate) is_reported: bool,
}

impl Mend {
    pub(crate) fn new(path: &Path, original: String, message: String) -> Self {
        Self { path: Path::printed(&path.to_string()), original, message, is_reported: false }
    }
}

impl fmt::Display for Mend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        warning(self).fmt(f)
    }
}

fn warning(mend: &Mend) -> Warning {
    Warning { kind: WarningKind::Mended, path: mend.path.clone(), message: mend.message.clone() }
}

/// A warning for each mend that no load has reported.
pub(crate) fn warnings(mends: &[Mend]) -> Vec<Warning> {
    let mut unreported = mends.iter().filter(|mend| !mend.is_reported);
    let mut warnings: Vec<_> = unreported.by_ref().take(MAX_WARNINGS).map(warning).collect();
    if let more @ 1.. = unreported.count() {
        let message = format!("{more} more values were mended");
        warnings.push(Warning { kind: WarningKind::Mended, path: Path::default(), message });
    }
    warnings
}
