//! `lint --against`: proves that what a commit had released is still the same.
//!
//! Fingerprints catch an edit of a history. Only a commit can show that a whole version is gone, that
//! it was released again with another meaning, or that its hooks changed.

use std::path::{Path, PathBuf};

use savewright_compiler::diagnostic::{Code, Diagnostic, Source, Sources, Span};
use savewright_compiler::edit;
use savewright_compiler::evolution::{AMENDED, ReleasedHooks};
use savewright_compiler::history::{self, History};
use savewright_compiler::project::{HISTORY_EXTENSION, Project, SCHEMAS};
use savewright_model::{Link, Release, StepId, Version};

use crate::error::Result;
use crate::git::{Commit, Git};
use crate::workspace::Context;

/// Returns the findings for each project. It adds the commit's histories to the projects' sources.
pub fn check(
    context: &Context,
    reference: &str,
    is_shipping: bool,
    projects: &mut [Project],
) -> Result<Vec<Vec<Diagnostic>>> {
    let top = context.top();
    let git = Git::at(&top)?;
    let commit = git.commit(reference)?;
    let fork = git.fork_point(&commit);
    let comparison = Comparison { reference, git: &git, fork, commit: &commit, is_shipping };
    let today: Vec<_> =
        projects.iter().map(|each| Vec::from_iter(history::read_all(each).flatten())).collect();
    let mut findings = vec![Vec::new(); projects.len()];
    for ((project, histories), findings) in projects.iter().zip(&today).zip(&mut findings) {
        if !git.holds(&project.dir) {
            findings.extend(histories.iter().map(|history| comparison.elsewhere(history)));
        }
    }
    for path in git.all_files(&commit)?.into_iter().filter(|path| is_history(path)) {
        let full = top.join(&path);
        let owner = projects.iter().position(|each| full.starts_with(each.dir.join(SCHEMAS)));
        // It belongs to a project that this call is not about.
        if owner.is_none() && full.exists() {
            continue;
        }
        let bytes = git.read(&commit, &path)?;
        let owner = match owner {
            Some(owner) => owner,
            // Its whole project is gone, or has moved.
            None => {
                let first = parse_history(&path, &bytes);
                let is_same = |now: &History| {
                    first.as_ref().is_some_and(|h| h.shared_with(now) != Version::NONE)
                };
                match today.iter().position(|histories| histories.iter().any(is_same)) {
                    None if path.starts_with("..") => continue,
                    heir => heir.unwrap_or(0),
                }
            }
        };
        let (project, findings) = (&mut projects[owner], &mut findings[owner]);
        // An unreadable history has its error already, and may be the one in question.
        if today[owner].len() == project.histories.len() {
            let name = full.strip_prefix(&project.dir).unwrap_or(&path);
            let name = format!("{} (at {reference})", name.display());
            let file = project.sources.add(Source::new(name, &bytes));
            match history::read(&project.sources, file) {
                Ok(earlier) => {
                    let now = today[owner].iter().find(|now| now.identity() == earlier.identity());
                    findings.extend(comparison.lost_version(&path, &earlier, now));
                    let Some(now) = now else { continue };
                    let changed =
                        |link| comparison.changed_hooks(&path, &earlier, now, link, project);
                    findings.extend(earlier.timeline.links().filter_map(changed));
                    findings.extend(comparison.retired(&earlier, now));
                }
                Err(error) => findings.push(comparison.unreadable(*error)),
            }
        }
    }
    Ok(findings)
}

/// Says whether a path in a commit is that of a history.
pub fn is_history(path: &Path) -> bool {
    let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(HISTORY_EXTENSION))
        && path.iter().any(|folder| folder == SCHEMAS)
        && !is_hidden
}

/// Parses a history outside any project, if it is sound.
pub fn parse_history(path: &Path, bytes: &[u8]) -> Option<History> {
    let mut sources = Sources::default();
    let file = sources.add(Source::new(path, bytes));
    history::read(&sources, file).ok()
}

struct Comparison<'a> {
    reference: &'a str,
    commit: &'a Commit,
    git: &'a Git,
    fork: Option<Commit>,
    is_shipping: bool,
}

