//! What a team and its players do, as calls. Each runs the real git, Cargo, `savewright` or game.

use std::collections::BTreeSet;
use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::PathBuf;

use savewright_tests::{Ran, Scratch};
use serde_json::{Value, json};

pub const SCHEMA: &str = "schemas/game.saveschema";

const MOD_DEPENDENCY: &str = "[dependencies]
fishing = { path = \"mods/fishing\", package = \"two-years-fishing\", optional = true }";

/// The game's git repository. Git ignores `saves/`, which is the players', and `mods/`.
pub struct Studio {
    pub files: Scratch,
}

/// Whether a build has the mod.
#[derive(Clone, Copy, PartialEq)]
pub enum Mod {
    Installed,
    Absent,
}

/// A compiled game.
pub struct Build<'a> {
    files: &'a Scratch,
    version: &'static str,
    program: PathBuf,
}

impl Studio {
    /// The files of `game/`, in two new crates.
    pub fn open() -> Self {
        let studio = Self { files: Scratch::game("two-years") };
        let files = &studio.files;
        files.write(SCHEMA, include_str!("game/game.saveschema"));
        files.write("src/main.rs", include_str!("game/main.rs"));

        files.cargo("new --lib --vcs none --name two-years-fishing mods/fishing").exited(0);
        studio.savewright("-C mods/fishing init");
        files.write(&format!("mods/fishing/{SCHEMA}"), include_str!("game/fishing.saveschema"));
        files.write("mods/fishing/src/lib.rs", include_str!("game/fishing.rs"));
        files.replace("Cargo.toml", "[dependencies]", MOD_DEPENDENCY);

        files.write(".gitignore", "/builds\n/mods\n/saves\n");
        studio.git("init -b main").exited(0);
        studio
    }

    /// Runs git, with none of the machine's settings.
    pub fn git(&self, words: &str) -> Ran {
        self.run(self.files.command("git", words))
    }

    /// Runs the command, which must succeed.
    #[track_caller]
    pub fn savewright(&self, words: &str) -> Ran {
        self.run(self.files.savewright_command(words)).exited(0)
    }

    fn run(&self, mut command: std::process::Command) -> Ran {
        command.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_CONFIG_GLOBAL", self.files.path("none"));
        command.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").env_remove("GIT_WORK_TREE");
        for role in ["AUTHOR", "COMMITTER"] {
            command.env(format!("GIT_{role}_NAME"), "studio");
            command.env(format!("GIT_{role}_EMAIL"), "studio@example.invalid");
        }
        Ran::of(&mut command)
    }

    /// Replaces a text in the game's schema.
    #[track_caller]
    pub fn edit(&self, from: &str, to: &str) {
        self.files.replace(SCHEMA, from, to);
    }

    /// Adds a migration block, for the rules that `scaffold` does not pick.
    pub fn declare(&self, block: &str) {
        self.files.write(SCHEMA, format!("{}\n{block}\n", self.files.read(SCHEMA)));
    }

    /// Writes the body of the first stub in a step file.
    #[track_caller]
    pub fn fill(&self, file: &str, body: &str) {
        let mut text = self.files.read(file);
        let start = text.find("compile_error!").expect("a stub");
        let end = start + text[start..].find("\n    }").expect("the stub's end");
        text.replace_range(start..end, body);
        self.files.write(file, text);
    }

    /// Deletes the `compile_error!` by which `scaffold` asks for a look at a copied hook.
    #[track_caller]
    pub fn approve(&self, file: &str, reason: &str) {
        let text = self.files.read(file);
        let line = text.lines().find(|line| line.contains(reason)).expect("that reason");
        self.files.replace(file, line, "");
    }

    /// Releases the draft, checks it against the branch's last build, compiles, commits and tags.
    #[track_caller]
    pub fn ship(&self, version: &'static str, fishing: Mod) -> Build<'_> {
        self.savewright("release").said(&format!("version {version}"));
        if version != "1" {
            let last = self.git("describe --tags --abbrev=0").exited(0).stdout;
            self.savewright(&format!("lint --released --against {last}"));
        }

        let features = if fishing == Mod::Installed { "--features fishing" } else { "" };
        let built =
            self.files.cargo(&format!("build --message-format json-render-diagnostics {features}"));
        assert_eq!(built.status, Some(0), "{}", built.stderr);
        let mut messages = built.stdout.lines().map(|line| line.parse::<Value>().unwrap());
        let compiled = messages.find_map(|each| each["executable"].as_str().map(PathBuf::from));
        // The next build takes this one's place in the target folder, and players still run this one.
        let program = self.files.path(&format!("builds/game-{version}{EXE_SUFFIX}"));
        fs::create_dir_all(self.files.path("builds")).unwrap();
        fs::copy(compiled.expect("a program"), &program).unwrap();

        self.git("add -A").exited(0);
        self.git(&format!("commit -m v{version}")).exited(0);
        self.git(&format!("tag v{version}")).exited(0);
        Build { files: &self.files, version, program }
    }
}

impl Build<'_> {
    /// Runs the game.
    pub fn run(&self, arguments: &[&str]) -> Ran {
        Ran::of(self.files.command(&self.program, "").args(arguments))
    }

    /// Plays the first day of a new game, in the slot `new-VERSION`.
    #[track_caller]
    pub fn new_game(&self, json: &str) {
        self.run(&["new", &format!("new-{}", self.version), json]).exited(0);
    }

    /// Plays one more day in a slot, and keeps a copy of that save as `SLOT-VERSION`.
    #[track_caller]
    pub fn resume(&self, slot: &str) -> Ran {
        let ran = self.run(&["continue", slot]).exited(0);
        self.copy(slot, &format!("{slot}-{}", self.version));
        ran
    }

    /// Copies a slot's file.
    pub fn copy(&self, from: &str, to: &str) {
        fs::write(self.path(to), self.bytes(from)).unwrap();
    }

    /// What a slot's file holds.
    pub fn bytes(&self, slot: &str) -> Vec<u8> {
        fs::read(self.path(slot)).unwrap()
    }

    fn path(&self, slot: &str) -> PathBuf {
        self.files.path(&format!("saves/{}.sav", slot.replace('.', "%2e")))
    }

    /// Loads every slot. The table has a row for each, and a column of JSON for each field.
    #[track_caller]
    pub fn loads(&self, table: &str) {
        let lines = table.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
        let mut rows = lines.map(|line| line.split_whitespace().collect::<Vec<_>>());
        let columns = rows.next().unwrap();
        let mut listed = BTreeSet::new();
        for row in rows {
            let mut expected = json!({});
            for (column, cell) in columns.iter().zip(&row).skip(1) {
                let field = column.split('.').fold(&mut expected, |value, name| &mut value[name]);
                *field = cell.parse().unwrap();
            }
            let shown = self.run(&["show", row[0]]).exited(0).stdout;
            let mut values = serde_json::Deserializer::from_str(&shown).into_iter::<Value>();
            let mut loaded = values.next().unwrap().unwrap();
            loaded["mod"] = values.next().unwrap().unwrap();
            assert_eq!(loaded, expected, "in {}", row[0]);
            listed.insert(self.path(row[0]));
        }
        let files =
            fs::read_dir(self.files.path("saves")).unwrap().map(|file| file.unwrap().path());
        let saves = files.filter(|path| path.extension().is_some_and(|own| own == "sav"));
        assert_eq!(listed, saves.collect());
    }
}
