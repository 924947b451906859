//! The container's limits. The reader and the writer both ask here, so what saves, loads.

use crate::{Error, ErrorKind, Limits};

/// A decoded schema is many times the size of its descriptor. 1,000 types take about 200 KB.
const MAX_DESCRIPTOR_LEN: u64 = 8 << 20;
/// The blocks that a file may always have.
const MIN_BLOCK_LIMIT: usize = 1 << 20;
/// More than a reader spends to keep track of one block.
const MEMORY_PER_BLOCK: usize = 512;

pub(super) fn check_file_size(len: u64, limits: &Limits) -> Result<(), Error> {
    check("the save's size in bytes", len, limits.file_size as u64, "raise `Limits::file_size`")
}

/// Checks the sum of these uncompressed lengths, and returns it.
pub(crate) fn check_full_size(
    lens: impl IntoIterator<Item = u64>,
    limits: &Limits,
) -> Result<usize, Error> {
    let len = lens.into_iter().fold(0, u64::saturating_add);
    let limit = limits.file_size.min(isize::MAX as usize) as u64;
    check("the save's uncompressed size in bytes", len, limit, "raise `Limits::file_size`")?;
    Ok(len as usize)
}

pub(super) fn check_block_count(count: usize, limits: &Limits) -> Result<(), Error> {
    let limit = MIN_BLOCK_LIMIT.max(limits.memory / MEMORY_PER_BLOCK) as u64;
    check("the save's number of blocks", count as u64, limit, "raise `Limits::memory`")
}

pub(super) fn check_descriptor_size(len: u64) -> Result<(), Error> {
    check("the descriptor's size in bytes", len, MAX_DESCRIPTOR_LEN, "use several roots")
}

fn check(what: &str, found: u64, limit: u64, fix: &str) -> Result<(), Error> {
    if found <= limit {
        return Ok(());
    }
    let message = format!("{what} is {found}, past the limit of {limit}; if that is real, {fix}");
    Err(Error::new(ErrorKind::Limit, message))
}