impl Comparison<'_> {
    /// Reports the first version of `earlier` that is missing here, or has another meaning.
    fn lost_version(
        &self,
        path: &Path,
        earlier: &History,
        now: Option<&History>,
    ) -> Option<Diagnostic> {
        let (reference, name) = (self.reference, earlier.identity());
        let at_fork = self.histories_at_fork(path);
        let is_new = |own: &Release| {
            at_fork.as_ref().is_some_and(|all| all.iter().all(|old| old.name_of(own).is_none()))
        };
        let rival = |own: &Release| {
            now?.timeline.get(own.schema.version).filter(|rival| earlier.name_of(rival).is_none())
        };
        let missing = earlier
            .timeline
            .releases()
            .iter()
            .filter(|own| now.is_none_or(|now| now.name_of(own).is_none()));
        let release = missing.min_by_key(|own| is_new(own) && rival(own).is_none())?;
        let (version, is_new_there) = (release.schema.version, is_new(release));
        let lost = earlier.head(version);
        let restore =
            format!("restore the history: `git checkout {reference} -- {}`", path.display());

        let finding = if let Some(own) = rival(release).and(now).map(|now| now.head(version)) {
            let message =
                format!("version {version} of `{name}` is not the one that {reference} released");
            let resolve = "if two branches each released it: merge, then run `savewright resolve`";
            Diagnostic::error(Code::HistoryEdited, own, message)
                .related(lost, "released with another meaning")
                .note(format!("saves that {reference} wrote under this number may not load"))
                .help(if is_new_there || at_fork.is_none() { resolve.into() } else { restore })
        } else {
            let span = now.map_or(lost, History::last_head);
            let message = format!(
                "{reference} has released version {version} of `{name}`, which is missing here"
            );
            let mut finding = Diagnostic::error(Code::HistoryEdited, span, message);
            finding.related.extend(now.map(|_| (lost, "released here".into())));
            let is_hotfix = |last: Version| last.minor > 0 && last.major < version.major;
            if is_new_there && now.is_some_and(|now| is_hotfix(now.last().version)) {
                finding.into_warning().help(format!(
                    "this branch has a hotfix: merge it into {reference} once it has shipped"
                ))
            } else if is_new_there {
                self.behind(finding)
            } else {
                finding
                    .note(format!("players' saves of version {version} would not load"))
                    .help(format!("if this branch is behind, merge {reference}; else {restore}"))
            }
        };
        Some(finding.in_type(name).in_version(version))
    }

    /// Reports a step that both have released, if its Rust differs.
    fn changed_hooks(
        &self,
        path: &Path,
        earlier: &History,
        now: &History,
        link: Link<'_>,
        project: &Project,
    ) -> Option<Diagnostic> {
        let (reference, name, step) = (self.reference, earlier.identity(), link.id());
        // After a merge, a version whose number both branches used has another name here.
        let [from, to] =
            [step.from, step.to].map(|version| now.name_of(earlier.timeline.get(version)?));
        let here @ StepId { to, .. } =
            StepId { from: from?, to: to.filter(|_| link.step.has_hooks())? };
        let file = *ReleasedHooks::paths(&project.step_layout, now, here)
            .iter()
            .find_map(|path| project.step_files.get(path))?;
        let own = Source::new("", edit::renumbered(&project.sources[file], here, step));
        let own = ReleasedHooks::read(own.text());
        let theirs = self.hooks_at(&project.step_layout, self.commit, path, earlier, step)?;
        if own.has_code_of(&theirs) {
            return None;
        }
        let message = format!(
            "the hooks of the released step {step} of `{name}` are not those of {reference}"
        );
        let note =
            format!("a save from before version {to} would load with other values in each build");
        let finding = Diagnostic::error(Code::HistoryEdited, Span::new(file, 0..0), message);
        let finding = finding.note(note).in_type(name).in_version(to);
        let at_fork = self
            .fork
            .as_ref()
            .and_then(|fork| self.hooks_at(&project.step_layout, fork, path, earlier, step));
        Some(if theirs.amends(&own) && at_fork.is_some_and(|fork| own.has_code_of(&fork)) {
            self.behind(finding)
        } else if own.amends(&theirs) {
            let help = format!(
                "players who have saved since keep what the hooks of {reference} gave them"
            );
            let copies = self.unmended_copies(path, earlier, now, here, project);
            if copies.is_empty() {
                return Some(finding.into_warning().help(help));
            }
            let related = copies.into_iter().map(|copy| (copy, "has a copy from that step".into()));
            let mut finding = finding
                .note("the saves of another branch go through a copy, which is not amended")
                .help(format!("fix each copy too, or say why it needs no fix: `{AMENDED} why`"));
            finding.related.extend(related);
            finding
        } else {
            finding
                .help(format!("take the file from {reference}, and make the change in a new version"))
                .help(format!("if it fixes a bug on purpose, say so in the file, on a line of its own: `{AMENDED} why`"))
        })
    }

    /// Finds the step files that copy from `amended`, and have no new amendment of their own.
    fn unmended_copies(
        &self,
        path: &Path,
        earlier: &History,
        now: &History,
        amended: StepId,
        project: &Project,
    ) -> Vec<Span> {
        let last = now.last().version;
        let drafts = now.timeline.releases().iter().flat_map(|release| {
            [last.next(), last.next_hotfix()].map(|to| StepId { from: release.schema.version, to })
        });
        let unmended = |step| {
            let paths = ReleasedHooks::paths(&project.step_layout, now, step);
            let file = *paths.iter().find_map(|path| project.step_files.get(path))?;
            let own = Some(ReleasedHooks::read(project.sources[file].text()));
            let own = own.filter(|own| own.copies(amended))?;
            let theirs = self
                .hooks_at(&project.step_layout, self.commit, path, earlier, step)
                .unwrap_or_default();
            (!own.amends(&theirs)).then(|| Span::new(file, 0..0))
        };
        now.timeline.links().map(|link| link.id()).chain(drafts).filter_map(unmended).collect()
    }

    /// Turns a finding into a warning, where a merge is all that it takes. A build that is about to
    /// ship has no later chance to merge.
    fn behind(&self, finding: Diagnostic) -> Diagnostic {
        let help = format!("this branch is behind: merge {} before you release", self.reference);
        if self.is_shipping { finding } else { finding.into_warning() }.help(help)
    }

    /// Returns the file of a step in a commit, where `path` is that of its history.
    fn hooks_at(
        &self,
        layout: &savewright_compiler::project::StepLayout,
        commit: &Commit,
        path: &Path,
        history: &History,
        step: StepId,
    ) -> Option<ReleasedHooks> {
        let dir = path.ancestors().find(|folder| folder.ends_with(SCHEMAS))?.parent()?;
        let read = |file: &PathBuf| self.git.read(commit, &dir.join(file)).ok();
        let bytes = ReleasedHooks::paths(layout, history, step).iter().find_map(read)?;
        Some(ReleasedHooks::read(Source::new("", bytes).text()))
    }

    /// Returns the histories with this file's name that the current branch started with, if that is
    /// known.
    fn histories_at_fork(&self, path: &Path) -> Option<Vec<History>> {
        let fork = self.fork.as_ref()?;
        let files = self.git.all_files(fork).ok()?.into_iter();
        let own = files.filter(|old| is_history(old) && old.file_name() == path.file_name());
        own.map(|old| parse_history(&old, &self.git.read(fork, &old).ok()?)).collect()
    }

    /// Warns of versions that the commit's builds load, and ours do not.
    fn retired(&self, earlier: &History, now: &History) -> Option<Diagnostic> {
        let (first, name) =
            (Some(now.first).filter(|first| *first > earlier.first)?, now.identity());
        let message = format!(
            "the versions of `{name}` before {first} are retired here, and not in {}",
            self.reference
        );
        let warning = Diagnostic::warning(Code::HistoryEdited, now.head(first), message);
        Some(warning.note("players' saves of those versions no longer load").in_type(name))
    }

    fn elsewhere(&self, history: &History) -> Diagnostic {
        let message =
            format!("cannot compare with {}, which is of another repository", self.reference);
        Diagnostic::warning(Code::HistoryEdited, history.last_head(), message)
            .help("run `savewright lint --against` in this crate's own repository too")
    }

    /// Warns of a damaged history. It is no error, since the change under test may fix it.
    fn unreadable(&self, error: Diagnostic) -> Diagnostic {
        let message = format!("cannot compare with {}, where {}", self.reference, error.message);
        Diagnostic::warning(Code::HistoryEdited, error.span, message)
            .help("compare with a commit whose history is whole")
    }
}
