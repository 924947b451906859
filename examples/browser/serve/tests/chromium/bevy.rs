//! The Bevy example, with the very code that runs on the desktop.

use crate::browser::Browser;

const CAVE: &str = "\
cave, checkpoint forest 0
  bat at 5 health 2
  campfire at 3
  chest at 9
  player at 0 +rope +lamp +apple";

fn play(browser: &Browser, words: &str) -> String {
    browser.run(&format!("words.value = '{words}'"));
    browser.press("play")
}

#[test]
#[ignore = "needs Chromium"]
fn bevy_game_saves_reloads_the_page_and_loads() {
    let browser = Browser::start();
    browser.visit_at("/hollow");
    assert_eq!(play(&browser, "new open fight travel look quit"), CAVE);
    browser.reload();
    assert!(play(&browser, "list").starts_with("slot, in the cave"));
    assert_eq!(play(&browser, "load look"), CAVE);

    // These items must not get the IDs of the first three.
    let opened = play(&browser, "open save look");
    assert!(opened.ends_with("+rope +lamp +apple +rope +lamp +apple"), "{opened}");
    browser.reload();
    assert_eq!(play(&browser, "load look"), opened);
    assert!(play(&browser, "travel look").contains("wolf at 7 health 1"));
}

#[test]
#[ignore = "needs Chromium"]
fn bevy_game_is_autosaved_when_its_page_is_left() {
    let browser = Browser::start();
    browser.visit_at("/hollow");
    assert_eq!(play(&browser, "new open travel look"), CAVE);
    // A slow build takes its standby snapshot only once in 600 frames.
    play(&browser, &"list ".repeat(600));
    browser.reload();
    assert_eq!(play(&browser, "continue look"), CAVE);
}
