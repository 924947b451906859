//! `scaffold`, `release` and `log`, on disk.

use std::fs;

use super::{CLEAN, HISTORY, Repository, SCHEMA, schema};

#[test]
fn commands_with_nothing_to_do_write_nothing() {
    let game = Repository::released(2);
    game.savewright("scaffold").exited(0).said("Nothing to scaffold");
    game.savewright("release").exited(0).said("Nothing to release");
    assert_eq!(game.git("status --porcelain").stdout, "");
}

#[test]
fn a_draft_with_errors_is_not_released() {
    let game = Repository::released(1);
    game.0.write(SCHEMA, schema(2).replace("f32", "u32"));
    game.savewright("release").exited(1).said("type-changed");
    assert_eq!(game.git("status --porcelain").stdout, format!(" M {SCHEMA}\n"));
}

#[test]
fn a_read_only_schema_stops_a_release_before_the_history_changes() {
    let game = Repository::released(1);
    game.0.write(SCHEMA, schema(2) + "migration 1 -> 2 { fill Stats.stat2 = 7 }\n");
    let mut permissions = fs::metadata(game.0.path(SCHEMA)).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(game.0.path(SCHEMA), permissions).unwrap();
    game.savewright("release").exited(1).said("read-only");
    assert!(!game.0.read(HISTORY).contains("version 2"));
}

#[test]
fn a_release_that_stopped_after_the_history_is_finished_by_the_next() {
    let game = Repository::released(1);
    let with_block = schema(2) + "\nmigration 1 -> 2 { fill Stats.stat2 = 7 }\n";
    game.release(&with_block);
    game.0.write(SCHEMA, with_block);
    assert_eq!(game.verdict(""), ["warning migration-invalid"]);
    game.savewright("release").exited(0);
    assert_eq!(game.0.read(SCHEMA), schema(2));
}

#[test]
fn one_root_can_be_released_alone() {
    let game = Repository::released(1);
    game.0.write(SCHEMA, schema(2) + "save UserPrefs version 1 {}\n");
    game.savewright("release Prefs").exited(2);
    game.savewright("release UserPrefs").exited(0);
    assert!(game.0.path("schemas/user_prefs.history").exists());
    assert_eq!(game.verdict("--released"), ["error unreleased"]);
    assert_eq!(game.verdict("--against HEAD"), CLEAN);
}

#[test]
fn the_log_is_markdown_with_the_newest_version_first() {
    let game = Repository::released(2);
    game.0.write(SCHEMA, schema(2).replace("version 2", "version 3").replace("f32", "f64"));
    let expected = "\
## Game version 3 (draft)

- Changed `Hero.health` from `f32` to `f64`.

Older builds cannot load these saves.

## Game version 2

- Added field `Stats.stat2: u8`.

Builds from version 1 on can load these saves.

## Game version 1

The first version.
";
    assert_eq!(game.savewright("log").exited(0).stdout, expected);
    assert_eq!(game.savewright("log --since 2").stdout.matches("##").count(), 1);
}

#[test]
fn release_and_log_name_the_key_that_older_builds_lack() {
    let game = Repository::released(0);
    let first = "save Game version 1 { 1 bag: map<u8, Item> }\nstruct Item { 1 kind: string }\n";
    game.release(first);
    game.0.write(
        SCHEMA,
        first.replace("version 1", "version 2").replace("string", "string  2 charm: u8"),
    );
    let advice = "Older builds cannot load these saves.\nThey could not tell which `Item` the new \
                  `Item.charm` belongs to. A `@key` on `Item` would avoid that";
    game.savewright("release").exited(0).said(advice);
    assert!(game.savewright("log").exited(0).stdout.contains(advice));
}
