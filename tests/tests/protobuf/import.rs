//! `savewright import proto`

use prost_reflect::prost::Message;

use savewright_tests::{Ran, Scratch};

const SCHEMA: &str = "schemas/game.saveschema";

fn import(folder: &Scratch, proto: impl AsRef<[u8]>) -> Ran {
    folder.write("game.proto", proto);
    folder.savewright("import proto game.proto --root Game")
}

/// What the command said, then what it wrote.
fn transcript(proto: &str) -> String {
    let folder = Scratch::empty();
    let said = import(&folder, proto).exited(0).stderr;
    folder.savewright("lint").exited(0);
    format!("{said}\n{}", folder.read(SCHEMA))
}

const PROTO3: &str = r#"syntax = "proto3";
package rpg;
import "google/protobuf/timestamp.proto";
import "google/protobuf/duration.proto";
/** One slot.
 * } struct Evil { */
message Game {
  reserved 20, 30 to 39;
  message Node { Node next = 1; repeated Node children = 2; }
  enum Mode { option allow_alias = true; STORY = 0; EASY = 0; HARD = -1; Other = 5; }
  int32 gold = 1; // After the field.
  /// Before it.
  optional sfixed64 seed = 2;
  Node type = 3;
  repeated Mode modes = 4;
  map<int32, sint32> mixed = 5;
  map<uint32, int64> shared = 6;
  oneof target { string name = 7; uint64 id = 8 [deprecated = true]; }
  google.protobuf.Timestamp saved = 9;
  google.protobuf.Duration played = 10;
}
message Unused {}
"#;

#[test]
fn proto3_keeps_names_encodings_and_comments() {
    insta::assert_snapshot!(transcript(PROTO3));
}

#[test]
fn proto2_warns_of_all_that_it_loses() {
    insta::assert_snapshot!(transcript(
        r#"syntax = "proto2";
message Game {
  required string name = 1;
  optional string motto = 2 [default = "a\nb\033[31m"];
  optional Class class = 3 [default = MAGE];
  extensions 100 to 199;
}
enum Class { MAGE = 2; KNIGHT = 1; }
extend Game { optional int32 mod_level = 100; }
"#
    ));
}

#[test]
fn what_cannot_be_imported_names_its_place_and_writes_nothing() {
    let protos = [
        "message Game {\n optional group Item = 1 { optional int32 id = 2; } }",
        "message Game { optional A.B x = 1; optional AB y = 2; }\nmessage A { message B {} }\nmessage AB {}",
        "message Game { optional vec3 at = 1; }\nmessage vec3 {}",
        "message Game {\n optional int32 x = ; }",
        "message Game {\n optional Missing x = 1; }",
        "import \"items.proto\"; message Game {}",
        "import \"game.proto\"; message Game {}",
        "edition = \"2023\"; message Game {}",
        "message Gane {}",
        "message A { message Game {} } message B { message Game {} }",
    ];
    let folder = Scratch::empty();
    let said = protos
        .map(|proto| import(&folder, proto))
        .map(|run| format!("{} {}", run.status.unwrap(), run.stderr));
    assert!(!folder.path("schemas").exists());
    insta::assert_snapshot!(said.concat());
}

#[test]
fn a_file_as_editors_save_it_and_a_descriptor_set_give_the_same_schema() {
    let folder = Scratch::empty();
    import(&folder, PROTO3).exited(0);
    let expected = folder.read(SCHEMA);
    let set = protox::compile(["game.proto"], [folder.path("")]).unwrap().encode_to_vec();
    let windows = format!("\u{feff}{}", PROTO3.replace('\n', "\r\n"));
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (name, bytes) in [("a.proto", windows.into_bytes()), ("é.proto", utf16), ("set.pb", set)] {
        let folder = Scratch::empty();
        folder.write(name, bytes);
        folder.savewright(&format!("import proto {name} --root rpg.Game")).exited(0);
        assert_eq!(folder.read(SCHEMA), expected, "{name}");
    }
}

