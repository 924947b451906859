//! `timestamp` and `duration`, as protobuf's messages of those names.

use std::time::Duration;

use savewright_model::{Type, Wire};

use super::{Audit, Form, Registry, Sink, Value, field};
use crate::Timestamp;

const INT: Form = Form { wire: Wire::Int, ..Form::PLAIN };

#[inline]
pub(crate) fn write_parts(seconds: i64, nanos: u32, out: &mut impl Sink) {
    field::write(1, &seconds, INT, out);
    field::write(2, &nanos, INT, out);
}

#[inline]
fn read_parts(input: &mut &[u8], audit: &mut Audit) -> Option<(i64, u32)> {
    let parts = (field::read(1, INT, input, audit)?, field::read(2, INT, input, audit)?);
    (parts.1 < 1_000_000_000).then_some(parts)
}

impl Value for Timestamp {
    fn describe(_: &mut Registry) -> Type {
        Type::Timestamp
    }

    #[inline]
    fn write_body(&self, out: &mut impl Sink, _: Form) {
        write_parts(self.seconds(), self.nanos(), out);
    }

    #[inline]
    fn read_body(input: &mut &[u8], audit: &mut Audit, _: Form) -> Option<Self> {
        let (seconds, nanos) = read_parts(input, audit)?;
        Self::new(seconds, nanos)
    }
}

impl Value for Duration {
    fn describe(_: &mut Registry) -> Type {
        Type::Duration
    }

    #[inline]
    fn write_body(&self, out: &mut impl Sink, _: Form) {
        // One that is too long comes out negative, which the transcoder refuses.
        let seconds = self.as_secs() as i64;
        out.audit().expect(seconds >= 0);
        write_parts(seconds, self.subsec_nanos(), out);
    }

    #[inline]
    fn read_body(input: &mut &[u8], audit: &mut Audit, _: Form) -> Option<Self> {
        let (seconds, nanos) = read_parts(input, audit)?;
        Some(Self::new(seconds.try_into().ok()?, nanos))
    }
}
