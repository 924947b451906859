//! A block of short varints, eight at a time, for a processor that has SSSE3.

use std::arch::x86_64::*;

use super::shuffles::{PACK, UNPACK};
use super::{Bytes, Numbers, portable};

#[inline]
#[target_feature(enable = "ssse3")]
fn load(bytes: [u8; 16]) -> __m128i {
    let wide = u128::from_le_bytes(bytes);
    _mm_set_epi64x((wide >> 64) as i64, wide as i64)
}

#[inline]
#[target_feature(enable = "ssse3")]
fn bytes_of(vector: __m128i) -> [u8; 16] {
    let (low, high) = (_mm_cvtsi128_si64(vector), _mm_cvtsi128_si64(_mm_srli_si128(vector, 8)));
    (u128::from(low as u64) | u128::from(high as u64) << 64).to_le_bytes()
}

/// See [`portable::pack`].
#[target_feature(enable = "ssse3")]
pub fn pack(numbers: &[u16], out: &mut Bytes) -> usize {
    let (eights, rest) = numbers.as_chunks::<8>();
    let mut len = 0;
    for eight in eights {
        let [a, b, c, d, e, f, g, h] = eight.map(|number| number as i16);
        let lanes = _mm_setr_epi16(a, b, c, d, e, f, g, h);
        let has_two = _mm_cmpgt_epi16(lanes, _mm_set1_epi16(0x7f));
        let low = _mm_or_si128(lanes, _mm_and_si128(has_two, _mm_set1_epi16(0x80)));
        let low = _mm_and_si128(low, _mm_set1_epi16(0xff));
        let high = _mm_slli_epi16(_mm_srli_epi16(lanes, 7), 8);
        let mask = usize::from(_mm_movemask_epi8(_mm_packs_epi16(has_two, has_two)) as u8);
        let packed = _mm_shuffle_epi8(_mm_or_si128(low, high), load(PACK.0[mask]));
        out[len..len + 16].copy_from_slice(&bytes_of(packed));
        len += usize::from(PACK.1[mask]);
    }
    portable::pack_from(len, rest, out)
}

/// Works out, for every byte, the number that would end there, and keeps those that do.
#[target_feature(enable = "ssse3")]
pub fn unpack(bytes: &[u8], out: &mut Numbers) -> Option<usize> {
    let (eights, rest) = bytes.as_chunks::<8>();
    let zero = _mm_setzero_si128();
    let (mut count, mut earlier, mut long) = (0, zero, zero);
    for &eight in eights {
        let narrow = _mm_cvtsi64_si128(i64::from_le_bytes(eight));
        let lanes = _mm_unpacklo_epi8(narrow, zero);
        let previous = _mm_alignr_epi8(lanes, earlier, 14);
        let is_second = _mm_cmpgt_epi16(previous, _mm_set1_epi16(0x7f));
        let joined =
            _mm_or_si128(_mm_and_si128(previous, _mm_set1_epi16(0x7f)), _mm_slli_epi16(lanes, 7));
        let numbers =
            _mm_or_si128(_mm_and_si128(is_second, joined), _mm_andnot_si128(is_second, lanes));
        let mask = usize::from(_mm_movemask_epi8(narrow) as u8);
        let kept = bytes_of(_mm_shuffle_epi8(numbers, load(UNPACK.0[mask])));
        for (number, &bytes) in out[count..count + 8].iter_mut().zip(kept.as_chunks().0) {
            *number = u16::from_le_bytes(bytes);
        }
        count += usize::from(UNPACK.1[mask] / 2);
        long = _mm_or_si128(long, _mm_and_si128(lanes, previous));
        earlier = lanes;
    }
    let previous = eights.last().map_or(0, |eight| eight[7]);
    portable::unpack_from(count, previous, rest, out).filter(|_| _mm_movemask_epi8(long) == 0)
}
