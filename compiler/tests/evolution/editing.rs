//! What `scaffold` and `release` do to sources.

use savewright_compiler::edit;

use savewright_model::StepId;

use super::{SCHEMA, Team};

const STEP: &str = "src/migrations/v1_to_v2.rs";
const FIRST: &str = "save G version 1 { 1 a: u8  2 b: u8  3 c: u8 }\n";

#[test]
fn a_stub_stands_in_the_way_of_its_release_until_it_is_filled_in() {
    let mut team = Team::after(&["save Game version 1 { 1 hp: f32 }"]);
    team.edit("save Game version 1 { 1 hp: u32 }").scaffold();
    let left = |team: &Team, is_chosen: bool| {
        let errors = edit::unfinished_hooks(&team.project, &team.check(), |_| is_chosen);
        Vec::from_iter(errors.iter().map(|each| team.project.sources[each.span].to_owned()))
    };
    let (file, stub) = (team.text(STEP).to_owned(), left(&team, true).remove(0));
    assert_eq!(stub, "compile_error!(\"write the hook for `convert Game.hp`\")");
    assert!(left(&team, false).is_empty());
    assert_eq!(left(team.put(STEP, file.replace(&stub, "Ok(todo!())")), true), ["todo!()"]);
    let unwritten = file.replace(&stub, "unimplemented!()");
    assert_eq!(left(team.put(STEP, unwritten), true), ["unimplemented!()"]);
    let filled = file.replace(&stub, "// No todo!() is left.\nOk(old as u32)");
    assert!(left(team.put(STEP, filled), true).is_empty());
}

