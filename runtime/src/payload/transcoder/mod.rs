//! Payloads read through their schema, with no generated code.
//!
//! Generated readers know only the canonical form, and fail without details. This module is the
//! one place for protobuf's lenient rules and for the texts of errors. It has two kinds of walk:
//! [`canonical`] takes any bytes, and all others take the canonical layout, as a [`RawValue`].

mod canonical;
mod compile;
mod defaults;
mod depth;
mod errors;
mod members;
mod memory_estimate;
mod number;
mod table;
#[cfg(test)]
pub(crate) mod tests;
mod value;

use std::sync::OnceLock;

use savewright_model::{Schema, Type, Types};

pub(crate) use canonical::{Failure, Mode, gap_len};
pub(crate) use defaults::put_time;
pub(crate) use errors::*;
pub use members::{Entries, Field, Fields, Items};
pub(crate) use number::{Meaning, Number, mask, overflow, unknown_variant};
pub(crate) use table::*;
pub use value::RawValue;
pub(crate) use value::{Rank, first_value, take_field};

/// Checks and converts the payloads of one type. Build it once, and share it.
pub struct Transcoder {
    pub(crate) table: Table,
    largest: memory_estimate::Estimate,
    depth: OnceLock<usize>,
}

impl Transcoder {
    /// Builds the transcoder for payloads of the type `ty`, whose names refer to `types`.
    pub fn new(types: &Types, ty: &Type) -> Self {
        let table = compile::table(types, ty);
        Self { largest: memory_estimate::largest(&table), table, depth: OnceLock::new() }
    }

    /// Builds the transcoder for whole saves.
    pub fn of_root(schema: &Schema) -> Self {
        Self::new(&schema.types, &Type::Named(schema.root.clone()))
    }

    /// Returns a depth that no payload nests beyond.
    pub(crate) fn depth(&self) -> usize {
        *self.depth.get_or_init(|| depth::of(&self.table))
    }

    /// Looks into a payload that [`Self::canonical`] gave.
    pub fn value<'a>(&'a self, canonical: &'a [u8]) -> RawValue<'a> {
        RawValue { table: &self.table, node: &self.table[self.table.root], bytes: canonical }
    }
}
