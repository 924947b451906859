//! Errors as you type, and what may not end the server.

use super::*;

const NONE: [&str; 0] = [];

#[test]
fn unsaved_text_gets_the_errors_of_lint_with_their_places_in_the_history() {
    let mut editor = Editor::game();
    assert_eq!(editor.codes(SCHEMA), NONE);
    editor.edit(&[("1 hp", "1 health"), ("    2 mana: u16\n", ""), ("3 Club", "3 Club 3 Mace")]);
    let (found, codes) = (editor.diagnostics(SCHEMA), editor.codes(SCHEMA));
    assert_eq!(codes, ["version-not-raised", "field-removed", "name-changed", "id-duplicate"]);
    let released = &found[2]["relatedInformation"][0]["location"];
    assert_eq!(editor.name(&released["uri"]), HISTORY);
    let history = editor.text(HISTORY);
    assert_eq!(&history[bytes(&history, &released["range"])], "1 hp: u16");

    editor.save();
    let lint = editor.folder.savewright("lint --format json").json_lines();
    assert_eq!(strings(&lint.into(), "code"), codes);
    editor.set(SCHEMA, VERSION_1);
    assert_eq!(editor.codes(SCHEMA), NONE);
    editor.close(SCHEMA);
    assert_eq!(editor.codes(SCHEMA), codes);
}

#[test]
fn the_rest_of_a_file_is_served_while_one_declaration_is_broken() {
    let mut editor = Editor::game();
    editor.edit(&[("1 id: u32 @key", "1 id: "), ("1 hp", "1 health")]);
    assert_eq!(editor.codes(SCHEMA), ["version-not-raised", "name-changed", "syntax"]);
    let found = editor.ask("definition", SCHEMA, "list<|Pet>", json!({})).unwrap();
    assert!(
        editor.text(SCHEMA)[bytes(&editor.text(SCHEMA), &found["range"]).start..]
            .starts_with("Pet {")
    );
    editor.edit(&[("2 pets:", "2 pets")]);
    let story = editor.ask("hover", SCHEMA, "|mana", json!({})).unwrap();
    assert!(story.to_string().contains("added in 1"), "{story}");
}

#[test]
fn columns_count_utf_16_and_edits_keep_crlf() {
    let text = VERSION_1.replace("1 hp", "/* é😀 */ 1 hp").replace('\n', "\r\n");
    let mut editor = Editor::start(released(&[&text]));
    editor.set(
        SCHEMA,
        &format!(
            "\u{feff}{}",
            text.replace("hp: u16", "hp: u17").replace("version 1", "version 0")
        ),
    );
    let (found, shown) = (editor.diagnostics(SCHEMA), editor.text(SCHEMA));
    let marked = Vec::from_iter(found.iter().map(|own| &shown[bytes(&shown, &own["range"])]));
    assert_eq!(marked, ["0", "u17"]);

    editor.set(SCHEMA, &text);
    editor.rename("1 h|p", "santé").unwrap();
    let block = "\r\nmigration 1 -> 2 {\r\n    rename Player.hp -> santé\r\n}\r\n";
    assert_eq!(
        editor.text(SCHEMA),
        text.replace("1 hp", "1 santé").replace("version 1", "version 2") + block
    );
}

#[test]
fn a_change_on_disk_is_noticed_with_no_message_from_the_editor() {
    let mut editor = Editor::game();
    editor.edit(&[("version 1", "version 2")]);
    assert_eq!(editor.codes(SCHEMA), NONE);
    let history = editor.text(HISTORY);
    std::fs::remove_file(editor.folder.path(HISTORY)).unwrap();
    editor.receive();
    assert_eq!(strings(&editor.published[SCHEMA], "code"), ["version-gap"]);

    editor.folder.write(HISTORY, history.replace("u16", "u32"));
    assert_eq!(editor.codes(HISTORY), ["history-edited"]);
    editor.folder.write(HISTORY, history);
    assert_eq!([editor.codes(HISTORY), editor.codes(SCHEMA)], [NONE; 2]);
}

