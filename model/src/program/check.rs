//! What must be checked after a step. Rules are sound by themselves, so the check covers only the
//! sections that a hook could break, and a step costs nothing for the others.

use std::collections::BTreeSet;

use super::{Hook, HookSignature, Program};
use crate::{Action, Attributes, Field, Member, Place, Type, Types};

/// The check of a step's result.
#[derive(Debug)]
pub struct Check<'a> {
    /// The new version's sections that must meet their constraints. `None` if no hook can break one.
    pub sections: Option<Vec<&'a Field>>,
    /// Whether those sections hold every key and every ref, so that the check can judge them too.
    pub covers_links: bool,
    /// Whether the step could add, remove or change a key or a ref. A load through steps that cannot
    /// need not look for refs with no target.
    pub disturbs_links: bool,
}

impl<'a> Program<'a> {
    /// Works out what must be checked once the root's function has run.
    pub fn check(&self) -> Check<'a> {
        let (types, sections) = (&self.new.types, self.new.sections());
        let links = LinkedTypes { program: self, old: linked(&self.old.types), new: linked(types) };
        let disturbs_links = links.are_disturbed();
        let hooks: Vec<_> = self.hooks.iter().filter(|hook| !self.is_harmless(hook)).collect();
        if hooks.is_empty() {
            return Check { sections: None, covers_links: false, disturbs_links };
        }
        let held = |section: &'a Field| types.stored_in(vec![&section.ty]);
        let is_changed = |section: &&'a Field| {
            let own = self.step.old_member(&self.old.root, Member::Field(section.id));
            let (held, own) = (held(section), [Member::Whole, own.unwrap_or(Member::Whole)]);
            hooks.iter().any(|hook| {
                held.contains(hook.new_type)
                    || own.iter().any(|own| hook.place.is(&self.old.root, *own))
            })
        };
        // A key is unique across sections, so where one can change they all take part.
        let mut changed_types = sections.iter().filter(is_changed).flat_map(held);
        let covers_links = disturbs_links && changed_types.any(|name| types.key_of(name).is_some());
        let is_checked = |section: &&'a Field| {
            is_changed(section) || covers_links && is_linked(&links.new, section)
        };
        Check {
            sections: Some(sections.iter().filter(is_checked).collect()),
            covers_links,
            disturbs_links,
        }
    }

    /// Says whether the hook converts a field to a plain number, of which every value is valid.
    fn is_harmless(&self, hook: &Hook<'_>) -> bool {
        let member = self.step.new_member(&hook.place.type_name, hook.place.member);
        matches!(hook.signature, HookSignature::Convert { .. })
            && self.new.types.field(hook.new_type, member).is_some_and(|field| {
                matches!(field.ty, Type::Bool | Type::Int(_) | Type::F32 | Type::F64)
                    && field.attributes == Attributes::default()
            })
    }
}

/// The [`linked`] types of both versions.
struct LinkedTypes<'a> {
    program: &'a Program<'a>,
    old: BTreeSet<&'a str>,
    new: BTreeSet<&'a str>,
}

/// Names the types that have a `@key`, or that hold or refer to one that has.
fn linked(types: &Types) -> BTreeSet<&str> {
    let keyed = types.iter().map(|(name, _)| name).filter(|name| types.key_of(name).is_some());
    types.with_holders(keyed.collect())
}

/// Says whether the field is a key, or has one of these types.
fn is_linked(linked: &BTreeSet<&str>, field: &Field) -> bool {
    field.attributes.key || field.ty.names().any(|name| linked.contains(name))
}

impl LinkedTypes<'_> {
    fn are_disturbed(&self) -> bool {
        let is_touched_by = |action: &Action| {
            !matches!(action, Action::Fill(..))
                && action
                    .places()
                    .iter()
                    .any(|place| self.is_at(place, action) || self.may_be_a_key(place))
        };
        !self.new.is_empty()
            && (self.has_new_field() || self.program.step.actions.iter().any(is_touched_by))
    }

    /// Says whether the value that the action gets at this place can hold a key or a ref.
    fn is_at(&self, Place { type_name, member }: &Place, action: &Action) -> bool {
        let Program { old, new, step, .. } = self.program;
        let new_name = step.new_name(type_name);
        match (action, old.types.field(type_name, *member)) {
            (Action::Custom(_), _) | (_, None) => {
                self.old.contains(type_name.as_str()) || self.new.contains(new_name)
            }
            (_, Some(old)) => {
                is_linked(&self.old, old)
                    || new
                        .types
                        .field(new_name, step.new_member(type_name, *member))
                        .is_some_and(|new| is_linked(&self.new, new))
            }
        }
    }

    /// Says whether a change at this place can rename a `@key`, or take a map's entry away.
    fn may_be_a_key(&self, place: &Place) -> bool {
        let (types, name) = (&self.program.old.types, place.type_name.as_str());
        let keys = types.iter().filter_map(|(name, _)| types.key_of(name)).map(|key| &key.ty);
        types.stored_in(keys.collect()).contains(name) || types.used_as_keys().contains(name)
    }

    fn has_new_field(&self) -> bool {
        let count = |types: &Types, linked, name: &str| {
            types.get(name).map(|def| def.fields().filter(|field| is_linked(linked, field)).count())
        };
        let Program { old, new, functions, .. } = self.program;
        functions.iter().any(|(name, function)| {
            count(&old.types, &self.old, name) != count(&new.types, &self.new, function.new_name)
        })
    }
}
