//! `list<T>` and `bytes`.
//!
//! A condition starts with a constant of `T` where it can: then even a debug build compiles only the
//! branch that `T` takes.

use std::any::Any;
use std::mem::ManuallyDrop;

use savewright_model::{Range, Type};

use super::marks::Pacer;
use super::{Audit, Effort, Form, Registry, Sink, SortKey, Value, field, guess, packed};
use crate::payload::wire;
use crate::payload::wire::WireType;

#[inline]
pub(crate) fn is_packed<M, T: Value<M>>(form: Form) -> bool {
    T::wire_type(form) != WireType::Len
}

/// Writes the field of a collection that is not one slice.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn write_items<'a, M, T: Value<M>>(
    mut items: impl ExactSizeIterator<Item = &'a T>,
    id: u32,
    out: &mut impl Sink,
    form: Form,
) {
    let tag = wire::tag(id, WireType::Len);
    let count = items.len();
    out.audit().allocate::<T>(count);
    if T::IS_STRUCT || !is_packed::<M, T>(form) {
        let mut pacer = Pacer::new(out);
        while let Some(item) = items.next() {
            item.write(tag, out, form);
            pacer.pass(out, items.len());
        }
    } else if count > 0 {
        packed::write_each(items, tag, out, form);
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn read_items<M, T: Value<M>>(
    id: u32,
    input: &mut &[u8],
    audit: &mut Audit,
    form: Form,
) -> Option<Vec<T>> {
    let tag = wire::tag(id, WireType::Len);
    if !T::IS_STRUCT && is_packed::<M, T>(form) {
        if !field::take_tag(input, tag) {
            return Some(Vec::new());
        }
        return T::read_packed(field::delimited(input)?, audit, form);
    }
    if !field::take_tag(&mut &**input, tag) {
        return Some(Vec::new());
    }
    let (count, rest) = field::count_records(input, tag)?;
    let (records, tag_len) = (&input[..input.len() - rest.len()], wire::varint_len(tag));
    *input = rest;
    audit.allocate::<T>(count)?;
    if T::IS_STRUCT || T::IS_TEXT {
        return read_plain_records(records, tag_len, count, audit).map(Vec::from);
    }
    read_records(records, tag_len, count, audit, form)
}

/// Reads a list whose elements need no form. Inside the message around it, the loop would lack
/// registers and count as too rare to inline its calls. A boxed slice returns in registers.
#[inline(never)]
fn read_plain_records<M, T: Value<M>>(
    records: &[u8],
    tag_len: usize,
    count: usize,
    audit: &mut Audit,
) -> Option<Box<[T]>> {
    read_records(records, tag_len, count, audit, Form::PLAIN).map(Vec::into_boxed_slice)
}

/// Reads records whose tags were checked when they were counted.
#[cfg_attr(not(debug_assertions), inline(always))]
fn read_records<M, T: Value<M>>(
    mut records: &[u8],
    tag_len: usize,
    count: usize,
    audit: &mut Audit,
    form: Form,
) -> Option<Vec<T>> {
    let mut items = Vec::with_capacity(count);
    while let Some(rest) = records.get(tag_len..) {
        records = rest;
        let item = ManuallyDrop::new(T::read(&mut records, audit, form)?);
        // The count rules this out. Saying so spares `push` the path on which it drops the item.
        if items.len() == items.capacity() {
            return None;
        }
        items.push(ManuallyDrop::into_inner(item));
    }
    Some(items)
}

#[allow(clippy::ptr_arg, reason = "a slice cannot be `Any`")]
#[cfg_attr(not(debug_assertions), inline(always))]
fn as_bytes<M, T: Value<M>>(items: &Vec<T>, form: Form) -> Option<&Vec<u8>> {
    if T::IS_U8 && form.has_bytes() { (items as &dyn Any).downcast_ref() } else { None }
}

#[inline]
fn read_bytes<M, T: Value<M>>(input: &mut &[u8], audit: &mut Audit) -> Option<Vec<T>> {
    let bytes = field::delimited(input)?;
    audit.allocate::<u8>(bytes.len())?;
    (&mut bytes.to_vec() as &mut dyn Any).downcast_mut().map(std::mem::take)
}

impl<M, T: Value<M>> Value<M> for Vec<T> {
    const BYTE_VECS: u32 = T::IS_U8 as u32 + T::BYTE_VECS;

    /// A field that means `list<u8>` corrects this.
    fn describe(registry: &mut Registry) -> Type {
        if T::IS_U8 { Type::Bytes } else { Type::List(Box::new(T::describe(registry))) }
    }

    #[inline]
    fn is_collection(form: Form) -> bool {
        !(T::IS_U8 && form.has_bytes())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, tag: u64, out: &mut impl Sink, form: Form) {
        if let Some(bytes) = as_bytes(self, form) {
            out.audit().allocate::<u8>(bytes.len());
            if let Some(out) = out.bytes() {
                wire::put_tagged_bytes(out, tag, bytes);
            }
        } else {
            out.message(tag, self.len_guess(Effort::Glance), |out| self.write_body(out, form));
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(input: &mut &[u8], audit: &mut Audit, form: Form) -> Option<Self> {
        if T::IS_U8 && form.has_bytes() {
            read_bytes(input, audit)
        } else {
            field::message(input, audit, |body, audit| Self::read_body(body, audit, form))
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_field(&self, id: u32, out: &mut impl Sink, form: Form) {
        let tag = wire::tag(id, WireType::Len);
        if T::IS_U8 && form.has_bytes() {
            self.write(tag, out, form);
        } else if !T::IS_STRUCT && is_packed::<M, T>(form) {
            out.audit().allocate::<T>(self.len());
            T::write_packed(self, tag, out, form);
        } else {
            write_items(self.iter(), id, out, form);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_field(id: u32, input: &mut &[u8], audit: &mut Audit, form: Form) -> Option<Self> {
        if !T::IS_U8 || !form.has_bytes() {
            read_items(id, input, audit, form)
        } else if field::take_tag(input, wire::tag(id, WireType::Len)) {
            read_bytes(input, audit)
        } else {
            Some(Self::new())
        }
    }

    #[inline]
    fn is_zero(&self, _: Form) -> bool {
        self.is_empty()
    }

    #[inline]
    fn zero(_: Form) -> Option<Self> {
        Some(Self::new())
    }

    #[inline]
    fn is_within(&self, range: Range, form: Form) -> bool {
        // With no early exit the loop vectorises.
        self.iter().fold(true, |all, item| all & item.is_within(range, form))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn len_guess(&self, effort: Effort) -> usize {
        guess::of_slice(self, effort)
    }

    #[inline]
    fn length(&self) -> usize {
        self.len()
    }

    fn sort_key(&self, form: Form) -> SortKey<'_> {
        match as_bytes(self, form) {
            Some(bytes) => SortKey::Bytes(bytes.into()),
            None => SortKey::of_message(self, form),
        }
    }
}
