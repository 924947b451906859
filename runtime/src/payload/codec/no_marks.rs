//! Stands in for marks.rs, since only a file reads marks.

pub(crate) type Marks = ();

pub(super) struct Pacer;

impl Pacer {
    pub(super) fn new(_: &mut impl super::Sink) -> Self {
        Self
    }

    pub(super) fn pass(&mut self, _: &mut impl super::Sink, _: usize) {}
}

pub(crate) fn shift(_: &mut Marks, _: usize, _: isize) {}

pub(super) fn reorder(_: &mut Marks, _: usize) {}
