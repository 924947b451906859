//! `u8` to `i64`. `usize` and `isize` are 64 bits on every platform.

use savewright_model::{Int, Range, Type, Wire};

use super::{Audit, Form, Registry, Sink, SortKey, Value, field, packed};
use crate::payload::wire;
use crate::payload::wire::{Out, WireType};

/// How an integer maps to the number on the wire.
pub(super) trait Integer: Value + Copy + Default {
    fn to_wire(self, wire: Wire) -> u64;
    fn from_wire(number: u64, wire: Wire) -> Option<Self>;
}

macro_rules! integers {
    ($($ty:ident = $int:ident),*) => {$(
        impl Integer for $ty {
            #[inline]
            fn to_wire(self, wire: Wire) -> u64 {
                match wire {
                    Wire::Plain if Int::$int.is_signed() => wire::zigzag(self as i64),
                    _ => self as u64,
                }
            }

            #[inline]
            fn from_wire(number: u64, wire: Wire) -> Option<Self> {
                let wide = match wire {
                    _ if !Int::$int.is_signed() => i128::from(number),
                    Wire::Plain => wire::unzigzag(number).into(),
                    Wire::Fixed if Int::$int.bits() < 64 => (number as i32).into(),
                    Wire::Int | Wire::Fixed => (number as i64).into(),
                };
                wide.try_into().ok()
            }
        }

        impl Value for $ty {
            const IS_U8: bool = matches!(Int::$int, Int::U8);
            const IS_NUMBER: bool = true;
            const ORDERED: bool = true;

            fn describe(_: &mut Registry) -> Type {
                Type::Int(Int::$int)
            }

            #[inline]
            fn wire_type(form: Form) -> WireType {
                match form.wire {
                    Wire::Fixed if Int::$int.bits() < 64 => WireType::Fixed32,
                    Wire::Fixed => WireType::Fixed64,
                    _ => WireType::Varint,
                }
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn write(&self, tag: u64, out: &mut impl Sink, form: Form) {
                out.number(tag, self.to_wire(form.wire), Self::wire_type(form));
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn read(input: &mut &[u8], _: &mut Audit, form: Form) -> Option<Self> {
                Self::from_wire(take_number(input, Self::wire_type(form))?, form.wire)
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn read_field(id: u32, input: &mut &[u8], audit: &mut Audit, form: Form) -> Option<Self> {
                let tag = field::tag_of::<(), Self>(id, form);
                if let Some(number) = field::take_tag_and_short(input, tag) {
                    Self::from_wire(number, form.wire)
                } else if field::take_tag(input, tag) {
                    Self::read(input, audit, form)
                } else {
                    Some(0)
                }
            }

            #[inline]
            fn is_zero(&self, _: Form) -> bool {
                *self == 0
            }

            #[inline]
            fn zero(_: Form) -> Option<Self> {
                Some(0)
            }

            #[inline]
            fn write_packed(items: &[Self], tag: u64, out: &mut impl Sink, form: Form) {
                packed::write_integers(items, tag, out, form);
            }

            #[inline]
            fn read_packed(body: &[u8], audit: &mut Audit, form: Form) -> Option<Vec<Self>> {
                packed::read_integers(body, audit, form)
            }

            #[inline]
            fn is_within(&self, range: Range, _: Form) -> bool {
                range.holds_int(*self as i128)
            }

            #[inline]
            fn sort_key(&self, _: Form) -> SortKey<'_> {
                SortKey::Number(*self as i128)
            }
        }
    )*};
}

integers!(u8 = U8, u16 = U16, u32 = U32, u64 = U64, i8 = I8, i16 = I16, i32 = I32, i64 = I64);
integers!(usize = U64, isize = I64);

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn put_number(out: &mut impl Out, tag: u64, number: u64, wire_type: WireType) {
    match wire_type {
        WireType::Fixed32 => wire::put_tagged(out, tag, (number as u32).to_le_bytes()),
        WireType::Fixed64 => wire::put_tagged(out, tag, number.to_le_bytes()),
        _ => wire::put_tagged_varint(out, tag, number),
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn take_number(input: &mut &[u8], wire_type: WireType) -> Option<u64> {
    match wire_type {
        WireType::Fixed32 => field::fixed(input).map(|bytes| u32::from_le_bytes(bytes).into()),
        WireType::Fixed64 => field::fixed(input).map(u64::from_le_bytes),
        _ => wire::take_varint(input),
    }
}
