//! A roguelike.

pub mod actor;
pub mod ids;
pub mod map;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use rand_core::RngCore;
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use crate::actor::Actor;
use crate::ids::ActorId;
use crate::map::{Grid, Tile};

/// Everything that one save holds.
#[derive(Debug, Serialize, Deserialize)]
pub struct Game {
    pub tiles: Grid<Tile>,
    /// How many steps the hero's scent has come to each tile. NaN where it has never been.
    pub scent: Grid<f32>,
    pub actors: BTreeMap<ActorId, Actor>,
    /// Who acts at which tick.
    pub turns: BinaryHeap<Reverse<(u64, ActorId)>>,
    pub rng: Pcg32,
    #[serde(default = "full_torch")]
    pub torch: u16,
}

fn full_torch() -> u16 {
    500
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
