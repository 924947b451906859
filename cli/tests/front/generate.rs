//! `savewright generate csharp`, and the checks of C# step files.

use std::fs;

use super::{DUPLICATE_ID, Folder, SCHEMA, VALID};

const SETTINGS: (&str, &str) = (
    "savewright.toml",
    "\u{feff}[csharp]\r\nout = 'Assets/Made'\r\nnamespace = 'My.Saves'\r\nmigrations = '.\\Assets\\Steps'\r\n",
);
const STEP: &str = "Assets/Steps/V1ToV2.cs";

#[test]
fn only_what_changed_is_written_and_only_its_own_files_are_removed() {
    let game = Folder::with(&[(SCHEMA, &format!("{VALID}save Extra version 1 {{ 1 on: bool }}"))]);
    game.savewright("generate csharp --check").exited(1).said("out of date");
    assert!(!game.path("Generated").exists());
    game.savewright("generate csharp").exited(0);
    let as_git_may = game.read("Generated/Savewright/Payload/Root.cs").replace('\n', "\r\n");
    game.write("Generated/Savewright/Payload/Root.cs", &as_git_may);
    game.savewright("generate csharp --check").exited(0);

    let others = ["Generated/History/Extra/V1.cs.meta", "Generated/Mine.cs", "Outside.cs"];
    others.iter().for_each(|name| game.write(name, game.read("Generated/Types.cs")));
    game.write(
        "Generated/savewright-files.txt",
        game.read("Generated/savewright-files.txt") + "../Outside.cs\n",
    );
    game.write(SCHEMA, VALID);
    game.savewright("generate csharp").exited(0).said("Updated 4 files");
    assert!(!game.path("Generated/History/Extra/V1.cs").exists());
    assert!(others.iter().all(|name| game.path(name).exists()));
    assert_eq!(game.read("Generated/Savewright/Payload/Root.cs"), as_git_may);
}

#[test]
fn a_file_of_the_games_is_never_replaced() {
    let game = Folder::with(&[(SCHEMA, VALID), ("Types.cs", "class Mine {}")]);
    game.savewright("generate csharp --out .")
        .exited(1)
        .said("Types.cs: this file is not generated");
    assert_eq!(game.read("Types.cs"), "class Mine {}");
    assert_eq!(fs::read_dir(game.path("")).unwrap().count(), 2);
}

#[test]
fn errors_come_as_msbuild_reads_them_and_a_draft_is_one_for_a_release() {
    let game = Folder::with(&[(SCHEMA, DUPLICATE_ID)]);
    let ran = game.savewright("generate csharp --format msbuild").exited(1);
    let (place, _) = ran.stdout.split_once("(3,5): error id-duplicate: ").expect(&ran.stdout);
    assert_eq!(fs::read_to_string(place).unwrap(), DUPLICATE_ID);
    assert_eq!(ran.stdout.lines().count(), 1);
    game.write(SCHEMA, VALID);
    game.savewright("generate csharp --release").exited(1).said("is a draft");
    game.savewright("release").exited(0);
    game.savewright("generate csharp --release").exited(0);
}

#[test]
fn a_bad_namespace_or_setting_is_named() {
    let game = Folder::with(&[(SCHEMA, VALID)]);
    for name in ["a;b", "My..Saves", "My.class", "Savewright", "1st"] {
        game.savewright(&format!("generate csharp --namespace {name}"))
            .exited(2)
            .said("MyGame.Saves");
    }
    game.write("savewright.toml", "[csharp]\noutput = 'x'");
    game.savewright("lint").exited(1).said("savewright.toml: there is no setting \"output\"");
}

#[test]
fn a_step_file_is_scaffolded_checked_and_completed_in_csharp() {
    let old = "save Game version 1 { 1 gold: u32  2 name: string  3 pet: string  4 speed: f32 }";
    let game = Folder::with(&[(SCHEMA, old), SETTINGS]);
    game.savewright("release").exited(0);
    game.write(SCHEMA, "save Game version 2 { 1 gold: u32  3 pet: string  4 speed: f32 }\nmigration 1 -> 2 { custom Game.name }");
    game.savewright("lint").exited(1).said("needs a hook, and there is no Assets/Steps/V1ToV2.cs");
    game.savewright("scaffold").exited(0);
    let stub = game.read(STEP);
    assert!(
        stub.contains("namespace My.Saves.History.Game\n{\n    using global::System;"),
        "{stub}"
    );
    assert!(stub.contains(
        "private partial void Game(string name, V2.Game next, MigrationContext context)"
    ));
    game.savewright("release").exited(1).said("still a stub");

    let body = "context.Warn(\"} #error \\\" }\" + '}' + @\"\\\" + @\"\"\"}\" + name); // }";
    game.write(
        STEP,
        stub.replace("#error write the hook for `custom Game.name`", body).replace('\n', "\r\n"),
    );
    game.write(SCHEMA, "save Game version 2 { 1 gold: u32  3 pet: string  4 speed: string }\nmigration 1 -> 2 { custom Game.name }");
    game.savewright("scaffold").exited(0).said("`GameSpeed` in Assets/Steps/V1ToV2.cs");
    let end = "#error write the hook for `convert Game.speed`\r\n        }\r\n    }\r\n}\r\n";
    assert!(
        game.read(STEP).contains(body) && game.read(STEP).ends_with(end),
        "{}",
        game.read(STEP)
    );

    game.write(
        SCHEMA,
        game.read(SCHEMA).replace("3 pet: string", "").replace("custom", "custom Game.pet  custom"),
    );
    game.savewright("lint")
        .exited(1)
        .said("does not fit")
        .said("string name, string pet, V2.Game next");
    game.write(
        STEP,
        game.read(STEP)
            .replace("string name,", "string name, string pet,")
            .replace("#error", "return \"\"; //"),
    );
    game.savewright("release").exited(0);
    game.savewright("generate csharp").exited(0);
    assert!(game.path("Assets/Made/History/Game/V1ToV2.Step.cs").exists());
    game.savewright("migrate --out new schemas/golden/game-v1-1.sav")
        .exited(1)
        .said("hooks are C#");
}
