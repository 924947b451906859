//! `migrate` with step files, which it compiles.

use std::path::Path;

use super::*;

const STEP: &str = "src/migrations/game/v1_to_v2.rs";
const HOOKS: &str = r#"
    use savewright::{Context, MigrationError};

    #[derive(Default)]
    pub struct V1ToV2;

    fn forever(depth: u64) -> u64 { 1 + std::hint::black_box(forever(depth + 1)) }

    impl super::Migration for V1ToV2 {
        fn game_gold(&mut self, old: String, context: &mut Context) -> Result<u32, MigrationError> {
            print!("a hook may print");
            match &*old {
                "panic" => panic!("no gold"),
                "deep" => Ok(forever(0) as u32),
                "require" => Ok(*context.require::<u32>()?),
                "get" => Ok(context.get::<u8>().map_or(0, |gold| u32::from(*gold))),
                "" => Ok(context.warn("no gold")).map(|()| 0),
                _ => old.parse().map_err(|_| format!("{old:?} is no number").into()),
            }
        }
    }"#;
const DERIVED: &str = r#"
    #[derive(savewright::Save)]
    #[save(root, version = 1)]
    struct Profile { #[save(id = 1)] level: u8 }
    compile_error!("the game is never built");"#;
const DERIVED_HOOKS: &str = "
    #[derive(Default)]
    pub struct V1ToV2;

    impl super::Migration for V1ToV2 {
        fn profile_level(&mut self, old: u8, _: &mut savewright::Context) -> Result<String, savewright::MigrationError> {
            Ok(format!(\"level {old}\"))
        }
    }";

fn migrate(folder: &Folder, words: &str) -> Ran {
    let mut command = folder.command(SAVEWRIGHT, &format!("migrate {words}"));
    command
        .env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("scratch"));
    run(command.env("CARGO_PROFILE_DEV_OPT_LEVEL", "0"))
}

#[test]
#[ignore = "compiles step files; .ci/jobs/command runs it"]
fn the_hooks_of_both_kinds_of_root_run_and_each_failure_costs_one_save() {
    let manifest = "[package]\nname = \"game\"\nedition = \"2021\"\n\
        [dependencies]\nsavewright = { version = \"0.1\", features = [\"derive\"] }";
    let first = "save Game version 1 { 1 gold: string }";
    let files = [("Cargo.toml", manifest), ("src/main.rs", DERIVED), (SCHEMA, first), ("key", "k")];
    let folder = Folder::with(&files);
    folder.write("Cargo.lock", fs::read(repository().join("Cargo.lock")).unwrap());
    folder.savewright("release").exited(0);
    for gold in ["", "12", "deep", "get", "lots", "many", "panic", "require"] {
        save(&folder, "Game", &format!("in/a{gold}.sav"), &json!({ "gold": gold }).to_string());
    }
    save(&folder, "Game", "in/z.json", r#"{"gold": "34"}"#);
    save(&folder, "Game", "signed.sav --key-file key", r#"{"gold": "56"}"#);
    save(&folder, "Profile", "in/profile.sav", r#"{"level": 3}"#);

    folder.write(
        SCHEMA,
        "save Game version 2 { 1 gold: u32 } migration Game 1 -> 2 { convert Game.gold }",
    );
    folder.write(STEP, HOOKS);
    let second = "version = 2)] #[migration(1 -> 2 { convert Profile.level })]";
    folder.write("src/main.rs", DERIVED.replace("version = 1)]", second).replace("u8", "String"));
    folder.write("src/migrations/profile/v1_to_v2.rs", DERIVED_HOOKS);

    migrate(&folder, "in --out out")
        .exited(1)
        .said("version 2 of `Game` is a draft")
        .said("4 migrated, 0 current already, 6 failed")
        .said("warning: 1 file: gold: no gold")
        .said("error: 2 files: gold: the step from version 1 to 2 failed: \"lots\" is no number")
        .said("v1_to_v2.rs:13:28: no gold\n  in/apanic.sav")
        .said("stack overflow")
        .said("a hook asks its context for a `u32`, which only the game can give")
        .said("a hook asks its context for a `u8`");
    for (name, data) in [
        ("a12.sav", json!({"gold": 12})),
        ("z.json", json!({"gold": 34})),
        ("profile.sav", json!({"level": "level 3"})),
    ] {
        let [old, new] = ["in", "out"].map(|dir| shown(&folder, &format!("{dir}/{name}")));
        assert_same_save(&old, &new);
        assert_eq!(new["data"], data);
    }

    folder.write(STEP, HOOKS.replace("old.parse()", "format!(\"{old}0\").parse()"));
    migrate(&folder, "signed.sav --key-file key --out out").exited(0);
    assert_eq!(shown(&folder, "out/signed.sav --key-file key")["data"]["gold"], 560);

    folder.write(STEP, HOOKS.replace("forever(0)", "crate::items::COUNT"));
    migrate(&folder, "in --check")
        .exited(1)
        .said("crate::items::COUNT")
        .said("error: 9 files: the step files do not compile without the game")
        .said("1 migrated");
}
