//! `savewright resolve --keep`: two branches released one version, and only one reached players.
//!
//! That branch keeps the number, with its history, hooks and golden saves. What the other branch
//! released becomes a draft of the next version.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use savewright_compiler::diagnostic::Source;
use savewright_compiler::driver;
use savewright_compiler::edit::{self, Write};
use savewright_compiler::project::{self, Project};
use savewright_model::{StepId, Version};

use super::PICKED;
use crate::branches::{SCHEMA_FIRST, Side};
use crate::error::{Error, Result};
use crate::git::Git;
use crate::{files, output};

/// Resolves the clash unless that is done, and says whether anything changed.
pub fn resolve(
    git: &Git,
    project: &mut Project,
    [kept, other]: [&Side<'_>; 2],
    kept_name: &str,
) -> Result<bool> {
    let shared = kept.history.shared_with(&other.history);
    let clash = Clash { git, path: &kept.path, kept, other, shared };
    let is_due = !clash.is_resolved(project);
    is_due.then(|| clash.resolve(project, kept_name)).transpose()?;
    Ok(is_due)
}

/// Two histories of one root that part ways.
struct Clash<'a> {
    git: &'a Git,
    path: &'a Path,
    kept: &'a Side<'a>,
    other: &'a Side<'a>,
    /// The last version that both sides agree on.
    shared: Version,
}

