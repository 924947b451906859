//! Plays three turns, and writes the two files in ../saves.

use std::cmp::Reverse;
use std::error::Error;

use delve::Game;
use delve::actor::Actor;
use delve::ids::{ActorId, ItemId};
use delve::map::{Grid, Tile};

fn main() -> Result<(), Box<dyn Error>> {
    let actor = |glyph, tint: [u8; 3], x, hit_points, bag| Actor {
        glyph,
        tint: tint.into(),
        position: emath::pos2(x, 0.5),
        hit_points,
        skills: [3, 0, 7],
        bag,
        path: Vec::new(),
    };
    let hero = actor('@', [255, 240, 200], 0.5, 31, vec![(ItemId(4), 2)]);
    let dragon = actor('龍', [200, 0, 40], 1.25, 900, Vec::new());
    let cells = vec![Tile::Floor, Tile::LockedDoor { key: ItemId(4) }, Tile::Wall];
    let mut game = Game {
        tiles: Grid { width: 3, cells },
        scent: Grid { width: 3, cells: vec![0.0, 1.5, f32::NAN] },
        actors: [(ActorId(1), hero), (ActorId(7), dragon)].into(),
        turns: [Reverse((0, ActorId(1))), Reverse((4, ActorId(7)))].into(),
        rng: rand_pcg::Pcg32::new(42, 54),
        torch: 80,
    };
    (0..3).for_each(|_| _ = game.step());
    std::fs::write("../saves/shipped.bin", bincode::serialize(&game)?)?;
    // serde_json cannot read back a NaN.
    game.scent.cells[2] = 9.0;
    std::fs::write("../saves/shipped.json", serde_json::to_string(&game)? + "\n")?;
    println!("next: {:?}", [(); 4].map(|()| game.step()));
    Ok(())
}
