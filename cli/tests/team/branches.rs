//! Two branches that each release version 5.

use std::fs;

use super::{CLEAN, EDITED, HISTORY, Repository, SCHEMA, schema};

const STEP: &str = "src/migrations/v4_to_v5.rs";
const NEXT_STEP: &str = "src/migrations/v5_to_v6.rs";
const SNAPSHOT: &str = "tests/snapshots/game-v1-1.sav.v5.snap";
const MAYOR: &str = "    2 mayor: string\n";

/// Scaffolds, and fills the stubs in. The step's file ends in the mark.
fn write_hooks(game: &Repository, step: &str, mark: &str) {
    game.savewright("scaffold").exited(0);
    let filled = game.0.read(step).replace("compile_error!", "panic!");
    game.0.write(step, format!("{filled}// {mark}\n"));
}

/// `main` retypes health, and `feature`, which is checked out, removes the mayor. Both need a hook.
fn two_fifths() -> Repository {
    let game = Repository::released(4);
    game.git("branch feature").exited(0);
    for (branch, from, to) in [("main", "f32", "u32"), ("feature", MAYOR, "")] {
        game.git(&format!("switch {branch}")).exited(0);
        game.0.write(SCHEMA, schema(4).replace(from, to));
        write_hooks(&game, STEP, &format!("Written on {branch}."));
        game.0.write(SNAPSHOT, branch);
        game.release(&game.0.read(SCHEMA));
    }
    game
}

/// Finishes with `--keep main`, and checks all that the manual promises.
fn keep_main(game: &Repository) {
    game.savewright("resolve --keep main").exited(0).said("now a draft of version 6");
    let block = "\nmigration 5 -> 6 {\n    custom Town.mayor\n}\n";
    let both = schema(4).replace("f32", "u32").replace(MAYOR, "");
    assert_eq!(game.0.read(SCHEMA), both.replace("version 4", "version 6") + block);
    let moved = game.0.read(NEXT_STEP);
    assert!(moved.contains("impl Migration for V5ToV6") && moved.contains("&mut v6::Town"));
    assert!(moved.ends_with("// Written on feature.\n"));

    game.savewright("resolve --keep main").exited(0).said("Nothing to resolve");
    game.git("add -A").exited(0);
    let changed = game.git("diff --cached --name-only main").stdout;
    assert_eq!(changed, format!("{SCHEMA}\n{NEXT_STEP}\n"));
    assert_eq!(game.verdict("--against main"), CLEAN);
}

fn release_sixth(game: &Repository) {
    game.release(&game.0.read(SCHEMA));
    assert_eq!(game.verdict("--released --against main"), CLEAN);
    game.savewright("log --since 5").exited(0).said("Removed field `Town.mayor`");
}

#[test]
fn the_clash_shows_before_the_merge() {
    let game = two_fifths();
    assert_eq!(game.verdict(""), CLEAN);
    assert_eq!(game.verdict("--against main"), EDITED);
    game.savewright("lint --against main").said("savewright resolve");
}

#[test]
fn merge_markers_stop_everything_until_resolved() {
    let game = two_fifths();
    game.git("merge main").exited(1);
    assert!(game.0.read(HISTORY).contains("<<<<<<<"));
    assert_eq!(game.verdict(""), EDITED);
    game.savewright("release").exited(1).said("savewright resolve");
    keep_main(&game);
    release_sixth(&game);
}

#[test]
fn a_rebase_is_resolved_like_a_merge() {
    let game = two_fifths();
    game.git("rebase main").exited(1);
    keep_main(&game);
    game.git("rebase --continue").exited(0);
    release_sixth(&game);
}

#[test]
fn keeping_both_sides_by_hand_fails_and_can_still_be_resolved() {
    let game = two_fifths();
    game.git("merge main").exited(1);
    let theirs = game.git(&format!("show main:{HISTORY}")).stdout;
    let ours = game.git(&format!("show feature:{HISTORY}")).stdout;
    game.0.write(HISTORY, ours + &theirs[theirs.find("\nversion 5").unwrap()..]);
    game.commit();
    game.savewright("lint").exited(1).said("version 5 was released twice");
    keep_main(&game);
}

#[test]
fn taking_one_side_by_hand_fails_since_the_schema_has_both() {
    let game = two_fifths();
    game.git("merge main").exited(1);
    game.git(&format!("checkout main -- {HISTORY} {STEP}")).exited(0);
    assert_eq!(game.verdict(""), ["error version-not-raised", "error field-removed"]);
    keep_main(&game);
}

#[test]
fn the_current_branch_can_be_the_one_that_is_kept() {
    let game = two_fifths();
    game.git("merge main").exited(1);
    game.savewright("resolve --keep HEAD").exited(0);
    assert!(game.0.read(SCHEMA).contains("convert Hero.health"));
    assert!(game.0.read(NEXT_STEP).ends_with("// Written on main.\n"));
    assert_eq!(game.verdict("--against feature"), CLEAN);
}

