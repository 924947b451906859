//! The README's one change, from the error to the loaded save.

use savewright_tests::Scratch;

use super::markdown::Page;

const SCHEMA: &str = "schemas/game.saveschema";

/// Releases the schema, lets `play` save, and makes the change. Returns what the game should print.
fn rename_hp(game: &Scratch, play: impl Fn()) -> String {
    let page = Page::read("README.md");
    let [schema, error, session] = [1, 2, 3].map(|index| &page.blocks[index].text);
    let session = session.strip_prefix("$ savewright scaffold\n").unwrap();
    let (scaffolded, printed) = session.split_once("$ cargo run -q\n").unwrap();

    game.write(SCHEMA, schema);
    game.savewright("release").exited(0);
    play();
    game.replace(SCHEMA, "hp", "health");
    game.savewright("lint").exited(1).said(error);
    game.savewright("scaffold").exited(0).said(scaffolded);
    printed.into()
}

#[test]
fn the_command_says_what_the_page_shows() {
    rename_hp(&Scratch::empty(), || {});
}

#[test]
#[ignore = "compiles a game; .ci/jobs/manual runs it"]
fn the_old_save_loads() {
    let game = Scratch::game("readme");
    let run = |body: &str| {
        let main = format!(
            "savewright::include_schema!();
            fn main() {{
                let mut slot = savewright::Store::open(\"saves\").unwrap().slot::<Game>(\"a\").unwrap();
                {body};
            }}"
        );
        game.write("src/main.rs", main);
        game.cargo("run -q").exited(0).stdout
    };
    let printed = rename_hp(&game, || drop(run("slot.save(&Game { hp: 37 }).unwrap()")));
    assert_eq!(run("println!(\"{:?}\", slot.load().unwrap().value)"), printed);
}
