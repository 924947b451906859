//! JSON's text, with no schema.

pub(crate) mod decimal;
pub(crate) mod reader;
pub(crate) mod textual;
pub(crate) mod writer;
