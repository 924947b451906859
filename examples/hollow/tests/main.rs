//! Each call of `play` is a new process.

use std::path::Path;
use std::process::Command;

const JOURNEY: &str = "new tame open fight fight walk drop travel walk walk rest";

const CAVE: &str = "\
cave, checkpoint cave 3
  bat at 5 health 2
  campfire at 3
  chest at 9
  dog at 2 follows player
  player at 3 +lamp +apple
";

/// The chest is open, the wolf is dead, and the rope lies where it was dropped.
const FOREST: &str = "\
forest, checkpoint cave 3
  chest at 4 open
  dog at 2 follows player
  player at 3 +lamp +apple
  rope at 1
";

/// What the game printed, and what it complained of.
fn run(saves: &Path, words: &str) -> (String, String) {
    let mut game = Command::new(env!("CARGO_BIN_EXE_hollow"));
    let output = game.arg(saves).args(words.split(' ')).output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success(), "{err}");
    (out, err)
}

fn play(saves: &Path, words: &str) -> String {
    let (out, err) = run(saves, words);
    assert_eq!(err, "");
    out
}

#[test]
fn a_new_process_finds_the_same_world() {
    let saves = tempfile::tempdir().unwrap();
    assert_eq!(play(saves.path(), &format!("{JOURNEY} look save")), CAVE);
    assert_eq!(play(saves.path(), "load look travel look"), [CAVE, FOREST].concat());
    assert_eq!(play(saves.path(), "continue look travel look"), [CAVE, FOREST].concat());
}

#[test]
fn a_level_that_is_never_loaded_keeps_its_data_across_saves() {
    let saves = tempfile::tempdir().unwrap();
    play(saves.path(), &format!("{JOURNEY} save"));
    play(saves.path(), "load fight save");
    play(saves.path(), "load save");
    let wounded = CAVE.replace("health 2", "health 1");
    assert_eq!(play(saves.path(), "load look travel look"), wounded + FOREST);
}

#[test]
fn the_pet_and_the_checkpoint_still_work_after_a_load() {
    let saves = tempfile::tempdir().unwrap();
    play(saves.path(), &format!("{JOURNEY} travel save"));
    let walked = FOREST.replace("dog at 2", "dog at 4").replace("player at 3", "player at 5");
    assert_eq!(play(saves.path(), "load walk walk look die look"), walked + CAVE);
}

/// saves/v1.sav was written by version 1 of this game, after the same journey.
#[test]
fn a_save_of_version_1_gives_the_same_world() {
    let (saves, old) = (tempfile::tempdir().unwrap(), std::fs::read("saves/v1.sav").unwrap());
    assert_eq!(savewright::Options::new().header(&old).unwrap().version, 1);
    std::fs::write(saves.path().join("slot.sav"), old).unwrap();
    assert_eq!(play(saves.path(), "load look save"), CAVE);
    assert_eq!(play(saves.path(), "load look travel look"), [CAVE, FOREST].concat());
}

#[test]
fn a_file_that_is_no_save_leaves_the_game_running_and_is_not_overwritten() {
    let saves = tempfile::tempdir().unwrap();
    let file = saves.path().join("slot.sav");
    std::fs::write(&file, "a shopping list").unwrap();
    let (out, err) = run(saves.path(), &format!("{JOURNEY} load look save"));
    assert_eq!(out, CAVE);
    assert!(err.starts_with("cannot load: "), "{err}");
    assert_eq!(std::fs::read_to_string(file).unwrap(), "a shopping list");
}

#[test]
fn quitting_to_the_menu_saves_and_continue_takes_the_latest_save() {
    let saves = tempfile::tempdir().unwrap();
    assert_eq!(play(saves.path(), &format!("{JOURNEY} travel quit continue look")), FOREST);
    let menu = "slot, in the forest\nAutosave 1, in the cave\n";
    assert_eq!(play(saves.path(), "list continue look"), [menu, FOREST].concat());
    assert_eq!(play(saves.path(), "continue travel rest"), "");
    assert_eq!(play(saves.path(), "continue look"), CAVE);
}
