//! Appends values to a payload, and takes them back for an edit.

use std::collections::BTreeMap;

use super::{AnyValue, Interpreter};
use crate::MigrationError;
use crate::payload::migrate::carry::Result;
use crate::payload::transcoder::{
    FieldSpec, Meaning, NodeId, NodeKind, Number, RawValue, Table, Transcoder, first_value,
    put_time, record_id, too_long, too_much_memory,
};
use crate::payload::wire::{Records, begin_delimited, end_len};

/// Stands for the field's ID in a packed list, whose numbers have no tags.
const PACKED: u32 = u32::MAX;

/// Where a value is to be written: its new type, and the ID of its field.
#[derive(Clone, Copy)]
pub(super) struct Destination<'t> {
    table: &'t Table,
    node: NodeId,
    id: u32,
}

impl<'t> Destination<'t> {
    pub fn kind(self) -> &'t NodeKind {
        &self.table[self.node].kind
    }

    /// Gives the target of a part that is written under the same ID.
    pub fn part(self, node: NodeId) -> Self {
        Self { node, ..self }
    }

    /// Gives the target of one of this message's fields.
    pub fn field(self, spec: &FieldSpec) -> Self {
        Self { node: spec.node, id: spec.id, ..self }
    }
}

impl AnyValue {
    /// Returns it as a payload of the transcoder's type, with nothing sorted or checked.
    pub(crate) fn to_payload(&self, transcoder: &Transcoder) -> Result<Vec<u8>> {
        Vec::new().payload(transcoder, |out, root| out.put(self, root))
    }
}

/// Appends values in the layout of a canonical payload.
pub(super) trait Output: Sized {
    fn out(&mut self) -> &mut Vec<u8>;

    /// Fails if the payload has grown too long.
    fn check_size(&self) -> Result<()> {
        Ok(())
    }

    /// Gives what `write` writes for a whole payload of the transcoder's type.
    fn payload(
        &mut self,
        Transcoder { table, .. }: &Transcoder,
        write: impl FnOnce(&mut Self, Destination<'_>) -> Result<()>,
    ) -> Result<Vec<u8>> {
        let outer = std::mem::take(self.out());
        let result = write(self, Destination { table, node: table.root, id: 1 });
        let mut record = std::mem::replace(self.out(), outer);
        record.drain(..record.len() - first_value(&record).len());
        result.map(|()| record)
    }

    /// Puts a tag and a length in front of what `write` writes.
    fn delimited<T>(
        &mut self,
        to: Destination<'_>,
        write: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let pending = begin_delimited(self.out(), to.id);
        let result = write(self)?;
        end_len(self.out(), pending);
        self.check_size().map(|()| result)
    }

    fn put_bytes(&mut self, bytes: &[u8], to: Destination<'_>) -> Result<()> {
        self.delimited(to, |this| {
            this.out().extend_from_slice(bytes);
            Ok(())
        })
    }

    /// Writes one field of `message`, and leaves it out if the canonical form does.
    fn field<T>(
        &mut self,
        message: Destination<'_>,
        spec: &FieldSpec,
        write: impl FnOnce(&mut Self, Destination<'_>) -> Result<T>,
    ) -> Result<T> {
        let (start, to) = (self.out().len(), message.field(spec));
        let result = write(self, to)?;
        let is_zero = match (to.kind(), first_value(&self.out()[start..])) {
            (NodeKind::Number(number), value) => number.read(value) == 0,
            (NodeKind::Text { .. } | NodeKind::Bytes { .. }, value) => value.is_empty(),
            _ => false,
        };
        if is_zero && spec.omits_zero {
            self.out().truncate(start);
        }
        Ok(result)
    }

    /// Lets `write` write the elements of a sequence, which are packed if they are numbers.
    fn elements(
        &mut self,
        item: Destination<'_>,
        write: impl FnOnce(&mut Self, Destination<'_>) -> Result<()>,
    ) -> Result<()> {
        match item.kind() {
            NodeKind::Number(_) => {
                let start = self.out().len();
                self.delimited(item, |this| write(this, Destination { id: PACKED, ..item }))?;
                if first_value(&self.out()[start..]).is_empty() {
                    self.out().truncate(start);
                }
                Ok(())
            }
            _ => write(self, item),
        }
    }

    /// Writes a variant of an enum in either encoding. `write` gets the message of its fields, or the
    /// enum itself for an ID that it does not know.
    fn variant(
        &mut self,
        to: Destination<'_>,
        id: i32,
        write: impl FnOnce(&mut Self, Destination<'_>) -> Result<()>,
    ) -> Result<()> {
        match to.kind() {
            NodeKind::Enum(variants) => {
                let node = variants.get(id).map_or(to.node, |variant| variant.body);
                let body = Destination { node, id: record_id(id), ..to };
                self.delimited(to, |this| this.delimited(body, |this| write(this, body)))
            }
            NodeKind::Number(number @ Number { meaning: Meaning::Enum(_), .. }) => {
                self.put_number(number, number.raw_of_int(id.into()), to);
                Ok(())
            }
            _ => Err(wrong_type()),
        }
    }

    fn put(&mut self, data: &AnyValue, to: Destination<'_>) -> Result<()> {
        if let Some(spec) = to.kind().wrapped() {
            return self.delimited(to, |this| this.field(to, spec, |this, to| this.put(data, to)));
        }
        match (data, to.kind()) {
            (AnyValue::Variant(id, fields), _) => {
                self.variant(to, *id, |this, body| this.put_fields(fields, body))
            }
            (AnyValue::Unknown(unknown), _) => self.variant(to, unknown.id(), |this, _| {
                this.out().extend_from_slice(unknown.data());
                Ok(())
            }),
            (_, NodeKind::Number(number)) => {
                self.put_number(number, raw_number(data, number).ok_or_else(wrong_type)?, to);
                Ok(())
            }
            (AnyValue::Text(text), NodeKind::Text { .. }) => self.put_bytes(text.as_bytes(), to),
            (AnyValue::Bytes(bytes), NodeKind::Bytes { .. } | NodeKind::Uuid) => {
                self.put_bytes(bytes, to)
            }
            (AnyValue::Time(seconds, nanos), NodeKind::Timestamp | NodeKind::Duration) => self
                .delimited(to, |this| {
                    put_time(this.out(), *seconds, *nanos);
                    Ok(())
                }),
            (AnyValue::Option(data), NodeKind::Option(item)) => {
                data.as_ref().map_or(Ok(()), |data| self.put(data, to.part(*item)))
            }
            (AnyValue::List(items), NodeKind::Sequence(list)) => {
                self.put_items(items.iter(), to.part(list.item))
            }
            (AnyValue::Set(items), NodeKind::Sequence(set)) => {
                let start = self.out().len();
                self.put_items(items.iter(), to.part(set.item)).map(|()| self.sort_elements(start))
            }
            (AnyValue::Map(entries), NodeKind::Map(map)) => {
                entries.iter().try_for_each(|(key, item)| {
                    let entry = to.part(map.entry);
                    self.delimited(entry, |this| {
                        this.put_parts(entry, |id| Some(if id == 1 { key } else { item }))
                    })
                })
            }
            (AnyValue::Record(fields), NodeKind::Message(_)) => {
                self.delimited(to, |this| this.put_fields(fields, to))
            }
            _ => Err(wrong_type()),
        }
    }

    /// Puts the set that was written from `start` on in a payload's order, by which an error in a game
    /// counts its elements.
    fn sort_elements(&mut self, start: usize) {
        let written = self.out().split_off(start);
        let records = Records::new(&written).flatten().map(|record| (record.value, record.raw));
        self.out().extend(BTreeMap::from_iter(records).into_values().flatten());
    }

    fn put_number(&mut self, number: &Number, raw: u64, to: Destination<'_>) {
        match to.id {
            PACKED => number.put(self.out(), raw),
            id => number.put_field(self.out(), id, raw),
        }
    }

    fn put_items<'d>(
        &mut self,
        mut items: impl Iterator<Item = &'d AnyValue>,
        item: Destination<'_>,
    ) -> Result<()> {
        self.elements(item, |this, to| items.try_for_each(|data| this.put(data, to)))
    }

    fn put_fields(&mut self, fields: &[(u32, AnyValue)], message: Destination<'_>) -> Result<()> {
        self.put_parts(message, |id| {
            fields.iter().find(|field| field.0 == id).map(|field| &field.1)
        })
    }

    fn put_parts<'d>(
        &mut self,
        message: Destination<'_>,
        part: impl Fn(u32) -> Option<&'d AnyValue>,
    ) -> Result<()> {
        message.kind().fields().iter().try_for_each(|spec| {
            let data = part(spec.id).ok_or_else(wrong_type)?;
            self.field(message, spec, |this, to| this.put(data, to))
        })
    }
}

impl Output for Vec<u8> {
    fn out(&mut self) -> &mut Vec<u8> {
        self
    }
}

impl Output for Interpreter<'_> {
    fn out(&mut self) -> &mut Vec<u8> {
        &mut self.out
    }

    fn check_size(&self) -> Result<()> {
        let limits = &self.context.limits;
        let fits = self.out.len() <= limits.file_size.saturating_mul(2);
        if fits { Ok(()) } else { Err(MigrationError::of_result(&too_long(limits))) }
    }
}

impl Interpreter<'_> {
    pub(super) fn read(&self, value: RawValue<'_>) -> Result<AnyValue> {
        let limits = &self.context.limits;
        AnyValue::read(value, &mut { limits.memory })
            .ok_or_else(|| MigrationError::of_result(&too_much_memory(limits)))
    }

