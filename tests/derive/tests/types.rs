//! Derived types at run time.

use std::collections::{BTreeSet, HashMap};

use savewright::__private::derive::first_version;
use savewright::{ErrorKind, Root, Save};
use savewright_derive_tests::game::game_history::v1;
use savewright_derive_tests::game::{Game, Letter, Mode, Order, Status};

const FULL: &str = r#"{
    "title": "Dawn", "scores": {"a": [{"id": 4, "next": {"id": 5}}], "b": []},
    "seen": [[2, "Normal"], [1, "Hard"]], "trail": [[1, 2, 3]], "cells": [[1, 2], [3, 4], [5, 6], [7, -9]],
    "player": "67e55044-10b1-426f-9247-bb680e5fe0c8", "lives": 200, "status": ["LIT"],
    "options": ["music"], "mode": "Normal", "dice": [1, 255], "thumbnail": "AAE=", "leader": 5,
    "letters": [65, 0], "facing": 0, "secret": {"code": [0]},
    "chest": {"inner": {"lock": "Open"}, "marks": [3], "runes": ["Ice"]},
    "orders": [{"Walk": [-1, 9]}, {"Wait": {"key": 233}}, {"Other": {"id": 7, "data": "CAE="}}]
}"#;

fn new_game() -> Game {
    Game::from_json("{}").unwrap()
}

#[test]
fn a_missing_field_takes_the_default_that_its_attribute_gives() {
    let game = new_game();
    assert_eq!((&*game.label, game.lives, game.mode), ("New game", 3, Mode::Hard));
    assert_eq!((game.turn, game.facing.0), (glam::Quat::IDENTITY, 90.0));
    assert_eq!((game.played.as_millis(), game.options.hints), (250, true));
    assert_eq!(game.status, Status::STEAMING);
    assert_eq!((game.cache.len(), game.frame_rate), (0, 60));
}

#[test]
fn the_derive_describes_the_schema_that_the_scan_released() {
    let header = savewright::from_bytes::<Game>(&savewright::to_bytes(&new_game()).unwrap());
    let described = first_version::<Game>().current().fingerprint.0;
    assert_eq!(header.unwrap().header.fingerprint, Some(described));
}

#[test]
fn derived_and_generated_types_write_the_same_bytes() {
    for json in ["{}", FULL] {
        let (derived, frozen) =
            (Game::from_json(json).unwrap(), v1::World::from_json(json).unwrap());
        assert_eq!(derived.encode().unwrap(), frozen.encode().unwrap());
        assert_eq!(derived.to_json().unwrap(), frozen.to_json().unwrap());
    }
}

#[test]
fn a_frozen_value_moves_into_the_games_types_without_a_copy() {
    let frozen = v1::World::from_json(FULL).unwrap();
    let buffers = (frozen.title.as_ptr(), frozen.thumbnail.as_ptr());
    let game = savewright::migrate(frozen).unwrap().value;
    assert_eq!((game.label.as_ptr(), game.thumbnail.as_ptr()), buffers);
    assert_eq!(game, Game::from_json(FULL).unwrap());
    assert_eq!(game.orders[1], Order::Wait { key: 'é', left: 0.0 });
}

#[test]
fn a_broken_constraint_is_named_by_its_path() {
    let path = |change: fn(&mut Game)| {
        let mut game = new_game();
        change(&mut game);
        let error = game.encode().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Invalid);
        error.path().to_string()
    };
    assert_eq!(path(|game| game.lives = 0), "lives");
    assert_eq!(path(|game| game.label = "x".repeat(17)), "title");
    assert_eq!(path(|game| game.cells[3].y = 10), "cells[3][1]");
    assert_eq!(path(|game| game.letters = vec![Letter('a'), Letter('é')]), "letters[1]");
    assert_eq!(path(|game| game.facing.0 = 360.9), "facing");
    assert_eq!(path(|game| game.status = Status::from_bits_retain(2)), "status");
}

