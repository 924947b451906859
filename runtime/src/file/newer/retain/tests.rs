use super::*;
use crate::payload::transcoder::tests::{Codec, schema};

/// Loads `saved` in the older build, which then saves `edited`. Gives what the older build saw,
/// and what the newer one finds.
fn through_an_older_build(old: &str, new: &str, saved: &str, edited: &str) -> (String, String) {
    let (ours, newer, limits) = (Codec::new(old), Codec::new(new), Limits::default());
    let (known, retained) = split(&schema(new), &ours.0, &newer.bytes(saved), &limits).unwrap();
    let restored = retained.restore(&ours.0, &ours.bytes(edited), &limits).unwrap();
    assert_eq!(newer.canonical(&restored).unwrap(), restored);
    (ours.show(&known), newer.show(&restored))
}

#[test]
fn new_fields_come_back_beside_the_older_builds_changes() {
    let (seen, found) = through_an_older_build(
        "struct R { 2 s: S } struct S { 1 a: u8 }",
        "struct R { 1 first: list<string>  2 s: S } struct S { 1 a: u8  2 b: u8 = 7 }",
        r#"{"first": ["x", "y"], "s": {"a": 1, "b": 0}}"#,
        r#"{"s": {"a": 2}}"#,
    );
    assert_eq!(seen, r#"{"s": {"a": 1}}"#);
    assert_eq!(found, r#"{"first": ["x", "y"], "s": {"a": 2, "b": 0}}"#);
}

#[test]
fn keyed_records_keep_their_data_when_others_go_and_when_they_move() {
    let root = "struct R { 1 bag: list<Item>  2 hand: Item? }";
    let (_, found) = through_an_older_build(
        &format!("{root} struct Item {{ 1 id: u8 @key }}"),
        &format!("{root} struct Item {{ 1 id: u8 @key  2 wear: u8 = 9 }}"),
        r#"{"bag": [{"id": 0, "wear": 10}, {"id": 1, "wear": 11}, {"id": 2, "wear": 12}]}"#,
        r#"{"bag": [{"id": 3}, {"id": 2}], "hand": {"id": 0}}"#,
    );
    let bag = r#"[{"id": 3, "wear": 9}, {"id": 2, "wear": 12}]"#;
    assert_eq!(found, format!(r#"{{"bag": {bag}, "hand": {{"id": 0, "wear": 10}}}}"#));
}

#[test]
fn the_entries_of_a_split_map_are_found_by_key() {
    let root = "save R version 1 { 1 m: map<string, S?> @split }";
    let (_, found) = through_an_older_build(
        &format!("{root} struct S {{}}"),
        &format!("{root} struct S {{ 1 n: u8 }}"),
        r#"{"m": {"": {"n": 1}, "b": {"n": 2}, "c": {"n": 3}}}"#,
        r#"{"m": {"": {}, "a": {}, "c": null}}"#,
    );
    assert_eq!(found, r#"{"m": {"": {"n": 1}, "a": {"n": 0}, "c": null}}"#);
}

#[test]
fn a_keyed_record_keeps_its_data_in_a_map_an_array_or_a_set() {
    let root = "struct R { 1 m: map<u8, Item>  2 a: [Item; 1]  3 s: set<Item> }";
    let (_, found) = through_an_older_build(
        &format!("{root} struct Item {{ 2 id: u8 @key }}"),
        &format!("{root} struct Item {{ 1 n: u8  2 id: u8 @key }}"),
        r#"{"m": {"0": {"id": 1, "n": 9}}, "a": [{"id": 2, "n": 8}], "s": [{"id": 3, "n": 7}]}"#,
        r#"{"a": [{"id": 3}], "s": [{"id": 1}, {"id": 2}]}"#,
    );
    let set = r#"[{"n": 8, "id": 2}, {"n": 9, "id": 1}]"#;
    assert_eq!(found, format!(r#"{{"m": {{}}, "a": [{{"n": 7, "id": 3}}], "s": {set}}}"#));
}

#[test]
fn a_variant_that_changed_does_not_inherit_the_old_ones_data() {
    let found = |edited| {
        let old = "struct R { 1 e: E } enum E { 0 A  1 B }";
        let new = "struct R { 1 e: E } enum E { 0 A { 1 n: u8 }  1 B { 1 n: u8 = 2 } }";
        through_an_older_build(old, new, r#"{"e": {"A": {"n": 5}}}"#, edited).1
    };
    assert_eq!(found(r#"{"e": "A"}"#), r#"{"e": {"A": {"n": 5}}}"#);
    assert_eq!(found(r#"{"e": "B"}"#), r#"{"e": {"B": {"n": 2}}}"#);
}

#[test]
fn an_open_enums_new_variant_travels_with_the_value() {
    let other = r#"{"Other": {"id": 1, "data": "CAU="}}"#;
    let (seen, found) = through_an_older_build(
        "struct R { 1 all: list<E> } enum E { 0 A  Other @other }",
        "struct R { 1 all: list<E> } enum E { 0 A  1 B(u8)  Other @other }",
        r#"{"all": [{"B": 5}]}"#,
        &format!(r#"{{"all": ["A", {other}]}}"#),
    );
    assert_eq!(seen, format!(r#"{{"all": [{other}]}}"#));
    assert_eq!(found, r#"{"all": ["A", {"B": 5}]}"#);
}

#[test]
fn values_stay_where_a_default_goes_from_zero_or_to_zero() {
    let schema = |number: &str, text: &str, variant: &str| {
        format!(
            r#"struct R {{ 1 all: list<S>  2 by: map<S, I>  3 v: V  4 set: set<S> }}
            struct S {{ 1 n: u8 {number}  2 t: string {text} }}
            enum V {{ 0 A {{ 1 n: u8 {number} }} }}
            enum I @wire(int) {{ {variant} 1 B  2 C  Other @other }}"#
        )
    };
    let (zero, other) = (schema("", "", "0 Z"), schema("= 5", r#"= "x""#, ""));
    let data = |n: u8, t: &str| {
        let (own, fixed) = (format!(r#"{{"n": {n}, "t": "{t}"}}"#), r#"{"n": 2, "t": ""}"#);
        format!(
            r#"{{"all": [{own}], "by": [[{own}, "B"]], "v": {{"A": {{"n": {n}}}}}, "set": [{own}, {fixed}]}}"#
        )
    };
    let values = [data(0, ""), data(5, "x")];
    for (old, new) in [(&zero, &other), (&other, &zero)] {
        let same = |source: &str, json| Codec::new(source).show(&Codec::new(source).bytes(json));
        for (saved, edited) in values.iter().flat_map(|a| values.iter().map(move |b| (a, b))) {
            let found = through_an_older_build(old, new, saved, edited);
            assert_eq!(found, (same(old, saved), same(new, edited)));
        }
    }
}

#[test]
fn a_new_default_variant_is_unknown_to_the_older_build_and_comes_back() {
    for wire in ["", "@wire(int)"] {
        let source =
            |first| format!("struct R {{ 1 e: E }} enum E {wire} {{ {first} 1 A  Other @other }}");
        let (seen, _) = through_an_older_build(&source(""), &source("0 Z"), "{}", "{}");
        assert!(seen.contains(r#"{"Other": {"id": 0"#), "{seen}");
        let found = |edited| through_an_older_build(&source(""), &source("0 Z"), "{}", edited).1;
        assert_eq!([found(&seen), found("{}")], [r#"{"e": "Z"}"#, r#"{"e": "A"}"#]);
    }
}

#[test]
fn a_key_with_another_default_still_finds_its_data() {
    let (_, found) = through_an_older_build(
        "struct R { 1 all: list<S> } struct S { 1 id: u8 = 5 @key }",
        "struct R { 1 all: list<S> } struct S { 1 id: u8 @key  2 n: u8 }",
        r#"{"all": [{"id": 0, "n": 1}, {"id": 5, "n": 2}]}"#,
        r#"{"all": [{"id": 5}, {"id": 0}]}"#,
    );
    assert_eq!(found, r#"{"all": [{"id": 5, "n": 2}, {"id": 0, "n": 1}]}"#);
}

#[test]
fn data_that_has_no_address_makes_the_save_too_new() {
    let ours = Codec::new("struct R { 1 all: list<S> } struct S {}");
    let new = "struct R { 1 all: list<S> } struct S { 1 n: u8 }";
    let payload = Codec::new(new).bytes(r#"{"all": [{"n": 1}]}"#);
    let error = split(&schema(new), &ours.0, &payload, &Limits::default()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TooNew);
}

/// Loads a newer build's JSON in the older build, which then saves `edited`.
fn json_through_an_older_build(old: &str, saved: &str, edited: &str) -> Result<String, Error> {
    let (ours, limits) = (Codec::new(old), Limits::default());
    let widened = crate::file::newer::with_spare_fields(&schema(old));
    let spare = Codec(Transcoder::of_root(&widened));
    let (_, retained) = split(&widened, &ours.0, &spare.read(saved)?, &limits)?;
    Ok(spare.show(&retained.restore(&ours.0, &ours.bytes(edited), &limits)?))
}

#[test]
fn members_of_json_have_the_same_addresses() {
    let found = json_through_an_older_build(
        "save R version 1 { 1 m: map<E, S> @split  2 v: V  20000 set: set<T> }
         struct S { 1 a: u8 }  struct T { 1 a: u8 }  enum E { 0 A  1 B }  enum V { 0 Some { 1 a: u8 } }",
        r#"{"m": {"A": {"n": 1}, "B": {"n": [2]}}, "v": {"Some": {"n": 3}}, "n": {}, "set": [{}]}"#,
        r#"{"m": {"B": {"a": 7}}, "set": [{"a": 8}]}"#,
    );
    let kept = r#""m": {"B": {"a": 7, "n": [2]}}, "v": {"Some": {"a": 0, "n": 3}}, "n": {}"#;
    assert_eq!(found.unwrap(), format!(r#"{{{kept}, "set": [{{"a": 8}}]}}"#));
}

#[test]
fn json_that_could_not_be_put_back_is_refused() {
    let old =
        "struct R { 1 all: list<S>  2 e: E  3 f: F } struct S {} enum E { 0 A } flags F { 0 A }";
    for saved in [r#"{"all": [{"n": 1}]}"#, r#"{"e": {"A": {"n": 1}}}"#, r#"{"f": ["B"]}"#] {
        assert!(json_through_an_older_build(old, saved, "{}").is_err(), "{saved}");
    }
    assert!(json_through_an_older_build(old, r#"{"all": [{}], "n": 1}"#, "{}").is_ok());
}

#[test]
fn json_is_refused_if_it_adds_to_a_record_that_only_its_place_tells_apart() {
    for (fields, saved) in [
        ("1 a: map<u8, S>", r#"{"a": {"0": {"n": 1}}}"#),
        ("1 a: [S; 2]", r#"{"a": [{"n": 1}, {}]}"#),
        ("1 a: S  2 b: S?", r#"{"a": {"n": 1}}"#),
    ] {
        let old = format!("struct R {{ {fields} }} struct S {{}}");
        assert!(json_through_an_older_build(&old, saved, "{}").is_err(), "{fields}");
    }
}
