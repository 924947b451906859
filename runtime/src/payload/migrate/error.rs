//! How a hook refuses a save.

use std::fmt;

use savewright_model::StepId;

use crate::{Error, ErrorKind, Path};

type Source = Box<dyn std::error::Error + Send + Sync>;

/// What a migration hook returns when it cannot go on. The load fails with
/// [`ErrorKind::Migration`], the step and the path, and the file stays as it was.
///
/// Any error or text converts into it, so `?` works in a hook:
///
/// ```
/// use savewright::MigrationError;
///
/// fn seed(old: &str) -> Result<u64, MigrationError> {
///     if old.is_empty() {
///         return Err(MigrationError::new("the seed is empty"));
///     }
///     Ok(old.parse()?)
/// }
/// # assert!(seed("x").is_err());
/// ```
pub struct MigrationError(Box<Details>);

struct Details {
    source: Source,
    path: Option<Path>,
    kind: ErrorKind,
}

impl MigrationError {
    /// Makes the error from a message that names the cause, or from another error.
    pub fn new(cause: impl Into<Source>) -> Self {
        Self(Box::new(Details { source: cause.into(), path: None, kind: ErrorKind::Migration }))
    }

    /// Makes the error for a step whose result could not be saved. A limit is no fault of the step.
    pub(crate) fn of_result(error: &Error) -> Self {
        let (kind, fault) = match error.kind() {
            ErrorKind::Limit => (ErrorKind::Limit, "too large"),
            _ => (ErrorKind::Migration, "not valid"),
        };
        let source = format!("its result is {fault}: {}", error.message()).into();
        Self(Box::new(Details { source, path: Some(error.path().clone()), kind }))
    }

    /// Sets the place, unless a deeper one is known.
    pub(crate) fn at(mut self, path: &Path) -> Self {
        self.0.path.get_or_insert_with(|| path.clone());
        self
    }

    /// Turns it into the error of a load in which this step failed.
    pub(crate) fn in_step(self, StepId { from, to }: StepId) -> Error {
        self.into_error(&format!("the step from version {from} to {to}"))
    }

    /// Turns it into an error which says that this work failed.
    pub(crate) fn into_error(self, work: &str) -> Error {
        let Details { source, path, kind } = *self.0;
        let message = format!("{work} failed: {source}");
        Error::new(kind, message).at(path.unwrap_or_default()).with_source(source)
    }
}

// This impl is why `MigrationError` cannot be a `std::error::Error` itself.
impl<E: Into<Source>> From<E> for MigrationError {
    fn from(cause: E) -> Self {
        Self::new(cause)
    }
}

impl fmt::Display for MigrationError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.source.fmt(f)
    }
}

impl fmt::Debug for MigrationError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.0.source, f)
    }
}
