//! Finds the reasons why a copied hook might not do what its original did.

use savewright_model::{Action, Link, Member, Place, StepId, Type, TypeDef, Types, Version};

use super::copy::Original;
use super::{Loss, hook_place};
use crate::diff::lines::{self, Lines};
use crate::diff::members::{self, all_members};
use crate::diff::reach;
use crate::evolution::hook_code::Role;

/// Says that another step has a different hook for a rule.
pub(crate) fn same_fix(rule: &str, other: StepId) -> String {
    format!(
        "these saves went through another hook for `{rule}`, in the step {other}: check that \
         this one suits the values that it left, and repeats none of its work"
    )
}

/// Says that a hook was written without a member that a branch added.
pub(crate) fn unseen(path: &str, version: Version) -> String {
    format!("version {version} has `{path}`, which this hook was not written for: carry it over")
}

pub(super) fn of(original: &Original<'_>) -> Vec<String> {
    let doubts = [
        unseen_member,
        played_field,
        unmigrated_input,
        changed_meaning,
        unclear_name,
        own_state,
        other_versions,
    ];
    doubts.iter().filter_map(|doubt| doubt(original)).collect()
}

/// A hook that gives a new field its first value would overwrite what players have in it by now.
fn played_field(original @ &Original { lines, at, .. }: &Original<'_>) -> Option<String> {
    let (link, output, (file, hook)) = (original.link(), original.output(), original.code?);
    file.origins(hook).contains(&link.id().to_string()).then_some(())?;
    link.new.types.held_by(vec![&output]).into_iter().find_map(|name| {
        let fields = all_members(link.new.types.get(name)?).into_iter();
        let used = fields.filter(|entry| entry.field.is_some() && original.mentions(entry.name));
        let mut added = used
            .map(|entry| Place::new(name, entry.member))
            .filter(|place| lines::backward(&[link], place).is_none());
        let path = lines.old().types.path(&added.find_map(|place| lines.old_place(at + 1, &place))?);
        Some(format!(
            "`{path}` was new in the step {}, but saves of version {} have it already: keep their value",
            link.id(),
            lines.old().version
        ))
    })
}

/// The saves that reach a copy have other numbers than those that reached its original.
fn other_versions(original: &Original<'_>) -> Option<String> {
    let version = original.lines.old().version.number();
    original.mentions("saved_with").then(|| {
        format!("`saved_with()` can be {version} here: check that this hook picks the right saves")
    })
}

/// A hook that builds a value leaves out the members that it does not know.
fn unseen_member(original @ &Original { lines, at, .. }: &Original<'_>) -> Option<String> {
    let (link, old) = (original.link(), lines.old());
    let (inputs, output) = (original.inputs(), original.output());
    let inputs = link
        .old
        .types
        .held_by(inputs.iter().collect())
        .into_iter()
        .map(|name| (at, link.old, name));
    let rebuilds = original.mentions("Default") || original.mentions("default");
    let outputs = link.new.types.held_by(vec![&output]).into_iter().filter(|_| rebuilds);
    inputs.chain(outputs.map(|name| (at + 1, link.new, name))).find_map(|(at, schema, name)| {
        let (own, known) = (
            lines.old_place(at, &Place::new(name, Member::Whole))?,
            all_members(schema.types.get(name)?),
        );
        let unknown = all_members(old.types.get(&own.type_name)?).into_iter();
        let unknown = unknown.filter(|entry| known.iter().all(|own| own.name != entry.name));
        let mut places = unknown.map(|entry| Place::new(&own.type_name, entry.member));
        let added = places.find(|place| lines::backward(&lines.own, place).is_none())?;
        Some(unseen(&old.types.path(&added), old.version))
    })
}

/// No rule runs inside the old values that a hook receives, but the line's other steps did run there.
fn unmigrated_input(original @ &Original { lines, at, .. }: &Original<'_>) -> Option<String> {
    let old_type = |at, name: &str| lines.old_place(at, &Place::new(name, Member::Whole));
    let inputs = original.inputs();
    let inputs = original.link().old.types.held_by(inputs.iter().collect());
    let inputs = Vec::from_iter(inputs.into_iter().filter_map(|name| old_type(at, name)));
    let own = lines.old_place(at, &original.hook.place);
    lines.actions().filter(|(other, _)| *other != at).find_map(|(other, action)| {
        let (place, is_new) = (&action.places()[0], matches!(action, Action::Fill(..)));
        let is_chained = hook_place(action).and_then(|place| lines.old_place(other, &place)) == own;
        let is_inside = inputs.contains(&old_type(other + usize::from(is_new), &place.type_name)?);
        let (name, step) = (&place.type_name, lines.other[other].id());
        (is_inside && !is_chained).then(|| {
            format!("the step {step} changes each `{name}` too, which no rule does inside this hook's old value: do it here")
        })
    })
}

