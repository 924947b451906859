//! Completion, hover, navigation, colours and formatting.

use super::*;

/// `hp` is added in 2, renamed in 3, and widened in 4, which also drops `mana`.
fn with_a_past() -> Editor {
    let schema = |version: u32, fields: &str, rule: &str| {
        let block = format!("migration {} -> {version} {{ {rule} }}", version - 1);
        let block = if rule.is_empty() { "" } else { &block };
        format!(
            "save Game version {version} {{ 1 hero: Hero }}\n/// The player.\nstruct Hero {{\n    {fields}\n}}\n{block}"
        )
    };
    Editor::start(released(&[
        &schema(1, "1 gold: u8  9 mana: u8", ""),
        &schema(2, "1 gold: u8  9 mana: u8  2 hp: u16", ""),
        &schema(3, "1 gold: u8  9 mana: u8  2 health: u16", "rename Hero.hp -> health"),
        &schema(4, "1 gold: u8  2 health: u32", "drop Hero.mana"),
    ]))
}

impl Editor {
    fn hover(&mut self, at: &str) -> String {
        self.ask("hover", SCHEMA, at, json!({})).unwrap()["contents"]["value"]
            .as_str()
            .unwrap()
            .into()
    }

    /// Types over a piece of the schema, and lists what is offered at the `|`.
    fn offers(&mut self, old: &str, typed: &str) -> Vec<String> {
        let before = self.text(SCHEMA);
        self.edit(&[(old, &typed.replace('|', ""))]);
        let items = self.ask("completion", SCHEMA, typed, json!({})).unwrap();
        self.set(SCHEMA, &before);
        strings(&items, "label")
    }

    /// Gives the line of each location.
    fn lines(&self, locations: &Value) -> Vec<String> {
        let line = |own: &Value| {
            let text = self.text(&self.name(&own["uri"]));
            text.lines()
                .nth(own["range"]["start"]["line"].as_u64().unwrap() as usize)
                .unwrap()
                .trim()
                .into()
        };
        locations.as_array().unwrap().iter().map(line).collect()
    }
}

#[test]
fn hover_tells_the_story_of_a_member_and_the_retired_ids_of_a_type() {
    let mut editor = with_a_past();
    let story = "History: added in 2, `hp` until 2, widened in 4 from `u16`.";
    assert_eq!(editor.hover("|health"), format!("```saveschema\n2 health: u32\n```\n\n{story}"));
    assert!(
        editor
            .hover(": |Hero")
            .ends_with("The player.\n\nHistory: added in 1.\n\nRetired IDs: 9 (`mana` until 3).")
    );

    editor.edit(&[
        ("1 gold: u8", "10 luck: u8"),
        ("}\n///", "}\nmigration 4 -> 5 { drop Hero.gold }\n///"),
    ]);
    editor.rename("struct |Hero", "Player").unwrap();
    assert!(editor.hover("|luck").ends_with("added in 5 (draft)."));
    assert!(editor.hover("Hero.|gold").ends_with("added in 1, removed in 5 (draft)."));
    assert!(editor.hover("|health").ends_with(story));
    assert!(
        editor
            .hover("struct |Player")
            .ends_with("`Hero` until 4.\n\nRetired IDs: 1 (`gold` until 4), 9 (`mana` until 3).")
    );
}

#[test]
fn the_next_free_id_is_past_the_retired_ones() {
    let mut editor = with_a_past();
    assert_eq!(editor.offers("u32\n", "u32\n    |\n"), ["10"]);
    assert_eq!(editor.offers("u32\n", "u32\n    |luck: u8\n"), ["10"]);
    assert_eq!(editor.offers("u32\n", "u32\n    10 |\n"), [""; 0]);
    let mut editor = Editor::game();
    assert_eq!(editor.offers("3 Club\n", "3 Club\n    |\n"), ["4"]);
    assert_eq!(editor.offers("edge: u8 }", "edge: u8 | }"), ["2"]);
}

