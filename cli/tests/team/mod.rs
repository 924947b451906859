//! A team's life with a history, in real git repositories.

mod against;
mod branches;
mod csharp;
mod hotfixes;
mod releasing;
mod tending;
mod workspace;

use std::process::Command;

use crate::front::{Folder, Ran, SAVEWRIGHT, SCHEMA, run};

const HISTORY: &str = "schemas/game.history";

/// A work tree whose git reads none of the machine's settings.
struct Repository(Folder);

impl Repository {
    /// `main`, with one commit for each of the first versions of [`schema`].
    fn released(versions: u32) -> Self {
        let repository = Self(Folder::with(&[]));
        repository.git("init -b main").exited(0);
        (1..=versions).for_each(|version| repository.release(&schema(version)));
        repository
    }

    fn clone_of(origin: &Self, options: &str) -> Self {
        let clone = Self(Folder::with(&[]));
        // Only a transport makes a shallow clone.
        let mut git = clone.command("git", &format!("clone --no-local {options}"));
        run(git.arg(origin.0.path("")).arg(".")).exited(0);
        clone
    }

    fn command(&self, program: &str, words: &str) -> Command {
        let mut command = self.0.command(program, words);
        command
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .env("GIT_CONFIG_GLOBAL", self.0.path("no-such-file"));
        command.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").env_remove("GIT_WORK_TREE");
        command
    }

    fn git(&self, words: &str) -> Ran {
        let identity = "-c user.name=test -c user.email=test@example.invalid -c core.editor=true";
        run(&mut self.command("git", &format!("{identity} {words}")))
    }

    fn savewright(&self, words: &str) -> Ran {
        run(&mut self.command(SAVEWRIGHT, words))
    }

    fn commit(&self) {
        self.git("add -A").exited(0);
        self.git("commit -m change").exited(0);
    }

    fn release(&self, schema: &str) {
        self.0.write(SCHEMA, schema);
        self.savewright("release").exited(0);
        self.commit();
    }

    /// Each finding of `lint` with these options, as its severity and its code.
    fn verdict(&self, options: &str) -> Vec<String> {
        let ran = self.savewright(&format!("lint --format json {options}"));
        let word = |line: &serde_json::Value, key| line[key].as_str().unwrap().to_owned();
        let lines = ran.json_lines().into_iter();
        let found: Vec<_> =
            lines.map(|line| word(&line, "severity") + " " + &word(&line, "code")).collect();
        ran.exited(found.iter().any(|each| each.starts_with("error")).into());
        found
    }
}

/// Each version adds a field to `Stats`.
fn schema(version: u32) -> String {
    let stats: String = (1..=version).map(|id| format!("    {id} stat{id}: u8\n")).collect();
    format!(
        "save Game version {version} {{\n    1 hero: Hero\n    2 town: Town\n    3 stats: Stats\n}}\n\n\
         struct Hero {{\n    1 health: f32\n}}\n\n\
         struct Town {{\n    1 name: string\n    2 mayor: string\n}}\n\n\
         struct Stats {{\n{stats}}}\n"
    )
}

const CLEAN: [&str; 0] = [];
const EDITED: [&str; 1] = ["error history-edited"];
