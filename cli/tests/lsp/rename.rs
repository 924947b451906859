//! Renames, applied and then held against the compiler's plan and against a released save.

use super::*;

impl Editor {
    pub(super) fn rename(&mut self, at: &str, name: &str) -> Result<(), String> {
        let edit = self.ask("rename", SCHEMA, at, json!({ "newName": name }))?;
        self.apply(&edit);
        Ok(())
    }

    /// Makes version 2 a draft with these changes and rules.
    fn draft(&mut self, changes: &[(&str, &str)], rules: &str) {
        let text = VERSION_1.replace("version 1", "version 2");
        self.set(SCHEMA, &format!("{text}\nmigration 1 -> 2 {{\n{rules}\n}}\n"));
        self.edit(changes);
    }

    #[track_caller]
    fn refuses(&mut self, at: &str, name: &str, words: &str) {
        let why = self.rename(at, name).unwrap_err();
        assert!(why.contains(words), "{why}");
    }
}

#[test]
fn a_released_save_keeps_each_value_in_any_order_of_renaming() {
    let renames = [
        ("save |Game", "World"),
        ("struct |Player", "Hero"),
        ("1 |hp", "health"),
        ("enum |Weapon", "Tool"),
        ("2 |Sword", "Blade"),
        ("1 |edge", "sharpness"),
        ("1 |Sling", "Bow"),
        ("struct |Pet", "Friend"),
        ("0 |Swim", "Dive"),
    ];
    let player = json!({ "hp": 7, "mana": 8, "gold": 9, "weapon": { "Sword": { "edge": 3 } }, "pet": 5, "perks": ["Swim"], "tags": [1] });
    let save = json!({ "savewright": { "root": "Game", "version": 1 }, "data": { "player": player, "pets": [{ "id": 5 }] } });
    let mut editor = Editor::game();
    editor.folder.write("old/a.json", save.to_string());
    let expected = [("hp", "health"), ("Sword", "Blade"), ("edge", "sharpness"), ("Swim", "Dive")];
    let expected =
        expected.iter().fold(save["data"].to_string(), |text, (old, new)| text.replace(old, new));

    for order in [Vec::from_iter(renames), Vec::from_iter(renames.into_iter().rev())] {
        editor.set(SCHEMA, VERSION_1);
        for (count, (at, name)) in order.into_iter().enumerate() {
            editor.rename(at, name).unwrap();
            assert_eq!(editor.plan().len(), count + 1);
        }
        for written in ["4 weapon: Tool = Bow", "ref<Friend>?", "list<Friend>", "Perks = [Dive]"] {
            assert!(editor.text(SCHEMA).contains(written), "{written}");
        }
        editor.folder.savewright("migrate old --out new").exited(0);
        let migrated: Value = serde_json::from_str(&editor.folder.read("new/a.json")).unwrap();
        assert_eq!(migrated["data"], serde_json::from_str::<Value>(&expected).unwrap());
        std::fs::remove_dir_all(editor.folder.path("new")).unwrap();
    }
}

#[test]
fn a_second_rename_changes_the_rule_and_the_way_back_removes_it() {
    let mut editor = Editor::game();
    for (at, name) in [
        ("1 |hp", "life"),
        ("struct |Player", "Hero"),
        ("1 |life", "health"),
        ("player: |Hero", "Avatar"),
    ] {
        editor.rename(at, name).unwrap();
    }
    assert_eq!(editor.plan(), ["rename Player -> Avatar", "rename Player.hp -> health"]);
    editor.rename("-> |health", "hp").unwrap();
    assert_eq!(editor.plan(), ["rename Player -> Avatar"]);
    editor.rename("rename |Player", "Player").unwrap();
    assert_eq!(editor.text(SCHEMA), VERSION_1.replace("version 1", "version 2"));
}

#[test]
fn two_fields_and_two_types_can_swap_their_names() {
    let mut editor = Editor::game();
    for (at, name) in [("1 |hp", "x"), ("2 |mana", "hp"), ("1 |x", "mana")] {
        editor.rename(at, name).unwrap();
    }
    for (at, name) in [("struct |Pet", "X"), ("struct |Player", "Pet"), ("struct |X", "Player")] {
        editor.rename(at, name).unwrap();
    }
    let rules = ["Pet -> Player", "Player -> Pet", "Player.hp -> mana", "Player.mana -> hp"];
    assert_eq!(editor.plan(), rules.map(|rule| format!("rename {rule}")));
}

