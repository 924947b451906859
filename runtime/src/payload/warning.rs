//! What a load or a save got past, but the game may want to know.

use std::fmt;

use crate::Path;

/// What a [`Warning`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WarningKind {
    /// A `ref<T>` names a key that no `T` in the save has.
    DanglingRef,
    /// A value broke its schema, and a store saved the nearest valid one. See [`Mend`](crate::Mend).
    Mended,
    /// A mod's data was not loaded or not saved. The game's own was.
    Mod,
    /// A migration hook warned, or removed a value.
    Migration,
    /// The save came from another draft or branch, and was read through its own descriptor.
    OtherSchema,
    /// Salvage could not read a value, and removed it or put its default in its place.
    Lost,
    /// A newer build wrote the save. A slot keeps what this build does not know.
    NewerVersion,
    /// A slot's current file is damaged, so an earlier one was loaded.
    Fallback,
    /// A platform replaced the save that this device wrote by a stale or a diverged one. See
    /// [`Slot::reconcile`](crate::Slot::reconcile).
    Replaced,
    /// An autosave went round a slot whose file must not be lost: one that is too new, say.
    SlotProtected,
    /// The browser has refused to keep the site's data for good, and may delete the saves.
    NotPersistent,
}

/// Something that did not stop a load or a save.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// What it is about.
    pub kind: WarningKind,
    /// The value in question. Empty if it is the save as a whole.
    pub path: Path,
    /// What happened.
    pub message: String,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_empty() {
            write!(f, "{}: ", self.path)?;
        }
        f.write_str(&self.message)
    }
}
