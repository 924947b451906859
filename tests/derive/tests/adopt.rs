//! `savewright adopt` on the sources that examples/delve shipped with, and a real build.

use std::fs;

use savewright_tests::{Scratch, repository};

/// A second root, with the shapes that the game lacks.
const SHAPES: &str = r##"
use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::net::Ipv4Addr;
use std::num::Wrapping;
use serde::{Deserialize, Serialize};

macro_rules! pair {
    ($name:ident) => {
        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "UPPERCASE")]
        pub struct $name<T: Copy> { low: T, high: T }
    };
}
pair!(Span);

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Shapes {
    slopes: BTreeMap<Slope, Span<i8>>,
    #[serde(default)]
    slope: Slope,
    link: Link<std::fs::Metadata>,
    one: One,
    room: emath::Rect,
    tint: rgb::Rgba<Wrapping<u8>>,
    #[serde(with = "Address")]
    host: Ipv4Addr,
    #[serde(skip, default = "seven")]
    zoom: u8,
}

fn seven() -> u8 { 7 }

#[derive(Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[derive(serde_repr::Serialize_repr, serde_repr::Deserialize_repr)]
#[repr(i8)]
enum Slope { Down = -1, #[default] Flat, Up = 5 }

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct One(Vec<u8>, #[serde(skip)] u8);

#[derive(Serialize, Deserialize)]
#[serde(transparent, bound = "")]
struct Id<T> { index: usize, kind: PhantomData<T> }

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
struct Link<T> { to: Id<T> }

impl<T> PartialEq for Link<T> {
    fn eq(&self, other: &Self) -> bool { self.to.index == other.to.index }
}

impl<T> std::fmt::Debug for Link<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result { self.to.index.fmt(f) }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Ipv4Addr")]
struct Address { #[serde(getter = "bits")] bits: u32 }

fn bits(address: &Ipv4Addr) -> u32 { address.to_bits() }

impl From<Address> for Ipv4Addr {
    fn from(own: Address) -> Self { Self::from_bits(own.bits) }
}
"##;

const MAIN: &str = r##"
use delve::ids::{ActorId, ItemId};
use delve::map::Tile;
use delve::shapes::{Shapes, shapes_history};
use delve::{Game, game_history};
use savewright::Save;

fn main() {
    let json = game_history::v1::Game::from_json(include_str!("../shipped.json")).unwrap();
    let bincode: Game = bincode::deserialize(include_bytes!("../shipped.bin")).unwrap();
    let bincode = game_history::v1::Game::decode(&bincode.encode().unwrap()).unwrap();
    for (old, scent) in [(json, 9.0), (bincode, f32::NAN)] {
        let mut game: Game = savewright::migrate(old).unwrap().value;
        assert_eq!(game.tiles.cells, [Tile::Floor, Tile::LockedDoor { key: ItemId(4) }, Tile::Wall]);
        assert_eq!((game.scent.cells[2].to_bits(), game.torch), (scent.to_bits(), 77));
        let own = &game.actors[&ActorId(7)];
        assert_eq!((own.glyph, own.hit_points, own.tint.b, own.position.x), ('龍', 900, 40, 1.25));
        assert_eq!([(); 4].map(|()| game.step().unwrap().0), [7, 1, 7, 1]);
    }

    let json = r#"{
        "slopes": {"-1": {"LOW": -3, "HIGH": 4}, "5": {"LOW": 0, "HIGH": 1}},
        "link": {"to": 12}, "one": [[1, 2]], "tint": {"r": 1, "g": 2, "b": 3, "a": 4},
        "room": {"min": {"x": 0.5, "y": 1}, "max": {"x": 2, "y": 3}}, "host": {"bits": 90}
    }"#;
    let old = shapes_history::v1::Shapes::from_json(json).unwrap();
    let loaded: Shapes = savewright::migrate(old).unwrap().value;
    assert_eq!(loaded, serde_json::from_str(json).unwrap());
}
"##;

#[test]
#[ignore = "builds a game with its dependencies"]
fn the_shipped_sources_build_after_adopt_and_load_their_saves() {
    let (game, example) = (Scratch::empty(), repository().join("examples/delve"));
    let read = |name: &str| fs::read(example.join(name)).unwrap();
    for name in ["Cargo.toml", "src/lib.rs", "src/actor.rs", "src/ids.rs", "src/map.rs"] {
        game.write(name, read(&format!("shipped/{name}")));
    }
    game.write("Cargo.lock", read("../../Cargo.lock"));
    game.savewright("adopt Game").exited(0);
    let adopted = game.read("src/lib.rs");
    game.savewright("adopt Game").exited(0).said("adopted already");
    game.savewright("release").exited(0);
    let history = String::from_utf8(read("schemas/game.history")).unwrap().replace('\r', "");
    assert!(history.starts_with(&game.read("schemas/game.history")));

    game.replace("Cargo.toml", "serde_json =", "serde_repr = \"0.1\"\nserde_json =");
    game.write("src/lib.rs", adopted + "pub mod shapes;");
    game.write("src/shapes.rs", SHAPES);
    game.savewright("adopt Shapes").exited(0).said("Mirrored `rgb::Rgba`");
    game.write("src/main.rs", MAIN);
    for name in ["shipped.json", "shipped.bin"] {
        game.write(name, read(&format!("saves/{name}")));
    }
    let ran = game.cargo("run").exited(0);
    assert!(!ran.stderr.contains("(lib) generated"), "{}", ran.stderr);
}
