//! Re-encodes a value for a schema that differs by automatic changes.
//!
//! Every old field is written out, zero or not, so it keeps its value under a new default. New
//! fields stay absent, and the canonical walk that follows gives them theirs, unless they are to be
//! filled with another value.

use crate::payload::path::Segment;
use crate::payload::transcoder::Transcoder;
use crate::payload::transcoder::errors::{too_long, unusable};
use crate::payload::transcoder::number::{Meaning, Number, overflow};
use crate::payload::transcoder::table::{Message, NodeId, NodeKind, Style, Table, record_id};
use crate::payload::transcoder::value::RawValue;
use crate::payload::wire::{WireType, begin_len, end_len, put_bytes, put_tag};
use crate::{Error, ErrorKind, Limits};

#[cfg(test)]
mod tests;

impl Transcoder {
    /// Turns a payload of `from` into a canonical one of this type, across automatic changes only.
    pub fn adapt(&self, from: &Self, payload: &[u8], limits: &Limits) -> Result<Vec<u8>, Error> {
        self.adapt_as(self, from, payload, limits)
    }

    /// [`Self::adapt`], where a field that a record of `from` lacks takes its default from `twin`,
    /// which differs from this type in nothing else.
    pub(crate) fn adapt_as(
        &self,
        twin: &Self,
        from: &Self,
        payload: &[u8],
        limits: &Limits,
    ) -> Result<Vec<u8>, Error> {
        let payload = from.canonical(payload, limits, None)?;
        let adapted = adapted(&twin.table, &self.table, from.value(&payload), limits)?;
        self.canonical(&adapted, limits, None)
    }
}

/// `filled` is `table` with other defaults, so the two have the same nodes.
fn adapted(
    filled: &Table,
    table: &Table,
    old: RawValue<'_>,
    limits: &Limits,
) -> Result<Vec<u8>, Error> {
    let mut adapter =
        Adapter { table, filled, limits, filled_len: 0, out: Vec::with_capacity(old.bytes.len()) };
    adapter.contents(old.bare(), table.root)?;
    Ok(adapter.out)
}

struct Adapter<'a> {
    table: &'a Table,
    filled: &'a Table,
    limits: &'a Limits,
    /// The bytes of all fills so far.
    filled_len: usize,
    out: Vec<u8>,
}

