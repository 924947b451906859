//! Automatic changes keep every value.

use crate::payload::transcoder::tests::*;
use crate::{Error, Limits};

#[track_caller]
fn adapted(old: &str, new: &str, json: &str) -> Result<String, Error> {
    let (old, new) = (Codec::new(old), Codec::new(new));
    Ok(new.show(&new.0.adapt(&old.0, &old.bytes(json), &Limits::default())?))
}

#[test]
fn old_values_survive_new_defaults_and_new_fields_take_theirs() {
    let new = r#"struct R { 1 a: u8 = 5  2 b: u8  3 c: string = "x"  4 d: u8 = 7 }"#;
    let shown = adapted("struct R { 1 a: u8  2 b: u8 = 3  3 c: string }", new, "{}");
    assert_eq!(shown.unwrap(), r#"{"a": 0, "b": 3, "c": "", "d": 7}"#);
}

#[test]
fn widening_works_at_any_depth() {
    let old = "struct R { 1 a: map<u8, list<u16>>  2 b: [f32; 1]  3 c: list<u8>  4 d: (i8, string)  5 e: u8? }";
    let new = "struct R { 1 a: map<i16, list<i32?>?> @wire(fixed)  2 b: [f64; 1]  3 c: list<u8>?
                          4 d: (i64, string?)  5 e: u16? }";
    let json =
        r#"{"a": {"0": [0, 65535], "200": []}, "b": [1.5], "c": [], "d": [-1, ""], "e": null}"#;
    assert_eq!(adapted(old, new, json).unwrap(), json);
}

#[test]
fn an_enum_changes_its_encoding_and_gains_fields() {
    let int = "struct R { 1 e: list<E> } enum E @wire(int) { 0 A  1 B }";
    let message = "struct R { 1 e: list<E> } enum E { 0 A  1 B }";
    let grown = "struct R { 1 e: list<E> } enum E { 0 A  1 B { 1 n: u8 = 4 } }";
    let json = r#"{"e": ["B", "A"]}"#;
    assert_eq!(adapted(message, int, json).unwrap(), json);
    assert_eq!(adapted(int, grown, json).unwrap(), r#"{"e": [{"B": {"n": 4}}, "A"]}"#);
}

#[test]
fn any_other_change_is_a_mismatch_at_its_field() {
    for new in ["struct R { 1 a: string }", "struct R { 2 b: u8 }", "struct R { 1 a: f32 }"] {
        let error = adapted("struct R { 1 a: u8 }", new, "{}").unwrap_err();
        assert_eq!(error.kind(), crate::ErrorKind::SchemaMismatch);
        assert_eq!(error.path().to_string(), "a");
    }
}
