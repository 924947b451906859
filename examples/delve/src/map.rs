//! The level.

use savewright::Save;

#[derive(Debug, Save)]
pub struct Grid<T> {
    #[save(id = 1)]
    pub width: usize,
    #[save(id = 2)]
    pub cells: Vec<T>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Save)]
pub enum Tile {
    #[save(id = 3, name = "water")]
    Water,
    #[save(id = 1, name = "floor")]
    Floor,
    #[default]
    #[save(id = 0, name = "wall")]
    Wall,
    #[save(id = 2, name = "locked_door")]
    LockedDoor {
        #[save(id = 1)]
        key: crate::ids::ItemId,
    },
}
