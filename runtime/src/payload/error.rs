//! The one error type of the runtime.

use std::fmt;
use std::sync::Arc;

use super::path::{Path, Segment};

/// What went wrong, for a game that wants to react to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// There is no such save.
    NotFound,
    /// The bytes are neither a binary nor a JSON save.
    NotASave,
    /// The save belongs to another root: settings, say, where a game was expected.
    WrongRoot,
    /// The bytes are damaged: a checksum fails, or the encoding is broken.
    Corrupt,
    /// A newer build wrote the save, and this one may not read it.
    TooNew,
    /// The game has retired the save's version.
    TooOld,
    /// The save comes from another draft or branch of its version, whose schema does not fit.
    SchemaMismatch,
    /// A value does not fit the schema: a broken constraint, a repeated key, an unknown name.
    Invalid,
    /// The save is past one of the [`Limits`](crate::Limits).
    Limit,
    /// A migration step failed.
    Migration,
    /// The signature is missing or wrong, or the save was rolled back.
    Tampered,
    /// The storage failed.
    Io,
    /// The slot has been saved through another handle, or by another process, since this handle
    /// last saw it.
    Stale,
    /// A copy or a rename would replace a slot.
    AlreadyExists,
    /// A sync could not reach its remote, or was refused by it. No save was harmed.
    Remote,
    /// A deadline passed before the work was done.
    TimedOut,
    /// Code panicked while an autosave was being written.
    Panicked,
    /// A save was asked for, and its game ended before it could be captured.
    Cancelled,
}

/// A failure, with its kind, its cause and its place in the save.
pub struct Error(pub(super) Box<Details>);

#[derive(Clone)]
pub(super) struct Details {
    pub(super) kind: ErrorKind,
    pub(super) message: String,
    path: Path,
    line_column: Option<(usize, usize)>,
    source: Option<Arc<dyn std::error::Error + Send + Sync>>,
}

impl Error {
    /// Makes an error with no place. The message should name the cause and the fix.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let (message, path) = (message.into(), Path::default());
        Self(Box::new(Details { kind, message, path, line_column: None, source: None }))
    }

    /// Returns what went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Returns the cause, without the place.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Returns the value at fault, such as `entities[412].loot`. Empty if it is the save as a
    /// whole.
    pub fn path(&self) -> &Path {
        &self.0.path
    }

    /// Returns where in a JSON text the fault is. Both count from 1.
    pub fn line_column(&self) -> Option<(usize, usize)> {
        self.0.line_column
    }

    /// Keeps the error that led to this one, for [`std::error::Error::source`].
    #[must_use]
    pub fn with_source(
        mut self,
        source: impl Into<Box<dyn std::error::Error + Send + Sync>>,
    ) -> Self {
        self.0.source = Some(source.into().into());
        self
    }

    /// Puts a segment in front of the path, as the error travels outwards.
    #[cold]
    pub(crate) fn under(mut self, segment: Segment) -> Self {
        self.0.path.prepend(segment);
        self
    }

    /// Returns the path, for callers that prepend to it as the error travels outwards.
    pub(crate) fn path_mut(&mut self) -> &mut Path {
        &mut self.0.path
    }

    pub(crate) fn at(mut self, path: Path) -> Self {
        self.0.path = path;
        self
    }

    pub(crate) fn at_line(mut self, line: usize, column: usize) -> Self {
        self.0.line_column = Some((line, column));
        self
    }
}

#[cold]
pub(crate) fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Invalid, message)
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.0.path.is_empty() {
            write!(f, "{}: ", self.0.path)?;
        }
        f.write_str(&self.0.message)?;
        match self.0.line_column {
            Some((line, column)) => write!(f, " (line {line}, column {column})"),
            None => Ok(()),
        }
    }
}

/// Reads well when `main` returns it or a test unwraps it.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.0.kind)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.source.as_deref().map(|source| source as _)
    }
}
