//! The projects that the editor's folders and files belong to, each with its latest check.

use std::collections::BTreeMap;
use std::mem;
use std::path::{Path, PathBuf};

use savewright_compiler::front::normalized;
use savewright_compiler::project::{self, SCHEMAS};

use super::analysis::Analysis;
use super::disk::{self, Disk};
use super::editor::Editor;
use super::transport;
use crate::output;
use crate::workspace::Context;

/// Every project that is served, by its folder.
#[derive(Default)]
pub struct Projects {
    all: BTreeMap<PathBuf, Served>,
    /// Whether one has left since the last refresh.
    has_shrunk: bool,
}

struct Served {
    disk: Disk,
    /// Whether the editor has changed one of its files since the last check.
    is_edited: bool,
    analysis: Option<Analysis>,
    /// Why there is no analysis, as the user has been told.
    failure: Option<String>,
}

impl Projects {
    /// Adds the projects that the command would find from this folder, with their whole workspace.
    pub fn enter(&mut self, dir: &Path) {
        let context = Context { dir: dir.into(), is_explicit: true };
        match context.whole_workspace().and_then(|whole| whole.project_dirs()) {
            Ok(dirs) => dirs.iter().for_each(|dir| self.add(dir)),
            Err(error) => output::status(error.message()),
        }
    }

    /// Drops the projects under a folder, except those with an open file.
    pub fn leave(&mut self, folder: &Path, editor: &Editor) {
        let is_open =
            |own: &Served| editor.open.keys().any(|file| own.disk.own_name(file).is_some());
        self.all.retain(|dir, own| !dir.starts_with(folder) || is_open(own));
        self.has_shrunk = true;
    }

    fn add(&mut self, dir: &Path) {
        self.all.entry(normalized(dir)).or_insert_with_key(|dir| Served {
            disk: Disk::new(dir.clone()),
            is_edited: true,
            analysis: None,
            failure: None,
        });
    }

    fn has(&self, file: &Path) -> bool {
        self.all.values().any(|own| own.disk.own_name(file).is_some())
    }

    /// Makes sure that the project of a file is served.
    pub fn find(&mut self, file: &Path) {
        let Some(parent) = file.parent().filter(|_| !self.has(file)) else { return };
        let top = Context { dir: parent.into(), is_explicit: false }.top();
        if !self.all.contains_key(&top) && project::exists(&top).unwrap_or(true) {
            self.add(&top);
            self.enter(&top);
        }
        if disk::extension(file) == project::SCHEMA_EXTENSION && !self.has(file) {
            // It is a project's first schema and has not been saved yet, or it is in no project.
            let above = file.ancestors().find(|dir| dir.ends_with(SCHEMAS)).and_then(Path::parent);
            let above = above.filter(|dir| Disk::new(dir.into()).own_name(file).is_some());
            self.add(above.unwrap_or(file));
        }
    }

    /// Notes that the editor has another text for a file.
    pub fn touch(&mut self, file: &Path) {
        self.all.values_mut().for_each(|own| own.is_edited |= own.disk.own_name(file).is_some());
    }

    /// Checks each project that has changed. Gives the outdated analyses, or `None` if none changed.
    pub fn refresh(&mut self, editor: &Editor) -> Option<Vec<Analysis>> {
        let mut outdated = mem::take(&mut self.has_shrunk).then(Vec::new);
        for own in self.all.values_mut() {
            if own.disk.refresh() | mem::take(&mut own.is_edited) {
                outdated.get_or_insert_default().extend(own.check(editor));
            }
        }
        outdated
    }

    /// Lists the analyses. Those with a history come first: they know more about a derived type
    /// that several crates share.
    pub fn analyses(&self) -> impl Iterator<Item = &Analysis> {
        let mut all = Vec::from_iter(self.all.values().filter_map(|own| own.analysis.as_ref()));
        all.sort_by_key(|own| own.project.histories.is_empty());
        all.into_iter()
    }
}

impl Served {
    /// Checks the project with the editor's texts in place of the disk's, and gives the analysis before.
    fn check(&mut self, editor: &Editor) -> Option<Analysis> {
        let (mut project, mut earlier) = (self.disk.project.clone(), self.analysis.take());
        for (file, document) in &editor.open {
            if let Some(name) = self.disk.own_name(file) {
                project.put(&name, document.text.as_bytes());
            }
        }
        let failure = self.disk.failure.clone();
        match &failure {
            Some(why) if failure != self.failure => transport::warn(why),
            Some(_) => {}
            None => self.analysis = Some(Analysis::new(project, earlier.as_mut())),
        }
        self.failure = failure;
        earlier
    }
}
