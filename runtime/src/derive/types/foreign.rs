//! glam's vectors, and uuid's `Uuid`.

use crate::derive::{AllowedAttributes, DefaultKind, Depth, Frozen, Stored, Thawed};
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

        impl Stored for glam::$name {
            stored_as!([$item; $len], (), Self::from_array);
        }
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
impl Stored for uuid::Uuid {
    stored_as!(crate::Uuid, (), Self::from);
}
