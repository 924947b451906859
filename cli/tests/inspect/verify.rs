//! `verify` on a tester's save, from a draft that changed before its release.

use super::{SCHEMA, save};
use crate::front::Folder;

/// A game that released all of `versions`, and `a.sav` from a `draft` of the last one.
fn tested(draft: &str, data: &str, versions: &[&str]) -> Folder {
    let folder = Folder::with(&[]);
    for (version, schema) in (1..).zip(versions) {
        let write = |text| folder.write(SCHEMA, format!("save Game version {version} {text}"));
        if version as usize == versions.len() {
            write(draft);
            save(&folder, "a", version, data);
        }
        write(schema);
        folder.savewright("release").exited(0);
    }
    folder
}

#[test]
fn a_save_that_missed_a_rule_is_refused_as_the_game_refuses_it() {
    let draft = "{ 1 day: u32  2 done: bool }";
    let filled = format!("{draft} migration 1 -> 2 {{ fill Game.done = true }}");
    let game = tested(draft, "{}", &["{ 1 day: u32 }", &filled]);
    game.savewright("verify a.sav").exited(1).said("never went through `fill Game.done = true`");
    game.savewright("convert a.sav shown.json").exited(0);
    game.savewright("verify shown.json").exited(1).said("as JSON it cannot show");
}

#[test]
fn a_tuple_that_grew_before_it_was_released_is_refused() {
    for (declaration, data) in [
        ("struct Purse(u32, u32)", r#"{"purse": [100, 7]}"#),
        ("enum Purse { 0 Full(u32, u32) }", r#"{"purse": {"Full": [100, 7]}}"#),
    ] {
        let draft = format!("{{ 1 purse: Purse }} {declaration}");
        let grown = draft.replace("(u32", "(u32, u32");
        for versions in [&[&*grown][..], &["{}", &grown]] {
            let game = tested(&draft, data, versions);
            game.savewright("verify a.sav").exited(1).said("a tuple in `Purse` has gained a field");
        }
    }
}

#[test]
fn a_released_tuple_may_grow_since_it_then_has_ids() {
    let first = "{ 1 purse: Purse } struct Purse(u32, u32)";
    let grown = first.replace("(u32, u32)", "(1 u32, 2 u32, 3 u32)");
    let game = tested(first, r#"{"purse": [100, 7]}"#, &[first, &grown]);
    game.savewright("verify a.sav").exited(0).said("another draft");
}
