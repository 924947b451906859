//! A field that declares a default. The fast codec needs to know only whether that is zero.

use super::{DefaultValue, Stored};
use crate::payload::codec::{Audit, Form, Sink, field};
use crate::payload::wire;

/// Leaves the field out where value and default are both zero.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn write_with_default<T: Stored>(
    id: u32,
    value: &T,
    form: Form,
    out: &mut impl Sink,
    default: DefaultValue,
) {
    if T::DEFAULT_KIND.is_collection(form) {
        field::write(id, value, form, out);
    } else if value.is_zero(form) && default.is_zero(&T::DEFAULT_KIND, form) {
        value.audit_zero(out.audit());
    } else {
        value.write_field(id, out, form);
    }
}

/// Reads what [`write_with_default`] wrote.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn read_with_default<T: Stored>(
    id: u32,
    form: Form,
    input: &mut &[u8],
    audit: &mut Audit,
    default: DefaultValue,
) -> Option<T> {
    if T::DEFAULT_KIND.is_collection(form) {
        return field::read(id, form, input, audit);
    }
    if wire::take_varint(&mut &**input).is_some_and(|tag| tag >> 3 == u64::from(id)) {
        return T::read_field(id, input, audit, form);
    }
    if default.is_zero(&T::DEFAULT_KIND, form) {
        T::read(&mut &[0; 8][..], audit, form)
    } else {
        None
    }
}
