//! The errors about the number that a root declares.

use savewright_model::{GOLDEN_DIR, Member, Place, Version};

use super::RootStatus;
use crate::diagnostic::{Code, Diagnostic, Help, show_path};
use crate::history;
use crate::project::Project;
use crate::validate::{RootDeclaration, Validated};

/// Makes the fix that writes this version. `rest` ends its sentence.
fn write_version(status: &RootStatus, lead: &str, version: Version, rest: &str) -> Help {
    let help = status.declared.syntax.fix(lead, status.set_version(version));
    Help { text: help.text + rest, ..help }
}

pub(super) fn raise(status: &RootStatus) -> Help {
    write_version(status, "write", status.released().next(), ", or run `savewright scaffold`")
}

pub(super) fn not_raised(status: &RootStatus, changed: &str, validated: &Validated) -> Diagnostic {
    let RootDeclaration { name, version, .. } = &status.declared;
    let message = format!("`{name}` has changed since version {version} was released");
    let mut error = status.error(Code::VersionNotRaised, message).label("this number is taken");
    let spans = validated.spans.get(&Place::new(changed, Member::Whole));
    error.related.extend(spans.map(|spans| (spans.name, "this differs from the release".into())));
    error.related.extend(status.history.iter().map(|h| (h.last_head(), "released here".into())));
    let note = format!("players' saves of version {version} would be read with the new meaning");
    error.note(note).help(raise(status))
}

pub(super) fn version_gap(project: &Project, status: &RootStatus) -> Diagnostic {
    let RootDeclaration { name, version, .. } = &status.declared;
    let error = |rest| {
        status.error(Code::VersionGap, format!("`{name}` is at version {version}, but {rest}"))
    };
    let (released, Some(history)) = (status.released(), &status.history) else {
        let restart =
            write_version(status, "if nothing was ever released, write", Version::FIRST, "");
        return error("has no history".into())
            .note("no save of an earlier version would load")
            .help(format!("restore {} from version control", history_file(project, status)))
            .help(restart.lossy());
    };
    let error = error(format!("its last release is {released}"))
        .related(history.last_head(), "the last release");
    let next = released.next();
    if *version < released {
        let note = format!("players' saves of version {released} would be too new for the game");
        let or_else = format!(", or {released} if nothing changed");
        return error.note(note).help(write_version(status, "write", next, &or_else));
    }
    error
        .note("a save is migrated one version at a time, so no number can be left out")
        .help(write_version(status, "write", next, "").lossy())
        .help(format!("if version {next} was released, restore the history from version control"))
}

/// Reports a version that has golden saves and is not in the history. Only `release` writes those,
/// so it was released. A history that lost its last version, or a branch, is sound in itself.
pub(super) fn lost_release(project: &Project, status: &RootStatus) -> Option<Diagnostic> {
    let RootDeclaration { name, version, .. } = &status.declared;
    let (stem, next) = (history::file_stem(status.identity()), status.main_step().to);
    // A wider gap has its own error.
    if *version > next {
        return None;
    }
    let is_lost = |own| status.history.iter().all(|history| history.timeline.get(own).is_none());
    let &(_, lost) = project.goldens.iter().find(|(root, own)| *root == stem && is_lost(*own))?;
    let message = format!("version {lost} of `{name}` has golden saves, but is not in the history");
    let restore = match lost == next {
        true => format!("restore {} from version control", history_file(project, status)),
        false => "if another branch released it, run `savewright resolve THAT_BRANCH`".into(),
    };
    let error = status
        .error(Code::HistoryEdited, message)
        .note(format!("it was released once, and players' saves of version {lost} may not load"))
        .help(restore)
        .help(format!("if that release never shipped, delete {GOLDEN_DIR}/{stem}-v{lost}-*.sav"));
    Some(error.in_version(lost))
}

/// Names the file that holds a root's history, or that would.
fn history_file(project: &Project, status: &RootStatus) -> String {
    let own = status.history.as_ref().map(|history| project.sources[history.file].name());
    own.unwrap_or_else(|| show_path(&history::path(status.identity())))
}
