//! Runs of numbers in one record.

use savewright_model::Wire;

use super::integer::Integer;
use super::{Audit, Form, Sink, Value, array};
use crate::payload::wire;
use crate::payload::wire::WireType;

#[inline]
pub fn write_each<'a, M, T: Value<M>>(
    items: impl IntoIterator<Item = &'a T>,
    tag: u64,
    out: &mut impl Sink,
    form: Form,
) {
    let items = items.into_iter();
    out.record(tag, items.size_hint().0, |out| items.for_each(|item| item.write(0, out, form)));
}

#[inline]
pub fn read_each<M, T: Value<M>>(mut body: &[u8], audit: &mut Audit, form: Form) -> Option<Vec<T>> {
    let count = count(body, T::wire_type(form));
    audit.allocate::<T>(count)?;
    let mut items = Vec::with_capacity(count);
    while !body.is_empty() {
        items.push(T::read(&mut body, audit, form)?);
    }
    Some(items)
}

#[inline]
pub fn read_each_of_array<M, T: Value<M>, const N: usize>(
    mut body: &[u8],
    audit: &mut Audit,
    form: Form,
) -> Option<[T; N]> {
    let items = array::try_from_fn(|| T::read(&mut body, audit, form))?;
    body.is_empty().then_some(items)
}

/// Returns how many numbers the record holds, if it is whole.
pub(crate) fn count(body: &[u8], wire_type: WireType) -> usize {
    wire_type.width().map_or_else(|| wire::count_varints(body), |width| body.len() / width)
}

pub(super) fn write_integers<T: Integer>(items: &[T], tag: u64, out: &mut impl Sink, form: Form) {
    if form.wire == Wire::Fixed {
        return write_each(items, tag, out, Form { wire: Wire::Fixed, ..Form::PLAIN });
    }
    out.record(tag, items.len(), |out| match (out.bytes(), form.wire) {
        (None, _) => {}
        (Some(out), Wire::Plain) => wire::put_varints(out, items, |item| item.to_wire(Wire::Plain)),
        (Some(out), _) => wire::put_varints(out, items, |item| item.to_wire(Wire::Int)),
    });
}

pub(super) fn read_integers<T: Integer>(
    body: &[u8],
    audit: &mut Audit,
    form: Form,
) -> Option<Vec<T>> {
    if form.wire == Wire::Fixed {
        return read_each(body, audit, Form { wire: Wire::Fixed, ..Form::PLAIN });
    }
    let count = wire::count_varints(body);
    audit.allocate::<T>(count)?;
    match form.wire {
        Wire::Plain => wire::take_varints(body, count, |number| T::from_wire(number, Wire::Plain)),
        _ => wire::take_varints(body, count, |number| T::from_wire(number, Wire::Int)),
    }
}
