//! What the editor has open, and the form in which it takes places and edits.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use savewright_compiler::diagnostic::{Source, Span};
use savewright_compiler::project::Project;
use serde_json::{Map, Value, json};
use similar::{Algorithm, DiffTag};

use super::disk;
use super::protocol::{self, Answer, Refusal};

/// After this long the diff of a huge file is still right, only not the shortest.
const DIFF_TIME: Duration = Duration::from_secs(1);

/// The client, as far as the server knows it.
#[derive(Default)]
pub struct Editor {
    pub open: BTreeMap<PathBuf, Document>,
    /// Whether an edit may name the version of the text that it is for.
    takes_versions: bool,
    can_create_files: bool,
}

/// A file that is open, saved or not.
pub struct Document {
    /// As the editor spells it.
    uri: String,
    version: Option<i64>,
    pub text: String,
}

impl Editor {
    pub fn new(capabilities: &Value) -> Self {
        let edits = &capabilities["workspace"]["workspaceEdit"];
        let mut operations = edits["resourceOperations"].as_array().into_iter().flatten();
        let can_create_files = operations.any(|each| each == "create");
        // A new file needs that form of edit, so Neovim names only the one ability.
        let takes_versions = can_create_files || edits["documentChanges"] == true;
        Self { open: BTreeMap::new(), takes_versions, can_create_files }
    }

    /// Notes a document's text, and returns its path if it is a file.
    pub fn put(&mut self, document: &Value, text: &Value) -> Answer<Option<PathBuf>> {
        let Some(path) = protocol::document_path(document)? else { return Ok(None) };
        let text = text.as_str().ok_or_else(|| Refusal::needs("text"))?;
        // The compiler would drop a byte order mark, which the editor has counted as a column.
        let text = text.strip_prefix('\u{feff}').map_or(text.into(), |rest| format!(" {rest}"));
        let uri = document["uri"].as_str().unwrap_or_default().into();
        self.open
            .insert(path.clone(), Document { uri, version: document["version"].as_i64(), text });
        Ok(Some(path))
    }

    /// Forgets a document, and returns its path if it is a file.
    pub fn close(&mut self, document: &Value) -> Answer<Option<PathBuf>> {
        Ok(protocol::document_path(document)?.filter(|path| self.open.remove(path).is_some()))
    }

    /// Names a file, with the version of its text if it is open.
    pub fn identify(&self, path: &Path) -> Value {
        match self.open.get(path) {
            Some(Document { uri, version, .. }) => json!({ "uri": uri, "version": version }),
            None => json!({ "uri": protocol::uri(path), "version": null }),
        }
    }

    pub fn location(&self, project: &Project, span: Span) -> Value {
        let source = &project.sources[span.file];
        let uri = self.identify(&disk::path(project, source))["uri"].take();
        json!({ "uri": uri, "range": protocol::range(source, span.range()) })
    }

    /// Gives the edit that makes one state of a project from another. `None` if that takes a new
    /// file, which this editor cannot create.
    pub fn workspace_edit(&self, before: &Project, after: &Project) -> Option<Value> {
        let (mut olds, mut changes) = (before.sources.iter(), Vec::new());
        for (_, new) in after.sources.iter() {
            let (old, empty) = (olds.next().map(|(_, old)| old), Source::new("", ""));
            if old.is_some_and(|old| old.text() == new.text()) {
                continue;
            }
            let document = self.identify(&disk::path(after, new));
            if old.is_none() {
                let create = json!({ "kind": "create", "uri": document["uri"] });
                changes.push(self.can_create_files.then_some(create)?);
            }
            let edits = text_edits(old.unwrap_or(&empty), new.text());
            changes.push(json!({ "textDocument": document, "edits": edits }));
        }
        if self.takes_versions {
            return Some(json!({ "documentChanges": changes }));
        }
        let by_uri = |mut change: Value| {
            Some((change["textDocument"]["uri"].as_str()?.to_owned(), change["edits"].take()))
        };
        Some(json!({ "changes": Map::from_iter(changes.into_iter().filter_map(by_uri)) }))
    }
}

/// Lists edits that give a source a new text. They are small, so that cursors and marks stay.
pub fn text_edits(old: &Source, new: &str) -> Vec<Value> {
    let [before, after] = [old.text(), new].map(|text| Vec::from_iter(text.split_inclusive('\n')));
    let len = |lines: &[&str]| lines.iter().map(|line| line.len()).sum::<usize>();
    let deadline = Some(Instant::now() + DIFF_TIME);
    let (mut edits, mut at) = (Vec::new(), 0);
    for change in similar::capture_diff_slices_deadline(Algorithm::Myers, &before, &after, deadline)
    {
        let range = at..at + len(&before[change.old_range()]);
        at = range.end;
        if change.tag() != DiffTag::Equal {
            let text = after[change.new_range()].concat();
            let (start, [old_end, new_end]) = difference(&old.text()[range.clone()], &text);
            let range: Range<usize> = range.start + start..range.start + old_end;
            let text = old.with_own_line_ends(&text[start..new_end]);
            edits.push(json!({ "range": protocol::range(old, range), "newText": text }));
        }
    }
    edits
}

/// Finds where two texts start to differ, and where in each they stop.
pub fn difference(old: &str, new: &str) -> (usize, [usize; 2]) {
    let is_same = |(a, b): &(u8, u8)| a == b;
    let mut start = old.bytes().zip(new.bytes()).take_while(is_same).count();
    while !old.is_char_boundary(start) {
        start -= 1;
    }
    let mut tail =
        old[start..].bytes().rev().zip(new[start..].bytes().rev()).take_while(is_same).count();
    while !old.is_char_boundary(old.len() - tail) {
        tail -= 1;
    }
    (start, [old.len() - tail, new.len() - tail])
}
