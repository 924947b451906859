//! What the game hears of each write.

use crate::{Error, Header, Warnings};

/// How one write ended. It stands for every snapshot and request that was folded into it.
#[derive(Debug)]
#[non_exhaustive]
#[allow(
    clippy::large_enum_variant,
    reason = "there is one for each autosave, and games match on it"
)]
pub enum AutosaveOutcome {
    /// The snapshot is on disk.
    Saved(Autosaved),
    /// The newest autosave already holds this state, so nothing was written.
    Unchanged,
    /// The snapshot was not saved. Earlier autosaves are unharmed.
    Failed(Error),
}

/// What an autosave wrote.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Autosaved {
    /// The slot's name.
    pub slot: String,
    /// The file's header.
    pub header: Header,
    /// What the save got past: refs to nothing, values that it mended, and slots of the ring that
    /// it must not replace.
    pub warnings: Warnings,
}
