//! Gathers each field's records, wherever in a message they lie.

use std::ops::Range;

use super::Walk;
use crate::Error;
use crate::payload::path::Segment;
use crate::payload::transcoder::{Message, Style, corrupt, too_much_memory, wrong_wire};
use crate::payload::wire::{Record, Records, WireType, take_varint};

/// Neighbouring records with one ID.
#[derive(Clone, Copy)]
pub(super) struct Run<'a> {
    pub(super) id: u32,
    records: &'a [u8],
}

/// The records of one field.
#[derive(Clone, Default)]
pub(super) struct Source<'a> {
    records: &'a [u8],
    /// The runs that follow them.
    more: Range<usize>,
}

impl<'a> Source<'a> {
    #[inline]
    pub(super) fn of(records: &'a [u8]) -> Self {
        Self { records, more: 0..0 }
    }

    #[inline]
    pub(super) fn of_runs(runs: &[Run<'a>], which: Range<usize>) -> Self {
        Self { records: runs[which.start].records, more: which.start + 1..which.end }
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.records.is_empty() && self.more.is_empty()
    }
}

impl<'a> Walk<'a> {
    /// Adds the runs of one part of a message.
    #[inline]
    pub(super) fn split(&mut self, message: &Message, part: &'a [u8]) -> Result<(), Error> {
        let mut records = Records::new(part);
        let (mut run, mut last_id) = (part, 0);
        loop {
            let before = records.rest();
            let id = match records.next() {
                None => return Ok(()),
                Some(Ok(record)) => record.id,
                Some(Err(broken)) => {
                    return self.cut_off(message, last_id, blame(message, before, corrupt(broken)));
                }
            };
            if id == last_id {
                self.runs.pop();
            } else if self.runs.len() > self.limits.memory / (2 * size_of::<Run<'_>>()) + 1024 {
                return Err(too_much_memory(self.limits));
            } else {
                (run, last_id) = (before, id);
            }
            self.runs.push(Run { id, records: &run[..run.len() - records.rest().len()] });
        }
    }

    #[inline]
    pub(super) fn next(&mut self, source: &mut Source<'a>) -> Option<Record<'a>> {
        if source.records.is_empty() {
            source.records = self.runs[source.more.next()?].records;
        }
        let mut records = Records::new(source.records);
        let record = records.next()?.ok()?;
        source.records = records.rest();
        self.point_at(record.raw);
        Some(record)
    }

    /// Makes `bytes` the place of the next error, unless they are a default's.
    #[inline]
    pub(super) fn point_at(&mut self, bytes: &[u8]) {
        let offset = bytes.as_ptr().addr().wrapping_sub(self.input.as_ptr().addr());
        if offset < self.input.len() {
            self.offset = offset;
        }
    }

    /// Returns the value of the next record, which must have this wire type.
    #[inline]
    pub(super) fn next_of(
        &mut self,
        source: &mut Source<'a>,
        wire: WireType,
    ) -> Result<Option<&'a [u8]>, Error> {
        match self.next(source) {
            Some(record) if record.wire != wire => Err(wrong_wire(record.wire, wire)),
            record => Ok(record.map(|record| record.value)),
        }
    }

    /// Returns the value of the last record, which wins.
    #[inline]
    pub(super) fn last(
        &mut self,
        mut source: Source<'a>,
        wire: WireType,
    ) -> Result<Option<&'a [u8]>, Error> {
        let mut last = None;
        while let Some(value) = self.next_of(&mut source, wire)? {
            last = Some(value);
        }
        Ok(last)
    }
}

/// Names the field that a broken record claims to be.
#[cold]
fn blame(message: &Message, mut record: &[u8], mut error: Error) -> Error {
    let id = take_varint(&mut record).and_then(|tag| u32::try_from(tag >> 3).ok());
    if let Some(spec) = id.and_then(|id| message.field(id))
        && matches!(message.style, Style::Struct | Style::Tuple)
    {
        error.path_mut().prepend(Segment::name(&spec.name));
    }
    error
}
