//! The files from before Savewright.
//!
//! These types are copies of version 1, as `adopt` left them. Never change them: bincode goes by the
//! order of fields and variants, and the payload by their IDs.

use std::collections::BTreeMap;
use std::error::Error;

use savewright::Save;
use serde::Deserialize;

use crate::game_history::v1;

/// Reads a player's bincode file, or the JSON that a debug build wrote.
pub fn read(bytes: &[u8]) -> Result<v1::Game, Box<dyn Error>> {
    // A bincode file starts with the level's width, which may be a `{` too, but is under 0x2200.
    if bytes.starts_with(b"{\"") {
        return Ok(v1::Game::from_json(std::str::from_utf8(bytes)?)?);
    }
    let copy: Game = bincode::deserialize(bytes)?;
    Ok(v1::Game::decode(&copy.encode()?)?)
}

#[derive(Deserialize, Save)]
struct Game {
    #[save(id = 1)]
    tiles: Grid<Tile>,
    #[save(id = 2)]
    scent: Grid<f32>,
    #[save(id = 3)]
    actors: BTreeMap<u32, Actor>,
    #[save(id = 4)]
    turns: Vec<(u64, u32)>,
    #[save(id = 5, serde)]
    rng: rand_pcg::Pcg32,
    #[save(id = 6, default = 500)]
    torch: u16,
}

#[derive(Deserialize, Save)]
struct Grid<T> {
    #[save(id = 1)]
    width: usize,
    #[save(id = 2)]
    cells: Vec<T>,
}

#[derive(Deserialize, Save)]
enum Tile {
    #[save(id = 1)]
    Floor,
    #[save(id = 0)]
    Wall,
    #[save(id = 2)]
    LockedDoor {
        #[save(id = 1)]
        key: usize,
    },
}

#[derive(Deserialize, Save)]
struct Actor {
    #[save(id = 1)]
    glyph: char,
    #[save(id = 2)]
    tint: (u8, u8, u8),
    #[save(id = 3)]
    position: (f32, f32),
    #[save(id = 4)]
    hit_points: u16,
    #[save(id = 5)]
    skills: [u8; 3],
    #[save(id = 6)]
    bag: Vec<(usize, usize)>,
}
