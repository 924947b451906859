//! The parts of a [`Value`], one at a time.

use super::number::Number;
use super::table::{Kind, Map, NameId, Slot, Table};
use super::value::{Shape, Value, take_field};
use crate::payload::wire::Records;

/// The elements of a list, set or array.
#[derive(Clone)]
pub struct Items<'a> {
    pub(crate) item: Value<'a>,
    pub(crate) packed: Option<&'a Number>,
    pub(crate) rest: &'a [u8],
}

impl<'a> Iterator for Items<'a> {
    type Item = Value<'a>;

    #[inline]
    fn next(&mut self) -> Option<Value<'a>> {
        let before = self.rest;
        let bytes = if let Some(number) = self.packed {
            number.take(&mut self.rest)?;
            &before[..before.len() - self.rest.len()]
        } else {
            let mut records = Records::new(before);
            let record = records.next()?.ok()?;
            self.rest = records.rest();
            record.value
        };
        Some(Value { bytes, ..self.item })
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
    type Item = (Value<'a>, Value<'a>);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let mut entry = self.records.next()?.ok()?.value;
        let key = Value::of_records(self.table, self.map.key, take_field(&mut entry, 1));
        Some((key, Value::of_records(self.table, self.map.value, entry)))
    }
}

/// Every field of a struct or a tuple, in ID order.
#[derive(Clone)]
pub struct Fields<'a> {
    pub(crate) table: &'a Table,
    pub(crate) slots: std::slice::Iter<'a, Slot>,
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
    pub value: Value<'a>,
    /// Its records, with their tags and lengths.
    pub records: &'a [u8],
}

impl<'a> Fields<'a> {
    /// The one field of a variant like `Bow(Quiver)`, which paths pass straight through.
    pub fn only(&self) -> Option<Field<'a>> {
        let is_numbered = |name: &str| name.starts_with(|c: char| c.is_ascii_digit());
        self.clone().next().filter(|field| self.slots.len() == 1 && is_numbered(field.name))
    }
}

impl<'a> Iterator for Fields<'a> {
    type Item = Field<'a>;

    #[inline]
    fn next(&mut self) -> Option<Field<'a>> {
        let slot = self.slots.next()?;
        let records = take_field(&mut self.rest, slot.id);
        let value = Value::of_records(self.table, slot.node, records);
        Some(Field { id: slot.id, name: &slot.name, value, records })
    }
}

impl Value<'_> {
    /// Visits the `@key` of each record in it, down to this many messages deep.
    pub(crate) fn each_key(self, depth: usize, visit: &mut dyn FnMut(NameId, Value<'_>)) {
        let value = self.bare();
        if value.node.refers_to.is_some() {
            return;
        }
        let key = match &value.node.kind {
            Kind::Sequence(list) if matches!(value.table[list.item].kind, Kind::Number(_)) => {
                return;
            }
            Kind::Message(message) => message.key(),
            _ => None,
        };
        // The limit counts messages, and a list is none.
        let Some(depth) = depth.checked_sub(usize::from(!value.node.kind.is_repeated())) else {
            return;
        };
        match value.shape() {
            Shape::List(items) | Shape::Set(items) => {
                items.for_each(|item| item.each_key(depth, visit))
            }
            Shape::Map(entries) => {
                entries.flat_map(<[_; 2]>::from).for_each(|part| part.each_key(depth, visit))
            }
            Shape::Struct(fields) | Shape::Variant { fields, .. } => fields.for_each(|field| {
                match key.filter(|key| key.id == field.id).and_then(|key| key.key_of) {
                    Some(ty) => visit(ty, field.value),
                    None => field.value.each_key(depth, visit),
                }
            }),
            Shape::Scalar(_) | Shape::None => {}
        }
    }
}
