//! Turns what generated code wrote for an invalid value into the nearest valid payload.
//!
//! Such bytes have the canonical layout, and only break constraints or repeat keys.

mod keys;
mod scalar;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

pub(crate) use keys::{Identity, identity};

use crate::payload::path::Segment;
use crate::payload::transcoder::{
    Field, FieldSpec, Map, Message, NodeKind, RawValue, Sequence, Style, Transcoder, gap_len,
    record_id,
};
use crate::payload::wire::{Records, begin_delimited, end_len};
use crate::{Mend, Path};

impl Transcoder {
    /// Returns a payload for [`Self::canonical`] to check, with a mend for each value that had to
    /// change. No record keeps a key that is `taken`.
    pub(crate) fn mend(&self, written: &[u8], taken: HashSet<Identity>) -> (Vec<u8>, Vec<Mend>) {
        let root = self.value(written);
        let mut mender = Mender { used: taken, ..Mender::new(root) };
        mender.contents(root, &[]);
        (mender.out, mender.mends)
    }
}

struct Mender<'a> {
    root: RawValue<'a>,
    out: Vec<u8>,
    path: Path,
    mends: Vec<Mend>,
    /// The keys of the records so far.
    used: HashSet<Identity>,
    free_keys: Option<keys::FreeKeys>,
    /// Inside a ref, whose parts do not count as keys.
    in_ref: bool,
}

impl<'a> Mender<'a> {
    fn new(root: RawValue<'a>) -> Self {
        let (out, path, mends, used, free_keys, in_ref) = Default::default();
        Self { root, out, path, mends, used, free_keys, in_ref }
    }

    /// Writes a field. `default` is the [bytes](RawValue::bytes) of its declared default, if it has one.
    fn field(&mut self, id: u32, value: RawValue<'a>, default: &'a [u8]) {
        match &value.node.kind {
            NodeKind::Option(_) if value.bytes.is_empty() => {}
            NodeKind::Option(item) if self.drops_repeat(value.content(*item)) => {}
            NodeKind::Option(item) => self.field(id, value.content(*item), &[]),
            NodeKind::Sequence(sequence) => self.sequence(id, value, sequence, default),
            NodeKind::Map(map) => self.map(id, value, map),
            NodeKind::Message(_) | NodeKind::Enum(_) => {
                let outer = self.in_ref;
                self.in_ref |= value.node.refers_to.is_some();
                self.record(id, |mender| mender.contents(value, default));
                self.in_ref = outer;
            }
            _ => self.scalar(id, value, default),
        }
    }

    fn record(&mut self, id: u32, contents: impl FnOnce(&mut Self)) {
        let pending = begin_delimited(&mut self.out, id);
        contents(self);
        end_len(&mut self.out, pending);
    }

    fn contents(&mut self, value: RawValue<'a>, default: &'a [u8]) {
        if let NodeKind::Message(message) = &value.node.kind {
            return self.message(value, message, default);
        }
        let Some((variant, body)) = value.known_variant() else {
            // An unknown variant stays as it is.
            return self.out.extend_from_slice(value.bytes);
        };
        self.within(Segment::name(&variant.name), |mender| {
            mender.record(record_id(variant.id), |mender| mender.contents(body, &[]));
        });
    }

    /// Mends each field of a message. Only a wrapper has a `default` from outside.
    fn message(&mut self, value: RawValue<'a>, message: &'a Message, default: &'a [u8]) {
        for (field, spec) in value.fields().zip(&message.fields) {
            match message.style {
                Style::Single => self.spec(field, spec, default),
                _ => self.within(Segment::name(field.name), |mender| {
                    mender.spec(field, spec, &spec.default)
                }),
            }
        }
    }

    fn spec(&mut self, field: Field<'a>, spec: &FieldSpec, default: &'a [u8]) {
        let is_zero = spec.omits_zero && matches!(field.value.node.kind, NodeKind::Number(_));
        match spec.key_of.filter(|_| !self.in_ref) {
            Some(owner) => self.key(owner, field),
            None if field.records.is_empty() && !is_zero => {}
            None => {
                let default = RawValue::of_records(field.value.table, spec.node, default);
                self.field(field.id, field.value, default.bytes);
            }
        }
    }

    fn sequence(&mut self, id: u32, value: RawValue<'a>, sequence: &Sequence, default: &'a [u8]) {
        let mut defaults = RawValue { bytes: default, ..value }.items(sequence.item);
        let (mut items, mut count, mut index) = (value.items(sequence.item), 0, 0);
        loop {
            if items.packed.is_none() {
                index += self.pass_gap(&mut items.rest);
            }
            let Some(item) = items.next() else { return };
            if count == sequence.max_len {
                return self.note_cut(value, count, "elements");
            }
            let default = defaults.next().map_or(&[][..], |own| own.bytes);
            self.within(Segment::Index(index), |mender| {
                if sequence.len.is_some() || !mender.drops_repeat(item) {
                    mender.field(id, item, default);
                    count += 1;
                }
            });
            index += 1;
        }
    }

    /// Copies the gap with which the records of an excerpt start, and returns its length or 0.
    fn pass_gap(&mut self, records: &mut &[u8]) -> usize {
        let Some(Ok(record)) = Records::new(records).next() else { return 0 };
        let Some(len) = gap_len(&record) else { return 0 };
        self.out.extend_from_slice(record.raw);
        *records = &records[record.raw.len()..];
        len
    }

    fn map(&mut self, id: u32, value: RawValue<'a>, map: &'a Map) {
        let (mut keys, mut rest) = (HashSet::new(), value.bytes);
        loop {
            self.pass_gap(&mut rest);
            let mut entries = RawValue { bytes: rest, ..value }.entries(map);
            let Some((key, held)) = entries.next() else { return };
            rest = entries.records.rest();
            if keys.len() as u64 == map.max_len {
                return self.note_cut(value, map.max_len, "entries");
            }
            self.within(Segment::Key(key.brief()), |mender| {
                let stored = keys::stored(1, key);
                if keys.contains(&stored) {
                    mender.note(held, "an earlier entry's key is stored alike; it was removed");
                } else if !mender.drops_repeat(held) {
                    keys.insert(stored);
                    mender.record(id, |mender| {
                        mender.field(1, key, &[]);
                        mender.field(2, held, &[]);
                    });
                }
            });
        }
    }

    fn within(&mut self, segment: Segment, write: impl FnOnce(&mut Self)) {
        self.path.push(segment);
        write(self);
        self.path.pop();
    }

    fn note_cut(&mut self, value: RawValue<'_>, max_len: u64, unit: &str) {
        let message = format!("it has more {unit} than @max_len({max_len}) allows, and was cut");
        self.note(value, message);
    }

    fn note(&mut self, original: RawValue<'_>, message: impl Into<String>) {
        self.mends.push(Mend::new(&self.path, original.preview(usize::MAX), message.into()));
    }
}
