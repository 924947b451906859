//! Each file in inputs/ is named after the one code that it must give.

use std::fs;
use std::path::Path;

use savewright_compiler::driver;

use super::{check, codes, project, rendered};
use crate::applying::assert_each_fix_works;

#[test]
fn each_input_gives_its_code_in_the_words_of_its_snapshot() {
    let inputs = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/front/inputs");
    for entry in fs::read_dir(inputs).unwrap() {
        let path = entry.unwrap().path();
        let code = path.file_stem().unwrap().to_str().unwrap();
        let project = project(fs::read(&path).unwrap());
        let outcome = driver::check(&project, &driver::Options { released: code == "unreleased" });
        let text = rendered(&project, &outcome);
        assert!(outcome.checked.is_none(), "{code}");
        assert!(outcome.diagnostics.iter().all(|each| each.code.name() == code), "{text}");
        assert_each_fix_works(&project);
        insta::assert_snapshot!(code, text);
    }
}

#[test]
fn one_mistake_gives_one_error() {
    for (schema, code) in [
        ("struct A { 1 b: B = X @range(1..2) } struct B { x }", "syntax"),
        ("struct A { 1 b: ref<B> } struct B { 1 id: C @key } struct C { x }", "syntax"),
        ("struct A { 1 b: B } stuct B {}", "syntax"),
        ("struct A { 1 b: B = Y } enum B { 0 X  0 Y }", "id-duplicate"),
        ("struct A { 1 b: ref<B> } struct B { 1 id: Missing @key }", "unknown-type"),
        ("struct A { 1 b: N = 3 } newtype N = M newtype M = Missing", "unknown-type"),
        ("struct A { 1 b: N? = 3 } newtype N = M newtype M = N", "invalid-type"),
        ("struct A { 1 id: ref<A> @key  2 all: set<ref<A>> }", "invalid-type"),
        ("struct A { 1 b: set<ref<B>> } struct B { 1 id: f32 @key }", "invalid-type"),
        ("struct A { 1 b: B } struct B { 1 c: C } struct C { 1 b: B }", "invalid-type"),
        ("struct A { 1 b: u8 @range(1..=300) }", "invalid-attribute"),
        ("struct A { 1 b: u8 = 300 @range(1..=9) }", "invalid-default"),
        ("enum A { 0 X  Y { 1 z: u8 } }", "syntax"),
        ("save A version 0 {}", "version-gap"),
    ] {
        assert_eq!(codes(schema), [code], "{schema}");
    }
}

#[test]
fn mistakes_in_one_type_are_all_reported() {
    let schema = "struct A { 1 a: A  1 b: u8 = 300  2 c: Missing  3 d: set<A>  4 e: f32 }";
    let expected =
        ["invalid-type", "id-duplicate", "invalid-default", "unknown-type", "invalid-type"];
    assert_eq!(codes(schema), expected);
}

#[test]
fn a_broken_type_leaves_the_others_usable() {
    let outcome = check("struct A { 1 b: B } struct B { 1 x: u8 = 300 } struct C { 1 y: u8 }");
    assert_eq!(outcome.validated.broken, ["B".to_owned()].into());
    assert!(outcome.validated.is_sound("C") && !outcome.validated.is_sound("A"));
}

#[test]
fn places_far_apart_are_both_shown() {
    let project = project(format!("struct A {{ 1 a: u8{}1 b: u8 }}", "\n".repeat(5000)));
    let text = rendered(&project, &driver::check(&project, &driver::Options::default()));
    assert!(text.contains("   1 | struct A") && text.contains("5001 | 1 b: u8"), "{text}");
}

#[test]
fn schema_text_cannot_steer_a_terminal() {
    let project = project("struct A { 1 a: u8 = \"\x1b[2J\u{202e}\" } \x1b[31m");
    let text = rendered(&project, &driver::check(&project, &driver::Options::default()));
    assert!(text.contains("[2J") && !text.contains(['\x1b', '\u{202e}']), "{text}");
}
