//! `savewright resolve`: the way out when two branches released the same version.
//!
//! The branch that players have keeps the number, with its history, hooks and golden saves. What
//! the other branch released becomes a draft of the next version.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use savewright_compiler::diagnostic::Source;
use savewright_compiler::driver;
use savewright_compiler::edit::{self, Write};
use savewright_compiler::evolution::{self, ReleasedHooks};
use savewright_compiler::history::{self, History};
use savewright_compiler::project::{self, MIGRATIONS, Project, SCHEMAS};
use savewright_model::{StepId, Version};

use crate::error::{Error, Result};
use crate::git::{Commit, Git};
use crate::workspace::Context;
use crate::{against, files, output};

/// Where git keeps the sides of a merge, a rebase or a cherry-pick, and of a merge just committed.
const SIDES: [&str; 6] = ["HEAD", "MERGE_HEAD", PICKED[0], PICKED[1], "HEAD^1", "HEAD^2"];
/// The sides that bring one commit's changes, and not those before it.
const PICKED: [&str; 2] = ["REBASE_HEAD", "CHERRY_PICK_HEAD"];

#[derive(clap::Args)]
pub struct Args {
    /// The branch, tag or commit whose release players have
    #[arg(long, value_name = "GIT_REF")]
    keep: String,
    /// The one whose release becomes a draft again [default: the other side of the merge]
    #[arg(long, value_name = "GIT_REF")]
    reopen: Option<String>,
}

pub fn run(args: &Args, context: &Context) -> Result {
    let mut count = 0;
    for mut project in context.projects()? {
        let git = Git::at(&project.dir)?;
        let kept = git.commit(&args.keep)?;
        let others = match &args.reopen {
            Some(name) => vec![git.commit(name)?],
            None => SIDES.iter().filter_map(|name| git.find(name)).collect(),
        };
        let mut paths = git.files(&kept)?;
        paths.retain(|path| is_own_history(path));
        for path in &paths {
            let kept = Side::read(&git, &kept, path).ok_or_else(|| {
                Error::at(path)(format!("it is damaged at {} too; name another commit", args.keep))
            })?;
            let mut others = others.iter().filter_map(|commit| Side::read(&git, commit, path));
            let Some(other) = others.find(|other| other.diverges_from(&kept)) else { continue };
            let shared = kept.history.shared_with(&other.history);
            let clash = Clash { git: &git, path, kept, other, shared };
            if !clash.is_resolved(&project) {
                clash.resolve(&mut project, &args.keep)?;
                count += 1;
            }
        }
        refuse_damaged_history(&project, &args.keep)?;
    }
    output::status(match count {
        0 => format!("Nothing to resolve: no release here clashes with those of {}", args.keep),
        _ => "Next: `savewright lint`, then `git add` these changes and finish the merge".into(),
    });
    Ok(())
}

/// Fails if a history is still damaged. Git records no other side of `merge --squash`, nor of a
/// merge that later commits have buried.
fn refuse_damaged_history(project: &Project, kept_name: &str) -> Result {
    let mut files = project.histories.iter();
    match files.find(|file| history::read(&project.sources, **file).is_err()) {
        None => Ok(()),
        Some(file) => Err(Error::at(project.sources[*file].path())(format!(
            "it is damaged, but no release was found that clashes with those of {kept_name}; name \
             the other branch with `--reopen GIT_REF`, or restore the file from version control"
        ))),
    }
}

/// One branch's history of a root.
struct Side {
    commit: Commit,
    history: History,
    files: BTreeSet<PathBuf>,
}

impl Side {
    fn read(git: &Git, commit: &Commit, path: &Path) -> Option<Self> {
        let history = against::parse_history(path, &git.read(commit, path).ok()?)?;
        let files = git.files(commit).ok()?.into_iter().collect();
        Some(Self { commit: commit.clone(), history, files })
    }

    fn last(&self) -> Version {
        self.history.last().version
    }

    fn diverges_from(&self, other: &Self) -> bool {
        self.history.shared_with(&other.history) < self.last().min(other.last())
    }

    fn is_only_root(&self) -> bool {
        self.files.iter().filter(|path| is_own_history(path)).count() == 1
    }

    /// Finds the file of a step that has hooks. After the last version, it is a draft's.
    fn step_file(&self, step: StepId) -> Option<PathBuf> {
        let may_be_shared = match self.history.timeline.get(step.to) {
            Some(release) if !release.step.has_hooks() => return None,
            Some(_) => true,
            None => self.is_only_root(),
        };
        let mut paths = ReleasedHooks::paths(&self.history, step).into_iter();
        let is_shared = |path: &Path| path.parent() == Some(MIGRATIONS.as_ref());
        paths.find(|path| self.files.contains(path) && (may_be_shared || !is_shared(path)))
    }
}

fn is_own_history(path: &Path) -> bool {
    path.starts_with(SCHEMAS) && against::is_history(path)
}

/// Two histories of one root that part ways.
struct Clash<'a> {
    git: &'a Git,
    path: &'a Path,
    kept: Side,
    other: Side,
    /// The last version that both sides agree on.
    shared: Version,
}

