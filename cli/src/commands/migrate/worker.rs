//! Talks to a running copy of the program with the hooks. main.rs.template is the other side.

use std::io::{self, BufRead, BufReader, PipeReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use savewright::Limits;

use crate::error::{Error, Result};

/// The line before each answer.
const MARK: &str = "savewright-answer-5d1c07e2";

/// A process of its own, so that a hook which panics, aborts or hangs costs only one save.
pub(super) struct Worker {
    child: Child,
    /// Its stdout and its stderr.
    output: BufReader<PipeReader>,
}

impl Worker {
    pub(super) fn start(program: &Path, limits: &Limits) -> Result<Self> {
        let (output, sink) = io::pipe()?;
        let mut command = Command::new(program);
        command.arg(MARK).args([limits.file_size, limits.memory].map(|limit| limit.to_string()));
        command.stdin(Stdio::piped()).stdout(sink.try_clone()?).stderr(sink);
        Ok(Self {
            child: command.spawn().map_err(Error::at(program))?,
            output: BufReader::new(output),
        })
    }

    pub(super) fn is_running(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    /// Has a save loaded and saved again, and adds the warnings of that load.
    pub(super) fn resave(&mut self, save: &[u8], warnings: &mut Vec<String>) -> Result<Vec<u8>> {
        let mut last_line = String::new();
        let Ok(mut parts) = self.exchange(save, &mut last_line) else {
            let status = self.stop()?;
            return Err(Error::Failed(match status.code() {
                Some(1) if !last_line.is_empty() => last_line,
                _ => format!("a hook ended the program ({status}) {last_line}").trim_end().into(),
            }));
        };
        let mut texts = parts
            .drain(1..)
            .map(|part| String::from_utf8_lossy(&part).into_owned())
            .collect::<Vec<_>>();
        if parts[0].is_empty() {
            return Err(Error::Failed(texts.concat()));
        }
        warnings.append(&mut texts);
        Ok(parts.remove(0))
    }

    /// Returns the parts of the answer. `last_line` gets what the program printed last before it.
    fn exchange(&mut self, save: &[u8], last_line: &mut String) -> io::Result<Vec<Vec<u8>>> {
        let input = self.child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        input.write_all(&[&(save.len() as u64).to_le_bytes(), save].concat())?;
        for line in self.output.by_ref().split(b'\n') {
            match String::from_utf8_lossy(&line?).trim() {
                MARK => break,
                "" => {}
                line => line.clone_into(last_line),
            }
        }
        let part = |this: &mut Self| {
            let mut part = vec![0; this.number()?];
            this.output.read_exact(&mut part).map(|()| part)
        };
        (0..self.number()?).map(|_| part(self)).collect()
    }

    fn number(&mut self) -> io::Result<usize> {
        let mut bytes = [0; 8];
        self.output.read_exact(&mut bytes).map(|()| u64::from_le_bytes(bytes) as usize)
    }

    /// Closes its input, which ends it, and waits for that.
    fn stop(&mut self) -> io::Result<std::process::ExitStatus> {
        self.child.stdin = None;
        self.child.wait()
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // Its last save has been judged already.
        let _ = self.stop();
    }
}
