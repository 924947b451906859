//! A project as Windows has it: CRLF in every file, and the platform's own separator in every path.

use std::path::MAIN_SEPARATOR_STR;

use super::Folder;

const DIR: &str = "games/Über game";

#[test]
fn a_game_with_crlf_goes_from_init_to_its_second_release() {
    let top = Folder::with(&[("Cargo.toml", "[workspace]\r\nmembers = ['games/*']\r\n")]);
    let path = |name: &str| format!("{DIR}/{name}");
    let write = |name: &str, text: &str| {
        top.write(&path(name), text.replace('\r', "").replace('\n', "\r\n"))
    };
    let read = |name: &str| top.read(&path(name));
    let savewright = |words: &str| {
        let mut command = top.command(super::SAVEWRIGHT, words);
        super::run(command.arg("-C").arg(DIR.replace('/', MAIN_SEPARATOR_STR)))
    };
    let (schema, history, step) =
        ("schemas/game.saveschema", "schemas/game.history", "src/migrations/v1_to_v2.rs");

    write("Cargo.toml", "[package]\nname = \"game\"\nedition = \"2024\"\n");
    write("src/main.rs", "fn main() {}\n");
    savewright("init").exited(0);
    let manifest: toml_edit::DocumentMut = read("Cargo.toml").parse().unwrap();
    let runtime = manifest["dependencies"]["savewright"]["path"].as_str().unwrap();
    assert!(super::repository().join(runtime).join("Cargo.toml").is_file(), "{runtime}");

    write(schema, "save Game version 1 {\n    1 gold: f32\n}\n");
    savewright("release").exited(0);
    write(history, &read(history));
    write(schema, &read(schema).replace("f32", "string"));
    savewright("scaffold").exited(0);
    assert!(read(schema).contains("convert Game.gold\r\n"), "{}", read(schema));
    savewright("release").exited(1);

    let hook = "impl Migration for V1ToV2 {
        fn game_gold(&mut self, old: f32, _: &mut Context) -> Result<String, MigrationError> {
            Ok(old.to_string())
        }
    }";
    assert!(read(step).contains("fn game_gold("), "{}", read(step));
    write(step, hook);
    savewright("release").exited(0);
    for name in ["Cargo.toml", schema, history] {
        assert!(!read(name).replace("\r\n", "").contains('\n'), "{name} has mixed line ends");
    }
    top.savewright("lint --released").exited(0);
    write(schema, &read(schema).replace("1 gold", "1 gems"));
    let found = top.savewright("lint --format json").exited(1).json_lines();
    assert_eq!(found[0]["file"], path(schema));
}
