use super::decimal::{integer, scaled};
use super::*;
use crate::file::format::json::decode as text;
use crate::payload::transcoder::tests::Codec;
use crate::tools::Choices;

const TYPES: &str = "
    struct Hero { 1 level: u8 = 1 @range(1..=99)  2 name: string }
    struct Mob { 1 id: u8 @key }
    enum Weapon { 0 Fists  1 Sword { 1 sharpness: u8 }  2 Bow(Hero)  3 Pair(u8, u8) }
    enum Side { 0 Left  1 Right }
    enum Open @wire(int) { 0 A  Other @other }
    flags Perks { 0 Swim  5 Fly }";

fn codec(ty: &str) -> Codec {
    Codec::new(&format!("struct R {{ 1 x: {ty} }} {TYPES}"))
}

/// `written` is read, and printed as `printed`, which reads the same.
#[track_caller]
fn spells(ty: &str, written: &str, printed: &str) {
    let (codec, printed) = (codec(ty), format!(r#"{{"x": {printed}}}"#));
    let payload = codec.bytes(&format!(r#"{{"x": {written}}}"#));
    assert_eq!(codec.show(&payload), printed);
    assert_eq!(codec.bytes(&printed), payload);
}

#[track_caller]
fn refuses(ty: &str, written: &str, expected: &str) {
    let error = codec(ty).read(&format!("{{\"x\":\n{written}}}")).unwrap_err();
    assert_eq!(format!("{error:?}"), expected);
}

#[test]
fn numbers_are_exact_however_they_are_spelled() {
    spells("list<u8>", r#"[5.0, "5", 0.5e1, "5.00"]"#, "[5, 5, 5, 5]");
    spells("u64", "18446744073709551615", r#""18446744073709551615""#);
    spells(
        "list<i64>",
        "[9007199254740992, -9007199254740993]",
        r#"[9007199254740992, "-9007199254740993"]"#,
    );
    spells(
        "list<f32>",
        r#"[0.1, 1, "NaN", -Infinity, "inf"]"#,
        r#"[0.1, 1.0, "NaN", "-inf", "inf"]"#,
    );
    spells("f32 @quantize(0.0..360.0, 8)", "90.4", "90.0");
    spells("list<duration>", r#"[0, "1.50", 0.30000000000000004, 1e2]"#, "[0, 1.5, 0.3, 100]");
}

#[test]
fn steps_too_near_zero_for_an_f32_come_back() {
    let (codec, payload) = (codec("f32 @quantize(0.0..=1e-44, 8)"), [8, 100]);
    let json = codec.0.to_json(&payload, &crate::Limits::default()).unwrap();
    assert_eq!(codec.bytes(&json), payload);
}

#[test]
fn formatted_values_take_their_usual_spellings() {
    spells("timestamp", r#""2030-01-01T01:00:00.5+01:00""#, r#""2030-01-01T00:00:00.500Z""#);
    spells("list<bytes>", r#"["-_8", "+/8="]"#, r#"["+/8=", "+/8="]"#);
    spells(
        "uuid",
        r#""67E5504410B1426F9247BB680E5FE0C8""#,
        r#""67e55044-10b1-426f-9247-bb680e5fe0c8""#,
    );
}

#[test]
fn text_cannot_reach_a_terminal_as_a_control_code() {
    let written = r#""\u00e9\ud83d\ude00\/\"\\\n\u001b\u009b\u202e""#;
    spells("string", written, r#""é😀/\"\\\n\u001b\u009b\u202e""#);
}

#[test]
fn variants_flags_and_maps_have_their_forms() {
    spells(
        "list<Weapon>",
        r#"[{"Fists": {}}, "Sword", {"Pair": [1, 2]}]"#,
        r#"["Fists", {"Sword": {"sharpness": 0}}, {"Pair": [1, 2]}]"#,
    );
    spells("Weapon", r#"{"Bow": {}}"#, r#"{"Bow": {"level": 1, "name": ""}}"#);
    spells("Open", r#"{"Other": {"id": -4}}"#, r#"{"Other": {"id": -4, "data": ""}}"#);
    spells("Perks", r#"["Fly", "Swim"]"#, r#"["Swim", "Fly"]"#);
    spells("map<Side, u8>", r#"[["Right", 1], ["Left", 2]]"#, r#"{"Left": 2, "Right": 1}"#);
    spells("map<bool, u8>", r#"{"true": 1}"#, "[[true, 1]]");
    spells("map<(u8, u8), u8?>", "[[[1, 2], null]]", "[[[1, 2], null]]");
}

#[test]
fn the_layout_is_one_member_a_line_with_numbers_side_by_side() {
    let codec = Codec::new(
        "struct R { 1 at: vec2  2 tags: list<string>  3 none: map<u8, u8>  4 row: [u8; 17] }",
    );
    let json = codec.0.to_json(&codec.bytes(r#"{"tags": ["a"]}"#), &Limits::default()).unwrap();
    let expected = r#"{
  "at": [0.0, 0.0],
  "tags": [
    "a"
  ],
  "none": {},
  "row": [
    0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
    0
  ]
}"#;
    assert_eq!(json, expected);
}

#[test]
fn a_file_as_editors_save_it_reads_like_a_clean_one() {
    let codec = codec("list<Hero>");
    let clean = codec.bytes(r#"{"x":[{"level":2,"name":"é//"}]}"#);
    let edited =
        "// mine\r\n{\t\"x\" /* all */ : [{\"name\": \"é//\", \"level\": 2,},],\r\n} // end";
    for edited in [edited.to_owned(), format!("\u{feff}{edited}")] {
        let little = edited.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big = edited.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for file in [little, big, edited.into_bytes()] {
            assert_eq!(codec.bytes(&text(&file).unwrap()), clean);
        }
    }
    assert_eq!(text(b"{\n \"caf\xe9\"").unwrap_err().line_column(), Some((2, 6)));
}

#[test]
fn a_wrong_name_gets_the_nearest_one() {
    let slip =
        r#"Invalid: x[0]: there is no field "levle"; did you mean "level"? (line 2, column 3)"#;
    refuses("list<Hero>", r#"[{"levle": 5}]"#, slip);
    let far =
        r#"Invalid: x: there is no variant "Up"; expected one of: Left, Right (line 2, column 1)"#;
    refuses("Side", r#""Up""#, far);
    refuses(
        "Perks",
        r#"["fly"]"#,
        r#"Invalid: x: there is no flag "fly"; did you mean "Fly"? (line 2, column 2)"#,
    );
}

#[test]
fn a_repeated_name_or_key_is_refused_where_it_stands() {
    let twice = "this name appears twice; remove one of them";
    refuses(
        "Hero",
        r#"{"name": "", "name": ""}"#,
        &format!("Invalid: x.name: {twice} (line 2, column 14)"),
    );
    let twice = "the map has this key twice; remove one of them";
    refuses(
        "map<u8, u8>",
        r#"{"2": 0, "1": 0, "1.0": 1}"#,
        &format!("Invalid: x[1]: {twice} (line 2, column 10)"),
    );
    let twins = "Invalid: x[1].id: another `Mob` has the @key 3, at x[0].id (line 3, column 8)";
    refuses("list<Mob>", "[{\"id\": 3},\n{\"id\": 3}]", twins);
}

#[test]
fn a_wrong_value_has_its_path_line_and_column() {
    let range = r#"Invalid: x["é"].level: 200 is outside @range(1..=99) (line 2, column 17)"#;
    refuses("map<string, Hero>", r#"{"é": {"level": 200}}"#, range);
    refuses(
        "list<u8> @range(0..=5)",
        "[1, 9]",
        "Invalid: x[1]: 9 is outside @range(0..=5) (line 2, column 5)",
    );
    refuses(
        "u8",
        "-1",
        "Invalid: x: -1 does not fit in u8, which holds 0..=255 (line 2, column 1)",
    );
    refuses("u8", "1.5", "Invalid: x: expected a whole number, found 1.5 (line 2, column 1)");
    refuses("f32", "1e39", "Invalid: x: 1e39 does not fit in f32 (line 2, column 1)");
    refuses("string", "null", "Invalid: x: expected a string, found null (line 2, column 1)");
    refuses(
        "vec2",
        "[]",
        "Invalid: x: the array has 0 elements, and must have 2 (line 2, column 1)",
    );
    refuses("(u8, u8)", "[1]", "Invalid: x: expected a list of 2 values (line 2, column 3)");
}

#[test]
fn broken_syntax_is_corrupt_and_says_what_is_missing() {
    refuses(
        "list<u8>",
        "[1 2]",
        r#"Corrupt: x: expected `,` or `]`, found "2" with no quotes (line 2, column 4)"#,
    );
    refuses(
        "list<u8>",
        "[,]",
        "Corrupt: x[0]: expected a whole number, found ',' (line 2, column 2)",
    );
    refuses(
        "string",
        "'a'",
        "Corrupt: x: JSON takes only straight double quotes (line 2, column 1)",
    );
    refuses("string", "\"a", "Corrupt: x: this string has no closing quote (line 2, column 1)");
    refuses(
        "string",
        r#""C:\games""#,
        r"Corrupt: x: this is not an escape; a backslash is written `\\` (line 2, column 4)",
    );
    refuses("u8", "/* 1", "Corrupt: x: this comment has no `*/` (line 2, column 1)");
    refuses("u8", "1}", "Corrupt: expected the end of the text, found '}' (line 2, column 3)");
}

#[test]
fn a_newer_versions_fields_can_be_skipped_at_any_depth() {
    let deep = format!("{}{}", "[".repeat(100_000), "]".repeat(100_000));
    let json = format!(r#"{{"new": {{"a": [1, "]", null], "b": {deep}}}, "x": 3}}"#);
    let read =
        codec("u8").0.read_json(&mut Reader::new(&json), &Limits::default(), UnknownNames::Skip);
    assert_eq!(read.unwrap(), [8, 3]);
}

#[test]
fn every_spelling_of_a_whole_number_is_exact() {
    for text in ["1500", "1500.000", "1.5e3", "15E+2", "150000e-2", "+1500", "0.0015e6"] {
        assert_eq!(integer(text), Some(1500), "{text}");
    }
    assert_eq!(integer("18446744073709551615.0"), Some(u64::MAX.into()));
    assert_eq!(integer("-0e999999"), Some(0));
    assert_eq!(integer("1e999999"), Some(i128::MAX));
}

#[test]
fn fractions_and_other_words_are_no_integers() {
    for text in ["1.5", "1e-1", "", "-", ".", "e5", "1e", "0x10", "1 ", "--1", "NaN"] {
        assert_eq!(integer(text), None, "{text}");
    }
}

#[test]
fn scaling_rounds_to_the_nearest() {
    assert_eq!(scaled("0.30000000000000004", 9), Some((300_000_000, false)));
    assert_eq!(scaled("0.7999999999999999", 9), Some((800_000_000, false)));
    assert_eq!(scaled("9e-11", 9), Some((0, false)));
}

/// Quotes keep a number from the quick way, and change nothing else.
#[track_caller]
fn reads_as_in_quotes(codec: &Codec, word: &str) {
    let read = |quote| codec.read(&format!(r#"{{"x": {quote}{word}{quote}}}"#)).ok();
    assert_eq!(read(""), read("\""), "{word}");
}

#[test]
fn a_plain_number_is_read_as_any_other() {
    let codecs = ["u8", "i32", "u64", "i64", "f32", "f64"].map(codec);
    let edges = "0 -0 -0.0 1. .5 - . -. 007 255 256 1e2 1.5x 1.2.3 1-1 16777217 9007199254740993 \
        -9223372036854775808 9999999999999999999 18446744073709551616 0.000000000001";
    let mut choices = Choices::seeded(1);
    let drawn = (0..2000).map(|_| {
        let count = 1 + choices.up_to(20);
        let mut word: String = (0..count).map(|_| choices.up_to(9).to_string()).collect();
        if choices.one_in(2) {
            word.insert(choices.up_to(count) as usize, '.');
        }
        if choices.one_in(3) { format!("-{word}") } else { word }
    });
    for word in edges.split(' ').map(String::from).chain(drawn) {
        codecs.iter().for_each(|codec| reads_as_in_quotes(codec, &word));
    }
}

#[test]
fn a_number_near_halfway_between_two_floats_is_rounded_once() {
    let (codec, mut choices) = (codec("f32"), Choices::seeded(1));
    for _ in 0..1000 {
        let low = f32::from_bits(1e3_f32.to_bits() + choices.up_to(1 << 26) as u32);
        let halfway = f64::from(low).midpoint(low.next_up().into());
        for places in 8..=11 {
            reads_as_in_quotes(&codec, &format!("{halfway:.places$}"));
        }
    }
}

#[test]
fn small_integers_have_their_own_digits() {
    for number in -2..1100 {
        let mut writer = Writer::default();
        writer.integer(number);
        assert_eq!(writer.finish(), number.to_string());
    }
}
