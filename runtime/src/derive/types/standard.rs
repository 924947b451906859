//! The Rust types that generated code has too, and their kin in std.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::{Duration, SystemTime};

use savewright_model::{Int, Textual};

use crate::derive::{
    AllowedAttributes, DefaultKind, Depth, Each, Frozen, MISMATCH, NoMismatch, Stored, Thawed,
    shape_digest,
};
use crate::payload::codec::try_from_fn;
use crate::{Json, Keyed, Ref, Timestamp, Uuid};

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
                frozen.take().ok_or_else(|| MISMATCH.into())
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
    char, "char", DefaultKind::Textual(Textual::Char);
    u128, "u128", DefaultKind::Textual(Textual::U128);
    i128, "i128", DefaultKind::Textual(Textual::I128);
    Json, "json", DefaultKind::NoLiteral;
    Uuid, "uuid", DefaultKind::Uuid;
    Timestamp, "timestamp", DefaultKind::Timestamp;
    Duration, "duration", DefaultKind::Duration;
}

/// Types that hold less than their twins on some platforms.
macro_rules! narrower {
    ($($ty:ty: $twin:ty, $convert:expr;)*) => {$(
        impl Stored for $ty {
            const DIGEST: u64 = <$twin>::DIGEST;
            const DEFAULT_KIND: DefaultKind = <$twin>::DEFAULT_KIND;
            const ALLOWS: AllowedAttributes = <$twin>::ALLOWS;
            type Check<D: Depth> = NoMismatch;

            #[inline]
            fn thaw(frozen: &mut dyn Frozen) -> Thawed<Self> {
                let twin = <$twin>::thaw(frozen)?;
                let fault = || format!("{twin} does not fit `{}` on this platform", stringify!($ty));
                $convert(twin).ok_or_else(|| fault().into())
            }
        }
    )*};
}

narrower! {
    usize: u64, |twin| Self::try_from(twin).ok();
    isize: i64, |twin| Self::try_from(twin).ok();
    SystemTime: Timestamp, Timestamp::to_system_time;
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

impl<M, T: Stored<M>> Stored<M> for Option<T> {
    const ALLOWS: AllowedAttributes = T::ALLOWS.in_option();
    holder!(shape_digest("?", &[T::DIGEST]), |frozen| frozen.part(1).map(T::thaw).transpose());
}

impl<M, T: Stored<M>> Stored<M> for Vec<T> {
    const ALLOWS: AllowedAttributes = T::ALLOWS.in_list();
    const DEFAULT_KIND: DefaultKind =
        if T::IS_U8 { DefaultKind::Bytes } else { DefaultKind::List(&T::DEFAULT_KIND) };
    holder!(if T::IS_U8 { shape_digest("bytes", &[]) } else { <VecDeque<T>>::DIGEST }, |frozen| {
        frozen.items()
    });
}

impl<M, T: Stored<M>> Stored<M> for VecDeque<T> {
    const DEFAULT_KIND: DefaultKind = DefaultKind::List(&T::DEFAULT_KIND);
    const ALLOWS: AllowedAttributes = T::ALLOWS.in_list();
    holder!(shape_digest("list", &[T::DIGEST]), |frozen| frozen.items().map(Self::from));
}

impl<M, T: Stored<M> + Ord> Stored<M> for BTreeSet<T> {
    stored_set!();
}

impl<M, T: Stored<M>, const N: usize> Stored<M> for [T; N] {
    const ALLOWS: AllowedAttributes = T::ALLOWS.in_array();
    const DEFAULT_KIND: DefaultKind = DefaultKind::Array(&T::DEFAULT_KIND, N);
    holder!(shape_digest("[]", &[T::DIGEST, N as u64]), |frozen| {
        let (mut id, mut fault) = (0, Box::default());
        let items = try_from_fn(|| {
            id += 1;
            frozen.field(id).map_err(|own| fault = own).ok()
        });
        items.ok_or(fault)
    });
}

impl<M, T: Stored + Keyed<Key: Stored<M>>> Stored<M> for Ref<T> {
    const ALLOWS: AllowedAttributes = <T::Key>::ALLOWS.in_ref();
    const DIGEST: u64 = shape_digest("ref", &[T::DIGEST]);
    const DEFAULT_KIND: DefaultKind = <T::Key>::DEFAULT_KIND.inside(T::KEY_FORM);
    type Check<D: Depth> = T::Check<D>;

    #[inline]
    fn thaw(frozen: &mut dyn Frozen) -> Thawed<Self> {
        frozen.field(1).map(Self::new)
    }
}

impl<A, B, K: Stored<A> + Ord, V: Stored<B>> Stored<Each<A, B>> for BTreeMap<K, V> {
    stored_map!();
}

macro_rules! tuples {
    (@check $first:ident $($rest:ident)*) => { ($first::Check<Levels>, tuples!(@check $($rest)*)) };
    (@check) => { NoMismatch };
    ([$($ty:ident $marker:ident $index:tt)+]) => {
        impl<$($marker, $ty: Stored<$marker>),+> Stored<Each<$($marker),+>> for ($($ty,)+) {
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
    ([$($done:tt)+] $ty:ident $marker:ident $index:tt $($rest:tt)*) => {
        tuples!([$($done)+]);
        tuples!([$($done)+ $ty $marker $index] $($rest)*);
    };
}

tuples!([A MA 0 B MB 1] C MC 2 D MD 3 E ME 4 F MF 5 G MG 6 H MH 7 I MI 8 J MJ 9 K MK 10 L ML 11);
