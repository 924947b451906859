//! The descriptors of one version after another.

use std::ops::Range;

use crate::{Schema, Types};

/// Copies the bytes of each declaration that a schema shares with the one before it.
#[derive(Clone, Debug, Default)]
pub struct Descriptors {
    types: Types,
    bytes: Vec<u8>,
    /// Where each of `types` lies in `bytes`.
    ranges: Vec<Range<usize>>,
}

impl Descriptors {
    /// Returns what [`Schema::to_descriptor`] gives.
    pub fn of(&mut self, schema: &Schema) -> Vec<u8> {
        let mut earlier = self.types.iter().zip(&self.ranges).peekable();
        let (mut out, mut ranges) = (schema.descriptor_head(), Vec::new());
        out.list(schema.types.iter(), |out, (name, def)| {
            let start = out.0.len();
            while earlier.next_if(|((old, _), _)| *old < name).is_some() {}
            match earlier.next_if(|(old, _)| old.0 == name && std::ptr::eq(old.1, def)) {
                Some((_, range)) => out.0.extend_from_slice(&self.bytes[range.clone()]),
                None => out.declaration((name, def)),
            }
            ranges.push(start..out.0.len());
        });
        drop(earlier);
        *self = Self { types: schema.types.clone(), bytes: out.0, ranges };
        self.bytes.clone()
    }
}
