//! All of the runtime's `unsafe`, behind safe functions. docs/benchmarks.md has the gain of each.

#![allow(unsafe_code)]

use std::mem::MaybeUninit;

use super::blocks::{self, Bytes, Numbers};

/// Takes a few bytes at a time.
pub trait Out {
    /// Appends the first `len` of these bytes. It stores them all, which takes no call and no branch
    /// on `len`; safe code would then have to load the length again to cut the rest off.
    fn put_first<const N: usize>(&mut self, bytes: [u8; N], len: usize);
}

impl Out for Vec<u8> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_first<const N: usize>(&mut self, bytes: [u8; N], len: usize) {
        assert!(len <= N);
        self.reserve(N);
        let start = self.len();
        // SAFETY: there is room for `N` bytes at `start`, and the `len` that are kept were written.
        unsafe {
            self.as_mut_ptr().add(start).cast::<[u8; N]>().write(bytes);
            self.set_len(start + len);
        }
    }
}

/// Room for a short message at the end of a buffer. Its size is a constant and its length lives in
/// a register, so the optimiser drops the checks that a `Vec` needs for each write.
pub struct Window<'a> {
    room: &'a mut [MaybeUninit<u8>; WINDOW],
    /// This many bytes of `room` are written.
    len: usize,
}

/// A tag, a length of one byte, 127 bytes of contents, and the surplus of the last store.
const WINDOW: usize = 5 + 1 + 127 + 16;

impl Out for Window<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_first<const N: usize>(&mut self, bytes: [u8; N], len: usize) {
        assert!(len <= N);
        self.room[self.len..][..N].copy_from_slice(&bytes.map(MaybeUninit::new));
        self.len += len;
    }
}

/// Appends `head`, a length, and the fewer than 128 bytes that `fill` writes.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn put_short_record(out: &mut Vec<u8>, head: (u64, usize), fill: impl FnOnce(&mut Window<'_>)) {
    out.reserve(WINDOW);
    let start = out.len();
    let room = out.spare_capacity_mut().first_chunk_mut().expect("it was just reserved");
    let mut window = Window { room, len: 0 };
    window.put_first(head.0.to_le_bytes(), head.1 + 1);
    fill(&mut window);
    let len = window.len;
    debug_assert!(len - head.1 - 1 < 128, "the length must fit one byte");
    window.room[head.1].write((len - head.1 - 1) as u8);
    // SAFETY: `fill` can get no other window of this lifetime to swap in, so `len` bytes at `start`
    // are written.
    unsafe { out.set_len(start + len) }
}

/// Calls a function of `blocks` with vector instructions, if the processor has them. The libraries for
/// this choose when they are compiled, which a game that ships one binary cannot use.
macro_rules! quickest {
    ($function:ident $arguments:tt) => {{
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("ssse3") {
            // SAFETY: the processor has SSSE3.
            return unsafe { blocks::vector::$function $arguments };
        }
        #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
        if std::arch::is_aarch64_feature_detected!("neon") {
            // SAFETY: the processor has NEON.
            return unsafe { blocks::vector::$function $arguments };
        }
        blocks::portable::$function $arguments
    }};
}

/// See [`blocks::portable::pack`].
pub fn pack(numbers: &[u16], out: &mut Bytes) -> usize {
    quickest!(pack(numbers, out))
}

/// See [`blocks::portable::unpack`].
pub fn unpack(bytes: &[u8], out: &mut Numbers) -> Option<usize> {
    quickest!(unpack(bytes, out))
}

/// Copies the bytes into a string, if they are UTF-8. Real saves are mostly ASCII names and paths,
/// on which std's check takes longer than the allocation. A box returns in registers.
#[inline]
pub fn to_text(bytes: &[u8]) -> Option<Box<str>> {
    if is_ascii(bytes) {
        // SAFETY: ASCII is UTF-8.
        Some(unsafe { str::from_utf8_unchecked(bytes) }.into())
    } else {
        str::from_utf8(bytes).ok().map(Box::from)
    }
}

/// Says whether all bytes are ASCII. The last chunk overlaps the one before it, where std would go
/// on byte by byte.
#[inline]
fn is_ascii(bytes: &[u8]) -> bool {
    let word = |word: &[u8; 8]| u64::from_ne_bytes(*word);
    let words = |bytes: &[u8]| bytes.as_chunks().0.iter().fold(0, |all, each| all | word(each));
    let all = if let Some(last) = bytes.last_chunk::<32>() {
        bytes.as_chunks::<32>().0.iter().fold(words(last), |all, chunk| all | words(chunk))
    } else if let Some(last) = bytes.last_chunk() {
        words(bytes) | word(last)
    } else {
        bytes.iter().fold(0, |all, &byte| all | u64::from(byte))
    };
    all & 0x8080_8080_8080_8080 == 0
}
