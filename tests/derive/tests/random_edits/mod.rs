//! Whatever random edit the checks accept with no rule, each old value loads as the same value under
//! the same name, and each new field gets what the game means it to have.

mod editing;
mod spelling;
mod types;
mod values;

use std::fmt::Write as _;

use savewright::__tools::{Choices, Transcoder, interpret};
use savewright::Limits;
use savewright_tests::Scratch;
use serde_json::Value as Json;

use self::spelling::Spelling;
use self::types::Game;
use crate::package;

const SAVES: usize = 4;

/// An edit that the checks accepted.
struct Case {
    package: Scratch,
    /// Both versions' sources, for a failure's message.
    story: String,
    /// The data of old saves, each with what it must load as.
    saves: Vec<(Json, Json)>,
}

/// `None` if the checks refuse the edit.
fn accepted(seed: u64, spelling: Spelling) -> Option<Case> {
    let choices = &mut Choices::seeded(seed);
    let old = Game::random(choices);
    let new = editing::edited(&old, choices);
    let sources =
        [(&old, 1), (&new, 2)].map(|(game, version)| spelling.source(game, version, seed));
    let package = package::with(&[(spelling.file(), &sources[0])]);
    package::release(&package.path(""));
    package.write(spelling.file(), &sources[1]);
    package::check(&package.path("")).1.checked?;

    let story = format!("seed {seed}\n{}\n{}", sources[0], sources[1]);
    let save = |_| {
        let value = values::random(&old, choices);
        let json = |game| values::json(game, spelling, &value);
        (json(&old).unwrap(), json(&new).unwrap_or_else(|| panic!("a value is lost: {story}")))
    };
    let saves = (0..SAVES).map(save).collect();
    Some(Case { package, story, saves })
}

#[test]
fn an_edit_that_needs_no_rule_changes_no_value() {
    const SEEDS: u64 = 400;
    for spelling in [Spelling::Schema, Spelling::Rust] {
        let mut count = 0;
        for case in (0..SEEDS).filter_map(|seed| accepted(seed, spelling)) {
            let root = package::check(&case.package.path("")).1.checked.unwrap().roots.remove(0);
            let link = root.timeline.steps().next().unwrap();
            let [old, new] = [link.old, link.new].map(Transcoder::of_root);
            let limits = &Limits::default();
            for (save, expected) in &case.saves {
                let payload = old.from_json(&save.to_string(), limits).unwrap();
                let migrated =
                    interpret(&root.timeline, link.old.version, &payload, limits, &|_, _, _| {
                        unreachable!("no rule, no hook")
                    });
                let loaded = new.to_json(&migrated.unwrap().value, limits).unwrap();
                assert_eq!(loaded.parse::<Json>().unwrap(), *expected, "{save}\n{}", case.story);
            }
            count += 1;
        }
        assert!((SEEDS / 5..SEEDS * 4 / 5).contains(&count), "{count} edits were accepted");
    }
}

const LOAD: &str = r#"
fn load<T: savewright::Root>(path: &str) {
    let loaded = savewright::from_bytes::<T>(&std::fs::read(path).unwrap()).unwrap();
    std::fs::write(format!("{path}.out"), loaded.value.to_json().unwrap()).unwrap();
}
"#;

#[test]
#[ignore = "builds a crate"]
fn an_edit_that_needs_no_rule_changes_no_value_in_compiled_code() {
    let game = package::buildable("random-edits");
    let (mut builds, mut modules, mut loads) = <(String, String, String)>::default();
    let mut expected = Vec::new();
    for (spelling, seeds) in [(Spelling::Schema, 1000..1050), (Spelling::Rust, 2000..2050)] {
        for (seed, case) in seeds.filter_map(|seed| Some((seed, accepted(seed, spelling)?))) {
            for file in ["Cargo.toml", "schemas/game.history", spelling.file()] {
                game.write(&format!("{seed}/{file}"), case.package.read(file));
            }
            let options = format!("dir(\"{seed}\").out_file(\"{seed}.rs\")");
            writeln!(builds, "savewright_compiler::Builder::new().{options}.build();").unwrap();
            modules += &match spelling {
                Spelling::Schema => format!(
                    "mod m{seed} {{ include!(concat!(env!(\"OUT_DIR\"), \"/{seed}.rs\")); }}\n"
                ),
                Spelling::Rust => format!("#[path = \"../{seed}/src/lib.rs\"] mod m{seed};\n"),
            };
            for (index, (save, loaded)) in case.saves.into_iter().enumerate() {
                let path = format!("{seed}/{index}.json");
                let header = r#""savewright": {"root": "Game", "version": 1}"#;
                game.write(&path, format!("{{{header}, \"data\": {save}}}"));
                writeln!(loads, "load::<m{seed}::Game>({path:?});").unwrap();
                expected.push((path + ".out", loaded, case.story.clone()));
            }
        }
    }
    game.write("build.rs", format!("fn main() {{\n{builds}}}"));
    game.write(
        "src/main.rs",
        format!("#![allow(warnings)]\n{LOAD}{modules}fn main() {{\n{loads}}}"),
    );
    game.cargo("run").exited(0);
    assert!(expected.len() >= 20 * SAVES);
    for (path, loaded, story) in expected {
        assert_eq!(game.read(&path).parse::<Json>().unwrap(), loaded, "{story}");
    }
}
