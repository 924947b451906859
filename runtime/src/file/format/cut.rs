//! Cuts entries into blocks.

use super::corrupt;
use super::entry::flag;
use crate::Error;
use crate::payload::wire::Records;

/// Four times LZ4's window, so cutting costs little in size, and damage loses little.
pub(super) const BLOCK_LEN: usize = 256 << 10;

/// A block before it is compressed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece<'a> {
    pub(super) flags: u16,
    pub(super) full: &'a [u8],
}

/// Cuts any bytes into blocks. An empty entry has one.
pub(super) fn entry(bytes: &[u8]) -> impl Iterator<Item = Piece<'_>> {
    let (first, rest) = bytes.split_at(bytes.len().min(BLOCK_LEN));
    let rest = rest.chunks(BLOCK_LEN).map(|full| Piece { flags: flag::CONTINUES, full });
    std::iter::once(Piece { flags: 0, full: first }).chain(rest)
}

/// Cuts a section into blocks. Only a record that is longer than a block is cut in the middle.
pub(super) fn section(records: &[u8], is_summary: bool) -> Result<Vec<Piece<'_>>, Error> {
    let mut pieces: Vec<Piece<'_>> = Vec::new();
    let mut push = |run| {
        let mut own = if is_summary { flag::SUMMARY } else { 0 };
        if !pieces.is_empty() {
            own |= flag::CONTINUES;
        }
        pieces.extend(entry(run).map(|piece| {
            let start = if piece.flags == 0 { flag::AT_RECORD } else { 0 };
            Piece { flags: piece.flags | own | start, ..piece }
        }));
    };
    let mut run = 0..0;
    for record in Records::new(records) {
        let len = record.map_err(corrupt)?.raw.len();
        if !run.is_empty() && run.len() + len > BLOCK_LEN {
            push(&records[run.clone()]);
            run.start = run.end;
        }
        run.end += len;
    }
    push(&records[run]);
    Ok(pieces)
}
