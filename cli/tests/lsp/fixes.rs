//! Quick fixes, applied and then held against the compiler's plan.

use super::*;

impl Editor {
    fn actions(&mut self, name: &str, at: &str) -> Value {
        self.ask("codeAction", name, at, json!({ "context": { "diagnostics": [] } })).unwrap()
    }

    /// Applies the one fix whose title has these words.
    #[track_caller]
    pub(super) fn fix(&mut self, name: &str, at: &str, words: &str) {
        let actions = self.actions(name, at);
        let has_words = |own: &&Value| own["title"].as_str().unwrap().contains(words);
        let found = Vec::from_iter(actions.as_array().unwrap().iter().filter(has_words));
        assert_eq!(found.len(), 1, "{words} in {:#?}", strings(&actions, "title"));
        self.apply(&found[0]["edit"]);
    }
}

#[test]
fn a_removed_field_has_a_fix_for_each_rule_and_the_one_that_loses_data_comes_last() {
    let mut editor = Editor::game();
    editor.edit(&[
        ("3 gold: u32", "8 purse: Purse"),
        ("struct Pet", "struct Purse { 1 coins: u64 2 few: u8 }\nstruct Pet"),
    ]);
    let titles = [
        "To keep it in a new field: `move Player.gold -> Player.purse.coins`",
        "To hand it to a Rust hook: `migration 1 -> 2 { custom Player.gold }`",
        "Loses data: to throw it away: `migration 1 -> 2 { drop Player.gold }`",
    ];
    assert_eq!(strings(&editor.actions(SCHEMA, "struct |Player"), "title"), titles);
    editor.fix(SCHEMA, "struct |Player", "move");
    assert_eq!(editor.plan(), ["move Player.gold -> Player.purse.coins"]);
}

#[test]
fn a_retired_or_missing_id_is_replaced_and_the_version_is_raised() {
    let second = VERSION_1.replace("version 1", "version 2").replace("7 tags: list<u8>", "");
    let mut editor = Editor::start(released(&[
        VERSION_1,
        &format!("{second}migration 1 -> 2 {{ drop Player.tags }}"),
    ]));
    editor.edit(&[("1 hp: u16", "1 hp: u16\n    7 luck: u8")]);
    editor.fix(SCHEMA, "7 |luck", "next free ID");
    editor.edit(&[("8 luck: u8", "8 luck: u8\n    fame: u8")]);
    editor.fix(SCHEMA, "|fame", "next free ID");
    editor.fix(SCHEMA, "version |2", "version 3");
    assert_eq!(editor.plan(), [""; 0]);
    assert!(editor.text(SCHEMA).contains("8 luck: u8\n    9 fame"));
}

#[test]
fn a_hook_gets_its_stub_in_a_new_file_and_then_beside_the_code_that_is_there() {
    let mut editor = Editor::game();
    editor.edit(&[("1 hp: u16", "1 hp: string")]);
    editor.fix(SCHEMA, "1 |hp", "convert");
    editor.fix(SCHEMA, "|migration", "stub");
    let written = editor.text(HOOKS).replace("compile_error!(", "mine!(");
    assert!(written.contains("fn player_hp("));
    editor.set(HOOKS, &written);
    editor.edit(&[("convert Player.hp", "convert Player.hp  custom Pet")]);
    editor.fix(SCHEMA, "|migration", "stub");
    assert!(["mine!(", "fn pet("].iter().all(|code| editor.text(HOOKS).contains(code)));
    assert_eq!(editor.plan(), ["convert Player.hp", "custom Pet"]);
}

#[test]
fn a_csharp_game_gets_its_stub_in_csharp() {
    let mut editor = Editor::game();
    editor.folder.write("savewright.toml", "[csharp]");
    editor.edit(&[("1 hp: u16", "1 hp: string")]);
    editor.fix(SCHEMA, "1 |hp", "convert");
    editor.fix(SCHEMA, "|migration", "stub");
    assert!(editor.text("Migrations/V1ToV2.cs").contains("partial string PlayerHp(ushort old"));
    assert!(editor.codes(SCHEMA).is_empty());
}

#[test]
fn only_a_fix_that_is_named_so_leads_to_a_rule_that_loses_data() {
    let cases = [
        ("2 mana: u16", "", "", 1),
        ("1 hp: u16", "1 hp: u8", "", 1),
        ("1 hp: u16", "1 hp: u16 @range(0..9)", "", 1),
        ("3 Club", "", "", 1),
        ("list<u8>", "set<u8>", "", 1),
        ("1 hp: u16", "1 hp: u8", "adapt Player.hp", 1),
        ("2 mana: u16", "", "drop Player.mna", 2),
        ("1 hp: u16", "1 hp: list<u16>", "", 0),
        ("1 hp: u16", "1 life: u16", "", 0),
        ("1 hp: u16", "9 hp: u16", "", 0),
        ("1 hp: u16", "1 hp: u16 1 luck: u8", "", 0),
    ];
    let mut editor = Editor::game();
    for (old, new, rule, expected) in cases {
        let text = VERSION_1.replace(old, new).replace("version 1", "version 2");
        let text = format!("{text}migration 1 -> 2 {{ {rule} }}");
        editor.set(SCHEMA, &text);
        let (start, end) =
            (json!({ "line": 0, "character": 0 }), json!({ "line": 99, "character": 0 }));
        let params = json!({ "textDocument": { "uri": editor.uri(SCHEMA) }, "range": { "start": start, "end": end } });
        let actions = editor.request("textDocument/codeAction", params).unwrap();
        let mut named = 0;
        for action in actions.as_array().unwrap() {
            let after = edited(&text, &action["edit"]["documentChanges"][0]["edits"]);
            let rules = after.split_once("migration").map_or("", |(_, rules)| rules);
            let lossy = ["drop Player.mana", "clamp", "replace", "adapt Player.tags"];
            let is_named = action["title"].as_str().unwrap().starts_with("Loses data: ");
            assert_eq!(is_named, lossy.iter().any(|rule| rules.contains(rule)), "{action}");
            named += usize::from(is_named);
        }
        assert!(actions[0].is_object() && named == expected, "{new} {rule}: {actions}");
    }
}

#[test]
fn of_two_members_with_one_id_the_released_one_keeps_it() {
    let mut editor = Editor::game();
    editor.edit(&[("version 1", "version 2"), ("1 hp", "1 luck: u16\n    1 hp")]);
    editor.fix(SCHEMA, "1 |hp", "Give `luck` a free ID");
    editor.edit(&[("1 edge", "1 weight: u8 1 edge")]);
    editor.fix(SCHEMA, "1 |edge", "Give `weight` a free ID");
    assert_eq!(editor.plan(), [""; 0]);
    assert!(["8 luck", "2 weight"].iter().all(|own| editor.text(SCHEMA).contains(own)));
}

#[test]
fn no_fix_guesses_which_field_of_a_released_tuple_is_new() {
    let schema = "save Game version 1 { 1 purse: Purse }\nstruct Purse(1 u32, 2 u32)\n";
    let mut editor = Editor::start(released(&[schema]));
    editor.edit(&[("version 1", "version 2"), ("(1 u32", "(/* new */ 1 u32, 1 u32")]);
    assert_eq!(editor.actions(SCHEMA, "/* new"), json!([]));
    let message = editor.diagnostics(SCHEMA)[0]["message"].to_string();
    assert!(message.contains("give the new one of the two a free ID, such as 3"), "{message}");
}
