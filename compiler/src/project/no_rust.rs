//! Stands in for the scan of Rust sources, without the feature `derive`.

use std::path::Path;

use super::{Error, Project, Rust, mentions_derive};
use crate::ast::Items;
use crate::diagnostic::Sources;
use crate::front::scanned::Scanned;

impl Rust {
    /// Refuses a package with derived types, whose roots would otherwise seem to be gone.
    pub(super) fn read(dir: &Path, _: &mut Sources) -> Result<Self, Error> {
        if mentions_derive(dir, &[])? {
            Err(Error::NeedsDerive(dir.into()))
        } else {
            Ok(Self::default())
        }
    }
}

impl Project {
    pub(crate) fn scan(&self, _: &Items) -> Scanned {
        Scanned::default()
    }
}
