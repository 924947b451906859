//! A roguelike that shipped with serde and bincode.
//!
//! shipped/ has its sources of that time. `savewright adopt Game` made those version 1. Version 2 then
//! changed the types in ways that bincode cannot follow, and [`load`] still reads the old files.

pub mod actor;
pub mod ids;
pub mod map;
mod old;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::error::Error;

use rand_core::RngCore;
use rand_pcg::Pcg32;
use savewright::{ErrorKind, Save};

use crate::actor::Actor;
use crate::ids::ActorId;
use crate::map::{Grid, Tile};

/// Everything that one save holds.
#[derive(Debug, Save)]
#[save(root, version = 2)]
pub struct Game {
    #[save(id = 1)]
    pub tiles: Grid<Tile>,
    /// How many steps the hero's scent has come to each tile. NaN where it has never been.
    #[save(id = 2)]
    pub scent: Grid<f32>,
    #[save(id = 3)]
    pub actors: BTreeMap<ActorId, Actor>,
    /// Who acts at which tick.
    #[save(id = 4)]
    pub turns: BinaryHeap<Reverse<(u64, ActorId)>>,
    #[save(id = 5)]
    pub rng: Pcg32,
    #[save(default = 500, id = 6)]
    pub torch: u16,
    #[save(id = 7, default = 1)]
    pub depth: u8,
}

#[derive(Save)]
#[save(remote = Pcg32, serde, name = "Pcg32")]
struct Pcg32Mirror;

/// Loads a save of any release.
pub fn load(bytes: &[u8]) -> Result<Game, Box<dyn Error>> {
    let old = match savewright::from_bytes::<Game>(bytes) {
        Err(error) if error.kind() == ErrorKind::NotASave => old::read(bytes)?,
        loaded => return Ok(loaded?.value),
    };
    Ok(savewright::migrate(old)?.value)
}

impl Game {
    /// Lets the next actor take its turn, and says who that was.
    pub fn step(&mut self) -> Option<ActorId> {
        let Reverse((tick, actor)) = self.turns.pop()?;
        self.turns.push(Reverse((tick + 5 + u64::from(self.rng.next_u32() % 10), actor)));
        self.torch = self.torch.saturating_sub(1);
        Some(actor)
    }
}
