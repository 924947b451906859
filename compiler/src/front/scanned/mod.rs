//! What the scan of Rust sources hands to the later passes. Without the feature `derive` it is empty.

pub(crate) mod initial;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use self::initial::{Initial, Part};
use crate::ast::{self, Declaration, Items};
use crate::diagnostic::{Diagnostic, Span};

/// A library or a binary.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Target {
    /// The name by which code knows the crate.
    pub name: String,
    /// Its first file, as an absolute path.
    pub path: PathBuf,
}

/// What the scan found.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scanned {
    /// The roots and the derived types that they reach.
    pub items: Items,
    /// The roots' migration blocks, each with the place of its rules.
    pub blocks: Vec<(ast::Migration, Span)>,
    /// The package's other derived types. They share no namespace, and their types are unresolved.
    pub unreached: Vec<Declaration>,
    /// The derived roots, by their names in the schema.
    pub roots: BTreeMap<String, DerivedRoot>,
    /// The generic type of each of `items` that is a use of one.
    pub uses: BTreeMap<String, String>,
    /// The digest of each of `items`.
    pub shapes: BTreeMap<String, u64>,
    /// The span of each derived type, with the condition of any `cfg_attr` around its derive.
    pub derived: BTreeMap<Span, Option<Span>>,
    /// The defaults that Rust gives the types in `items`.
    pub defaults: RustDefaults,
    /// Errors about code under which a load could give a wrong value. They fail only a draft.
    pub lints: Vec<Diagnostic>,
    /// The fields that serde skips.
    pub skipped_by_serde: BTreeSet<Span>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Scanned {
    /// Returns the name of the declaration behind a type, which may be one use of a generic type.
    pub fn declared_name<'a>(&'a self, name: &'a str) -> &'a str {
        self.uses.get(name).map_or(name, |generic| generic)
    }
}

/// What a root's generated file must know about its Rust.
#[derive(Clone, Debug)]
pub(crate) struct DerivedRoot {
    /// The environment variable in which its derive looks for that file.
    pub variable: String,
    /// The root's visibility, as source text.
    pub visibility: String,
}

/// The defaults that the game's Rust gives. The history has none of them, so only a draft is checked.
#[derive(Clone, Debug, Default)]
pub(crate) struct RustDefaults {
    /// What Rust says about each stored field and each flag, by the span of its type.
    pub fields: BTreeMap<Span, FieldCode>,
    /// The `Default` of enums and flags, by their names in the schema.
    pub types: BTreeMap<String, Initial>,
    /// The types that have no `Default` in sight. If serde asks for one, a macro writes it.
    pub unseen: BTreeMap<String, Initial>,
    /// The places of the quaternions, which the numbers in their arrays share.
    pub rotations: BTreeSet<Span>,
    /// The places of the variants that have Rust's `#[default]`.
    pub variants: BTreeSet<Span>,
    /// The number that serde_repr writes for a variant, by its place.
    pub discriminants: BTreeMap<Span, i128>,
    /// The places of the fields' types in which a length counts something, such as variants.
    pub counted: BTreeSet<Span>,
}

/// What Rust says about one stored field or flag.
#[derive(Clone, Debug)]
pub(crate) struct FieldCode {
    pub part: Part,
    /// What its struct's `Default` gives it, unless that is derived.
    pub in_default: Option<Initial>,
    /// What the `Default` of its enum gives it, and that of each type that holds its record.
    pub in_holders: Vec<Initial>,
    /// What serde gives it when a file lacks it.
    pub for_serde: Option<Initial>,
    /// Whether it has `serde`, or `as` on a type whose zero need not be the stored type's.
    pub is_converted: bool,
    /// Whether it holds a mirrored type, whose `Default` is not in sight.
    pub is_mirrored: bool,
    /// Whether it has `#[save(default)]`, which sets the five above aside.
    pub has_bare_default: bool,
}

impl FieldCode {
    /// Makes the entry for a part of `default`, which is what the `Default` of its struct or flags
    /// gives.
    pub fn new(part: Part, default: Option<&Initial>) -> Self {
        let in_default = default.and_then(|whole| whole.part(&part));
        let (in_holders, for_serde, is_converted, is_mirrored, has_bare_default) =
            Default::default();
        Self {
            part,
            in_default,
            in_holders,
            for_serde,
            is_converted,
            is_mirrored,
            has_bare_default,
        }
    }

    /// Says whether `#[save(default)]` would change what the checks take its default to be.
    pub fn says_more_than_its_type(&self) -> bool {
        let is_own = |initial: &Initial| !initial.is_of_type();
        let mut initials = self.in_default.iter().chain(&self.in_holders).chain(&self.for_serde);
        !self.has_bare_default && (self.is_converted || self.is_mirrored || initials.any(is_own))
    }
}
