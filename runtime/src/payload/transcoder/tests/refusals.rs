//! Each error has its kind, its path and its cause.

use super::*;

#[track_caller]
fn refuses(declaration: &str, payload: &[u8], expected: &str) {
    let codec = Codec::new(&format!(
        "struct R {{ 1 x: {declaration} }}  enum E {{ 0 A  1 B {{ 1 n: u8 }} }}  flags F {{ 0 P }}
         enum I @wire(int) {{ 0 A }}  newtype Level = u8 @range(0..=50)  newtype Name = string"
    ));
    assert_eq!(codec.refusal(payload), expected);
}

#[test]
fn broken_encoding_is_corrupt() {
    let damaged = |cause| format!("Corrupt: x: the data is damaged: {cause}");
    refuses("u8", &bytes(1, b""), &damaged("expected a varint, found length-delimited bytes"));
    refuses("string", &bytes(1, b"\xff"), &damaged("a string is not UTF-8"));
    refuses("bytes", &[10, 5, 1], &damaged("a record is longer than the message that holds it"));
    refuses("list<f32>", &bytes(1, &[0; 5]), &damaged("a number is cut short or too long"));
}

#[test]
fn values_outside_their_type_are_invalid() {
    let overflow = "256 does not fit in u8, which holds 0..=255";
    refuses("u8", &varint(1, 256), &format!("Invalid: x: {overflow}"));
    refuses(
        "E",
        &message(1, [message(2, [varint(1, 256)])]),
        &format!("Invalid: x.B.n: {overflow}"),
    );
    refuses("i8", &varint(1, 256), "Invalid: x: 128 does not fit in i8, which holds -128..=127");
    refuses("E", &message(1, [message(3, [])]), "Invalid: x: `E` has no variant with the ID 2");
    refuses("E", &message(1, []), "Invalid: x: no variant of `E` is stored");
    refuses("I", &varint(1, 4), "Invalid: x: `I` has no variant with the ID 4");
    refuses("F", &varint(1, 5), "Invalid: x: `F` has no flag with the ID 2");
    refuses("uuid", &bytes(1, b"abc"), "Invalid: x: a uuid has 16 bytes, not 3");
    refuses("[u8; 2]", &bytes(1, b""), "Invalid: x: the array has 0 elements, and must have 2");
    let far = message(1, [varint(1, 1 << 40)]);
    refuses("timestamp", &far, "Invalid: x: a timestamp must lie in the years 1 to 9999");
    let outside = "Invalid: x: the value is outside @quantize(0.0..=1.0, 4)";
    refuses("f32 @quantize(0.0..=1.0, 4)", &varint(1, u64::MAX), outside);
}

#[test]
fn constraints_reach_through_containers_and_newtypes() {
    let entry = message(1, [bytes(1, b"\x1b[0m"), message(2, [bytes(1, &[5, 60])])]);
    let outside = r#"Invalid: x["\u001b[0m"][1]: 60 is outside @range(5..=50)"#;
    refuses("map<string, list<Level>> @range(5..)", &entry, outside);
    let long = "Invalid: x: 3 bytes are more than @max_len(2) allows";
    refuses("Name? @max_len(2)", &bytes(1, "aé".as_bytes()), long);
    let many = "Invalid: x: 2 elements are more than @max_len(1) allows";
    refuses("set<u8> @max_len(1)", &bytes(1, &[1, 1, 2]), many);
    let nan = [13, 0, 0, 0xc0, 0x7f];
    refuses("f32 @range(0.0..)", &nan, "Invalid: x: NaN is outside @range(0.0..)");
}

#[test]
fn a_repeated_key_names_both_records() {
    let codec = Codec::new("struct R { 1 a: list<S>  2 b: S? } struct S { 1 id: string @key }");
    let record = |id, key: &[u8]| message(id, [bytes(1, key)]);
    assert_eq!(
        codec.refusal(&[record(1, b"x"), record(1, b""), record(2, b"")].concat()),
        r#"Invalid: b.id: another `S` has the @key "", at a[1].id"#
    );
}

#[test]
fn depth_counts_every_nested_message() {
    let codec = Codec::new("struct R { 1 m: map<u8, E> } enum E { 0 A(timestamp) }");
    let at_depth =
        |depth| codec.0.canonical(&bytes(1, b""), &Limits { depth, ..Limits::default() }, None);
    assert!(at_depth(5).is_ok());
    assert_eq!(at_depth(4).unwrap_err().kind(), crate::ErrorKind::Limit);
}