#[test]
fn a_value_that_does_not_convert_is_an_error_each_way() {
    let mut game = new_game();
    game.lives = 256;
    let mut out = vec![9];
    let error = game.encode_into(&mut out).unwrap_err();
    assert!(error.message().contains("`Game.lives` does not convert"), "{error}");
    assert_eq!(out, [9]);

    let surrogate = r#"{"orders": [{"Wait": {"key": 55296}}]}"#;
    let migrated = savewright::migrate(v1::World::from_json(surrogate).unwrap());
    for error in [Game::from_json(surrogate).unwrap_err(), migrated.unwrap_err()] {
        assert_eq!(error.kind(), ErrorKind::Invalid);
        assert!(error.message().contains("`Order.key` does not convert"), "{error}");
    }
}

#[test]
fn a_root_at_version_1_needs_no_build_script() {
    #[derive(Save, Debug, PartialEq)]
    #[save(root, version = 1)]
    struct Settings {
        #[save(id = 1, summary, default = 80)]
        volume: u8,
        #[save(id = 2, default = 0)]
        offset: i8,
    }

    let bytes = savewright::to_bytes(&Settings { volume: 0, offset: -1 }).unwrap();
    let loaded = savewright::from_bytes::<Settings>(&bytes).unwrap();
    assert_eq!((Settings::VERSION, &loaded.value), (1, &Settings { volume: 0, offset: -1 }));

    let schema = "save Settings version 1 { 1 volume: u8 = 80 @summary  2 offset: i8 }";
    let twin = crate::package::with(&[("schemas/a.saveschema", schema)]);
    let roots = crate::package::check(&twin.path("")).1.checked.unwrap().roots;
    assert_eq!(loaded.header.fingerprint, Some(roots[0].timeline.current().fingerprint.0));
}

#[test]
fn two_types_with_one_name_are_an_error_in_json() {
    #[derive(Save)]
    #[save(name = "Letter")]
    struct Parcel(u8);

    let error = (Parcel(1), Letter('a')).to_json().unwrap_err();
    assert!(error.message().contains("two types named `Letter`"), "{error}");
}

