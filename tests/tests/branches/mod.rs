//! Histories that branch.

mod game;
mod random;
mod unknown;
