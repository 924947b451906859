//! Where a [`Value`](super::Value) writes to.

use super::integer::put_number;
use super::{Audit, Form, Value, marks};
use crate::Limits;
use crate::payload::wire;
use crate::payload::wire::{Window, WireType};

/// A `Writer`, or an [`Audit`] alone, which checks a value and keeps no bytes.
pub trait Sink: Sized {
    /// Returns the checks so far.
    fn audit(&mut self) -> &mut Audit;

    /// Returns the bytes so far, if they are kept.
    fn bytes(&mut self) -> Option<&mut Vec<u8>>;

    /// Returns how many bytes are kept so far.
    #[inline]
    fn position(&mut self) -> usize {
        self.bytes().map_or(0, |bytes| bytes.len())
    }

    /// Writes a tag and a number.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn number(&mut self, tag: u64, number: u64, wire_type: WireType) {
        if let Some(out) = self.bytes() {
            put_number(out, tag, number, wire_type);
        }
    }

    /// Writes a record whose length is known only afterwards, and is likely near `guess`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn record(&mut self, tag: u64, guess: usize, contents: impl FnOnce(&mut Self)) {
        let pending = begin_record(self.bytes(), tag, guess);
        contents(self);
        if let (Some(out), Some(pending)) = (self.bytes(), pending)
            && let Some(moved) = wire::end_len(out, pending)
        {
            marks::shift(&mut self.audit().marks, pending.start, moved);
        }
    }

    /// Writes a nested message. One that is too deep stays empty, which is enough for the
    /// transcoder to name it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn message(&mut self, tag: u64, guess: usize, fields: impl FnOnce(&mut Self)) {
        self.record(
            tag,
            guess,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |out| match out.audit().enter() {
                Some(()) => {
                    fields(out);
                    out.audit().leave();
                }
                None => out.audit().cut_off(),
            },
        );
    }

    /// Writes a message that [is flat](Value::IS_FLAT).
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn flat<M>(&mut self, tag: u64, value: &impl Value<M>) {
        self.message(tag, 0, |out| value.write_body(out, Form::PLAIN));
    }
}

/// Starts a nested message. It is not generic, so that a debug build has one copy.
#[cfg_attr(not(debug_assertions), inline(always))]
fn begin_record(out: Option<&mut Vec<u8>>, tag: u64, guess: usize) -> Option<wire::Pending> {
    Some(wire::begin_record(out?, tag, guess))
}

/// Appends to a buffer.
#[derive(Debug)]
pub struct Writer {
    out: Vec<u8>,
    audit: Audit,
}

impl Writer {
    #[inline]
    pub(crate) fn new(out: Vec<u8>, limits: &Limits) -> Self {
        Self { out, audit: Audit::new(limits) }
    }

    #[inline]
    pub(crate) fn take_bytes(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.out)
    }
}

impl Sink for Writer {
    #[inline]
    fn audit(&mut self) -> &mut Audit {
        &mut self.audit
    }

    #[inline]
    fn bytes(&mut self) -> Option<&mut Vec<u8>> {
        Some(&mut self.out)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn flat<M>(&mut self, tag: u64, value: &impl Value<M>) {
        let audit = &mut self.audit;
        audit.expect(audit.has_depth(1));
        wire::put_short_record(
            &mut self.out,
            wire::tag_word(tag),
            #[cfg_attr(not(debug_assertions), inline(always))]
            |window| value.write_body(&mut Flat { window, audit }, Form::PLAIN),
        );
    }
}

/// Takes the fields of a flat message.
struct Flat<'a, 'b> {
    window: &'a mut Window<'b>,
    audit: &'a mut Audit,
}

impl Sink for Flat<'_, '_> {
    #[inline]
    fn audit(&mut self) -> &mut Audit {
        self.audit
    }

    fn bytes(&mut self) -> Option<&mut Vec<u8>> {
        unreachable!("a flat message holds only numbers")
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn number(&mut self, tag: u64, number: u64, wire_type: WireType) {
        put_number(self.window, tag, number, wire_type);
    }
}

impl Sink for Audit {
    #[inline]
    fn audit(&mut self) -> &mut Audit {
        self
    }

    #[inline]
    fn bytes(&mut self) -> Option<&mut Vec<u8>> {
        None
    }
}
