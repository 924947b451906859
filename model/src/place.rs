//! The address of a type or a member within one version.

/// A type or one of its members, in one version.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    /// The name of the type.
    pub type_name: String,
    /// Which part of it.
    pub member: Member,
}

/// A part of a declaration, by ID.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Member {
    /// The declaration itself.
    Whole,
    /// A struct's field.
    Field(u32),
    /// An enum's variant.
    Variant(i32),
    /// A field of an enum's variant.
    VariantField(i32, u32),
    /// An enum's `@other` variant.
    Other,
    /// One flag.
    Flag(u32),
}

impl Place {
    /// That member of the named type.
    pub fn new(type_name: impl Into<String>, member: Member) -> Self {
        Self { type_name: type_name.into(), member }
    }
}