impl Clash<'_> {
    /// Returns the version after which the other side's changes are new here. A rebase stops at
    /// each release, and the earlier ones are in the draft by then.
    fn carried(&self) -> Version {
        let is_other = |name: &&str| self.git.find(name).is_some_and(|c| c == self.other.commit);
        let parent =
            PICKED.into_iter().find(is_other).and_then(|name| self.git.find(&format!("{name}^")));
        let parent = parent.and_then(|commit| Side::read(self.git, &commit, self.path));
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
            own.is_ok_and(|own| self.git.read(&self.other.commit, path).is_ok_and(|b| b == own))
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
            return Err(Error::Failed(
                "resolve the conflicts in the schema first, keeping both branches' changes and either version number".into(),
            ));
        };
        source_writes.iter().for_each(|write| project.put(&write.path, &write.bytes));
        let (taken, mut removed): (Vec<_>, Vec<_>) =
            self.contested_files().into_iter().partition(|path| self.kept.files.contains(path));
        let mut writes =
            taken.iter().map(|path| self.kept_file(path)).collect::<Result<Vec<_>>>()?;
        // The draft's hooks may have been mended since a rebase last stopped.
        if let Some(head) = self.git.find("HEAD").filter(|_| self.carried() > self.shared) {
            for path in removed.iter().filter(|path| path.starts_with(MIGRATIONS)) {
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
        files::write_all(&project.dir, &writes)?;
        for path in removed.iter().filter(|path| writes.iter().all(|write| write.path != **path)) {
            let path = project.dir.join(path);
            if path.exists() {
                fs::remove_file(&path).map_err(Error::at(&path))?;
            }
        }
        lines.iter().for_each(output::status);
        Ok(())
    }

    fn kept_file(&self, path: &Path) -> Result<Write> {
        Ok(Write { path: path.into(), bytes: self.git.read(&self.kept.commit, path)? })
    }

    /// Returns the other side's rules, less those that the kept side has applied already.
    fn reopened_rules(&self) -> Vec<String> {
        let rules = |side: &Side, version| -> Vec<String> {
            side.history
                .timeline
                .after(version)
                .iter()
                .flat_map(|release| release.rules.clone())
                .collect()
        };
        let applied = rules(&self.kept, self.shared);
        let (mut rules, mut seen) = (rules(&self.other, self.carried()), BTreeSet::new());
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
        let stem = history::file_stem(self.kept.history.identity());
        let mut contested = BTreeSet::new();
        for side in [&self.kept, &self.other] {
            let steps = side.history.timeline.step_ids().filter(|step| step.to > self.shared);
            contested.extend(steps.filter_map(|step| side.step_file(step)));
            for version in side.history.heads.keys().filter(|each| **each > self.shared) {
                let (golden, snapshot) =
                    (format!("{stem}-v{version}-"), format!(".v{version}.snap"));
                let is_contested = |path: &&PathBuf| {
                    let name = path.file_name().unwrap_or_default().to_string_lossy();
                    let is_own = side.is_only_root() || name.starts_with(&format!("{stem}-v"));
                    let is_sample = path.starts_with(SCHEMAS) || name.ends_with(".snap");
                    (is_sample && name.starts_with(&golden))
                        || (is_own && name.ends_with(&snapshot))
                };
                contested.extend(side.files.iter().filter(is_contested).cloned());
            }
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
        let steps = self.other.history.timeline.step_ids().filter(|step| step.to > self.carried());
        for step in steps.chain(self.misplaced_draft()) {
            let Some(old) = self.other.step_file(step) else { continue };
            let path = old.with_file_name(evolution::step_file_name(draft));
            let is_free = !project.step_files.contains_key(&path) || removed.contains(&path);
            let (old_name, new_name) = (old.display(), path.display());
            if moved.is_some() || !is_free {
                let show = format!("git show {:.12}:./{old_name}", self.other.commit.0);
                lines.push(format!("Copy the hooks of `{show}` into {new_name} by hand"));
                continue;
            }
            lines.push(format!("Moved the other branch's {old_name} to {new_name}"));
            let source = Source::new(&old, self.git.read(&self.other.commit, &old)?);
            moved = Some(Write { bytes: renumbered(&source, step, draft), path });
        }
        Ok(moved)
    }
}

/// Gives a step file the names of another step: `V4ToV5` becomes `V5ToV6`, and `v4` becomes `v5`.
fn renumbered(source: &Source, from: StepId, to: StepId) -> Vec<u8> {
    let names = |step: StepId| [step.hooks_type(), step.from.module(), step.to.module()];
    let (text, new_names) = (source.text(), names(to));
    let is_word = |c: char| c == '_' || c.is_alphanumeric();
    let mut edits = Vec::new();
    for (old, new) in names(from).iter().zip(new_names) {
        let ranges = text.match_indices(old).map(|(start, _)| start..start + old.len());
        let words = ranges.filter(|at| {
            !text[..at.start].ends_with(is_word) && !text[at.end..].starts_with(is_word)
        });
        edits.extend(words.map(|range| (range, new.clone())));
    }
    source.edited(&edits)
}
