//! Describes an entry by the records that it shares with its earlier self.
//!
//! Equal values have equal bytes, so this needs no schema: a keyed record that did not change is
//! copied from wherever it stood, one that changed is spelled out, and one that went is not copied.

use std::collections::HashMap;
use std::ops::Range;

use super::{Key, bounds, corrupt};
use crate::payload::wire::{Records, WireType, put_varint, take_varint};
use crate::{Error, Limits};

/// A longer record is compared by its own records, or else in pieces of this length.
const MAX_PIECE_LEN: usize = 256;
/// A shorter piece is not worth a copy of its own, and is likely to match by chance.
const MIN_COPY_LEN: usize = 10;
const MAX_DEPTH: usize = 8;

/// Makes the patch from `old` to `new`, if it is under half the size of `new`.
pub(super) fn make(old: &[u8], new: &[u8]) -> Option<Vec<u8>> {
    let mut places = HashMap::new();
    each_piece(old, 0..old.len(), 0, &mut |piece| {
        if piece.len() >= MIN_COPY_LEN {
            places.entry(&old[piece.clone()]).or_insert(piece.start);
        }
    });
    let mut patch = Vec::new();
    put_varint(&mut patch, new.len() as u64);
    patch.extend(crc32fast::hash(new).to_le_bytes());
    // What waits to be written: a copy, then new bytes.
    let (mut copy, mut fresh) = (0..0, 0..0);
    each_piece(new, 0..new.len(), 0, &mut |piece| {
        let bytes = &new[piece.clone()];
        let in_step = copy.end + fresh.len();
        let is_in_step = old.get(in_step..).is_some_and(|rest| rest.starts_with(bytes));
        let place = match is_in_step {
            true if fresh.is_empty() || bytes.len() >= MIN_COPY_LEN => Some(in_step),
            _ => places.get(bytes).copied(),
        };
        match place {
            None => return fresh.end = piece.end,
            Some(start) if fresh.is_empty() && start == copy.end => copy.end += bytes.len(),
            Some(start) => {
                put_step(&mut patch, &copy, &new[fresh.clone()]);
                copy = start..start + bytes.len();
            }
        }
        fresh = piece.end..piece.end;
    });
    put_step(&mut patch, &copy, &new[fresh]);
    (patch.len() < new.len() / 2).then_some(patch)
}

fn put_step(patch: &mut Vec<u8>, copy: &Range<usize>, fresh: &[u8]) {
    for number in [copy.start, copy.len(), fresh.len()] {
        put_varint(patch, number as u64);
    }
    patch.extend_from_slice(fresh);
}

/// Visits pieces that cover `bytes[place]`, in order.
fn each_piece(
    bytes: &[u8],
    place: Range<usize>,
    depth: usize,
    visit: &mut impl FnMut(Range<usize>),
) {
    let message = &bytes[place.clone()];
    if depth > MAX_DEPTH || Records::new(message).any(|record| record.is_err()) {
        let starts = place.clone().step_by(MAX_PIECE_LEN);
        return starts.for_each(|start| visit(start..place.end.min(start + MAX_PIECE_LEN)));
    }
    let mut start = place.start;
    for record in Records::new(message).flatten() {
        let end = start + record.raw.len();
        if record.wire == WireType::Len && record.raw.len() > MAX_PIECE_LEN {
            visit(start..end - record.value.len());
            each_piece(bytes, end - record.value.len()..end, depth + 1, visit);
        } else {
            visit(start..end);
        }
        start = end;
    }
}

/// Returns what a patch makes of the entry `key`, if that is within the limits.
pub(super) fn patched(
    key: Key<'_>,
    old: &[u8],
    patch: &[u8],
    limits: &Limits,
) -> Result<Vec<u8>, Error> {
    bounds::check_full_size(take_varint(&mut { patch }), limits)?;
    apply(old, patch).ok_or_else(|| corrupt(format_args!("the patch of {key} does not fit")))
}

/// Applies a patch, or gives `None` if it is broken or is not for `old`.
fn apply(old: &[u8], mut patch: &[u8]) -> Option<Vec<u8>> {
    let number = |patch: &mut &[u8]| usize::try_from(take_varint(patch)?).ok();
    let (len, checksum) = (number(&mut patch)?, patch.split_off(..4)?);
    let mut new = Vec::with_capacity(len);
    while !patch.is_empty() {
        let (start, copied, fresh) =
            (number(&mut patch)?, number(&mut patch)?, number(&mut patch)?);
        for bytes in [old.get(start..)?.get(..copied)?, patch.split_off(..fresh)?] {
            (bytes.len() <= len - new.len()).then(|| new.extend_from_slice(bytes))?;
        }
    }
    (new.len() == len && crc32fast::hash(&new).to_le_bytes() == checksum).then_some(new)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::payload::wire::put_delimited;

    fn message(records: impl IntoIterator<Item = Vec<u8>>) -> Vec<u8> {
        let mut out = Vec::new();
        for record in records {
            put_delimited(&mut out, 1, &record);
        }
        out
    }

    /// Returns a map entry whose value holds a list.
    fn region(ids: impl Iterator<Item = u32>) -> Vec<u8> {
        message([message([message(ids.map(|id| format!("entity number {id}").into()))])])
    }

    #[test]
    fn patch_holds_little_more_than_the_records_that_changed() {
        let old = region(0..1000);
        let new = region((500..1000).chain([7777]).chain(0..500).filter(|id| *id != 20));
        let patch = make(&old, &new).unwrap();
        assert!(patch.len() < 80, "{}", patch.len());
        assert_eq!(apply(&old, &patch).unwrap(), new);
        assert_eq!(make(&old, &region(1000..2000)), None);
    }

    #[test]
    fn broken_patch_or_another_base_gives_nothing() {
        let (old, new) = (region(0..50), region(1..51));
        let patch = make(&old, &new).unwrap();
        assert_eq!(apply(&region(2..52), &patch), None);
        for index in 0..patch.len() {
            let mut flipped = patch.clone();
            flipped[index] ^= 1;
            assert!(apply(&old, &flipped).is_none_or(|made| made == new), "byte {index}");
            assert_eq!(apply(&old, &patch[..index]), None);
        }
    }
}
