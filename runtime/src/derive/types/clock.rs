//! `SystemTime`, which is a `timestamp`.

use std::time::SystemTime;

use savewright_model::Type;

use crate::Timestamp;
use crate::payload::codec::time::write_parts;
use crate::payload::codec::{Audit, Form, Registry, Sink, Value};

impl Value for SystemTime {
    fn describe(_: &mut Registry) -> Type {
        Type::Timestamp
    }

    fn write_body(&self, out: &mut impl Sink, _: Form) {
        let (seconds, nanos) = crate::payload::values::since_1970(*self);
        out.audit().expect(Timestamp::new(seconds, nanos).is_some());
        write_parts(seconds, nanos, out);
    }

    fn read_body(input: &mut &[u8], audit: &mut Audit, form: Form) -> Option<Self> {
        Timestamp::read_body(input, audit, form)?.to_system_time()
    }
}
