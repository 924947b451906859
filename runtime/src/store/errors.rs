//! Makes the errors that several parts of the store give, and tells kinds of failure apart.

use std::io;

use crate::file::format::corrupt;
use crate::{Error, ErrorKind};

/// Quotes a slot's name for a message.
pub(crate) fn quoted(name: &str) -> String {
    format!("{:?}", name.chars().take(80).collect::<String>())
}

pub(super) fn not_found(name: &str) -> Error {
    Error::new(ErrorKind::NotFound, format!("there is no save in the slot {}", quoted(name)))
}

/// Puts what went wrong before the message of its cause, and keeps the cause's kind.
pub(crate) fn explained(what: &str, cause: Error) -> Error {
    let (kind, message) = (cause.kind(), format!("{what}: {}", cause.message()));
    cause.reworded(kind, message)
}

/// Says whether a load goes on to an older backup after this error of a newer one. It stops at a file
/// that another build would load or that a key refuses, and when the storage fails.
pub(crate) fn is_passed_over(error: &Error) -> bool {
    use ErrorKind::{Io, Tampered, TooNew, TooOld};
    !matches!(error.kind(), TooNew | TooOld | Tampered | Io)
}

/// Turns any error into `None`, except a failure of the storage, which is worth another try.
pub(crate) fn unless_unreadable<R>(result: Result<R, Error>) -> Result<Option<R>, Error> {
    match result {
        Err(error) if error.kind() == ErrorKind::Io => Err(error),
        result => Ok(result.ok()),
    }
}

/// Says whether the name that failed to open is a folder's, or that of anything else but a file.
pub(super) fn is_no_file(error: &Error) -> bool {
    io_kind(error) == Some(io::ErrorKind::IsADirectory)
}

/// Returns what the storage answered, if that is the error's cause.
pub(crate) fn io_kind(error: &Error) -> Option<io::ErrorKind> {
    Some(std::error::Error::source(error)?.downcast_ref::<io::Error>()?.kind())
}

/// Makes the error for a slot that has earlier files and no current one.
pub(crate) fn missing() -> Error {
    corrupt("its file is missing")
}
