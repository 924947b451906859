//! Base-128 varints and zigzag.

use super::unchecked::Out;

/// The bits of a word that say that another byte follows.
const CONTINUES: u64 = 0x8080_8080_8080_8080;

/// Appends a varint.
#[inline]
pub fn put_varint(out: &mut Vec<u8>, value: u64) {
    if value < 0x80 {
        out.push(value as u8);
    } else if value < 0x4000 {
        out.extend_from_slice(&[value as u8 | 0x80, (value >> 7) as u8]);
    } else {
        out.put_first(long_varint_bytes(value).to_le_bytes(), varint_len(value));
    }
}

/// Returns a varint's bytes as a little-endian number, which returns in registers.
#[inline(never)]
pub(super) fn long_varint_bytes(value: u64) -> u128 {
    let len = varint_len(value);
    // Seven bits to a byte: by halves, quarters and eighths of the low 56.
    let low = value & 0x0fff_ffff | (value & 0x00ff_ffff_f000_0000) << 4;
    let low = low & 0x0000_3fff_0000_3fff | (low & 0x0fff_c000_0fff_c000) << 2;
    let low = low & 0x007f_007f_007f_007f | (low & 0x3f80_3f80_3f80_3f80) << 1;
    let more = CONTINUES & !u64::MAX.unbounded_shl(8 * (len as u32 - 1));
    // The 64th bit is both the ninth byte's continuation and the tenth byte.
    let high = value >> 56 | (value >> 63) << 8;
    u128::from(low | more) | u128::from(high) << 64
}

/// Returns how many bytes [`put_varint`] writes.
#[inline]
pub const fn varint_len(value: u64) -> usize {
    (value | 1).ilog2() as usize / 7 + 1
}

/// Takes a varint off the front. `None` if it is cut short or exceeds 64 bits.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn take_varint(bytes: &mut &[u8]) -> Option<u64> {
    let (value, rest) = match **bytes {
        [low @ ..0x80, ref rest @ ..] => (u64::from(low), rest),
        [low, high @ ..0x80, ref rest @ ..] => (u64::from(low & 0x7f) | u64::from(high) << 7, rest),
        [low, middle, high @ ..0x80, ref rest @ ..] => {
            (u64::from(low & 0x7f) | u64::from(middle & 0x7f) << 7 | u64::from(high) << 14, rest)
        }
        _ => {
            let (value, len) = long_varint(bytes);
            (value, bytes.get(len..)?)
        }
    };
    *bytes = rest;
    Some(value)
}

/// Returns the value and its length, which is `usize::MAX` for a bad one: a pair returns in
/// registers.
#[inline(never)]
pub fn long_varint(bytes: &[u8]) -> (u64, usize) {
    let (mut value, mut done) = (0, 0);
    if let Some(&word) = bytes.first_chunk() {
        let word = u64::from_le_bytes(word);
        let ends = !word & CONTINUES;
        // Seven bits from each byte up to the first end: by pairs, fours and eights.
        let low = word & !CONTINUES & (ends ^ ends.wrapping_sub(1));
        let low = low & 0x007f_007f_007f_007f | (low & 0x7f00_7f00_7f00_7f00) >> 1;
        let low = low & 0x0000_3fff_0000_3fff | (low & 0x3fff_0000_3fff_0000) >> 2;
        (value, done) = (low & 0x0fff_ffff | (low & 0x0fff_ffff_0000_0000) >> 4, 8);
        if ends != 0 {
            return (value, ends.trailing_zeros() as usize / 8 + 1);
        }
    }
    for (index, &byte) in bytes.iter().enumerate().take(10).skip(done) {
        value |= u64::from(byte & 0x7f) << (7 * index);
        if byte < 0x80 {
            return (value, if index < 9 || byte < 2 { index + 1 } else { usize::MAX });
        }
    }
    (0, usize::MAX)
}

/// Maps signed numbers to unsigned ones so that those near zero stay short.
#[inline]
pub const fn zigzag(value: i64) -> u64 {
    ((value << 1) ^ (value >> 63)) as u64
}

/// Undoes [`zigzag`].
#[inline]
pub const fn unzigzag(value: u64) -> i64 {
    (value >> 1) as i64 ^ -((value & 1) as i64)
}
