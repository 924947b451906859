//! Keeps a save within the limits while its steps add to it.
//!
//! A step first weighs the old value, so it allocates nothing for a result that is sure to be too
//! large. The same figures bound the result from above, so only a save near a limit is measured.

use super::{Context, MigrationError};
use crate::payload::transcoder::too_much_memory;

/// What a step adds to a value.
#[derive(Debug, Default)]
pub struct Growth {
    memory: u64,
    /// At most this many bytes of payload.
    size: u64,
}

impl Growth {
    /// Counts one record or number. A step has no constant above 2^32, so the sums stay exact.
    #[inline]
    pub fn add(&mut self, memory: u64, size: u64) {
        self.memory = self.memory.wrapping_add(memory);
        self.size = self.size.wrapping_add(size);
    }

    /// Counts values on the heap that change their type.
    #[inline]
    pub fn resize<Old, New>(&mut self, count: usize) {
        let each = size_of::<New>().saturating_sub(size_of::<Old>());
        self.add((each as u64).saturating_mul(count as u64), 0);
    }

    /// Fails unless the step's result can fit the memory limit. `frees` says that the step may also
    /// throw data away.
    pub fn reserve(self, context: &mut Context, frees: bool) -> Result<(), MigrationError> {
        let extent = &mut context.extent;
        let kept = if frees { 0 } else { extent.least_memory };
        extent.least_memory = kept.saturating_add(self.memory);
        extent.raise(self.memory, self.size);
        extent.may_be_deeper = true;
        if extent.least_memory > context.limits.memory as u64 {
            return Err(MigrationError::of_result(&too_much_memory(&context.limits)));
        }
        Ok(())
    }

    /// Gives up the upper bounds, for a step whose rules have effects that weighing does not follow.
    pub fn lose_count(context: &mut Context) {
        context.extent.raise(u64::MAX, u64::MAX);
    }
}

/// What is known of how large a value is.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Extent {
    pub(crate) least_memory: u64,
    pub(crate) most_memory: u64,
    /// The most bytes that its payload takes.
    pub(crate) most_size: u64,
    /// Whether it may nest deeper than when it was read.
    pub(crate) may_be_deeper: bool,
}

impl Extent {
    /// Raises the upper bounds.
    pub(super) fn raise(&mut self, memory: u64, size: u64) {
        self.most_memory = self.most_memory.saturating_add(memory);
        self.most_size = self.most_size.saturating_add(size);
    }
}
