//! The earlier files that a slot keeps beside its current one.

use super::name::Prefix;
use crate::{Kept, KeptKind};

/// What ends the name of a file of each kind.
const EXTENSIONS: [(KeptKind, &str); 6] = [
    (KeptKind::Backup, "backup"),
    (KeptKind::Superseded, "superseded"),
    (KeptKind::Original, "original"),
    (KeptKind::SetAside, "aside"),
    (KeptKind::Conflict, "conflict"),
    (KeptKind::Deleted, "removed"),
];

impl KeptKind {
    /// Says whether it was once the slot's save, and may stand in for a damaged one.
    pub(crate) fn is_fallback(self) -> bool {
        matches!(self, Self::Backup | Self::Superseded | Self::Original)
    }
}

impl Kept {
    pub(crate) fn new(prefix: &Prefix, number: u64, kind: KeptKind) -> Self {
        let (_, extension) =
            EXTENSIONS.iter().find(|own| own.0 == kind).expect("each kind has one");
        Self { kind, number, file: prefix.file(&format!("{number}.{extension}")) }
    }

    pub(crate) fn parse(file: &str) -> Option<Self> {
        let (number, extension) = file.split_once('.')?.1.split_once('.')?;
        let (kind, _) = EXTENSIONS.into_iter().find(|own| own.1 == extension)?;
        let number = number.parse().ok().filter(|number| *number < u64::MAX / 2)?;
        Some(Self { kind, number, file: file.into() })
    }

    /// Picks out the files that the slot keeps, newest first.
    pub(crate) fn among(files: &[String], prefix: &Prefix) -> Vec<Self> {
        let own = files.iter().filter(|file| prefix.owns(file));
        let mut kept: Vec<_> = own.filter_map(|file| Self::parse(file)).collect();
        kept.sort_by_key(|each| std::cmp::Reverse(each.number));
        kept
    }
}
