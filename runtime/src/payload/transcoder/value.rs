//! Reads a canonical payload in place. There a field's records stand together and what is left out
//! is zero, so nothing needs copying. Other bytes give wrong values, but never a panic.

use std::mem::{Discriminant, discriminant};

use super::members::{Entries, Field, Fields, Items};
use super::number::{Meaning, Number};
use super::table::{Kind, Map, Node, NodeId, Slot, Style, Table, Variants, variant_id};
use crate::payload::wire::{Records, take_varint};

/// A value inside a canonical payload. Newtypes, refs and `Some` are what they hold.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub(crate) table: &'a Table,
    pub(crate) node: &'a Node,
    /// For a [repeated](Kind::is_repeated) kind its records, else its one record's value.
    pub(crate) bytes: &'a [u8],
}

/// What a [`Value`] is made of.
pub enum Shape<'a> {
    /// A number, text, bytes, uuid, time, flags, or a variant that the schema does not list.
    Scalar(Scalar<'a>),
    /// An option with nothing in it.
    None,
    /// A list or an array.
    List(Items<'a>),
    /// A set.
    Set(Items<'a>),
    /// A map.
    Map(Entries<'a>),
    /// A struct or a tuple.
    Struct(Fields<'a>),
    /// A variant of an enum.
    Variant {
        /// Its ID.
        id: i32,
        /// Its name.
        name: &'a str,
        /// Its fields.
        fields: Fields<'a>,
    },
}

/// A value with no parts. It equals the same value in a wider type or another encoding.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Scalar<'a> {
    kind: Discriminant<Kind>,
    meaning: Option<Discriminant<Meaning>>,
    number: i128,
    bytes: &'a [u8],
}

impl<'a> Scalar<'a> {
    fn of(value: Value<'a>) -> Self {
        let kind = discriminant(&value.node.kind);
        let Kind::Number(number) = &value.node.kind else {
            return Self { kind, meaning: None, number: 0, bytes: value.bytes };
        };
        let raw = number.read(value.bytes);
        let (meaning, number) = match number.to_float(raw) {
            Some(float) => (&Meaning::F64, float.to_bits().into()),
            None => (&number.meaning, number.to_int(raw)),
        };
        Self { kind, meaning: Some(discriminant(meaning)), number, bytes: &[] }
    }
}

impl<'a> Value<'a> {
    /// From the records of a field.
    #[inline]
    pub(crate) fn of_records(table: &'a Table, node: NodeId, records: &'a [u8]) -> Self {
        let node = &table[node];
        let bytes = if node.kind.is_repeated() { records } else { first_value(records) };
        Self { table, node, bytes }
    }

    #[inline]
    pub(crate) fn child(self, node: NodeId, bytes: &'a [u8]) -> Self {
        Self { table: self.table, node: &self.table[node], bytes }
    }

    /// What an option that is not empty holds.
    #[inline]
    pub(crate) fn content(self, item: NodeId) -> Self {
        self.child(item, first_value(self.bytes))
    }

    /// The same value with wrappers and `Some` taken off.
    #[inline]
    pub(crate) fn bare(mut self) -> Self {
        loop {
            self = match &self.node.kind {
                Kind::Option(item) if !self.bytes.is_empty() => self.content(*item),
                Kind::Message(message) if message.style == Style::Single => {
                    Self::of_records(self.table, message.slots[0].node, self.bytes)
                }
                _ => return self,
            };
        }
    }

    /// What it is made of.
    pub fn shape(self) -> Shape<'a> {
        let value = self.bare();
        match &value.node.kind {
            Kind::Option(_) => Shape::None,
            Kind::Sequence(set) if set.is_set => Shape::Set(value.items(set.item)),
            Kind::Sequence(list) => Shape::List(value.items(list.item)),
            Kind::Map(map) => Shape::Map(value.entries(map)),
            Kind::Message(message) => Shape::Struct(value.fields(&message.slots)),
            _ => value.known_variant().unwrap_or_else(|| Shape::Scalar(Scalar::of(value))),
        }
    }

    fn known_variant(self) -> Option<Shape<'a>> {
        let (variants, id, bytes) = self.variant()?;
        let variant = variants.get(id)?;
        let Kind::Message(body) = &self.table[variant.body].kind else { return None };
        let fields = self.child(variant.body, bytes).fields(&body.slots);
        Some(Shape::Variant { id, name: &variant.name, fields })
    }

    /// Its part of the payload. Within one schema, equal values have equal bytes.
    pub fn bytes(self) -> &'a [u8] {
        self.bytes
    }

    /// The value of its `@key` field, if it is a struct that has one.
    pub fn key(self) -> Option<Field<'a>> {
        let Shape::Struct(mut fields) = self.shape() else { return None };
        let key = fields.slots.clone().position(|slot| slot.key_of.is_some())?;
        fields.nth(key)
    }

    /// For an enum in either encoding: its variants, the ID, and the bytes of the fields.
    #[inline]
    pub(crate) fn variant(self) -> Option<(&'a Variants, i32, &'a [u8])> {
        match &self.node.kind {
            Kind::Enum(variants) => {
                let record = Records::new(self.bytes).next()?.ok()?;
                Some((variants, variant_id(record.id), record.value))
            }
            Kind::Number(number @ Number { meaning: Meaning::Enum(variants), .. }) => {
                Some((variants, number.read(self.bytes) as i32, &[]))
            }
            _ => None,
        }
    }

    /// The seconds and nanoseconds of a timestamp or a duration.
    pub(crate) fn time(self) -> (i64, u32) {
        let mut records = self.bytes;
        let [seconds, nanos] = [1, 2].map(|id| take_field(&mut records, id));
        let number = |records| take_varint(&mut first_value(records)).unwrap_or(0);
        (number(seconds) as i64, number(nanos) as u32)
    }

    #[inline]
    pub(crate) fn items(self, item: NodeId) -> Items<'a> {
        let item = self.child(item, &[]);
        match &item.node.kind {
            Kind::Number(number) => {
                Items { item, packed: Some(number), rest: first_value(self.bytes) }
            }
            _ => Items { item, packed: None, rest: self.bytes },
        }
    }

    #[inline]
    pub(crate) fn entries(self, map: &'a Map) -> Entries<'a> {
        Entries { table: self.table, map, records: Records::new(self.bytes) }
    }

    #[inline]
    pub(crate) fn fields(self, slots: &'a [Slot]) -> Fields<'a> {
        Fields { table: self.table, slots: slots.iter(), rest: self.bytes }
    }
}

#[inline]
pub(crate) fn first_value(records: &[u8]) -> &[u8] {
    match Records::new(records).next() {
        Some(Ok(record)) => record.value,
        _ => &records[..0],
    }
}

/// Takes the records with this ID off the front.
#[inline]
pub(crate) fn take_field<'a>(message: &mut &'a [u8], id: u32) -> &'a [u8] {
    let whole = *message;
    while take_varint(&mut { *message }).is_some_and(|tag| tag >> 3 == u64::from(id)) {
        let mut records = Records::new(message);
        records.next();
        *message = records.rest();
    }
    &whole[..whole.len() - message.len()]
}
