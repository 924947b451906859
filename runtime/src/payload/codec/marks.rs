//! Places between the elements of long lists and maps, at which a writer notes how its audit stands.
//! What lies between two marks with no finding need not go through the transcoder.

use super::{Audit, Sink};

/// The least distance between two marks of one list. Unit tests want many in a small value.
pub(crate) const MARK_DISTANCE: usize = if cfg!(test) { 64 } else { 4096 };

pub(crate) type Marks = Vec<Mark>;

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
pub(super) struct Pacer {
    list: usize,
    due: usize,
}

impl Pacer {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn new(out: &mut impl Sink) -> Self {
        let start = out.position();
        Self { list: start, due: start + MARK_DISTANCE }
    }

    /// Comes after each element.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn pass(&mut self, out: &mut impl Sink, left: usize) {
        let at = out.position();
        if at >= self.due {
            out.audit().mark(self.list, at, left);
            self.due = at + MARK_DISTANCE;
        }
    }
}

impl Audit {
    #[cold]
    fn mark(&mut self, list: usize, at: usize, left: usize) {
        for each in self.links.others.iter_mut().chain([&mut self.links.last]) {
            let counts = [each.keys.len(), each.refs.len()];
            if counts != each.counts.last().map_or([0, 0], |last| last.1) {
                each.counts.push((self.marks.len(), counts));
            }
        }
        self.marks.push(Mark { list: Some(list), at, left, doubts: self.doubts });
    }
}

/// Returns the marks inside the message or the list that starts at `start`, and has just ended.
fn after(marks: &mut Marks, start: usize) -> impl Iterator<Item = &mut Mark> {
    marks.iter_mut().rev().take_while(move |mark| mark.at > start)
}

/// Notes that its contents have moved.
#[inline(never)]
pub(crate) fn shift(marks: &mut Marks, start: usize, by: isize) {
    after(marks, start).for_each(|mark| mark.at = mark.at.wrapping_add_signed(by));
}

/// Notes that its records have been reordered.
pub(super) fn reorder(marks: &mut Marks, start: usize) {
    after(marks, start).for_each(|mark| mark.list = None);
}
