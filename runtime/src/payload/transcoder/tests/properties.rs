//! Seeded properties over generated types and values, and over damage to a rich payload.

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value as Json, json};

use super::*;
use crate::payload::wire::Records;

/// A type as the schema language spells it, and its values as JSON spells them.
type Typed = (String, BoxedStrategy<Json>);

fn typed(ty: impl Into<String>, values: impl Strategy<Value: Into<Json>> + 'static) -> Typed {
    (ty.into(), values.prop_map(Into::into).boxed())
}

pub(crate) fn any_type() -> impl Strategy<Value = Typed> {
    let text = || vec(any::<char>(), 0..4).prop_map(String::from_iter);
    let leaves = vec![
        typed("bool", any::<bool>()),
        typed("u8", 0..2),
        typed("i32", any::<i32>()),
        typed("u64", (1_u64 << 54..).prop_map(|number| number.to_string())),
        typed("f32", (-64..64).prop_map(|eighths| f64::from(eighths) / 8.0)),
        typed("string", text()),
        typed("E", prop_oneof![Just(json!("A")), any::<i8>().prop_map(|n| json!({"B": {"n": n}}))]),
    ];
    prop::sample::select(leaves).prop_recursive(4, 16, 2, move |inner| {
        (inner.clone(), inner, 0..5).prop_map(
            move |((ty, value), (other, second), form)| match form {
                0 if !ty.ends_with('?') => typed(format!("{ty}?"), prop::option::of(value)),
                1 => typed(format!("[{ty}; 2]"), vec(value, 2)),
                2 => {
                    typed(format!("({ty}, {other})"), (value, second).prop_map(|pair| json!(pair)))
                }
                3 => {
                    let entries = btree_map(text(), value, 0..3).prop_map(|map| json!(map));
                    typed(format!("map<string, {ty}>"), entries)
                }
                _ => typed(format!("list<{ty}>"), vec(value, 0..3)),
            },
        )
    })
}

const RICH: &str = r#"
    struct R { 1 mobs: list<Mob>  2 tags: set<string>  3 rooms: map<i16, E>  4 at: vec2  5 when: timestamp
               6 grid: list<list<u8?>>  7 id: uuid  8 perks: F  9 ids: set<i32> @wire(int) }
    struct Mob { 1 id: u8 @key  2 level: u8 = 1 @range(1..=99)  3 pal: ref<Mob>?  4 pet: Mob?
                 5 angle: f32 @quantize(-1.0..=1.0, 30)  6 name: string = "x" @max_len(4) }
    enum E { 0 A  1 B(duration)  2 C { 1 mob: Mob? }  Other @other }
    flags F { 0 P  3 Q }"#;

const RICH_JSON: &str = r#"{"mobs": [{"id": 1, "pal": 2, "pet": {"id": 3}}, {"id": 2, "angle": 0.3}],
    "tags": ["a", "é"], "rooms": {"-1": {"B": 1.5}, "4": {"C": {"mob": {"id": 4}}}, "5": "A"},
    "at": [0.5, 2], "when": "2030-01-01T00:00:00Z", "grid": [[1, null], []], "perks": ["Q"], "ids": [-1, 2]}"#;

fn rich() -> &'static Codec {
    static CODEC: std::sync::LazyLock<Codec> = std::sync::LazyLock::new(|| Codec::new(RICH));
    &CODEC
}

fn damaged(mut bytes: Vec<u8>, changes: &[(Index, u8)]) -> Vec<u8> {
    changes.iter().for_each(|(at, byte)| *at.get_mut(&mut bytes) = *byte);
    bytes
}

pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn serde_json_reads_back_what_it_wrote(
        (ty, value) in any_type().prop_flat_map(|(ty, value)| (Just(ty), value))
    ) {
        let codec = Codec::new(&format!("struct R {{ 1 x: {ty} }} enum E {{ 0 A  1 B {{ 1 n: i8 = 3 }} }}"));
        let (value, limits) = (json!({"x": value}), Limits::default());
        let payload = codec.bytes(&value.to_string());
        let printed = codec.0.to_json(&payload, &limits).unwrap();
        prop_assert_eq!(serde_json::from_str::<Json>(&printed).unwrap(), value);
        prop_assert_eq!(codec.bytes(&printed), payload);
    }

    #[test]
    fn interleaving_fields_changes_nothing(turns in vec(1..10_u32, 0..40)) {
        let payload = rich().bytes(RICH_JSON);
        let mut records: Vec<_> = Records::new(&payload).map(Result::unwrap).collect();
        let mut mixed = Vec::new();
        for id in turns {
            let next = records.iter().position(|record| record.id == id);
            mixed.extend(next.map_or_else(|| varint(99, 1), |next| records.remove(next).raw.into()));
        }
        mixed.extend(records.iter().flat_map(|record| record.raw));
        prop_assert_eq!(rich().canonical(&mixed).unwrap(), payload);
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn a_damaged_payload_is_valid_or_refused_and_always_salvaged(
        changes in vec((any::<Index>(), prop_oneof![0..8_u8, any::<u8>()]), 1..3)
    ) {
        let (codec, limits, mut losses) = (rich(), Limits::default(), Vec::new());
        let payload = damaged(codec.bytes(RICH_JSON), &changes);
        let salvaged = codec.0.salvage(&[&payload], &limits, &mut losses).unwrap();
        match codec.canonical(&payload) {
            Ok(canonical) => prop_assert_eq!((&canonical, losses.len()), (&salvaged, 0)),
            Err(_) => prop_assert!(!losses.is_empty()),
        }
        prop_assert_eq!(&codec.canonical(&salvaged).unwrap(), &salvaged);
        // JSON has one spelling for every NaN.
        let json = codec.0.to_json(&salvaged, &limits).unwrap();
        prop_assert!(json.contains("NaN") || codec.bytes(&json) == salvaged);
    }

    #[test]
    fn a_damaged_text_is_valid_or_refused_with_its_line(changes in vec((any::<Index>(), 0..128_u8), 1..3)) {
        let text = damaged(RICH_JSON.into(), &changes);
        match rich().read(&String::from_utf8_lossy(&text)) {
            Ok(payload) => prop_assert_eq!(rich().canonical(&payload).unwrap(), payload),
            Err(error) => {
                prop_assert!(error.line_column().is_some(), "{error}");
                prop_assert!(!error.to_string().contains(char::is_control), "{error:?}");
            }
        }
    }
}
