//! Places between the elements of long lists and maps, at which a writer notes how its audit stands.
//! What lies between two marks with no finding need not go through the transcoder.

use super::Sink;

/// The least distance between two marks of one list. Unit tests want many in a small value.
pub(crate) const MARK_DISTANCE: usize = if cfg!(test) { 64 } else { 4096 };

#[derive(Debug)]
pub(crate) struct Mark {
    /// What all marks of one list have in common. `None` once its records have been reordered.
    pub(crate) list: Option<usize>,
    /// Where in the buffer the next element starts.
    pub(crate) at: usize,
    /// How many elements follow.
    pub(crate) left: usize,
    /// How many doubts the audit had so far.
    pub(crate) doubts: usize,
}

/// Sets the marks of one list.
pub(super) struct Marker {
    list: usize,
    due: usize,
}

impl Marker {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn new(out: &mut impl Sink) -> Self {
        let start = out.position();
        Self { list: start, due: start + MARK_DISTANCE }
    }

    /// Comes after each element.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn pass(&mut self, out: &mut impl Sink, left: usize) {
        let at = out.position();
        if cfg!(feature = "file") && at >= self.due {
            out.audit().mark(self.list, at, left);
            self.due = at + MARK_DISTANCE;
        }
    }
}