impl Adapter<'_> {
    /// Writes `old` as the field `id` of the type `node`.
    fn field(&mut self, old: RawValue<'_>, node: NodeId, id: u32) -> Result<(), Error> {
        let old = old.bare();
        match (&old.node.kind, &self.table[node].kind) {
            (NodeKind::Option(_), NodeKind::Option(_)) => Ok(()),
            (_, NodeKind::Option(item)) => self.field(old, *item, id),
            (NodeKind::Sequence(from), NodeKind::Sequence(to)) => {
                old.items(from.item).try_for_each(|item| self.field(item, to.item, id))
            }
            (NodeKind::Map(from), NodeKind::Map(to)) => {
                old.entries(from).try_for_each(|(key, value)| {
                    self.delimited(id, |adapter| {
                        adapter.field(key, to.key, 1)?;
                        adapter.field(value, to.value, 2)
                    })
                })
            }
            (_, NodeKind::Number(to)) => {
                let raw = number(old, to)?;
                put_tag(&mut self.out, id, to.wire);
                to.put(&mut self.out, raw);
                Ok(())
            }
            _ => self.delimited(id, |adapter| adapter.contents(old, node)),
        }
    }

    fn delimited(
        &mut self,
        id: u32,
        write: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        put_tag(&mut self.out, id, WireType::Len);
        let pending = begin_len(&mut self.out);
        write(self)?;
        end_len(&mut self.out, pending);
        Ok(())
    }

    fn contents(&mut self, old: RawValue<'_>, node: NodeId) -> Result<(), Error> {
        match (&old.node.kind, &self.table[node].kind) {
            (_, NodeKind::Message(to)) if to.style == Style::Single => {
                self.field(old, to.fields[0].node, to.fields[0].id)
            }
            (NodeKind::Message(from), NodeKind::Message(to)) => {
                self.fields(old, from, to)?;
                self.fill(node, from)
            }
            (_, NodeKind::Enum(to)) => {
                let (from, id, bytes) = old.variant().ok_or_else(mismatch)?;
                let Some((from, to)) = from.get(id).zip(to.get(id)) else {
                    put_tag(&mut self.out, record_id(id), WireType::Len);
                    put_bytes(&mut self.out, bytes);
                    return Ok(());
                };
                let body = old.child(from.body, bytes);
                let (NodeKind::Message(from), NodeKind::Message(fields)) =
                    (&body.node.kind, &self.table[to.body].kind)
                else {
                    return Err(unusable());
                };
                self.delimited(record_id(id), |adapter| {
                    adapter.fields(body, from, fields)?;
                    adapter.fill(to.body, from)
                })
            }
            (NodeKind::Text { .. }, NodeKind::Text { .. })
            | (NodeKind::Bytes { .. }, NodeKind::Bytes { .. })
            | (NodeKind::Uuid, NodeKind::Uuid)
            | (NodeKind::Timestamp, NodeKind::Timestamp)
            | (NodeKind::Duration, NodeKind::Duration) => {
                self.out.extend_from_slice(old.bytes);
                Ok(())
            }
            _ => Err(mismatch()),
        }
    }

    /// Writes the fields of the message `node` that `from` lacks, and that are not to be defaults.
    fn fill(&mut self, node: NodeId, from: &Message) -> Result<(), Error> {
        let (NodeKind::Message(own), NodeKind::Message(filled)) =
            (&self.table[node].kind, &self.filled[node].kind)
        else {
            return Err(unusable());
        };
        for (own, filled) in own.fields.iter().zip(&filled.fields) {
            if from.field(own.id).is_none() && own.default != filled.default {
                self.filled_len += filled.default.len();
                if self.filled_len > self.limits.file_size {
                    return Err(too_long(self.limits));
                }
                self.out.extend_from_slice(&filled.default);
            }
        }
        Ok(())
    }

    fn fields(&mut self, old: RawValue<'_>, from: &Message, to: &Message) -> Result<(), Error> {
        old.fields(&from.fields).try_for_each(|field| {
            let spec = to.field(field.id).ok_or_else(mismatch);
            spec.and_then(|spec| self.field(field.value, spec.node, spec.id)).map_err(
                |mut error| {
                    error.path_mut().prepend(Segment::name(field.name));
                    error
                },
            )
        })
    }
}

fn number(old: RawValue<'_>, to: &Number) -> Result<u64, Error> {
    if let (Meaning::Enum(_), Some((_, id, []))) = (&to.meaning, old.variant()) {
        return Ok(to.raw_of_int(id.into()));
    }
    let NodeKind::Number(from) = &old.node.kind else { return Err(mismatch()) };
    let raw = from.read(old.bytes);
    match (&from.meaning, &to.meaning) {
        (Meaning::Int { .. }, Meaning::Int { int, .. }) => match from.to_int(raw) {
            value if (int.lowest()..=int.highest()).contains(&value) => Ok(to.raw_of_int(value)),
            value => Err(overflow(value, *int)),
        },
        (Meaning::F32, Meaning::F64) => Ok(f64::from(f32::from_bits(raw as u32)).to_bits()),
        (Meaning::Quantized { steps: a, .. }, Meaning::Quantized { steps: b, .. }) if a != b => {
            Err(mismatch())
        }
        (from, to) if std::mem::discriminant(from) == std::mem::discriminant(to) => Ok(raw),
        _ => Err(mismatch()),
    }
}

#[cold]
fn mismatch() -> Error {
    Error::new(ErrorKind::SchemaMismatch, "the save's schema stores this value in another way")
}