#[test]
fn scaffold_declares_every_change_and_loses_nothing() {
    let mut team = Team::after(&["
        save G version 1 { 1 hp: u8  2 mana: u8  3 level: u8  4 pet: Pet  5 e: E }
        struct Pet { 1 collar: Collar  2 age: u32 }  struct Collar { 1 n: u8 }  enum E { 0 A  1 B }"]);
    let changed = "\
save G version 1 { 1 health: u8  3 level: u8 @range(0..=9)  4 pet: Pal  5 e: E } // kept
struct Pal { 1 collar: Tag  2 age: u8 }  struct Tag { 1 n: u8 }  enum E { 0 A }";
    team.edit(changed).scaffold();
    let block = "
migration 1 -> 2 {
    rename G.hp -> health
    rename Pet -> Pal
    rename Collar -> Tag
    convert E.B
    convert G.level
    convert Pet.age
    custom G.mana
}
";
    assert_eq!(team.text(SCHEMA), changed.replace("version 1", "version 2") + "\n" + block);
    assert_eq!(team.codes(), "");
    assert_eq!(team.scaffold(), [""; 0]);
}

#[test]
fn scaffold_picks_adapt_where_it_is_sound_and_never_clamp() {
    let mut team = Team::after(&["
        save G version 1 { 1 a: u8?  2 pet: Pet?  3 c: u16  4 d: set<u8?> }  struct Pet { 1 n: u8 }"]);
    let changed = "save G version 2 { 1 a: u8  2 pet: list<Pal>  3 c: u8  4 d: set<u8> }  struct Pal { 1 n: u8 }";
    team.edit(changed).scaffold();
    let rules = ["rename Pet -> Pal", "adapt G.a", "adapt G.pet", "convert G.c", "convert G.d"];
    let block = format!("migration 1 -> 2 {{\n    {}\n}}\n", rules.join("\n    "));
    assert_eq!(team.text(SCHEMA), format!("{changed}\n\n{block}"));
}

#[test]
fn scaffold_extends_a_block_in_its_own_layout() {
    for (block, expected) in [
        ("{ drop G.b }", "{ drop G.b  custom G.c }"),
        ("{\n\tdrop G.b // why\n}", "{\n\tdrop G.b // why\n\tcustom G.c\n}"),
        ("{}", "{\n    custom G.b\n    custom G.c\n}"),
    ] {
        let schema = |block| format!("migration 1 -> 2 {block}\nsave G version 2 {{ 1 a: u8 }}");
        let mut team = Team::after(&[FIRST]);
        team.edit(&schema(block)).scaffold();
        assert_eq!(team.text(SCHEMA), schema(expected));
    }
}

#[test]
fn scaffold_leaves_alone_what_no_rule_can_answer() {
    for schema in
        [FIRST, "save G version 2 { 1 a: u8  2 b: u8  4 c: u8 }", "save G version 1 { 1 a: X }"]
    {
        assert_eq!(Team::after(&[FIRST]).edit(schema).scaffold(), [""; 0], "{schema}");
    }
}

#[test]
fn scaffold_leaves_out_a_rule_that_contradicts_a_written_one() {
    let mut team = Team::after(&["save G version 1 { 1 n: N  2 b: u8 }  newtype N = u8"]);
    let schema = |rules| {
        format!("save G version 2 {{ 1 n: N }}  newtype N = string  migration 1 -> 2 {{ {rules} }}")
    };
    team.edit(&schema("custom N")).scaffold();
    assert_eq!(team.text(SCHEMA), schema("custom N  custom G.b"));
    assert_eq!(team.codes(), "hook-missing type-changed");
}

#[test]
fn scaffold_keeps_the_encoding_and_the_line_ends() {
    let encode = |text: &str| -> Vec<u8> {
        let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    let mut team = Team::after(&[FIRST]);
    team.put(SCHEMA, encode("// é\nsave G version 1 { 1 a: u8  2 b: u8 }\n"));
    let expected =
        "// é\nsave G version 2 { 1 a: u8  2 b: u8 }\n\nmigration 1 -> 2 {\n    custom G.c\n}\n";
    assert_eq!(edit::scaffold(team.project, &[]).writes[0].bytes, encode(expected));
}

#[test]
fn scaffold_adds_a_stub_and_keeps_every_line_of_code() {
    let mut team = Team::after(&[FIRST]);
    team.edit("save G version 1 { 1 a: string  2 b: u8  3 c: u8 }").scaffold();
    let own = team.text(STEP).replace("compile_error!", "/* } é */ mine!") + "\nfn g_b() {}\n";
    let schema = team.text(SCHEMA).replace("b: u8", "b: bool");
    team.put(STEP, &own).edit(&schema).scaffold();
    assert_eq!(team.codes(), "");
    let mut lines = team.text(STEP).lines();
    assert!(own.lines().all(|line| lines.any(|kept| kept == line)));
    let file = syn::parse_file(team.text(STEP)).unwrap();
    let methods = file.items.iter().filter_map(|item| match item {
        syn::Item::Impl(block) => Some(block.items.len()),
        _ => None,
    });
    assert_eq!(Vec::from_iter(methods), [2]);
}

#[test]
fn a_released_step_file_stays_where_it_is_when_a_second_root_arrives() {
    let second = "save G version 2 { 1 a: u8  2 b: u8 }\n";
    let mut team = Team::after(&[FIRST, &format!("{second}migration 1 -> 2 {{ custom G.c }}")]);
    team.edit(&format!("{second}save UserPrefs version 1 {{ 1 a: u8 }}")).release();
    team.edit(&format!("{second}save UserPrefs version 1 {{}}")).scaffold();
    assert!(team.text(SCHEMA).contains("migration UserPrefs 1 -> 2 {"));
    let roots = team.release().check().checked.unwrap().roots;
    assert!(roots[0].hook_files[&StepId::after(1.into())].ends_with(STEP));
    assert!(
        roots[1].hook_files[&StepId::after(1.into())]
            .ends_with("src/migrations/user_prefs/v1_to_v2.rs")
    );
}

#[test]
fn release_removes_the_block_and_nothing_else() {
    let (save, block) =
        ("save G version 2 { 1 a: u8  2 b: u8 }", "migration 1 -> 2 {\n  drop G.c\n}");
    for (before, after) in [
        ("S\n\nB\n", "S\n"),
        ("B\n\nS", "S"),
        ("S\n\n  B\n\n// end\n", "S\n\n// end\n"),
        ("S B // end", "S  // end"),
        ("S\n\nB\n\nmigration 1 -> 2 {}\n", "S\n\n"),
    ] {
        let mut team = Team::after(&[FIRST]);
        team.edit(&before.replace('S', save).replace('B', block)).release();
        assert_eq!(team.text(SCHEMA), after.replace('S', save), "{before}");
    }
}

#[test]
fn scaffold_asks_for_a_look_at_each_rename_that_it_guessed() {
    let summary = Team::after(&[FIRST]).edit(&FIRST.replace("1 a:", "1 z:")).scaffold();
    assert!(summary.last().unwrap().starts_with("Check each `rename`"), "{summary:?}");
    let summary = Team::after(&[FIRST]).edit(&FIRST.replace("1 a: u8", "")).scaffold();
    assert!(!summary.concat().contains("rename"), "{summary:?}");
}