#[test]
fn keys_that_are_stored_alike_are_refused_and_not_merged() {
    #[derive(Save, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
    struct Slot(u8, #[save(skip)] u8);

    let map = HashMap::from([(Slot(1, 1), 7u8), (Slot(2, 0), 8), (Slot(1, 2), 9)]);
    let set = BTreeSet::from([Slot(1, 1), Slot(1, 2)]);
    for error in [map.encode().unwrap_err(), set.encode().unwrap_err()] {
        assert_eq!(error.kind(), ErrorKind::Invalid);
        assert!(error.message().contains("stored alike"), "{error}");
    }
    let distinct = BTreeSet::from([Slot(1, 0), Slot(2, 0)]);
    assert_eq!(BTreeSet::decode(&distinct.encode().unwrap()).unwrap(), distinct);
}

#[test]
fn sets_and_keys_that_nest_are_written_once_and_in_order() {
    #[derive(Save, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
    struct Node(u32, BTreeSet<Node>, std::collections::BTreeMap<Node, u8>);
    let leaf = |number| Node(number, Default::default(), Default::default());
    let in_set = |inner, _| Node(0, [inner, leaf(1)].into(), Default::default());
    let in_key = |inner, _| Node(0, Default::default(), [(inner, 1), (leaf(1), 2)].into());

    for node in [(0..120).fold(leaf(2), in_set), (0..60).fold(leaf(2), in_key)] {
        assert_eq!(Node::decode(&node.encode().unwrap()).unwrap(), node);
    }
    assert_eq!((0..200).fold(leaf(2), in_set).encode().unwrap_err().kind(), ErrorKind::Limit);
    // On the wire 256 is [0x80, 2], and comes before 129, which is [0x81, 1].
    let bytes = BTreeSet::from([leaf(129), leaf(256)]).encode().unwrap();
    assert_eq!(bytes, [0x0a, 3, 8, 0x80, 2, 0x0a, 3, 8, 0x81, 1]);
}

#[test]
fn a_tuple_with_ids_is_stored_by_id_and_listed_by_position() {
    #[derive(Save, Debug, PartialEq)]
    struct Before(u32, u32);
    #[derive(Save, Debug, PartialEq)]
    struct After(#[save(id = 1)] u32, #[save(id = 3, range = ..9)] u8, #[save(id = 2)] u32);
    #[derive(Save, Debug)]
    struct Plain(u32, #[save(range = ..9)] u8, u32);

    assert_eq!(After::decode(&Before(10, 20).encode().unwrap()).unwrap(), After(10, 0, 20));
    let json = After(10, 3, 20).to_json().unwrap();
    assert_eq!(serde_json::from_str::<[u32; 3]>(&json).unwrap(), [10, 3, 20]);
    assert_eq!(After::from_json(&json).unwrap(), After(10, 3, 20));
    let paths = [After(0, 9, 0).encode().unwrap_err(), After::from_json("[0, 9, 0]").unwrap_err()];
    let expected = Plain(0, 9, 0).encode().unwrap_err().path().to_string();
    assert_eq!(paths.map(|error| error.path().to_string()), [expected.clone(), expected]);
}

#[test]
fn a_skipped_field_gets_what_serde_would_give_it() {
    fn five() -> u8 {
        5
    }

    #[derive(Save, serde::Deserialize, Debug, PartialEq)]
    #[serde(default)]
    struct Hero {
        #[save(skip)]
        #[serde(skip, default = "five")]
        own: u8,
        #[save(skip)]
        #[serde(skip)]
        of_struct: u8,
        #[save(skip)]
        #[serde(skip, default)]
        of_type: u8,
    }

    impl Default for Hero {
        fn default() -> Self {
            Self { own: 1, of_struct: 2, of_type: 3 }
        }
    }

    assert_eq!(Hero::from_json("{}").unwrap(), Hero { own: 5, of_struct: 2, of_type: 0 });
    assert_eq!(Hero::decode(&[]).unwrap(), serde_json::from_str::<Hero>("{}").unwrap());
}

#[test]
fn a_collection_has_its_default_in_json_and_stays_empty_in_a_payload() {
    #[derive(Save, Debug, PartialEq, Default)]
    struct Kit {
        #[save(id = 1, list, default = [0, 2])]
        dice: Vec<u8>,
        #[save(id = 2, default = [3, -1])]
        marks: BTreeSet<i8>,
        #[save(id = 3, default = {"gold": [5], "gems": []})]
        purse: HashMap<String, Vec<u32>>,
        #[save(id = 4, default = [{1: true}, {}])]
        pages: Vec<HashMap<u8, bool>>,
    }

    let written = Kit {
        dice: vec![0, 2],
        marks: [-1, 3].into(),
        purse: [("gold".into(), vec![5]), ("gems".into(), vec![])].into(),
        pages: vec![[(1, true)].into(), [].into()],
    };
    assert_eq!(Kit::from_json("{}").unwrap(), written);
    for kit in [written, Kit::default()] {
        assert_eq!(Kit::decode(&kit.encode().unwrap()).unwrap(), kit);
        assert_eq!(Kit::from_json(&kit.to_json().unwrap()).unwrap(), kit);
    }
}

#[test]
fn a_key_that_is_a_list_counts_with_all_its_elements() {
    #[derive(Save)]
    struct Room {
        #[save(id = 1, key)]
        path: Vec<String>,
    }

    #[derive(Save)]
    struct House {
        #[save(id = 1)]
        rooms: Vec<Room>,
        #[save(id = 2)]
        hall: Option<savewright::Ref<Room>>,
    }

    let house = |second: &str| {
        let rooms = format!(r#"[{{"path": ["a", "b"]}}, {{"path": ["a", "{second}"]}}]"#);
        House::from_json(&format!(r#"{{"rooms": {rooms}, "hall": ["a", "c"]}}"#))
    };
    assert_eq!(house("c").unwrap().hall.unwrap().key, ["a", "c"]);
    assert!(house("b").is_err_and(|error| error.message().contains("another `Room`")));
}
