//! Payloads and .proto files as others really write them.

use std::fs::File;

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
}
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
        (
            b"\xaa\x06\x02\x08\x34\xa2\x06\x02\x08\x06",
            json!({"dice_ext": {"sides": 6}, "deck_ext": {"cards": 52}}),
        ),
    ]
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
        let mut fields: serde_json::Map<_, _> = json.parse().unwrap();
        fields.retain(|_, value| !value.is_null() && *value != json!([]));
        assert_eq!(Value::Object(fields), expected);
    }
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
