//! Fields that are stored through their serde impls.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Debug;

use savewright::{ErrorKind, Json, Save, Store};
use savewright_tests::Scratch;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Home,
    Room(u8, String),
    Field { x: i8 },
    Near(Option<Option<()>>),
}

#[track_caller]
fn assert_comes_back<T: Serialize + DeserializeOwned + Debug>(value: T) {
    let text = Json::of(&value).unwrap().to_string();
    serde_json::from_str::<serde::de::IgnoredAny>(&text).unwrap();
    assert_eq!(
        format!("{:?}", text.parse::<Json>().unwrap().read::<T>().unwrap()),
        format!("{value:?}")
    );
}

#[test]
fn what_plain_json_would_refuse_or_change_comes_back() {
    assert_comes_back([f32::NAN, f32::NEG_INFINITY, -0.0, f32::MIN_POSITIVE, 0.1]);
    assert_comes_back((Some(f64::INFINITY), 2.225_073_858_507_201e-308, u128::MAX, i128::MIN));
    assert_comes_back([None, Some(None), Some(Some(None)), Some(Some(Some(())))]);
    assert_comes_back((Some("null".to_owned()), "NaN".to_owned(), '"', "\u{202e}\n".to_owned()));
    let places = [
        Place::Home,
        Place::Room(1, "a\"b".into()),
        Place::Field { x: -1 },
        Place::Near(Some(None)),
    ];
    assert_comes_back(BTreeMap::from_iter(places.into_iter().zip(0..)));
    assert_comes_back(BTreeMap::from([(
        (1, vec![true]),
        BTreeMap::from([(None, 1), (Some(-2), 3)]),
    )]));
    assert_comes_back(BTreeMap::from([("1".to_owned(), ()), ("[2]".to_owned(), ())]));
    assert_comes_back(BTreeMap::from([(None, 1), (Some("null".to_owned()), 2)]));
    assert_comes_back(BTreeMap::from([((), BTreeMap::from([("$some".to_owned(), 1)]))]));
}

#[test]
fn it_comes_back_where_serde_looks_before_it_knows_the_type() {
    #[derive(Serialize, Deserialize, Debug)]
    #[serde(untagged)]
    enum Cell {
        Number(f32),
        Text(String),
        Maybe(Option<Option<u8>>),
    }

    let cells = [Cell::Number(f32::INFINITY), Cell::Text("inf".into()), Cell::Maybe(Some(None))];
    assert_comes_back(cells);
}

#[test]
fn what_serde_json_wrote_reads_as_serde_json_reads_it() {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    #[serde(tag = "type", rename_all = "kebab-case")]
    enum Event {
        NewDay {
            #[serde(flatten)]
            weather: HashMap<String, f64>,
        },
    }

    let value = (
        HashMap::from([(7u8, Place::Room(1, "é".into()))]),
        Event::NewDay { weather: [("rain".into(), 0.3)].into() },
    );
    let json: Json = serde_json::to_string_pretty(&value).unwrap().parse().unwrap();
    assert_eq!(json.read::<(HashMap<u8, Place>, Event)>().unwrap(), value);
}

#[derive(Save, Debug, PartialEq)]
#[save(root, version = 1)]
struct Game {
    #[save(id = 1, serde)]
    seed: Seed,
    #[save(id = 2, serde)]
    pet: Option<Place>,
}

/// It cannot read an odd number that it wrote.
#[derive(Serialize, Deserialize, Debug, PartialEq)]
#[serde(try_from = "u8")]
struct Seed(u8);

impl TryFrom<u8> for Seed {
    type Error = &'static str;

    fn try_from(seed: u8) -> Result<Self, Self::Error> {
        seed.is_multiple_of(2).then_some(Self(seed)).ok_or("it is odd")
    }
}

#[test]
fn a_value_that_would_not_load_never_replaces_a_save() {
    let folder = Scratch::empty();
    let mut slot = Store::open(folder.path("saves")).unwrap().slot::<Game>("a").unwrap();
    slot.save(&Game { seed: Seed(2), pet: None }).unwrap();
    let error = slot.save(&Game { seed: Seed(3), pet: None }).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Invalid);
    assert!(
        error.message().starts_with("`Game.seed`") && error.message().contains("it is odd"),
        "{error}"
    );
    assert_eq!(slot.load().unwrap().value.seed, Seed(2));
}

#[test]
fn json_shows_the_value_itself_and_only_an_option_may_be_missing() {
    let game = Game::from_json(r#"{"seed": /* even */ 4, "pet": {"Room": [1, "a",]}}"#).unwrap();
    let shown: serde_json::Value = serde_json::from_str(&game.to_json().unwrap()).unwrap();
    assert_eq!(shown, serde_json::json!({"seed": 4, "pet": {"Room": [1, "a"]}}));
    assert_eq!(Game::from_json(r#"{"seed": 0}"#).unwrap().pet, None);
    let error = Game::from_json("{}").unwrap_err();
    assert!(error.message().contains("`Game.seed`: the save has no value"), "{error}");
}

#[test]
fn text_that_is_no_json_value_or_too_deep_is_refused() {
    let deep = format!(r#"{{"seed": {}{}}}"#, "[".repeat(100_000), "]".repeat(100_000));
    assert!(Game::from_json(&deep).unwrap_err().message().contains("nests at most 128"));
    assert_eq!(Game::decode(b"\x0a\x064, \"a\"").unwrap_err().kind(), ErrorKind::Invalid);
}

/// Runs the golden test of the root `Shapes` on its made-up saves and these real ones.
fn check_goldens(real: &[&str]) -> Result<(), String> {
    let folder = Scratch::empty();
    for number in 1..=2 {
        let name = format!("schemas/golden/shapes-v1-{number}.sav");
        folder.write(&name, std::fs::read(&name).unwrap());
    }
    for (index, data) in real.iter().enumerate() {
        let save =
            format!(r#"{{"savewright": {{"root": "Shapes", "version": 1}}, "data": {data}}}"#);
        folder.write(&format!("schemas/golden/played-{index}.json"), save);
    }
    let dir = folder.path("").to_str().unwrap().to_owned();
    let check = || {
        savewright::__private::check_goldens::<super::Shapes>(
            &dir,
            &savewright::Options::new(),
            &|_, _| {},
        )
    };
    std::panic::catch_unwind(check).map_err(|panic| *panic.downcast().unwrap())
}

#[test]
fn the_golden_test_needs_a_real_save_and_fails_once_serde_stops_reading_it() {
    let save = include_str!("v1.json");
    assert_eq!(check_goldens(&[save]), Ok(()));
    assert!(check_goldens(&[]).unwrap_err().contains("only a real save can show"));
    let of_older_dependency = save.replace(r#"{"state": 1,"#, r#"{"seed": 1,"#);
    let failure = check_goldens(&[&of_older_dependency]).unwrap_err();
    assert!(
        failure.contains("`SpareDice`") && failure.contains("missing field `state`"),
        "{failure}"
    );
}