#[test]
fn rules_keep_the_released_names_on_their_left_and_follow_on_their_right() {
    let mut editor = Editor::game();
    editor.draft(
        &[
            ("3 gold: u32", "8 purse: Purse  9 spare: Weapon?"),
            ("2 mana: u16", "10 mana: u16"),
            ("1 hp: u16", "1 hp: u8"),
            ("3 Club", ""),
            ("struct Pet", "struct Purse { 1 coins: u32 }\nstruct Pet"),
        ],
        "move Player.gold -> Player.purse.coins  fill Player.spare = Fists  clamp Player.hp\n\
         replace Weapon.Club -> Weapon.Fists  drop Player.mana",
    );
    let renames = [
        ("1 |coins", "cents"),
        ("struct |Player", "Hero"),
        ("8 |purse", "wallet"),
        ("struct |Purse", "Wallet"),
        ("9 |spare", "backup"),
        ("0 |Fists", "Hands"),
        ("enum |Weapon", "Tool"),
        ("10 |mana", "magic"),
        ("1 |hp", "health"),
    ];
    renames.into_iter().for_each(|(at, name)| editor.rename(at, name).unwrap());
    let rules = [
        "clamp Player.hp",
        "drop Player.mana",
        "fill Hero.backup = Hands",
        "move Player.gold -> Hero.wallet.cents",
        "rename Player -> Hero",
        "rename Player.hp -> health",
        "rename Weapon -> Tool",
        "rename Weapon.Fists -> Hands",
        "replace Weapon.Club -> Hands",
    ];
    assert_eq!(editor.plan(), rules);
    editor.refuses("drop Player.|mana", "x", "only the history has this name");
}

#[test]
fn each_root_that_holds_the_type_gets_its_version_and_its_rule() {
    let roots = "save Camp version 1 { 1 pet: Pet }\nsave Options version 1 { 1 on: bool }\n";
    let folder = Folder::with(&[(SCHEMA, VERSION_1), ("schemas/more.saveschema", roots)]);
    folder.savewright("release").exited(0);
    let mut editor = Editor::start(folder);
    editor.rename("struct |Pet", "Friend").unwrap();
    editor.rename("save |Game", "World").unwrap();
    editor.rename("save |World", "Realm").unwrap();
    assert_eq!(
        editor.plan(),
        ["rename Pet -> Friend", "rename Game -> Realm", "rename Pet -> Friend"]
    );
    assert!(editor.text(SCHEMA).contains("migration Realm 1 -> 2"));
    assert!(editor.text("schemas/more.saveschema").contains("Options version 1"));
}

#[test]
fn a_hotfix_stays_one_and_a_join_gets_the_rule_too() {
    let with = |version: &str, field: &str| {
        VERSION_1
            .replace("version 1", &format!("version {version}"))
            .replace("1 hp", &format!("{field} 1 hp"))
    };
    let hotfix = released(&[VERSION_1]);
    let folder = released(&[VERSION_1, &with("2", "")]);
    hotfix.write(SCHEMA, with("1.1", "8 luck: u8"));
    let mut editor = Editor::start(hotfix);
    editor.rename("2 |mana", "magic").unwrap();
    assert!(editor.text(SCHEMA).contains("migration 1 -> 1.1"));
    editor.rename("2 |magic", "mana").unwrap();
    editor.save();
    editor.folder.savewright("release").exited(0);

    folder.write("other", editor.folder.read(HISTORY));
    folder.write(SCHEMA, with("2", "8 luck: u8"));
    folder.savewright("import history other");
    folder.savewright("scaffold").exited(0);
    let mut editor = Editor::start(folder);
    editor.rename("8 |luck", "fate").unwrap();
    editor.rename("1 |hp", "health").unwrap();
    assert_eq!(
        editor.plan(),
        ["Player.hp -> health", "Player.hp -> health", "Player.luck -> fate"]
            .map(|rule| format!("rename {rule}"))
    );
}

#[test]
fn what_no_release_has_needs_no_rule_and_no_version() {
    let mut editor = Editor::game();
    editor.edit(&[("struct Pet", "struct Spare { 1 a: u8 }\nstruct Pet")]);
    editor.rename("|Spare", "Extra").unwrap();
    assert_eq!(
        editor.text(SCHEMA),
        VERSION_1.replace("struct Pet", "struct Extra { 1 a: u8 }\nstruct Pet")
    );
}

#[test]
fn a_rename_never_settles_a_change_that_its_author_has_not_declared() {
    let mut editor = Editor::game();
    editor.edit(&[("2 mana", "2 fame")]);
    editor.rename("2 |fame", "renown").unwrap();
    editor.rename("1 |hp", "health").unwrap();
    assert_eq!(editor.codes(SCHEMA), ["name-changed"]);
}

