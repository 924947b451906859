//! What protobuf's rules allow beyond the canonical form.

use super::*;

#[test]
fn fields_come_in_any_order_and_the_last_scalar_wins() {
    let codec = Codec::new("struct R { 1 a: u8  2 b: string  3 c: bool }");
    let payload = [varint(3, 7), bytes(2, b"x"), varint(1, 999), bytes(2, b"y"), varint(1, 2)];
    assert_eq!(codec.canonical(&payload.concat()).unwrap(), b"\x08\x02\x12\x01y\x18\x01");
}

#[test]
fn unknown_fields_of_every_wire_type_are_skipped() {
    let codec = Codec::new("struct R { 2 a: u8 }");
    let (fixed, group) = (vec![29, 1, 2, 3, 4], vec![35, 16, 9, 36]);
    let payload = [varint(1, 5), varint(2, 1), fixed, group, bytes(9, b"\xff")];
    assert_eq!(codec.canonical(&payload.concat()).unwrap(), [16, 1]);
}

#[test]
fn repeated_messages_merge_before_defaults_apply() {
    let codec = Codec::new("struct R { 1 s: S?  2 n: u8 } struct S { 1 a: u8 = 3  2 l: list<u8> }");
    let first = message(1, [varint(1, 9), varint(2, 1)]);
    let payload = [first, varint(2, 4), message(1, [bytes(2, &[2, 3])])];
    assert_eq!(codec.show(&payload.concat()), r#"{"s": {"a": 9, "l": [1, 2, 3]}, "n": 4}"#);
}

#[test]
fn the_last_variant_wins_and_merges_only_with_itself() {
    let codec = Codec::new("struct R { 1 e: E } enum E { 0 A  1 B { 1 x: u8  2 y: u8 } }");
    let (a, x, y) = (message(1, []), message(2, [varint(1, 1)]), message(2, [varint(2, 2)]));
    let merged = [message(1, [a.clone(), x.clone()]), message(1, [y.clone()])].concat();
    assert_eq!(codec.show(&merged), r#"{"e": {"B": {"x": 1, "y": 2}}}"#);
    assert_eq!(codec.show(&message(1, [x, a, y])), r#"{"e": {"B": {"x": 0, "y": 2}}}"#);
}

#[test]
fn each_empty_element_takes_its_defaults_and_has_its_key() {
    let codec = Codec::new(
        "struct R { 1 s: list<S>  2 k: list<K> } struct S { 1 a: u8 = 3 } struct K { 1 id: u8 @key }",
    );
    let (empty, three, four) =
        (message(1, []), message(1, [varint(1, 3)]), message(1, [varint(1, 4)]));
    let payload = [&empty[..], &four, &empty, &empty].concat();
    assert_eq!(codec.canonical(&payload).unwrap(), [&three[..], &four, &three, &three].concat());
    assert!(codec.refusal(&message(2, []).repeat(2)).contains("another `K` has the @key 0"));
}

#[test]
fn an_open_enum_keeps_an_unknown_variant_with_its_data() {
    let codec = Codec::new("struct R { 1 e: E } enum E { 0 A  Other @other }");
    let payload = message(1, [bytes(8, b"\x08\x01")]);
    assert_eq!(codec.show(&payload), r#"{"e": {"Other": {"id": 7, "data": "CAE="}}}"#);
    assert_eq!(codec.bytes(&codec.show(&payload)), payload);
}

#[test]
fn a_replaced_map_entry_gives_up_its_keys() {
    let codec = Codec::new("struct R { 1 m: map<u8, S> } struct S { 1 id: u8 @key  2 n: u8 }");
    let entry = |n| message(1, [message(2, [varint(1, 5), varint(2, n)]), varint(1, 1)]);
    assert_eq!(codec.show(&[entry(1), entry(2)].concat()), r#"{"m": {"1": {"id": 5, "n": 2}}}"#);
}

#[test]
fn refs_to_nothing_warn_and_optional_ones_become_none() {
    let codec = Codec::new(
        "struct R { 1 mobs: list<M>  2 all: list<ref<M>>  3 by: map<string, ref<M>?> }
         struct M { 1 id: u8 = 1 @key @range(1..)  2 pal: ref<M>?  3 boss: ref<M> = 1 }",
    );
    let payload = codec.bytes(
        r#"{"mobs": [{"id": 1, "pal": 2, "boss": 1}, {"id": 2, "pal": 9, "boss": 0}], "all": [2, 8], "by": {"a": 7}}"#,
    );
    let mut warnings = Vec::new();
    let payload = codec.0.canonical(&payload, &Limits::default(), Some(&mut warnings)).unwrap();
    assert_eq!(
        codec.show(&payload),
        r#"{"mobs": [{"id": 1, "pal": 2, "boss": 1}, {"id": 2, "pal": null, "boss": 0}], "all": [2, 8], "by": {"a": null}}"#
    );
    assert_eq!(
        warnings.iter().map(ToString::to_string).collect::<Vec<_>>(),
        [
            "mobs[1].pal: no `M` has the @key 9",
            "mobs[1].boss: no `M` has the @key 0",
            "all[1]: no `M` has the @key 8",
            r#"by["a"]: no `M` has the @key 7"#,
        ]
    );
}

#[test]
fn warnings_past_a_thousand_are_counted() {
    let codec = Codec::new("struct R { 1 all: list<ref<M>>  2 m: M? } struct M { 1 id: u8 @key }");
    let mut warnings = Vec::new();
    codec.0.canonical(&bytes(1, &[1; 1500]), &Limits::default(), Some(&mut warnings)).unwrap();
    assert_eq!(warnings.len(), 1001);
    assert_eq!(warnings[1000].message, "500 more refs point to nothing");
}

#[test]
fn a_negative_int32_or_enum_may_have_five_bytes() {
    let codec = Codec::new(
        "struct R { 1 a: i32 @wire(int)  2 e: E  3 s: set<i8> @wire(int)  4 wide: i64 @wire(int)  5 u: u32 }
         enum E @wire(int) { 0 A  -5 B }",
    );
    let short = u64::from(-5i32 as u32);
    let payload = [1, 2, 3, 4, 5].map(|id| varint(id, short)).concat();
    let payload = [payload, varint(3, -5i64 as u64), varint(3, 1)].concat();
    let json = r#"{"a": -5, "e": "B", "s": [-5, 1], "wide": 4294967291, "u": 4294967291}"#;
    assert_eq!(codec.canonical(&payload).unwrap(), codec.bytes(json));
    assert!(codec.refusal(&varint(1, (1 << 32) + 5)).contains("does not fit in i32"));
    assert!(codec.read(r#"{"a": 4294967291}"#).is_err());
}
