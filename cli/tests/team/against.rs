//! What can happen to a history, and what `lint` says with and without `--against`.

use std::fs;

use super::{CLEAN, EDITED, HISTORY, Repository, SCHEMA, schema};
use crate::front::Folder;

#[test]
fn a_history_that_only_grew_passes() {
    let game = Repository::released(3);
    for reference in ["HEAD", "HEAD~2", "main"] {
        assert_eq!(game.verdict(&format!("--released --against {reference}")), CLEAN);
    }
}

#[test]
fn an_edited_history_fails_with_no_commit_to_compare() {
    let game = Repository::released(2);
    game.0.write(HISTORY, game.0.read(HISTORY).replace("f32", "f64"));
    game.0.write(SCHEMA, schema(2).replace("f32", "f64"));
    assert_eq!(game.verdict(""), EDITED);
    assert_eq!(game.verdict("--against HEAD"), EDITED);
    game.savewright("release").exited(1);
}

#[test]
fn a_history_cut_inside_a_version_fails() {
    let game = Repository::released(2);
    let history = game.0.read(HISTORY);
    game.0.write(HISTORY, &history[..history.len() - 9]);
    assert_eq!(game.verdict(""), EDITED);
}

#[test]
fn a_history_cut_between_versions_fails_by_its_golden_saves_or_against_a_commit() {
    let game = Repository::released(3);
    game.git(&format!("checkout HEAD~1 -- {HISTORY}")).exited(0);
    for version in [2, 3] {
        game.0.write(SCHEMA, schema(version));
        assert_eq!(game.verdict("--released"), EDITED);
        assert_eq!(game.verdict("--against main"), EDITED);
    }
    game.savewright("release").exited(1).said("delete schemas/golden/game-v3-*.sav");
    game.git("rm schemas/golden/game-v3-*.sav").exited(0);
    assert_eq!(game.verdict("--released"), ["error unreleased"]);
    assert_eq!(game.verdict("--against main"), EDITED);
    game.git(&format!("checkout HEAD~2 -- {HISTORY}")).exited(0);
    assert_eq!(game.verdict(""), ["error version-gap"]);
}

#[test]
fn a_version_released_again_fails_against_a_commit() {
    let game = Repository::released(2);
    game.git("switch -c rewrite").exited(0);
    game.git("restore --source HEAD~1 schemas").exited(0);
    game.release(&schema(2).replace("stat2", "luck"));
    assert_eq!(game.verdict(""), CLEAN);
    assert_eq!(game.verdict("--against main"), EDITED);
    game.savewright("lint --against main").said("git checkout main -- schemas/game.history");
}

const STEP: &str = "src/migrations/v1_to_v2.rs";

/// Releases a version 2 once its hook has this body, and not before.
fn release_with_hook(game: &Repository, body: &str) {
    game.0.write(SCHEMA, schema(1).replace("f32", "u32"));
    game.savewright("scaffold").exited(0);
    game.savewright("release").exited(1).said("is still a stub").said(STEP);
    assert!(!game.0.read(HISTORY).contains("version 2"));
    let stub = "compile_error!(\"write the hook for `convert Hero.health`\")";
    game.0.write(STEP, game.0.read(STEP).replace(stub, body));
    game.release(&game.0.read(SCHEMA));
}

#[test]
fn one_version_released_with_two_hooks_fails_against_the_other_branch() {
    let game = Repository::released(1);
    release_with_hook(&game, "Ok(old.round() as u32)");
    game.git("switch -c feature HEAD~1").exited(0);
    release_with_hook(&game, "Ok(old.floor() as u32)");
    assert_eq!(game.verdict(""), CLEAN);
    assert_eq!(game.verdict("--against main"), EDITED);
    game.savewright("lint --against main").said("the hooks of the released step 1 -> 2").said(STEP);
}

#[test]
fn a_released_hook_may_change_its_layout_and_comments_or_own_up_to_more() {
    let game = Repository::released(1);
    release_with_hook(&game, "Ok(old.floor() as u32)");
    game.git("branch behind").exited(0);
    let tidied = game.0.read(STEP).replace("Ok(old", "// Down.\nOk(\nold").replace('\n', "\r\n");
    game.0.write(STEP, &tidied);
    assert_eq!(game.verdict("--against HEAD"), CLEAN);

    let mended = tidied.replace("floor", "ceil");
    game.0.write(STEP, &mended);
    assert_eq!(game.verdict("--against HEAD"), EDITED);
    let amended = mended + "// Amended: half a point of health killed the hero.\n";
    game.0.write(STEP, &amended);
    assert_eq!(game.verdict("--against HEAD"), ["warning history-edited"]);
    game.commit();
    game.0.write(STEP, amended.replace("ceil", "round"));
    assert_eq!(game.verdict("--against HEAD"), EDITED, "one comment excuses one change");

    game.git("switch --force behind").exited(0);
    assert_eq!(game.verdict("--against main"), ["warning history-edited"]);
}

