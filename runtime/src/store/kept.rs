//! The earlier files that a slot keeps beside its current one.

use super::name::Stem;

/// Why a slot keeps an earlier file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum KeptKind {
    /// A good save that a later one was played on from. The oldest are removed.
    Backup,
    /// A good save that nothing in the slot was played on from: it made way for a new game, or for
    /// a game that went on from an earlier save. See [`Store::list_superseded`](crate::Store::list_superseded).
    Superseded,
    /// The last save of another version, from before a migration. It stays as long as the slot.
    Original,
    /// A file that was damaged, or replaced by force. It stays for ever.
    SetAside,
    /// The save that lost a sync conflict. It stays for ever.
    Conflict,
    /// The last save of a slot that another device deleted. It stays for ever.
    Deleted,
}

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

    /// Whether it was once the slot's save, and may stand in for a damaged one.
    pub(crate) fn is_fallback(self) -> bool {
        matches!(self, Self::Backup | Self::Superseded | Self::Original)
    }
}

/// An earlier file of a slot.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Kept {
    pub(crate) kind: KeptKind,
    /// Rises with each file that the slot keeps, so order never depends on a clock.
    pub(crate) number: u64,
    pub(crate) file: String,
}

impl Kept {
    /// Why it is kept.
    pub fn kind(&self) -> KeptKind {
        self.kind
    }

    /// Its name in the store's folder.
    pub fn file_name(&self) -> &str {
        &self.file
    }

    pub(crate) fn new(stem: &Stem, number: u64, kind: KeptKind) -> Self {
        Self { kind, number, file: stem.file(&format!("{number}.{}", kind.extension())) }
    }

    pub(crate) fn parse(file: &str) -> Option<Self> {
        let (number, extension) = file.split_once('.')?.1.split_once('.')?;
        let kind = KeptKind::ALL.into_iter().find(|kind| kind.extension() == extension)?;
        let number = number.parse().ok().filter(|number| *number < u64::MAX / 2)?;
        Some(Self { kind, number, file: file.into() })
    }

    /// Those of these files that the slot keeps, newest first.
    pub(crate) fn among(files: &[String], stem: &Stem) -> Vec<Self> {
        let own = files.iter().filter(|file| stem.owns(file));
        let mut kept: Vec<_> = own.filter_map(|file| Self::parse(file)).collect();
        kept.sort_by_key(|each| std::cmp::Reverse(each.number));
        kept
    }
}
