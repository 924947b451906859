//! The `savewright` command, run as its users run it.

mod front;
mod inspect;
mod lsp;
mod support;
mod team;
