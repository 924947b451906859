//! The compiler, through its public functions.

mod applying;
mod evolution;
mod front;
mod grammar;
