//! Payloads that come from other programs, or go to them.

use crate::payload::transcoder::{Mode, Transcoder};
use crate::{Error, Limits};

impl Transcoder {
    /// Returns the payload as JSON: pretty, with every field, in ID order.
    pub fn to_json(&self, payload: &[u8], limits: &Limits) -> Result<String, Error> {
        self.value(&self.canonical(payload, limits, None)?).to_json(limits)
    }

    /// Returns the canonical form of a protobuf message. Of the members of a `@oneof`, the last one
    /// wins.
    pub fn from_protobuf(&self, payload: &[u8], limits: &Limits) -> Result<Vec<u8>, Error> {
        self.rewrite(&[payload], limits, Mode::FromProtobuf, None).map_err(|failure| failure.error)
    }

    /// Returns the canonical form of a payload, unless protobuf's readers would drop a part of it.
    pub fn to_protobuf(&self, payload: &[u8], limits: &Limits) -> Result<Vec<u8>, Error> {
        self.rewrite(&[payload], limits, Mode::ToProtobuf, None).map_err(|failure| failure.error)
    }
}
