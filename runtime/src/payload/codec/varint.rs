//! Types that are always one varint: `bool`, flags, and enums under `@wire(int)`.

use savewright_model::Type;

use super::{Registry, Value};

/// What [`varint_methods`](crate::__private::varint_methods) builds a [`Value`] from.
pub trait Varint: Sized {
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
        fn wire_type(_: $crate::__private::Form) -> $crate::__private::WireType {
            $crate::__private::WireType::Varint
        }

        #[cfg_attr(not(debug_assertions), inline(always))]
        fn write(
            &self,
            tag: u64,
            out: &mut impl $crate::__private::Sink,
            _: $crate::__private::Form,
        ) {
            let number = $crate::__private::Varint::to_varint(self);
            out.audit().expect(<Self as $crate::__private::Varint>::from_varint(number).is_some());
            $crate::__private::Value::write(&number, tag, out, $crate::__private::Form::PLAIN);
        }

        #[cfg_attr(not(debug_assertions), inline(always))]
        fn read(
            input: &mut &[u8],
            audit: &mut $crate::__private::Audit,
            _: $crate::__private::Form,
        ) -> ::core::option::Option<Self> {
            let number =
                $crate::__private::Value::read(input, audit, $crate::__private::Form::PLAIN)?;
            $crate::__private::Varint::from_varint(number)
        }

        #[inline]
        fn is_zero(&self, _: $crate::__private::Form) -> bool {
            $crate::__private::Varint::to_varint(self) == 0
        }

        #[inline]
        fn zero(_: $crate::__private::Form) -> ::core::option::Option<Self> {
            <Self as $crate::__private::Varint>::from_varint(0)
                .filter(|_| <Self as $crate::__private::Varint>::DEFAULT_IS_ZERO)
        }

        #[inline]
        fn sort_key(&self, _: $crate::__private::Form) -> $crate::__private::SortKey<'_> {
            let number = $crate::__private::Varint::to_varint(self);
            $crate::__private::SortKey::Number(if <Self as $crate::__private::Varint>::SIGNED {
                (number as i64).into()
            } else {
                number.into()
            })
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
