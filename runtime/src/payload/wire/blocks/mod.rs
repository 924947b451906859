//! Packs and unpacks a block of varints that each take one or two bytes, with no branches.

pub(super) mod portable;
#[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", target_endian = "little")))]
mod shuffles;
#[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", target_endian = "little")))]
#[cfg_attr(target_arch = "x86_64", path = "ssse3.rs")]
#[cfg_attr(target_arch = "aarch64", path = "neon.rs")]
pub(super) mod vector;

/// The most numbers in a block that is written, and the most bytes in one that is read.
pub(super) const BLOCK: usize = 256;

/// A block's bytes, with room for one store past the last.
pub(super) type Bytes = [u8; 2 * BLOCK + 16];
/// A block's numbers, likewise.
pub(super) type Numbers = [u16; BLOCK + 8];
