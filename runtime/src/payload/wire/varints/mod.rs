//! Many varints at a time.
//!
//! Most packed numbers take one or two bytes, in no order that a branch predictor could learn. A
//! block that holds only such *short* varints is converted without branches; any other block goes
//! one varint at a time.

#[cfg(test)]
mod tests;

use super::blocks::{BLOCK, Bytes, Numbers};
use super::unchecked::{pack, unpack};
use super::{put_varint, take_varint};

/// Below this, setting a block up costs more than it saves.
const FEW: usize = 16;
/// The lowest number that is not short.
const LONG: u64 = 1 << 14;

/// Returns how many varints end in these bytes.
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
