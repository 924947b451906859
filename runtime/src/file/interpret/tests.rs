//! Automatic changes keep every value.

use proptest::prelude::*;
use savewright_model::Step;
use serde_json::json;

use super::adapt;
use crate::payload::transcoder::tests::hostile::{nested, on_a_small_stack};
use crate::payload::transcoder::tests::properties::any_type;
use crate::payload::transcoder::tests::{Codec, schema};
use crate::{Error, ErrorKind, Limits};

fn adapted_payload(
    old: &str,
    new: &str,
    payload: &[u8],
    limits: &Limits,
) -> Result<Vec<u8>, Error> {
    adapt(payload, &schema(old), &schema(new), &Step::default(), limits)
}

#[track_caller]
fn adapted(old: &str, new: &str, json: &str) -> Result<String, Error> {
    let payload = adapted_payload(old, new, &Codec::new(old).bytes(json), &Limits::default())?;
    Ok(Codec::new(new).show(&payload))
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
        assert_eq!(error.kind(), ErrorKind::SchemaMismatch);
        assert!(error.message().contains("`R.a`"), "{error}");
    }
}

#[test]
fn an_unknown_variant_is_never_reset_in_silence() {
    let old = "struct R { 1 e: E } enum E { 0 A  Other @other }";
    let new = "struct R { 1 e: E } enum E { 0 A  1 B { 1 n: u8 }  Other @other }";
    let adapt = |fields: [u8; 3]| {
        adapted_payload(
            old,
            new,
            &[[10, 5, 18, 3].as_slice(), &fields].concat(),
            &Limits::default(),
        )
    };
    assert_eq!(Codec::new(new).show(&adapt([8, 200, 1]).unwrap()), r#"{"e": {"B": {"n": 200}}}"#);
    let error = adapt([8, 200, 2]).unwrap_err();
    assert_eq!((error.kind(), &*error.path().to_string()), (ErrorKind::SchemaMismatch, "e"));
}

#[test]
fn the_deepest_payload_fits_a_small_stack() {
    let (old, new) = ("struct R { 1 inner: list<R> }", "struct R { 1 inner: list<R>  2 n: u8 }");
    let (old, new, deepest) = (schema(old), schema(new), nested(127));
    let adapted =
        on_a_small_stack(|| adapt(&deepest, &old, &new, &Step::default(), &Limits::default()));
    assert_eq!(adapted.unwrap(), deepest);
}

#[test]
fn new_fields_cannot_grow_a_payload_past_the_limit() {
    let old = "struct R { 1 all: list<S> } struct S {}";
    let new = "struct R { 1 all: list<S> } struct S { 1 n: [u8; 1000] }";
    let limits = Limits { file_size: 100_000, ..Limits::default() };
    assert!(adapted_payload(old, new, &[10, 0].repeat(90), &limits).is_ok());
    for count in [110, 40_000] {
        let error = adapted_payload(old, new, &[10, 0].repeat(count), &limits).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Limit);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::with_cases(64) })]

    #[test]
    fn any_value_keeps_its_bytes_in_types_that_gain_fields(
        (ty, value) in any_type().prop_flat_map(|(ty, value)| (Just(ty), value))
    ) {
        let source = |more| format!("struct R {{ 1 x: {ty}  {more} }} enum E {{ 0 A  1 B {{ 1 n: i8 = 3  {more} }} }}");
        let (old, new) = (source(""), source("2 y: u8"));
        let payload = Codec::new(&old).bytes(&json!({"x": value}).to_string());
        prop_assert_eq!(adapted_payload(&old, &new, &payload, &Limits::default()).unwrap(), payload);
    }
}
