//! A game with none of the runtime's default features.

use std::fs;

use savewright_tests::{Scratch, repository};

/// The corpus has every type, attribute, rule and kind of hook.
const FILES: [&str; 9] = [
    "schemas/profile.history",
    "schemas/profile.saveschema",
    "schemas/realm.history",
    "schemas/scroll.history",
    "schemas/scroll.saveschema",
    "schemas/values.history",
    "schemas/values.saveschema",
    "schemas/world.saveschema",
    "src/migrations/world/v2_to_v3.rs",
];

const MAIN: &str = r##"
use savewright::Save;

mod save {
    savewright::include_schema!();
}

fn main() -> Result<(), savewright::Error> {
    type Old = save::history::profile::v1::Profile;
    let bytes = Old::from_json(r#"{"name": "Zoë", "coins": 300}"#)?.encode()?;
    println!("{}", savewright::migrate(Old::decode(&bytes)?)?.value.to_json()?);
    Ok(())
}
"##;

#[test]
#[ignore = "compiles a game; .ci/jobs/layers runs it"]
fn types_codecs_and_migrate_need_no_feature() {
    let game = Scratch::game("codecs_only");
    game.replace("Cargo.toml", "savewright = { ", "savewright = { default-features = false, ");
    fs::remove_file(game.path("schemas/game.saveschema")).unwrap();
    for file in FILES {
        game.write(file, fs::read(repository().join("tests/corpus").join(file)).unwrap());
    }
    game.write("src/main.rs", MAIN);
    game.cargo("run")
        .exited(0)
        .said(r#""name": "Zoë""#)
        .said(r#""coins": 300"#)
        .said(r#""title": """#);

    // The compiler has no default features either, and so cannot read a derived root.
    game.write(
        "src/off.rs",
        r#"#[cfg_attr(feature = "saves", save(root, version = 1))] struct A;"#,
    );
    game.write("Cargo.toml", game.read("Cargo.toml") + "\n");
    game.cargo("check")
        .exited(101)
        .said("remove `default-features = false` from `savewright-compiler`");
}
