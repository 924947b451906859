//! The hero and the monsters.

use emath::Pos2;
use rgb::RGB8;
use serde::{Deserialize, Serialize};

use crate::ids::ItemId;

pub enum Skill {
    Blade,
    Stealth,
    Lore,
}

impl Skill {
    pub const COUNT: usize = Self::Lore as usize + 1;
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Actor {
    pub glyph: char,
    pub tint: RGB8,
    pub position: Pos2,
    pub hit_points: u16,
    pub skills: [u8; Skill::COUNT],
    pub bag: Vec<(ItemId, usize)>,
    /// The steps to its goal, which it finds again after a load.
    #[serde(skip)]
    pub path: Vec<Pos2>,
}