#[test]
fn each_crate_of_a_workspace_has_its_own_types_and_a_stray_file_has_none_of_them() {
    let mut editor = Editor::start(Folder::with(&[
        ("Cargo.toml", "[workspace]\nmembers = ['crates/*']"),
        ("crates/a/Cargo.toml", "[package]\nname = 'a'"),
        ("crates/a/schemas/a.saveschema", "struct Pet {}"),
        ("crates/b/Cargo.toml", "[package]\nname = 'b'"),
        ("crates/b/schemas/b.saveschema", "struct Pen { 1 pet: Pet }"),
        ("unity/Assets/schemas/old.saveschema", "struct Pet {}"),
    ]));
    assert_eq!(editor.codes("crates/b/schemas/b.saveschema"), ["unknown-type"]);
    let holder = "struct Cage { 1 pet: Pet }";
    for name in ["crates/a/schemas/new.saveschema", "unity/Assets/schemas/new.saveschema"] {
        editor.set(name, holder);
        assert_eq!(editor.codes(name), NONE);
    }
    for name in ["crates/a/notes.saveschema", "fresh/schemas/first.saveschema"] {
        editor.set(name, holder);
        assert_eq!(editor.codes(name), ["unknown-type"]);
        editor.close(name);
        assert_eq!(editor.codes(name), NONE);
    }
}

#[test]
fn a_derived_type_in_another_crate_gets_the_errors_and_fixes_of_its_root() {
    const PARTS: &str = "parts/src/lib.rs";
    let part = "#[derive(Save)]\npub struct Hero {\n    #[save(id = 1)]\n    hp: u8,\n}\n";
    let folder = Folder::with(&[
        ("Cargo.toml", "[workspace]\nmembers = ['game', 'parts']"),
        ("parts/Cargo.toml", "[package]\nname = 'parts'"),
        (PARTS, part),
        ("game/Cargo.toml", "[package]\nname = 'game'\n[dependencies]\nparts.path = '../parts'"),
        ("game/build.rs", "fn main() {}"),
        (
            "game/src/lib.rs",
            "#[derive(Save)]\n#[save(root, version = 1)]\nstruct Game { #[save(id = 1)] hero: parts::Hero }",
        ),
    ]);
    folder.savewright("release").exited(0);
    let mut editor = Editor::start(folder);
    editor.set(PARTS, &part.replace("hp: u8,", "health: u8,\n    luck: u8,"));
    assert_eq!(editor.codes(PARTS), ["name-changed", "id-invalid"]);
    assert_eq!(editor.ask("prepareRename", PARTS, "|health", json!({})), Ok(Value::Null));
    editor.fix(PARTS, "|luck", "a free ID");
    editor.fix(PARTS, "|health", "rename Hero.hp -> health");
    editor.save();
    editor.folder.savewright("lint").exited(0);
    assert!(editor.text("game/src/lib.rs").contains("version = 2)]\n#[migration(1 -> 2 {"));
}

#[test]
fn a_derived_type_in_a_schema_file_stays_an_error_through_later_edits() {
    let code = "#[derive(Save)]\nstruct Hero { #[save(id = 1)] hp: u8 }";
    let files = [("Cargo.toml", "[package]\nname = 'a'"), ("src/lib.rs", code)];
    let mut editor = Editor::start(Folder::with(&files));
    for last in ["u8", "u16"] {
        editor.set(
            SCHEMA,
            &format!("struct A {{ 1 a: Hero }} struct B {{}} struct C {{ 1 c: {last} }}"),
        );
        assert_eq!(editor.codes(SCHEMA), ["invalid-type"]);
    }
}