#[test]
fn a_rename_that_would_change_more_than_a_name_is_refused() {
    let mut editor = Editor::game();
    editor.refuses("1 |hp", "mana", "cannot become `mana`");
    editor.refuses("struct |Pet", "Player", "cannot become `Player`");
    editor.refuses("struct |Pet", "u8", "built-in");
    editor.refuses("1 |hp", "hp: u8 9 x", "is not a valid name");
    editor.draft(&[("7 tags", "8 notes: json  7 tags")], "");
    editor.refuses("enum |Weapon", "json", "would change its meaning");
    editor.draft(
        &[("6 perks: Perks = [Swim]", ""), ("flags Perks", "flags Unused")],
        "drop Player.perks",
    );
    editor.refuses("enum |Weapon", "Perks", "cannot become `Perks`");
    editor.edit(&[("2 pets: list<Pet>", "2 pets: list<Pet")]);
    editor.refuses("struct |Pet", "Friend", "fix this error");
}

const HOOK: &str = "\
use super::{Migration, v1, v2};
pub struct V1ToV2 { hp: u16 }
impl Migration for V1ToV2 {
    fn player(&mut self, old: v1::Player, _: &mut Context) -> Result<v2::Player, MigrationError> {
        let hp = old.hp + self.hp;
        let weapon = match old.weapon { v1::Weapon::Club => v2::Weapon::Club, _ => v2::Weapon::Sword { edge: 1 } };
        Ok(v2::Player { hp, mana: old.mana, weapon, ..Default::default() })
    }
    fn game(&mut self, new: &mut v2::Game, _: &mut Context) -> Result<(), MigrationError> {
        new.player.hp = new.player.mana.hp();
        Ok(())
    }
}
";

fn with_hook(code: &str) -> Editor {
    let mut editor = Editor::game();
    editor.folder.write(HOOKS, code);
    editor.draft(&[("3 gold: u32", "3 gold: string")], "convert Player  custom Game");
    editor
}

#[test]
fn a_hook_follows_where_it_names_the_new_version() {
    let mut editor = with_hook(HOOK);
    let renames = [
        ("1 |hp", "type"),
        ("2 |mana", "hp"),
        ("struct |Player", "Hero"),
        ("3 |Club", "Mace"),
        ("1 |edge", "bite"),
    ];
    renames.into_iter().for_each(|(at, name)| editor.rename(at, name).unwrap());
    let expected = HOOK
        .replace("v2::Player", "v2::Hero")
        .replace("{ hp, mana:", "{ r#type: hp, hp:")
        .replace("player.hp = new.player.mana", "player.r#type = new.player.hp")
        .replace("v2::Weapon::Club", "v2::Weapon::Mace")
        .replace("edge", "bite");
    assert_eq!(editor.text(HOOKS), expected);
    assert_eq!(editor.plan().len(), 2 + renames.len());
}

#[test]
fn a_hook_follows_even_while_its_rule_is_missing() {
    let mut editor = with_hook(HOOK);
    editor.edit(&[("convert Player  custom Game", "")]);
    editor.rename("2 |mana", "magic").unwrap();
    assert!(editor.text(HOOKS).contains("magic: old.mana"));
}

#[test]
fn a_name_in_a_hook_that_only_rustc_could_resolve_stops_the_rename() {
    let mut editor = with_hook(HOOK);
    for (code, at) in [
        ("let own = &mut new.player; own.hp = 1;", "1 |hp"),
        ("let new = other(); new.player.hp = 1;", "1 |hp"),
        ("players()[0].hp = 1;", "1 |hp"),
        ("let Alias { hp, .. } = other();", "1 |hp"),
        ("use v2::Weapon::*; let _ = Club;", "3 |Club"),
        ("use v2::Player; let _ = Player::default();", "struct |Player"),
    ] {
        editor.set(HOOKS, &HOOK.replace("Ok(())", code));
        editor.refuses(at, "other", "only rustc knows");
    }
}

#[test]
fn a_name_that_a_csharp_hook_still_has_is_not_given_to_another_field() {
    const FILE: &str = "Migrations/V1ToV2.cs";
    let hook = |body: &str| {
        format!("partial V2.Player Player(V1.Player old, MigrationContext context) {{ {body} }}")
    };
    let mut editor = Editor::game();
    editor.folder.write("savewright.toml", "[csharp]");
    editor.draft(&[("3 gold: u32", "3 gold: string")], "convert Player");
    editor.folder.write(FILE, hook("return new V2.Player { Hp = old.Hp };"));
    editor.rename("1 |hp", "health").unwrap();
    editor.refuses("2 |mana", "hp", "`Hp` in Migrations/V1ToV2.cs:1 could come to mean");
    editor.set(FILE, &hook("var next = new V2.Player(); next.Hp = 1; return next;"));
    editor.refuses("2 |mana", "hp", "could come to mean");
    editor.set(FILE, &hook("var hp = old.Hp; return new V2.Player { Health = hp };"));
    editor.rename("2 |mana", "hp").unwrap();
}
