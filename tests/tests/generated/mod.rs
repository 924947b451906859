//! Generated types, codecs and steps, compiled from fixtures/.

mod additions;
mod codec;
mod codecs_only;
mod collection_defaults;
mod drafts;
mod growth;
mod migrations;
mod reshapes;
mod sections;
mod types;
mod workflow;
