//! Generated types, codecs and steps, compiled from fixtures/.

mod additions;
mod codec;
mod codecs_only;
mod drafts;
mod growth;
mod migrations;
mod sections;
mod types;
mod workflow;
