use savewright_model::{Fingerprint, Flag, Literal, Merge, Newtype, Quantize, Range, Wire};

use super::*;

/// Uses every kind of declaration, type, property and literal.
fn everything() -> Schema {
    let with = |ty, default| Field { default: Some(default), ..plain(ty) };
    let float = Range::Float { min: -1.5, max: f64::INFINITY, inclusive: true };
    let steps = Quantize { min: 0.0, max: 360.0, inclusive: false, bits: 8 };
    let mut fields = vec![
        with(Type::Bool, Literal::Bool(true)),
        with(Type::Int(Int::I64), Literal::Int(i64::MIN.into())),
        with(Type::F64, Literal::Float(-0.0)),
        with(Type::String, Literal::String("é".into())),
        with(Type::Bytes, Literal::Bytes(vec![0, 255])),
        with(Type::Uuid, Literal::Bytes(vec![7; 16])),
        with(Type::Timestamp, Literal::Time { seconds: -5, nanos: 9 }),
        with(named("E"), Literal::Variant(-3)),
        with(named("F"), Literal::Flags(1 << 63)),
        with(Type::Array(U8.into(), 1), Literal::Array(vec![Literal::Int(2)])),
        field(U8, |a| a.range = Some(Range::Int { min: i128::MIN, max: 9 })),
        field(Type::F32, |a| (a.range, a.quantize) = (Some(float), Some(steps))),
        field(Type::Set(U8.into()), |a| (a.max_len, a.merge) = (Some(u64::MAX), Some(Merge::Sum))),
        field(Type::Map(U8.into(), named("N").into()), |a| (a.split, a.summary) = (true, true)),
        field(Type::Int(Int::I8), |a| (a.key, a.wire) = (true, Wire::Int)),
        field(option(U8), |a| a.oneof = Some("target".into())),
        plain(Type::Tuple(vec![option(Type::Duration), list(Type::Ref("R".into()))])),
    ];
    (1..).zip(&mut fields).for_each(|(id, field)| (field.id, field.name) = (id, format!("f{id}")));
    let open = Enum { other: Some("Other".into()), as_int: true, ..units(&[(-3, "A"), (0, "B")]) };
    let attributes = Attributes { wire: Wire::Fixed, ..Attributes::default() };
    let others = vec![
        ("E", TypeDef::Enum(open)),
        ("F", TypeDef::Flags(vec![Flag { id: 63, name: "Top".into() }])),
        ("N", TypeDef::Newtype(Newtype { ty: U8, attributes })),
    ];
    schema(fields, others)
}

fn refusal(bytes: &[u8]) -> String {
    Schema::from_descriptor(bytes).unwrap_err().to_string()
}

#[test]
fn every_feature_survives_the_trip() {
    assert_eq!(Schema::from_descriptor(&everything().to_descriptor()), Ok(everything()));
}

#[test]
fn every_truncation_and_any_extra_byte_is_refused() {
    let bytes = everything().to_descriptor();
    for len in 0..bytes.len() {
        assert!(refusal(&bytes[..len]).contains("cut short"), "at {len}");
    }
    assert!(refusal(&[&bytes[..], &[0]].concat()).contains("bytes follow the last type"));
}

#[test]
fn a_flipped_bit_is_refused_or_gives_a_schema_that_is_stable() {
    let bytes = everything().to_descriptor();
    for bit in 0..bytes.len() * 8 {
        let mut damaged = bytes.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        if let Ok(schema) = Schema::from_descriptor(&damaged) {
            let written = schema.to_descriptor();
            assert_eq!(Schema::from_descriptor(&written).unwrap().to_descriptor(), written);
        }
    }
}

#[test]
fn a_later_format_is_named() {
    assert!(refusal(&[2]).ends_with("its format is 2, not 1"));
}

#[test]
fn a_huge_count_allocates_nothing() {
    let huge = [0x80, 0x80, 0x80, 0x80, 0x0f];
    assert!(refusal(&[&[1][..], &huge].concat()).contains("cut short"));
    assert!(refusal(&[b"\x01\x01R\x01", &huge[..]].concat()).contains("cut short"));
}

#[test]
fn endless_nesting_is_refused() {
    let up_to_the_type = b"\x01\x01R\x01\x01\x01R\x00\x01\x01\x01a";
    let lists = [&up_to_the_type[..], &[17; 100_000]].concat();
    assert!(refusal(&lists).contains("a type nests too deeply"));
    let arrays = [&up_to_the_type[..], &[0, 1], &[8, 1].repeat(100_000)].concat();
    assert!(refusal(&arrays).contains("a default nests too deeply"));
}

#[test]
fn a_type_declared_twice_is_refused() {
    assert!(refusal(b"\x01\x01R\x01\x02\x01R\x00\x00\x01R\x00\x00").contains("not in the order"));
}

#[test]
fn a_fingerprint_covers_meaning_rules_and_the_past_but_not_the_order_of_rules() {
    let (schema, rules) = (everything(), ["drop R.a".to_owned(), "clamp R.b".to_owned()]);
    let fingerprint = Fingerprint::of(&schema, &rules, None);
    assert_eq!(Fingerprint::of(&schema, &[rules[1].clone(), rules[0].clone()], None), fingerprint);
    assert_ne!(Fingerprint::of(&schema, &rules[..1], None), fingerprint);
    assert_ne!(Fingerprint::of(&schema, &rules, Some(fingerprint)), fingerprint);
    assert_ne!(Fingerprint::of(&Schema { version: 2.into(), ..schema }, &rules, None), fingerprint);
    assert_eq!(fingerprint.to_string().parse(), Ok(fingerprint));
}
