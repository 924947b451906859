//! The earlier files that a slot keeps beside its current one.

use super::name::Prefix;
use crate::{Kept, KeptKind};

impl KeptKind {
    const ALL: [Self; 6] = [
        Self::Backup,
        Self::Superseded,
        Self::Original,
        Self::SetAside,
        Self::Conflict,
        Self::Deleted,
    ];

    fn extension(self) -> &'static str {
        match self {
            Self::Backup => "backup",
            Self::Superseded => "superseded",
            Self::Original => "original",
            Self::SetAside => "aside",
            Self::Conflict => "conflict",
            Self::Deleted => "removed",
        }
    }

    /// Says whether it was once the slot's save, and may stand in for a damaged one.
    pub(crate) fn is_fallback(self) -> bool {
        matches!(self, Self::Backup | Self::Superseded | Self::Original)
    }
}

impl Kept {
    pub(crate) fn new(prefix: &Prefix, number: u64, kind: KeptKind) -> Self {
        Self { kind, number, file: prefix.file(&format!("{number}.{}", kind.extension())) }
    }

    pub(crate) fn parse(file: &str) -> Option<Self> {
        let (number, extension) = file.split_once('.')?.1.split_once('.')?;
        let kind = KeptKind::ALL.into_iter().find(|kind| kind.extension() == extension)?;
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
