//! Salvage loses the least that it can, and says what.

use super::*;

const GAME: &str = "
    struct R { 1 mobs: list<Mob>  2 gold: u32  3 tiles: list<u8>  4 bag: map<string, Kind>  5 kinds: list<Kind> }
    struct Mob { 1 id: u8 @key  2 level: u8 = 1 @range(1..=99)  3 pet: Mob? }
    enum Kind { 0 A }";

/// What is left of one field, and the losses.
fn salvaged(field: &str, sections: &[&[u8]]) -> (String, Vec<String>) {
    let (codec, mut losses) = (Codec::new(GAME), Vec::new());
    let payload = codec.0.salvage(sections, &Limits::default(), &mut losses).unwrap();
    let crate::tools::Shape::Struct(mut fields) = codec.0.value(&payload).shape() else { panic!() };
    let left = fields.find(|each| each.name == field).unwrap().value.preview(1000);
    (left, losses.iter().map(ToString::to_string).collect())
}

fn mob(id: u64, level: u64) -> Vec<u8> {
    message(1, [varint(1, id), varint(2, level)])
}

#[test]
fn a_bad_field_takes_its_default() {
    let (mobs, losses) = salvaged("mobs", &[&mob(1, 200)]);
    assert_eq!(mobs, r#"[{"id": 1, "level": 1, "pet": null}]"#);
    assert_eq!(losses, ["mobs[0].level: 200 is outside @range(1..=99); the default stands in"]);
}

#[test]
fn a_record_with_a_bad_or_repeated_key_is_removed() {
    let twin = message(1, [varint(1, 1), message(3, [varint(1, 7)])]);
    let (mobs, losses) =
        salvaged("mobs", &[&[mob(1, 5), mob(300, 5), twin, mob(2, 6), mob(2, 7)].concat()]);
    assert_eq!(mobs, r#"[{"id": 1, "level": 5, "pet": null}, {"id": 2, "level": 6, "pet": null}]"#);
    assert_eq!(
        losses,
        [
            "mobs[1]: id: 300 does not fit in u8, which holds 0..=255; it was removed",
            "mobs[2]: another `Mob` has the @key 1; it was removed",
            "mobs[4]: another `Mob` has the @key 2; it was removed",
        ]
    );
}

#[test]
fn numbers_keep_their_positions_and_variants_are_never_made_up() {
    assert_eq!(salvaged("tiles", &[&bytes(3, &[1, 0x80, 4, 3])]).0, "[1, 0, 3]");
    let kinds = [message(5, [message(9, [])]), message(5, [message(1, [])])].concat();
    assert_eq!(salvaged("kinds", &[&kinds]).0, r#"["A"]"#);
}

#[test]
fn a_bad_entry_is_removed_and_named_by_its_key() {
    let entry = |key: &[u8], id| message(4, [bytes(1, key), message(2, [message(id, [])])]);
    let (bag, losses) = salvaged("bag", &[&[entry(b"a", 9), entry(b"b", 1)].concat()]);
    assert_eq!(bag, r#"{"b": "A"}"#);
    assert_eq!(losses, [r#"bag["a"]: `Kind` has no variant with the ID 8; it was removed"#]);
}

#[test]
fn a_section_that_is_cut_short_keeps_its_start_and_spares_the_next() {
    let mobs = [mob(1, 5), mob(2, 6)].concat();
    let sections = [&mobs[..mobs.len() - 1], &varint(2, 40)];
    assert_eq!(salvaged("gold", &sections).0, "40");
    let (mobs, losses) = salvaged("mobs", &sections);
    assert_eq!(mobs, r#"[{"id": 1, "level": 5, "pet": null}]"#);
    let cause = "the data is damaged: a record is longer than the message that holds it";
    assert_eq!(losses, [format!("mobs: {cause}; the section is lost from here on")]);
}
