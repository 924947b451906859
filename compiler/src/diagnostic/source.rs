//! Source texts, and places in them.

use std::ops::{Index, Range};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use savewright_model::{Decoded, Encoding, decode_text};

/// Names one of the [`Sources`]. A front end with no files may number its inputs as it likes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub u32);

/// A range of bytes in a source's [text](Source::text).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: FileId,
    /// The first byte.
    pub start: usize,
    /// The byte after the last.
    pub end: usize,
}

impl Span {
    /// Makes the span of a range of a file.
    pub fn new(file: FileId, range: Range<usize>) -> Self {
        Self { file, start: range.start, end: range.end }
    }

    /// Extends this span to the end of a later one.
    #[must_use]
    pub fn to(self, last: Self) -> Self {
        Self { end: last.end, ..self }
    }

    /// Says whether `inner` starts inside this span.
    pub fn contains(self, inner: Self) -> bool {
        self.file == inner.file && self.range().contains(&inner.start)
    }

    /// Gives the bytes as a range.
    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

/// A line and a column as an editor counts them: both from 1, and the column in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// One file's text, and what it takes to write the file back as it was.
#[derive(Clone, Debug)]
pub struct Source {
    path: PathBuf,
    text: String,
    encoding: Encoding,
    is_exact: bool,
    /// The text with the file's own line ends, unless all of them are `\n`.
    saved: Option<String>,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    /// Reads UTF-8 or UTF-16, with or without a byte order mark, with any line ends.
    pub fn new(path: impl Into<PathBuf>, bytes: impl AsRef<[u8]>) -> Self {
        let Decoded { text, encoding, first_error } = decode_text(bytes.as_ref());
        let (mut text, is_exact) = (text.into_owned(), first_error.is_none());
        let mut saved = None;
        if text.contains('\r') {
            let plain = text.replace("\r\n", "\n").replace('\r', "\n");
            saved = Some(std::mem::replace(&mut text, plain));
        }
        Self { path: path.into(), text, encoding, is_exact, saved, line_starts: OnceLock::new() }
    }

    /// Returns the path from the project's folder.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Returns the path as messages show it.
    pub fn name(&self) -> String {
        show_path(&self.path)
    }

    /// Returns the text, with no byte order mark, and `\n` for every line end.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Finds the first bytes that are not text. A file that has some cannot be edited without loss.
    pub fn first_undecodable(&self) -> Option<usize> {
        if self.is_exact { None } else { self.text.find(char::REPLACEMENT_CHARACTER) }
    }

    /// Returns the line and column of a byte of the text.
    pub fn position(&self, offset: usize) -> Position {
        let line = self.line_starts().partition_point(|start| *start <= offset);
        let before = self.text.get(self.line_starts()[line - 1]..offset).unwrap_or_default();
        Position { line, column: before.chars().count() + 1 }
    }

    /// Lists the file's bytes after replacing ranges of the text, which must not overlap. All else
    /// stays byte for byte, and the new text gets the file's encoding and line ends.
    pub fn edited(&self, edits: &[(Range<usize>, String)]) -> Vec<u8> {
        let mut edits: Vec<_> = edits.iter().collect();
        edits.sort_by_key(|(range, _)| (range.start, range.end));
        let saved = self.saved.as_ref().unwrap_or(&self.text);
        // Each `\r\n` before an offset of the text moves it on by one byte in the file.
        let pairs = saved.match_indices("\r\n").enumerate();
        let pairs = Vec::from_iter(pairs.map(|(earlier, (at, _))| at - earlier));
        let in_saved = |offset| offset + pairs.partition_point(|at| *at < offset);
        let (mut out, mut done) = (String::new(), 0);
        for (range, replacement) in edits {
            out.push_str(&saved[done..in_saved(range.start)]);
            out.push_str(&self.with_own_line_ends(replacement));
            done = in_saved(range.end);
        }
        self.encoding.encode(&(out + &saved[done..]))
    }

    /// Gives new text the line end that the file's first line has.
    pub fn with_own_line_ends(&self, text: &str) -> String {
        let saved = self.saved.as_deref().unwrap_or_default();
        let rest = saved.trim_start_matches(|c| c != '\r' && c != '\n');
        let end = ["\r\n", "\r"].into_iter().find(|end| rest.starts_with(end));
        text.replace('\n', end.unwrap_or("\n"))
    }

    /// Returns the whole lines that a range touches, without the last line end.
    pub(super) fn lines_around(&self, range: Range<usize>) -> Range<usize> {
        let starts = self.line_starts();
        let line_after = |offset| starts.partition_point(|start| *start <= offset);
        let end = starts.get(line_after(range.end)).map_or(self.text.len(), |next| next - 1);
        starts[line_after(range.start) - 1]..end
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let later = self.text.match_indices('\n').map(|(at, _)| at + 1);
            std::iter::once(0).chain(later).collect()
        })
    }
}

/// Spells a path as messages show it: with `/` on every platform.
pub(crate) fn show_path(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// Every text of one run. Index it with a [`FileId`] for a source, or a [`Span`] for its text.
#[derive(Clone, Debug, Default)]
pub struct Sources(Vec<Source>);

impl Sources {
    /// Adds a source.
    pub fn add(&mut self, source: Source) -> FileId {
        self.0.push(source);
        FileId(self.0.len() as u32 - 1)
    }

    /// Returns the same sources with `folder` before each path, for messages about a whole
    /// workspace.
    #[must_use]
    pub fn seen_from_above(mut self, folder: &Path) -> Self {
        self.0.iter_mut().for_each(|source| source.path = folder.join(&source.path));
        self
    }

    /// Gives a source other contents. Spans into the old ones mean nothing afterwards.
    pub(crate) fn replace(&mut self, file: FileId, bytes: &[u8]) {
        let source = &mut self.0[file.0 as usize];
        *source = Source::new(source.path.clone(), bytes);
    }

    /// Lists every source.
    pub fn iter(&self) -> impl Iterator<Item = (FileId, &Source)> {
        (0..).map(FileId).zip(&self.0)
    }

    /// Gives all the text before a span.
    pub(crate) fn before(&self, span: Span) -> &str {
        &self[span.file].text[..span.start]
    }

    /// Gives the span of a whole source.
    pub fn whole(&self, file: FileId) -> Span {
        Span::new(file, 0..self[file].text.len())
    }
}

impl Index<FileId> for Sources {
    type Output = Source;

    fn index(&self, file: FileId) -> &Source {
        &self.0[file.0 as usize]
    }
}

impl Index<Span> for Sources {
    type Output = str;

    fn index(&self, span: Span) -> &str {
        &self[span.file].text[span.range()]
    }
}
