//! The hero and the monsters.

use emath::Pos2;
use rgb::RGB8;
use savewright::Save;

use crate::ids::ItemId;

pub enum Skill {
    Blade,
    Stealth,
    Lore,
    Alchemy,
}

impl Skill {
    pub const COUNT: usize = Self::Alchemy as usize + 1;
}

#[derive(Debug, Save)]
pub struct Actor {
    #[save(id = 1)]
    pub glyph: char,
    #[save(id = 2)]
    pub tint: RGB8,
    #[save(id = 3)]
    pub position: Pos2,
    #[save(id = 4)]
    pub health: u32,
    #[save(id = 5)]
    pub skills: [u8; Skill::COUNT],
    #[save(id = 6)]
    pub bag: Vec<(ItemId, usize)>,
    /// The steps to its goal, which it finds again after a load.
    #[save(skip)]
    pub path: Vec<Pos2>,
}

#[derive(Save)]
#[save(remote = Pos2, name = "Pos2")]
struct Pos2Mirror {
    #[save(id = 1)]
    x: f32,
    #[save(id = 2)]
    y: f32,
}

#[derive(Save)]
#[save(remote = RGB8, name = "RGB8")]
struct RGB8Mirror {
    #[save(id = 1)]
    r: u8,
    #[save(id = 2)]
    g: u8,
    #[save(id = 3)]
    b: u8,
}
