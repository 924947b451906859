//! Everything that the command prints.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use savewright_compiler::diagnostic::{self, Diagnostic, Sources};

use crate::error::{Error, Result};

/// Whether `diff` and `size` print for people or for programs.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum OutputFormat {
    Human,
    Json,
}

/// Writes a command's product to stdout.
pub fn data(bytes: impl AsRef<[u8]>) -> Result {
    let mut stdout = io::stdout().lock();
    written(stdout.write_all(bytes.as_ref()).and_then(|()| stdout.flush()))
}

/// Judges a write to stdout. A reader that has gone away is no error.
pub fn written(result: io::Result<()>) -> Result {
    match result {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::Failed(format!("cannot write to stdout: {error}")))
        }
        _ => Ok(()),
    }
}

/// Works like [`data`], for bytes that would garble a terminal.
pub fn binary(bytes: impl AsRef<[u8]>) -> Result {
    if io::stdout().is_terminal() {
        return Err(Error::WrongCall("the output is binary; redirect stdout to a file".into()));
    }
    data(bytes)
}

/// Writes a line for people to stderr, with no control characters.
pub fn status(line: impl Display) {
    to_stderr(&diagnostic::printable(&line.to_string()));
}

/// Writes diagnostics for people to stderr.
pub fn diagnostics(diagnostics: &[Diagnostic], sources: &Sources) {
    for each in diagnostics {
        to_stderr(&format!("{}\n", diagnostic::render(each, sources, true)));
    }
}

/// Writes a line whose colours reach only a terminal, and follow NO_COLOR and CLICOLOR_FORCE.
fn to_stderr(line: &str) {
    // There is nowhere left to report a failure.
    let _ = writeln!(anstream::stderr(), "{line}");
}