    /// Decodes the value that was written from `start` on.
    pub(super) fn written(
        &self,
        start: usize,
        Destination { table, node, id }: Destination<'_>,
    ) -> Result<AnyValue> {
        let bytes = &self.out[start..];
        let record = RawValue::of_records(table, node, bytes);
        self.read(if id == PACKED { RawValue { bytes, ..record } } else { record })
    }

    /// Decodes the value that was written from `start` on, and removes it from the payload.
    pub(super) fn take_back(&mut self, start: usize, to: Destination<'_>) -> Result<AnyValue> {
        let data = self.written(start, to);
        self.out.truncate(start);
        data
    }
}

/// Gives the number on the wire, if the type can hold the value. Its `@range` is checked later.
fn raw_number(data: &AnyValue, number: &Number) -> Option<u64> {
    match (data, &number.meaning) {
        (AnyValue::Bool(value), Meaning::Bool) => Some((*value).into()),
        (AnyValue::Int(value), Meaning::Int { int, .. }) => {
            (int.lowest()..=int.highest()).contains(value).then(|| number.raw_of_int(*value))
        }
        (AnyValue::Int(bits), Meaning::Flags { .. }) => (*bits).try_into().ok(),
        (AnyValue::F32(bits), Meaning::F32) => Some((*bits).into()),
        (AnyValue::F32(bits), Meaning::F64 | Meaning::Quantized { .. }) => {
            Some(number.raw_of_float(f32::from_bits(*bits).into()))
        }
        (AnyValue::F64(bits), Meaning::F64 | Meaning::Quantized { .. }) => {
            Some(number.raw_of_float(f64::from_bits(*bits)))
        }
        _ => None,
    }
}

#[cold]
pub(super) fn wrong_type() -> MigrationError {
    MigrationError::new("a hook gave a value that the type here cannot hold")
}
