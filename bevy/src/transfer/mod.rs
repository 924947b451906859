//! Moves entities between the world and the save in memory.

mod away;
pub(crate) mod capture;
mod hierarchy;
mod matching;
pub(crate) mod on_demand;
mod relink;
pub(crate) mod replace;
mod restore;
mod unload;

pub(crate) use matching::restore_new_entities;
pub(crate) use unload::unload;
