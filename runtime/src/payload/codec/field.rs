//! The calls that generated code makes for each field, and the tag handling under them.

use super::{Audit, Form, Sink, Value};
use crate::payload::wire;

/// Writes a field that has its type's own default.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn write<M, T: Value<M>>(id: u32, value: &T, form: Form, out: &mut impl Sink) {
    if value.is_zero(form) && T::zero(form).is_some() {
        value.audit_zero(out.audit());
    } else {
        value.write_field(id, out, form);
    }
}

/// Reads a field that has its type's own default.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn read<M, T: Value<M>>(
    id: u32,
    form: Form,
    input: &mut &[u8],
    audit: &mut Audit,
) -> Option<T> {
    T::read_field(id, input, audit, form)
}

/// Writes a field that declares a default.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn write_or<M, T: Value<M>>(
    id: u32,
    value: &T,
    form: Form,
    out: &mut impl Sink,
    default: impl FnOnce() -> T,
) {
    if value.is_zero(form) && default().is_zero(form) {
        value.audit_zero(out.audit());
    } else {
        value.write_field(id, out, form);
    }
}

/// Reads a field that declares a default.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn read_or<M, T: Value<M>>(
    id: u32,
    form: Form,
    input: &mut &[u8],
    audit: &mut Audit,
    default: impl FnOnce() -> T,
) -> Option<T> {
    if wire::take_varint(&mut &**input).is_some_and(|tag| tag >> 3 == u64::from(id)) {
        return T::read_field(id, input, audit, form);
    }
    let value = default();
    // A quantised default must come back on its step.
    if value.is_zero(form) {
        return T::read(&mut &[0; 8][..], audit, form);
    }
    // We never leave another default out. Where another writer did, the transcoder weighs them
    // all before it fills one in.
    if !audit.is_of_older_version {
        return None;
    }
    if T::IS_TEXT {
        audit.allocate::<u8>(value.length())?;
    }
    audit.fill_in(value.length());
    (T::IS_TEXT || T::IS_NUMBER && form.quantize.is_none()).then_some(value)
}

/// Returns the tag of one record of `T`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn tag_of<M, T: Value<M>>(id: u32, form: Form) -> u64 {
    wire::tag(id, T::wire_type(form))
}

/// Takes this tag off the front, if it is there.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn take_tag(input: &mut &[u8], tag: u64) -> bool {
    let (word, len) = wire::tag_word(tag);
    // Every value has a byte, so this check spares its reader another.
    input.len() > len
        && input.strip_prefix(&word.to_le_bytes()[..len]).map(|rest| *input = rest).is_some()
}

/// Takes this tag and a varint of one or two bytes off the front. Which of the two is a branch
/// that nothing could predict, so there is none.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn take_tag_and_short(input: &mut &[u8], tag: u64) -> Option<u64> {
    if tag >= 0x80 || tag & 7 != 0 {
        return None;
    }
    match **input {
        [first, low, high, ..] if u64::from(first) == tag && low & high < 0x80 => {
            *input = &input[2 + usize::from(low >> 7)..];
            let both = u64::from(low & 0x7f) | u64::from(high) << 7;
            Some(std::hint::select_unpredictable(low < 0x80, low.into(), both))
        }
        [first, low @ ..0x80] if u64::from(first) == tag => {
            *input = &input[2..];
            Some(low.into())
        }
        _ => None,
    }
}

/// Takes this tag, a length of `len` and that many bytes off the front. With a constant `len`, the
/// next read need not wait for this one's length.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn take_sized<'a>(input: &mut &'a [u8], tag: u64, len: usize) -> Option<&'a [u8]> {
    let (word, tag_len) = wire::tag_word(tag);
    let head = &(word | (len as u64) << (8 * tag_len)).to_le_bytes()[..=tag_len];
    let (record, rest) = input.split_at_checked(head.len() + len).filter(|_| len < 0x80)?;
    let body = record.strip_prefix(head)?;
    *input = rest;
    Some(body)
}

/// Takes a length and that many bytes off the front.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn delimited<'a>(input: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (body, rest) = match **input {
        [len @ ..0x80, ref rest @ ..] => rest.split_at_checked(len.into())?,
        [low, high @ ..0x80, ref rest @ ..] => {
            rest.split_at_checked(usize::from(low & 0x7f) | usize::from(high) << 7)?
        }
        _ => {
            let (len, prefix) = long_len(input);
            input.get(prefix..)?.split_at_checked(len.try_into().ok()?)?
        }
    };
    *input = rest;
    Some(body)
}

#[cold]
#[inline(never)]
fn long_len(input: &[u8]) -> (u64, usize) {
    wire::long_varint(input)
}

/// Takes a fixed number of bytes off the front.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn fixed<const N: usize>(input: &mut &[u8]) -> Option<[u8; N]> {
    let (bytes, rest) = input.split_first_chunk()?;
    *input = rest;
    Some(*bytes)
}

/// Reads a nested message, of which `fields` must take every byte.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn message<T>(
    input: &mut &[u8],
    audit: &mut Audit,
    fields: impl FnOnce(&mut &[u8], &mut Audit) -> Option<T>,
) -> Option<T> {
    let mut body = delimited(input)?;
    audit.enter()?;
    let value = fields(&mut body, audit);
    audit.leave();
    // Failing here would mean dropping the value, and a value that may be dropped is built on the
    // stack and copied, where this one goes straight to its place.
    audit.left_over(body);
    value
}

/// Returns how many length-delimited records with this tag come next, and what follows them.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn count_records(mut input: &[u8], tag: u64) -> Option<(usize, &[u8])> {
    let mut count = 0;
    while take_tag(&mut input, tag) {
        delimited(&mut input)?;
        count += 1;
    }
    Some((count, input))
}
