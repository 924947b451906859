//! A save that lacks a field gets the schema's default. This finds where that is not what the game
//! means: Rust gives another value, or the default is a zero rotation or a ref.

use std::collections::{BTreeMap, BTreeSet};

use savewright_model::{Action, Literal, Member, Place, Type};

use super::walk::Walk;
use super::{Draft, messages};
use crate::ast;
use crate::diagnostic::{Diagnostic, Span};
use crate::diff::{self, Versions, members, reach};
use crate::front::scanned::initial::Initial;
use crate::plan::{self, Plan};

/// A field that a save can lack.
pub(super) struct Absence {
    pub(super) field: Place,
    /// The name that rules have for its type, if the field is new or adapted, or a `move` makes its
    /// struct. Otherwise the field has a serde default, so files that serde wrote may lack it.
    pub(super) added_to: Option<String>,
}

/// What is wrong with a default.
pub(super) enum Cause {
    /// The code at this place gives another value, or one that Savewright cannot work out.
    Rust(Span),
    /// The field's written default is not what serde gives it at this place.
    Contradicted(Span),
    Rotation,
    /// The field has `as`, so nothing tells what its zero turns into.
    Converted,
    /// It holds a mirrored type, whose `Default` need not be its mirror's.
    Mirrored,
    /// It has `serde`, and nothing that serde could read.
    NoValue,
    /// It is a `NonZero` number.
    Zero,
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
            let place = match fault.cause {
                Cause::Ref(_) if absence.added_to.is_none() => continue,
                Cause::Ref(_) => &absence.field,
                _ => &fault.field,
            };
            errors.entry(place.clone()).or_insert_with(|| messages::of(draft, &absence, &fault));
        }
    };
    for (place, initial) in serde_defaults(draft) {
        let mut walk = Walk::new(draft);
        walk.runs_default = true;
        match draft.field(&place) {
            // Where serde's cannot be worked out, a written default is the answer that was asked for.
            Some((field, ast::MemberDecl { ty, default: Some(default), .. })) => {
                if walk.agrees(ty, &field.ty, default, initial) == Some(false) {
                    walk.fault(&place, Cause::Contradicted(initial.span), None);
                }
            }
            _ => walk.member(&place, initial),
        }
        report(Absence { field: place, added_to: None }, walk);
    }
    // An undeclared change may be all that makes a field look new.
    if let Some(versions) = draft.versions(&plan.step).filter(|_| plan.is_whole()) {
        for place in defaulted(versions) {
            let (mut walk, moves) = (Walk::new(draft), moves_into(versions, &place));
            walk.field(&place, &moves);
            let has_default = draft.field(&place).is_some_and(|(_, own)| own.default.is_some());
            if let Some(code) = draft.code(&place).filter(|_| moves.is_empty() && !has_default) {
                let flag =
                    code.in_default.iter().filter(|_| matches!(place.member, Member::Flag(_)));
                flag.chain(&code.in_holders).for_each(|initial| walk.member(&place, initial));
            }
            let added_to = Some(versions.old_place(&place).type_name);
            report(Absence { field: place, added_to }, walk);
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
        .filter_map(|place| draft.code(&place)?.for_serde.as_ref().map(|own| (place, own)))
        .collect()
}

/// Lists the fields and flags that the step gives their defaults, in whole or in part.
pub(in crate::evolution) fn defaulted(versions: Versions<'_>) -> BTreeSet<Place> {
    let actions = &versions.step.actions;
    let mut added =
        Vec::from_iter(versions.changed().flat_map(|(old, new)| diff::additions(old, new)));
    added.retain(|(_, entry)| !matches!(entry.member, Member::Variant(_)));
    let mut places = BTreeSet::from_iter(added.into_iter().map(|(place, _)| place));
    for action in actions {
        if let Action::Move { to, .. } = action {
            let way = &to[..to.len() - 1];
            places.extend(way.iter().filter(|at| is_optional(versions, at)).cloned());
        }
        if let Action::Adapt(at) = action
            && let Some(old) = members::field(&versions.old.types, at)
            && let Some(new) = members::field(&versions.new.types, &versions.new_place(at))
            && plan::takes_default(&old.ty, &new.ty)
        {
            places.insert(versions.new_place(at));
        }
    }
    places.retain(|place| {
        let whole = Place::new(&versions.old_place(place).type_name, Member::Whole);
        !actions.iter().any(|action| match action {
            Action::Fill(filled, _) => filled == place,
            // Not the `custom` of a removed field: `scaffold` writes that one unasked.
            Action::Custom(at) | Action::Convert(at) | Action::Prune(at) => *at == whole,
            _ => false,
        })
    });
    places
}

/// Lists the moves that go into the field wherever it occurs, each from that field on.
fn moves_into<'a>(versions: Versions<'a>, field: &Place) -> Vec<&'a [Place]> {
    let each = versions.step.actions.iter().filter_map(|action| {
        let Action::Move { to, .. } = action else { return None };
        let at = to.iter().position(|place| place == field)?;
        let is_only_way = || reach::is_only_way(versions.new, &to[..=at]);
        // Where no move leads, an option is none.
        (is_optional(versions, field) || is_only_way()).then(|| &to[at..])
    });
    each.collect()
}

fn is_optional(versions: Versions<'_>, place: &Place) -> bool {
    members::field(&versions.new.types, place).is_some_and(|own| matches!(own.ty, Type::Option(_)))
}
