//! Values that are read whole: numbers and times as themselves, text and bytes borrowed, and the
//! options, tuples and short arrays of any view.

use std::mem::ManuallyDrop;
use std::time::Duration;

use super::canonical::{Canonical, is_shortest, is_zero};
use super::list::List;
use super::message::{Bounds, Site};
use super::records::{Records, not_canonical, take_number};
use super::{__private as vw, View};
use crate::payload::codec::{self as sw, Audit, Form, Value};
use crate::payload::transcoder::{corrupt, invalid};
use crate::payload::wire::WireType;
use crate::view;
use crate::{Error, Limits, Timestamp, Uuid};

/// Returns the value of a record that a writer would leave out.
#[inline]
pub(super) fn zeros(wire: WireType) -> &'static [u8] {
    &[0; 8][..wire.width().unwrap_or(usize::from(wire == WireType::Varint))]
}

/// Reads a value that is one record or none.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn read_record<'a, V: View<'a>>(
    value: Option<&'a [u8]>,
    site: Site<'a>,
) -> Result<V, Error> {
    let value = match value {
        Some(value) => value,
        None if V::may_be_absent(site.form) => zeros(V::Owned::wire_type(site.form)),
        None => return Err(not_canonical("a part of it is left out")),
    };
    V::read(value, site)
}

/// Reads a value that needs no heap, with the generated reader.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn read_plain<T: Value>(mut value: &[u8], site: Site<'_>) -> Result<T, Error> {
    #[cold]
    fn misfit() -> Error {
        invalid("it holds no value of its type, or none in the canonical form; a load says which")
    }
    // Such a type has no keys or refs, so the audit allocates nothing. With no drop it is optimised away.
    let audit = &mut *ManuallyDrop::new(Audit::new(&Limits::default()));
    let read = match T::wire_type(site.form) {
        WireType::Len => T::read_body(&mut value, audit, site.form),
        _ => T::read(&mut value, audit, site.form),
    };
    read.filter(|_| value.is_empty() && audit.is_whole()).ok_or_else(misfit)
}

/// See [`View::is_canonical`]. Such a message holds numbers that are not zero, or one empty variant.
pub fn is_plain_canonical<T: Value>(value: &[u8], site: Site<'_>) -> bool {
    let all_fields = |fields: &mut Canonical<'_>| {
        while fields
            .take(|own| own.wire == WireType::Len || !is_zero(*own) && is_shortest(own.value))
            .is_some()
        {}
        true
    };
    read_plain::<T>(value, site).is_ok()
        && match T::wire_type(site.form) {
            WireType::Len => Canonical::all(value, site, all_fields),
            WireType::Varint => is_shortest(value),
            _ => true,
        }
}

/// The [`View`] impl of a type that needs no heap, and so is its own view.
#[doc(hidden)]
#[macro_export]
macro_rules! __plain_view {
    ($ty:ty $(, $method:item)*) => {
        impl<'a> view::View<'a> for $ty {
            type Owned = Self;

            #[inline]
            fn own(&self, _: &mut usize) -> Result<Self, Error> {
                Ok(Clone::clone(self))
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn read(value: &'a [u8], site: vw::Site<'a>) -> Result<Self, Error> {
                vw::read_plain(value, site)
            }

            fn is_canonical(value: &'a [u8], site: vw::Site<'a>) -> bool {
                vw::is_plain_canonical::<Self>(value, site)
            }

            $($method)*
        }
    };
}

#[cold]
fn out_of_range(number: impl std::fmt::Display) -> Error {
    invalid(format!("{number} is outside its @range"))
}

macro_rules! numbers {
    ($($ty:ty)*) => {$(
        __plain_view!($ty,
            #[inline]
            fn within(self, bounds: Bounds) -> Result<Self, Error> {
                let fits = bounds.range.is_none_or(|range| self.is_within(*range, Form::PLAIN));
                if fits { Ok(self) } else { Err(out_of_range(self)) }
            }
        );
    )*};
}

macro_rules! times {
    ($($ty:ty)*) => {$(
        __plain_view!($ty,
            #[inline]
            fn may_be_absent(_: sw::Form) -> bool {
                true
            }
        );
    )*};
}

__plain_view!(bool);
numbers!(u8 u16 u32 u64 i8 i16 i32 i64 f32 f64);
times!(Timestamp Duration);

impl<'a> View<'a> for Uuid {
    type Owned = Self;

    fn own(&self, _: &mut usize) -> Result<Self, Error> {
        Ok(*self)
    }

    #[inline]
    fn read(value: &'a [u8], _: Site<'a>) -> Result<Self, Error> {
        let wrong = |_| invalid(format!("a uuid has 16 bytes, not {}", value.len()));
        value.try_into().map(Self::from_bytes).map_err(wrong)
    }

    fn is_canonical(value: &'a [u8], _: Site<'a>) -> bool {
        value.len() == 16
    }
}

macro_rules! borrowed {
    ($($ty:ty => $owned:ty, $read:expr;)*) => {$(
        impl<'a> View<'a> for &'a $ty {
            type Owned = $owned;

            fn own(&self, memory: &mut usize) -> Result<$owned, Error> {
                *memory = memory.saturating_add(self.len());
                Ok((*self).into())
            }

            #[inline]
            fn read(value: &'a [u8], _: Site<'a>) -> Result<Self, Error> {
                $read(value)
            }

            #[inline]
            fn within(self, bounds: Bounds) -> Result<Self, Error> {
                bounds.check_len(self.len()).map(|()| self)
            }

            fn is_canonical(_: &'a [u8], _: Site<'a>) -> bool {
                true
            }
        }
    )*};
}

