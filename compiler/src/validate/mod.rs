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

pub(crate) use self::bounds::untyped;
pub(crate) use self::broken_members::BrokenMembers;
pub(crate) use self::literal::duration;
pub(crate) use self::members::{MemberKind, rust_spelling};
use crate::ast::{self, Items, Value};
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
    let mut checker = Checker::new(&Types::default(), items, diagnostics);
    lower::declarations(&mut checker);
    recursion::wrappers_end(&mut checker);
    recursion::defaults_are_finite(&mut checker);
    shapes::check(&mut checker);
    constraints::check(&mut checker);
    derives::check(&mut checker);
    checker.result.broken_members = broken_members::find(&checker);
    checker.result.roots.sort_by(|a, b| a.name.cmp(&b.name));
    checker.result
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
    let mut checker = Checker::new(earlier, items, found);
    lower::declarations(&mut checker);
    // Reading a default goes through newtypes and keys, which an edit could have made endless.
    let is_wrapper = |field: &FieldLike<'_>| {
        !field.is_field() || attributes::find(field.attributes, "key").is_some()
    };
    if checker.fields.iter().any(is_wrapper) {
        recursion::wrappers_end(&mut checker);
    }
    constraints::check(&mut checker);
    checker.result
}

/// Reads a value of `ty` that satisfies `bounds` and those of the newtypes inside `ty`.
pub fn literal(types: &Types, ty: &Type, bounds: &Attributes, value: &Value) -> Verdict<Literal> {
    constraints::checked_literal(types, ty, bounds, value, "@")
}

/// What the checks share.
struct Checker<'a> {
    items: &'a Items,
    /// The first declaration of each name.
    declared: BTreeMap<&'a str, &'a ast::Declaration>,
    /// Every field and newtype whose type resolves.
    fields: Vec<FieldLike<'a>>,
    /// The types whose members cannot be relied on: unknown, incomplete, or wrapping themselves.
    opaque: BTreeSet<String>,
    /// Where each broken declaration is wrong, or could not be read.
    faults: BTreeMap<String, Vec<Span>>,
    result: Validated,
    diagnostics: &'a mut Vec<Diagnostic>,
}

/// A field or a newtype: something that holds a value.
#[derive(Clone)]
struct FieldLike<'a> {
    owner: &'a ast::Declaration,
    /// Its place, or `None` for a field whose ID or name is invalid, which is checked but not kept.
    place: Option<Place>,
    name: &'a ast::Name,
    ty: Type,
    written: &'a ast::TypeExpr,
    default: Option<&'a ast::Value>,
    attributes: &'a [ast::Attribute],
    /// The span of the whole field, or `None` for a newtype.
    span: Option<Span>,
}

impl FieldLike<'_> {
    fn is_field(&self) -> bool {
        self.span.is_some()
    }

    fn make_optional(&self, lead: &str) -> Help {
        let (ty, shown) = (self.written.span, self.ty.to_string());
        self.owner.syntax.fix(lead, Suggestion::MakeOptional { ty, shown })
    }
}

impl<'a> Checker<'a> {
    fn new(earlier: &Types, items: &'a Items, diagnostics: &'a mut Vec<Diagnostic>) -> Self {
        let unreadable: BTreeSet<_> =
            items.unreadable_types.iter().map(|name| name.value.clone()).collect();
        let result =
            Validated { types: earlier.clone(), broken: unreadable.clone(), ..Default::default() };
        let (declared, faults) = (BTreeMap::new(), BTreeMap::new());
        Self {
            items,
            declared,
            fields: Vec::new(),
            opaque: unreadable,
            faults,
            result,
            diagnostics,
        }
    }

    fn report(&mut self, owner: &ast::Declaration, diagnostic: Diagnostic) {
        self.mark_broken(owner, diagnostic.span);
        self.diagnostics.push(diagnostic.in_type(&owner.name.value));
    }

    fn mark_broken(&mut self, owner: &ast::Declaration, at: Span) {
        self.result.broken.insert(owner.name.value.clone());
        self.faults.entry(owner.name.value.clone()).or_default().push(at);
    }

    /// Says whether all that `ty` names, and all that those wrap, can be relied on.
    fn is_known(&self, ty: &Type) -> bool {
        let mut is_known = true;
        ty.each_name(&mut |name| is_known &= !self.opaque.contains(name));
        is_known
    }
}
