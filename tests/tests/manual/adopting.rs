//! The examples of docs/guide/move-in.md and docs/reference/adopting.md.

use std::collections::BTreeMap;
use std::error::Error;

use savewright::{ErrorKind, Options, Save};
use savewright_tests::cookbook::{Game, history};

/// The types that a game saved with serde.
mod legacy {
    use std::collections::HashMap;

    use serde::{Deserialize, Serialize};

    #[derive(Serialize, Deserialize)]
    pub struct Game {
        pub hero: Hero,
        pub arsenal: Vec<Weapon>,
        pub bag: Bag,
    }

    #[derive(Serialize, Deserialize)]
    pub struct Hero {
        pub name: String,
    }

    #[derive(Serialize, Deserialize)]
    pub enum Weapon {
        Fists,
        Sling { stones: u8 },
    }

    #[derive(Serialize, Deserialize)]
    pub struct Bag {
        pub items: HashMap<String, u32>,
    }
}

fn load(bytes: &[u8], options: &Options) -> Result<Game, Box<dyn Error>> {
    match options.from_bytes::<Game>(bytes) {
        Err(error) if error.kind() == ErrorKind::NotASave => {
            let old = history::v1::Game::from_json(std::str::from_utf8(bytes)?)?;
            Ok(options.migrate(old)?.value)
        }
        loaded => Ok(loaded?.value),
    }
}

fn from_protobuf(bytes: &[u8]) -> Result<history::v1::Game, Box<dyn Error>> {
    use savewright_tests::cookbook as save;

    let old = save::history::v1::Game::decode(bytes)?;
    Ok(old)
}

fn options() -> Options {
    Options::new().context(BTreeMap::from([("rope".to_owned(), 2_u32)]))
}

fn old_game() -> legacy::Game {
    legacy::Game {
        hero: legacy::Hero { name: "Mira Thornwood".into() },
        arsenal: vec![legacy::Weapon::Fists, legacy::Weapon::Sling { stones: 4 }],
        bag: legacy::Bag { items: [("rope".into(), 5)].into() },
    }
}

#[test]
fn one_function_loads_serdes_json_and_new_saves() {
    let game = load(&serde_json::to_vec(&old_game()).unwrap(), &options()).unwrap();
    assert_eq!((&*game.hero.last_name, game.arsenal.len()), ("Thornwood", 2));
    assert_eq!(game.bag.items.values().collect::<Vec<_>>(), [&5]);
    assert_eq!(load(&savewright::to_bytes(&game).unwrap(), &options()).unwrap(), game);
}

#[test]
fn a_bare_payload_is_not_a_save_and_decodes_as_version_1() {
    let bytes = b"\x0a\x06\x0a\x04Mira";
    assert_eq!(savewright::from_bytes::<Game>(bytes).unwrap_err().kind(), ErrorKind::NotASave);
    let game = savewright::migrate(from_protobuf(bytes).unwrap()).unwrap().value;
    assert_eq!(game.hero.first_name, "Mira");
}
