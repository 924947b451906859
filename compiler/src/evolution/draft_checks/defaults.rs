//! A save that lacks a field gets the schema's default. This finds where that is not what the game
//! means: Rust gives another value, or the default is a zero rotation or a ref.

use std::collections::{BTreeMap, BTreeSet};

use savewright_model::{Action, Field, Literal, Member, Place, Type};

use super::walk::Walk;
use super::{Draft, has_id, messages};
use crate::ast::{self, Body};
use crate::diagnostic::{Diagnostic, Span};
use crate::diff::{self, Difference, Versions, members, reach};
use crate::front::rust::scan::defaults::FieldCode;
use crate::front::rust::scan::initial::Initial;
use crate::plan::Plan;

/// Why a save can lack a field.
pub(super) enum Absence {
    /// The field at this place is new, or a `move` makes its optional struct. With it comes the name
    /// that rules have for its type.
    Added(Place, String),
    /// The field at this place has a serde default, so files that serde wrote may lack it.
    Serde(Place),
}

/// What is wrong with a default.
pub(super) enum Cause {
    /// The code at this place gives another value, or one that the scan cannot work out.
    Rust(Span),
    /// The field's written default is not what serde gives it at this place.
    Contradicted(Span),
    Rotation,
    /// The field has `as`, so nothing tells what its zero turns into.
    Converted,
    /// It is a ref to the named type.
    Ref(String),
}

/// A field whose default is wrong.
pub(super) struct WrongDefault {
    pub(super) field: Place,
    pub(super) cause: Cause,
    /// The right default, if that is known.
    pub(super) value: Option<Literal>,
}

pub(super) fn check(draft: &Draft<'_>, plan: &Plan) -> Vec<Diagnostic> {
    let mut errors = BTreeMap::new();
    let mut report = |absence: Absence, walk: Walk<'_, '_>| {
        for fault in walk.faults {
            // A ref is mended where it comes into old saves, and any other default where it stands.
            let place = match (&fault.cause, &absence) {
                (Cause::Ref(_), Absence::Serde(_)) => continue,
                (Cause::Ref(_), Absence::Added(added, _)) => added,
                _ => &fault.field,
            };
            errors.entry(place.clone()).or_insert_with(|| messages::of(draft, &absence, &fault));
        }
    };
    for (place, initial) in serde_defaults(draft) {
        let mut walk = Walk::new(draft);
        match field_at(draft, &place) {
            // Where serde's cannot be worked out, a written default is the answer that was asked for.
            Some((field, ast::MemberDecl { default: Some(default), .. })) => {
                if walk.agrees(&field.ty, default, initial) == Some(false) {
                    walk.fault(&place, Cause::Contradicted(initial.span), None);
                }
            }
            _ => walk.member(&place, initial),
        }
        report(Absence::Serde(place), walk);
    }
    // An undeclared change may be all that makes a field look new.
    if let Some(versions) = draft.versions(&plan.step).filter(|_| plan.is_whole()) {
        for place in defaulted(versions) {
            let (mut walk, moves) = (Walk::new(draft), moves_into(versions, &place));
            walk.field(&place, &moves);
            let has_default = field_at(draft, &place).is_some_and(|(_, own)| own.default.is_some());
            if let Some(code) = code_of(draft, &place).filter(|_| moves.is_empty() && !has_default)
            {
                let flag =
                    code.in_default.iter().filter(|_| matches!(place.member, Member::Flag(_)));
                flag.chain(&code.in_holders).for_each(|initial| walk.member(&place, initial));
            }
            let old_type = versions.old_place(&place).type_name;
            report(Absence::Added(place, old_type), walk);
        }
    }
    errors.into_values().collect()
}

fn serde_defaults<'a>(draft: &Draft<'a>) -> Vec<(Place, &'a Initial)> {
    if draft.rust.fields.values().all(|code| code.for_serde.is_none()) {
        return Vec::new();
    }
    let places = draft.schema.types.iter().flat_map(|(name, def)| {
        members::all_members(def).into_iter().map(move |entry| Place::new(name, entry.member))
    });
    places
        .filter_map(|place| code_of(draft, &place)?.for_serde.as_ref().map(|own| (place, own)))
        .collect()
}

/// Returns what Rust says about a field or a flag, if its type is derived.
pub(super) fn code_of<'a>(draft: &Draft<'a>, place: &Place) -> Option<&'a FieldCode> {
    let span = match (place.member, &draft.declared.get(place.type_name.as_str())?.body) {
        (Member::Flag(id), Body::Flags(flags)) => {
            flags.iter().find(|each| has_id(&each.id, id.into()))?.ty.span
        }
        _ => field_at(draft, place)?.1.ty.span,
    };
    draft.rust.fields.get(&span)
}

/// Lists the fields and flags that the step gives their defaults, in whole or in part.
fn defaulted(versions: Versions<'_>) -> BTreeSet<Place> {
    let (actions, types) = (&versions.step.actions, &versions.new.types);
    let mut places = BTreeSet::new();
    for difference in versions.differences() {
        let Difference::Changed(old, new) = difference else { continue };
        let added = diff::additions(old, new)
            .filter(|entry| entry.field.is_some() || matches!(entry.member, Member::Flag(_)));
        places.extend(added.map(|entry| Place::new(new.0, entry.member)));
    }
    let is_optional = |place: &&Place| {
        members::field(types, place).is_some_and(|field| matches!(field.ty, Type::Option(_)))
    };
    for action in actions {
        if let Action::Move { to, .. } = action {
            places.extend(to[..to.len() - 1].iter().filter(is_optional).cloned());
        }
    }
    places.retain(|place| {
        let whole = Place::new(&versions.old_place(place).type_name, Member::Whole);
        !actions.iter().any(|action| match action {
            Action::Fill(filled, _) => filled == place,
            // Not the `custom` of a removed field: `scaffold` writes that one unasked.
            Action::Custom(at) | Action::Convert(at) => *at == whole,
            _ => false,
        })
    });
    places
}

/// Lists the moves that go into the field wherever it occurs, each from that field on.
fn moves_into<'a>(versions: Versions<'a>, field: &Place) -> Vec<&'a [Place]> {
    let is_optional = members::field(&versions.new.types, field)
        .is_some_and(|field| matches!(field.ty, Type::Option(_)));
    let each = versions.step.actions.iter().filter_map(|action| {
        let Action::Move { to, .. } = action else { return None };
        let at = to.iter().position(|place| place == field)?;
        // Where no move leads, an option is none.
        (is_optional || reach::is_only_way(versions.new, &to[..=at])).then(|| &to[at..])
    });
    each.collect()
}

/// Returns a field of the draft, both from the model and as it is written.
pub(super) fn field_at<'a>(
    draft: &Draft<'a>,
    place: &Place,
) -> Option<(&'a Field, &'a ast::MemberDecl)> {
    let field = members::field(&draft.schema.types, place)?;
    let mut written = draft.written_fields(&place.owner()).iter();
    Some((field, written.find(|each| has_id(&each.id, field.id.into()))?))
}
