//! Errors and warnings, as the editor shows them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use savewright_compiler::diagnostic::{Diagnostic, Span};
use savewright_compiler::project::Project;
use serde_json::{Value, json};

use super::editor::Editor;
use super::projects::Projects;
use super::{disk, protocol, transport};

/// What the editor was last told about each file that is open or has diagnostics.
#[derive(Default)]
pub struct Published(BTreeMap<PathBuf, Value>);

impl Published {
    /// Sends each file's diagnostics if they, or the file's version, have changed.
    pub fn update(&mut self, projects: &Projects, editor: &Editor) {
        let mut files = BTreeMap::<_, Vec<_>>::new();
        files.extend(editor.open.keys().map(|path| (path.clone(), Vec::new())));
        // Each crate that holds a derived type finds its errors.
        let mut seen = BTreeSet::new();
        for analysis in projects.analyses() {
            let (project, mut own) = (&analysis.project, Vec::new());
            for each in &analysis.outcome.diagnostics {
                let path = disk::path(project, &project.sources[each.span.file]);
                let key = (path.clone(), each.span.start, &each.message);
                if !seen.contains(&key) {
                    files.entry(path).or_default().push(spelled(each, project, editor));
                    own.push(key);
                }
            }
            seen.extend(own);
        }
        let message = |path: &PathBuf, diagnostics: Vec<Value>| {
            let mut message = editor.identify(path);
            message.as_object_mut().into_iter().for_each(|own| own.retain(|_, own| !own.is_null()));
            message["diagnostics"] = diagnostics.into();
            message
        };
        let send = |message| transport::notify("textDocument/publishDiagnostics", message);
        let gone = self.0.keys().filter(|path| !files.contains_key(*path));
        gone.for_each(|path| send(message(path, Vec::new())));
        self.0.retain(|path, _| files.contains_key(path));
        for (path, diagnostics) in files {
            let message = message(&path, diagnostics);
            if self.0.get(&path) != Some(&message) {
                send(message.clone());
                self.0.insert(path, message);
            }
        }
    }
}

/// Spells a diagnostic for the editor.
pub fn spelled(own: &Diagnostic, project: &Project, editor: &Editor) -> Value {
    let related = |(span, text): &(Span, String)| json!({ "location": editor.location(project, *span), "message": text });
    json!({
        "range": protocol::range(&project.sources[own.span.file], own.span.range()),
        "severity": if own.is_error() { 1 } else { 2 },
        "code": own.code.name(),
        "source": "savewright",
        "message": own.full_text(),
        "relatedInformation": Vec::from_iter(own.related.iter().map(related)),
    })
}