impl Clash<'_> {
    /// Returns the version after which the other side's changes are new here. A rebase stops at
    /// each release, and the earlier ones are in the draft by then.
    fn carried(&self) -> Version {
        let is_other = |name: &&str| self.git.find(name).as_ref() == self.other.commit();
        let parent =
            PICKED.into_iter().find(is_other).and_then(|name| self.git.find(&format!("{name}^")));
        let parent = parent
            .and_then(|commit| Side::of_commit(self.git, &commit, self.path, &self.kept.layout));
        let before = parent.map(|parent| parent.history.shared_with(&self.other.history));
        self.shared.max(before.unwrap_or(Version::NONE))
    }

    fn is_resolved(&self, project: &Project) -> bool {
        let outcome = driver::check(project, &driver::Options::default());
        let is_past_kept = outcome.statuses.iter().any(|status| {
            let shared = status.history.as_ref().map(|own| own.shared_with(&self.kept.history));
            shared == Some(self.kept.last()) && status.declared.version > self.kept.last()
        });
        // The higher number may also be one that the other side released.
        let is_others = |path: &PathBuf| {
            let own = fs::read(project.dir.join(path));
            own.is_ok_and(|own| self.other.read(path).is_ok_and(|b| b == own))
        };
        let is_golden = |path: &&PathBuf| project::golden_of(path).is_some();
        is_past_kept && !self.contested_files().iter().filter(is_golden).any(is_others)
    }

    fn resolve(&self, project: &mut Project, kept_name: &str) -> Result {
        let (name, last) = (self.kept.history.identity(), self.kept.last());
        let history = self.kept_file(self.path)?;
        project.put(self.path, &history.bytes);
        // The other side's are about to go.
        project.goldens.clear();
        let Some(source_writes) = edit::reopen(project, name, &self.reopened_rules()) else {
            let outcome = driver::check(project, &driver::Options::default());
            output::diagnostics(&outcome.diagnostics, &project.sources);
            return Err(Error::Failed(SCHEMA_FIRST.into()));
        };
        source_writes.iter().for_each(|write| project.put(&write.path, &write.bytes));
        let (taken, mut removed): (Vec<_>, Vec<_>) =
            self.contested_files().into_iter().partition(|path| self.kept.files.contains(path));
        let mut writes =
            taken.iter().map(|path| self.kept_file(path)).collect::<Result<Vec<_>>>()?;
        // The draft's hooks may have been mended since a rebase last stopped.
        if let Some(head) = self.git.find("HEAD").filter(|_| self.carried() > self.shared) {
            for path in removed.iter().filter(|path| path.starts_with(self.kept.layout.folder())) {
                let bytes = self.git.read(&head, path).ok();
                writes.extend(bytes.map(|bytes| Write { path: path.clone(), bytes }));
            }
            removed.retain(|path| writes.iter().all(|write| write.path != *path));
        }
        let mut lines = vec![
            format!(
                "Kept version {last} of `{name}` from {kept_name}, with its hooks and golden saves"
            ),
            format!(
                "The other branch's changes and rules are now a draft of version {}",
                last.next()
            ),
        ];
        writes.extend(self.moved_hooks(project, &removed, &mut lines)?);
        // The history comes last, so that an interrupted run can be repeated.
        writes.extend(source_writes.into_iter().chain([history]));
        removed.retain(|path| writes.iter().all(|write| write.path != *path));
        files::change(&project.dir, &writes, &removed)?;
        lines.iter().for_each(output::status);
        Ok(())
    }

    fn kept_file(&self, path: &Path) -> Result<Write> {
        Ok(Write { path: path.into(), bytes: self.kept.read(path)? })
    }

    /// Returns the other side's rules, less those that the kept side has applied already.
    fn reopened_rules(&self) -> Vec<String> {
        let rules = |side: &Side<'_>, version| {
            Vec::from_iter(
                side.history.timeline.steps_from(version).flat_map(|link| link.rules.to_vec()),
            )
        };
        let applied = rules(self.kept, self.shared);
        let (mut rules, mut seen) = (rules(self.other, self.carried()), BTreeSet::new());
        // Two hooks on one whole type are two pieces of code, however alike their rules.
        let is_own_hook = |rule: &str| rule.starts_with("custom ") && !rule.contains('.');
        rules.retain(|rule| {
            (!applied.contains(rule) || is_own_hook(rule)) && seen.insert(rule.clone())
        });
        rules
    }

    /// Names the step of the other side's draft, unless the new draft has the same one.
    fn misplaced_draft(&self) -> Option<StepId> {
        (self.other.last() != self.kept.last()).then(|| StepId::after(self.other.last()))
    }

    /// Returns the step files, golden saves and snapshots of the versions on which the sides
    /// disagree.
    fn contested_files(&self) -> BTreeSet<PathBuf> {
        let mut contested = BTreeSet::new();
        for (side, other) in [(self.kept, self.other), (self.other, self.kept)] {
            let releases = side.history.timeline.releases().iter();
            let own = releases.filter(|release| other.history.name_of(release).is_none());
            contested.extend(own.flat_map(|release| side.files_of(release)));
        }
        contested.extend(self.misplaced_draft().and_then(|step| self.other.step_file(step)));
        contested
    }

    /// Gives the new draft the other side's step file, under its new numbers.
    fn moved_hooks(
        &self,
        project: &Project,
        removed: &[PathBuf],
        lines: &mut Vec<String>,
    ) -> Result<Option<Write>> {
        let (mut moved, draft) = (None, StepId::after(self.kept.last()));
        let steps = self.other.history.timeline.steps_from(self.carried()).map(|link| link.id());
        for step in steps.chain(self.misplaced_draft()) {
            let Some(old) = self.other.step_file(step) else { continue };
            let path = old.with_file_name(self.kept.layout.file_name(draft));
            let is_free = !project.step_files.contains_key(&path) || removed.contains(&path);
            let (old_name, new_name) = (old.display(), path.display());
            if moved.is_some() || !is_free {
                let commit = self.other.commit().map_or("", |commit| &commit.0);
                let show = format!("git show {commit:.12}:./{old_name}");
                lines.push(format!("Copy the hooks of `{show}` into {new_name} by hand"));
                continue;
            }
            lines.push(format!("Moved the other branch's {old_name} to {new_name}"));
            let source = Source::new(&old, self.other.read(&old)?);
            moved = Some(Write { bytes: edit::renumbered(&source, step, draft), path });
        }
        Ok(moved)
    }
}
