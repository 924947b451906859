//! The commands that work on schemas without a history, and what all commands share.

mod adopt;
mod building;
mod conventions;
mod explain;
mod fmt;
mod generate;
mod hook;
mod init;
mod lint;
mod windows;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

pub(crate) const SAVEWRIGHT: &str = env!("CARGO_BIN_EXE_savewright");
pub(crate) const SCHEMA: &str = "schemas/game.saveschema";
const VALID: &str = "save Game version 1 {\n    1 gold: u32\n}\n";
const DUPLICATE_ID: &str = "save Game version 1 {\n    1 gold: u32\n    1 gems: u32\n}\n";

/// A temporary folder, with a space and an accent in its path.
pub(crate) struct Folder(tempfile::TempDir);

/// How a program ended.
#[derive(Debug)]
pub(crate) struct Ran {
    status: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Folder {
    pub(crate) fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::Builder::new().prefix("mon héros ").tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The program with the words as its arguments, to be run in this folder.
    pub(crate) fn command(&self, program: &str, words: &str) -> Command {
        let mut command = Command::new(program);
        command.args(words.split_whitespace()).current_dir(self.0.path());
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command
    }

    pub(crate) fn savewright(&self, words: &str) -> Ran {
        run(&mut self.command(SAVEWRIGHT, words))
    }
}

impl Ran {
    #[track_caller]
    pub(crate) fn exited(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub(crate) fn said(self, words: &str) -> Self {
        let all = format!("{}{}", self.stdout, self.stderr);
        let has_path = cfg!(windows) && all.replace('\\', "/").contains(words);
        assert!(all.contains(words) || has_path, "`{words}` is not in:\n{all}");
        self
    }

    pub(crate) fn json_lines(&self) -> Vec<serde_json::Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

pub(crate) fn run(command: &mut Command) -> Ran {
    let Output { status, stdout, stderr } = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { status: status.code().unwrap(), stdout: text(stdout), stderr: text(stderr) }
}

pub(crate) fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn manual(page: &str) -> String {
    fs::read_to_string(repository().join("docs/reference").join(page)).unwrap().replace('\r', "")
}

/// Each fenced block of a page, as the words after its opening fence and its text.
fn code_blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}
