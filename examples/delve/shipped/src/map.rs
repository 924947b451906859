//! The level.

use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
pub struct Grid<T> {
    pub width: usize,
    pub cells: Vec<T>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tile {
    Floor,
    #[default]
    Wall,
    LockedDoor {
        key: crate::ids::ItemId,
    },
}
