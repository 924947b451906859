//! Reads a canonical payload in place. There a field's records stand together and what is left out
//! is zero, so nothing needs copying. Other bytes give wrong values, but never a panic.

use super::{
    Entries, Fields, Items, Map, Meaning, Node, NodeId, NodeKind, Number, Table, Variants,
    variant_id,
};
use crate::payload::wire::{Records, take_plain_record, take_varint};

/// A value inside a canonical payload. Newtypes, refs and `Some` are what they hold.
#[derive(Clone, Copy)]
pub struct RawValue<'a> {
    pub(crate) table: &'a Table,
    pub(crate) node: &'a Node,
    /// For a [repeated](NodeKind::is_repeated) kind its records, else its one record's value.
    pub(crate) bytes: &'a [u8],
}

/// What sets and maps are sorted by.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank<'a> {
    Number(i128),
    Bytes(&'a [u8]),
}

impl<'a> RawValue<'a> {
    /// Makes the value that a field's records hold.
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

    /// Returns what an option that is not empty holds.
    #[inline]
    pub(crate) fn content(self, item: NodeId) -> Self {
        self.child(item, first_value(self.bytes))
    }

    /// Returns what a [wrapper](NodeKind::wrapped) holds, or `None` for any other value.
    #[inline]
    pub(crate) fn unwrapped(self) -> Option<Self> {
        Some(Self::of_records(self.table, self.node.kind.wrapped()?.node, self.bytes))
    }

    /// Returns the same value with wrappers and `Some` taken off.
    #[inline]
    pub(crate) fn bare(mut self) -> Self {
        loop {
            self = match (&self.node.kind, self.unwrapped()) {
                (NodeKind::Option(item), _) if !self.bytes.is_empty() => self.content(*item),
                (_, Some(inner)) => inner,
                (_, None) => return self,
            };
        }
    }

    #[inline]
    pub(crate) fn rank(self) -> Rank<'a> {
        match &self.node.kind {
            NodeKind::Number(number) => Rank::Number(number.to_int(number.read(self.bytes))),
            _ => Rank::Bytes(self.bytes),
        }
    }

    /// Returns an enum's variants, its ID and the bytes of its fields, in either encoding.
    #[inline]
    pub(crate) fn variant(self) -> Option<(&'a Variants, i32, &'a [u8])> {
        match &self.node.kind {
            NodeKind::Enum(variants) => {
                let (id, fields) = take_plain_record(&mut { self.bytes })?;
                Some((variants, variant_id(id), fields))
            }
            NodeKind::Number(number @ Number { meaning: Meaning::Enum(variants), .. }) => {
                Some((variants, number.read(self.bytes) as i32, &[]))
            }
            _ => None,
        }
    }

    /// Returns the seconds and nanoseconds of a timestamp or a duration.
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
            NodeKind::Number(number) => {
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
    pub(crate) fn fields(self) -> Fields<'a> {
        Fields { table: self.table, fields: self.node.kind.fields().iter(), rest: self.bytes }
    }
}

#[inline]
pub(crate) fn first_value(records: &[u8]) -> &[u8] {
    take_plain_record(&mut { records }).map_or(&records[..0], |(_, value)| value)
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
