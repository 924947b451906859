//! Prints diagnostics in the form that a person, a script or a CI service reads.

mod github;
mod msbuild;
mod sarif;

use std::path::{Path, PathBuf};

use savewright_compiler::diagnostic::{self, Diagnostic, Edit, Position, Sources, Span};
use savewright_compiler::project::Project;
use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::output;
use crate::workspace::Context;

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Like rustc's errors, on stderr
    #[default]
    Human,
    /// One object a line
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Lines that MSBuild and IDEs link to their place
    Msbuild,
}

/// Gathers the diagnostics of one or more projects.
pub struct Report {
    format: Format,
    /// The folder that paths start from.
    base: PathBuf,
    sarif_results: Vec<Value>,
    projects: usize,
    errors: usize,
}

/// Returns a span as other tools name it: its file, its start and its end.
fn location(sources: &Sources, span: Span) -> (String, Position, Position) {
    let source = &sources[span.file];
    (source.name(), source.position(span.start), source.position(span.end))
}

impl Report {
    pub fn new(format: Format, context: &Context) -> Self {
        let mut base = context.top();
        // A CI service knows files by their path in the repository.
        if matches!(format, Format::Github | Format::Sarif) {
            base = base.canonicalize().unwrap_or(base);
            let repository = base.ancestors().find(|dir| dir.join(".git").exists());
            base = repository.unwrap_or(&base).to_owned();
        }
        // An IDE may run anywhere.
        base = if format == Format::Msbuild { PathBuf::new() } else { base };
        Self { format, base, sarif_results: Vec::new(), projects: 0, errors: 0 }
    }

    pub fn add(&mut self, project: &Project, diagnostics: &[Diagnostic]) -> Result {
        self.projects += 1;
        self.errors += diagnostics.iter().filter(|each| each.is_error()).count();
        let sources = project.sources.clone().seen_from_above(&self.path_to(&project.dir));
        for each in diagnostics {
            match self.format {
                Format::Human => output::diagnostics(std::slice::from_ref(each), &sources),
                Format::Json => output::data(json_text(&json_object(each, &sources)) + "\n")?,
                Format::Github => output::data(github::annotation(each, &sources))?,
                Format::Msbuild => output::data(msbuild::line(each, &sources))?,
                Format::Sarif => self.sarif_results.push(sarif::result(each, &sources)),
            }
        }
        Ok(())
    }

    /// Finishes and fails if there was an error. Otherwise it prints nothing.
    pub fn stop_on_error(self) -> Result {
        if self.errors == 0 { Ok(()) } else { self.finish() }
    }

    /// Prints what comes last, and fails if there was an error.
    pub fn finish(self) -> Result {
        match (self.format, self.errors) {
            (Format::Sarif, _) => output::data(json_text(&sarif::log(self.sarif_results)) + "\n")?,
            (Format::Human, 0) => {
                output::status(format_args!("no errors in {}", counted(self.projects, "project")));
            }
            (Format::Human, errors) => output::status(format_args!(
                "found {}; `savewright explain CODE` gives the reason for a check",
                counted(errors, "error")
            )),
            (Format::Json | Format::Github | Format::Msbuild, _) => {}
        }
        if self.errors == 0 { Ok(()) } else { Err(Error::Findings) }
    }

    fn path_to(&self, dir: &Path) -> PathBuf {
        let real = dir.canonicalize().unwrap_or_default();
        let inside = dir.strip_prefix(&self.base).or_else(|_| real.strip_prefix(&self.base));
        inside.unwrap_or(dir).into()
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// JSON leaves some characters bare that a terminal would obey.
fn json_text(value: &Value) -> String {
    diagnostic::printable(&value.to_string())
}

fn json_object(each: &Diagnostic, sources: &Sources) -> Value {
    let related = each.related.iter().map(|(span, message)| {
        let (file, start, _) = location(sources, *span);
        json!({ "file": file, "line": start.line, "column": start.column, "message": message })
    });
    let edit = |Edit { span, text }: &Edit| {
        located(json!({ "text": sources[span.file].with_own_line_ends(text) }), sources, *span)
    };
    let fixes = each.fixes().map(|fix| {
        let edits = Vec::from_iter(fix.edits.iter().map(edit));
        json!({ "title": fix.text, "loses_data": fix.loses_data, "edits": edits })
    });
    let mut object = json!({
        "code": each.code.name(),
        "severity": each.severity.name(),
        "message": each.message,
        "type": each.type_name,
        "id": each.id,
        "version": each.version.map(|version| version.major),
        "version_name": each.version.map(|version| version.to_string()),
        "related": related.collect::<Vec<_>>(),
        "notes": each.notes,
        "help": Vec::from_iter(each.helps.iter().map(|help| &help.text)),
        "fixes": fixes.collect::<Vec<_>>(),
        "rendered": diagnostic::render(each, sources, false),
    });
    if let Some(object) = object.as_object_mut() {
        object.retain(|_, value| !value.is_null());
    }
    located(object, sources, each.span)
}

/// Adds the keys that name a span to an object.
fn located(mut object: Value, sources: &Sources, span: Span) -> Value {
    let (file, start, end) = location(sources, span);
    object["file"] = file.into();
    (object["line"], object["column"]) = (start.line.into(), start.column.into());
    (object["end_line"], object["end_column"]) = (end.line.into(), end.column.into());
    object
}
