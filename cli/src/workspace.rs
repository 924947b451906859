//! Finds the projects that a call is about.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use savewright_compiler::project::{self, Project, StepLayout};
use toml_edit::{DocumentMut, Item};

use crate::error::{Error, Result};

/// What every command knows about its call.
pub struct Context {
    /// The folder after `-C`, else the current one. Files named in other arguments are relative to
    /// the current folder either way, so that a shell can complete them.
    pub dir: PathBuf,
    /// Whether `-C` named it.
    pub is_explicit: bool,
}

impl Context {
    pub fn new(dir: Option<PathBuf>) -> Result<Self> {
        let is_explicit = dir.is_some();
        let dir = dir.unwrap_or_else(|| ".".into());
        if !dir.is_dir() {
            return Err(Error::WrongCall(format!("{} is not a folder", dir.display())));
        }
        Ok(Self { dir: std::path::absolute(dir)?, is_explicit })
    }

    /// Returns the folder that the call is about. With no `-C`, a call from inside a crate finds
    /// that crate, as Cargo's do.
    pub fn top(&self) -> PathBuf {
        let is_top =
            |dir: &&Path| dir.join("Cargo.toml").is_file() || project::exists(dir).unwrap_or(true);
        let top = if self.is_explicit { None } else { self.dir.ancestors().find(is_top) };
        top.unwrap_or(&self.dir).to_owned()
    }

    /// Widens the call to the workspace that the folder is a member of, if there is one.
    pub fn whole_workspace(&self) -> Result<Self> {
        let top = self.top();
        let real = top.canonicalize().map_err(Error::at(&top))?;
        for dir in real.ancestors() {
            if members(dir)?.contains(&real) {
                // As the call spells it, since projects know their files by their paths.
                let mut spelled = top.ancestors();
                let same = spelled.find(|each| each.canonicalize().is_ok_and(|each| each == dir));
                return Ok(Self { dir: same.unwrap_or(dir).to_owned(), is_explicit: true });
            }
        }
        Ok(Self { dir: top, is_explicit: true })
    }

    /// Returns the folder's own project and those of its workspace's members; perhaps none.
    pub fn project_dirs(&self) -> Result<Vec<PathBuf>> {
        let top = &self.top();
        let mut dirs = Vec::new();
        for dir in members(top)?.into_iter().chain([top.to_owned()]).collect::<BTreeSet<_>>() {
            if project::exists(&dir)? {
                dirs.push(dir);
            }
        }
        Ok(dirs)
    }

    /// Reads every project. Finding none is a wrong call.
    pub fn projects(&self) -> Result<Vec<Project>> {
        let dirs = self.project_dirs()?;
        if dirs.is_empty() {
            return Err(Error::WrongCall(project::Error::NoSchemas(self.dir.clone()).to_string()));
        }
        dirs.iter().map(|dir| read_project(dir)).collect()
    }
}

/// Reads a project, with its hooks in whichever language it has them.
pub fn read_project(dir: &Path) -> Result<Project> {
    Ok(Project::read_with(dir, step_layout(dir)?)?)
}

/// Says where the project in `dir` keeps its step files.
pub fn step_layout(dir: &Path) -> Result<StepLayout> {
    let settings = savewright_csharp::Settings::read(dir).map_err(Error::Failed)?;
    Ok(StepLayout(settings.map(|settings| Arc::new(settings) as _)))
}

/// Reads the Cargo.toml in `dir`, if there is one.
pub fn manifest(dir: &Path) -> Result<Option<DocumentMut>> {
    let path = dir.join("Cargo.toml");
    if !path.is_file() {
        return Ok(None);
    }
    let text = std::fs::read_to_string(&path).map_err(Error::at(&path))?;
    text.parse().map(Some).map_err(Error::at(&path))
}

/// Returns the members of the workspace whose root is `dir`, with those that only a path dependency
/// names.
fn members(dir: &Path) -> Result<BTreeSet<PathBuf>> {
    let Some(root) = manifest(dir)? else { return Ok(BTreeSet::new()) };
    let Some(workspace) = root.get("workspace") else { return Ok(BTreeSet::new()) };
    let listed = |key| workspace.get(key).and_then(Item::as_array).into_iter().flatten();
    let excluded: Vec<_> =
        listed("exclude").filter_map(|path| Some(dir.join(path.as_str()?))).collect();
    let mut waiting = vec![dir.to_owned()];
    // On Windows a canonical path starts with a mark that no pattern can have.
    let plain = dir.to_string_lossy().replace(r"\\?\UNC\", r"\\").replace(r"\\?\", "");
    for pattern in listed("members").filter_map(|pattern| pattern.as_str()) {
        let pattern = format!("{}/{pattern}", glob::Pattern::escape(&plain));
        waiting.extend(glob::glob(&pattern).map_err(Error::at(dir))?.flatten());
    }
    let is_named = |path: &Path| {
        listed("members").filter_map(|name| name.as_str()).any(|name| dir.join(name) == path)
    };
    let real_dir = dir.canonicalize().map_err(Error::at(dir))?;
    let is_inside = |path: &PathBuf| path.canonicalize().is_ok_and(|to| to.starts_with(&real_dir));
    let mut members = BTreeSet::new();
    while let Some(path) = waiting.pop() {
        let Ok(real) = path.canonicalize() else { continue };
        let member = real.strip_prefix(&real_dir).map_or(path, |inside| dir.join(inside));
        let is_excluded =
            excluded.iter().any(|path| member.starts_with(path)) && !is_named(&member);
        if !is_excluded && members.insert(member.clone()) {
            waiting.extend(path_dependencies(&member)?.into_iter().filter(is_inside));
        }
    }
    Ok(members)
}

fn path_dependencies(dir: &Path) -> Result<Vec<PathBuf>> {
    let Some(manifest) = manifest(dir)? else { return Ok(Vec::new()) };
    let shared = manifest.get("workspace").and_then(|workspace| workspace.get("dependencies"));
    let tables = [manifest.get("dependencies"), shared].into_iter().flatten();
    let entries = tables.filter_map(Item::as_table_like).flat_map(|table| table.iter());
    Ok(entries.filter_map(|(_, entry)| Some(dir.join(entry.get("path")?.as_str()?))).collect())
}
