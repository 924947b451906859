//! `assert_golden_saves!` and `assert_random_saves!`, as a team meets them.

use std::fs;

use savewright_tests::{Ran, Scratch};

const SCHEMA: &str = "schemas/game.saveschema";
const STEP: &str = "src/migrations/v1_to_v2.rs";

const TESTS: &str = r#"
pub mod save { savewright::include_schema!(); }

fn options() -> savewright::Options {
    savewright::Options::new().context("Sir")
}

#[test]
fn golden() {
    savewright::assert_golden_saves!(save::Game, options());
}

#[test]
fn random() {
    savewright::assert_random_saves!(save::Game, &options());
}
"#;

const HOOK: &str = r#"
use savewright::{Context, MigrationError};
use super::{Migration, v2};

#[derive(Default)]
pub struct V1ToV2;

impl Migration for V1ToV2 {
    fn hero(&mut self, name: String, new: &mut v2::Hero, context: &mut Context) -> Result<(), MigrationError> {
        let initial = name.chars().next().unwrap();
        new.short = format!("{} {initial}.", context.require::<&str>()?);
        Ok(())
    }
}
"#;

fn test(game: &Scratch, name: &str, update: &str) -> Ran {
    let mut cargo = game.command(env!("CARGO"), &format!("test --test saves {name}"));
    Ran::of(cargo.env("INSTA_UPDATE", update).env("RUST_BACKTRACE", "0"))
}

fn snapshots(game: &Scratch) -> Vec<(String, String)> {
    let paths =
        fs::read_dir(game.path("tests/snapshots")).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.display().to_string(), fs::read_to_string(path).unwrap())).collect()
}

/// At version 2, with a hook that panics on an empty name.
fn game() -> Scratch {
    let game = Scratch::game("two-lines");
    game.write("src/main.rs", "fn main() {}");
    game.write("tests/saves.rs", TESTS);
    let runtime = savewright_tests::repository().join("runtime");
    let dependency = format!("savewright = {{ path = {runtime:?}, features = [\"testing\"] }}");
    game.write(
        "Cargo.toml",
        format!("{}\n[dev-dependencies]\n{dependency}\n", game.read("Cargo.toml")),
    );
    let hero = "struct Hero { 1 name: string @max_len(5000)  2 level: u8 = 1 @range(1..=99) }";
    game.write(SCHEMA, format!("save Game version 1 {{ 1 party: list<Hero> }} {hero}"));
    game.savewright("release").exited(0);
    game.replace(SCHEMA, "1 name: string @max_len(5000)", "3 short: string");
    game.replace(
        SCHEMA,
        "save Game version 1",
        "migration 1 -> 2 { custom Hero.name } save Game version 2",
    );
    game.write(STEP, HOOK);
    game.savewright("release").exited(0);
    game
}

#[test]
#[ignore = "compiles a game several times; .ci/jobs/command runs it"]
fn the_two_lines_catch_a_panic_and_an_edited_hook_and_let_a_new_version_pass() {
    let game = game();
    let found =
        test(&game, "random", "no").exited(101).said("a valid save of version 1 does not load");
    let found = found.said("v1_to_v2.rs:10:").stdout;
    assert_eq!(found.matches("Option::unwrap()").count(), 1, "shrinking is quiet:\n{found}");
    let save = &found[found.find("{\n").unwrap()..=found.rfind("\n}").unwrap() + 1];
    let data = &save.parse::<serde_json::Value>().unwrap()["data"];
    assert_eq!(*data, serde_json::json!({"party": [{"name": "", "level": 1}]}));

    // The printed save fails as a golden one until the hook is mended.
    game.write("schemas/golden/bugs/no name.json", save);
    game.write("schemas/golden/README.md", "Not a save.");
    game.write("schemas/golden/game-v1-1.1.aside", "What `convert` replaced.");
    test(&game, "golden", "unseen")
        .exited(101)
        .said("\"bugs/no name.json\" does not load: panicked");
    game.replace(STEP, ".unwrap()", ".unwrap_or('?')");
    test(&game, "golden", "no").exited(101).said("\"bugs/no name.json\" at version 2\n");
    test(&game, "golden", "unseen").exited(0);
    test(&game, "", "no").exited(0).said("2 passed");
    let accepted = snapshots(&game);
    assert!(accepted.iter().any(|(_, text)| text.contains("\"short\": \"Sir ?.\"")));

    // The advised way to accept new snapshots does not accept this.
    game.replace(STEP, "{initial}.", "{initial}!");
    game.replace(STEP, "let initial", "assert!(name.len() < 5000, \"no room\"); let initial");
    test(&game, "golden", "unseen")
        .exited(101)
        .said("\"game-v1-1.sav\" at version 2")
        .said("Sir n!");
    test(&game, "random", "no").exited(101).said("no room");
    game.replace(STEP, "{initial}!", "{initial}.");

    game.replace(SCHEMA, "version 2", "version 3");
    game.replace(SCHEMA, "3 short: string", "3 short: string 4 is_alive: bool = true");
    game.savewright("release").exited(0);
    test(&game, "golden", "unseen").exited(0);
    let later = snapshots(&game);
    assert!(later.len() > accepted.len() && accepted.iter().all(|old| later.contains(old)));

    game.write(
        "schemas/golden/cut.sav",
        &fs::read(game.path("schemas/golden/game-v1-1.sav")).unwrap()[..99],
    );
    for entry in fs::read_dir(game.path("schemas/golden")).unwrap().map(Result::unwrap) {
        if entry.file_name().to_string_lossy().starts_with("game-v2-") {
            fs::remove_file(entry.path()).unwrap();
        }
    }
    let damaged = test(&game, "golden", "no").exited(101);
    damaged.said("\"cut.sav\" does not load").said("version 2 has no golden save");
}
