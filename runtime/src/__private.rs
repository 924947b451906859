//! What generated code, macros and engine plugins call. It is no part of the API, and changes with any version.

pub use savewright_model::{Quantize, StepId, Type, Wire};
#[cfg(feature = "serde")]
pub use {serde, serde_with};

#[cfg(feature = "testing")]
pub use {crate::testing::golden::check as check_goldens, insta};

#[cfg(feature = "file")]
pub use crate::file::panics::catch_panic;
#[cfg(feature = "file")]
pub use crate::file::record_fields::RecordFields;
pub use crate::payload::codec::*;
pub use crate::payload::migrate::{Chain, Growth, Run, WithoutGame, carry, clamp};
pub use crate::payload::values::debug_flags;
pub use crate::{
    __expect_version as expect_version, __flag_set as flag_set,
    __forward_methods as forward_methods, __frozen_methods as frozen_methods,
    __unit_methods as unit_methods, __varint_methods as varint_methods,
};

/// What derived code calls.
#[cfg(feature = "derive")]
pub mod derive {
    pub use crate::derive::*;
}

/// The form of a field with no attributes.
pub const PLAIN: Form = Form::PLAIN;

/// Fails the build unless the compiler that wrote the calling code has this crate's version.
///
/// It is a macro because rustc evaluates no constant while a name is unresolved, which is what
/// another version's code is likely to have. Every version must keep its path and its argument.
///
/// ```compile_fail
/// savewright::__private::expect_version!("0.0.1");
/// ```
#[macro_export]
#[doc(hidden)]
macro_rules! __expect_version {
    ("0.1.0") => {};
    ($compiler:literal) => {
        ::core::compile_error!(::core::concat!(
            "`savewright` is at version 0.1.0 and `savewright-compiler` at ",
            $compiler,
            "; give both the same version in Cargo.toml"
        ));
    };
}
