//! One branch's history of a root, with the files that belong to its versions.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use savewright_compiler::diagnostic::{Source, Sources};
use savewright_compiler::evolution::ReleasedHooks;
use savewright_compiler::history::{self, History};
use savewright_compiler::project::{self, SCHEMAS, StepLayout};
use savewright_model::{Release, StepId, Version};

use crate::error::{Error, Result};
use crate::git::{Commit, Git};
use crate::{against, workspace};

/// Where a side's files are.
enum Tree<'a> {
    Commit(&'a Git, Commit),
    Folder(PathBuf),
}

pub struct Side<'a> {
    tree: Tree<'a>,
    /// The path of the history. Paths start from the project's folder.
    pub path: PathBuf,
    /// Holds the history's text.
    pub sources: Sources,
    pub history: History,
    pub files: BTreeSet<PathBuf>,
    pub layout: StepLayout,
}

impl<'a> Side<'a> {
    /// Reads a commit's history, if it has a sound one there.
    pub fn of_commit(
        git: &'a Git,
        commit: &Commit,
        path: &Path,
        layout: &StepLayout,
    ) -> Option<Self> {
        Self::new(Tree::Commit(git, commit.clone()), path, git.files(commit).ok()?, layout.clone())
            .ok()
    }

    /// Reads the history at `path` in a project's folder.
    pub fn of_folder(dir: &Path, path: &Path) -> Result<Self> {
        let layout = workspace::step_layout(dir)?;
        let [schemas, steps] =
            [SCHEMAS.as_ref(), layout.folder()].map(|folder| project::files_under(dir, folder));
        Self::new(
            Tree::Folder(dir.into()),
            path,
            schemas?.into_iter().chain(steps?).collect(),
            layout,
        )
    }

    fn new(tree: Tree<'a>, path: &Path, files: Vec<PathBuf>, layout: StepLayout) -> Result<Self> {
        let mut sources = Sources::default();
        let file = sources.add(Source::new(path, tree.read(path)?));
        let history =
            history::read(&sources, file).map_err(|error| Error::at(path)(error.message))?;
        Ok(Self {
            tree,
            path: path.into(),
            sources,
            history,
            files: files.into_iter().collect(),
            layout,
        })
    }

    pub fn commit(&self) -> Option<&Commit> {
        if let Tree::Commit(_, commit) = &self.tree { Some(commit) } else { None }
    }

    pub fn read(&self, path: &Path) -> Result<Vec<u8>> {
        self.tree.read(path)
    }

    pub fn last(&self) -> Version {
        self.history.last().version
    }

    /// Says whether the history has every release of the other.
    pub fn contains(&self, other: &History) -> bool {
        other.timeline.releases().iter().all(|release| self.history.name_of(release).is_some())
    }

    /// Says whether each side has a release of its own under one number.
    pub fn clashes_with(&self, other: &Self) -> bool {
        let clashes = |own: &Release| {
            other.history.name_of(own).is_none()
                && other.history.timeline.get(own.schema.version).is_some()
        };
        self.history.timeline.releases().iter().any(clashes)
    }

    fn is_only_root(&self) -> bool {
        self.files.iter().filter(|path| is_own_history(path)).count() <= 1
    }

    /// Finds the file of a step that has hooks. If the step is not released, it is a draft's.
    pub fn step_file(&self, step: StepId) -> Option<PathBuf> {
        let may_be_shared = match self.history.timeline.link(step) {
            Some(link) if !link.step.has_hooks() => return None,
            Some(_) => true,
            None => self.is_only_root(),
        };
        let mut paths = ReleasedHooks::paths(&self.layout, &self.history, step).into_iter();
        let is_shared = |path: &Path| path.parent() == Some(self.layout.folder());
        paths.find(|path| self.files.contains(path) && (may_be_shared || !is_shared(path)))
    }

    /// Lists the step files, golden saves and snapshots of a release.
    pub fn files_of(&self, release: &Release) -> Vec<PathBuf> {
        let (stem, to) = (history::file_stem(self.history.identity()), release.schema.version);
        let (golden, snapshot) = (format!("{stem}-v{to}-"), format!(".v{to}.snap"));
        let is_sample = |path: &&PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let is_own = self.is_only_root() || name.starts_with(&format!("{stem}-v"));
            let is_sample = path.starts_with(SCHEMAS) || name.ends_with(".snap");
            (is_sample && name.starts_with(&golden)) || (is_own && name.ends_with(&snapshot))
        };
        let steps = release.sources().filter_map(|from| self.step_file(StepId { from, to }));
        steps.chain(self.files.iter().filter(is_sample).cloned()).collect()
    }
}

impl Tree<'_> {
    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        match self {
            Self::Commit(git, commit) => git.read(commit, path),
            Self::Folder(dir) => fs::read(dir.join(path)).map_err(Error::at(&dir.join(path))),
        }
    }
}

/// Says whether a path from a project's folder is that of one of its histories.
pub fn is_own_history(path: &Path) -> bool {
    path.starts_with(SCHEMAS) && against::is_history(path)
}
