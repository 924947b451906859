//! Types of other crates, each behind the feature of that name.

use super::{AllowedAttributes, DefaultKind, Depth, Frozen, NoMismatch, Stored, Thawed};

/// The [`Stored`] impl of a type that a schema knows as `$twin`.
macro_rules! stored_as {
    ($ty:ty, $twin:ty, $from_twin:expr) => {
        impl Stored for $ty {
            const DIGEST: u64 = <$twin>::DIGEST;
            const DEFAULT_KIND: DefaultKind = <$twin>::DEFAULT_KIND;
            const ALLOWS: AllowedAttributes = <$twin>::ALLOWS;
            type Check<D: Depth> = NoMismatch;

            #[inline]
            fn thaw(frozen: &mut dyn Frozen) -> Thawed<Self> {
                <$twin>::thaw(frozen).map($from_twin)
            }
        }
    };
}

#[cfg(feature = "glam")]
use crate::payload::codec as sw;

#[cfg(feature = "glam")]
macro_rules! arrays {
    ($($item:ty: $($name:ident $len:literal)*;)*) => {$($(
        impl sw::Value for glam::$name {
            fn describe(registry: &mut sw::Registry) -> savewright_model::Type {
                <[$item; $len]>::describe(registry)
            }

            crate::__forward_methods! {
                inner: [$item; $len],
                form: |form| form,
                get: |this| AsRef::<[$item; $len]>::as_ref(this),
                wrap: Self::from_array
            }
        }

        stored_as!(glam::$name, [$item; $len], Self::from_array);
    )*)*};
}

#[cfg(feature = "glam")]
arrays! {
    f32: Vec2 2 Vec3 3 Vec3A 3 Vec4 4 Quat 4;
    f64: DVec2 2 DVec3 3 DVec4 4 DQuat 4;
    i32: IVec2 2 IVec3 3 IVec4 4;
    u32: UVec2 2 UVec3 3 UVec4 4;
}

#[cfg(feature = "uuid")]
stored_as!(uuid::Uuid, crate::Uuid, Self::from);