borrowed! {
    str => String, |bytes| str::from_utf8(bytes).map_err(|_| corrupt("a string is not UTF-8"));
    [u8] => Vec<u8>, Ok;
}

impl<'a, V: View<'a>> View<'a> for Option<V> {
    type Owned = Option<V::Owned>;

    fn own(&self, memory: &mut usize) -> Result<Self::Owned, Error> {
        self.as_ref().map(|view| view.own(memory)).transpose()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_field(records: Records<'a>, site: Site<'a>) -> Result<Self, Error> {
        records.only(V::Owned::wire_type(site.form))?.map(|value| V::read(value, site)).transpose()
    }

    #[inline]
    fn may_be_absent(_: Form) -> bool {
        true
    }

    #[inline]
    fn within(self, bounds: Bounds) -> Result<Self, Error> {
        self.map(|view| view.within(bounds)).transpose()
    }

    fn take_canonical(fields: &mut Canonical<'a>, id: u32, site: Site<'a>, _: bool) -> bool {
        let record = fields.record(id, V::Owned::wire_type(site.form));
        record.is_none_or(|record| V::is_canonical(record.value, site))
    }
}

/// A short array of numbers. Any other is an [`Array`](super::Array).
impl<'a, V: View<'a, Owned = V> + Value + Copy + Default, const N: usize> View<'a> for [V; N] {
    type Owned = Self;

    fn own(&self, _: &mut usize) -> Result<Self, Error> {
        Ok(*self)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_field(records: Records<'a>, site: Site<'a>) -> Result<Self, Error> {
        let (mut packed, mut items) = (records.packed()?, [V::default(); N]);
        for item in &mut items {
            if packed.is_empty() {
                return Err(wrong_length(N));
            }
            *item = <V as View>::read(take_number(&mut packed, V::wire_type(site.form))?, site)?;
        }
        if packed.is_empty() { Ok(items) } else { Err(wrong_length(N)) }
    }

    #[inline]
    fn may_be_absent(_: Form) -> bool {
        false
    }

    #[inline]
    fn within(self, bounds: Bounds) -> Result<Self, Error> {
        self.iter().try_for_each(|item| item.within(bounds).map(drop)).map(|()| self)
    }

    fn take_canonical(fields: &mut Canonical<'a>, id: u32, site: Site<'a>, _: bool) -> bool {
        List::<V>::count_canonical(fields, id, site) == Some(N)
    }
}

#[cold]
pub(super) fn wrong_length(len: usize) -> Error {
    invalid(format!("the array does not have its {len} elements"))
}

macro_rules! tuples {
    ([$($ty:ident $index:tt)+]) => {
        impl<'a, $($ty: View<'a>),+> View<'a> for ($($ty,)+) {
            type Owned = ($($ty::Owned,)+);

            fn own(&self, memory: &mut usize) -> Result<Self::Owned, Error> {
                Ok(($(self.$index.own(memory)?,)+))
            }

            #[inline]
            fn read(value: &'a [u8], mut site: Site<'a>) -> Result<Self, Error> {
                Ok(($($ty::read_field(Records::new(value, $index + 1), site.next::<$ty::Owned>())?,)+))
            }

            #[inline]
            fn may_be_absent(_: Form) -> bool {
                false
            }

            fn is_canonical(value: &'a [u8], mut site: Site<'a>) -> bool {
                Canonical::all(value, site, |fields| {
                    $(fields.part::<$ty>($index + 1, site.next::<$ty::Owned>()))&&+
                })
            }
        }
    };
    ([$($done:tt)+] $ty:ident $index:tt $($rest:tt)*) => {
        tuples!([$($done)+]);
        tuples!([$($done)+ $ty $index] $($rest)*);
    };
}

tuples!([A 0 B 1] C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11);
