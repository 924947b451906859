//! The nearest valid value, for each kind of fault.

use crate::Limits;
use crate::payload::transcoder::tests::*;

const TYPES: &str = r#"
    struct Pet { 1 id: u8 @key  2 name: string @max_len(4) }
    struct Tag { 1 name: Word @key }  struct Cell { 1 at: (i8, i8) @key }
    newtype Word = string @max_len(3)  newtype Small = u8 @range(1..=5)
    enum Gear { 0 None  1 Sword { 1 edge: u8 = 1 @range(1..=9) } }"#;

/// The JSON is parsed with no checks, as generated code would write its value.
#[track_caller]
fn mends(fields: &str, json: &str, expected: &str, originals: &[&str]) {
    let codec = Codec::new(&format!("struct R {{ {fields} }} {TYPES}"));
    let written = codec.0.parse_json(json, &Limits::default()).unwrap();
    assert!(codec.canonical(&written).is_err());
    let (mended, mends) = codec.0.mend(&written, Default::default());
    assert_eq!(codec.show(&mended), expected);
    let found = mends.iter().map(|mend| format!("{} = {}", mend.path, mend.original));
    assert_eq!(found.collect::<Vec<_>>(), originals);
}

#[track_caller]
fn field(declaration: &str, json: &str, expected: &str) {
    let [whole, expected] = [json, expected].map(|value| format!(r#"{{"x": {value}}}"#));
    mends(&format!("1 x: {declaration}"), &whole, &expected, &[&format!("x = {json}")]);
}

#[test]
fn numbers_are_clamped() {
    field("u32 @range(0..=100)", "101", "100");
    field("i16 @range(-5..5)", "-6", "-5");
    field("i64 @range(-5..5) @wire(fixed)", "5", "4");
    field("u8 = 1 @range(1..)", "0", "1");
    field("f32 @range(0.0..1.0)", "1.0", "0.99999994");
    field("f64? @range(0.0..=1.0)", r#""-inf""#, "0.0");
    field("f32 @quantize(0.0..=1.0, 8)", "7.5", "1.0");
    field("f32 @quantize(0.0..=8.0, 1) @range(..5.0)", "13.0", "0.0");
}

#[test]
fn half_open_quantised_range_wraps() {
    for (angle, wrapped) in [("450.0", "90.0"), ("-90.0", "270.0"), ("719.5", "0.0")] {
        field("f32 @quantize(0.0..360.0, 8)", angle, wrapped);
    }
    field("f32 = 45.0 @quantize(0.0..360.0, 8)", r#""inf""#, "45.0");
    field("f64 = 1.0 @quantize(1.0..5.0, 2)", "0.0", "4.0");
}

#[test]
fn nan_takes_the_default() {
    field("f32 = 0.5 @range(0.0..=1.0)", r#""NaN""#, "0.5");
    field("f32 = 90.0 @quantize(0.0..360.0, 8)", r#""NaN""#, "90.0");
    field("f32? @range(2.0..=3.0)", r#""NaN""#, "2.0");
    let turn = "1 x: quat = [0, 0, 0, 1] @range(-1.0..=1.0)";
    mends(
        turn,
        r#"{"x": [0, 0, 0, "NaN"]}"#,
        r#"{"x": [0.0, 0.0, 0.0, 1.0]}"#,
        &[r#"x[3] = "NaN""#],
    );
}

#[test]
fn text_and_collections_are_cut() {
    field("string @max_len(3)", r#""Zoë""#, r#""Zo""#);
    field("bytes @max_len(1)", r#""//8=""#, r#""/w==""#);
    field("list<u8> @max_len(2)", "[3, 2, 1]", "[3, 2]");
    field("map<u8, u8> @max_len(1)", r#"{"1": 5, "2": 6}"#, r#"{"1": 5}"#);
}

#[test]
fn faults_are_found_at_any_depth() {
    mends(
        "1 x: map<string, list<Small>>  2 y: Gear",
        r#"{"x": {"a": [1, 9]}, "y": {"Sword": {"edge": 0}}}"#,
        r#"{"x": {"a": [1, 5]}, "y": {"Sword": {"edge": 1}}}"#,
        &[r#"x["a"][1] = 9"#, "y.Sword.edge = 0"],
    );
}

#[test]
fn of_two_records_with_one_key_the_first_stays() {
    let (a, b) = (r#"{"id": 0, "name": "a"}"#, r#"{"id": 0, "name": "b"}"#);
    mends(
        "1 x: list<Pet>  2 y: Pet?  3 z: map<u8, Pet>",
        &format!(r#"{{"x": [{a}, {b}], "y": {b}, "z": {{"7": {b}}}}}"#),
        &format!(r#"{{"x": [{a}], "y": null, "z": {{}}}}"#),
        &[&format!("x[1] = {b}"), &format!("y = {b}"), &format!("z[7] = {b}")],
    );
}

#[test]
fn record_whose_place_cannot_be_empty_gets_a_free_key() {
    let pets = |ids: [u8; 3]| ids.map(|id| format!(r#"{{"id": {id}, "name": ""}}"#)).join(", ");
    let [before, after] = [[4, 4, 5], [4, 6, 5]].map(|ids| format!(r#"{{"x": [{}]}}"#, pets(ids)));
    mends("1 x: [Pet; 3]", &before, &after, &["x[1].id = 4"]);
    mends(
        "1 x: list<[Tag; 2]>  2 y: list<[Cell; 2]>",
        r#"{"x": [[{"name": "abc"}, {"name": "abc"}]], "y": [[{"at": [0, 3]}, {"at": [0, 3]}]]}"#,
        r#"{"x": [[{"name": "abc"}, {"name": "1~a"}]], "y": [[{"at": [0, 3]}, {"at": [2, 3]}]]}"#,
        &[r#"x[0][1].name = "abc""#, "y[0][1].at = [0, 3]"],
    );
}

#[test]
fn map_keys_that_are_cut_to_one_keep_the_first_entry() {
    mends(
        "1 x: map<Word, u8>",
        r#"{"x": {"abcd": 1, "abce": 2}}"#,
        r#"{"x": {"abc": 1}}"#,
        &[r#"x["abcd"] = "abcd""#, r#"x["abce"] = 2"#],
    );
}
