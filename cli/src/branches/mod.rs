//! Brings another branch's versions, golden saves and step files into a project.

mod side;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use savewright_compiler::diagnostic::Source;
use savewright_compiler::edit::{self, Changes, Write};
use savewright_compiler::evolution::{self, ReleasedHooks};
use savewright_compiler::history;
use savewright_compiler::project::{self, Project};
use savewright_model::{GOLDEN_DIR, StepId, Version};

pub use self::side::{Side, is_own_history};
use crate::error::{Error, Result};
use crate::{against, files, output};

/// Gives the project the releases of the sides of a merge, and says whether it lacked any. The
/// first side keeps its names, unless another has all its releases.
pub fn merge(project: &mut Project, sides: &[Side<'_>]) -> Result<bool> {
    let Some(ours) = sides.first() else { return Ok(false) };
    let now = std::fs::read(project.dir.join(&ours.path)).ok();
    let now = now.and_then(|bytes| against::parse_history(&ours.path, &bytes));
    let is_lacking = |side: &Side<'_>| {
        let releases = side.history.timeline.releases();
        now.as_ref().is_none_or(|now| releases.iter().any(|own| now.name_of(own).is_none()))
    };
    let theirs = sides.iter().find(|side| !ours.contains(&side.history));
    let Some(theirs) = theirs.or(sides.get(1)) else { return Ok(false) };
    let [ours, theirs] =
        if theirs.contains(&ours.history) { [theirs, ours] } else { [ours, theirs] };
    if ours.contains(&theirs.history) && now.is_none() {
        return Ok(false);
    }
    import(project, ours, theirs, is_lacking(ours) || is_lacking(theirs))
}

/// Adds to our history and files what only theirs has, and says whether anything changed. If the
/// project does not `lack` any of that, only its draft may have to move.
pub fn import(
    project: &mut Project,
    ours: &Side<'_>,
    theirs: &Side<'_>,
    lacks: bool,
) -> Result<bool> {
    let (mut changes, identity) = (Changes::new(project.clone()), ours.history.identity());
    let (added, names) = history::imported(&ours.history, &theirs.history, &theirs.sources)
        .ok_or_else(|| Error::at(&ours.path)("too many branches have released one number"))?;
    let source = &ours.sources[ours.history.file];
    let (end, gap) = (source.text().len(), if source.text().ends_with('\n') { "" } else { "\n" });
    let bytes = source.edited(&[(end..end, gap.to_owned() + &added)]);
    let Some(merged) = against::parse_history(&ours.path, &bytes) else {
        return Err(Error::at(&ours.path)("the two histories cannot be joined"));
    };
    let import = Import { ours, theirs, names };
    import.refuse_other_hooks()?;
    let mut overtaken = BTreeMap::new();
    for side in [ours, theirs] {
        let drafts = [side.last().next(), side.last().next_hotfix()]
            .map(|to| StepId { from: side.last(), to });
        for step in drafts.into_iter().filter(|step| merged.timeline.link(*step).is_some()) {
            let read = |path: PathBuf| side.read(&path).map(|bytes| Source::new(path, bytes));
            overtaken.insert(step, side.step_file(step).map(read).transpose()?);
        }
    }
    // Git merges the history by itself where one side had only a draft, and then their files conflict.
    let is_draft_in_the_way = || {
        let mut trial = changes.clone();
        !overtaken.is_empty()
            && edit::redraft(&mut trial, identity, &overtaken)
            && !trial.writes().is_empty()
    };
    if lacks || is_draft_in_the_way() {
        import.files(&mut changes)?;
        for step in overtaken.keys() {
            let released = ours.history.timeline.link(*step).and_then(|_| ours.step_file(*step));
            changes.write(
                released
                    .map(|path| ours.read(&path).map(|bytes| Write { path, bytes }))
                    .transpose()?,
            );
        }
        changes.write(lacks.then(|| Write { path: ours.path.clone(), bytes }));
    }
    if !edit::redraft(&mut changes, identity, &overtaken) {
        if overtaken.values().any(Option::is_some) {
            output::diagnostics(&changes.check().diagnostics, &changes.project.sources);
            return Err(Error::Failed(SCHEMA_FIRST.into()));
        }
        changes.summary.push("The schema still has conflicts: keep both branches' changes, and either version number".into());
    }
    let (writes, removals) = (changes.writes(), changes.removals());
    files::change(&project.dir, &writes, &removals)?;
    changes.summary.iter().for_each(output::status);
    *project = changes.project;
    Ok(!writes.is_empty())
}

/// What to do about a schema that cannot be read.
pub const SCHEMA_FIRST: &str = "resolve the conflicts in the schema first, keeping both branches' changes and either version number";

