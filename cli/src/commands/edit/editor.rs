//! The user's text editor.

use std::env;
use std::ffi::{OsStr, OsString};
use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::Command;

use crate::error::{Error, Result};

/// What is tried when no variable names an editor. `editor` is the choice of a Debian system.
const DEFAULTS: &[&str] = if cfg!(windows) { &["notepad.exe"] } else { &["editor", "nano", "vi"] };

/// A program's path, or a line for the shell such as `code --wait`.
pub(super) struct Editor(OsString);

impl Editor {
    pub(super) fn find() -> Result<Self> {
        let variables = ["VISUAL", "EDITOR"].into_iter().filter_map(env::var_os);
        let chosen = { variables }.find(|line| !line.to_string_lossy().trim().is_empty());
        let default = || {
            let folders: Vec<_> = env::split_paths(&env::var_os("PATH")?).collect();
            let paths =
                DEFAULTS.iter().flat_map(|name| folders.iter().map(move |dir| dir.join(name)));
            // With no terminal, nobody could close it.
            { paths }.find(|path| path.is_file() && io::stdin().is_terminal()).map(OsString::from)
        };
        let why =
            "there is no editor to open; name one in VISUAL or EDITOR, or use --set PATH=VALUE";
        chosen.or_else(default).map(Self).ok_or(Error::WrongCall(why.into()))
    }

    /// Opens the file, and waits until the editor ends.
    pub(super) fn open(&self, file: &Path) -> Result {
        let status = if Path::new(&self.0).is_absolute() && Path::new(&self.0).is_file() {
            Command::new(&self.0).arg(file).status()
        } else {
            shell(&self.0, file).status()
        };
        let name = self.0.display();
        match status {
            Ok(status) if status.success() => Ok(()),
            Ok(status) => Err(Error::Failed(format!("the editor `{name}` failed ({status})"))),
            Err(error) => Err(Error::Failed(format!("cannot start the editor `{name}`: {error}"))),
        }
    }
}

/// The file's name is passed beside the line, so the shell never reads it as code.
#[cfg(not(windows))]
fn shell(line: &OsStr, file: &Path) -> Command {
    let mut script = line.to_owned();
    script.push(r#" "$1""#);
    let mut command = Command::new("sh");
    command.arg("-c").arg(script).arg("savewright").arg(file);
    command
}

#[cfg(windows)]
fn shell(line: &OsStr, file: &Path) -> Command {
    use std::os::windows::process::CommandExt;

    let script = format!(r#"/S /C "{} "%SAVEWRIGHT_FILE%"""#, line.display());
    let mut command = Command::new("cmd");
    command.raw_arg(script).env("SAVEWRIGHT_FILE", file);
    command
}
