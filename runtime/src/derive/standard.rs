//! [`Stored`] for the types of std and of this crate.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::hash::{BuildHasher, Hash};
use std::time::{Duration, SystemTime};

use savewright_model::Int;

use super::{
    AllowedAttributes, DefaultKind, Depth, Frozen, MISMATCH, NoMismatch, Stored, Thawed,
    shape_digest,
};
use crate::payload::codec::try_from_fn;
use crate::{Keyed, Ref, Timestamp, Uuid};

macro_rules! leaves {
    ($($ty:ty, $name:literal, $kind:expr;)*) => {$(
        impl Stored for $ty {
            const DIGEST: u64 = shape_digest($name, &[]);
            const DEFAULT_KIND: DefaultKind = $kind;
            const ALLOWS: AllowedAttributes = match Self::DEFAULT_KIND {
                DefaultKind::Int(_) => AllowedAttributes::INT,
                DefaultKind::Float { .. } => AllowedAttributes::FLOAT,
                DefaultKind::String => AllowedAttributes::TEXT,
                _ => AllowedAttributes::NOTHING,
            };
            type Check<D: Depth> = NoMismatch;

            #[inline]
            fn thaw(frozen: &mut dyn Frozen) -> Thawed<Self> {
                frozen.take()
            }
        }
    )*};
}

leaves! {
    bool, "bool", DefaultKind::Bool;
    u8, "u8", DefaultKind::Int(Int::U8);
    u16, "u16", DefaultKind::Int(Int::U16);
    u32, "u32", DefaultKind::Int(Int::U32);
    u64, "u64", DefaultKind::Int(Int::U64);
    i8, "i8", DefaultKind::Int(Int::I8);
    i16, "i16", DefaultKind::Int(Int::I16);
    i32, "i32", DefaultKind::Int(Int::I32);
    i64, "i64", DefaultKind::Int(Int::I64);
    f32, "f32", DefaultKind::Float { is_single: true, form: None };
    f64, "f64", DefaultKind::Float { is_single: false, form: None };
    String, "string", DefaultKind::String;
    Uuid, "uuid", DefaultKind::Uuid;
    Timestamp, "timestamp", DefaultKind::Timestamp;
    Duration, "duration", DefaultKind::Duration;
}

impl Stored for SystemTime {
    const DIGEST: u64 = Timestamp::DIGEST;
    const DEFAULT_KIND: DefaultKind = DefaultKind::Timestamp;
    type Check<D: Depth> = NoMismatch;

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
    const ALLOWS: AllowedAttributes = T::ALLOWS;
    const DEFAULT_KIND: DefaultKind = T::DEFAULT_KIND;
    holder!(T::DIGEST, |frozen| T::thaw(frozen).map(Box::new));
}

impl<T: Stored> Stored for Option<T> {
    const ALLOWS: AllowedAttributes = T::ALLOWS.in_option();
    holder!(shape_digest("?", &[T::DIGEST]), |frozen| frozen.part(1).map(T::thaw).transpose());
}

impl<T: Stored> Stored for Vec<T> {
    const ALLOWS: AllowedAttributes = T::ALLOWS.in_list();
    const DEFAULT_KIND: DefaultKind =
        if T::IS_U8 { DefaultKind::Bytes } else { DefaultKind::List(&T::DEFAULT_KIND) };
    holder!(if T::IS_U8 { shape_digest("bytes", &[]) } else { <VecDeque<T>>::DIGEST }, |frozen| {
        frozen.items()
    });
}

impl<T: Stored> Stored for VecDeque<T> {
    const DEFAULT_KIND: DefaultKind = DefaultKind::List(&T::DEFAULT_KIND);
    const ALLOWS: AllowedAttributes = T::ALLOWS.in_list();
    holder!(shape_digest("list", &[T::DIGEST]), |frozen| frozen.items().map(Self::from));
}

impl<T: Stored + Ord> Stored for BTreeSet<T> {
    const DEFAULT_KIND: DefaultKind = DefaultKind::Set(&T::DEFAULT_KIND);
    const ALLOWS: AllowedAttributes = T::ALLOWS.in_list();
    holder!(shape_digest("set", &[T::DIGEST]), |frozen| {
        frozen.take().or_else(|_| frozen.items::<T>().map(Self::from_iter))
    });
}

impl<T: Stored + Eq + Hash, S: BuildHasher + Default + 'static> Stored for HashSet<T, S> {
    const DEFAULT_KIND: DefaultKind = DefaultKind::Set(&T::DEFAULT_KIND);
    const ALLOWS: AllowedAttributes = T::ALLOWS.in_list();
    holder!(shape_digest("set", &[T::DIGEST]), |frozen| frozen.items::<T>().map(Self::from_iter));
}

impl<T: Stored, const N: usize> Stored for [T; N] {
    const ALLOWS: AllowedAttributes = T::ALLOWS.in_array();
    const DEFAULT_KIND: DefaultKind = DefaultKind::Array(&T::DEFAULT_KIND, N);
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
    const ALLOWS: AllowedAttributes = <T::Key>::ALLOWS.in_ref();
    const DIGEST: u64 = shape_digest("ref", &[T::DIGEST]);
    const DEFAULT_KIND: DefaultKind = <T::Key>::DEFAULT_KIND.inside(T::KEY_FORM);
    type Check<D: Depth> = T::Check<D>;

    #[inline]
    fn thaw(frozen: &mut dyn Frozen) -> Thawed<Self> {
        frozen.field(1).map(Self::new)
    }
}

macro_rules! map_items {
    () => {
        const DIGEST: u64 = shape_digest("map", &[K::DIGEST, V::DIGEST]);
        const ALLOWS: AllowedAttributes = V::ALLOWS.in_map(K::ALLOWS);
        const DEFAULT_KIND: DefaultKind = DefaultKind::Map(&K::DEFAULT_KIND, &V::DEFAULT_KIND);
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
    (@check) => { NoMismatch };
    ([$($ty:ident $index:tt)+]) => {
        impl<$($ty: Stored),+> Stored for ($($ty,)+) {
            const DIGEST: u64 = shape_digest("()", &[$($ty::DIGEST),+]);
            const ALLOWS: AllowedAttributes = AllowedAttributes::NOTHING$(.beside($ty::ALLOWS))+;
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
