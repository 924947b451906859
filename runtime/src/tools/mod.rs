//! What the command and `testing` need beyond what a game does.

pub(crate) mod document;
#[cfg(feature = "samples")]
pub(crate) mod samples;
