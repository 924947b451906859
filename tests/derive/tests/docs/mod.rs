//! The examples of docs/reference/derive.md.

#[rustfmt::skip]
#[allow(dead_code)]
mod game;

use crate::package;

const PAGE: &str = include_str!("../../../../docs/reference/derive.md");

fn fingerprint(path: &str, language: &str) -> String {
    let (_, rest) = PAGE.split_once(&format!("```{language}\n")).unwrap();
    let game = package::with(&[(path, rest.split_once("```").unwrap().0)]);
    let dir = game.path("");
    let checked =
        package::check(&dir).1.checked.unwrap_or_else(|| panic!("{}", package::lint(&dir)));
    checked.roots[0].timeline.current().fingerprint.to_string()
}

#[test]
fn both_spellings_mean_the_same() {
    let scanned = fingerprint("src/lib.rs", "rust");
    assert_eq!(fingerprint("schemas/game.saveschema", "saveschema"), scanned);

    let json = r#"{"savewright": {"root": "Game", "version": 1}, "data": {}}"#;
    let value = savewright::from_bytes::<game::Game>(json.as_bytes()).unwrap().value;
    let saved = savewright::to_bytes(&value).unwrap();
    let header = savewright::from_bytes::<game::Game>(&saved).unwrap().header;
    assert_eq!(format!("{:016x}", header.fingerprint.unwrap()), scanned);
}

#[test]
fn the_added_volume_is_refused_until_it_has_its_default() {
    let first = "#[derive(Save)] #[save(root, version = 1)] struct Settings { #[save(id = 1)] muted: bool }";
    let second = "
        #[derive(Save)]
        #[save(root, version = 2)]
        struct Settings {
            #[save(id = 1)] muted: bool,
            #[save(id = 2)] volume: f32,
        }

        impl Default for Settings {
            fn default() -> Self { Self { muted: false, volume: 0.8 } }
        }
    ";
    let game = package::with(&[("src/lib.rs", first)]);
    package::release(&game.path(""));
    game.write("src/lib.rs", second);
    assert_eq!(package::codes(&game.path("")), ["invalid-default"]);
    game.replace("src/lib.rs", "id = 2", "id = 2, default = 0.8");
    package::release(&game.path(""));
}

#[test]
fn a_generic_type_stores_any_argument() {
    #[rustfmt::skip]
    #[derive(savewright::Save)]
    struct Grid<T> {
        #[save(id = 1)] width: u16,
        #[save(id = 2)] cells: Vec<T>,
    }

    let grid = Grid { width: 1, cells: vec![Some(vec![7u16])] };
    assert_eq!(savewright::Save::encode(&grid).unwrap(), [8, 1, 0x12, 5, 0x0a, 3, 0x0a, 1, 7]);
}

#[test]
fn the_migration_block_covers_its_step() {
    let first = "#[derive(Save)] #[save(root, version = 1)]
        struct Game { #[save(id = 1)] mana: u16, #[save(id = 2)] hp: u16 }";
    let second = "
        #[derive(Save)]
        #[save(root, version = 2)]
        #[migration(1 -> 2 { drop Game.mana; rename Game.hp -> health })]
        pub struct Game { #[save(id = 2)] health: u16 }
    ";
    let game = package::with(&[("src/lib.rs", first)]);
    package::release(&game.path(""));
    game.write("src/lib.rs", second);
    package::release(&game.path(""));
    assert!(game.read("schemas/game.history").contains("rename Game.hp -> health"));
}
