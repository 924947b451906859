//! What `#[derive(Save)]` calls.
//!
//! A derive sees one declaration and none of the types that it names, so all that depends on them
//! goes through [`Stored`].

mod allowed_attributes;
mod bits;
mod check;
mod converted;
mod default_value;
mod describe;
mod field;
#[cfg(any(feature = "glam", feature = "uuid"))]
mod foreign;
mod frozen;
mod standard;

#[cfg(feature = "bitflags")]
pub use bitflags;
pub use savewright_model::{
    Attributes, Enum, Flag, Merge, Newtype, TypeDef, Variant, mix_digests, shape_digest,
};

pub use self::allowed_attributes::AllowedAttributes;
pub use self::bits::{flag_list, known_bits, mix_flags};
pub use self::check::{Below, CheckResult, Depth, NoMismatch, first_mismatch};
pub use self::converted::{restore, store};
pub use self::default_value::{DefaultKind, DefaultValue};
pub use self::describe::{describe_field, first_version};
pub use self::field::{read_with_default, write_with_default};
pub use self::frozen::{Frozen, MISMATCH, Thawed, thaw_root};
pub use crate::{__converted_methods as converted_methods, __needs_bitflags as needs_bitflags};

use crate::payload::codec::Value;

/// A type that a field of a derived type can have.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be stored in a save",
    label = "not a type that a schema can hold",
    note = "derive `Save` for it, store it as another type with `#[save(as = T)]`, or leave it out with `#[save(skip)]`"
)]
pub trait Stored: Value {
    /// The [`shape_digest`] of the type expression, in which a declared type is only its name.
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
