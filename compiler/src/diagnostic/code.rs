//! The names of the checks.

use std::fmt;

macro_rules! codes {
    ($($(#[$doc:meta])* $variant:ident = $name:literal,)*) => {
        /// Which check a diagnostic comes from.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Code {
            $($(#[$doc])* $variant,)*
        }

        impl Code {
            /// Every code.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// Returns the name that users see.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

codes! {
    /// The text is not in the schema language.
    Syntax = "syntax",
    /// Two members of a type have one ID.
    IdDuplicate = "id-duplicate",
    /// An ID is missing, or one that the wire cannot hold.
    IdInvalid = "id-invalid",
    /// Two types, or two members of a type, have one name.
    NameDuplicate = "name-duplicate",
    /// A type's name is not declared.
    UnknownType = "unknown-type",
    /// A type cannot be stored.
    InvalidType = "invalid-type",
    /// An attribute is unknown, malformed or misplaced.
    InvalidAttribute = "invalid-attribute",
    /// A default does not fit its field.
    InvalidDefault = "invalid-default",
    /// A member has the ID and type that it was released with, and another name.
    NameChanged = "name-changed",
    /// A value is stored in another way than it was released with.
    TypeChanged = "type-changed",
    /// A member has the name that it was released with, and another ID.
    IdChanged = "id-changed",
    /// A released field is gone.
    FieldRemoved = "field-removed",
    /// A released variant or flag is gone.
    VariantRemoved = "variant-removed",
    /// A constraint refuses values that a released version allowed.
    RangeNarrowed = "range-narrowed",
    /// An ID meant something else in a released version.
    IdReused = "id-reused",
    /// The meaning changed under a released number.
    VersionNotRaised = "version-not-raised",
    /// The version does not follow the last released one.
    VersionGap = "version-gap",
    /// A released version has no step that leads towards the current one.
    NoPath = "no-path",
    /// The history is not as `release` wrote it.
    HistoryEdited = "history-edited",
    /// A rule names no real change, or a block is for another step.
    MigrationInvalid = "migration-invalid",
    /// A step needs Rust, and its file is missing.
    HookMissing = "hook-missing",
    /// A draft is about to ship.
    Unreleased = "unreleased",
    /// The input is past one of the compiler's limits.
    Limit = "limit",
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
