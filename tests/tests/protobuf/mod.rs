//! The payload as Protocol Buffers: import, export, and readers that we did not write.

mod borderlands3;
mod compiled;
pub mod corpus;
mod descriptor;
mod export;
mod import;
mod random;
mod random_schema;
mod replay;
mod values;
mod writers;
