//! The table of a binary save: one record for each block of each entry.

use std::ops::Range;

use super::compress::Codec;
use super::entry::{EntryKind, Key, flag};
use super::header::FIXED_LEN;
use super::source::Fields;
use super::{bounds, corrupt, too_new};
use crate::{Error, ErrorKind, Limits};

/// The record size and the number of records.
const HEAD_LEN: usize = 8;
const RECORD_LEN: usize = 44;

/// All that a record says about its block but where it lies. The block's checksum covers it, so
/// salvage can trust a record of a damaged table.
#[derive(Clone, Copy, Debug)]
pub(super) struct Label<'a> {
    pub(super) key: Key<'a>,
    pub(super) flags: u16,
    pub(super) codec: Codec,
    pub(super) full_len: u64,
}

impl Label<'_> {
    fn to_bytes(self) -> [u8; 20] {
        let mut bytes = [0; 20];
        bytes[..2].copy_from_slice(&self.key.kind.0.to_le_bytes());
        bytes[2..4].copy_from_slice(&self.flags.to_le_bytes());
        bytes[4..8].copy_from_slice(&self.key.id.to_le_bytes());
        bytes[8..10].copy_from_slice(&self.codec.0.to_le_bytes());
        bytes[10..12].copy_from_slice(&(self.key.name.len() as u16).to_le_bytes());
        bytes[12..].copy_from_slice(&self.full_len.to_le_bytes());
        bytes
    }

    pub(super) fn check_known(self) -> Result<(), Error> {
        let Self { key, flags, .. } = self;
        if !key.kind.is_known() && key.kind.is_critical() {
            return Err(too_new(key));
        }
        if flags & flag::UNKNOWN_CRITICAL != 0 {
            return Err(too_new(format_args!("the flags {flags:#06x} on {key}")));
        }
        Ok(())
    }

    pub(super) fn checksum(self, stored: &[u8]) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        [&self.to_bytes()[..], self.key.name, stored].iter().for_each(|part| hasher.update(part));
        hasher.finalize()
    }
}

/// One record.
#[derive(Clone, Copy, Debug)]
pub(super) struct Block<'a> {
    pub(super) label: Label<'a>,
    pub(super) stored_len: u64,
    pub(super) offset: u64,
    pub(super) checksum: u32,
}

/// Returns the size of the table of blocks with these keys.
pub(super) fn encoded_len<'a>(mut keys: impl Iterator<Item = Key<'a>>) -> Result<u64, Error> {
    let len = keys.try_fold(HEAD_LEN as u32, |len, key| {
        len.checked_add(RECORD_LEN as u32 + u32::from(u16::try_from(key.name.len()).ok()?))
    });
    let message = "an entry's name is too long: the limit is 65,535 bytes, and 4 GiB for them all";
    len.map(u64::from).ok_or_else(|| Error::new(ErrorKind::Limit, message))
}

