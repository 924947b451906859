//! What a load says when it gave an earlier file. The store keeps and names such files.

use crate::Error;

/// Says that a load gave an earlier save, and why.
#[derive(Debug)]
#[non_exhaustive]
pub struct Fallback {
    /// The file that was loaded.
    pub file: Kept,
    /// What is wrong with the slot's current file.
    pub cause: Error,
}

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

/// An earlier file of a slot.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Kept {
    pub(crate) kind: KeptKind,
    /// Rises with each file that the slot keeps, so order never depends on a clock.
    pub(crate) number: u64,
    pub(crate) file: String,
}

impl Kept {
    /// Returns why it is kept.
    pub fn kind(&self) -> KeptKind {
        self.kind
    }

    /// Returns its name in the store's folder.
    pub fn file_name(&self) -> &str {
        &self.file
    }
}
