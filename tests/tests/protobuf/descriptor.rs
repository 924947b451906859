//! Protobuf's own descriptor.proto, which is proto2, nested and recursive.

use std::fs::{self, File};

use savewright_tests::{Ran, Scratch};

const INCLUDE: &str = "/usr/include";
const PROTO: &str = "google/protobuf/descriptor.proto";

const MAIN: &str = r#"
use savewright::Save;
pub mod save { savewright::include_schema!(); }

fn main() {
    let set = save::FileDescriptorSet::decode(&std::fs::read("theirs.pb").unwrap()).unwrap();
    let field = &set.file[0].message_type[0].field[0];
    println!("{:?} {:?} {:?} {:?}", set.file[0].package, field.name, field.number, field.r#type);
    std::fs::write("ours.pb", set.encode().unwrap()).unwrap();
}
"#;

#[test]
#[ignore = "needs protoc and descriptor.proto"]
fn it_imports_compiles_and_decodes_what_protoc_wrote() {
    let game = Scratch::game("descriptor-proto");
    let protoc = |words: &str| game.command("protoc", &format!("-I {INCLUDE} {PROTO} {words}"));
    Ran::of(&mut protoc("--include_source_info -o theirs.pb")).exited(0);

    fs::remove_dir_all(game.path("schemas")).unwrap();
    let import =
        game.savewright(&format!("import proto {INCLUDE}/{PROTO} --root FileDescriptorSet"));
    import.exited(0).said("a field with a default is none when absent");
    let schema = game.read("schemas/file_descriptor_set.saveschema");
    assert!(schema.contains("none reads as `SPEED`.\n    9 optimize_for:"));
    game.savewright("release").exited(0);
    game.write("src/main.rs", format!("#![deny(warnings)]{MAIN}"));
    let run = game.cargo("run").exited(0);
    run.said(r#"Some("google.protobuf") Some("file") Some(1) Some(TYPE_MESSAGE)"#);

    let [theirs, ours] = ["theirs.pb", "ours.pb"].map(|name| {
        let mut decode = protoc("--decode google.protobuf.FileDescriptorSet");
        Ran::of(decode.stdin(File::open(game.path(name)).unwrap())).exited(0).stdout
    });
    assert!(theirs.contains("leading_comments") && ours == theirs);
}
