//! Says whether a value has just the bytes that a writer gives it.
//!
//! A view tells the keys of a map or a set apart by their bytes. A key that is a message has other
//! encodings too, under which it could hide from a search or stand in a map twice.

use super::View;
use super::message::{Field, Message, Site};
use crate::payload::codec::Value;
use crate::payload::transcoder::variant_id;
use crate::payload::wire::{self, Record, WireType};

/// The fields of a message that have not been checked yet.
pub struct Canonical<'a> {
    rest: &'a [u8],
    site: Site<'a>,
}

impl<'a> Canonical<'a> {
    /// Says whether `fields` takes all these bytes, and finds them canonical.
    pub(super) fn all(
        rest: &'a [u8],
        site: Site<'a>,
        fields: impl FnOnce(&mut Self) -> bool,
    ) -> bool {
        let mut this = Self { rest, site };
        fields(&mut this) && this.rest.is_empty()
    }

    /// Does the same for a struct or an enum, which may nest without end.
    pub fn message(
        bytes: &'a [u8],
        site: Site<'a>,
        fields: impl FnOnce(&mut Self) -> bool,
    ) -> bool {
        Message::new(bytes, site).is_ok_and(|message| Self::all(bytes, message.inside(), fields))
    }

    /// Takes an enum's variant. `fields` receives its ID.
    pub fn variant(&mut self, fields: impl FnOnce(i32, &mut Self) -> bool) -> bool {
        self.take(|record| record.wire == WireType::Len).is_some_and(|record| {
            Self::all(record.value, self.site, |all| fields(variant_id(record.id), all))
        })
    }

    /// Takes the fields of an unknown variant, whose bytes are its value.
    pub fn unknown(&mut self) -> bool {
        self.rest = &[];
        true
    }

    /// Takes a field whose default is zero, or its type's own.
    pub fn field<V: View<'a>>(&mut self, field: &'static Field) -> bool {
        self.part::<V>(field.id, Site { field, form: field.form, ..self.site })
    }

    /// Takes a field that is never left out, since its default is not zero.
    pub fn required<V: View<'a>>(&mut self, field: &'static Field) -> bool {
        V::take_canonical(self, field.id, Site { field, form: field.form, ..self.site }, false)
    }

    /// Takes a part of a tuple, or what else has its type's own default.
    pub(super) fn part<V: View<'a>>(&mut self, id: u32, site: Site<'a>) -> bool {
        V::take_canonical(self, id, site, V::Owned::zero(site.form).is_some())
    }

    /// Takes a field that is one record.
    pub(super) fn single<V: View<'a>>(
        &mut self,
        id: u32,
        site: Site<'a>,
        omits_zero: bool,
    ) -> bool {
        match self.record(id, V::Owned::wire_type(site.form)) {
            Some(record) => !(omits_zero && is_zero(record)) && V::is_canonical(record.value, site),
            None => omits_zero,
        }
    }

    pub(super) fn record(&mut self, id: u32, wire: WireType) -> Option<Record<'a>> {
        self.take(|record| (record.id, record.wire) == (id, wire))
    }

    /// Returns the bytes that are left.
    pub(super) fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// Takes the first record, if it is `wanted` and has no padding in its tag or its length.
    pub(super) fn take(&mut self, wanted: impl FnOnce(&Record<'a>) -> bool) -> Option<Record<'a>> {
        let mut records = wire::Records::new(self.rest);
        let record = records.next()?.ok().filter(wanted)?;
        let len = record.value.len();
        let prefix = if record.wire == WireType::Len { wire::varint_len(len as u64) } else { 0 };
        if record.raw.len() != wire::varint_len(wire::tag(record.id, record.wire)) + prefix + len {
            return None;
        }
        self.rest = records.rest();
        Some(record)
    }
}

pub(super) fn is_zero(record: Record<'_>) -> bool {
    match record.wire {
        WireType::Len => record.value.is_empty(),
        _ => record.value.iter().all(|byte| *byte == 0),
    }
}

/// Says whether a varint has no padding.
pub(super) fn is_shortest(varint: &[u8]) -> bool {
    !matches!(varint, [_, .., 0])
}
