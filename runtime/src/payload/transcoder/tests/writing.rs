//! The canonical bytes, against encodings worked out by hand.

use savewright_model::{Int, Type, Types};

use super::*;

#[track_caller]
fn field(declaration: &str, json: &str, expected: &[u8]) {
    let codec = Codec::new(&format!(
        "struct R {{ 1 x: {declaration} }}  struct S {{ 1 a: u8 }}  newtype Row = list<u8>
         enum E {{ 0 A  2 B(u8) }}  enum I @wire(int) {{ -1 Low  0 Zero }}
         enum J @wire(int) {{ 3 Three }}  flags F {{ 0 P  9 Q }}"
    ));
    let payload =
        codec.bytes(&json.is_empty().then(|| "{}".into()).unwrap_or(format!(r#"{{"x": {json}}}"#)));
    assert_eq!(payload, expected, "{declaration} = {json}");
    assert_eq!(codec.canonical(&payload).unwrap(), payload);
}

#[test]
fn numbers_use_protobufs_encodings() {
    let minus_one = [8, 255, 255, 255, 255, 255, 255, 255, 255, 255, 1];
    field("u32", "300", &[8, 0xac, 2]);
    field("i32", "-2", &[8, 3]);
    field("i8 @wire(int)", "-1", &minus_one);
    field("i16 @wire(fixed)", "-2", &[13, 254, 255, 255, 255]);
    field("u64 @wire(fixed)", "1", &[9, 1, 0, 0, 0, 0, 0, 0, 0]);
    field("f32", "-0.0", &[13, 0, 0, 0, 0x80]);
    field("f32 @quantize(0.0..360.0, 8)", "90", &[8, 64]);
    field("I", r#""Low""#, &minus_one);
    field("F", r#"["Q", "P"]"#, &[8, 0x81, 4]);
}

#[test]
fn a_value_is_left_out_only_if_it_and_its_default_are_zero() {
    for declaration in ["u8", "f64", "string", "bytes", "list<u8>", "map<u8, u8>", "u8?", "I", "F"]
    {
        field(declaration, "", &[]);
    }
    field("u8 = 3", "0", &[8, 0]);
    field("u8 = 3", "", &[8, 3]);
    field(r#"string = "a""#, r#""""#, &[10, 0]);
    field("J", "", &[8, 3]);
    field("f32 @quantize(-1.0..1.0, 4)", "", &[8, 8]);
    field("f32 @quantize(-1.0..1.0, 4)", "-1", &[8, 0]);
    field("f32 = -1.0 @quantize(-1.0..1.0, 4)", "", &[]);
}

#[test]
fn messages_options_and_arrays_are_always_written() {
    field("S", "", &[10, 0]);
    field("(u8, u8)", "[0, 1]", &[10, 2, 16, 1]);
    field("E", "", &[10, 2, 10, 0]);
    field("E", r#"{"B": 5}"#, &[10, 4, 26, 2, 8, 5]);
    field("u8?", "0", &[8, 0]);
    field("timestamp", "", &[10, 0]);
    field("duration", "1.000000002", &[10, 4, 8, 1, 16, 2]);
    field("uuid", "", &bytes(1, &[0; 16]));
    field("[u8; 3]", "", &[10, 3, 0, 0, 0]);
    field("[string; 2]", "", &[10, 0, 10, 0]);
    field("[[u8; 1]; 2] = [[1], [2]]", "", &[10, 3, 10, 1, 1, 10, 3, 10, 1, 2]);
}

#[test]
fn nesting_that_protobuf_lacks_gets_a_wrapper() {
    field("list<u8?>", "[null, 0]", &[10, 0, 10, 2, 8, 0]);
    field("list<Row>", "[[], [7]]", &[10, 0, 10, 3, 10, 1, 7]);
    field("list<u8>?", "[]", &[10, 0]);
    field("map<u8, list<u8>>", r#"{"0": []}"#, &[10, 2, 18, 0]);
    let number = Transcoder::new(&Types::default(), &Type::Int(Int::U32));
    assert_eq!(number.from_json("5", &Limits::default()).unwrap(), [8, 5]);
    assert_eq!(number.to_json(&[], &Limits::default()).unwrap(), "0");
}

#[test]
fn sets_and_maps_are_sorted_by_value() {
    field("set<i8>", "[1, -2, 1, 0]", &[10, 3, 3, 0, 2]);
    field("set<string>", r#"["b", "aa", "b"]"#, b"\n\x02aa\n\x01b");
    field("set<S>", r#"[{"a": 1}, {}]"#, &[10, 0, 10, 2, 8, 1]);
    field("map<i8, u8>", r#"{"0": 0, "-1": 9}"#, &[10, 4, 8, 1, 16, 9, 10, 0]);
}
