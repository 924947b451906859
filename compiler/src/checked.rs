//! A project that passed every check: what the emitter and the command work from.

use std::collections::BTreeMap;
use std::path::PathBuf;

use savewright_model::{Place, StepId, Timeline, Types};

use crate::notes::Note;

/// The result of a run with no errors.
#[derive(Clone, Debug, Default)]
pub struct Checked {
    /// Every declaration of today's sources, also those that no root reaches.
    pub types: Types,
    /// What the sources say beyond meaning.
    pub notes: BTreeMap<Place, Note>,
    /// Every root, in the order of their names.
    pub roots: Vec<Root>,
}

/// A `save` with its whole past.
#[derive(Clone, Debug)]
pub struct Root {
    /// Every released version, then the draft if there is one, each with the step that leads to it.
    pub timeline: Timeline,
    /// Whether the last version is a draft.
    pub is_draft: bool,
    /// The absolute path of each step's Rust file, for the steps that have hooks.
    pub hook_files: BTreeMap<StepId, PathBuf>,
}
