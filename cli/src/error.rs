//! Why a command did not succeed.

use std::fmt::Display;
use std::path::Path;

/// What a command gives.
pub type Result<T = ()> = std::result::Result<T, Error>;

/// Decides the exit status. `?` turns any standard error into [`Error::Failed`].
#[derive(Clone, Debug)]
pub enum Error {
    /// There are findings, which the command has printed. Status 1.
    Findings,
    /// A file is bad, or cannot be read or written. Status 1.
    Failed(String),
    /// The arguments or the folder make no sense. Status 2.
    WrongCall(String),
}

impl Error {
    /// Makes a function for `map_err` that turns any error into a failure which names its file.
    pub fn at<E: Display>(path: &Path) -> impl FnOnce(E) -> Self {
        move |error| Self::Failed(format!("{}: {error}", path.display()))
    }

    /// Makes a function for `map_err` that names the file in a failure, and keeps other errors.
    pub fn in_file(path: &Path) -> impl FnOnce(Self) -> Self {
        move |error| match error {
            Self::Failed(message) => Self::at(path)(message),
            other => other,
        }
    }

    /// Returns what went wrong. It is empty for findings, which have been printed.
    pub fn message(&self) -> &str {
        match self {
            Self::Failed(message) | Self::WrongCall(message) => message,
            Self::Findings => "",
        }
    }
}

impl<E: std::error::Error> From<E> for Error {
    fn from(error: E) -> Self {
        Self::Failed(error.to_string())
    }
}

/// Ends a message with the known name that `written` is a slip for, or else with nothing.
pub fn did_you_mean<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let near = savewright_model::nearest(written, known);
    near.map_or(String::new(), |near| format!("; did you mean `{near}`?"))
}
