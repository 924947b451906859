//! A tuple with no IDs goes by position, which holds only while no field comes or goes.

use savewright_model::{Action, Field, Member, Place, TypeDef};

use super::Draft;
use crate::diagnostic::{Code, Diagnostic};
use crate::diff::{Versions, members};
use crate::plan::{Plan, UndeclaredChange};
use crate::print::in_source_order;

/// Asks for IDs in each tuple whose positions may have shifted. That error replaces what the plan
/// found in the tuple, which rests on a guess.
pub(super) fn check(draft: &Draft<'_>, plan: &mut Plan) -> Vec<Diagnostic> {
    let Some(versions) = draft.versions(&plan.step) else { return Vec::new() };
    let mut errors = Vec::new();
    for ((old_name, old), (new_name, _)) in versions.changed() {
        for (member, released) in records(old) {
            let (old, new) = (Place::new(old_name, member), Place::new(new_name, member));
            let written = draft.written_fields(&new);
            if written.first().is_some_and(|field| field.is_positional)
                && !positions_hold(versions, &old, released, written.len())
            {
                let mut own = plan.undeclared.iter().filter(|each| each.is_about_field_of(&new));
                // That error asks for IDs too, and knows which one is free.
                if own.next().is_some_and(UndeclaredChange::is_reuse)
                    && own.all(UndeclaredChange::is_reuse)
                {
                    continue;
                }
                plan.undeclared.retain(|change| !change.is_about_field_of(&new));
                errors.push(error(draft, &old, &new, released));
            }
        }
    }
    errors
}

/// Lists the fields of the struct, or of each variant.
fn records(def: &TypeDef) -> Vec<(Member, &[Field])> {
    match def {
        TypeDef::Struct(fields) => vec![(Member::Whole, fields)],
        _ => members::members(def).iter().map(|entry| (entry.member, entry.fields)).collect(),
    }
}

/// Says whether the fields are surely the first released ones: a rule names each one past them. No
/// rule shows where a new field went, since the 3 in `fill Purse.3` could be meant as its ID.
fn positions_hold(versions: Versions<'_>, old: &Place, released: &[Field], count: usize) -> bool {
    let actions = &versions.step.actions;
    // Names have their own checks, and a hook that converts the whole type sets every field.
    if released.iter().all(|field| field.position().is_none())
        || versions.step.converts_whole(&old.type_name)
    {
        return true;
    }
    let taken = actions.iter().filter(|action| {
        matches!(action, Action::Drop(_) | Action::Custom(_) | Action::Move { .. })
    });
    let variant = if let Member::Variant(id) = old.member { Some(id) } else { None };
    let has_rule = |id| {
        let mut places = taken.clone().flat_map(Action::places);
        places.any(|at| at.is(&old.type_name, Member::field(variant, id)))
    };
    count <= released.len()
        && released.iter().all(|field| field.position() == Some(field.id))
        && (count as u32 + 1..=released.len() as u32).all(has_rule)
}

fn error(draft: &Draft<'_>, old: &Place, new: &Place, released: &[Field]) -> Diagnostic {
    let (path, written) = (draft.schema.types.path(new), draft.written_fields(new));
    let (before, after) = (released.len(), written.len());
    let message = match before == after {
        true => format!("the fields of `{path}` were released with IDs, and have none"),
        false => format!("`{path}` went from {before} to {after} fields, and they have no IDs"),
    };
    let is_derived = draft.rust.fields.contains_key(&written[0].ty.span);
    let spelled = in_source_order(released).into_iter().map(|field| match is_derived {
        true => format!("#[save(id = {})] …", field.id),
        false => format!("{} {}", field.id, field.ty),
    });
    let span = written[0].span.to(written[after - 1].span);
    let error = Diagnostic::error(Code::IdInvalid, span, message)
        .note("they go by position, so a saved value could load into its neighbour")
        .help(format!(
            "give each field that stays its ID, and each new one an ID that was never used; the release had `({})`",
            spelled.collect::<Vec<_>>().join(", ")
        ))
        .in_type(&new.type_name);
    let history = draft.status.history.iter();
    history.fold(error, |error, history| history.cite(error, draft.step.from, old))
}
