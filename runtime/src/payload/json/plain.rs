//! The quick way to read a number of a schema.

use super::Reader;
use crate::payload::transcoder::{Meaning, Number};

impl Reader<'_> {
    /// Reads a number as its record holds it. `None`, with nothing read, for any other spelling.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn plain_number(&mut self, number: &Number) -> Option<u64> {
        match number.meaning {
            Meaning::Int { int, .. } => self.plain(|plain| {
                let fits = |value: &i128| (int.lowest()..=int.highest()).contains(value);
                plain.integer().filter(fits).map(|value| number.raw_of_int(value))
            }),
            Meaning::F32 => self.plain(|plain| Some(plain.single()?.to_bits().into())),
            Meaning::F64 => self.plain(|plain| Some(plain.double()?.to_bits())),
            _ => None,
        }
    }
}
