//! Lengths that are filled in after their contents.

use super::unchecked::Out;
use super::{WireType, put_tag, tag_word, varint_len};

/// A length that has its room and not yet its value.
#[derive(Clone, Copy, Debug)]
pub struct Pending {
    /// Where the contents start.
    pub start: usize,
    /// The room, beyond its first byte.
    spare: usize,
}

/// Starts a record whose length is not known yet. Pass the result to [`end_len`] after its contents.
#[inline]
pub fn begin_delimited(out: &mut Vec<u8>, id: u32) -> Pending {
    put_tag(out, id, WireType::Len);
    out.push(0);
    Pending { start: out.len(), spare: 0 }
}

/// Appends a tag, and room for a length like `guess`. A wrong guess costs a move of the contents.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn begin_record(out: &mut Vec<u8>, tag: u64, guess: usize) -> Pending {
    let (word, len) = tag_word(tag);
    let spare = match guess {
        ..0x4000 => usize::from(guess >= 0x80),
        _ => (varint_len(guess as u64) - 1).min(7 - len),
    };
    out.put_first(word.to_le_bytes(), len + 1 + spare);
    Pending { start: out.len(), spare }
}

/// Fills in the length. Whether it takes one byte or two is no branch, since nothing could predict it.
/// If the contents had to move, it says how far.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn end_len(out: &mut Vec<u8>, Pending { start, spare }: Pending) -> Option<isize> {
    let len = out.len() - start;
    if (len < 1 << 14) & (spare == usize::from(len >= 1 << 7)) {
        out[start - 1 - spare] = len as u8 | 0x80;
        out[start - 1] = (len >> (7 * spare)) as u8;
        None
    } else {
        Some(refit(out, start, 1 + spare))
    }
}

/// Moves a message whose length outgrew its room. Most guesses are right, so moving the other
/// messages once is cheaper than measuring all of them.
#[inline(never)]
fn refit(out: &mut Vec<u8>, start: usize, reserved: usize) -> isize {
    let (end, len) = (out.len(), (out.len() - start) as u64);
    let (place, needed) = (start - reserved, varint_len(len));
    if needed != reserved {
        out.put_first([0; 10], needed.saturating_sub(reserved));
        out.copy_within(start..end, place + needed);
        out.truncate(end + needed - reserved);
    }
    for (index, byte) in out[place..place + needed].iter_mut().enumerate() {
        *byte = (len >> (7 * index)) as u8 | u8::from(index + 1 < needed) << 7;
    }
    needed as isize - reserved as isize
}
