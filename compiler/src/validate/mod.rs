//! Checks one version of a schema on its own, and turns its syntax tree into the model.
//!
//! One mistake gives one error: what is wrong is left out of the model, its type is marked as
//! broken, and later checks keep quiet about whatever they cannot know.

mod attributes;
mod bounds;
mod broken_members;
mod constraints;
mod derives;
mod expression;
mod graph;
mod literal;
mod lower;
mod members;
mod recursion;
mod shapes;

use std::collections::{BTreeMap, BTreeSet};

use savewright_model::{Attributes, Literal, Place, Type, Types, Version};

pub use self::attributes::known_attributes;
pub(crate) use self::bounds::untyped;
pub(crate) use self::broken_members::BrokenMembers;
pub(crate) use self::constraints::is_default_valid;
pub use self::expression::{BUILT_IN, GENERIC};
pub(crate) use self::literal::duration;
pub(crate) use self::members::{MemberKind, rust_spelling};
use crate::ast::{Attribute, Declaration, Items, MemberDecl, Value};
use crate::diagnostic::{Diagnostic, Help, Span, Suggestion, Syntax, Verdict};
use crate::notes::Note;

/// What the sources mean, as far as they are valid.
#[derive(Clone, Debug, Default)]
pub struct Validated {
    /// Every declaration. Those in [`Self::broken`] may lack members.
    pub types: Types,
    /// The doc comments and the Rust-only attributes.
    pub notes: BTreeMap<Place, Note>,
    /// Where each type and member is written.
    pub spans: BTreeMap<Place, Spans>,
    /// Every `save` with a valid version, in the order of their names.
    pub roots: Vec<RootDeclaration>,
    /// The types that have an error, and the names that are unknown or unreadable.
    pub broken: BTreeSet<String>,
    /// The members that have the errors, for each broken type whose other members are sound.
    pub(crate) broken_members: BTreeMap<String, BrokenMembers>,
}

/// Where a type or a member is written. A part that it lacks has the span of its name.
#[derive(Clone, Copy, Debug)]
pub struct Spans {
    pub whole: Span,
    pub name: Span,
    pub id: Span,
    /// What a field or a newtype holds.
    pub ty: Span,
    /// The words of the front end that read it.
    pub syntax: &'static Syntax,
}

/// The name and the version of a `save`.
#[derive(Clone, Debug)]
pub struct RootDeclaration {
    pub name: String,
    /// Its version, which counts from 1.
    pub version: Version,
    /// Where that number is written.
    pub version_span: Span,
    /// The words of the front end that read it.
    pub syntax: &'static Syntax,
}

impl Validated {
    /// Says whether the named type reaches nothing that is broken.
    pub fn is_sound(&self, name: &str) -> bool {
        self.types.reachable_from(name).iter().all(|(name, _)| !self.broken.contains(name))
    }
}

/// Checks the declarations of a project.
pub fn validate(items: &Items, diagnostics: &mut Vec<Diagnostic>) -> Validated {
    let mut checker = lower::declarations(&Types::default(), items);
    recursion::wrappers_end(&mut checker);
    recursion::defaults_are_finite(&mut checker);
    shapes::check(&mut checker);
    constraints::check(&mut checker);
    derives::check(&mut checker);
    for (name, faults) in &checker.faults {
        let owner = checker.declared.get(name.as_str());
        let members = owner.and_then(|owner| BrokenMembers::find(owner, faults));
        checker.result.broken_members.extend(members.map(|members| (name.clone(), members)));
    }
    checker.result.roots.sort_by(|a, b| a.name.cmp(&b.name));
    checker.finish(diagnostics)
}

/// Reads the declarations of one released version, which add to or replace `earlier`.
///
/// They passed every check once, and their fingerprint will prove it. So this leaves out the checks
/// that walk all types, which would make a long history slow.
pub(crate) fn read_released(
    earlier: &Types,
    items: &Items,
    found: &mut Vec<Diagnostic>,
) -> Validated {
    let mut checker = lower::declarations(earlier, items);
    // Reading a default goes through newtypes and keys, which an edit could have made endless.
    if checker.fields.iter().any(|each| each.field.is_none_or(|field| field.has("key"))) {
        recursion::wrappers_end(&mut checker);
    }
    constraints::check(&mut checker);
    checker.finish(found)
}

/// Reads a value of `ty` that satisfies `bounds` and those of the newtypes inside `ty`.
pub fn literal(types: &Types, ty: &Type, bounds: &Attributes, value: &Value) -> Verdict<Literal> {
    constraints::checked_literal(types, ty, bounds, value, "@")
}

/// What the checks share.
#[derive(Default)]
struct Checker<'a> {
    /// Whether a syntax error may hide any declaration.
    has_unreadable_text: bool,
    /// The first declaration of each name.
    declared: BTreeMap<&'a str, &'a Declaration>,
    /// Every field and newtype whose type resolves.
    fields: Vec<FieldLike<'a>>,
    /// The types whose members cannot be relied on: unknown, incomplete, or wrapping themselves.
    opaque: BTreeSet<String>,
    /// The places at which each broken name is wrong, or could not be read.
    faults: BTreeMap<String, Vec<Span>>,
    /// What becomes [`Validated::spans`]. A map is built faster from all its entries at once.
    spans: Vec<(Place, Spans)>,
    result: Validated,
    diagnostics: Vec<Diagnostic>,
}

/// The checks that look at one declaration.
struct DeclarationChecker<'c, 'a> {
    checker: &'c mut Checker<'a>,
    owner: &'a Declaration,
}

impl DeclarationChecker<'_, '_> {
    fn report(&mut self, diagnostic: Diagnostic) {
        self.checker.report(self.owner, diagnostic);
    }
}

/// A field or a newtype: something that holds a value.
struct FieldLike<'a> {
    owner: &'a Declaration,
    /// The field, or `None` for a newtype.
    field: Option<&'a MemberDecl>,
    /// Its place, or `None` for a field whose ID or name is invalid, which is checked but not kept.
    place: Option<Place>,
    ty: Type,
    ty_span: Span,
}

impl<'a> FieldLike<'a> {
    fn attributes(&self) -> &'a [Attribute] {
        self.field.map_or(&self.owner.attributes, |field| &field.attributes)
    }

    fn has_default(&self) -> bool {
        self.field.is_some_and(|field| field.default.is_some())
    }

    fn make_optional(&self, lead: &str) -> Help {
        let (ty, shown) = (self.ty_span, self.ty.to_string());
        self.owner.syntax.fix(lead, Suggestion::MakeOptional { ty, shown })
    }
}

impl Checker<'_> {
    fn report(&mut self, owner: &Declaration, diagnostic: Diagnostic) {
        self.mark_broken(&owner.name.value, diagnostic.span);
        self.diagnostics.push(diagnostic.in_type(&owner.name.value));
    }

    fn mark_broken(&mut self, name: &str, at: Span) {
        self.faults.entry(name.to_owned()).or_default().push(at);
    }

    /// Says whether all that `ty` names, and all that those wrap, can be relied on.
    fn is_known(&self, ty: &Type) -> bool {
        ty.names().all(|name| !self.opaque.contains(name))
    }

    fn finish(self, diagnostics: &mut Vec<Diagnostic>) -> Validated {
        diagnostics.extend(self.diagnostics);
        Validated { broken: self.faults.into_keys().collect(), ..self.result }
    }
}
