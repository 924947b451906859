//! Finds the defaults and bounds that the other line's steps used, and that the draft has changed
//! since. A join knows only the draft's, so it would give its saves other values.

use savewright_model::{Action, Field, Literal, Member, Place, Type};

use super::{Loss, doubts};
use crate::diff::lines::{self, Lines};
use crate::diff::members::{self, all_members};
use crate::print::Printer;

/// Lists them, each with the `fill` that makes up for it if there is one.
pub(super) fn outdated(lines: &Lines<'_>) -> Vec<(Loss, Option<String>)> {
    let added = lines.other.iter().enumerate().flat_map(|(at, link)| {
        let places = link.new.types.iter().flat_map(|(name, def)| {
            all_members(def).into_iter().map(move |entry| Place::new(name, entry.member))
        });
        places.filter_map(move |place| first_value(lines, at, &place))
    });
    let reshaped = lines.actions().filter_map(|(at, action)| reshaping(lines, at, action));
    added.chain(reshaped.map(|loss| (loss, None))).collect()
}

/// Gives a field as the step `at` left it, and its place and its form in the draft.
fn then_and_now<'a>(
    lines: &Lines<'a>,
    at: usize,
    place: &Place,
) -> Option<(&'a Field, Place, &'a Field)> {
    let new = lines.new_place(at + 1, place)?;
    let now = members::field(&lines.new.types, &new)?;
    Some((members::field(&lines.other[at].new.types, place)?, new, now))
}

/// A step that adds a field gives it the default of that day.
fn first_value(lines: &Lines<'_>, at: usize, place: &Place) -> Option<(Loss, Option<String>)> {
    let (link, (then, new, now)) = (lines.other[at], then_and_now(lines, at, place)?);
    let is_set = link.step.actions.iter().any(|action| match action {
        Action::Fill(own, _) => own == place,
        Action::Move { to, .. } => to.last() == Some(place),
        _ => false,
    });
    let is_added = lines::backward(&[link], place).is_none() && !is_set;
    if !is_added || then.default == now.default || lines.old_place(at + 1, place).is_some() {
        return None;
    }
    // Old saves get a value of a new type only as a part of some default.
    let holder = lines.old_place(at + 1, &place.owner());
    if holder.is_none() && !(at + 1 < lines.other.len() && doubts::may_matter(lines, at + 1, place))
    {
        return None;
    }
    let value = then.default.clone().or_else(|| zero(&then.ty)).filter(|_| holder.is_some());
    let fill = value.map(|value| {
        let value = Printer::new(&link.new.types).literal(&then.ty, &value);
        format!("fill {} = {value}", lines.new.types.path(&new))
    });
    Some((Loss { filled: Some(new), ..loss(lines, at, place, "default") }, fill))
}

/// `adapt` uses the field's default, and `clamp` its bounds.
fn reshaping(lines: &Lines<'_>, at: usize, action: &Action) -> Option<Loss> {
    let (Action::Adapt(old) | Action::Clamp(old)) = action else { return None };
    lines.old_place(at, old)?;
    let place = lines::forward(&lines.other[at..=at], old)?;
    let (then, new, now) = then_and_now(lines, at, &place)?;
    let is_repeated = lines.actions().any(|(later, own)| {
        later > at
            && std::mem::discriminant(own) == std::mem::discriminant(action)
            && lines.new_place(later, &own.places()[0]).as_ref() == Some(&new)
    });
    let bounds = |field: &Field| (field.attributes.range, field.attributes.max_len);
    let (what, differs) = match action {
        Action::Adapt(_) => ("type or default", is_repeated || then.default != now.default),
        _ => ("type or bounds", !is_repeated && bounds(then) != bounds(now)),
    };
    differs.then(|| loss(lines, at, &place, what))
}

fn loss(lines: &Lines<'_>, at: usize, place: &Place, what: &str) -> Loss {
    let (link, whole) = (lines.other[at], Place::new(&place.type_name, Member::Whole));
    let (step, path) = (link.id(), link.new.types.path(place));
    let root = || Place::new(&lines.old().root, Member::Whole);
    let reason = format!(
        "the step {step} used the {what} that `{path}` had then: give these saves the same value"
    );
    Loss { step, owner: lines.old_place(at + 1, &whole).unwrap_or_else(root), reason, filled: None }
}

/// Spells out a type's own default, where a rule can.
fn zero(ty: &Type) -> Option<Literal> {
    Some(match ty {
        Type::Bool => Literal::Bool(false),
        Type::Int(_) => Literal::Int(0),
        Type::F32 | Type::F64 => Literal::Float(0.0),
        Type::Textual(savewright_model::Textual::Json) => return None,
        Type::String | Type::Textual(_) => Literal::String(String::new()),
        Type::List(_) | Type::Set(_) => Literal::Array(Vec::new()),
        Type::Map(..) => Literal::Map(Vec::new()),
        _ => return None,
    })
}
