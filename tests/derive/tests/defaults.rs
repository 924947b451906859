//! Rust that says otherwise than the schema: `Default`, serde's attributes, and enums behind `as`.

use savewright_tests::Scratch;

use crate::package::{self, codes, lint, release};

fn game(version: u32, fields: &str, rest: &str) -> String {
    format!(
        "#[derive(Save)]\n#[save(root, version = {version})]\nstruct Game {{\n    \
         #[save(id = 1)] day: u32,\n    {fields}\n}}\n{rest}\n"
    )
}

fn first_draft(fields: &str, rest: &str) -> Scratch {
    package::with(&[("src/lib.rs", &game(1, fields, rest))])
}

/// A draft of version 2 that adds these fields.
fn adding(fields: &str, rest: &str) -> Scratch {
    let package = first_draft("", "");
    release(&package.path(""));
    package.write("src/lib.rs", game(2, fields, rest));
    package
}

/// A `Default` for the root, which gives `new` this value.
fn default(value: &str) -> String {
    format!(
        "impl Default for Game {{\n    fn default() -> Self {{ Self {{ day: 1, new: {value} }} }}\n}}\n"
    )
}

/// The package has one error, which has this help.
#[track_caller]
fn assert_asks(package: &Scratch, help: &str) {
    let (dir, source) = (package.path(""), package.read("src/lib.rs"));
    assert!(codes(&dir).len() == 1 && lint(&dir).contains(help), "{source}\n{}", lint(&dir));
}

const MODE: &str = "#[derive(Save, Default)]\nenum Mode { #[save(id = 0)] Easy, #[default] #[save(id = 1)] Hard }\n";
const AUDIO: &str = "#[derive(Save)]\nstruct Audio { #[save(id = 1)] volume: f32 }\n\
    impl std::default::Default for Audio { fn default() -> Self { Self::new() } }\n\
    impl Audio { const fn new() -> Audio { Audio { volume: LOUD } } }\nconst LOUD: f32 = 0.8;\n";

#[test]
fn an_added_field_is_asked_for_the_default_that_rust_gives_it() {
    let level = "#[derive(Save)] struct Level(u8); impl Default for Level { fn default() -> Self { Self(1) } }";
    let hints = "#[derive(Save)] #[save(flags)] struct Hints { #[save(id = 0)] map: bool }
        impl Default for Hints { fn default() -> Self { Self { map: true } } }";
    for (ty, rest, value) in [
        ("f32", default("0.8"), "0.8"),
        ("String", default("\"Ann\".to_string()"), "\"Ann\""),
        ("u8", default("lives()") + "fn lives() -> u8 { 3 }", "3"),
        ("Mode", MODE.into(), "Hard"),
        ("Level", level.into(), "1"),
        ("Hints", hints.into(), "[map]"),
        ("glam::Quat", String::new(), "[0.0, 0.0, 0.0, 1.0]"),
        ("glam::Quat", default("Quat::IDENTITY"), "[0.0, 0.0, 0.0, 1.0]"),
    ] {
        let package = adding(&format!("#[save(id = 2)] new: {ty}"), &rest);
        assert_asks(&package, &format!("`#[save(default = {value})]`"));
        package.replace("src/lib.rs", "id = 2", &format!("id = 2, default = {value}"));
        assert_eq!(lint(&package.path("")), "");
    }
}

#[test]
fn an_added_struct_is_held_to_its_own_default_unless_old_saves_get_none_of_it() {
    for ty in ["Audio", "Box<Audio>", "[Audio; 2]", "(u8, Audio)"] {
        assert_asks(&adding(&format!("#[save(id = 2)] new: {ty}"), AUDIO), "default = 0.8");
    }
    for ty in ["Option<Audio>", "Vec<Audio>"] {
        assert_eq!(lint(&adding(&format!("#[save(id = 2)] new: {ty}"), AUDIO).path("")), "");
    }
}

#[test]
fn a_default_in_another_module_is_found() {
    let package = adding("#[save(id = 2)] new: f32", "mod start;");
    package.write("src/start.rs", "use crate::Game;\n".to_owned() + &default("0.8"));
    assert_asks(&package, "default = 0.8");
}

#[test]
fn a_default_that_agrees_with_the_schema_needs_nothing() {
    for (ty, value) in [
        ("u8", "0"),
        ("bool", "Default::default()"),
        ("String", "String::new()"),
        ("Vec<u16>", "vec![]"),
        ("Option<u8>", "None"),
        ("glam::Vec3", "Vec3::ZERO"),
        ("Mode", "Mode::Easy"),
    ] {
        let package = adding(&format!("#[save(id = 2)] new: {ty}"), &(default(value) + MODE));
        assert_eq!(lint(&package.path("")), "", "{value}");
    }
}

