//! The `savewright` command, run as its users run it.

mod front;
mod inspect;
mod support;
mod team;
