//! Where a project keeps its step files, and the language that they are in.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use savewright_model::{Link, StepId};

use super::MIGRATIONS;
use crate::emit::stub::HookStub;

/// What the checks and `scaffold` must know of hooks that are not Rust. Its back end implements it.
pub trait StepLanguage: Debug + Send + Sync {
    /// Returns the language's name.
    fn name(&self) -> &'static str;

    /// Returns the folder of step files, from the project's folder.
    fn folder(&self) -> &Path;

    /// Returns the name of a step's file.
    fn file_name(&self, step: StepId) -> String;

    /// Lists the hooks of a step.
    fn hooks(&self, link: Link<'_>) -> Vec<HookStub>;

    /// Lists the hooks in a file, each with its number of parameters.
    fn methods(&self, text: &str) -> BTreeMap<String, usize>;

    /// Writes a line that fails the build until a person has dealt with this doubt.
    fn doubt(&self, doubt: &str) -> String;

    /// Adds these methods to a step's file, or starts the file with them.
    fn with_hooks(&self, text: Option<&str>, identity: &str, step: StepId, stubs: &str) -> String;

    /// Finds what is left of stubs in a file.
    fn placeholders(&self, text: &str) -> Vec<Range<usize>>;
}

/// The place and the language of a project's step files. The default is Rust, in `src/migrations`.
#[derive(Clone, Debug, Default)]
pub struct StepLayout(pub Option<Arc<dyn StepLanguage>>);

impl StepLayout {
    /// Returns their folder, from the project's folder.
    pub fn folder(&self) -> &Path {
        self.0.as_ref().map_or(MIGRATIONS.as_ref(), |language| language.folder())
    }

    /// Returns the name of a step's file.
    pub fn file_name(&self, step: StepId) -> String {
        self.0.as_ref().map_or_else(|| format!("{}.rs", step.module()), |own| own.file_name(step))
    }

    /// Returns the path of a step's file in a project with one root.
    pub fn shared(&self, step: StepId) -> PathBuf {
        self.folder().join(self.file_name(step))
    }
}
