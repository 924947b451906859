//! The text that a fix leaves. The other tests apply every fix that their inputs are offered.

use savewright_compiler::diagnostic::Help;
use savewright_compiler::edit;
use savewright_compiler::project::Project;

use super::{SCHEMA, Team};
use crate::applying::assert_each_fix_works;

const LIB: &str = "src/lib.rs";

impl Team {
    fn fixes(&self) -> Vec<Help> {
        self.check().diagnostics.iter().flat_map(|each| each.fixes()).cloned().collect()
    }

    /// Applies the first fix whose title has these words, and gives the bytes of the file.
    #[track_caller]
    fn fix(&mut self, words: &str) -> Vec<u8> {
        assert_each_fix_works(&self.project);
        let fix = self.fixes().into_iter().find(|fix| fix.text.contains(words));
        let fix = fix.unwrap_or_else(|| panic!("no \"{words}\" in {}", self.rendered()));
        let write = edit::apply(&self.project, fix.edits).remove(0);
        self.project.put(&write.path, &write.bytes);
        write.bytes
    }

    /// A package whose library is this text.
    fn deriving(source: &str) -> Self {
        let dir = tempfile::tempdir().unwrap();
        std::fs::create_dir(dir.path().join("src")).unwrap();
        std::fs::write(dir.path().join("Cargo.toml"), "[package]\nname = 'game'").unwrap();
        std::fs::write(dir.path().join(LIB), source).unwrap();
        Self { project: Project::read(dir.path()).unwrap() }
    }
}

/// The text before and after a fix, from one that has `«before|after»` in it.
fn sides(marked: &str) -> [String; 2] {
    [0, 1].map(|side| {
        let parts = marked.split(['«', '»']).enumerate();
        parts.map(|(at, part)| part.split('|').nth(at % 2 * side).unwrap()).collect()
    })
}

/// As an editor on Windows may save the text.
fn windows(text: &str) -> Vec<u8> {
    format!("\u{feff}// é 🎲\n{text}").replace('\n', "\r\n").into()
}

#[track_caller]
fn assert_fixes(team: &Team, path: &str, words: &str, marked: &str) {
    let [before, after] = sides(marked);
    assert_eq!(String::from_utf8(team.clone().put(path, &before).fix(words)).unwrap(), after);
    assert_eq!(team.clone().put(path, windows(&before)).fix(words), windows(&after), "{marked}");
}

#[test]
fn a_schema_file_gets_each_fix_in_its_own_syntax() {
    for (words, marked) in [
        ("did you mean", "struct Ä { 1 ü: «Strng|string» }"),
        ("did you mean", "«stuct|struct» A {}"),
        ("`list<T>`", "struct A { 1 a: «Vec|list»<u8> }"),
        ("free ID", "struct A { 1 ä: u8  «1|2» b: u8 }"),
        ("free ID", "struct A(1 u8, «|2 »u8)"),
        ("free ID", "flags F { 0 A  63 B  «63|1» C }"),
        ("one of the two", "struct A {\n    1 a: u8,\n«    1 a: u8,\n|»}"),
        ("one of the two", "struct A { 1 a: u8 @key« @key|» }"),
        ("default after", "struct A { 1 a: u8«| = 1» @range(1..) }"),
        ("starts as none", "struct A { 1 a: string?« = \"x\"|» @max_len(1) }"),
        ("`u8?`", "struct A { 1 a: u8«|?» @oneof(x) }"),
        ("`B @other`", "enum E { 0 A  «1 |»B @other }"),
        ("put a `;`", "newtype N = u8\n@wire(int)«|;»\nenum E { 0 A }"),
    ] {
        assert_fixes(&Team::default(), SCHEMA, words, marked);
    }
    let team = Team::after(&["save G version 1 { 1 a: u8  2 b: u8 }"]);
    let kept = "save G version 2 { 1 a: u8  2 b: u8  3 c: (u8, u8) }\nmigration 1 -> 2 ";
    for (words, marked) in [
        ("version 2", "save G version «1|2» { 1 a: u16  2 b: u8 }"),
        ("drop", "save G version 2 { 1 a: u8 }«|\n\nmigration 1 -> 2 {\n    drop G.b\n}\n»"),
        ("drop", "migration 1 -> 2 { drop G.a«|  drop G.b» } save G version 2 {}"),
        ("next free ID", "save G version 2 { 1 a: u8  «2|3» c: bool }"),
        ("restore", "save G version 2 { 1 a: u8  «2|3» new: u8  «3|2» b: u8 }"),
        ("remove this rule", &format!("{kept}{{ «drop G.a; |»custom G }}")),
        ("remove this rule", &format!("{kept}{{\n«    clamp G.a\n|»}}")),
        ("parts defaults", &format!("{kept}{{« fill G.c = [1]|» }}")),
    ] {
        assert_fixes(&team, SCHEMA, words, marked);
    }
}

