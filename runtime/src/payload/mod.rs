//! The lowest layer: a value and its payload, as protobuf or JSON, and the migration of old values.

pub(crate) mod codec;
pub(crate) mod convert;
pub(crate) mod error;
pub(crate) mod host;
pub(crate) mod json;
pub(crate) mod limits;
pub(crate) mod migrate;
pub(crate) mod path;
pub(crate) mod save;
pub(crate) mod transcoder;
pub(crate) mod values;
pub(crate) mod warning;
pub(crate) mod wire;