/// Encodes the table. The blocks must have passed [`encoded_len`].
pub(super) fn encode(blocks: &[Block<'_>]) -> Vec<u8> {
    let mut table = Vec::with_capacity(HEAD_LEN + blocks.len() * RECORD_LEN);
    let mut names = Vec::new();
    table.extend((RECORD_LEN as u32).to_le_bytes());
    table.extend((blocks.len() as u32).to_le_bytes());
    for block in blocks {
        table.extend(block.label.to_bytes());
        table.extend(block.stored_len.to_le_bytes());
        table.extend(block.offset.to_le_bytes());
        table.extend((names.len() as u32).to_le_bytes());
        table.extend(block.checksum.to_le_bytes());
        names.extend_from_slice(block.label.key.name);
    }
    table.extend(names);
    table
}

/// A table whose records all make sense to this build. They are decoded when asked for.
#[derive(Debug)]
pub(super) struct Table {
    pub(super) bytes: Vec<u8>,
    record_len: usize,
    /// How many blocks it lists.
    pub(super) count: usize,
}

impl Table {
    pub(super) fn new(bytes: Vec<u8>, limits: &Limits) -> Result<Self, Error> {
        let mut head = Fields(&bytes);
        let (record_len, count) = (head.u32() as usize, head.u32() as usize);
        let records_end = record_len.checked_mul(count).and_then(|len| len.checked_add(HEAD_LEN));
        if record_len < RECORD_LEN || records_end.is_none_or(|end| end > bytes.len()) {
            return Err(corrupt("its table is incomplete"));
        }
        bounds::check_block_count(count, limits)?;
        let table = Self { bytes, record_len, count };
        table.check_records()?;
        Ok(table)
    }

    /// Finds the table of a damaged file, whose header may still give its `offset`. No record is
    /// checked.
    pub(super) fn search(file: &[u8], offset: Option<u64>, limits: &Limits) -> Option<Self> {
        let field = |at: usize| Some(Fields(file.get(at..at.checked_add(8)?)?).u64());
        // The first block lies directly behind the table.
        let first_block = |start: usize| usize::try_from(field(start + HEAD_LEN + 28)?).ok();
        let declared = |start: usize| Some((field(start)? >> 32) as usize);
        let fits = |start: usize, count: usize, end: usize| {
            let name_len = |index| file.get(start + HEAD_LEN + index * RECORD_LEN + 10..);
            let names = (0..count).map(|index| Some(usize::from(Fields(name_len(index)?).u16())));
            names
                .sum::<Option<usize>>()
                .is_some_and(|names| start + HEAD_LEN + count * RECORD_LEN + names == end)
        };
        let start = match offset {
            Some(offset) => usize::try_from(offset).ok().filter(|start| *start < file.len())?,
            None => (FIXED_LEN..FIXED_LEN + 1024).find(|start| {
                file.get(*start..start + 4) == Some(&(RECORD_LEN as u32).to_le_bytes())
                    && declared(*start)
                        .zip(first_block(*start))
                        .is_some_and(|(count, end)| fits(*start, count, end))
            })?,
        };
        // If the count is what is damaged, the blocks still lie one behind the other.
        let record = |index: usize| start + HEAD_LEN + index * RECORD_LEN;
        let follows = |index: &usize| {
            let end = || field(record(index - 1) + 20)?.checked_add(field(record(index - 1) + 28)?);
            field(record(*index) + 28).is_some_and(|offset| Some(offset) == end())
        };
        let chained = 1 + (1..).take_while(follows).count();
        let is_chained = first_block(start).is_some_and(|end| fits(start, chained, end));
        let count = if is_chained { chained } else { declared(start)? };
        bounds::check_block_count(count, limits).ok()?;
        let bytes = file.get(start..).filter(|_| record(count) <= file.len())?.to_vec();
        Some(Self { bytes, record_len: RECORD_LEN, count })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn block(&self, index: usize) -> Block<'_> {
        self.record(index).0
    }

    pub(super) fn blocks(&self) -> impl Iterator<Item = Block<'_>> {
        (0..self.count).map(|index| self.block(index))
    }

    #[inline]
    fn names(&self) -> &[u8] {
        &self.bytes[HEAD_LEN + self.count * self.record_len..]
    }

    /// Returns a block, and where among the names it says that its own lies.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn record(&self, index: usize) -> (Block<'_>, Range<usize>) {
        // With a length that is known, no field needs a check of its own.
        let mut fields = Fields(&self.bytes[HEAD_LEN + index * self.record_len..][..RECORD_LEN]);
        let (kind, flags, id) = (EntryKind(fields.u16()), fields.u16(), fields.u32());
        let (codec, name_len, full_len) = (Codec(fields.u16()), fields.u16(), fields.u64());
        let (stored_len, offset, name_start) = (fields.u64(), fields.u64(), fields.u32() as usize);
        let place = name_start..name_start.saturating_add(name_len.into());
        let key = Key { kind, id, name: self.names().get(place.clone()).unwrap_or_default() };
        let label = Label { key, flags, codec, full_len };
        (Block { label, stored_len, offset, checksum: fields.u32() }, place)
    }

    fn check_records(&self) -> Result<(), Error> {
        let mut names_end = 0;
        for index in 0..self.count {
            let (Block { label: Label { key, flags, .. }, .. }, name) = self.record(index);
            // Names that overlapped could make a small table cost any amount of work.
            if name.start != names_end || name.end > self.names().len() {
                return Err(corrupt("the names in its table are out of place"));
            }
            if !key.kind.is_known() || flags & (flag::UNKNOWN_CRITICAL | flag::CONTINUES) != 0 {
                self.check_label(index)?;
            }
            names_end = name.end;
        }
        Ok(())
    }

    /// It stands apart, since the loop over all records is several times faster with no key to keep.
    #[inline(never)]
    fn check_label(&self, index: usize) -> Result<(), Error> {
        let label = self.block(index).label;
        label.check_known()?;
        let previous = index.checked_sub(1).map(|index| self.block(index).label.key);
        if label.flags & flag::CONTINUES != 0 && previous != Some(label.key) {
            return Err(corrupt(format_args!("{} has lost its first block", label.key)));
        }
        Ok(())
    }
}
