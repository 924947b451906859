//! Enums in message form whose variants have no fields. Most values are the same three bytes but
//! for one, and need no branch on the variant.

use super::{Audit, Sink, field, variant};
use crate::payload::wire;

/// What [`unit_methods`](crate::__private::unit_methods) builds a [`Value`](super::Value) from.
pub trait Unit<M = ()>: Sized {
    /// Returns the ID of its variant.
    fn id(&self) -> i32;

    /// Returns the variant with this ID, if there is one.
    fn from_id(id: i32) -> Option<Self>;
}

/// The methods of a [`Value`](super::Value) impl for a [`Unit`], all but `describe`.
#[doc(hidden)]
#[macro_export]
macro_rules! __unit_methods {
    () => {
        #[inline]
        fn write_body(&self, out: &mut impl sw::Sink, _: sw::Form) {
            sw::unit::write_body(sw::Unit::id(self), out);
        }

        #[inline]
        fn read_body(
            input: &mut &[u8],
            audit: &mut sw::Audit,
            _: sw::Form,
        ) -> ::core::option::Option<Self> {
            sw::unit::read_body(input, audit)
        }

        #[cfg_attr(not(debug_assertions), inline(always))]
        fn write(&self, tag: u64, out: &mut impl sw::Sink, _: sw::Form) {
            sw::unit::write(sw::Unit::id(self), tag, out);
        }

        #[cfg_attr(not(debug_assertions), inline(always))]
        fn read(
            input: &mut &[u8],
            audit: &mut sw::Audit,
            _: sw::Form,
        ) -> ::core::option::Option<Self> {
            sw::unit::read(input, audit)
        }

        #[inline]
        fn len_guess(&self, _: sw::Effort) -> ::core::primitive::usize {
            4
        }
    };
}

/// See [`Value::write_body`](super::Value::write_body).
pub fn write_body(id: i32, out: &mut impl Sink) {
    variant::write(id, out, |_| {});
}

/// See [`Value::read_body`](super::Value::read_body).
#[inline]
pub fn read_body<M, T: Unit<M>>(input: &mut &[u8], audit: &mut Audit) -> Option<T> {
    variant::read(input, audit, |id, _, _| T::from_id(id))
}

/// See [`Value::write`](super::Value::write).
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn write(id: i32, tag: u64, out: &mut impl Sink) {
    match variant::tag(id) {
        inner @ ..0x80 if out.audit().has_depth(2) => {
            if let Some(out) = out.bytes() {
                wire::put_tagged(out, tag, [2, inner as u8, 0]);
            }
        }
        _ => out.message(tag, 0, |out| write_body(id, out)),
    }
}

/// See [`Value::read`](super::Value::read).
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn read<M, T: Unit<M>>(input: &mut &[u8], audit: &mut Audit) -> Option<T> {
    if let [2, inner @ 8..0x80, 0, ref rest @ ..] = **input {
        *input = rest;
        let id = i32::from(inner >> 3) - 1;
        return T::from_id(id)
            .filter(|_| variant::tag(id) == u64::from(inner) && audit.has_depth(2));
    }
    field::message(input, audit, read_body)
}
