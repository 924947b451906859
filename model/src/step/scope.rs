//! How far a step's rules reach. Code that handles only a part of a save has to know.

use std::collections::BTreeSet;

use super::{Action, Step};
use crate::{Field, Member, Place, Schema, Type};

impl Step {
    /// Names the new version's types whose values a hook returns or adjusts. The hook can also set
    /// everything that those values hold.
    pub fn hooked_types<'a>(&'a self, new: &'a Schema) -> BTreeSet<&'a str> {
        let mut names = BTreeSet::new();
        for (name, member) in self.hooked_places() {
            match new.types.field(self.new_name(name), member) {
                Some(field) => names.extend(field.ty.names()),
                None => names.extend([self.new_name(name)]),
            }
        }
        names
    }

    /// Says whether a hook has anything of `old` in its hands, which may be a part of the schema.
    pub fn has_hook_in(&self, old: &Schema) -> bool {
        self.hooked_places().any(|(name, member)| match member {
            Member::Field(_) => old.types.field(name, member).is_some(),
            _ => old.types.get(name).is_some(),
        })
    }

    /// Lists the IDs of the sections that come out right only if the step gets the whole save.
    pub fn entangled_sections(&self, old: &Schema, new: &Schema) -> Vec<u32> {
        let is_tied = |section: &&Field| {
            !self.renumbered.is_empty()
                || self.actions.iter().any(|action| self.ties(action, section, new))
        };
        let mut sections = self.sections_with_shared_hooks(old, new);
        sections.extend(new.sections().iter().filter(is_tied).map(|section| section.id));
        sections
    }

    /// Lists what each hook has in its hands. The hook of `custom A.x` gets the whole `A`.
    fn hooked_places(&self) -> impl Iterator<Item = (&str, Member)> {
        self.actions.iter().filter_map(|action| match action {
            Action::Convert(place) | Action::Prune(place) => {
                Some((&*place.type_name, place.member))
            }
            Action::Custom(place) => Some((&*place.type_name, Member::Whole)),
            _ => None,
        })
    }

    /// Hooks share `self`, so one section's can pass data to another's. The root's can reach them all.
    fn sections_with_shared_hooks(&self, old: &Schema, new: &Schema) -> Vec<u32> {
        let root_has = |member| self.hooked_places().any(|place| place == (&old.root, member));
        if root_has(Member::Whole) {
            return new.sections().iter().map(|section| section.id).collect();
        }
        let holders = old.types.with_holders(self.hooked_places().map(|(name, _)| name).collect());
        let has_hooks = |section: &&Field| {
            root_has(Member::Field(section.id))
                || section.ty.names().any(|name| holders.contains(name))
        };
        let sections = old.sections().iter().filter(has_hooks).map(|section| section.id);
        Some(Vec::from_iter(sections)).filter(|sections| sections.len() > 1).unwrap_or_default()
    }

    /// Says whether the action moves a value into this section, or may shorten the section's map.
    fn ties(&self, action: &Action, section: &Field, new: &Schema) -> bool {
        let own = (&*new.root, Member::Field(section.id));
        match action {
            Action::Move { to, .. } => {
                to.first().is_some_and(|to| (&*to.type_name, to.member) == own)
            }
            Action::Clamp(Place { type_name, member }) => {
                let clamped = self.new_name(type_name);
                let mut is_clamped = (clamped, *member) == own;
                let (mut ty, mut max_len) = (&section.ty, section.attributes.max_len);
                while let (Type::Named(name), Some((inner, attributes))) =
                    (ty, new.types.wrapped(ty))
                {
                    is_clamped |= name == clamped;
                    (ty, max_len) = (inner, max_len.or(attributes.max_len));
                }
                is_clamped && max_len.is_some() && matches!(ty, Type::Map(..))
            }
            _ => false,
        }
    }
}
