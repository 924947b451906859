//! A game's crate in a temporary folder, driven by Cargo and the `savewright` command.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

/// A build script that compiles each folder of cases/ to a file of its name.
pub const BUILD_CASES: &str = r#"
fn main() {
    for entry in std::fs::read_dir("cases").unwrap() {
        let dir = entry.unwrap().path();
        let out = std::path::Path::new(dir.file_name().unwrap()).with_extension("rs");
        savewright_compiler::Builder::new().dir(&dir).out_file(out).build();
    }
}"#;

/// The root of this repository.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("tests/ lies in the repository")
}

fn target() -> PathBuf {
    env::var_os("CARGO_TARGET_DIR").map_or_else(|| repository().join("target"), PathBuf::from)
}

static SAVEWRIGHT: LazyLock<PathBuf> = LazyLock::new(|| {
    // `--examples` brings in the dev-dependencies' features, so that after `cargo test --workspace`
    // nothing is compiled again.
    let words = ["build", "--workspace", "--examples", "--bin", "savewright"];
    Ran::of(Command::new(env!("CARGO")).args(words).current_dir(repository())).exited(0);
    target().join("debug/savewright")
});

/// A folder that is deleted with this value.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    /// An empty folder, with a space and an accent in its path.
    pub fn empty() -> Self {
        Self(tempfile::Builder::new().prefix("mon héros ").tempdir().expect("a temporary folder"))
    }

    /// A crate after `cargo init` and `savewright init`. All scratch crates share one target
    /// folder, so each needs a name of its own.
    pub fn game(name: &str) -> Self {
        let game = Self::empty();
        game.cargo(&format!("init --name {name} --vcs none")).exited(0);
        game.write("Cargo.lock", fs::read(repository().join("Cargo.lock")).expect("a lock file"));
        game.savewright("init").exited(0);
        game
    }

    /// The path of a file in the folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, and the folders on its way.
    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().expect("a file has a folder")).expect("a new folder");
        fs::write(path, bytes).expect("a new file");
    }

    /// Reads a text file.
    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).expect("a text file")
    }

    /// Replaces a text that the file must have.
    #[track_caller]
    pub fn replace(&self, name: &str, from: &str, to: &str) {
        let text = self.read(name);
        assert!(text.contains(from), "`{from}` is not in:\n{text}");
        self.write(name, text.replace(from, to));
    }

    /// A program with the words as its arguments, to be run in this folder.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>, words: &str) -> Command {
        let mut command = Command::new(program);
        command.args(words.split_whitespace()).current_dir(self.0.path());
        command.env("CARGO_TARGET_DIR", target().join("scratch")).env("CARGO_TERM_COLOR", "never");
        command.env("CARGO_PROFILE_DEV_DEBUG", "0").env_remove("SAVEWRIGHT_ALLOW_DRAFT");
        command
    }

    /// The command, freshly built, to be run in this folder.
    pub fn savewright_command(&self, words: &str) -> Command {
        self.command(&*SAVEWRIGHT, words)
    }

    /// Runs the command.
    pub fn savewright(&self, words: &str) -> Ran {
        Ran::of(&mut self.savewright_command(words))
    }

    /// Runs Cargo.
    pub fn cargo(&self, words: &str) -> Ran {
        Ran::of(&mut self.command(env!("CARGO"), words))
    }
}

/// How a program ended.
#[derive(Debug)]
pub struct Ran {
    /// `None` if a signal ended it.
    pub status: Option<i32>,
    /// What it printed.
    pub stdout: String,
    /// What it reported.
    pub stderr: String,
}

impl Ran {
    /// Runs a program to its end.
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().expect("the program starts");
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            status: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    /// Asserts the exit status.
    #[track_caller]
    pub fn exited(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that either stream has these words.
    #[track_caller]
    pub fn said(self, words: &str) -> Self {
        let all = format!("{}{}", self.stdout, self.stderr);
        assert!(all.contains(words), "`{words}` is not in:\n{all}");
        self
    }
}
