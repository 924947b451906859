//! Reads many small blocks in turn, with one request to the storage for each few hundred.

use std::borrow::Cow;
use std::ptr;

use super::Reader;
use super::read::check_block;
use crate::Error;

/// A block of this size is worth a request of its own.
pub(super) const SMALL_LEN: u64 = 2 << 10;
const WINDOW_LEN: u64 = 32 << 10;

/// It serves one pass, so a later pass sees damage that came in between.
#[derive(Default)]
pub(super) struct ReadAhead<'r> {
    /// One for each file.
    windows: Vec<Window<'r>>,
}

struct Window<'r> {
    reader: &'r Reader<'r>,
    offset: u64,
    bytes: Cow<'r, [u8]>,
}

impl<'r> ReadAhead<'r> {
    /// Works like [`Reader::stored`].
    pub(super) fn stored(
        &mut self,
        reader: &'r Reader<'r>,
        index: usize,
    ) -> Result<Cow<'_, [u8]>, Error> {
        let block = reader.table.block(index);
        if block.stored_len >= SMALL_LEN {
            return reader.stored(index);
        }
        let known = self.windows.iter().position(|window| ptr::eq(window.reader, reader));
        let at = known.unwrap_or_else(|| {
            self.windows.push(Window { reader, offset: 0, bytes: Cow::Borrowed(&[]) });
            self.windows.len() - 1
        });
        let window = &mut self.windows[at];
        let end = block.offset.saturating_add(block.stored_len);
        if block.offset < window.offset || end > window.offset + window.bytes.len() as u64 {
            let len =
                reader.size().saturating_sub(block.offset).clamp(block.stored_len, WINDOW_LEN);
            (window.offset, window.bytes) = (block.offset, reader.source.part(block.offset, len)?);
        }
        let stored = &window.bytes[(block.offset - window.offset) as usize..];
        let stored = &stored[..block.stored_len as usize];
        check_block(index, block, stored, reader.signature.as_ref()).map(|()| stored.into())
    }
}
