//! Cuts entries into blocks.

use super::entry::flag;

/// Four times LZ4's window, so cutting costs little in size, and damage loses little.
pub(super) const BLOCK_LEN: usize = 256 << 10;

/// A block before it is compressed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece<'a> {
    pub(super) flags: u16,
    pub(super) full: &'a [u8],
}

/// Cuts any bytes into blocks. An empty entry has one.
pub(super) fn entry(bytes: &[u8]) -> impl Iterator<Item = Piece<'_>> + Clone {
    let (first, rest) = bytes.split_at(bytes.len().min(BLOCK_LEN));
    let rest = rest.chunks(BLOCK_LEN).map(|full| Piece { flags: flag::CONTINUES, full });
    std::iter::once(Piece { flags: 0, full: first }).chain(rest)
}

/// Cuts a run of a section's records into blocks: one, unless it is a record longer than a block.
pub(super) fn run(
    records: &[u8],
    is_summary: bool,
    continues: bool,
) -> impl Iterator<Item = Piece<'_>> + Clone {
    let own =
        if is_summary { flag::SUMMARY } else { 0 } | if continues { flag::CONTINUES } else { 0 };
    entry(records).map(move |piece| {
        let start = if piece.flags == 0 { flag::AT_RECORD } else { 0 };
        Piece { flags: piece.flags | own | start, ..piece }
    })
}
