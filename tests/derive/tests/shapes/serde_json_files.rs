//! Files that serde_json wrote, read through the schema alone.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::ops::Range;
use std::time::{Duration, SystemTime};

use savewright::{ErrorKind, Save};
use serde::Serialize;

#[derive(Save, Serialize, Debug, PartialEq)]
#[serde(rename_all = "kebab-case")]
struct Game {
    #[save(id = 1)]
    play_time: Duration,
    #[save(id = 2)]
    saved_at: SystemTime,
    #[save(id = 3)]
    tiles: Vec<u8>,
    #[save(id = 4)]
    marks: (Won, (), PhantomData<u8>),
    #[save(id = 5)]
    seeds: BTreeMap<char, (u128, i128, usize)>,
    #[save(id = 6)]
    sight: Range<f32>,
    #[save(id = 7)]
    moods: Vec<Mood>,
}

#[derive(Save, Serialize, Debug, PartialEq)]
struct Won;

#[derive(Save, Serialize, Debug, PartialEq)]
#[serde(rename_all = "kebab-case")]
enum Mood {
    #[save(id = 0, name = "at_ease")]
    AtEase,
    #[save(id = 7, name = "on_edge")]
    OnEdge,
}

#[test]
fn serdes_shapes_load_with_their_values() {
    let game = Game {
        play_time: Duration::new(90, 5),
        saved_at: SystemTime::UNIX_EPOCH + Duration::new(1_800_000_000, 700),
        tiles: vec![0, 255],
        marks: (Won, (), PhantomData),
        seeds: [('\0', (u128::MAX, i128::MIN, 0)), ('龍', (0, -1, 7))].into(),
        sight: 0.1..3.0,
        moods: vec![Mood::OnEdge, Mood::AtEase],
    };
    assert_eq!(Game::from_json(&serde_json::to_string(&game).unwrap()).unwrap(), game);
}

#[test]
fn a_number_is_the_variant_with_that_id() {
    assert_eq!(Vec::<Mood>::from_json("[7, 0]").unwrap(), [Mood::OnEdge, Mood::AtEase]);
    let by_mood = Vec::<(Mood, u8)>::from_json(r#"{"7": 1}"#).unwrap();
    assert_eq!(by_mood, [(Mood::OnEdge, 1)]);
    let error = Vec::<Mood>::from_json("[1]").unwrap_err();
    assert!(error.message().contains("`Mood` has no variant 1"), "{error}");
}

#[test]
fn flags_load_from_the_text_of_bitflags() {
    use savewright_derive_tests::game::Status;
    let all = Vec::<Status>::from_json(r#"["WET | LIT", ""]"#).unwrap();
    assert_eq!(all, [Status::STEAMING, Status::empty()]);
}

#[test]
fn a_near_miss_of_such_a_shape_is_an_error() {
    for json in [
        r#"{"tiles": [256]}"#,
        r#"{"play_time": {"seconds": 1}}"#,
        r#"{"play_time": {"nanos": 1000000000}}"#,
        r#"{"sight": null}"#,
        r#"{"moods": {"at_ease": 1}}"#,
    ] {
        assert_eq!(Game::from_json(json).unwrap_err().kind(), ErrorKind::Invalid, "{json}");
    }
}
