//! What the scan follows, and what it refuses.

use savewright_compiler::print::Printer;

use crate::package::{self, MANIFEST, codes, lint};

/// A root with one field of this type.
fn root(ty: &str) -> String {
    format!(
        "#[derive(Save)]\n#[save(root, version = 1)]\nstruct Game {{\n    #[save(id = 1)]\n    field: {ty},\n}}\n"
    )
}

/// The names of the types that the root reaches, and the type of its field.
#[track_caller]
fn found(dir: &std::path::Path) -> (Vec<String>, String) {
    let checked = package::check(dir).1.checked.unwrap_or_else(|| panic!("{}", lint(dir)));
    let schema = &checked.roots[0].timeline.current().schema;
    (
        schema.types.iter().map(|(name, _)| name.into()).collect(),
        schema.sections()[0].ty.to_string(),
    )
}

#[test]
fn modules_imports_aliases_and_constants_are_followed() {
    let lib = r#"
        mod a; mod inline { #[path = "odd name.rs"] pub mod b; }
        #[path = "../elsewhere/c.rs"] mod c;
        use a::prelude::*; use inline::b::{self, Two as Second};
        const N: usize = c::HALF * 2;
        type Pairs<V, K = u8> = std::collections::HashMap<K, (V, V)>;
    "#;
    let package = package::with(&[
        (
            "src/lib.rs",
            &(root("(One, Second, b::Two, [c::d::Three; N], Pairs<Vec<u8>>, Vec3)") + lib),
        ),
        (
            "src/a.rs",
            "mod deep; pub mod prelude { pub use super::deep::*; pub use glam::*; pub use crate::a::*; }",
        ),
        (
            "src/a/deep/mod.rs",
            "#[derive(savewright::Save)] pub struct One; #[derive(Save)] struct Vec3;",
        ),
        (
            "src/inline/odd name.rs",
            "#[cfg_attr(feature = \"x\", derive(Save), save(name = \"Deux\"))] pub struct Two;",
        ),
        ("elsewhere/c.rs", "pub const HALF: usize = 1 << 2; pub mod d;"),
        ("elsewhere/d.rs", "\u{feff}#![allow(unused)]\r\n#[derive(Save)]\r\npub struct Three;\r\n"),
    ]);
    let (names, ty) = found(&package.path(""));
    assert_eq!(names, ["Deux", "Game", "One", "Three"]);
    assert_eq!(ty, "(One, Deux, Deux, [Three; 8], map<u8, (bytes, bytes)>, vec3)");
}

#[test]
fn path_dependencies_are_followed_through_the_workspace_and_through_renames() {
    let game = format!("{MANIFEST}[dependencies]\nmy-items.workspace = true\n");
    let package = package::with(&[
        ("Cargo.toml", "[workspace.dependencies]\nmy-items = { path = \"crates/items\" }"),
        ("game/Cargo.toml", &game),
        ("game/src/lib.rs", "pub use my_items::Item;"),
        ("game/src/bin/tool.rs", &root("game::Item")),
        (
            "crates/items/Cargo.toml",
            "package.name = \"my-items\"\ndependencies.base = { package = \"b\", path = \"../b\" }",
        ),
        ("crates/items/src/lib.rs", "#[derive(Save)] pub struct Item(::base::Id);"),
        ("crates/b/Cargo.toml", "package.name = \"b\"\nlib.path = \"b.rs\""),
        ("crates/b/b.rs", "#[derive(Save)] pub struct Id(u8);"),
    ]);
    assert_eq!(found(&package.path("game")).0, ["Game", "Id", "Item"]);
}

#[test]
fn named_binaries_platform_dependencies_and_a_named_workspace_are_followed() {
    let game = r#"
        package = { name = "game", workspace = "../all", build = false }
        dependencies.savewright.workspace = true
        target.'cfg(unix)'.dependencies.items.workspace = true
        [[bin]]
        name = "play"
        path = "play.rs"
    "#;
    let workspace = r#"
        [workspace.dependencies]
        savewright = { version = "0.1", features = ["derive"] }
        items.path = "../items"
    "#;
    // No search for `#[save(` finds this spelling, so only the inherited feature starts the scan.
    let play = root("things::Item").replace("#[save(", "#[save (").replace("root, ", "root,");
    let package = package::with(&[
        ("all/Cargo.toml", workspace),
        ("game/Cargo.toml", game),
        ("game/build.rs", ""),
        ("game/play.rs", &play),
        ("items/Cargo.toml", "package.name = \"items\"\nlib.name = \"things\""),
        ("items/src/lib.rs", "#[derive(Save)] pub struct Item(u8);"),
    ]);
    assert_eq!(found(&package.path("game")).0, ["Game", "Item"]);
    assert!(package::check(&package.path("game")).0.derives_without_build_script());
}

#[test]
fn only_declarations_count_and_only_those_that_the_root_reaches() {
    let noise = r###"
        /* /* #[derive(Save)] struct Pet; */ } */
        fn broken<'a>(c: char) { let = '}'; let b = b'\''; r#"} #[derive(Save)] struct Pet; "}"#; "\"}" }
        const fn size() -> usize { 1 }
        static NAMES: Names = Names { all: &[] };
        #[cfg(test)] #[derive(Save)] struct Pet(u64);
        #[cfg(all(test, unix))] #[derive(Save)] struct Pet(u32);
        #[cfg(all(not(unix), test))] #[derive(Save)] struct Pet(u16);
        mod other { #[derive(Save)] pub struct Pet(String); }
        #[derive(Save)] struct Pet(u8);
    "###;
    let package = package::with(&[("src/main.rs", &(noise.to_owned() + &root("Pet")))]);
    let checked = package::check(&package.path("")).1.checked.unwrap();
    let pet = Printer::new(&checked.types).declaration("Pet", checked.types.get("Pet").unwrap());
    assert_eq!(pet.trim(), "newtype Pet = u8");
}