/// A value that the hook uses may be in other units by now, or in other bounds.
fn changed_meaning(original @ &Original { lines, at, .. }: &Original<'_>) -> Option<String> {
    let is_shared = |action: &Action, place: &Place| {
        let alike = lines
            .actions()
            .filter(|(_, own)| std::mem::discriminant(*own) == std::mem::discriminant(action));
        alike.filter_map(|(at, own)| lines.old_place(at, &own.places()[0])).any(|own| own == *place)
    };
    let is_newtype = |link: Link<'_>, place: &Place| {
        matches!(link.old.types.get(&place.type_name), Some(TypeDef::Newtype(_)))
    };
    let own = lines.own_actions().filter(|(link, action, place)| {
        !is_shared(action, place)
            && (!matches!(action, Action::Custom(_)) || is_newtype(*link, &action.places()[0]))
    });
    // Those hooks ran after this one, and inside a value they now run before it.
    let later = lines.actions().filter(|(other, action)| {
        let place = hook_place(action).and_then(|place| lines.old_place(*other, &place));
        *other > at && (place.is_none() || place != lines.old_place(at, &original.hook.place))
    });
    let mut all = own
        .map(|(link, action, _)| (link, action))
        .chain(later.map(|(at, action)| (lines.other[at], action)));
    all.find_map(|(link, action)| {
        let (Action::Convert(place) | Action::Custom(place) | Action::Prune(place) | Action::Clamp(place)) = action else { return None };
        let types = &link.old.types;
        may_reach(original, types, &place.type_name).then_some(())?;
        let holders = reach::holders(types, &place.type_name).into_iter().map(|(holder, _)| holder);
        let named = [place.clone()].into_iter().chain(holders.filter(|_| place.member == Member::Whole));
        let mut names = named.map(|place| types.path(&place));
        let path = names.find(|path| path.rsplit('.').next().is_some_and(|name| original.mentions(name)))?;
        Some(format!("the step {} changes `{path}`, and this hook now gets the result: check that it still fits", link.id()))
    })
}

/// Says whether a hook may get at a value of this type, since another type's field may have the same
/// name. It cannot if it never names a field on the way there.
fn may_reach(original: &Original<'_>, types: &Types, name: &str) -> bool {
    let mut own = original.inputs().into_iter().chain([original.output()]);
    let is_own = |ty: Type| ty.names().any(|own| own == name || types.get(own).is_none());
    let is_named = |(holder, _): &(Place, &Type)| {
        let field = members::field(types, holder).filter(|field| field.position().is_none());
        // Another step may have renamed the field.
        field.is_none_or(|field| {
            original.mentions(&field.name) || !original.field_names().contains_key(&*field.name)
        })
    };
    own.any(is_own) || reach::holders(types, name).iter().any(is_named)
}

/// rustc finds a field's old name, unless another field has that name now.
fn unclear_name(original: &Original<'_>) -> Option<String> {
    let names = original.field_names();
    let (name, _) = names.iter().find(|(name, new)| {
        let is_taken = names.iter().any(|(other, new)| other != *name && new.contains(**name));
        is_taken && !new.contains(**name) && original.mentions(name)
    })?;
    Some(format!("the name `{name}` now belongs to another field: check each use of it"))
}

/// The fields of a copy start with their defaults, whatever the original's `Default` gave them.
fn own_state(original: &Original<'_>) -> Option<String> {
    let (file, hook) = original.code?;
    file.find(Role::Helper, &file.step.hooks_type())?;
    let field = file.needed_by(hook).into_iter().find(|piece| piece.role == Role::Field)?;
    Some(format!("start `self.{}` as the step {} does", field.name, file.step))
}

/// Says whether a hook for something that the own line lacks could have changed one of its saves.
pub(super) fn may_matter(lines: &Lines<'_>, at: usize, place: &Place) -> bool {
    let is_made = lines.actions().any(|(other, action)| other < at && hook_place(action).is_some());
    let is_value =
        !matches!(place.member, Member::Variant(_) | Member::VariantField(..) | Member::Flag(_));
    lines::backward(&lines.other[..at], place).is_none()
        && (is_made || is_value && may_occur(lines, at, &place.type_name))
}

/// Says whether the own line's saves hold the type, or get one as a default.
fn may_occur(lines: &Lines<'_>, at: usize, name: &str) -> bool {
    let holds = |(holder, ty): &(Place, &Type)| {
        matches!(holder.member, Member::Whole | Member::Field(_))
            && matches!(ty, Type::Named(_) | Type::Array(..))
            && holder.type_name != name
            && may_occur(lines, at, &holder.type_name)
    };
    lines.old_place(at, &Place::new(name, Member::Whole)).is_some()
        || reach::holders(&lines.other[at].old.types, name).iter().any(holds)
}

/// Finds what is lost if the step has no rule for an action, where no error would say so.
pub(super) fn loss(lines: &Lines<'_>, at: usize, action: &Action) -> Option<Loss> {
    let (link, place) = (lines.other[at], &action.places()[0]);
    let (at, types, filled) = match action {
        Action::Fill(..) if lines.rule(at, action).is_some() => {
            (at + 1, &link.new.types, lines.new_place(at + 1, place))
        }
        Action::Move { from, .. }
            if from
                .iter()
                .any(|own| lines.old_place(at, own).is_none() && may_matter(lines, at, own)) =>
        {
            (at, &link.old.types, None)
        }
        _ => return None,
    };
    let owner = lines.old_place(at, &Place::new(&place.type_name, Member::Whole))?;
    let (verb, path) =
        (if filled.is_some() { "fills" } else { "moves" }, members::chain(types, action.places()));
    let reason = format!(
        "the step {} {verb} `{path}`, which no rule can do here: do it in this hook",
        link.id()
    );
    Some(Loss { step: link.id(), owner, reason, filled })
}
