//! Two years of a live game, from the first build to the last. README.md has the summary.
//!
//! The chapters are laid out by hand, so that each thing that the team does stays on one line.

mod studio;

use studio::Mod::{Absent, Installed};
use studio::{SCHEMA, Studio};

#[test]
#[ignore = "compiles 14 builds of a game, and needs git; .ci/jobs/evolution runs it"]
fn a_save_of_every_build_loads_in_the_last() {
    let studio = Studio::open();
    launch(&studio);
    hotfixes_beside_a_beta(&studio);
    the_branches_join(&studio);
    the_second_year(&studio);
}

#[rustfmt::skip]
fn launch(studio: &Studio) {
    // 1: the veteran begins, and will play every live build.
    let build = studio.ship("1", Absent);
    build.new_game(r#"{"gold": 11, "bag": {"3": 1, "17": 2}, "hero": {"hp": 10, "fame": 300}}"#);
    build.copy("new-1", "veteran");

    // 2: a field gets a better name. The tester begins, and will play the beta.
    studio.edit("1 hp:", "1 health:");
    studio.savewright("scaffold").said("rename Hero.hp -> health");
    let build = studio.ship("2", Absent);
    build.new_game(r#"{"gold": 22, "bag": {"17": 1}, "hero": {"health": 20, "title": "Knight", "fame": 70}}"#);
    build.copy("new-2", "tester");
    build.resume("veteran");

    // 3: gold becomes cents, by a hook that is wrong: a coin is worth 100. The mod comes out.
    studio.edit("3 gold: u32", "5 cents: u64");
    studio.savewright("scaffold");
    studio.fill("src/migrations/v2_to_v3.rs", "new.cents = u64::from(gold) * 10; Ok(())");
    studio.savewright("-C mods/fishing release");
    let build = studio.ship("3", Installed);
    build.new_game(r#"{"cents": 333, "hero": {"health": 30, "fame": 30}}"#);
    build.resume("veteran");

    // 4: every hero has a title.
    studio.edit("title: string?", r#"title: string = "Squire""#);
    studio.savewright("scaffold").said("adapt Hero.title");
    let build = studio.ship("4", Installed);
    build.new_game(r#"{"cents": 400, "hero": {"health": 40, "title": "Baron", "fame": 40}}"#);
    build.resume("veteran");
    build.resume("tester");

    studio.git("branch release-4").exited(0);
    studio.git("branch beta").exited(0);
}

#[rustfmt::skip]
fn hotfixes_beside_a_beta(studio: &Studio) {
    // 5, a beta: health is now life, and a hero's fame gives them mana. The beta has no mods.
    studio.git("switch beta").exited(0);
    studio.edit("1 health:", "1 life:");
    studio.edit("3 fame: u32", "3 fame: u32\n    4 mana: u32");
    studio.declare("migration 4 -> 5 { custom Game }");
    studio.savewright("scaffold");
    studio.fill("src/migrations/v4_to_v5.rs", "new.hero.mana = new.hero.fame / 10; Ok(())");
    let beta = studio.ship("5", Absent);
    beta.new_game(r#"{"cents": 500, "hero": {"life": 50, "fame": 50, "mana": 55}}"#);
    beta.resume("tester");

    // 4.1, a hotfix: the live game forgot to save the hero's keys. They take the ID of the beta's mana.
    studio.git("switch release-4").exited(0);
    studio.edit("3 fame: u32", "3 fame: u32\n    4 keys: u32");
    studio.savewright("scaffold --hotfix");
    let live = studio.ship("4.1", Installed);
    live.new_game(r#"{"cents": 410, "hero": {"health": 41, "fame": 10, "keys": 7}}"#);
    live.resume("veteran");

    // That player tries the beta, which has never heard of 4.1. It neither loads nor overwrites the save.
    let before = live.bytes("new-4.1");
    beta.run(&["continue", "new-4.1"]).exited(1).said("TooNew");
    beta.run(&["new", "new-4.1", "{}"]).exited(1).said("TooNew");
    assert_eq!(live.bytes("new-4.1"), before);

    // 4.2, a hotfix: monsters hit twice as hard as they should, so every hero's health doubles.
    studio.declare("migration 4.1 -> 4.2 { custom Hero }");
    studio.savewright("scaffold --hotfix");
    studio.fill("src/migrations/v4_1_to_v4_2.rs", "new.health *= 2; Ok(())");
    let live = studio.ship("4.2", Installed);
    live.new_game(r#"{"cents": 420, "hero": {"health": 42, "fame": 20, "keys": 9}}"#);
    live.resume("veteran");

    // 6, a beta: the same fix, in the beta's names.
    studio.git("switch beta").exited(0);
    studio.declare("migration 5 -> 6 { custom Hero }");
    studio.savewright("scaffold");
    studio.fill("src/migrations/v5_to_v6.rs", "new.life *= 2; Ok(())");
    let beta = studio.ship("6", Absent);
    beta.new_game(r#"{"cents": 600, "hero": {"life": 60, "fame": 60, "mana": 66}}"#);
    beta.resume("tester");
}

#[rustfmt::skip]
fn the_branches_join(studio: &Studio) {
    // 7: the schema keeps both branches' changes, and the keys get a free ID. Nobody writes a rule or a hook.
    studio.git("switch main").exited(0);
    studio.git("merge beta").exited(0);
    studio.git("merge release-4").exited(1).said("Merge conflict in schemas/game.history");
    studio.git(&format!("checkout --ours {SCHEMA}")).exited(0);
    studio.edit("4 mana: u32", "4 mana: u32\n    5 keys: u32");
    studio.savewright("resolve");
    studio.savewright("scaffold");
    // The join's copy of the mana hook gets heroes who have had the fix. That is fine: it reads only their fame.
    studio.approve("src/migrations/v4_2_to_v7.rs", "changes `Game.hero`, and this hook now gets the result");
    let build = studio.ship("7", Absent);
    build.new_game(r#"{"cents": 700, "bag": {"5": 5, "17": 7}, "hero": {"life": 70, "mana": 77, "keys": 2}}"#);
    build.resume("veteran");
    build.resume("tester");

    studio.savewright("lint --released --against v4.2");
    studio.savewright("log").said("7     ●─╮\n6     ● │\n5     ● │\n4.2   │ ●\n4.1   │ ●\n4     ●─╯\n");
}

#[rustfmt::skip]
fn the_second_year(studio: &Studio) {
    // The mod's own version 2 weighs the catch in grams.
    studio.files.replace(&format!("mods/fishing/{SCHEMA}"), "2 kilos:", "3 grams:");
    studio.files.replace("mods/fishing/src/lib.rs", "kilos += 2", "grams += 500");
    studio.savewright("-C mods/fishing scaffold");
    studio.fill("mods/fishing/src/migrations/v1_to_v2.rs", "new.grams = kilos * 1000; Ok(())");
    studio.savewright("-C mods/fishing release").said("version 2");

    // 8: item 17 is retired.
    studio.declare("migration 7 -> 8 { prune ItemId }");
    studio.savewright("scaffold");
    studio.fill("src/migrations/v7_to_v8.rs", "Ok((old.0 != 17).then_some(v8::ItemId(old.0)))");
    let build = studio.ship("8", Installed);
    build.new_game(r#"{"cents": 800, "bag": {"8": 8}, "hero": {"life": 80, "fame": 8000}}"#);
    build.resume("veteran").said("bag[ItemId(17)]: this content no longer exists");

    // 9: fame stops at 255.
    studio.edit("fame: u32", "fame: u8");
    studio.declare("migration 8 -> 9 { clamp Hero.fame }");
    studio.savewright("scaffold");
    let build = studio.ship("9", Absent);
    build.new_game(r#"{"cents": 900, "hero": {"life": 90, "fame": 90}}"#);
    build.resume("veteran").said("hero.fame: 300 no longer fits, and became 255");

    // 10: the hook of version 3 is found out. One build mends it, and repairs the saves that went through it.
    let mended = "// Amended: a coin is worth 100 cents.\nnew.cents = u64::from(gold) * 100;";
    studio.files.replace("src/migrations/v2_to_v3.rs", "new.cents = u64::from(gold) * 10;", mended);
    studio.declare("migration 9 -> 10 { custom Game }");
    studio.savewright("scaffold");
    studio.fill("src/migrations/v9_to_v10.rs", "
        if context.created_with() < 3 && context.saved_with() >= 3 {
            new.cents *= 10;
        }
        Ok(())");
    let build = studio.ship("10", Absent);
    build.new_game(r#"{"cents": 1000, "hero": {"life": 100, "fame": 100}}"#);
    build.resume("veteran");
    // A player who left at version 1 comes back. This save never met the wrong hook.
    build.copy("new-1", "returner");
    build.resume("returner");

    // 11: the keys move out of the hero.
    studio.edit("\n    5 keys: u32", "");
    studio.edit("5 cents: u64", "5 cents: u64\n    6 keys: u32");
    studio.declare("migration 10 -> 11 { move Game.hero.keys -> Game.keys }");
    studio.savewright("scaffold");
    let build = studio.ship("11", Installed);
    build.new_game(r#"{"cents": 1100, "keys": 11, "hero": {"life": 110}}"#);
    build.resume("veteran");

    // 12: new players get a tutorial, and the others are spared it.
    studio.edit("6 keys: u32", "6 keys: u32\n    7 taught: bool");
    studio.declare("migration 11 -> 12 { fill Game.taught = true }");
    studio.savewright("scaffold");
    let build = studio.ship("12", Installed);
    build.new_game(r#"{"cents": 1200, "keys": 12, "hero": {"life": 120}}"#);
    build.resume("veteran");
    build.resume("tester");

    build.loads(include_str!("expected.txt"));
}
