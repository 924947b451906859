//! Types that are always one varint: `bool`, flags, and enums under `@wire(int)`.

use savewright_model::Type;

use super::{Registry, Value};
use crate::payload::codec as sw;

/// What [`varint_methods`](crate::__private::varint_methods) builds a [`Value`] from.
pub trait Varint<M = ()>: Sized {
    /// Whether the varint is an `i32` in two's complement.
    const SIGNED: bool = false;
    /// Whether the type's own default is stored as zero.
    const DEFAULT_IS_ZERO: bool = true;

    /// Returns the number on the wire.
    fn to_varint(&self) -> u64;

    /// Returns the value that this number stands for, if there is one.
    fn from_varint(number: u64) -> Option<Self>;
}

/// The methods of a [`Value`] impl for a [`Varint`], all but `describe`.
#[doc(hidden)]
#[macro_export]
macro_rules! __varint_methods {
    () => {
        #[inline]
        fn wire_type(_: sw::Form) -> sw::WireType {
            sw::WireType::Varint
        }

        #[cfg_attr(not(debug_assertions), inline(always))]
        fn write(&self, tag: u64, out: &mut impl sw::Sink, _: sw::Form) {
            let number = sw::Varint::to_varint(self);
            out.audit().expect(<Self as sw::Varint<_>>::from_varint(number).is_some());
            sw::Value::write(&number, tag, out, sw::Form::PLAIN);
        }

        #[cfg_attr(not(debug_assertions), inline(always))]
        fn read(
            input: &mut &[u8],
            audit: &mut sw::Audit,
            _: sw::Form,
        ) -> ::core::option::Option<Self> {
            let number = sw::Value::read(input, audit, sw::Form::PLAIN)?;
            sw::Varint::from_varint(number)
        }

        #[inline]
        fn is_zero(&self, _: sw::Form) -> bool {
            sw::Varint::to_varint(self) == 0
        }

        #[inline]
        fn zero(_: sw::Form) -> ::core::option::Option<Self> {
            <Self as sw::Varint<_>>::from_varint(0)
                .filter(|_| <Self as sw::Varint<_>>::DEFAULT_IS_ZERO)
        }

        #[inline]
        fn sort_key(&self, _: sw::Form) -> sw::SortKey<'_> {
            let number = sw::Varint::to_varint(self);
            let is_signed = <Self as sw::Varint<_>>::SIGNED;
            sw::SortKey::Number(if is_signed { (number as i64).into() } else { number.into() })
        }
    };
}

impl Varint for bool {
    #[inline]
    fn to_varint(&self) -> u64 {
        (*self).into()
    }

    #[inline]
    fn from_varint(number: u64) -> Option<Self> {
        (number < 2).then_some(number == 1)
    }
}

impl Value for bool {
    const IS_NUMBER: bool = true;
    const ORDERED: bool = true;

    fn describe(_: &mut Registry) -> Type {
        Type::Bool
    }

    crate::__varint_methods!();
}
