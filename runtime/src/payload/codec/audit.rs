//! What the codec tracks on its way: limits, constraints, keys and refs.

use std::any::TypeId;

use super::links::Links;
use super::marks::Marks;
use super::{SortKey, Value};
use crate::Limits;

/// The state of one read or write.
#[derive(Debug, Default)]
pub struct Audit {
    depth_left: usize,
    memory_left: usize,
    out_of_memory: bool,
    pub(crate) too_deep: bool,
    /// How often it saw a reason for the transcoder to look.
    pub(super) doubts: usize,
    has_left_over: bool,
    pub(crate) is_of_older_version: bool,
    /// At most the bytes of the defaults that such a payload lacks, and that a writer would add.
    pub(crate) filled_in: usize,
    refusal: Option<Box<str>>,
    pub(crate) is_beyond_mending: bool,
    /// Whether a Rust type was written that does not take every value of its stored type.
    pub(crate) has_converted: bool,
    pub(crate) links: Links,
    pub(crate) marks: Marks,
}

impl Audit {
    /// Starts inside the payload's own message.
    #[inline]
    pub(crate) fn new(limits: &Limits) -> Self {
        Self {
            depth_left: limits.depth.saturating_sub(1),
            memory_left: limits.memory,
            doubts: usize::from(limits.depth == 0),
            ..Self::default()
        }
    }

    /// Notes a default that is not zero, with this many bytes of text.
    #[inline]
    pub(crate) fn fill_in(&mut self, len: usize) {
        // A tag, and a number or a length.
        self.filled_in = self.filled_in.saturating_add(16 + len);
    }

    /// Returns the memory that it has counted, where `limits` are those that it started with.
    pub(crate) fn memory(&self, limits: &Limits) -> usize {
        limits.memory - self.memory_left
    }

    /// Has the transcoder look at the bytes unless `fine`.
    #[inline]
    pub fn expect(&mut self, fine: bool) {
        if !fine {
            self.doubts += 1;
        }
    }

    /// Notes a fault of the Rust value, which the bytes cannot show.
    #[cold]
    pub fn refuse(&mut self, why: &str) {
        if !self.is_beyond_mending {
            (self.doubts, self.refusal) = (self.doubts + 1, Some(why.into()));
        }
    }

    pub(crate) fn refusal(&self) -> Option<&str> {
        // What is too deep is cut off, and may then look like its neighbour.
        self.refusal.as_deref().filter(|_| !self.too_deep)
    }

    /// Notes the `@key` of a `T`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn key<T: 'static>(&mut self, key: &SortKey<'_>) {
        self.links.add_key(TypeId::of::<T>(), key);
    }

    /// Notes a `ref<T>`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn reference<T: 'static>(&mut self, key: &SortKey<'_>) {
        self.links.add_ref(TypeId::of::<T>(), key);
    }

    /// Audits a wrapper that was just read. `None` if it went past the memory limit.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn wrapper<M, T: Value<M>>(&mut self, value: T) -> Option<T> {
        value.audit(self);
        (!self.out_of_memory).then_some(value)
    }

    /// Counts heap memory, before a reader allocates it. `None` past the limit.
    #[inline]
    pub(crate) fn allocate<T>(&mut self, count: usize) -> Option<()> {
        let left = self.memory_left.checked_sub(count.saturating_mul(size_of::<T>()));
        match left {
            Some(left) => self.memory_left = left,
            None => (self.memory_left, self.out_of_memory) = (0, true),
        }
        left.map(drop)
    }

    /// Goes into a nested message. `None` past the limit.
    #[inline]
    pub(crate) fn enter(&mut self) -> Option<()> {
        self.depth_left = self.depth_left.checked_sub(1)?;
        Some(())
    }

    /// Says whether this many more messages may nest here.
    #[inline]
    pub(crate) fn has_depth(&self, levels: usize) -> bool {
        self.depth_left >= levels
    }

    /// Notes that a writer could not [`Self::enter`].
    #[inline]
    pub(crate) fn cut_off(&mut self) {
        (self.doubts, self.too_deep) = (self.doubts + 1, true);
    }

    #[inline]
    pub(crate) fn leave(&mut self) {
        self.depth_left += 1;
    }

    /// Notes the bytes that a message's reader did not expect.
    #[inline]
    pub(crate) fn left_over(&mut self, bytes: &[u8]) {
        if !bytes.is_empty() {
            self.has_left_over = true;
        }
    }

    /// Says whether the value that was read holds all of its input, within the memory limit.
    #[inline]
    pub(crate) fn is_whole(&self) -> bool {
        !self.has_left_over && !self.out_of_memory
    }

    #[inline]
    pub(crate) fn is_out_of_memory(&self) -> bool {
        self.out_of_memory
    }

    /// Says whether every constraint holds and no key repeats; with `refs`, also whether every ref
    /// has a target.
    #[inline]
    pub(crate) fn is_clean(&mut self, refs: bool) -> bool {
        self.doubts == 0 && self.links.are_sound(refs)
    }
}
