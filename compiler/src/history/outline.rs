//! Sums a step up for the runtime.

use std::collections::BTreeSet;

use savewright_model::{Field, Fill, Member, Outline, Place, Schema, Type};

use crate::diff::{Versions, members, reach};
use crate::step::Action;

/// `rules` are the step's, in canonical spelling.
pub(super) fn of(versions: Versions<'_>, rules: &[String]) -> Outline {
    let actions = &versions.step.actions;
    let hooks: Vec<_> = actions.iter().filter_map(hook_of).collect();
    let hooked: BTreeSet<_> = hooks.iter().flat_map(|place| made_by(versions, place)).collect();
    let mut entangled = sections_with_shared_hooks(versions, &hooks);
    entangled.extend(actions.iter().flat_map(|action| sections_tied_by(versions, action)));
    let mut fills: Vec<_> =
        actions.iter().filter_map(|action| fill(versions.new, action, rules)).collect();
    fills.sort_by_key(|fill| fill.rule);
    Outline {
        rules: rules.to_vec(),
        fills,
        hooked: hooked.into_iter().map(str::to_owned).collect(),
        entangled: entangled.into_iter().collect(),
    }
}

fn fill(new: &Schema, action: &Action, rules: &[String]) -> Option<Fill> {
    let Action::Fill(place, value) = action else { return None };
    let (variant, field) = match place.member {
        Member::Field(id) => (None, id),
        Member::VariantField(variant, id) => (Some(variant), id),
        _ => return None,
    };
    let start = format!("fill {} = ", members::path(&new.types, place));
    let rule = rules.iter().position(|rule| rule.starts_with(&start))?;
    Some(Fill { rule, type_name: place.type_name.clone(), variant, field, value: value.clone() })
}

/// What a hook has in its hands. That of `custom A.x` gets the whole `A`.
fn hook_of(action: &Action) -> Option<Place> {
    match action {
        Action::Convert(place) => Some(place.clone()),
        Action::Custom(place) => Some(Place::new(&place.type_name, Member::Whole)),
        _ => None,
    }
}

/// The new version's types that a hook returns or adjusts.
fn made_by<'a>(versions: Versions<'a>, hook: &'a Place) -> Vec<&'a str> {
    let mut names = Vec::new();
    match members::field(&versions.new.types, &versions.new_place(hook)) {
        Some(field) => field.ty.each_name(&mut |name| names.push(name)),
        None => names.push(versions.step.new_name(&hook.type_name)),
    }
    names
}

/// Hooks share `self`, so one section's can pass data to another's. The root's can reach them all.
fn sections_with_shared_hooks(versions: Versions<'_>, hooks: &[Place]) -> BTreeSet<u32> {
    let Versions { old, new, .. } = versions;
    if hooks.contains(&Place::new(&old.root, Member::Whole)) {
        return new.sections().iter().map(|section| section.id).collect();
    }
    let owners = hooks.iter().map(|place| place.type_name.as_str());
    let holders = reach::with_holders(&old.types, owners.collect());
    let has_hooks = |section: &&Field| {
        let mut found = hooks.contains(&Place::new(&old.root, Member::Field(section.id)));
        section.ty.each_name(&mut |name| found |= holders.contains(name));
        found
    };
    let sections = old.sections().iter().filter(has_hooks).map(|section| section.id);
    Some(BTreeSet::from_iter(sections)).filter(|sections| sections.len() > 1).unwrap_or_default()
}

/// The section that a `move` brings a value to, or the maps that a `clamp` may shorten.
fn sections_tied_by(versions: Versions<'_>, action: &Action) -> Vec<u32> {
    let new = versions.new;
    let place_of = |section: &Field| Place::new(&new.root, Member::Field(section.id));
    let is_tied = |section: &&Field| match action {
        Action::Move { to, .. } => to.first() == Some(&place_of(section)),
        Action::Clamp(place) => {
            let place = versions.new_place(place);
            let (mut is_named, mut max_len) =
                (place == place_of(section), section.attributes.max_len);
            let mut ty = &section.ty;
            while let (Type::Named(name), Some((inner, attributes))) = (ty, new.types.wrapped(ty)) {
                is_named |= *name == place.type_name;
                (ty, max_len) = (inner, max_len.or(attributes.max_len));
            }
            is_named && max_len.is_some() && matches!(ty, Type::Map(..))
        }
        _ => false,
    };
    new.sections().iter().filter(is_tied).map(|section| section.id).collect()
}
