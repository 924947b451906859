//! `unrelease` and `retire`

use super::{CLEAN, EDITED, HISTORY, Repository, SCHEMA, schema};

#[test]
fn unrelease_gives_back_the_draft_and_a_commit_still_knows_the_release() {
    let game = Repository::released(2);
    let history = game.0.read(HISTORY);
    let block = "\nmigration 2 -> 3 {\n    // Nobody read it.\n    drop Town.mayor\n}\n";
    let draft = schema(3).replace("    2 mayor: string\n", "") + block;
    game.release(&draft);
    game.savewright("unrelease").exited(0).said("Version 3 of `Game` is a draft again");
    assert_eq!([game.0.read(SCHEMA), game.0.read(HISTORY)], [draft, history]);
    assert_eq!(game.verdict(""), CLEAN);
    assert_eq!(game.verdict("--against HEAD"), EDITED);
    game.savewright("unrelease").exited(1).said("has a draft of version 3");
}

#[test]
fn unreleasing_the_first_version_leaves_no_history() {
    let game = Repository::released(1);
    game.savewright("unrelease").exited(0);
    assert!(!game.0.path(HISTORY).exists());
    assert_eq!(game.verdict(""), CLEAN);
    game.savewright("unrelease").exited(2).said("no root has been released");
}

#[test]
fn a_retired_version_needs_no_step_file_and_keeps_its_ids() {
    let game = Repository::released(1);
    let without_mayor = |version| schema(version).replace("    2 mayor: string\n", "");
    game.0.write(SCHEMA, without_mayor(2));
    game.savewright("scaffold").exited(0);
    let step = "src/migrations/v1_to_v2.rs";
    game.0.write(step, game.0.read(step).replace("compile_error!", "panic!"));
    game.release(&game.0.read(SCHEMA));
    game.savewright("retire --before 3").exited(2).said("no released version 3");
    game.savewright("retire --before 2").exited(0).said(step);
    std::fs::remove_file(game.0.path(step)).unwrap();
    assert_eq!(game.verdict("--against HEAD"), ["warning history-edited"]);
    game.savewright("verify schemas/golden/game-v1-1.sav")
        .exited(1)
        .said("only version 2 and later");
    game.savewright("retire --before 2").exited(0).said("Nothing to retire");
    game.release(&without_mayor(3));
    game.0.write(SCHEMA, schema(4));
    assert_eq!(game.verdict(""), ["error id-reused"]);
}
