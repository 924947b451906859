//! [`Stored`](super::Stored) for the types that no derive sees. The compiler's scan has the same list.

/// The items of a `Stored` impl for a type that a schema knows as `$twin`.
macro_rules! stored_as {
    ($twin:ty, $marker:ty, $from_twin:expr) => {
        const DIGEST: u64 = <$twin as Stored<$marker>>::DIGEST;
        const DEFAULT_KIND: DefaultKind = <$twin as Stored<$marker>>::DEFAULT_KIND;
        const ALLOWS: AllowedAttributes = <$twin as Stored<$marker>>::ALLOWS;
        type Check<D: Depth> = <$twin as Stored<$marker>>::Check<D>;

        #[inline]
        fn thaw(frozen: &mut dyn Frozen) -> Thawed<Self> {
            <$twin as Stored<$marker>>::thaw(frozen).map($from_twin)
        }
    };
}

/// The items for a set of `T`.
macro_rules! stored_set {
    () => {
        const DIGEST: u64 = shape_digest("set", &[T::DIGEST]);
        const DEFAULT_KIND: DefaultKind = DefaultKind::Set(&T::DEFAULT_KIND);
        const ALLOWS: AllowedAttributes = T::ALLOWS.in_list();
        type Check<D: Depth> = T::Check<D>;

        fn thaw(frozen: &mut dyn Frozen) -> Thawed<Self> {
            frozen.take().map_or_else(|| frozen.items::<M, T>().map(Self::from_iter), Ok)
        }
    };
}

/// The items for a map from `K` to `V`.
macro_rules! stored_map {
    () => {
        const DIGEST: u64 = shape_digest("map", &[K::DIGEST, V::DIGEST]);
        const ALLOWS: AllowedAttributes = V::ALLOWS.in_map(K::ALLOWS);
        const DEFAULT_KIND: DefaultKind = DefaultKind::Map(&K::DEFAULT_KIND, &V::DEFAULT_KIND);
        type Check<D: Depth> = (K::Check<D>, V::Check<D>);

        fn thaw(frozen: &mut dyn Frozen) -> Thawed<Self> {
            frozen.take().map_or_else(|| frozen.items::<_, (K, V)>().map(Self::from_iter), Ok)
        }
    };
}

mod clock;
mod declared;
#[cfg(any(feature = "glam", feature = "uuid"))]
mod foreign;
mod hashed;
mod sequences;
mod standard;
mod wrappers;
