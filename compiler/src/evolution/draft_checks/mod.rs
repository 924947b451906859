//! The checks that only a draft gets.
//!
//! They need what the sources say and the history does not keep, such as Rust's `Default`. And a
//! released step is planned again at every build, so no check of the plan may become stricter.

mod defaults;
mod discriminants;
mod messages;
mod tuples;
mod walk;

pub(super) use defaults::defaulted;

use std::collections::BTreeMap;

use savewright_model::{Field, Link, Member, Place, Schema, Step, StepId};

use super::{RootStatus, Today};
use crate::ast::{self, Body, Declaration};
use crate::diagnostic::{Diagnostic, Help, Suggestion};
use crate::diff::{Versions, members};
use crate::front::scanned::Scanned;
use crate::front::scanned::{FieldCode, RustDefaults};
use crate::plan::Plan;
use crate::validate::Validated;

/// A version that may still change, and one step that leads to it.
#[derive(Clone)]
pub(super) struct Draft<'a> {
    pub(super) status: &'a RootStatus,
    pub(super) schema: &'a Schema,
    pub(super) validated: &'a Validated,
    pub(super) step: StepId,
    /// The version that the step starts from, under the draft's IDs.
    pub(super) old: Option<&'a Schema>,
    /// The steps that made that version on a branch, where the draft's authors may not have seen them.
    pub(super) branch: &'a [Link<'a>],
    pub(super) declared: BTreeMap<&'a str, &'a Declaration>,
    pub(super) rust: &'a RustDefaults,
}

/// Checks a draft that has no errors of its own.
pub(super) fn check(draft: &Draft<'_>, plan: &mut Plan, diagnostics: &mut Vec<Diagnostic>) {
    let mut errors = tuples::check(draft, plan);
    errors.extend(defaults::check(draft, plan));
    errors.extend(discriminants::check(draft));
    report_once(errors, diagnostics);
}

/// Reports the scan's lints about the version's types. They are only warnings once it is released,
/// since it must still build.
pub(super) fn lints(scanned: &Scanned, schema: &Schema, is_open: bool, all: &mut Vec<Diagnostic>) {
    let is_held = |name: &String| schema.types.get(name).is_some();
    let own = scanned.lints.iter().filter(|each| each.type_name.iter().any(is_held));
    report_once(own.cloned().map(|lint| if is_open { lint } else { lint.into_warning() }), all);
}

/// Adds the diagnostics that are new. Several roots can hold one type, and each checks it.
fn report_once(found: impl IntoIterator<Item = Diagnostic>, diagnostics: &mut Vec<Diagnostic>) {
    for diagnostic in found {
        if !diagnostics.contains(&diagnostic) {
            diagnostics.push(diagnostic);
        }
    }
}

impl<'a> Draft<'a> {
    pub(super) fn new(today: Today<'a>, status: &'a RootStatus, schema: &'a Schema) -> Self {
        let (Today { items, validated, .. }, rust) = (today, &today.scanned.defaults);
        let declared = items.declarations.iter().map(|each| (each.name.value.as_str(), each));
        let (step, declared) = (status.main_step(), declared.collect());
        Self { status, schema, validated, step, old: None, branch: &[], declared, rust }
    }

    /// Returns the two ends of the step, or `None` for a first version.
    fn versions(&self, step: &'a Step) -> Option<Versions<'a>> {
        Some(Versions { old: self.old?, new: self.schema, step })
    }

    /// Makes the fix that adds a rule to the step.
    pub(super) fn rule_fix(&self, purpose: &str, rule: String) -> Help {
        let suggestion = Suggestion::AddRules(self.status.site(self.step), vec![rule]);
        self.status.declared.syntax.fix(&format!("{purpose}:"), suggestion)
    }

    /// Returns a field, both from the model and as it is written.
    fn field(&self, place: &Place) -> Option<(&'a Field, &'a ast::MemberDecl)> {
        let field = members::field(&self.schema.types, place)?;
        let mut written = self.written_fields(&place.owner()).iter();
        Some((field, written.find(|each| has_id(&each.id, field.id.into()))?))
    }

    /// Returns what Rust says about a field or a flag, if its type is derived.
    fn code(&self, place: &Place) -> Option<&'a FieldCode> {
        let span = match (place.member, &self.declared.get(place.type_name.as_str())?.body) {
            (Member::Flag(id), Body::Flags(flags)) => {
                flags.iter().find(|each| has_id(&each.id, id.into()))?.ty.span
            }
            _ => self.field(place)?.1.ty.span,
        };
        self.rust.fields.get(&span)
    }

    /// Returns the fields of a struct or of a variant, as they are written.
    fn written_fields(&self, owner: &Place) -> &'a [ast::MemberDecl] {
        match (self.declared.get(owner.type_name.as_str()).map(|each| &each.body), owner.member) {
            (Some(Body::Struct(fields)), Member::Whole) => fields,
            (Some(Body::Enum(variants)), Member::Variant(id)) => {
                let variant = variants.iter().find(|each| has_id(&each.id, id.into()));
                variant.map_or(&[], |variant| &variant.fields)
            }
            _ => &[],
        }
    }
}

fn has_id(written: &Option<ast::Number>, id: i64) -> bool {
    written.as_ref().is_some_and(|written| written.value == id.into())
}
