//! The files from before Savewright load after version 2, with their values.

use delve::Game;
use delve::ids::{ActorId, ItemId};
use delve::map::Tile;

fn load(path: &str) -> Game {
    delve::load(&std::fs::read(path).unwrap()).unwrap()
}

fn assert_shipped_values(mut game: Game) {
    assert_eq!(game.tiles.cells, [Tile::Floor, Tile::LockedDoor { key: ItemId(4) }, Tile::Wall]);
    assert_eq!((game.tiles.width, game.torch, game.depth), (3, 77, 1));
    let (hero, dragon) = (&game.actors[&ActorId(1)], &game.actors[&ActorId(7)]);
    assert_eq!((hero.skills, &hero.bag[..]), ([3, 0, 7, 0], &[(ItemId(4), 2)][..]));
    assert_eq!((dragon.glyph, dragon.health, dragon.tint), ('龍', 900, [200, 0, 40].into()));
    assert_eq!(dragon.position, emath::pos2(1.25, 0.5));
    // The shipped game goes on with these turns, which depend on the heap and the RNG.
    assert_eq!([(); 4].map(|()| game.step().unwrap().0), [7, 1, 7, 1]);
}

#[test]
fn the_bincode_file_loads_with_its_nan() {
    let game = load("saves/shipped.bin");
    let bits = Vec::from_iter(game.scent.cells.iter().map(|each| each.to_bits()));
    assert_eq!(bits, [0.0, 1.5, f32::NAN].map(f32::to_bits));
    assert_shipped_values(game);
}

#[test]
fn the_json_file_loads() {
    let game = load("saves/shipped.json");
    assert_eq!(game.scent.cells, [0.0, 1.5, 9.0]);
    assert_shipped_values(game);
}

/// Version 1 read the bincode file into its own types, and wrote that save.
#[test]
fn the_copy_of_the_old_types_reads_what_they_read() {
    use savewright::Save;
    let [by_copy, by_version_1] =
        ["saves/shipped.bin", "schemas/golden/game-v1-played.sav"].map(load);
    assert_eq!(by_copy.encode().unwrap(), by_version_1.encode().unwrap());
}

#[test]
fn golden_saves_load() {
    savewright::assert_golden_saves!(Game);
}
