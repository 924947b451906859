//! What `release` and `scaffold` change, worked out without touching the disk.

mod ids;
mod release;
mod scaffold;
mod stubs;

use std::path::{Path, PathBuf};

pub use release::{Released, release, unfinished_hooks};
pub use scaffold::{Scaffolded, reopen, scaffold};

use crate::diagnostic::Edit;
use crate::project::Project;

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

/// Gives the path of one of a root's `hook_files` from the project's folder.
fn relative<'a>(project: &Project, path: &'a Path) -> &'a Path {
    path.strip_prefix(&project.dir).unwrap_or(path)
}
