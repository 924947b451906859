//! What `release` and `scaffold` change, worked out without touching the disk.

mod ids;
mod release;
mod scaffold;
mod source;
mod stubs;

use std::collections::BTreeMap;
use std::path::PathBuf;

pub use release::{Released, release, unfinished_hooks};
pub use scaffold::{Scaffolded, reopen, scaffold, scaffold_among};

use crate::diagnostic::{FileId, Span};
use crate::project::Project;

/// New text for a range of a source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    /// What it replaces; empty for an insertion.
    pub span: Span,
    /// With `\n` for every line end.
    pub text: String,
}

/// The new contents of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Write {
    /// From the project's folder.
    pub path: PathBuf,
    /// In the encoding and with the line ends that the file had.
    pub bytes: Vec<u8>,
}

/// One write for each file that the edits touch.
fn apply(project: &Project, edits: Vec<Edit>) -> Vec<Write> {
    let mut by_file: BTreeMap<FileId, Vec<_>> = BTreeMap::new();
    for Edit { span, text } in edits {
        by_file.entry(span.file).or_default().push((span.range(), text));
    }
    let write = |(file, edits): (FileId, Vec<_>)| {
        let source = &project.sources[file];
        Write { path: source.path().to_owned(), bytes: source.edited(&edits) }
    };
    by_file.into_iter().map(write).collect()
}
