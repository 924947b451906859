//! `savewright import history`, `savewright unrelease` and `savewright retire`

use std::path::{Path, PathBuf};

use savewright_compiler::diagnostic::Edit;
use savewright_compiler::driver::{self, Outcome};
use savewright_compiler::edit::{self, Changes};
use savewright_compiler::history::{self, History};
use savewright_compiler::project::{Project, SCHEMAS};
use savewright_model::Version;

use crate::branches::{self, Side};
use crate::error::{Error, Result};
use crate::workspace::Context;
use crate::{files, golden, output};

#[derive(clap::Args)]
pub struct UnreleaseArgs {
    /// The root whose last version never shipped [default: the only one]
    #[arg(value_name = "ROOT")]
    root: Option<String>,
}

#[derive(clap::Args)]
pub struct RetireArgs {
    /// The oldest version whose saves still load
    #[arg(long, value_name = "VERSION")]
    before: Version,
    /// The root whose versions are retired [default: the only one]
    #[arg(value_name = "ROOT")]
    root: Option<String>,
}

pub fn import(file: &Path, context: &Context) -> Result {
    let file = std::path::absolute(file).map_err(Error::at(file))?;
    // A history that was copied out of its project comes with no other file.
    let schemas = file.ancestors().skip(1).find(|dir| dir.ends_with(SCHEMAS));
    let dir = schemas.unwrap_or(&file).parent().unwrap_or(&file);
    let theirs = Side::of_folder(dir, file.strip_prefix(dir).unwrap_or(&file))?;
    for mut project in context.projects()? {
        let paths = project.histories.iter().map(|file| project.sources[*file].path());
        let sides =
            paths.map(|path| Side::of_folder(&project.dir, path)).collect::<Result<Vec<_>>>()?;
        let is_related =
            |side: &&Side<'_>| side.history.shared_with(&theirs.history) != Version::NONE;
        let Some(ours) = sides.iter().find(is_related) else { continue };
        output::status(
            match branches::import(&mut project, ours, &theirs, !ours.contains(&theirs.history))? {
                true => {
                    "Next: bring that branch's changes into the schema, and run `savewright scaffold`"
                }
                false => "Nothing to import: the history has all those versions",
            },
        );
        return Ok(());
    }
    let name = theirs.history.identity();
    Err(Error::at(&file)(format!("no history here starts with its version 1 of `{name}`")))
}

pub fn unrelease(args: &UnreleaseArgs, context: &Context) -> Result {
    let (project, outcome, index) = released_root(args.root.as_deref(), context)?;
    let (status, mut changes) = (&outcome.statuses[index], Changes::new(project));
    edit::unrelease(&mut changes, &outcome, status).map_err(Error::Failed)?;
    let (dir, stem) = (changes.project.dir.clone(), history::file_stem(status.identity()));
    for path in golden::written(&dir, &stem, status.released()) {
        if golden::is_played(&path) {
            let why = "a game wrote this save, so the version has been played; if no player has it, move the file away";
            return Err(Error::at(&path)(why));
        }
        changes.remove(&path);
    }
    files::change(&dir, &changes.writes(), &changes.removals())?;
    changes.summary.iter().for_each(output::status);
    Ok(())
}

pub fn retire(RetireArgs { before, root }: &RetireArgs, context: &Context) -> Result {
    let (project, outcome, index) = released_root(root.as_deref(), context)?;
    let (status, first) = (&outcome.statuses[index], before.number());
    let (name, last) = (&status.declared.name, status.released());
    let Some(history) = status.history.as_ref().filter(|own| own.timeline.get(first).is_some())
    else {
        return Err(Error::WrongCall(format!(
            "`{name}` has no released version {first}; its last is {last}"
        )));
    };
    if first <= history.first {
        output::status(format_args!(
            "Nothing to retire: `{name}` loads nothing before version {}",
            history.first
        ));
        return Ok(());
    }
    let line = Edit::append(&project.sources, history.file, &history::retirement(first));
    files::write_all(&project.dir, &edit::apply(&project, vec![line]))?;
    output::status(format_args!(
        "Retired the versions of `{name}` before {first}: their saves are now `TooOld`"
    ));
    for path in unused_step_files(&project, history, first) {
        output::status(format_args!("No build needs {} any more", path.display()));
    }
    Ok(())
}

fn unused_step_files(project: &Project, history: &History, first: Version) -> Vec<PathBuf> {
    let side = Side::of_folder(&project.dir, project.sources[history.file].path());
    let retired = history
        .timeline
        .links()
        .filter(|link| (history.first..first).contains(&link.old.version.number()));
    retired.filter_map(|link| side.as_ref().ok()?.step_file(link.id())).collect()
}

/// Finds the root with this name, or else the only one that has a history. Gives its project, the
/// check of that, and the root's index there.
fn released_root(name: Option<&str>, context: &Context) -> Result<(Project, Outcome, usize)> {
    let mut found = Vec::new();
    for project in context.projects()? {
        let outcome = driver::check(&project, &driver::Options::default());
        if outcome.statuses.is_empty() && outcome.checked.is_none() {
            output::diagnostics(&outcome.diagnostics, &project.sources);
            return Err(Error::Findings);
        }
        let released = outcome.statuses.iter().enumerate().filter(|(_, own)| own.history.is_some());
        let chosen = released.filter(|(_, own)| name.is_none_or(|name| name == own.declared.name));
        found.extend(chosen.map(|(index, _)| (project.clone(), outcome.clone(), index)));
    }
    let names = Vec::from_iter(
        found.iter().map(|(_, outcome, index)| outcome.statuses[*index].declared.name.clone()),
    );
    match (found.pop(), name) {
        (Some(only), _) if found.is_empty() => Ok(only),
        (Some(_), _) => Err(Error::WrongCall(format!(
            "name one of these roots, or its crate with -C: {}",
            names.join(", ")
        ))),
        (None, Some(name)) => Err(Error::WrongCall(format!("there is no released root `{name}`"))),
        (None, None) => Err(Error::WrongCall("no root has been released".into())),
    }
}
