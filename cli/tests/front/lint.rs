use serde_json::json;

use super::{DUPLICATE_ID, Folder, SAVEWRIGHT, SCHEMA, VALID, run};

#[test]
fn a_draft_passes_unless_it_must_be_released() {
    let game = Folder::with(&[(SCHEMA, VALID)]);
    assert_eq!(game.savewright("lint --format json").exited(0).stdout, "");
    game.savewright("lint --released").exited(1).said("error[unreleased]");
}

#[test]
fn json_names_the_place_the_type_and_the_id() {
    let game = Folder::with(&[(SCHEMA, DUPLICATE_ID)]);
    let [found] = &game.savewright("lint --format json").exited(1).json_lines()[..] else {
        panic!()
    };
    let keys = ["code", "severity", "file", "line", "column", "type", "id"];
    let expected = json!(["id-duplicate", "error", SCHEMA, 3, 5, "Game", 1]);
    assert_eq!(json!(keys.map(|key| &found[key])), expected);
    assert_eq!(found["related"][0]["line"], 2);
    assert_eq!(found.get("version"), None);
}

fn workspace() -> Folder {
    Folder::with(&[
        ("Cargo.toml", "[workspace]\nmembers = ['crates/*']\nexclude = ['crates/old']"),
        ("crates/game/Cargo.toml", "[dependencies]\nprofile = { path = '../../profile' }"),
        ("crates/game/src/main.rs", ""),
        ("crates/game/schemas/game.saveschema", DUPLICATE_ID),
        ("crates/old/schemas/game.saveschema", DUPLICATE_ID),
        ("crates/tools/Cargo.toml", ""),
        ("profile/schemas/game.saveschema", DUPLICATE_ID),
    ])
}

#[test]
fn one_call_checks_every_member_of_a_workspace() {
    let found = workspace().savewright("lint --format json").exited(1).json_lines();
    let files: Vec<_> = found.iter().map(|each| &each["file"]).collect();
    assert_eq!(files, ["crates/game/schemas/game.saveschema", "profile/schemas/game.saveschema"]);
}

#[test]
fn a_call_from_inside_a_crate_checks_that_crate() {
    let workspace = workspace();
    let mut lint = workspace.command(SAVEWRIGHT, "lint --format json");
    let found = run(lint.current_dir(workspace.path("crates/game/src"))).exited(1).json_lines();
    assert_eq!(found.len(), 1);
}

#[test]
fn ci_formats_name_files_from_the_top_of_the_repository() {
    let repository =
        Folder::with(&[(".git/HEAD", ""), ("game/schemas/é 1.saveschema", DUPLICATE_ID)]);
    let github = repository.savewright("-C game lint --format github").exited(1).stdout;
    let head =
        "::error file=game/schemas/é 1.saveschema,line=3,col=5,endColumn=6,title=id-duplicate::";
    assert!(github.starts_with(head), "{github}");

    let log = repository.savewright("-C game lint --format sarif").exited(1).json_lines().remove(0);
    let (rules, result) =
        (&log["runs"][0]["tool"]["driver"]["rules"], &log["runs"][0]["results"][0]);
    let place = &result["locations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], "game/schemas/%C3%A9%201.saveschema");
    assert_eq!(place["region"]["startLine"], 3);
    assert_eq!(rules[result["ruleIndex"].as_u64().unwrap() as usize]["id"], "id-duplicate");
}

#[test]
fn sarif_is_a_whole_log_with_no_findings_too() {
    let game = Folder::with(&[(SCHEMA, VALID)]);
    let log = game.savewright("lint --format sarif").exited(0).json_lines().remove(0);
    assert_eq!((&log["version"], &log["runs"][0]["results"]), (&json!("2.1.0"), &json!([])));
    // GitHub requires these, and takes 1,024 characters of each.
    for rule in log["runs"][0]["tool"]["driver"]["rules"].as_array().unwrap() {
        for key in ["shortDescription", "fullDescription"] {
            let len = rule[key]["text"].as_str().unwrap().chars().count();
            assert!((1..=1024).contains(&len), "{key} of {}", rule["id"]);
        }
    }
}

#[cfg(unix)]
#[test]
fn names_and_strings_stay_text_in_every_format() {
    let name = "schemas/a,line=9\n::warning::%0A\x1b[2J.saveschema";
    let game = Folder::with(&[(name, "struct A { \"[a](b) {0} \u{9b}2J\" }")]);
    for format in ["human", "json", "github", "sarif"] {
        let ran = game.savewright(&format!("lint --format {format}")).exited(1);
        assert!(!(ran.stdout + &ran.stderr).contains(['\x1b', '\u{9b}']), "{format}");
    }
    let github = game.savewright("lint --format github").stdout;
    assert!(github.starts_with("::error file=schemas/a%2Cline=9%0A%3A%3Awarning%3A%3A%250A"));
    assert_eq!(github.lines().count(), 1);
    game.savewright("lint --format sarif").said("[a] (b) {{0}}");
}

#[test]
fn a_folder_with_no_save_is_not_released() {
    let game = Folder::with(&[(SCHEMA, "struct Hero { 1 name: string }")]);
    game.savewright("lint").exited(0);
    game.savewright("lint --released").exited(1).said("there is no `save`");
}

#[test]
fn json_and_sarif_give_a_fix_in_characters_and_with_the_line_ends_of_its_file() {
    let game = Folder::with(&[(SCHEMA, "save Game version 1 { 1 gold: u32  2 gems: u32 }")]);
    game.savewright("release").exited(0);
    game.write(SCHEMA, "\u{feff}/* é🎲 */ save Game version 1 { 1 gold: u32 }\r\n");
    let block = "\r\nmigration 1 -> 2 {\r\n    drop Game.gems\r\n}\r\n";

    let found = game.savewright("lint --format json").exited(1).json_lines();
    let [drop, raise] = [0, 1].map(|at| &found[at]["fixes"][0]);
    let edit = |line, column, end, text| json!([{ "file": SCHEMA, "line": line, "column": column, "end_line": line, "end_column": end, "text": text }]);
    assert_eq!((&drop["edits"], &drop["loses_data"]), (&edit(2, 1, 1, block), &json!(true)));
    assert_eq!((&raise["edits"], &raise["loses_data"]), (&edit(1, 28, 29, "2"), &json!(false)));
    assert_eq!(raise["title"], found[1]["help"][0]);

    let log = game.savewright("lint --format sarif").exited(1).json_lines().remove(0);
    let replacement = json!({
        "deletedRegion": { "startLine": 2, "startColumn": 1, "endLine": 2, "endColumn": 1 },
        "insertedContent": { "text": block },
    });
    let expected = json!({
        "description": { "text": "to throw it away: `migration 1 -> 2 {{ drop Game.gems }}`" },
        "artifactChanges": [{ "artifactLocation": { "uri": SCHEMA }, "replacements": [replacement] }],
        "properties": { "losesData": true },
    });
    assert_eq!(log["runs"][0]["results"][0]["fixes"][0], expected);
}
