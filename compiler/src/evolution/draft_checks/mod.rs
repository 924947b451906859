//! The checks that only a draft gets.
//!
//! They need what the sources say and the history does not keep, such as Rust's `Default`. And a
//! released step is planned again at every build, so no check of the plan may become stricter.

mod defaults;
mod messages;
mod tuples;
mod walk;

use std::collections::BTreeMap;

use savewright_model::{Member, Place, Schema, Step};

use super::{Lineage, Today};
use crate::ast::{self, Body, Declaration};
use crate::diagnostic::{Diagnostic, Severity};
use crate::diff::Versions;
use crate::front::rust::scan::Scanned;
use crate::front::rust::scan::defaults::RustDefaults;
use crate::plan::Plan;
use crate::validate::Validated;

/// A version that may still change, and has no errors of its own.
pub(super) struct Draft<'a> {
    lineage: &'a Lineage,
    schema: &'a Schema,
    validated: &'a Validated,
    declared: BTreeMap<&'a str, &'a Declaration>,
    rust: &'a RustDefaults,
}

pub(super) fn check(draft: &Draft<'_>, plan: &mut Plan, diagnostics: &mut Vec<Diagnostic>) {
    let mut errors = tuples::check(draft, plan);
    errors.extend(defaults::check(draft, plan));
    report_once(errors, diagnostics);
}

/// Reports the scan's lints about the version's types. They are only warnings once it is released,
/// since it must still build.
pub(super) fn lints(scanned: &Scanned, schema: &Schema, is_open: bool, all: &mut Vec<Diagnostic>) {
    let is_held = |name: &String| schema.types.get(name).is_some();
    let own = scanned.lints.iter().filter(|each| each.type_name.iter().any(is_held));
    let mut own: Vec<_> = own.cloned().collect();
    for lint in own.iter_mut().filter(|_| !is_open) {
        lint.severity = Severity::Warning;
    }
    report_once(own, all);
}

/// Adds the diagnostics that are new. Several roots can hold one type, and each checks it.
fn report_once(found: Vec<Diagnostic>, diagnostics: &mut Vec<Diagnostic>) {
    for diagnostic in found {
        if !diagnostics.contains(&diagnostic) {
            diagnostics.push(diagnostic);
        }
    }
}

impl<'a> Draft<'a> {
    pub(super) fn new(today: Today<'a>, lineage: &'a Lineage, schema: &'a Schema) -> Self {
        let (Today { items, validated, .. }, rust) = (today, &today.scanned.defaults);
        let declared = items.declarations.iter().map(|each| (each.name.value.as_str(), each));
        Self { lineage, schema, validated, declared: declared.collect(), rust }
    }

    /// Returns the last release and the draft, or `None` for a first version.
    fn versions(&self, step: &'a Step) -> Option<Versions<'a>> {
        let old = &self.lineage.history.as_ref()?.last().release.schema;
        Some(Versions { old, new: self.schema, step })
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
