//! A Savewright schema as plain data.
//!
//! The compiler, the runtime and the command all share this one model. It holds *meaning* only:
//! comments, source positions and Rust-only attributes stay in the compiler. Games do not depend
//! on this crate directly, and its API may change in any version.

mod attributes;
mod change;
mod descriptor;
mod fingerprint;
mod generic;
mod identity;
mod literal;
mod moment;
mod place;
pub mod program;
mod reach;
mod reshape;
mod schema;
mod shape;
mod step;
mod suggest;
mod text;
mod textual;
mod timeline;
mod ty;
mod version;
mod well_formed;

pub use attributes::{Attributes, Merge, Quantize, Range, Wire};
pub use change::{Change, Mismatch, Stored, compare, first_manual_change, widens};
pub use descriptor::{DescriptorError, Descriptors};
pub use fingerprint::Fingerprint;
pub use generic::{Argument, name_of_use};
pub use identity::Anonymous;
pub use literal::Literal;
pub use moment::Moment;
pub use place::{Member, Place};
pub use reach::leading_to;
pub use reshape::Reshape;
pub use schema::{
    Enum, Field, Flag, MAX_FIELD_ID, MAX_FLAG_ID, Newtype, RESERVED_FIELD_IDS, Schema, TypeDef,
    Types, Variant, is_position, is_tuple, is_valid_field_id,
};
pub use shape::{mix_digests, shape_digest};
pub use step::{Action, Step};
pub use suggest::{nearest, slips};
pub use text::{Decoded, Encoding, decode_text};
pub use textual::Textual;
pub use timeline::{Join, Link, Release, Timeline};
pub use ty::{Int, MAX_ARRAY_LEN, MAX_TUPLE_LEN, MAX_TYPE_DEPTH, Type};
pub use version::{StepId, Version};

/// The folder of golden saves, from a project's folder.
pub const GOLDEN_DIR: &str = "schemas/golden";

/// Returns the file stem and the version in a name that `release` gives, such as `game-v4-1.sav`.
pub fn golden_name(name: &str) -> Option<(&str, Version)> {
    let (rest, number) = name.strip_suffix(".sav")?.rsplit_once('-')?;
    let (stem, version) = rest.rsplit_once("-v")?;
    number.parse::<u32>().ok()?;
    Some((stem, version.parse().ok()?))
}
