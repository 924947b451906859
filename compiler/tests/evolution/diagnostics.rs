//! The words of each code, as its reader sees them.

use super::{HISTORY, SCHEMA, Team};
use crate::applying::assert_each_fix_works;

const FIRST: &str = "\
save Game version 1 {
    1 player: Player
    2 mobs: list<Mob>
}

struct Player {
    1 hp: u32
    2 mana: u32
    3 level: u8 @range(0..=99)
    4 weapon: Weapon
    5 pet: Pet?
}

struct Pet { 1 name: string }

struct Mob {
    1 id: u32 @key
}

enum Weapon {
    0 Fists
    1 Sling
    2 Sword
}
";

/// A draft of version 2 with these replacements and rules.
fn draft(replacements: &[(&str, &str)], rules: &[&str]) -> Team {
    let raised = FIRST.replace("version 1", "version 2");
    let mut schema = replacements.iter().fold(raised, |text, (from, to)| text.replace(from, to));
    if !rules.is_empty() {
        schema += &format!("\nmigration 1 -> 2 {{\n    {}\n}}\n", rules.join("\n    "));
    }
    Team::after(&[FIRST]).edit(&schema).clone()
}

#[track_caller]
fn assert_words(code: &str, teams: &[Team]) {
    let text: String = teams.iter().map(Team::rendered).collect();
    assert!(teams.iter().all(|team| team.codes().split(' ').all(|own| own == code)), "{text}");
    teams.iter().for_each(|team| _ = assert_each_fix_works(&team.project));
    insta::assert_snapshot!(code, text);
}

#[test]
fn name_changed() {
    assert_words("name-changed", &[draft(&[("hp", "health")], &[])]);
}

#[test]
fn type_changed() {
    let changes =
        [("hp: u32", "hp: f32"), ("Pet", "Companion"), ("2 Sword", "2 Sword  Other @other")];
    let boss = [("2 mobs: list<Mob>", "2 mobs: list<Mob>\n    3 boss: Mob")];
    let gone = Team::after(&[FIRST]).edit("").clone();
    assert_words("type-changed", &[draft(&changes, &[]), draft(&boss, &[]), gone]);
}

#[test]
fn id_changed() {
    assert_words("id-changed", &[draft(&[("2 Sword", "2 Spear\n    3 Sword")], &[])]);
}

#[test]
fn field_removed() {
    assert_words("field-removed", &[draft(&[("    2 mana: u32\n", "")], &[])]);
}

#[test]
fn an_incomplete_move_names_what_it_leaves_behind() {
    let mut team = Team::after(&[
        "save Game version 1 { 1 bag: Bag }\nstruct Bag { 1 gold: u32  2 gems: u32  3 keys: u8 }",
    ]);
    team.edit(
        "save Game version 2 { 2 gold: u32 }\nmigration 1 -> 2 { move Game.bag.gold -> Game.gold }",
    );
    assert_eq!(team.codes(), "field-removed");
    insta::assert_snapshot!("incomplete-move", team.rendered());
    let dropped = team.text(SCHEMA).replace("Game.gold }", "Game.gold  drop Game.bag }");
    team.edit(&dropped).release();
}

#[test]
fn a_tuple_that_grew_is_asked_for_ids() {
    let schema = "save Game version 1 { 1 purse: Purse }\nstruct Purse(u32, u32)";
    let mut team = Team::after(&[schema]);
    team.edit(&schema.replace("version 1", "version 2").replace("(u32", "(u32, u8"));
    assert_words("id-invalid", &[team]);
}

#[test]
fn an_added_ref_or_rotation_is_asked_for_its_value() {
    let foe = [("1 id: u32 @key", "1 id: u32 @key\n    2 foe: ref<Mob>")];
    let pose = [("pet: Pet?\n}", "pet: Pet?\n    6 pose: Pose\n}\n\nstruct Pose { 1 turn: quat }")];
    assert_words("invalid-default", &[draft(&foe, &[]), draft(&pose, &[])]);
}

