//! Golden saves as witnesses. A history that lost its last version is sound in itself, and makes
//! that version look like a draft.

use super::Lineage;
use crate::diagnostic::{Code, Diagnostic, show_path};
use crate::history::{self, History};
use crate::project::Project;
use savewright_model::GOLDEN_DIR;

/// Reports a version that has golden saves and is not in the history. Only `release` writes those,
/// so it was released.
pub(super) fn lost_release(project: &Project, lineage: &Lineage) -> Option<Diagnostic> {
    let (name, lost) = (&lineage.declared.name, lineage.released().next());
    let identity = lineage.history.as_ref().map_or(&**name, History::identity);
    let stem = history::file_stem(identity);
    // A wider gap has its own error.
    if lineage.declared.version > lost || !project.goldens.contains(&(stem.clone(), lost)) {
        return None;
    }
    let file = match &lineage.history {
        Some(history) => project.sources[history.file].name(),
        None => show_path(&history::path(identity)),
    };
    let message = format!("version {lost} of `{name}` has golden saves, but is not in the history");
    let error = Diagnostic::error(Code::HistoryEdited, lineage.declared.version_span, message)
        .note(format!("it was released once, and players' saves of version {lost} may not load"))
        .help(format!("restore {file} from version control"))
        .help(format!("if that release never shipped, delete {GOLDEN_DIR}/{stem}-v{lost}-*.sav"));
    Some(error.in_type(name).in_version(lost))
}
