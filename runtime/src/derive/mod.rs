//! What `#[derive(Save)]` calls.
//!
//! A derive sees one declaration and none of the types that it names, so all that depends on them
//! goes through [`Stored`].

mod allowed_attributes;
mod bits;
mod check;
mod codec;
mod converted;
mod default_value;
mod describe;
mod frozen;
mod types;

#[cfg(feature = "bitflags")]
pub use bitflags;
pub use savewright_model::{
    Argument, Attributes, Enum, Flag, Merge, Newtype, TypeDef, Variant, mix_digests, name_of_use,
    shape_digest,
};

pub use self::allowed_attributes::AllowedAttributes;
pub use self::bits::{flag_list, known_bits, mix_flags};
pub use self::check::{Below, CheckResult, Depth, NoMismatch, first_mismatch, mismatch_in};
pub use self::codec::{Codec, Each, With};
pub use self::converted::*;
pub use self::default_value::{DefaultKind, DefaultValue};
pub use self::describe::{describe_field, first_version};
pub use self::frozen::{Frozen, MISMATCH, Thawed, thaw_root};
pub use crate::{
    __converted_methods as converted_methods, __needs_bitflags as needs_bitflags,
    __needs_serde as needs_serde,
};

use crate::payload::codec::Value;

/// A type that a field of a derived type can have.
///
/// A type has this trait for exactly one marker `M`, which leads to the mirrors of all that it holds.
/// So rustc infers `M` from the type, and a field never names a mirror.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be stored in a save",
    label = "not a type that a schema can hold",
    note = "derive `Save` for it or for a mirror of it, or write `#[save(serde)]` or `#[save(skip)]` on the field"
)]
pub trait Stored<M = ()>: Value<M> {
    /// The [`shape_digest`] of the type expression, in which a declared type is only its name and
    /// its arguments.
    const DIGEST: u64;
    /// Which defaults it takes.
    const DEFAULT_KIND: DefaultKind = DefaultKind::NoLiteral;
    /// Which attributes it takes.
    const ALLOWS: AllowedAttributes = AllowedAttributes::NOTHING;

    /// Compares the declarations that it reaches with those that the build script read.
    type Check<D: Depth>: CheckResult;

    /// Takes the contents of the same type's twin in the newest frozen version.
    fn thaw(frozen: &mut dyn Frozen) -> Thawed<Self>;
}