#[test]
fn the_id_that_a_help_suggests_was_never_used() {
    let mut team = Team::after(&[
        "save Game version 1 { 1 gold: u32  2 mana: u32 }",
        "save Game version 2 { 1 gold: u32 }  migration 1 -> 2 { drop Game.mana }",
    ]);
    let text = team.edit("save Game version 3 { 1 gold: u32  1 gems: u32  0 keys: u8 }").rendered();
    for help in ["give `gems` a free ID, such as 3", "give `keys` a free ID, such as 4"] {
        assert!(text.contains(help), "{text}");
    }
    let text = team.edit("save Game version 3 { 1 gold: u32  gems: u32 }").rendered();
    assert!(text.contains("a number that this type has never used"), "{text}");
}

#[test]
fn variant_removed() {
    assert_words("variant-removed", &[draft(&[("    1 Sling\n", "")], &[])]);
}

#[test]
fn range_narrowed() {
    assert_words("range-narrowed", &[draft(&[("99", "60")], &[])]);
}

#[test]
fn id_reused() {
    let mut later = draft(&[("    2 mana: u32\n", "")], &["drop Player.mana"]);
    later.release().edit(&FIRST.replace("version 1", "version 3").replace("mana", "stamina"));
    assert_words("id-reused", &[later, draft(&[("mana: u32", "title: string")], &[])]);
}

#[test]
fn version_not_raised() {
    let changes = [("version 2", "version 1"), ("hp: u32", "hp: u64")];
    assert_words("version-not-raised", &[draft(&changes, &[])]);
}

#[test]
fn version_gap() {
    let lost = Team::default().edit("save Game version 3 {}").clone();
    assert_words("version-gap", &[draft(&[("version 2", "version 3")], &[]), lost]);
}

#[test]
fn history_edited() {
    let text = Team::after(&[FIRST]).text(HISTORY).to_owned();
    let histories = [
        text.replace("hp: u32", "hp: u64"),
        text[..text.len() / 2].to_owned(),
        format!("{text}<<<<<<< HEAD\n"),
        text.repeat(2),
    ];
    let teams = histories.map(|history| draft(&[], &[]).put(HISTORY, history).clone());
    assert_words("history-edited", &teams);
}

#[test]
fn migration_invalid() {
    let changes = [("2 mana: u32", "6 magic: u8"), ("@key", "@key @range(0..=9)")];
    let rules = [
        "drop Player.hp",
        "convert Player.levle",
        "move Player.mana -> Player.magic",
        "clamp Mob.id",
        "fill Player.level = 1",
    ];
    assert_words("migration-invalid", &[draft(&changes, &rules)]);
}

#[test]
fn reshaping_and_pruning() {
    let first = "save Game version 1 {
    1 title: string?
    2 gold: u32
    3 pet: ref<Mob>?
    4 mobs: list<Mob>
}
struct Mob { 1 id: MobId @key }
newtype MobId = u32
";
    let changes =
        [("version 1", "version 2"), ("string?", "string"), ("gold: u32", "gold: u8"), (">?", ">")];
    let changed = changes.iter().fold(first.to_owned(), |text, (from, to)| text.replace(from, to));
    let mut team = Team::after(&[first]);
    team.edit(&(changed + "migration 1 -> 2 {\n    adapt Game.pet\n    prune MobId\n}"));
    assert_each_fix_works(&team.project);
    insta::assert_snapshot!("reshaping-and-pruning", team.rendered());
}

#[test]
fn hook_missing() {
    let absent = draft(&[("hp: u32", "hp: f32")], &["convert Player.hp"]);
    let mut lacking = absent.clone();
    lacking
        .put("src/migrations/v1_to_v2.rs", "impl Migration for V1ToV2 {\n    // fn player_hp\n}\n");
    assert_words("hook-missing", &[absent, lacking]);
}
