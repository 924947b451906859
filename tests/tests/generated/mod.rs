//! Generated types, codecs and steps, compiled from fixtures/.

mod additions;
mod codec;
mod migrations;
mod types;
mod workflow;
