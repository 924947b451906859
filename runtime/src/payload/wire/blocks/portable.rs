//! A block of short varints, on any machine.

use super::{Bytes, Numbers};

/// Writes the numbers' varints, and returns how many bytes they take.
pub fn pack(numbers: &[u16], out: &mut Bytes) -> usize {
    pack_from(0, numbers, out)
}

/// Does what [`pack`] does, after `len` bytes that are there already.
#[inline]
pub fn pack_from(mut len: usize, numbers: &[u16], out: &mut Bytes) -> usize {
    for &number in numbers {
        let has_two = number >= 0x80;
        out[len..len + 2]
            .copy_from_slice(&[number as u8 | u8::from(has_two) << 7, (number >> 7) as u8]);
        len += 1 + usize::from(has_two);
    }
    len
}

/// Reads whole varints, and returns how many there are. `None` if one is not short.
pub fn unpack(bytes: &[u8], out: &mut Numbers) -> Option<usize> {
    unpack_from(0, 0, bytes, out)
}

/// Does what [`unpack`] does, after `count` numbers. `previous` is the byte before these.
#[inline]
pub fn unpack_from(
    mut count: usize,
    mut previous: u8,
    bytes: &[u8],
    out: &mut Numbers,
) -> Option<usize> {
    let mut long = 0;
    for &byte in bytes {
        let joined = u16::from(previous & 0x7f) | u16::from(byte) << 7;
        out[count] = std::hint::select_unpredictable(previous < 0x80, byte.into(), joined);
        count += usize::from(byte < 0x80);
        long |= previous & byte;
        previous = byte;
    }
    (long < 0x80).then_some(count)
}
