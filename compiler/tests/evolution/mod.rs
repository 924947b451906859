//! Changes between versions, their rules, and the history.

mod diagnostics;
mod editing;
mod fixes;
mod history;
mod readers;
mod released_hooks;
mod routes;
mod table;

use std::path::Path;

use savewright_compiler::checked::Root;
use savewright_compiler::diagnostic::render;
use savewright_compiler::driver::{self, Outcome};
use savewright_compiler::edit;
use savewright_compiler::project::Project;

const SCHEMA: &str = "schemas/game.saveschema";
const HISTORY: &str = "schemas/game.history";

/// A project in memory, and what a team does to it.
#[derive(Clone, Default)]
struct Team {
    project: Project,
}

impl Team {
    /// A project that has released each schema in turn.
    fn after(schemas: &[&str]) -> Self {
        let mut team = Self::default();
        for schema in schemas {
            team.edit(schema).release();
        }
        team
    }

    fn put(&mut self, path: &str, bytes: impl AsRef<[u8]>) -> &mut Self {
        self.project.put(Path::new(path), bytes.as_ref());
        self
    }

    fn edit(&mut self, schema: &str) -> &mut Self {
        self.put(SCHEMA, schema)
    }

    fn text(&self, path: &str) -> &str {
        let Project { schemas, histories, step_files, sources, .. } = &self.project;
        let files = schemas.iter().chain(histories).chain(step_files.values());
        let mut sources = files.map(|file| &sources[*file]);
        sources.find(|source| source.path() == Path::new(path)).expect(path).text()
    }

    fn check(&self) -> Outcome {
        driver::check(&self.project, &driver::Options::default())
    }

    /// The codes of the errors, sorted and joined by spaces.
    fn codes(&self) -> String {
        let diagnostics = self.check().diagnostics;
        let errors = diagnostics.iter().filter(|each| each.is_error());
        let mut codes: Vec<_> = errors.map(|each| each.code.name()).collect();
        codes.sort();
        codes.join(" ")
    }

    fn rendered(&self) -> String {
        let render = |each| render(each, &self.project.sources, false) + "\n\n";
        self.check().diagnostics.iter().map(render).collect()
    }

    fn root(&self) -> Root {
        self.check().checked.unwrap_or_else(|| panic!("{}", self.rendered())).roots.remove(0)
    }

    /// Gives the summary.
    fn scaffold(&mut self) -> Vec<String> {
        let scaffolded = edit::scaffold(self.project.clone(), &[]);
        self.project = scaffolded.project;
        scaffolded.summary
    }

    /// Writes any missing stubs, releases, and proves that the history reads back as the draft.
    fn release(&mut self) -> &mut Self {
        if self.codes().starts_with("hook-missing") {
            self.scaffold();
        }
        let draft = self.root();
        for write in edit::release(&self.project, &self.check(), |_| true).writes {
            self.project.put(&write.path, &write.bytes);
        }
        let released = self.root();
        assert!(!released.is_draft && self.rendered().is_empty());
        assert_eq!(released.timeline, draft.timeline);
        self
    }
}