#[test]
fn a_default_that_cannot_be_worked_out_needs_a_word_or_a_hook() {
    for (field, rest) in [
        ("#[save(id = 2)] new: u64", default("rand::random()")),
        ("#[save(id = 2)] new: Vec<u16>", default("vec![1]")),
        ("#[save(id = 2)] new: Option<u8>", default("Some(0)")),
        ("#[save(id = 2)] new: u8", default("ring()") + "fn ring() -> u8 { ring() }"),
        ("#[save(id = 2)] #[default = 3] new: u8", String::new()),
        ("#[save(id = 2)] #[educe(Default = 3)] new: u8", String::new()),
        ("#[save(id = 2, as = u8)] new: std::num::NonZeroU8", String::new()),
    ] {
        let package = adding(field, &rest);
        assert_asks(&package, "write `#[save(default)]`");
        package.replace(
            "src/lib.rs",
            "version = 2)]",
            "version = 2)] #[migration(1 -> 2 { custom Game })]",
        );
        assert_eq!(codes(&package.path("")), ["hook-missing"]);
        let settled = adding(&field.replace("id = 2", "id = 2, default"), &rest);
        assert_eq!(lint(&settled.path("")), "");
    }
}

#[test]
fn a_serde_default_is_written_out_from_the_first_version_on() {
    let one = "fn one() -> f32 { 1.0 }";
    assert_asks(
        &first_draft("#[save(id = 2)] #[serde(default = \"one\")] new: f32", one),
        "default = 1.0",
    );
    assert_asks(
        &first_draft("#[save(id = 2)] #[serde(default)] new: Audio", AUDIO),
        "default = 0.8",
    );
    assert_asks(
        &first_draft("#[save(id = 2)] #[serde(default)] new: Mode", MODE),
        "default = Hard",
    );

    let whole = first_draft("#[save(id = 2)] new: u8", &default("0"));
    assert_eq!(lint(&whole.path("")), "");
    whole.replace("src/lib.rs", "struct Game", "#[serde(default)] struct Game");
    assert_asks(&whole, "default = 1");
}

#[test]
fn a_skipped_field_is_asked_for_the_value_that_rust_gives_it() {
    let package = first_draft("#[save(skip)] new: f32", &default("1.5"));
    assert_asks(&package, "`#[save(skip, default = 1.5)]`");
    package.replace("src/lib.rs", "skip", "skip, default");
    assert_eq!(lint(&package.path("")), "");
}

#[test]
fn the_games_own_enum_may_hide_only_behind_one_that_derives() {
    let rest = format!("enum Class {{ Knight, Thief }}\ntype Job = Class;\n{MODE}");
    let rest = rest + "#[derive(Save)] struct Code(u8);";
    for field in [
        "as = u8)] new: Class",
        "as = String)] new: Job",
        "as = u8)] new: Mode",
        "as = Code)] new: Class",
    ] {
        assert_asks(
            &first_draft(&format!("#[save(id = 2, {field}"), &rest),
            "`as` hides the variants",
        );
    }
    assert_eq!(lint(&first_draft("#[save(id = 2, as = Mode)] new: Class", &rest).path("")), "");
}

#[test]
fn an_enum_of_a_schema_file_may_not_hide_either() {
    let package =
        first_draft("#[save(id = 2, as = u8)] new: Class", "savewright::include_schema!();");
    package.write("schemas/class.saveschema", "enum Class { 0 Knight  1 Thief }");
    assert_asks(&package, "`as` hides the variants of `Class`");
}

#[test]
fn what_was_released_before_these_checks_is_still_accepted() {
    let package = first_draft("#[save(id = 2)] class: u8, #[save(id = 3)] new: f32", "");
    let dir = &package.path("");
    release(dir);
    let fields =
        "#[save(id = 2, as = u8)] class: Class,\n#[save(id = 3)] #[serde(default)] new: Loud";
    let rest = "enum Class { Knight } type Loud = f32; fn one() -> f32 { 1.0 }";
    package.write("src/lib.rs", game(1, &fields.replace("default", "default = \"one\""), rest));
    assert!(
        codes(dir).is_empty() && lint(dir).starts_with("warning[invalid-type]"),
        "{}",
        lint(dir)
    );
}

#[test]
fn each_error_shows_both_places_and_the_line_to_write() {
    let packages = [
        adding("#[save(id = 2)] new: f32,", &default("0.8")),
        adding("#[save(id = 2)] new: Audio,", AUDIO),
        adding("#[save(id = 2)] new: u64,", &default("rand::random()")),
        first_draft(
            "#[save(id = 2)] #[serde(default = \"one\")] new: f32,",
            "fn one() -> f32 { 1.0 }",
        ),
        first_draft("#[save(skip)] new: f32,", &default("1.5")),
        first_draft("#[save(id = 2, as = u8)] new: Class,", "enum Class { Knight, Thief }"),
        first_draft(
            "#[save(id = 2)] new: Pair,",
            "#[derive(Save)]\nstruct Pair(u8, #[serde(skip)] u8);",
        ),
    ];
    insta::assert_snapshot!(packages.map(|package| lint(&package.path(""))).join("\n\n"));
}