/// The declaration of a type, in the schema language and on one line.
#[track_caller]
fn declaration(source: &str, name: &str) -> String {
    let package = package::with(&[("src/lib.rs", &(root(name) + source))]);
    let dir = package.path("");
    let types = package::check(&dir).1.checked.unwrap_or_else(|| panic!("{}", lint(&dir))).types;
    let text = Printer::new(&types).declaration(name, types.get(name).unwrap());
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn sixty_four_shifts_are_not_taken_for_nesting() {
    let all = |each: fn(u32) -> String| (0..64).map(each).collect::<String>();
    let members = all(|bit| format!("{bit} B{bit} "));
    let flags = all(|bit| format!("const B{bit} = 1 << {bit};"));
    let flags = format!("bitflags! {{ #[derive(Save)] struct Wide: u64 {{ {flags} }} }}");
    assert_eq!(declaration(&flags, "Wide"), format!("flags Wide {{ {members}}}"));
    let variants = all(|bit| format!("#[save(id = {bit})] B{bit} = 1 << {bit},"));
    let variants = format!("#[derive(Save)] enum Wide {{ {variants} }}");
    assert_eq!(declaration(&variants, "Wide"), format!("enum Wide {{ {members}}}"));
}

#[test]
fn a_flag_may_be_computed_from_others() {
    let source = "bitflags! { #[derive(Save)] struct Status: u8 {
        const BOTH = Self::WET.bits() | Self::LIT.bits();
        const WET = 0b10;
        const LIT = Self::WET.bits() << 1;
        const DAMP = Self::BOTH.bits() & !Self::LIT.bits();
        const ALL = u8::MAX;
        const _ = !0;
    } }";
    assert_eq!(declaration(source, "Status"), "flags Status { 1 WET 2 LIT }");
}

#[test]
fn a_flag_may_be_a_constant_and_a_combination_may_be_long() {
    let source = format!(
        "const SHIFT: u32 = 7 % 4; mod bits {{ pub const MAX: u8 = 1; }}
        bitflags! {{ #[derive(Save)] struct Status: u8 {{
            const WET = 1 << SHIFT as u8;
            const LIT = bits::MAX;
            const BOTH = Self::WET.union(Self::LIT).bits();
            const DRY = Self::BOTH.difference(Self::WET).bits() << 1;
            const LONG = {};
        }} }}",
        ["Self::WET.bits() | Self::LIT.bits()"; 32].join(" | ")
    );
    assert_eq!(declaration(&source, "Status"), "flags Status { 0 LIT 1 DRY 3 WET }");
}

