//! The calls that generated code makes for an enum in message form.

use super::{Audit, Sink, field};
use crate::Unknown;
use crate::payload::wire;
use crate::payload::wire::WireType;

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn tag(id: i32) -> u64 {
    wire::tag((id as u32).wrapping_add(1), WireType::Len)
}

/// Writes the one field of an enum's message.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn write<S: Sink>(id: i32, out: &mut S, fields: impl FnOnce(&mut S)) {
    out.message(tag(id), 0, fields);
}

/// Reads the one field of an enum's message. `fields` receives the variant's ID.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn read<T>(
    input: &mut &[u8],
    audit: &mut Audit,
    fields: impl FnOnce(i32, &mut &[u8], &mut Audit) -> Option<T>,
) -> Option<T> {
    let tag = u32::try_from(wire::take_varint(input)?).ok()?;
    if tag & 7 != WireType::Len as u32 || tag < 8 {
        return None;
    }
    field::message(input, audit, |body, audit| fields((tag >> 3) as i32 - 1, body, audit))
}

/// Writes an `@other` variant back. `known` has the IDs of the enum's own variants.
pub fn write_unknown(unknown: &Unknown, known: &[i32], out: &mut impl Sink) {
    // A game can move one here from another enum, where its ID was free.
    let has_field = savewright_model::is_valid_field_id((unknown.id() as u32).wrapping_add(1));
    out.audit().expect(has_field && !known.contains(&unknown.id()));
    out.audit().allocate::<u8>(unknown.data().len());
    write(unknown.id(), out, |out| {
        if let Some(out) = out.bytes() {
            out.extend_from_slice(unknown.data());
        }
    });
}

/// Takes all the fields of a variant that the enum does not know.
pub fn read_unknown(id: i32, input: &mut &[u8], audit: &mut Audit) -> Option<Unknown> {
    audit.allocate::<u8>(input.len())?;
    Some(Unknown::new(id, std::mem::take(input)))
}
