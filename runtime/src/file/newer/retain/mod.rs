//! What an older build keeps of a newer save, so that saving again loses nothing.
//!
//! The newer schema only adds to ours and changes defaults, so our payload, made [`explicit`], is
//! already one of its payloads. All that is missing are the records of the new fields. Where there
//! is none to put back, as in a record that this build created, the field stays absent and takes
//! the newer version's default.
//!
//! The newer schema adds nothing to our [anonymous types](Schema::anonymous_types). So a record
//! with data to keep has a `@key`, or else only one place where it can lie.

use std::collections::BTreeMap;

use savewright_model::Schema;

use super::explicit;
use crate::payload::for_files::records_with_id;
use crate::payload::transcoder::{NameId, Node, NodeKind, RawValue, Transcoder, variant_id};
use crate::payload::wire::{Records, begin_delimited, end_len};
use crate::{Error, ErrorKind, Limits};

/// The data of a newer save that this build's schema has no field for.
#[derive(Debug)]
pub(crate) struct Retained {
    newer: Transcoder,
    root: Kept,
    records: Keyed,
}

/// A `@key` is unique across the save, so a record keeps its data wherever the game moves it.
type Keyed = BTreeMap<(NameId, Vec<u8>), Kept>;

/// What is kept of one message, and of the messages inside it that have no `@key`.
#[derive(Debug, Default)]
struct Kept {
    unknown: Vec<u8>,
    /// By the ID of the record, which for an enum tells the variant, and the place among its kind.
    inside: BTreeMap<(u32, Place), Kept>,
}

impl Kept {
    fn is_empty(&self) -> bool {
        self.unknown.is_empty() && self.inside.is_empty()
    }
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Only,
    /// In a map, which is `@split` if anything is kept there.
    Key(Vec<u8>),
    /// In a list, a set or an array, where an element cannot be found again.
    Nowhere,
}

/// Parts a newer save's payload into one of our version, and the rest.
pub(crate) fn split(
    newer: &Schema,
    ours: &Transcoder,
    payload: &[u8],
    limits: &Limits,
) -> Result<(Vec<u8>, Retained), Error> {
    let newer = Transcoder::of_root(newer);
    let payload = newer.canonical(payload, limits, None)?;
    let whole = explicit(&newer, &payload, limits)?;
    let known = ours.canonical(&whole, limits, None)?;
    let mut records = Keyed::new();
    let root = take(ours.value(&whole), &mut records);
    let retained = Retained { newer, root, records };
    if retained.restore(ours, &known, limits)? != payload {
        let message = "the save has data that this build could not keep; update the game";
        return Err(Error::new(ErrorKind::TooNew, message));
    }
    Ok((known, retained))
}

impl Retained {
    /// Makes a canonical payload of the newer version from a canonical one of ours.
    pub(crate) fn restore(
        &self,
        ours: &Transcoder,
        payload: &[u8],
        limits: &Limits,
    ) -> Result<Vec<u8>, Error> {
        let payload = explicit(ours, payload, limits)?;
        let mut out = Vec::with_capacity(payload.len());
        put(ours.value(&payload), Some(&self.root), &self.records, &mut out);
        self.newer.canonical(&out, limits, None)
    }
}

/// Gathers what a message holds beyond its schema. A keyed record's share goes to `records`.
fn take(message: RawValue<'_>, records: &mut Keyed) -> Kept {
    let mut kept = Kept::default();
    for (id, raw, part) in parts(message) {
        match part {
            Part::Plain => {}
            Part::Unknown => kept.unknown.extend_from_slice(raw),
            Part::Message(inner, place) => {
                let inner = take(inner, records);
                if !inner.is_empty() && place != Place::Nowhere {
                    kept.inside.insert((id, place), inner);
                }
            }
        }
    }
    if !kept.is_empty()
        && let Some(identity) = identity(message)
    {
        records.insert(identity, std::mem::take(&mut kept));
    }
    kept
}

/// Copies a message, and adds what was kept of it.
fn put<'k>(message: RawValue<'_>, kept: Option<&'k Kept>, records: &'k Keyed, out: &mut Vec<u8>) {
    let kept = identity(message).map_or(kept, |identity| records.get(&identity));
    for (id, raw, part) in parts(message) {
        let Part::Message(inner, place) = part else {
            out.extend_from_slice(raw);
            continue;
        };
        let pending = begin_delimited(out, id);
        put(inner, kept.and_then(|kept| kept.inside.get(&(id, place))), records, out);
        end_len(out, pending);
    }
    out.extend_from_slice(kept.map_or(&[], |kept| &kept.unknown));
}

/// Returns the type and the key of a keyed record.
fn identity(value: RawValue<'_>) -> Option<(NameId, Vec<u8>)> {
    let NodeKind::Message(message) = &value.node.kind else { return None };
    let key = message.key()?;
    Some((key.key_of?, records_with_id(value.bytes, key.id)))
}

/// What one record of a message is to our schema.
enum Part<'a> {
    Unknown,
    /// A value with no fields. An open enum's unknown variant is one: the game holds it itself.
    Plain,
    Message(RawValue<'a>, Place),
}

fn parts(outer: RawValue<'_>) -> impl Iterator<Item = (u32, &[u8], Part<'_>)> {
    Records::new(outer.bytes).map_while(Result::ok).map(move |record| {
        let node = match &outer.node.kind {
            NodeKind::Message(message) => match message.field(record.id) {
                None => return (record.id, record.raw, Part::Unknown),
                Some(spec) => Some(spec.node),
            },
            NodeKind::Enum(variants) => {
                variants.get(variant_id(record.id)).map(|variant| variant.body)
            }
            _ => None,
        };
        let part = node.map_or(Part::Plain, |node| {
            let (node, place) = match &outer.table[node].kind {
                NodeKind::Option(item) => (*item, Place::Only),
                NodeKind::Sequence(list) => (list.item, Place::Nowhere),
                NodeKind::Map(map) => (map.entry, Place::Key(records_with_id(record.value, 1))),
                _ => (node, Place::Only),
            };
            let inner = outer.child(node, record.value);
            if has_fields(inner.node) { Part::Message(inner, place) } else { Part::Plain }
        });
        (record.id, record.raw, part)
    })
}

fn has_fields(node: &Node) -> bool {
    node.refers_to.is_none() && matches!(node.kind, NodeKind::Message(_) | NodeKind::Enum(_))
}

#[cfg(test)]
mod tests;
