//! Many varints at a time.
//!
//! Most packed numbers take one or two bytes, in no order that a branch predictor could learn. A
//! block that holds only such *short* varints is converted without branches; any other block goes
//! one varint at a time.

pub(super) mod portable;
#[cfg(target_arch = "x86_64")]
pub(super) mod ssse3;

#[cfg(not(target_arch = "x86_64"))]
use self::portable::{pack, unpack};
#[cfg(target_arch = "x86_64")]
use super::unchecked::{pack, unpack};
use super::{put_varint, take_varint};

/// The most numbers in a block that is written, and the most bytes in one that is read.
const BLOCK: usize = 256;
/// Below this, setting a block up costs more than it saves.
const FEW: usize = 16;
/// The lowest number that is not short.
const LONG: u64 = 1 << 14;

/// A block's bytes, with room for one store past the last.
pub(super) type Bytes = [u8; 2 * BLOCK + 16];
/// A block's numbers, likewise.
pub(super) type Numbers = [u16; BLOCK + 8];

/// How many varints end in these bytes.
#[inline]
pub fn count_varints(bytes: &[u8]) -> usize {
    // Sums of at most 255 stay in bytes, which vectorises well.
    let ends = |chunk: &[u8]| chunk.iter().map(|&byte| u8::from(byte < 0x80)).sum::<u8>();
    bytes.chunks(224).map(|chunk| usize::from(ends(chunk))).sum()
}

/// Appends a varint for each item.
#[inline]
pub fn put_varints<T: Copy>(out: &mut Vec<u8>, items: &[T], to_wire: impl Fn(T) -> u64) {
    let put_each =
        |out: &mut _, items: &[T]| items.iter().for_each(|&item| put_varint(out, to_wire(item)));
    if items.len() < FEW {
        return put_each(out, items);
    }
    let (mut numbers, mut bytes) = ([0; BLOCK], [0; size_of::<Bytes>()]);
    for block in items.chunks(BLOCK) {
        if block.iter().fold(0, |all, &item| all | to_wire(item)) >= LONG {
            put_each(out, block);
            continue;
        }
        numbers.iter_mut().zip(block).for_each(|(number, &item)| *number = to_wire(item) as u16);
        let len = pack(&numbers[..block.len()], &mut bytes);
        out.extend_from_slice(&bytes[..len]);
    }
}

/// Reads all the bytes as the `count` varints that end in them.
#[inline]
pub fn take_varints<T: Copy + Default>(
    mut bytes: &[u8],
    count: usize,
    from_wire: impl Fn(u64) -> Option<T>,
) -> Option<Vec<T>> {
    let mut items = Vec::with_capacity(count);
    let take_each = |items: &mut Vec<T>, mut bytes: &[u8]| {
        while !bytes.is_empty() {
            items.push(from_wire(take_varint(&mut bytes)?)?);
        }
        Some(())
    };
    if count < FEW {
        return take_each(&mut items, bytes).map(|()| items);
    }
    let mut numbers: Numbers = [0; _];
    while !bytes.is_empty() {
        let last = bytes[..bytes.len().min(BLOCK)].iter().rposition(|&byte| byte < 0x80)?;
        let block = bytes.split_off(..=last)?;
        let Some(len) = unpack(block, &mut numbers) else {
            take_each(&mut items, block)?;
            continue;
        };
        let read = numbers[..len].iter().map(|&number| from_wire(number.into()));
        read.clone().fold(true, |all, item| all & item.is_some()).then_some(())?;
        items.extend(read.map(Option::unwrap_or_default));
    }
    Some(items)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn short() -> impl Strategy<Value = u16> {
        prop_oneof![0..128u16, 0..LONG as u16]
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn blocks_equal_one_varint_at_a_time(
            mut numbers in prop::collection::vec(short().prop_map(u64::from), 0..700),
            (place, long) in (0..1400usize, any::<u64>()),
        ) {
            numbers.get_mut(place).into_iter().for_each(|number| *number = long >> (long % 50));
            let (mut together, mut apart) = (Vec::new(), Vec::new());
            put_varints(&mut together, &numbers, |number| number);
            numbers.iter().for_each(|&number| put_varint(&mut apart, number));
            prop_assert_eq!(&together, &apart);
            prop_assert_eq!(take_varints(&apart, count_varints(&apart), Some), Some(numbers));
        }

        #[test]
        fn the_portable_path_packs_like_this_machines(numbers in prop::collection::vec(short(), 0..=BLOCK)) {
            let (mut ours, mut plain) = ([0; size_of::<Bytes>()], [0; size_of::<Bytes>()]);
            let lens = (pack(&numbers, &mut ours), portable::pack(&numbers, &mut plain));
            prop_assert_eq!(&ours[..lens.0], &plain[..lens.1]);
        }

        #[test]
        fn the_portable_path_unpacks_like_this_machines(
            mut bytes in prop::collection::vec(prop_oneof![30 => 0..128u8, 1 => 128..=255u8], 0..BLOCK),
        ) {
            bytes.push(1);
            let (mut ours, mut plain): (Numbers, Numbers) = ([0; _], [0; _]);
            let lens = (unpack(&bytes, &mut ours), portable::unpack(&bytes, &mut plain));
            prop_assert_eq!(lens.0.map(|len| &ours[..len]), lens.1.map(|len| &plain[..len]));
        }
    }

    #[test]
    fn a_cut_varint_and_an_overflow_are_refused() {
        let to_u8 = |number| u8::try_from(number).ok();
        for tail in [&[0x80][..], &[0x80, 2], &[0x80; 300]] {
            let bytes = [&[1; 40], tail].concat();
            assert_eq!(take_varints(&bytes, count_varints(&bytes), to_u8), None);
        }
    }
}
