//! The tables that SSSE3 and NEON share.

/// For each mask of eight 16-bit lanes, the shuffle that gathers the bytes to keep, and their number.
pub struct Shuffles(pub [[u8; 16]; 256], pub [u8; 256]);

/// Builds a shuffle for each mask of lanes. A lane keeps `set` bytes if its bit is set, and else
/// `clear`.
const fn shuffles(set: u8, clear: u8) -> Shuffles {
    let mut table = Shuffles([[0; 16]; 256], [0; 256]);
    let mut position = 0;
    while position < 256 * 16 {
        let (mask, byte) = (position / 16, position as u8 % 16);
        if byte % 2 < if mask >> (byte / 2) & 1 == 1 { set } else { clear } {
            table.0[mask][table.1[mask] as usize] = byte;
            table.1[mask] += 1;
        }
        position += 1;
    }
    table
}

/// By which numbers take two bytes.
pub static PACK: Shuffles = shuffles(2, 1);
/// By which bytes do not end a varint.
pub static UNPACK: Shuffles = shuffles(0, 2);