#[test]
fn imports_are_found_from_a_file_a_folder_or_an_include() {
    let folder = Scratch::empty();
    let game = "import 'rpg/item.proto'; import 'pet.proto'; message Game { optional Item item = 1; optional Pet pet = 2; }";
    folder.write("proto/rpg/game.proto", game);
    folder.write("proto/rpg/item.proto", "message Item {}");
    folder.write("vendor/pet.proto", "message Pet {}");
    let calls = [
        "proto/rpg/game.proto -I vendor",
        "proto vendor",
        "./proto/rpg/item.proto proto/rpg/game.proto vendor/pet.proto",
    ];
    for paths in calls {
        folder.savewright(&format!("import proto {paths} --root Game")).exited(0);
        assert!(folder.read(SCHEMA).ends_with("struct Item {}\n\nstruct Pet {}\n"));
    }
}

#[test]
fn an_import_loses_nothing_that_a_person_wrote() {
    let (folder, proto) =
        (Scratch::empty(), "syntax = 'proto3'; message Game { uint32 level = 1; }");
    import(&folder, proto).exited(0);
    assert!(!import(&folder, proto).exited(0).stderr.contains("warning"));
    for (bound, copy) in [("9", "old"), ("99", "old2")] {
        let edited = folder.read(SCHEMA).replace("u32", &format!("u32 @range(..={bound})"));
        folder.write(SCHEMA, &edited);
        assert!(import(&folder, proto).exited(0).stderr.contains("had text that no import wrote"));
        assert_eq!(folder.read(&format!("{SCHEMA}.{copy}")), edited);
    }
    let two_saves = "save Game version 1 {} save Settings version 1 {}";
    folder.write(SCHEMA, two_saves);
    assert_eq!((import(&folder, proto).status.unwrap(), &*folder.read(SCHEMA)), (1, two_saves));
}

#[test]
fn extensions_of_one_name_are_named_after_their_scopes() {
    let text = transcript(
        r#"syntax = "proto2";
message Game { extensions 100 to 199; optional bool seen = 1; optional bool deck_ext = 2; }
message RollDice { extend Game { optional RollDice ext = 100; optional bool alone = 103; } }
message Deck { extend Game { optional Deck ext = 101; } }
extend Game { optional bool seen = 102; }"#,
    );
    let names = [
        "1 seen",
        "2 deck_ext",
        "100 roll_dice_ext",
        "101 deck_ext_101",
        "102 seen_102",
        "103 alone",
    ];
    for name in names {
        assert!(text.contains(&format!("    {name}: ")), "{name} is not in:\n{text}");
    }
}

#[test]
fn any_text_may_be_a_reserved_name() {
    let text = transcript(
        r#"syntax = "proto2";
message reserved {}
message Game {
  // Gone since the beta.
  reserved "_old", /* "; */ 'hé; \' 2', // ;
    "1st";
  // reserved "kept";
  optional string motto = 1 [default = "reserved 'too';"];
  optional reserved reserved = 2;
  optional Class class = 3;
}
enum Class { reserved "_OLD"; reserved "_NEW"; MAGE = 0; }"#,
    );
    let kept = [
        "game.proto:8: `Game.motto`",
        "/// reserved \"kept\";",
        "`reserved 'too';`",
        "2 reserved:",
    ];
    for part in kept {
        assert!(text.contains(part), "{part} is not in:\n{text}");
    }
    assert!(!text.contains("beta"), "{text}");
}

#[test]
fn a_large_import_warns_once_of_each_kind() {
    let fields = (1..=200).map(|id| format!("required int32 f{id} = {id} [default = 1];"));
    let proto = format!("message Game {{ {} }}", fields.collect::<String>());
    let said = import(&Scratch::empty(), proto).exited(0).stderr;
    let counts = ["warning:", "`Game.f", "and 195 more"].map(|part| said.matches(part).count());
    assert_eq!(counts, [2, 10, 2], "{said}");
}