#[test]
fn a_root_behind_a_feature_is_found() {
    let feature = format!("{MANIFEST}[features]\nsaves = [\"savewright/derive\"]");
    for (manifest, root) in [(MANIFEST, "root, version = 1"), (&feature, "version = 1, root")] {
        let source = format!(
            "#[cfg_attr(feature = \"saves\", derive(Save), save({root}))]
            struct Game {{ #[cfg_attr(feature = \"saves\", save(id = 1))] gold: u32 }}"
        );
        let package = package::with(&[("Cargo.toml", manifest), ("src/lib.rs", &source)]);
        assert_eq!(found(&package.path("")), (vec!["Game".into()], "u32".into()));
    }
}

#[test]
fn a_cut_off_source_never_stops_the_scan_with_a_panic() {
    let source = include_str!("../src/game/values.rs").to_owned() + "'é' r#\"é\"# /* é */ '\\é";
    let package =
        package::with(&[("src/main.rs", &(root("(Status, a::Status)") + "mod a; use a::*;"))]);
    for (end, _) in source
        .char_indices()
        .rev()
        .enumerate()
        .filter(|(n, _)| *n < 24 || n % 13 == 0)
        .map(|each| each.1)
    {
        package.write("src/a.rs", &source[..end]);
        let is_whole = source[..end].contains("Self::LIT.bits();\n    }\n}");
        let is_missing = !source[..end].contains("struct Status");
        let is_clean = lint(&package.path("")).is_empty();
        assert!(if is_whole { is_clean } else { !is_missing || !is_clean }, "cut at {end}");
    }
}

#[test]
fn endless_and_huge_types_end_in_an_error() {
    let doubling =
        "type A<T> = (T, T); type B<T> = A<A<A<T>>>; type C = B<B<B<B<B<B<B<B<B<u8>>>>>>>>>;";
    let nested = |depth| "Vec<".repeat(depth) + "u8" + &">".repeat(depth);
    let arrays = format!("type A = {}A{};", "[".repeat(30), "; 1]".repeat(30));
    let deep_at_the_end = format!("type A = Vec<(B, A)>; type B = {};", nested(35));
    for (ty, rest, code) in [
        ("A", "type A = Vec<B>; type B = Vec<A>;", "limit"),
        ("C", doubling, "limit"),
        ("[u8; N]", "const N: usize = N + 1;", "limit"),
        (
            "A",
            "use self::B as A; use self::A as B; #[path = \"lib.rs\"] mod again;",
            "unknown-type",
        ),
        ("A", &arrays, "limit"),
        ("A", &deep_at_the_end, "limit"),
        (&nested(62), "", "syntax"),
        (&nested(5000), "", "syntax"),
        (&("fn() -> ".repeat(5000) + "u8"), "", "syntax"),
    ] {
        let package = package::with(&[("src/lib.rs", &(root(ty) + rest))]);
        assert_eq!(codes(&package.path("")), [code], "{rest}");
    }
}

#[test]
fn what_the_scan_cannot_read_is_refused_by_name() {
    let pet = "#[derive(Save)]\npub struct Pet;\n";
    let both = format!("mod a {{\n{pet}}}\nmod b {{\n{pet}}}\n");
    let mut report = String::new();
    for (title, ty, rest) in [
        ("a macro's type", "Pet", "pets!(Pet);"),
        ("a macro as a type", "pet!()", ""),
        ("an associated type", "Id", "type Id = <Pet as Keyed>::Key;"),
        ("a reference behind an alias", "Vec<Word>", "type Word = &'static str;"),
        ("a computed length", "[u8; size_of::<u32>()]", ""),
        ("no derive", "Pet", "struct Pet;"),
        ("two for cfg", "Id", "#[cfg(unix)]\ntype Id = u32;\n#[cfg(windows)]\ntype Id = u64;"),
        ("two for path", "os::Pet", "#[cfg_attr(unix, path = \"unix.rs\")]\nmod os;"),
        ("two with one name", "(a::Pet, b::Pet)", &both),
        (
            "a field under cfg",
            "Pet",
            "#[derive(Save)]\nstruct Pet {\n    #[cfg(unix)]\n    #[save(id = 1)]\n    age: u8,\n}",
        ),
        (
            "a computed flag",
            "Keys",
            "bitflags! {\n    #[derive(Save)]\n    struct Keys: u8 {\n        const UP = bit(0);\n    }\n}",
        ),
        (
            "a flag under cfg",
            "Keys",
            "bitflags! {\n    #[derive(Save)]\n    struct Keys: u8 {\n        #[cfg(unix)]\n        const UP = 1;\n    }\n}",
        ),
        (
            "a migration under cfg",
            "u8",
            "#[derive(Save)]\n#[save(root, version = 1)]\n#[cfg_attr(unix, migration(1 -> 2 {}))]\nstruct Other {}",
        ),
        ("a default out of range", "Age", "#[derive(Save)]\nstruct Age(#[save(range = 1..)] u8);"),
    ] {
        let package = package::with(&[
            ("src/lib.rs", &(root(ty) + rest)),
            ("src/os.rs", pet),
            ("src/unix.rs", pet),
        ]);
        report += &format!("== {title}\n{}\n\n", lint(&package.path("")));
    }
    let schema = ("schemas/game.saveschema", "save Game version 1 { 1 pet: Pet }");
    let package = package::with(&[
        schema,
        ("src/lib.rs", "#[derive(Save)]\nstruct Pet {\n    #[save(id = 1)]\n    age: u8,\n}"),
    ]);
    report += &format!("== a schema file that holds a derived type\n{}\n", lint(&package.path("")));
    insta::assert_snapshot!(report);
}
