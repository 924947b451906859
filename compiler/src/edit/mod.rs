//! What the commands change in a project, worked out without touching the disk.

mod ids;
mod redraft;
mod release;
mod scaffold;
mod stubs;
mod unrelease;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use ids::next_id;
pub use redraft::{redraft, renumbered};
pub use release::{Released, release, unfinished_hooks};
pub use scaffold::{Scaffolded, reopen, scaffold, scaffold_hotfix};
pub use stubs::draft_stubs;
pub use unrelease::unrelease;

use crate::diagnostic::{Edit, Suggestion};
use crate::driver::{self, Outcome};
use crate::front;
use crate::project::{self, Project};

/// The new contents of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Write {
    /// The path from the project's folder.
    pub path: PathBuf,
    /// The contents, in the encoding and with the line ends that the file had.
    pub bytes: Vec<u8>,
}

/// Gives the new contents of each file that the edits touch.
pub fn apply(project: &Project, mut edits: Vec<Edit>) -> Vec<Write> {
    edits.sort_by_key(|edit| edit.span.file);
    let write = |edits: &[Edit]| {
        let source = &project.sources[edits[0].span.file];
        let edits = Vec::from_iter(edits.iter().map(|edit| (edit.span.range(), edit.text.clone())));
        Write { path: source.path().to_owned(), bytes: source.edited(&edits) }
    };
    edits.chunk_by(|a, b| a.span.file == b.span.file).map(write).collect()
}

/// Gives the writes that carry suggestions out.
pub fn carry_out(project: &Project, outcome: &Outcome, suggestions: &[Suggestion]) -> Vec<Write> {
    let edit = |change| front::edit(&project.sources, &outcome.scanned, change);
    apply(project, suggestions.iter().filter_map(edit).collect())
}

/// A project that is being changed in memory.
#[derive(Clone, Debug)]
pub struct Changes {
    /// The project as it is after the changes.
    pub project: Project,
    /// One line for people about each thing that was done.
    pub summary: Vec<String>,
    /// The new contents of each file, or `None` for one that is deleted.
    files: BTreeMap<PathBuf, Option<Vec<u8>>>,
}

impl Changes {
    /// Starts with no change.
    pub fn new(project: Project) -> Self {
        Self { project, summary: Vec::new(), files: BTreeMap::new() }
    }

    /// Checks the project as it is now.
    pub fn check(&self) -> Outcome {
        driver::check(&self.project, &driver::Options::default())
    }

    /// Gives files new contents.
    pub fn write(&mut self, writes: impl IntoIterator<Item = Write>) {
        for Write { path, bytes } in writes {
            if project::is_read(&path) {
                self.project.put(&path, &bytes);
            }
            self.files.insert(path, Some(bytes));
        }
    }

    /// Deletes a file.
    pub fn remove(&mut self, path: &Path) {
        self.project.step_files.remove(path);
        self.files.insert(path.into(), None);
    }

    /// Lists the files to write. Histories come last, so that an interrupted run can be repeated.
    pub fn writes(&self) -> Vec<Write> {
        let write = |(path, bytes): (&PathBuf, &Option<_>)| {
            Some(Write { path: path.clone(), bytes: bytes.clone()? })
        };
        let mut writes = Vec::from_iter(self.files.iter().filter_map(write));
        writes.sort_by_key(|write| project::has_extension(&write.path, project::HISTORY_EXTENSION));
        writes
    }

    /// Lists the files to delete after that.
    pub fn removals(&self) -> Vec<PathBuf> {
        self.files
            .iter()
            .filter(|(_, bytes)| bytes.is_none())
            .map(|(path, _)| path.clone())
            .collect()
    }
}
