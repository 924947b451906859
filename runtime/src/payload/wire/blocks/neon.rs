//! A block of short varints, eight at a time, with NEON. The steps are those of ssse3.rs.

use std::arch::aarch64::*;

use super::shuffles::{PACK, UNPACK};
use super::{Bytes, Numbers, portable};

#[inline]
#[target_feature(enable = "neon")]
fn load(bytes: [u8; 16]) -> uint8x16_t {
    let wide = u128::from_le_bytes(bytes);
    vcombine_u8(vcreate_u8(wide as u64), vcreate_u8((wide >> 64) as u64))
}

/// Gathers bytes of the lanes by a shuffle.
#[inline]
#[target_feature(enable = "neon")]
fn gather(lanes: uint16x8_t, shuffle: [u8; 16]) -> [u8; 16] {
    let halves = vreinterpretq_u64_u8(vqtbl1q_u8(vreinterpretq_u8_u16(lanes), load(shuffle)));
    let (low, high) = (vgetq_lane_u64::<0>(halves), vgetq_lane_u64::<1>(halves));
    (u128::from(low) | u128::from(high) << 64).to_le_bytes()
}

/// Says which lanes are 128 or more: each as a lane of ones, and all as the bits of a mask.
#[inline]
#[target_feature(enable = "neon")]
fn high_lanes(lanes: uint16x8_t) -> (uint16x8_t, usize) {
    let is_high = vcgtq_u16(lanes, vdupq_n_u16(0x7f));
    let bits = vmovl_u8(vcreate_u8(0x8040_2010_0804_0201));
    (is_high, usize::from(vaddvq_u16(vandq_u16(is_high, bits)) as u8))
}

/// See [`portable::pack`].
#[target_feature(enable = "neon")]
pub fn pack(numbers: &[u16], out: &mut Bytes) -> usize {
    let (eights, rest) = numbers.as_chunks::<8>();
    let mut len = 0;
    for eight in eights {
        let bytes = eight.map(u16::to_le_bytes);
        let lanes = vreinterpretq_u16_u8(load(std::array::from_fn(|at| bytes[at / 2][at % 2])));
        let (has_two, mask) = high_lanes(lanes);
        let low = vorrq_u16(lanes, vandq_u16(has_two, vdupq_n_u16(0x80)));
        let both = vsliq_n_u16::<8>(low, vshrq_n_u16::<7>(lanes));
        out[len..len + 16].copy_from_slice(&gather(both, PACK.0[mask]));
        len += usize::from(PACK.1[mask]);
    }
    portable::pack_from(len, rest, out)
}

/// See [`portable::unpack`].
#[target_feature(enable = "neon")]
pub fn unpack(bytes: &[u8], out: &mut Numbers) -> Option<usize> {
    let (eights, rest) = bytes.as_chunks::<8>();
    let (mut count, mut earlier, mut long) = (0, vdupq_n_u16(0), vdupq_n_u16(0));
    for &eight in eights {
        let lanes = vmovl_u8(vcreate_u8(u64::from_le_bytes(eight)));
        let previous = vextq_u16::<7>(earlier, lanes);
        let numbers = vbslq_u16(high_lanes(previous).0, vsliq_n_u16::<7>(previous, lanes), lanes);
        let mask = high_lanes(lanes).1;
        let kept = gather(numbers, UNPACK.0[mask]);
        for (number, &bytes) in out[count..count + 8].iter_mut().zip(kept.as_chunks().0) {
            *number = u16::from_le_bytes(bytes);
        }
        count += usize::from(UNPACK.1[mask] / 2);
        long = vorrq_u16(long, vandq_u16(lanes, previous));
        earlier = lanes;
    }
    let previous = eights.last().map_or(0, |eight| eight[7]);
    portable::unpack_from(count, previous, rest, out).filter(|_| vmaxvq_u16(long) < 0x80)
}