#[test]
fn a_derived_type_gets_each_fix_as_rust() {
    let game = |version: &str, block: &str, fields: &str| {
        format!(
            "#[derive(Save)]\n#[save(root, version = {version})]{block}\nstruct G {{\n{fields}\n}}"
        )
    };
    let first = "    #[save(id = 1)] ä: u8,";
    let mut team = Team::deriving(&game("1", "", first));
    team.release();
    let adding = |fields: &str| game("2", "", &format!("{first}\n{fields}"));
    let mob = "}\n#[derive(Save)] struct Mob { #[save(id = 1, key)] id: u8";
    for (words, marked) in [
        ("`version = 2`", game("«1|2»", "", "#[save(id = 1)] ä: u16")),
        ("drop", game("2", "«|\n#[migration(1 -> 2 {\n    drop G.ä\n})]»", "")),
        ("`id = 2`", game("2", "", "#[save(id = «1|2»)] b: bool")),
        ("remove this rule", game("2", "\n#[migration(1 -> 2 {« drop G.ä|» })]", first)),
        ("free ID", adding("«|    #[save(id = 2)]\n»    b: u8")),
        ("did you mean", adding("#[save(id = 2, «rnage|range» = 0..9)] b: u8")),
        ("did you mean", adding(&format!("#[save(id = 2)] b: Vec<self::«Mbo|Mob»> {mob}"))),
        ("default = 1", adding("#[save(«|default = 1, »id = 2, range = 1..9)] b: u8")),
        ("starts as none", adding("#[save(id = 2«, default = [1]|»)] b: Option<u16>")),
        ("remove it", adding("#[save(«id = 2, |»skip)] b: u8")),
        ("optional", adding(&format!("#[save(id = 2)] b: «|Option<»Ref<Mob>«|>» {mob}"))),
    ] {
        assert_fixes(&team, LIB, words, &marked);
    }
    let conditional = "#[cfg_attr(unix, derive(Save), save(root, version = 2))]\n\
                       struct G { #[cfg_attr(unix, save(id = 1))] ä: u8, «|#[cfg_attr(unix, save(id = 2))] »b: u8 }";
    assert_fixes(&team, LIB, "free ID", conditional);
}

#[test]
fn the_rules_that_lose_data_are_marked() {
    let mut team =
        Team::after(&["save G version 1 { 1 a: u8  2 b: u8  3 e: E }  enum E { 0 A  1 B }"]);
    team.edit("save G version 2 { 2 b: u8 @range(0..9)  3 e: E }  enum E { 0 A }");
    let rules = team
        .fixes()
        .into_iter()
        .map(|fix| (fix.text.split(['{', '}']).nth(1).unwrap().trim().to_owned(), fix.loses_data));
    let expected = [
        ("drop G.a", true),
        ("custom G.a", false),
        ("clamp G.b", true),
        ("convert G.b", false),
        ("replace E.B -> A", true),
        ("convert E.B", false),
    ];
    assert_eq!(Vec::from_iter(rules), expected.map(|(rule, loses)| (rule.to_owned(), loses)));
}

#[test]
fn no_edit_makes_a_choice_that_could_lose_a_value() {
    let team = Team::after(&["save G version 1 { 1 a: u8  2 t: T }  struct T(u8, u8)"]);
    let changed = |fields: &str, tuple: &str, rules: &str| {
        format!(
            "save G version 2 {{ {fields}  2 t: T }}  struct T({tuple})  migration 1 -> 2 {{ {rules} }}"
        )
    };
    for (schema, words) in [
        (changed("3 b: u8", "u8, u8", "drop G.a  move G.a -> G.b"), "two rules"),
        (changed("3 b: u8", "u8, u8", "move G.a -> G.b  fill G.b = 1"), "another rule"),
        (changed("1 a: u8", "u8, u8, 3 u8", ""), "its old ID"),
    ] {
        let mut team = team.clone();
        team.edit(&schema);
        assert!(team.rendered().contains(words), "{}", team.rendered());
        assert_eq!(team.fixes(), [], "{schema}");
    }
    // Versions 2 and 3 may be releases that the history has lost.
    let fixes = team.clone().edit("save G version 4 { 1 a: u8  2 t: T }  struct T(u8, u8)").fixes();
    assert_eq!(Vec::from_iter(fixes.iter().map(|fix| fix.loses_data)), [true]);
}

#[test]
fn one_fix_adds_all_missing_ids_so_that_the_default_variant_gets_the_lowest() {
    let root = "#[derive(Save)] #[save(root, version = 1)] struct G { #[save(id = 1)] e: E }";
    let variants = "«|#[save(id = 1)] »A, #[default] «|#[save(id = 0)] »B";
    let marked = format!("{root}\n#[derive(Save, Default)] enum E {{ {variants} }}");
    assert_fixes(&Team::deriving(root), LIB, "`A` a free ID", &marked);
}

#[test]
fn a_shared_type_is_fixed_in_the_file_of_each_root_with_an_id_that_all_have_free() {
    let (other, shared) = ("schemas/other.saveschema", "schemas/shared.saveschema");
    let mut team = Team::default();
    team.put(shared, "struct S { 1 a: u8  2 b: u8 }").edit("save G version 1 { 1 s: S }").release();
    team.put(shared, "struct S { 1 a: u8 }");
    team.edit("save G version 2 { 1 s: S }  migration 1 -> 2 { drop S.b }").release();
    team.put(other, "save H version 1 { 1 s: S }").release();

    team.put(shared, "struct S { 1 c: bool }");
    assert_eq!(team.fix("next free ID"), b"struct S { 3 c: bool }");
    for words in ["G version 3", "H version 2", "G 2 -> 3 { drop", "H 1 -> 2 { drop"] {
        team.fix(words);
    }
    assert!(team.text(other).ends_with("\nmigration H 1 -> 2 {\n    drop S.a\n}\n"));
    assert_eq!(team.rendered(), "");
}

#[test]
fn a_member_is_never_offered_the_id_that_it_has() {
    let types = "struct A { 1 x: u8 }  struct B { 1 y: bool }";
    let mut team = Team::after(&[&format!("save G version 1 {{ 1 a: A  2 b: B }}  {types}")]);
    // The bad ID hides `B`, so the two names are not swapped after all.
    team.edit(
        "save G version 2 { 1 a: A  0 b: B }  struct B { 1 x: u8 }  struct A { 1 y: bool }
        migration 1 -> 2 { rename A -> B  rename B -> A }",
    );
    team.fix("take the next free ID: `2 y: bool`");
}
