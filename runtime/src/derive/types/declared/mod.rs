//! The Rust types for which a schema has a declaration, as if they derived `Save`. A change to one
//! of them is then a change of type, which a history notices.

use std::marker::PhantomData;
use std::num::NonZero;
use std::ops::{Bound, Range, RangeBounds, RangeInclusive};

use savewright_model::{Argument, Attributes, Field, Newtype, Type, TypeDef, name_of_use};

use crate::derive::{DefaultKind, Depth, Frozen, NoMismatch, Stored, Thawed, shape_digest};
use crate::payload::codec::{self as sw, Audit, Form, Registry, Sink, Value, field};

/// Adds one use of such a type to the schema.
fn declare(registry: &mut Registry, generic: &str, arguments: &[Argument], def: TypeDef) -> Type {
    registry.declare::<()>(&name_of_use(generic, arguments), |_| def)
}

fn newtype(ty: Type, max_len: Option<u64>) -> TypeDef {
    TypeDef::Newtype(Newtype { ty, attributes: Attributes { max_len, ..Attributes::default() } })
}

macro_rules! empty {
    ($([$($generics:tt)*] $ty:ty;)*) => {$(
        impl<$($generics)*> Value for $ty {
            fn describe(registry: &mut Registry) -> Type {
                declare(registry, "EmptyTuple", &[], TypeDef::Struct(Vec::new()))
            }

            fn write_body(&self, _: &mut impl Sink, _: Form) {}

            fn read_body(_: &mut &[u8], _: &mut Audit, _: Form) -> Option<Self> {
                Some(Self::default())
            }
        }

        impl<$($generics)*> Stored for $ty {
            const DIGEST: u64 = shape_digest("EmptyTuple", &[]);
            type Check<D: Depth> = NoMismatch;

            fn thaw(_: &mut dyn Frozen) -> Thawed<Self> {
                Ok(Self::default())
            }
        }
    )*};
}

empty! {
    [] ();
    [T: ?Sized + 'static] PhantomData<T>;
}

const ZERO: &str = "a `NonZero` number is 0";

macro_rules! nonzero {
    ($($int:ty)*) => {$(
        impl Value for NonZero<$int> {
            const ORDERED: bool = <$int>::ORDERED;

            fn describe(registry: &mut Registry) -> Type {
                let ty = <$int>::describe(registry);
                declare(registry, "NonZero", &[Argument::Type(ty.clone())], newtype(ty, None))
            }

            crate::__converted_methods! {
                codec: [<$int as Value>], marker: (), form: |_| Form::PLAIN,
                get: |this| Ok::<_, &str>(this.get()), wrap: |number| Self::new(number).ok_or(ZERO), else fail
            }
        }

        impl Stored for NonZero<$int> {
            const DIGEST: u64 = shape_digest("NonZero", &[<$int>::DIGEST]);
            const DEFAULT_KIND: DefaultKind = <$int>::DEFAULT_KIND;
            // No `range`, since the nearest value in one could be 0.
            type Check<D: Depth> = NoMismatch;

            fn thaw(frozen: &mut dyn Frozen) -> Thawed<Self> {
                Ok(Self::new(frozen.field(1)?).ok_or(ZERO)?)
            }
        }
    )*};
}

nonzero!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

macro_rules! ranges {
    ($($name:ident, |$this:ident| $ends:expr, $new:expr;)*) => {$(
        impl<M, T: Value<M>> Value<M> for $name<T> {
            const IS_STRUCT: bool = true;

            fn describe(registry: &mut Registry) -> Type {
                let ty = T::describe(registry);
                let fields = [(1, "start"), (2, "end")].map(|(id, name)| Field::new(id, name, ty.clone()));
                declare(registry, stringify!($name), &[Argument::Type(ty)], TypeDef::Struct(fields.into()))
            }

            fn write_body(&self, out: &mut impl Sink, _: Form) {
                let $this = self;
                let (start, end) = $ends(out.audit());
                field::write(1, start, Form::PLAIN, out);
                field::write(2, end, Form::PLAIN, out);
            }

            fn read_body(input: &mut &[u8], audit: &mut Audit, _: Form) -> Option<Self> {
                let mut end = |id| field::read::<M, T>(id, Form::PLAIN, input, audit);
                Some($new(end(1)?, end(2)?))
            }
        }

        impl<M, T: Stored<M>> Stored<M> for $name<T> {
            const DIGEST: u64 = shape_digest(stringify!($name), &[T::DIGEST]);
            type Check<D: Depth> = T::Check<D>;

            fn thaw(frozen: &mut dyn Frozen) -> Thawed<Self> {
                Ok($new(frozen.field::<M, T>(1)?, frozen.field::<M, T>(2)?))
            }
        }
    )*};
}

ranges! {
    Range, |this| |_| (&this.start, &this.end), |start, end| start..end;
    RangeInclusive, |this| |audit| inclusive_ends(this, audit), RangeInclusive::new;
}

fn inclusive_ends<'a, T>(range: &'a RangeInclusive<T>, audit: &mut Audit) -> (&'a T, &'a T) {
    // It would load with its last element still to come.
    if matches!(range.end_bound(), Bound::Excluded(_)) {
        audit.refuse("a `RangeInclusive` has run to its end, which its two ends do not say");
    }
    (range.start(), range.end())
}

/// The methods of a newtype of a list, whose items have the type `$item`.
#[cfg(any(feature = "arrayvec", feature = "indexmap"))]
macro_rules! list_methods {
    ($item:ty, $from_vec:expr) => {
        fn is_collection(_: Form) -> bool {
            true
        }

        fn read_field(id: u32, input: &mut &[u8], audit: &mut Audit, _: Form) -> Option<Self> {
            let items = sw::list::read_items::<M, $item>(id, input, audit, Form::PLAIN)?;
            $from_vec(items).map_err(|why| audit.fail(why)).ok()
        }

        fn length(&self) -> usize {
            self.len()
        }
    };
    ($from_vec:expr) => {
        list_methods!(T, $from_vec);

        fn write_field(&self, id: u32, out: &mut impl Sink, _: Form) {
            sw::list::write_items(self.iter(), id, out, Form::PLAIN);
        }

        fn is_within(&self, range: sw::Range, _: Form) -> bool {
            self.iter().all(|item| item.is_within(range, Form::PLAIN))
        }
    };
}

/// The items of `Stored` for such a newtype. `$list` is what it wraps.
#[cfg(any(feature = "arrayvec", feature = "indexmap"))]
macro_rules! stored_newtype {
    ($name:literal $arguments:expr, $list:ty, $marker:ty, $from_list:expr) => {
        const DIGEST: u64 = shape_digest($name, &$arguments);
        const DEFAULT_KIND: DefaultKind = <$list as Stored<$marker>>::DEFAULT_KIND;
        const ALLOWS: AllowedAttributes = <$list as Stored<$marker>>::ALLOWS.in_newtype();
        type Check<D: Depth> = <$list as Stored<$marker>>::Check<D>;

        fn thaw(frozen: &mut dyn Frozen) -> Thawed<Self> {
            Ok($from_list(frozen.field::<$marker, $list>(1)?.into())?)
        }
    };
}

#[cfg(feature = "arrayvec")]
mod bounded;
#[cfg(feature = "indexmap")]
mod ordered;
