//! What valid schemas mean.

use savewright_compiler::notes::Derive;
use savewright_compiler::print::Printer;
use savewright_model::{Literal, Member, Place, Range, Schema};

use super::{EVERYTHING, codes, valid};

#[test]
fn every_part_of_the_language_prints_and_reads_back() {
    let checked = valid(EVERYTHING);
    let schema = &checked.roots[0].timeline.current().schema;
    assert_eq!(Schema::from_descriptor(&schema.to_descriptor()).as_ref(), Ok(schema));
    let printed =
        Printer::new(&schema.types).with_notes(&checked.notes).file(std::slice::from_ref(schema));
    let again = valid(&printed);
    assert_eq!((&again.types, &again.notes), (&schema.types, &checked.notes));
    insta::assert_snapshot!(printed);
}

#[test]
fn literals_and_ranges_have_their_exact_values() {
    let checked = valid(EVERYTHING);
    let player = checked.types.get("Player").unwrap();
    let field = |name: &str| player.fields().find(|field| field.name == name).unwrap();
    let default = |name| field(name).default.clone().unwrap();
    assert_eq!(default("name"), Literal::String("Zoë \"the\" // 😀\n".into()));
    assert_eq!(default("salt"), Literal::Bytes(vec![0, 255]));
    assert_eq!(default("born"), Literal::Time { seconds: 1_896_111_000, nanos: 500_000_000 });
    assert_eq!(default("played"), Literal::Time { seconds: 1, nanos: 250_000_000 });
    assert_eq!(default("perks"), Literal::Flags(1 | 1 << 63));
    assert_eq!(default("seed"), Literal::Int(65_535));
    assert_eq!(field("tiles").attributes.range, Some(Range::Int { min: i128::MIN, max: 15 }));
}

#[test]
fn spelling_out_a_types_own_default_changes_nothing() {
    let written = valid(r#"struct A { 1 a: u8 = 0  2 b: string = ""  3 c: E = X } enum E { 0 X }"#);
    assert_eq!(
        written.types,
        valid("enum E { 0 X, } struct A { 3 c: E; 2 b: string, 1 a: u8 }").types
    );
}

#[test]
fn keywords_and_rust_names_are_names() {
    let checked = valid(
        "save save version 1 { 1 version: struct  2 self: Option  3 größe: list }
         struct struct { 1 migration: u8 } enum Option { 0 Self  1 enum } newtype list = u8",
    );
    assert_eq!(checked.types.iter().len(), 4);
}

#[test]
fn recursion_is_fine_where_a_value_can_end() {
    let schema = "struct A { 1 a: A?  2 all: list<A>  3 e: E  4 f: F = End }
                  enum E { 0 End  1 More(A, E) } enum F { 0 More(A)  1 End }";
    assert_eq!(codes(schema), [""; 0]);
}

#[test]
fn an_attribute_between_a_newtype_and_the_next_type_goes_by_its_line() {
    let checked = valid("newtype A = u8\n@derive(Eq)\nstruct B {}");
    let owners: Vec<_> = checked.notes.iter().map(|(at, note)| (at, &note.derives[..])).collect();
    assert_eq!(owners, [(&Place::new("B", Member::Whole), &[Derive::Eq][..])]);
    assert_eq!(codes("newtype A = i8\n@wire(int)\nenum B { 0 X }"), ["syntax"]);
}

#[test]
fn the_examples_of_the_manual_are_valid_and_formatted() {
    let manual = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/reference/language.md");
    let manual = std::fs::read_to_string(manual).unwrap().replace('\r', "");
    let examples: Vec<_> = manual.split("```saveschema\n").skip(1).collect();
    assert!(examples.len() >= 3);
    for example in examples {
        let example = example.split("```").next().unwrap();
        valid(example);
        assert_eq!(super::layout::format(example), example);
    }
}