#[test]
fn a_deleted_history_fails() {
    let (later, first) = (Repository::released(2), Repository::released(1));
    fs::remove_file(later.0.path(HISTORY)).unwrap();
    assert_eq!(later.verdict(""), ["error version-gap"]);
    fs::remove_file(first.0.path(HISTORY)).unwrap();
    assert_eq!(first.verdict(""), EDITED);
    // With no golden saves either, only a commit can tell this from a first draft.
    fs::remove_dir_all(first.0.path("schemas/golden")).unwrap();
    assert_eq!(first.verdict(""), CLEAN);
    assert_eq!(first.verdict("--against HEAD"), EDITED);
}

#[test]
fn a_branch_that_is_only_behind_gets_a_warning_until_it_ships() {
    let game = Repository::released(3);
    game.git("switch -c feature HEAD~1").exited(0);
    assert_eq!(game.verdict("--against main"), ["warning history-edited"]);
    assert_eq!(game.verdict("--released --against main"), EDITED);
}

#[test]
fn a_shallow_clone_lints_and_never_passes_a_comparison_that_it_cannot_make() {
    let origin = Repository::released(3);
    origin.git("tag first HEAD~2").exited(0);
    let clone = Repository::clone_of(&origin, "--depth 1");
    assert_eq!(clone.verdict("--released"), CLEAN);
    clone.savewright("lint --against HEAD~1").exited(2).said("this clone is shallow");
    clone.git("fetch --depth 1 origin tag first").exited(0);
    assert_eq!(clone.verdict("--against first"), CLEAN);
    clone.git("restore --source first schemas").exited(0);
    assert_eq!(clone.verdict("--against origin/main"), EDITED);
}

#[test]
fn a_crlf_checkout_releases_what_any_other_would() {
    let origin = Repository::released(2);
    let clone = Repository::clone_of(&origin, "--config core.autocrlf=true");
    assert!(clone.0.read(HISTORY).contains("\r\n"));
    assert_eq!(clone.verdict("--released --against HEAD~1"), CLEAN);
    clone.release(&schema(3).replace('\n', "\r\n"));
    origin.release(&schema(3));
    assert_eq!(clone.0.read(HISTORY), origin.0.read(HISTORY).replace('\n', "\r\n"));
}

#[test]
fn a_project_may_move_within_its_workspace_but_not_lose_a_version() {
    let game = Repository::released(2);
    game.0.write("Cargo.toml", "[workspace]\nmembers = [\"crates/*\"]\n");
    game.0.write("crates/save/Cargo.toml", "[package]\nname = \"save\"\n");
    game.git("mv schemas crates/save/schemas").exited(0);
    assert_eq!(game.verdict("--against HEAD"), CLEAN);
    game.commit();
    let first = game.git(&format!("show HEAD~2:{HISTORY}")).stdout;
    game.0.write(&format!("crates/save/{HISTORY}"), first);
    fs::remove_dir_all(game.0.path("crates/save/schemas/golden")).unwrap();
    for reference in ["HEAD", "HEAD~1", "HEAD -C crates/save", "HEAD~1 -C crates/save"] {
        assert_eq!(game.verdict(&format!("--against {reference}")), EDITED, "{reference}");
    }
}

#[test]
fn a_project_is_not_blamed_for_a_history_outside_its_folder() {
    let game = Repository::released(2);
    game.0.write(&format!("tool/{SCHEMA}"), "save Prefs version 1 {}");
    game.git("rm -r schemas").exited(0);
    assert_eq!(game.verdict("--against HEAD -C tool"), CLEAN);
}

#[test]
fn a_member_in_another_repository_is_not_passed_in_silence() {
    let game = Repository::released(1);
    game.0.write("Cargo.toml", "[workspace]\nmembers = [\"engine\"]\n");
    game.git("clone . engine").exited(0);
    assert_eq!(game.verdict("--against HEAD"), ["warning history-edited"]);
    assert_eq!(game.verdict("--against HEAD -C engine"), CLEAN);
}

#[test]
fn a_commit_that_cannot_be_found_is_a_wrong_call() {
    Repository::released(1).savewright("lint --against nope").exited(2).said("no commit `nope`");
    let plain = Repository(Folder::with(&[(SCHEMA, &schema(1))]));
    let mut lint = plain.command(super::SAVEWRIGHT, "lint --against HEAD");
    lint.env("GIT_CEILING_DIRECTORIES", std::env::temp_dir());
    super::run(&mut lint).exited(2).said("needs a git repository");
}
