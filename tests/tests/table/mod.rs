//! The promise itself: whatever the checks accept compiles, and loads the saves before it.

use std::fmt::Write as _;
use std::fs;

use savewright_tests::{BUILD_CASES, Scratch};

const TABLE: &str = include_str!("../../../compiler/tests/evolution/table.txt");
const MAIN: &str = r#"#![allow(unused_variables)]
fn main() {}

fn load_goldens<T: savewright::Root>(case: &str) {
    for entry in std::fs::read_dir(format!("cases/{case}/schemas/golden")).unwrap() {
        let bytes = std::fs::read(entry.unwrap().path()).unwrap();
        savewright::to_bytes(&savewright::from_bytes::<T>(&bytes).unwrap().value).unwrap();
    }
}
"#;

/// Each accepted schema of the table, after the releases that it follows.
fn accepted() -> Vec<Vec<&'static str>> {
    let mut pasts = Vec::new();
    for case in TABLE.split("\n== ").skip(1) {
        let mut released = Vec::new();
        for (verdict, schema) in
            case.split("\n-- ").skip(1).filter_map(|step| step.split_once('\n'))
        {
            if matches!(verdict.trim(), "ok" | "release") && !released.is_empty() {
                pasts.push([&released[..], &[schema]].concat());
            }
            released.extend((verdict.trim() == "release").then_some(schema));
        }
    }
    pasts
}

/// Gives each stub a body that compiles, and says whether there is a hook.
fn fill_stubs(game: &Scratch, folder: &str) -> bool {
    let entries = fs::read_dir(game.path(folder)).into_iter().flatten().flatten();
    let names = entries.map(|entry| format!("{folder}/{}", entry.file_name().display()));
    let filled = names.map(|name| match name.ends_with(".rs") {
        true => game.write(&name, game.read(&name).replace("compile_error!", "panic!")),
        false => _ = fill_stubs(game, &name),
    });
    filled.count() > 0
}

#[test]
#[ignore = "compiles a crate with dozens of schemas"]
fn every_accepted_change_compiles_and_loads_the_golden_saves_before_it() {
    let game = Scratch::game("table");
    let mut main = String::from(MAIN);
    let mut loaded = 0;
    for (index, schemas) in accepted().iter().enumerate() {
        let case = format!("case{index}");
        let mut has_hooks = false;
        for schema in schemas {
            game.write(&format!("cases/{case}/schemas/game.saveschema"), schema);
            game.savewright(&format!("-C cases/{case} scaffold")).exited(0);
            has_hooks = fill_stubs(&game, &format!("cases/{case}/src/migrations"));
            game.savewright(&format!("-C cases/{case} release")).exited(0);
        }
        let include = format!("include!(concat!(env!(\"OUT_DIR\"), \"/{case}.rs\"));");
        writeln!(main, "pub mod {case} {{ {include} }}").unwrap();
        if !has_hooks {
            let mut words = schemas[schemas.len() - 1].split_whitespace();
            let root = words.nth(1).unwrap();
            let body = format!("load_goldens::<{case}::{root}>(\"{case}\");");
            writeln!(main, "#[test] fn {case}_loads() {{ {body} }}").unwrap();
            loaded += 1;
        }
    }
    game.write("src/main.rs", main);
    game.write("build.rs", BUILD_CASES);
    game.cargo("test").exited(0).said(&format!("{loaded} passed"));
}