struct Import<'a> {
    ours: &'a Side<'a>,
    theirs: &'a Side<'a>,
    /// The name that each of their versions has here.
    names: BTreeMap<Version, Version>,
}

impl Import<'_> {
    fn step(&self, theirs: StepId) -> StepId {
        StepId { from: self.names[&theirs.from], to: self.names[&theirs.to] }
    }

    /// Gives the file of one of their steps, under our names.
    fn step_file(&self, step: StepId) -> Result<Option<Write>> {
        let Some(path) = self.theirs.step_file(step) else { return Ok(None) };
        let bytes =
            edit::renumbered(&Source::new(&path, self.theirs.read(&path)?), step, self.step(step));
        Ok(Some(Write {
            path: path.with_file_name(self.ours.layout.file_name(self.step(step))),
            bytes,
        }))
    }

    /// Refuses two releases that differ only in their hooks, since no save says which it came through.
    fn refuse_other_hooks(&self) -> Result {
        let read = |bytes: &[u8]| ReleasedHooks::read(Source::new("", bytes).text());
        for step in self.theirs.history.timeline.links().map(|link| link.id()) {
            let own = self
                .ours
                .history
                .timeline
                .link(self.step(step))
                .and_then(|link| self.ours.step_file(link.id()));
            let Some((path, theirs)) = own.zip(self.step_file(step)?) else { continue };
            let [ours, theirs] = [read(&self.ours.read(&path)?), read(&theirs.bytes)];
            if !(ours.has_code_of(&theirs) || ours.amends(&theirs) || theirs.amends(&ours)) {
                return Err(Error::at(&path)(format!(
                    "both branches released the step {} with the same schema and rules but other hooks, \
                     so no save tells which it went through; take one file on both, with an `{} why` line",
                    self.step(step),
                    evolution::AMENDED
                )));
            }
        }
        Ok(())
    }

    fn files(&self, changes: &mut Changes) -> Result {
        let (Self { ours, theirs, .. }, mut writes) = (self, Vec::new());
        let (name, dir) = (ours.history.identity(), changes.project.dir.clone());
        let is_absent = |path: &Path| !dir.join(path).exists();
        for release in theirs.history.timeline.releases() {
            let (version, own) = (release.schema.version, self.names[&release.schema.version]);
            let steps = Vec::from_iter(release.sources().map(|from| StepId { from, to: version }));
            let is_renamed = own != version || steps.iter().any(|step| self.step(*step) != *step);
            // Git has put their files under the names that are ours.
            for path in theirs.files_of(release).into_iter().filter(|_| is_renamed) {
                match ours.files.contains(&path) {
                    true => changes.write([Write { bytes: ours.read(&path)?, path }]),
                    false => changes.remove(&path),
                }
            }
            if ours.history.name_of(release).is_some() {
                continue;
            }
            let twin = if own == version {
                String::new()
            } else {
                format!(" as {own}, since this branch has a {version} too")
            };
            changes.summary.push(format!("Brought in version {version} of `{name}`{twin}"));
            if own.number() < ours.history.first {
                changes.summary.push(format!(
                    "warning: the versions before {} are retired here, so saves of {own} are `TooOld`, \
                     and no later save gets its fixes; to join it, delete the history's `retired before` line",
                    ours.history.first
                ));
            }
            for step in steps.into_iter().filter(|step| {
                theirs.history.timeline.link(*step).is_some_and(|link| link.step.has_hooks())
            }) {
                let file = self.step_file(step)?;
                let absent = format!(
                    "warning: the step {step} has hooks, and its file was not found; copy it into {}",
                    ours.layout.folder().display()
                );
                changes.summary.extend(file.is_none().then_some(absent));
                writes.extend(file);
            }
            for path in theirs
                .files_of(release)
                .into_iter()
                .filter(|path| project::golden_of(path).is_some())
            {
                let file = path.file_name().unwrap_or_default().to_string_lossy();
                let (start, number) =
                    file.rsplit_once(&format!("-v{version}-")).unwrap_or_default();
                writes.push(Write {
                    bytes: theirs.read(&path)?,
                    path: path.with_file_name(format!("{start}-v{own}-{number}")),
                });
            }
        }
        // Git brings the saves that a team has put there itself, and a folder does not.
        let added = theirs
            .files
            .iter()
            .filter(|path| path.starts_with(GOLDEN_DIR) && project::golden_of(path).is_none());
        for path in added.filter(|path| theirs.commit().is_none() && is_absent(path)) {
            writes.push(Write { bytes: theirs.read(path)?, path: path.clone() });
        }
        changes.write(writes);
        Ok(())
    }
}