#[test]
fn completion_knows_types_attributes_values_and_both_sides_of_a_rule() {
    let mut editor = Editor::game();
    for typed in ["1 hp: |", "1 hp: map<u8, P|", "1 hp: [|"] {
        let offers = editor.offers("1 hp: u16", typed);
        assert!(
            ["Pet", "Player", "u16", "list"].iter().all(|own| offers.contains(&(*own).into())),
            "{typed}"
        );
    }
    assert!(editor.offers("1 hp: u16", "1 hp: u16 @|").contains(&"range".into()));
    assert_eq!(editor.offers("= Sling", "= |"), ["Fists", "Sling", "Club"]);
    assert_eq!(editor.offers("[Swim]", "[S|]"), ["Swim"]);
    assert_eq!(editor.offers("1 hp: u16", "1 hp: u16 // note: |"), [""; 0]);
    assert!(editor.offers("struct Pet", "en|\nstruct Pet").contains(&"enum".into()));

    editor.edit(&[
        ("version 1", "version 2"),
        ("1 id", "2 name: Weapon 1 key"),
        ("struct Player", "migration 1 -> 2 {\n    RULE\n}\nstruct Player"),
    ]);
    for (typed, expected) in [
        ("drop |", &["Game", "Perks", "Pet", "Player", "Weapon"][..]),
        ("rename Pet.|", &["id"]),
        ("rename Pet.id -> |", &["key", "name"]),
        ("drop Weapon.Sword.e|", &["edge"]),
        ("move Pet.id -> Pet.|", &["key", "name"]),
        ("fill Pet.n|", &["key", "name"]),
        ("fill Pet.name = |", &["Fists", "Sling", "Club"]),
    ] {
        assert_eq!(editor.offers("RULE", typed), expected, "{typed}");
    }
    assert!(editor.offers("RULE", "custom Pet  cl|").contains(&"clamp".into()));
}

#[test]
fn definitions_and_references_reach_through_rules_and_into_the_history() {
    let mut editor = Editor::game();
    editor.edit(&[
        ("2 mana: u16", ""),
        ("struct Pet", "migration 1 -> 2 {\n    drop Player.mana\n}\nstruct Pet"),
    ]);
    editor.rename("1 |Sling", "Bow").unwrap();
    let all = editor
        .ask("references", SCHEMA, "= |Bow", json!({ "context": { "includeDeclaration": true } }))
        .unwrap();
    let rule = "rename Weapon.Sling -> Bow";
    assert_eq!(editor.lines(&all), ["4 weapon: Weapon = Bow", rule, rule, "1 Bow"]);
    let found = ["Weapon.|Sling", "ref<|Pet", "Player.|mana"]
        .map(|at| editor.ask("definition", SCHEMA, at, json!({})).unwrap());
    assert_eq!(editor.lines(&json!(found)), ["1 Bow", "struct Pet {", "2 mana: u16"]);

    let outline = editor.ask("documentSymbol", SCHEMA, "", json!({})).unwrap();
    assert_eq!(
        strings(&outline, "name"),
        ["Game", "Player", "migration 1 -> 2", "Pet", "Weapon", "Perks"]
    );
    assert_eq!(outline[4]["children"][2]["children"][0]["name"], "edge");
    assert_eq!(
        strings(&editor.ask("documentSymbol", HISTORY, "", json!({})).unwrap(), "name"),
        ["version 1"]
    );
}

#[test]
fn colours_go_by_meaning_even_where_a_name_is_a_keyword() {
    let mut editor = Editor::start(Folder::with(&[]));
    let text = "/* 😀\n*/ struct drop { 1 enum: M = save @key }\nenum M { 0 save }";
    editor.set(SCHEMA, text);
    let data = editor.ask("semanticTokens/full", SCHEMA, "", json!({})).unwrap();
    let kinds = "comment string number keyword decorator type struct enum enumMember property";
    let (mut line, mut column, mut found) = (0, 0, Vec::new());
    for own in serde_json::from_value::<Vec<usize>>(data["data"].clone()).unwrap().chunks(5) {
        (line, column) = (line + own[0], own[1] + if own[0] == 0 { column } else { 0 });
        let [start, end] =
            [column, column + own[2]].map(|at| json!({ "line": line, "character": at }));
        let token = &text[bytes(text, &json!({ "start": start, "end": end }))];
        found.push(format!("{token}={}", kinds.split(' ').nth(own[3]).unwrap()));
    }
    let expected = "/* 😀=comment */=comment struct=keyword drop=struct 1=number enum=property M=enum \
                    save=enumMember @=decorator key=decorator enum=keyword M=enum 0=number save=enumMember";
    assert_eq!(found.join(" "), expected);
}

#[test]
fn formatting_gives_what_fmt_gives_and_leaves_a_broken_file_alone() {
    let mut editor = Editor::game();
    editor.edit(&[("1 hp: u16\n    2", "1   hp :u16, 2"), ("\n\nenum", " enum")]);
    let edits = editor.ask("formatting", SCHEMA, "", json!({})).unwrap();
    editor.save();
    editor.folder.savewright("fmt").exited(0).said("formatted");
    assert_eq!(edited(&editor.text(SCHEMA), &edits), editor.folder.read(SCHEMA));
    editor.edit(&[("gold:", "gold")]);
    assert_eq!(editor.ask("formatting", SCHEMA, "", json!({})), Ok(Value::Null));
}
