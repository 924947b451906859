//! [`Stored`] for the types of std and of this crate.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::hash::{BuildHasher, Hash};
use std::time::{Duration, SystemTime};

use savewright_model::Int;

use super::{Depth, Frozen, Kind, MISMATCH, Sound, Stored, Takes, Thawed, shape_digest};
use crate::payload::codec::try_from_fn;
use crate::{Keyed, Ref, Timestamp, Uuid};

macro_rules! leaves {
    ($($ty:ty, $name:literal, $kind:expr;)*) => {$(
        impl Stored for $ty {
            const DIGEST: u64 = shape_digest($name, &[]);
            const KIND: Kind = $kind;
            const TAKES: Takes = match Self::KIND {
                Kind::Int(_) => Takes::INT,
                Kind::Float { .. } => Takes::FLOAT,
                Kind::String => Takes::TEXT,
                _ => Takes::NOTHING,
            };
            type Check<D: Depth> = Sound;

            #[inline]
            fn thaw(frozen: &mut dyn Frozen) -> Thawed<Self> {
                frozen.take()
            }
        }
    )*};
}

leaves! {
    bool, "bool", Kind::Bool;
    u8, "u8", Kind::Int(Int::U8);
    u16, "u16", Kind::Int(Int::U16);
    u32, "u32", Kind::Int(Int::U32);
    u64, "u64", Kind::Int(Int::U64);
    i8, "i8", Kind::Int(Int::I8);
    i16, "i16", Kind::Int(Int::I16);
    i32, "i32", Kind::Int(Int::I32);
    i64, "i64", Kind::Int(Int::I64);
    f32, "f32", Kind::Float { is_single: true, form: None };
    f64, "f64", Kind::Float { is_single: false, form: None };
    String, "string", Kind::String;
    Uuid, "uuid", Kind::Uuid;
    Timestamp, "timestamp", Kind::Timestamp;
    Duration, "duration", Kind::Duration;
}

impl Stored for SystemTime {
    const DIGEST: u64 = Timestamp::DIGEST;
    const KIND: Kind = Kind::Timestamp;
    type Check<D: Depth> = Sound;

    fn thaw(frozen: &mut dyn Frozen) -> Thawed<Self> {
        let fault = "a timestamp does not fit `SystemTime` on this platform";
        Timestamp::thaw(frozen)?.to_system_time().ok_or(fault)
    }
}

/// The items of a type that holds values of `T` and no others.
macro_rules! holder {
    ($digest:expr, |$frozen:ident| $thaw:expr) => {
        const DIGEST: u64 = $digest;
        type Check<D: Depth> = T::Check<D>;

        #[inline]
        fn thaw($frozen: &mut dyn Frozen) -> Thawed<Self> {
            $thaw
        }
    };
}

impl<T: Stored> Stored for Box<T> {
    const TAKES: Takes = T::TAKES;
    const KIND: Kind = T::KIND;
    holder!(T::DIGEST, |frozen| T::thaw(frozen).map(Box::new));
}

impl<T: Stored> Stored for Option<T> {
    const TAKES: Takes = T::TAKES.in_option();
    holder!(shape_digest("?", &[T::DIGEST]), |frozen| frozen.part(1).map(T::thaw).transpose());
}

impl<T: Stored> Stored for Vec<T> {
    const TAKES: Takes = T::TAKES.in_list();
    const KIND: Kind = if T::IS_U8 { Kind::Bytes } else { Kind::NoLiteral };
    holder!(if T::IS_U8 { shape_digest("bytes", &[]) } else { <VecDeque<T>>::DIGEST }, |frozen| {
        frozen.items()
    });
}

impl<T: Stored> Stored for VecDeque<T> {
    const TAKES: Takes = T::TAKES.in_list();
    holder!(shape_digest("list", &[T::DIGEST]), |frozen| frozen.items().map(Self::from));
}

impl<T: Stored + Ord> Stored for BTreeSet<T> {
    const TAKES: Takes = T::TAKES.in_list();
    holder!(shape_digest("set", &[T::DIGEST]), |frozen| {
        frozen.take().or_else(|_| frozen.items::<T>().map(Self::from_iter))
    });
}

impl<T: Stored + Eq + Hash, S: BuildHasher + Default + 'static> Stored for HashSet<T, S> {
    const TAKES: Takes = T::TAKES.in_list();
    holder!(shape_digest("set", &[T::DIGEST]), |frozen| frozen.items::<T>().map(Self::from_iter));
}

impl<T: Stored, const N: usize> Stored for [T; N] {
    const TAKES: Takes = T::TAKES.in_array();
    const KIND: Kind = Kind::Array(&T::KIND, N);
    holder!(shape_digest("[]", &[T::DIGEST, N as u64]), |frozen| {
        let (mut id, mut fault) = (0, MISMATCH);
        let items = try_from_fn(|| {
            id += 1;
            frozen.field(id).map_err(|own| fault = own).ok()
        });
        items.ok_or(fault)
    });
}

impl<T: Stored + Keyed<Key: Stored>> Stored for Ref<T> {
    const TAKES: Takes = <T::Key>::TAKES.in_ref();
    const DIGEST: u64 = shape_digest("ref", &[T::DIGEST]);
    const KIND: Kind = <T::Key>::KIND.inside(T::KEY_FORM);
    type Check<D: Depth> = T::Check<D>;

    #[inline]
    fn thaw(frozen: &mut dyn Frozen) -> Thawed<Self> {
        frozen.field(1).map(Self::new)
    }
}

macro_rules! map_items {
    () => {
        const DIGEST: u64 = shape_digest("map", &[K::DIGEST, V::DIGEST]);
        const TAKES: Takes = V::TAKES.in_map(K::TAKES);
        type Check<D: Depth> = (K::Check<D>, V::Check<D>);

        fn thaw(frozen: &mut dyn Frozen) -> Thawed<Self> {
            frozen.take().or_else(|_| frozen.items::<(K, V)>().map(Self::from_iter))
        }
    };
}

impl<K: Stored + Ord, V: Stored> Stored for BTreeMap<K, V> {
    map_items!();
}

impl<K: Stored + Eq + Hash, V: Stored, S: BuildHasher + Default + 'static> Stored
    for HashMap<K, V, S>
{
    map_items!();
}

macro_rules! tuples {
    (@check $first:ident $($rest:ident)*) => { ($first::Check<Levels>, tuples!(@check $($rest)*)) };
    (@check) => { Sound };
    ([$($ty:ident $index:tt)+]) => {
        impl<$($ty: Stored),+> Stored for ($($ty,)+) {
            const DIGEST: u64 = shape_digest("()", &[$($ty::DIGEST),+]);
            const TAKES: Takes = Takes::NOTHING$(.beside($ty::TAKES))+;
            type Check<Levels: Depth> = tuples!(@check $($ty)+);

            #[inline]
            fn thaw(frozen: &mut dyn Frozen) -> Thawed<Self> {
                Ok(($(frozen.field($index + 1)?,)+))
            }
        }

        impl<$($ty: Frozen),+> Frozen for ($($ty,)+) {
            fn part(&mut self, id: u32) -> Option<&mut dyn Frozen> {
                match id - 1 {
                    $($index => Some(&mut self.$index),)+
                    _ => None,
                }
            }
        }
    };
    ([$($done:tt)+] $ty:ident $index:tt $($rest:tt)*) => {
        tuples!([$($done)+]);
        tuples!([$($done)+ $ty $index] $($rest)*);
    };
}

tuples!([A 0 B 1] C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11);
