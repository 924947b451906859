//! One check of a project. It takes over from the check before whatever an edit has left alone.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::mem;
use std::path::Path;
use std::rc::Rc;

use savewright_compiler::ast::{Declaration, Items};
use savewright_compiler::diagnostic::{Code, Diagnostic, Edit, FileId, Source, Suggestion};
use savewright_compiler::driver::{self, Outcome};
use savewright_compiler::edit::{self, Write};
use savewright_compiler::evolution::Histories;
use savewright_compiler::front;
use savewright_compiler::history::History;
use savewright_compiler::project::Project;
use savewright_model::Types;
use serde_json::Value;

use super::disk;
use super::editor::Editor;
use super::mentions::{self, Mention};
use super::protocol::{self, Answer};
use super::reparse::Parsed;

/// A project with all that the compiler says about it.
pub struct Analysis {
    pub project: Project,
    pub outcome: Outcome,
    kept: Kept,
    /// Made when a request needs them, so that errors do not wait for it.
    mentions: OnceCell<Vec<Mention>>,
}

/// What one check hands on to the next.
#[derive(Clone, Default)]
struct Kept {
    /// Their declarations are on loan to the outcome, since a copy would slow each check down.
    schemas: BTreeMap<FileId, Parsed>,
    past: Rc<Past>,
}

/// The histories, with the texts that they were read from.
#[derive(Default)]
struct Past {
    texts: Vec<(FileId, String)>,
    histories: Histories,
    errors: Vec<Diagnostic>,
}

impl Kept {
    /// Returns an outcome's declarations to their files.
    fn given_back(mut self, declarations: Vec<Declaration>, outcome: &Outcome) -> Self {
        // Where a schema file holds a derived type, the check has written over that part of the tree.
        let names_rust = |own: &Diagnostic| {
            own.related.iter().any(|(at, _)| !self.schemas.contains_key(&at.file))
        };
        if outcome.diagnostics.iter().any(|own| own.code == Code::InvalidType && names_rust(own)) {
            self.schemas.clear();
        }
        for declaration in declarations {
            if let Some(parsed) = self.schemas.get_mut(&declaration.span.file) {
                parsed.items.declarations.push(declaration);
            }
        }
        self
    }
}

impl Analysis {
    /// Checks a project, and empties `earlier` of what it can use again.
    pub fn new(project: Project, earlier: Option<&mut Self>) -> Self {
        let kept = earlier.map(|own| {
            let declarations = mem::take(&mut own.outcome.items.declarations);
            mem::take(&mut own.kept).given_back(declarations, &own.outcome)
        });
        Self::with(project, kept.unwrap_or_default())
    }

    fn with(project: Project, Kept { schemas: mut earlier, mut past }: Kept) -> Self {
        let (mut items, mut found, mut schemas) = (Items::default(), Vec::new(), BTreeMap::new());
        for &file in &project.schemas {
            let mut parsed =
                earlier.remove(&file).unwrap_or_default().updated(&project.sources, file);
            let declarations = mem::take(&mut parsed.items.declarations);
            items.append(Items { declarations, ..parsed.items.clone() });
            found.extend_from_slice(&parsed.errors);
            schemas.insert(file, parsed);
        }
        let texts = project.histories.iter().map(|file| (*file, project.sources[*file].text()));
        if !texts.clone().eq(past.texts.iter().map(|(file, text)| (*file, text.as_str()))) {
            let mut errors = Vec::new();
            let (histories, ()) = Histories::read_beside(&project, &mut errors, |_| ());
            let texts = texts.map(|(file, text)| (file, text.into())).collect();
            past = Rc::new(Past { texts, histories, errors });
        }
        found.extend_from_slice(&past.errors);
        let outcome = driver::check_parsed(&project, items, past.histories.clone(), found);
        Self { project, outcome, kept: Kept { schemas, past }, mentions: OnceCell::new() }
    }

    /// Checks the project as it would be after these writes.
    pub fn after_writes(&self, writes: impl IntoIterator<Item = Write>) -> Self {
        let mut project = self.project.clone();
        writes.into_iter().for_each(|write| project.put(&write.path, &write.bytes));
        let declarations = self.outcome.items.declarations.clone();
        Self::with(project, self.kept.clone().given_back(declarations, &self.outcome))
    }

    /// Checks the project as it would be after these edits.
    pub fn after_edits(&self, edits: Vec<Edit>) -> Self {
        self.after_writes(edit::apply(&self.project, edits))
    }

    /// Checks the project as it would be after these changes.
    pub fn after(&self, changes: &[Suggestion]) -> Self {
        self.after_writes(edit::carry_out(&self.project, &self.outcome, changes))
    }

    /// Returns today's types, as far as they are valid.
    pub fn types(&self) -> &Types {
        &self.outcome.validated.types
    }

    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.outcome.diagnostics.iter().filter(|each| each.is_error())
    }

    /// Lists the histories that can be read, even while a syntax error hides their roots.
    pub fn histories(&self) -> impl Iterator<Item = &History> {
        self.kept.past.histories.sound.iter().map(AsRef::as_ref)
    }

    /// Lists each place in the sources that names a type or a member, in order.
    pub fn mentions(&self) -> &[Mention] {
        self.mentions.get_or_init(|| mentions::all(self))
    }

    /// Finds one of the project's files.
    pub fn file<'a>(&'a self, path: &Path, editor: &'a Editor) -> Option<File<'a>> {
        let mut sources = self.project.sources.iter();
        let (id, _) = sources.find(|(_, source)| disk::path(&self.project, source) == path)?;
        Some(File { analysis: self, editor, id })
    }
}

/// The file that a request is about.
pub struct File<'a> {
    pub analysis: &'a Analysis,
    pub editor: &'a Editor,
    pub id: FileId,
}

impl<'a> File<'a> {
    pub fn source(&self) -> &'a Source {
        &self.analysis.project.sources[self.id]
    }

    pub fn is_schema(&self) -> bool {
        self.analysis.project.schemas.contains(&self.id)
    }

    pub fn is_rust(&self) -> bool {
        !self.is_schema() && !self.analysis.project.histories.contains(&self.id)
    }

    /// Finds the name at a request's position.
    pub fn mention(&self, params: &Value) -> Answer<Option<&'a Mention>> {
        let at = protocol::offset(self.source(), &params["position"])?;
        let mut all = self.analysis.mentions().iter();
        Ok(all
            .find(|own| own.span.file == self.id && (own.span.start..=own.span.end).contains(&at)))
    }
}

/// Lists the tokens of a text with their offsets, comments too. It works on text with any errors.
pub fn tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let (start, token) = (text.len() - rest.len(), front::first_token(rest, b"\"")?);
        rest = &rest[token.len()..];
        Some((start, token))
    })
}
