//! A tag and its value in one write. Tags are constants in generated code, so after inlining each
//! of these is one capacity check and one store.

use std::hint::select_unpredictable;

use super::unchecked::Out;
use super::varint::long_varint_bytes;
use super::varint_len;

/// Returns a tag's bytes as a little-endian word, and how many there are. A tag of zero has none.
#[cfg_attr(not(debug_assertions), inline(always))]
pub const fn tag_word(tag: u64) -> (u64, usize) {
    let len = if tag == 0 { 0 } else { varint_len(tag) };
    let spread = tag & 0x7f
        | (tag & 0x7f << 7) << 1
        | (tag & 0x7f << 14) << 2
        | (tag & 0x7f << 21) << 3
        | (tag & 0x7f << 28) << 4;
    (spread | 0x8080_8080 & ((1 << (8 * len)) - 1) >> 8, len)
}

/// Appends a tag and a varint.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn put_tagged_varint(out: &mut impl Out, tag: u64, value: u64) {
    let (word, len) = tag_word(tag);
    if value < 1 << 14 {
        // Whether a number takes one byte or two is a branch that nothing could predict.
        let (bytes, count) =
            select_unpredictable(value < 1 << 7, (value, 1), ((value + (value & !0x7f)) | 0x80, 2));
        out.put_first((word | bytes << (8 * len)).to_le_bytes(), len + count);
    } else if value < 1 << 21 {
        let bytes = (value + (value & !0x7f) + 2 * (value & !0x3fff)) | 0x8080;
        out.put_first((word | bytes << (8 * len)).to_le_bytes(), len + 3);
    } else {
        put_tagged(out, tag, []);
        out.put_first(long_varint_bytes(value).to_le_bytes(), varint_len(value));
    }
}

/// Appends a tag and at most eight bytes.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn put_tagged<const N: usize>(out: &mut impl Out, tag: u64, value: [u8; N]) {
    let (word, len) = tag_word(tag);
    let mut wide = [0; 16];
    wide[..N].copy_from_slice(&value);
    let record = u128::from(word) | u128::from_le_bytes(wide) << (8 * len);
    if len + N <= 8 {
        out.put_first((record as u64).to_le_bytes(), len + N);
    } else {
        out.put_first(record.to_le_bytes(), len + N);
    }
}

/// Appends a tag, a length and that many bytes.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn put_tagged_bytes(out: &mut Vec<u8>, tag: u64, bytes: &[u8]) {
    put_tagged_varint(out, tag, bytes.len() as u64);
    out.extend_from_slice(bytes);
}

/// Does what [`put_tagged_bytes`] does, for a length that is a constant.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn put_tagged_short(out: &mut Vec<u8>, tag: u64, bytes: &[u8]) {
    if bytes.len() > 16 {
        return put_tagged_bytes(out, tag, bytes);
    }
    let ((word, len), mut record) = (tag_word(tag), [0; 24]);
    record[..8].copy_from_slice(&(word | (bytes.len() as u64) << (8 * len)).to_le_bytes());
    record[len + 1..][..bytes.len()].copy_from_slice(bytes);
    out.put_first(record, len + 1 + bytes.len());
}
