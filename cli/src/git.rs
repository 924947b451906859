//! Reads earlier commits, through the `git` command. It never changes a repository.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::error::{Error, Result};

/// A folder in a work tree. Paths start from it.
pub struct Git {
    dir: PathBuf,
    /// The top of the work tree, as git prints it.
    top: Vec<u8>,
}

/// The full hash of a commit.
#[derive(Clone, PartialEq, Eq)]
pub struct Commit(pub String);

impl Git {
    pub fn at(dir: &Path) -> Result<Self> {
        let mut git = Self { dir: dir.to_owned(), top: Vec::new() };
        git.top = git.run(&["rev-parse", "--show-toplevel"]).map_err(|reason| {
            Error::WrongCall(format!("this needs a git repository at {}: {reason}", dir.display()))
        })?;
        Ok(git)
    }

    /// Says whether the folder's files are this repository's, and not a submodule's.
    pub fn holds(&self, dir: &Path) -> bool {
        Self::at(dir).is_ok_and(|other| other.top == self.top)
    }

    /// Returns the commit that a name stands for, if any.
    pub fn find(&self, name: &str) -> Option<Commit> {
        let commit = format!("{name}^{{commit}}");
        self.line(&["rev-parse", "--verify", "--quiet", "--end-of-options", &commit]).map(Commit)
    }

    /// Returns the commit that the user named.
    pub fn commit(&self, name: &str) -> Result<Commit> {
        self.find(name).ok_or_else(|| {
            let is_shallow = self.line(&["rev-parse", "--is-shallow-repository"]);
            let advice = match is_shallow.as_deref() {
                Some("true") => {
                    "; this clone is shallow, so fetch that commit first, or all of them with \
                     `git fetch --unshallow` (`fetch-depth: 0` in GitHub's checkout action)"
                }
                _ => "",
            };
            Error::WrongCall(format!("git knows no commit `{name}`{advice}"))
        })
    }

    /// Returns where the current branch left the commit's, if the clone is deep enough to tell.
    pub fn fork_point(&self, commit: &Commit) -> Option<Commit> {
        // During a merge, the work tree holds what both sides had.
        let merged = self.find("MERGE_HEAD");
        let mut arguments = vec!["merge-base", &commit.0, "HEAD"];
        arguments.extend(merged.as_ref().map(|merged| merged.0.as_str()));
        self.line(&arguments).map(Commit)
    }

    /// Returns the commit's files under the folder.
    pub fn files(&self, commit: &Commit) -> Result<Vec<PathBuf>> {
        self.files_under(commit, ".")
    }

    /// Returns all the commit's files. The paths of those outside the folder start with `..`.
    pub fn all_files(&self, commit: &Commit) -> Result<Vec<PathBuf>> {
        let up = self.line(&["rev-parse", "--show-cdup"]).unwrap_or_default();
        self.files_under(commit, &format!("{up}."))
    }

    fn files_under(&self, commit: &Commit, folder: &str) -> Result<Vec<PathBuf>> {
        let list = self.run(&["ls-tree", "-r", "-z", "--name-only", &commit.0, folder]);
        let list = list.map_err(Error::Failed)?;
        let names = list.split(|byte| *byte == 0).filter_map(|name| str::from_utf8(name).ok());
        Ok(names.filter(|name| !name.is_empty()).map(PathBuf::from).collect())
    }

    /// Reads a file of the commit, as a checkout would write it.
    pub fn read(&self, commit: &Commit, path: &Path) -> Result<Vec<u8>> {
        let name = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let object = format!("{}:./{name}", commit.0);
        self.run(&["cat-file", "--filters", &object]).map_err(Error::at(path))
    }

    fn line(&self, arguments: &[&str]) -> Option<String> {
        Some(String::from_utf8_lossy(&self.run(arguments).ok()?).trim().to_owned())
    }

    fn run(&self, arguments: &[&str]) -> std::result::Result<Vec<u8>, String> {
        let mut git = Command::new("git");
        // A hook's `GIT_DIR` would make git take this folder for the top of the work tree.
        git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE");
        let output = git.args(arguments).current_dir(&self.dir).stdin(Stdio::null()).output();
        let output = output.map_err(|error| format!("cannot run git: {error}"))?;
        match output.status.success() {
            true => Ok(output.stdout),
            false => Err(String::from_utf8_lossy(&output.stderr).trim().to_owned()),
        }
    }
}