#[test]
fn no_malformed_message_or_file_ends_the_server() {
    let mut editor = Editor::game();
    let messages: [&[u8]; 6] = [
        b"Content-Length: 3\r\n\r\n{{{",
        b"Content-Length: 2\r\n\r\n\xff\xfe",
        b"Content-Length: 2\r\n\r\n{\"longer\": \"than it said\"}",
        b"Content-Length: 99999999999999999\r\n\r\n{}",
        b"Content-Length: many\r\n\r\n{}",
        b"no header\n\xff\n",
    ];
    for bytes in messages {
        editor.send_bytes(bytes);
        assert_eq!(editor.codes(SCHEMA), NONE);
    }
    editor.notify("textDocument/didChange", json!({ "textDocument": 5 }));
    editor.notify(
        "textDocument/didOpen",
        json!({ "textDocument": { "uri": "untitled:1", "text": "" } }),
    );
    assert!(editor.request("textDocument/hover", json!([])).unwrap_err().contains("uri"));
    assert!(editor.request("no/such", Value::Null).is_err());
    let document = json!({ "uri": editor.uri(SCHEMA) });
    assert!(editor.request("textDocument/hover", json!({ "textDocument": document })).is_err());
    let far = json!({ "textDocument": document, "position": { "line": 999, "character": 999 } });
    assert_eq!(editor.request("textDocument/hover", far), Ok(Value::Null));

    for text in ["(".repeat(100_000), "\0\u{1}\"".into(), format!("<<<<<<< ours\n{VERSION_1}")] {
        editor.set(SCHEMA, &text);
        assert_ne!(editor.codes(SCHEMA), NONE);
    }
    editor.set(
        SCHEMA,
        &(VERSION_1.replace("version 1", "version 2") + "migration 1 -> 2 { custom Pet }"),
    );
    for nested in ["(", "-", "A<B, ", "|a, b| "].map(|token| token.repeat(100_000)) {
        editor.set(HOOKS, "");
        assert_eq!(editor.codes(SCHEMA), ["hook-missing"]);
        editor.set(
            HOOKS,
            &format!("const A: u8 = {nested}1{};", ")".repeat(nested.matches('(').count())),
        );
        assert_eq!(editor.codes(SCHEMA), ["limit"]);
    }
    editor.set(HOOKS, &format!("const A: u8 = {}1{};", "(".repeat(20_000), ")".repeat(20_000)));
    editor.rename("1 |id", "key").unwrap();
    editor.save();
    editor.folder.savewright("lint").exited(1).said("nests too deeply");

    editor.request("shutdown", Value::Null).unwrap();
    editor.notify("exit", Value::Null);
    assert!(editor.server.wait().unwrap().success());
}

#[test]
fn every_request_is_answered_wherever_a_text_is_cut_off() {
    let mut editor =
        Editor::start(released(&["save G version 1 { 1 é: E 2 b: u8 } enum E { 0 A 1 B(u8) }"]));
    let text = "save G version 2 { 1 è: E = A 3 c: u8 @range(0..2) } enum E { 0 A }\n\
                migration 1 -> 2 { rename G.é -> G.è move G.b -> G.c replace E.B -> A fill G.c = [1] }";
    for (end, _) in text.char_indices() {
        editor.set(SCHEMA, &text[..end]);
        for method in ["completion", "hover", "codeAction", "documentSymbol", "semanticTokens/full"]
        {
            editor.ask(method, SCHEMA, &format!("{}|", &text[..end]), json!({})).unwrap();
        }
        editor.set(SCHEMA, text);
        for method in ["completion", "hover", "references", "definition"] {
            editor.ask(method, SCHEMA, &format!("{}|", &text[..end]), json!({})).unwrap();
        }
    }
}

#[test]
fn a_text_that_is_not_unicode_still_reaches_the_server() {
    let mut editor = Editor::game();
    for (stray, column) in [(&br"\ud83d"[..], 1), (b"\xff", 1), (br"\ud83d\ude00\\ud83d\ude00", 9)]
    {
        let changes = json!([{ "text": format!("/*STRAY*/?\n{VERSION_1}") }]);
        let params =
            json!({ "textDocument": { "uri": editor.uri(SCHEMA) }, "contentChanges": changes });
        let message = json!({ "method": "textDocument/didChange", "params": params }).to_string();
        let (before, after) = message.split_once("STRAY").unwrap();
        let body = [before.as_bytes(), stray, after.as_bytes()].concat();
        editor.set(SCHEMA, VERSION_1);
        editor.send_bytes(format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes());
        editor.send_bytes(&body);
        assert_eq!(editor.diagnostics(SCHEMA)[0]["range"]["start"]["character"], column + 4);
    }
}

#[test]
fn a_project_that_cannot_be_read_says_why_once() {
    let mut editor = Editor::game();
    editor.folder.write("savewright.toml", "[csharp");
    editor.diagnostics(SCHEMA);
    editor.edit(&[("1 hp", "1 life")]);
    editor.diagnostics(SCHEMA);
    assert!(matches!(&editor.shown[..], [why] if why.contains("savewright.toml")));
}
