//! Payloads and .proto files as others really write them.

use std::fs::{self, File};

use savewright::{ErrorKind, Options, Save, from_bytes, to_bytes};
use savewright_tests::oneofs::Quest;
use savewright_tests::{Ran, Scratch};
use serde_json::{Value, json};

const PROTO: &str = r#"syntax = "proto2";
message Game {
  reserved "_old";
  extensions 100 to 199;
  optional int32 karma = 1;
  optional Mode mode = 2;
  repeated int32 moves = 3;
  optional int64 debt = 4;
  oneof target { string name = 5; uint32 id = 6; Area area = 7; }
  oneof true { bool yes = 8; bool no = 9; }
  optional Game inner = 10;
}
message Area { optional uint32 x = 1; optional uint32 y = 2; }
enum Mode { EASY = 0; HARD = -5; }
message Dice { extend Game { optional Dice ext = 100; } optional uint32 sides = 1; }
message Deck { extend Game { optional Deck ext = 101; } optional uint32 cards = 1; }
"#;

/// Each payload, with the fields that it sets.
fn payloads() -> Vec<(&'static [u8], Value)> {
    vec![
        (b"\x08\xfb\xff\xff\xff\x0f", json!({"karma": -5})),
        (b"\x08\x80\x80\x80\x80\x08", json!({"karma": i32::MIN})),
        (b"\x10\xfb\xff\xff\xff\x0f", json!({"mode": "HARD"})),
        (
            b"\x1a\x06\x01\xfb\xff\xff\xff\x0f\x18\xff\xff\xff\xff\x0f",
            json!({"moves": [1, -5, -1]}),
        ),
        (b"\x20\xfb\xff\xff\xff\x0f", json!({"debt": 4_294_967_291_u32})),
        (b"\x2a\x01a\x30\x00", json!({"id": 0})),
        (b"\x30\x07\x48\x01\x2a\x01a\x40\x00", json!({"name": "a", "yes": false})),
        (
            b"\x3a\x02\x08\x01\x08\x03\x3a\x02\x10\x02",
            json!({"karma": 3, "area": {"x": 1, "y": 2}}),
        ),
        (b"\x3a\x02\x08\x01\x30\x07\x3a\x02\x10\x02", json!({"area": {"y": 2}})),
        (b"\x52\x02\x30\x07\x52\x03\x2a\x01a", json!({"inner": {"name": "a"}})),
        (
            b"\xaa\x06\x02\x08\x34\xa2\x06\x02\x08\x06",
            json!({"dice_ext": {"sides": 6}, "deck_ext": {"cards": 52}}),
        ),
    ]
}

/// Without the fields that are none or empty.
fn set_in(value: &Value) -> Value {
    let Value::Object(fields) = value else { return value.clone() };
    let set = fields.iter().filter(|(_, value)| !value.is_null() && **value != json!([]));
    set.map(|(name, value)| (name.clone(), set_in(value))).collect()
}

fn imported() -> Scratch {
    let folder = Scratch::empty();
    folder.write("game.proto", PROTO);
    folder.savewright("import proto game.proto --root Game").exited(0);
    folder
}

#[test]
fn they_decode_as_their_writers_meant() {
    let folder = imported();
    for (payload, expected) in payloads() {
        folder.write("theirs", payload);
        let json = folder.savewright("decode --type Game theirs").exited(0).stdout;
        assert_eq!(set_in(&json.parse().unwrap()), expected);
    }
    folder.write("both.json", r#"{"name": "a", "id": 7}"#);
    folder.savewright("encode --type Game both.json").exited(1).said("id: `name` is set too");
}

#[test]
fn generated_types_follow_protobuf_in_a_payload_and_keep_both_members_in_a_save() {
    let both = Quest { name: Some("a".into()), id: Some(7), ..Quest::default() };
    let (name, id) = (Quest { id: None, ..both.clone() }, Quest { name: None, ..both.clone() });
    for (first, last) in [(&name, &id), (&id, &name)] {
        let payload = [first.encode().unwrap(), last.encode().unwrap()].concat();
        assert_eq!(Quest::decode(&payload).unwrap(), *last);
    }
    let nested = Quest { steps: vec![name, both], ..id };
    let error = nested.encode().unwrap_err();
    assert_eq!((error.kind(), &*error.path().to_string()), (ErrorKind::Invalid, "steps[1].id"));
    assert_eq!(from_bytes::<Quest>(&to_bytes(&nested).unwrap()).unwrap().value, nested);
    assert_eq!(Quest::from_json(&nested.to_json().unwrap()).unwrap(), nested);
}

#[test]
fn a_released_import_gains_its_oneofs_with_no_rule_and_the_first_shuts_older_builds_out() {
    let folder = Scratch::empty();
    let fields = "optional string name = 1; optional uint32 id = 2;";
    let oneof = "oneof target { string name = 1; uint32 id = 2; }";
    let mut oldest_readers = Vec::new();
    for (version, game, quest) in [
        (1, fields.to_owned(), ""),
        (2, format!("{fields} optional Quest a = 3;"), oneof),
        (3, format!("{fields} optional Quest a = 3; optional Quest b = 4;"), oneof),
        (4, format!("{oneof} optional Quest a = 3; optional Quest b = 4;"), oneof),
    ] {
        folder
            .write("game.proto", format!("message Game {{ {game} }} message Quest {{ {quest} }}"));
        folder.savewright("import proto game.proto --root Game").exited(0);
        folder.savewright("release").exited(0);
        let golden = fs::read(folder.path(&format!("schemas/golden/game-v{version}-1.sav")));
        oldest_readers.push(Options::new().header(&golden.unwrap()).unwrap().oldest_reader);
    }
    assert_eq!(oldest_readers, [1, 2, 2, 4]);
}

#[test]
#[ignore = "needs protoc"]
fn protoc_sees_the_same_values_after_we_have_rewritten_them() {
    let folder = imported();
    for (payload, _) in payloads() {
        folder.write("theirs", payload);
        folder.write("ours.json", folder.savewright("decode --type Game theirs").exited(0).stdout);
        let ours = folder.savewright_command("encode --type Game ours.json").output().unwrap();
        folder.write("ours", ours.stdout);
        let [theirs, ours] = ["theirs", "ours"].map(|name| {
            let mut protoc = folder.command("protoc", "--decode Game game.proto");
            Ran::of(protoc.stdin(File::open(folder.path(name)).unwrap())).exited(0).stdout
        });
        assert!(!theirs.is_empty());
        assert_eq!(ours, theirs);
    }
}

#[test]
fn only_an_option_can_be_a_member_of_a_oneof() {
    let folder = Scratch::empty();
    folder.write("schemas/game.saveschema", "save Game version 1 { 1 id: u32 @oneof(target) }");
    folder.savewright("lint").exited(1).said("`@oneof` needs an option").said("write `u32?`");
}
