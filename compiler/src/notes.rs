//! The parts of a source that shape the generated code and never reach a save.

/// A doc comment and Rust-only attributes. They never reach the history or a file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Note {
    /// The lines of the `///` comment, without the slashes and the space after them.
    pub docs: Vec<String>,
    /// Whether the field has `@box`.
    pub boxed: bool,
    /// The traits in the type's `@derive(…)`.
    pub derives: Vec<Derive>,
}

/// A trait that `@derive` can ask for. It is also derived for the types inside, and brings the
/// traits that it needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Derive {
    /// Needs a type with no string, bytes, list, set, map, open enum, `@box` or recursion.
    Copy,
    /// Needs a type with no float.
    Eq,
    /// Works for any type.
    PartialOrd,
    /// Needs a type with no float.
    Ord,
    /// Needs a type with no float.
    Hash,
    /// Is serde's, and needs the runtime's feature `serde`.
    Serialize,
    /// Is serde's, and needs the runtime's feature `serde`.
    Deserialize,
}
