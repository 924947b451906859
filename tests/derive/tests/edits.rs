//! What `scaffold` and `release` do to Rust.

use crate::package::{self, MANIFEST, codes, lint, release, scaffold};

const BARE: &str = r#"#[derive(Save)]
#[save(root, version = 1)]
pub struct Game {
    /// In coins.
    pub gold: u32,
    #[save(max_len = 9)]
    name: String,
    #[save(skip)]
    cache: Vec<usize>,
    #[save(id = 4)]
    tool: Tool,
}

#[derive(Save)]
enum Tool { Hand, Axe { edge: u8 }, Bow(u8), #[save(other)] Other(Unknown) }
"#;

#[test]
fn scaffold_numbers_every_member_and_touches_nothing_else() {
    let game = package::with(&[("src/lib.rs", &BARE.replace('\n', "\r\n"))]);
    scaffold(&game.path(""));
    let expected = BARE
        .replace("    pub gold", "    #[save(id = 5)]\n    pub gold")
        .replace("max_len", "id = 6, max_len")
        .replace(
            "Hand, Axe { edge",
            "#[save(id = 0)] Hand, #[save(id = 1)] Axe { #[save(id = 1)] edge",
        )
        .replace("Bow", "#[save(id = 2)] Bow");
    assert_eq!(game.read("src/lib.rs"), expected.replace('\n', "\r\n"));
    assert_eq!(lint(&game.path("")), "");
}

#[test]
fn scaffold_gives_no_retired_id_and_release_takes_the_block_away() {
    let game = package::with(&[("src/lib.rs", BARE)]);
    let dir = &game.path("");
    scaffold(dir);
    release(dir);
    game.replace("src/lib.rs", "    #[save(id = 6, max_len = 9)]\n    name: String,\n", "");
    let removed = game.read("src/lib.rs");
    insta::assert_snapshot!("removed_field", lint(dir));

    scaffold(dir);
    let block = "version = 2)]\n#[migration(1 -> 2 {\n    custom Game.name\n})]\n";
    assert_eq!(game.read("src/lib.rs"), removed.replace("version = 1)]\n", block));
    assert!(game.read("src/migrations/v1_to_v2.rs").contains("name: String"));

    game.replace("src/lib.rs", "custom Game.name", "drop Game.name // nobody read it");
    game.replace("src/lib.rs", "pub gold", "pub coins");
    std::fs::remove_file(game.path("src/migrations/v1_to_v2.rs")).unwrap();
    scaffold(dir);
    assert!(game.read("src/lib.rs").contains("read it\n    rename Game.gold -> coins\n})]"));
    release(dir);
    let released = removed.replace("version = 1", "version = 2").replace("pub gold", "pub coins");
    assert_eq!(game.read("src/lib.rs"), released);
    assert!(game.read("schemas/game.history").contains("nobody read it"));

    game.replace("src/lib.rs", "    tool: Tool,\n", "    tool: Tool,\n    day: u32,\n");
    scaffold(dir);
    assert!(game.read("src/lib.rs").contains("#[save(id = 7)]\n    day"));
    assert!(game.read("src/lib.rs").contains("version = 3"));
    game.replace("src/lib.rs", "id = 7", "id = 6");
    assert_eq!(codes(dir), ["id-reused"]);
    assert!(lint(dir).contains("take the next free ID: `id = 7`"));
}

#[test]
fn scaffold_skips_the_ids_of_a_type_that_is_renamed_in_the_same_step() {
    let game = package::with(&[("src/lib.rs", BARE)]);
    scaffold(&game.path(""));
    release(&game.path(""));
    game.replace("src/lib.rs", "#[save(id = 2)] Bow(u8)", "Drill");
    game.replace("src/lib.rs", "Tool", "Gear");
    scaffold(&game.path(""));
    assert!(game.read("src/lib.rs").contains("#[save(id = 3)] Drill"));
    assert_eq!(lint(&game.path("")), "");
}

#[test]
fn scaffold_gives_released_members_their_ids_back_when_a_schema_file_becomes_rust() {
    let schema = "save Game version 1 { 9 gold: u32  2 name: string @max_len(9)  4 tool: Tool }
        enum Tool { 3 Hand  1 Axe { 8 edge: u8 }  7 Bow(u8)  Other @other }";
    let game = package::with(&[("schemas/game.saveschema", schema)]);
    release(&game.path(""));
    std::fs::remove_file(game.path("schemas/game.saveschema")).unwrap();
    game.write("src/lib.rs", BARE);
    scaffold(&game.path(""));
    assert_eq!(lint(&game.path("")), "");
    assert!(game.read("src/lib.rs").contains("version = 1"));
}

#[test]
fn scaffold_gives_rusts_default_variant_the_lowest_id() {
    let game = package::with(&[("src/lib.rs", &BARE.replace("Bow(u8)", "#[default] Bow"))]);
    scaffold(&game.path(""));
    let source = game.read("src/lib.rs");
    for variant in ["#[save(id = 0)] Bow", "#[save(id = 1)] Hand", "#[save(id = 2)] Axe"] {
        assert!(source.contains(variant), "{source}");
    }
}

#[test]
fn what_scaffold_writes_has_the_condition_of_the_derive() {
    let conditional = |inside: &str| format!("#[cfg_attr(feature = \"saves\", {inside})]\n");
    let source = |version: u32, block: &str, id: &str, field: &str| {
        let head = conditional(&format!("derive(Save), save(root, version = {version})"));
        format!("{head}{block}struct Game {{\n{id}{field}: u32,\n}}\n")
    };
    let manifest = format!("{MANIFEST}[features]\nsaves = [\"savewright/derive\"]");
    let game =
        package::with(&[("Cargo.toml", &manifest), ("src/lib.rs", &source(1, "", "", "gold"))]);
    let (dir, id) = (&game.path(""), &conditional("save(id = 1)"));
    scaffold(dir);
    assert_eq!(game.read("src/lib.rs"), source(1, "", id, "gold"));
    release(dir);

    game.replace("src/lib.rs", "gold", "coins");
    scaffold(dir);
    let block = conditional("migration(1 -> 2 {\n    rename Game.gold -> coins\n})");
    assert_eq!(game.read("src/lib.rs"), source(2, &block, id, "coins"));

    game.write("src/lib.rs", source(2, &block.replace("saves", "other"), id, "coins"));
    assert!(codes(dir).contains(&"migration-invalid"), "{}", lint(dir));
    game.write("src/lib.rs", source(2, &block, id, "coins"));
    release(dir);
    assert_eq!(game.read("src/lib.rs"), source(2, "", id, "coins"));
}

#[test]
fn a_field_leaves_the_middle_of_a_tuple_once_the_others_have_ids_or_names() {
    let named = " { #[save(id = 1)] arrows: u8, #[save(id = 3)] reach: u8 }";
    let renames = ["rename Tool.Bow.1 -> arrows", "rename Tool.Bow.3 -> reach"];
    for (fields, renames) in
        [("(#[save(id = 1)] u8, #[save(id = 3)] u8)", &[][..]), (named, &renames)]
    {
        let game = package::with(&[("src/lib.rs", &BARE.replace("Bow(u8)", "Bow(u8, u8, u8)"))]);
        let dir = &game.path("");
        scaffold(dir);
        release(dir);
        game.replace("src/lib.rs", "(u8, u8, u8)", "(u8, #[save(skip)] u8, u8)");
        scaffold(dir);
        assert!(!game.read("src/lib.rs").contains("migration"), "a rule would be a guess");
        assert!(lint(dir).contains("`Tool.Bow` went from 3 to 2 fields"), "{}", lint(dir));

        game.replace("src/lib.rs", "(u8, #[save(skip)] u8, u8)", fields);
        scaffold(dir);
        let source = game.read("src/lib.rs");
        for rule in renames.iter().chain(&["custom Tool.Bow.2"]) {
            assert!(source.contains(rule), "{source}");
        }
        assert_eq!(lint(dir), "");
    }
}

#[test]
fn scaffold_numbers_a_new_field_in_a_tuple_that_has_ids() {
    let game = package::with(&[("src/lib.rs", &BARE.replace("Bow(u8)", "Bow(u8, u8)"))]);
    let dir = &game.path("");
    scaffold(dir);
    release(dir);
    game.replace("src/lib.rs", "(u8, u8)", "(#[save(id = 1)] u8, bool, #[save(id = 2)] u8)");
    scaffold(dir);
    release(dir);
    assert!(game.read("schemas/game.history").contains("Bow(1 u8, 3 bool, 2 u8)"));
    // JSON goes by position, so an older build would misread it.
    let roots = package::check(dir).1.checked.unwrap().roots;
    assert_eq!(roots[0].timeline.current().oldest_reader.major, 2);
}

#[test]
fn scaffold_skips_what_serde_skips() {
    let source = BARE.replace("#[save(skip)]", "#[serde(skip)]");
    let game = package::with(&[("src/lib.rs", &source)]);
    scaffold(&game.path(""));
    assert!(game.read("src/lib.rs").contains("#[serde(skip)]\n    #[save(skip)]\n    cache"));
    assert_eq!(lint(&game.path("")), "");
}

#[test]
fn each_fix_for_a_misuse_works() {
    let misuses = std::fs::read_dir("tests/ui/misuse").unwrap().map(|entry| entry.unwrap().path());
    let mut fixes = 0;
    for path in misuses.filter(|path| path.extension().is_some_and(|own| own == "rs")) {
        let game = package::with(&[("src/lib.rs", &std::fs::read_to_string(path).unwrap())]);
        fixes += crate::applying::assert_each_fix_works(&package::check(&game.path("")).0);
    }
    assert!(fixes >= 4, "{fixes}");
}
