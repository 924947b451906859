//! The plugin in a small game, whose levels each test places.

mod entities;
mod game;
mod leaving;
mod links;
#[rustfmt::skip]
mod manual;
mod mods;
mod on_demand;
mod patches;
mod placing;
mod random;
mod requests;
mod twice;
