//! The parts of a [`RawValue`], one at a time.

use super::{FieldSpec, Map, Number, RawValue, Table, take_field};
use crate::payload::wire::{Records, take_plain_record};

/// The elements of a list, set or array.
#[derive(Clone)]
pub struct Items<'a> {
    pub(crate) item: RawValue<'a>,
    pub(crate) packed: Option<&'a Number>,
    pub(crate) rest: &'a [u8],
}

impl<'a> Iterator for Items<'a> {
    type Item = RawValue<'a>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next(&mut self) -> Option<RawValue<'a>> {
        let before = self.rest;
        let bytes = if let Some(number) = self.packed {
            number.take(&mut self.rest)?;
            &before[..before.len() - self.rest.len()]
        } else {
            take_plain_record(&mut self.rest)?.1
        };
        Some(RawValue { bytes, ..self.item })
    }
}

/// The keys and values of a map.
#[derive(Clone)]
pub struct Entries<'a> {
    pub(crate) table: &'a Table,
    pub(crate) map: &'a Map,
    pub(crate) records: Records<'a>,
}

impl<'a> Iterator for Entries<'a> {
    type Item = (RawValue<'a>, RawValue<'a>);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let mut entry = self.records.next()?.ok()?.value;
        let key = RawValue::of_records(self.table, self.map.key, take_field(&mut entry, 1));
        Some((key, RawValue::of_records(self.table, self.map.value, entry)))
    }
}

/// Every field of a struct or a tuple, in ID order.
#[derive(Clone)]
pub struct Fields<'a> {
    pub(crate) table: &'a Table,
    pub(crate) fields: std::slice::Iter<'a, FieldSpec>,
    pub(crate) rest: &'a [u8],
}

/// A field and what it holds.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    /// Its ID.
    pub id: u32,
    /// Its name.
    pub name: &'a str,
    /// What it holds.
    pub value: RawValue<'a>,
    /// Its records, with their tags and lengths.
    pub records: &'a [u8],
}

impl<'a> Iterator for Fields<'a> {
    type Item = Field<'a>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next(&mut self) -> Option<Field<'a>> {
        let spec = self.fields.next()?;
        let (node, whole, mut rest) = (&self.table[spec.node], self.rest, self.rest);
        let mut bytes = &whole[..0];
        while let Some((_, value)) = take_plain_record(&mut rest).filter(|it| it.0 == spec.id) {
            (self.rest, bytes) = (rest, value);
            if !node.kind.is_repeated() {
                break;
            }
        }
        let records = &whole[..whole.len() - self.rest.len()];
        let bytes = if node.kind.is_repeated() { records } else { bytes };
        let value = RawValue { table: self.table, node, bytes };
        Some(Field { id: spec.id, name: &spec.name, value, records })
    }
}