#[test]
fn conflicts_in_the_schema_come_first() {
    let game = two_fifths();
    game.git("merge main").exited(1);
    game.0.write(SCHEMA, format!("<<<<<<< HEAD\n{}", game.0.read(SCHEMA)));
    let history = fs::read(game.0.path(HISTORY)).unwrap();
    game.savewright("resolve --keep main").exited(1).said("conflicts in the schema first");
    assert_eq!(fs::read(game.0.path(HISTORY)).unwrap(), history);
    assert!(!game.0.path(NEXT_STEP).exists());
}

#[test]
fn a_kept_step_with_no_hooks_keeps_no_file() {
    let game = Repository::released(5);
    game.git("switch -c feature HEAD~1").exited(0);
    game.0.write(SCHEMA, schema(4).replace(MAYOR, ""));
    write_hooks(&game, STEP, "Written on feature.");
    game.release(&game.0.read(SCHEMA));
    game.git("merge main").exited(1);
    game.savewright("resolve --keep main").exited(0);
    assert!(!game.0.path(STEP).exists() && game.0.path(NEXT_STEP).exists());
    assert_eq!(game.verdict("--against main"), CLEAN);
}

/// Changes the schema and writes its hooks.
fn draft(game: &Repository, (from, to): (&str, &str), step: &str, mark: &str) {
    game.0.write(SCHEMA, game.0.read(SCHEMA).replace(from, to));
    write_hooks(game, step, mark);
}

/// Like [`two_fifths`], but `feature` went on to release version 6, with a hook of its own.
fn fifth_and_sixth() -> Repository {
    let game = two_fifths();
    draft(&game, ("stat4: u8", "stat4: bool"), NEXT_STEP, "Sixth.");
    game.release(&game.0.read(SCHEMA));
    game
}

/// Checks that both of `feature`'s versions are one draft, which lacks only the second hook.
fn keep_main_over_two(game: &Repository, first_hooks_end: &str) {
    let resolved = game.savewright("resolve --keep main").exited(0);
    resolved.said(&format!(":./{NEXT_STEP}` into {NEXT_STEP} by hand"));
    let block = "migration 5 -> 6 {\n    custom Town.mayor\n    convert Stats.stat4\n}\n";
    assert!(game.0.read(SCHEMA).ends_with(block), "{}", game.0.read(SCHEMA));
    assert!(game.0.read(NEXT_STEP).ends_with(first_hooks_end), "{}", game.0.read(NEXT_STEP));
    assert!(game.0.read(STEP).ends_with("// Written on main.\n"));
    assert_eq!(game.verdict("--against main"), ["error hook-missing"]);
    game.savewright("scaffold").exited(0);
    assert_eq!(game.verdict("--against main"), CLEAN);
}

#[test]
fn several_versions_become_one_draft_even_if_the_history_was_taken_by_hand() {
    let game = fifth_and_sixth();
    let both = game.0.read(SCHEMA).replace("f32", "u32");
    game.git("merge main").exited(1);
    game.0.write(SCHEMA, both);
    game.git(&format!("checkout main -- {HISTORY}")).exited(0);
    keep_main_over_two(&game, "// Written on feature.\n");
}

#[test]
fn a_rebase_that_stops_twice_keeps_what_was_mended_in_between() {
    let game = fifth_and_sixth();
    game.git("rebase main").exited(1);
    keep_main(&game);
    game.0.write(NEXT_STEP, game.0.read(NEXT_STEP) + "// Mended.\n");
    game.git("add -A").exited(0);
    game.git("rebase --continue").exited(1);
    keep_main_over_two(&game, "// Mended.\n");
}

#[test]
fn the_hooks_of_a_draft_are_named_where_the_kept_side_took_its_number() {
    let game = two_fifths();
    draft(&game, ("stat4: u8", "stat4: bool"), NEXT_STEP, "A draft.");
    game.commit();
    game.git("switch main").exited(0);
    draft(&game, ("health: u32", "health: bool"), NEXT_STEP, "Sixth.");
    game.release(&game.0.read(SCHEMA));
    game.git("merge feature").exited(1);
    let resolved = game.savewright("resolve --keep main").exited(0);
    resolved.said(&format!(":./{NEXT_STEP}` into src/migrations/v6_to_v7.rs by hand"));
    assert!(game.0.read(NEXT_STEP).ends_with("// Sixth.\n"));
    assert!(game.0.read("src/migrations/v6_to_v7.rs").ends_with("// Written on feature.\n"));
}

#[test]
fn the_other_side_of_a_squash_merge_must_be_named() {
    let game = two_fifths();
    game.git("switch main").exited(0);
    game.git("merge --squash feature").exited(1);
    game.savewright("resolve --keep main").exited(1).said("--reopen GIT_REF");
    game.savewright("resolve --keep main --reopen feature").exited(0);
    assert!(game.0.read(NEXT_STEP).ends_with("// Written on feature.\n"));
    assert_eq!(game.verdict("--against main"), CLEAN);
}
