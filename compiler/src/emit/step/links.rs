//! Whether a step can leave a ref with no target. A load through steps that cannot need not look.

use std::collections::BTreeSet;

use savewright_model::{Field, Place, TypeDef, Types};

use super::hooks::field_at;
use super::{Walk, places};
use crate::diff::reach::with_holders;
use crate::emit::traits;
use crate::step::Action;

/// The types of each version that have a `@key`, or hold or refer to one that has.
pub struct Links<'a> {
    walk: &'a Walk<'a>,
    old: BTreeSet<&'a str>,
    pub new: BTreeSet<&'a str>,
}

/// Whether the field is a key, or has one of these types.
pub fn is_linked(linked: &BTreeSet<&str>, field: &Field) -> bool {
    let mut found = field.attributes.key;
    field.ty.each_name(&mut |name| found |= linked.contains(name));
    found
}

impl<'a> Links<'a> {
    pub fn of(walk: &'a Walk<'a>) -> Self {
        let linked = |types: &'a Types| {
            let keyed =
                types.iter().map(|(name, _)| name).filter(|name| types.key_of(name).is_some());
            with_holders(types, keyed.collect())
        };
        Self { walk, old: linked(walk.old.types), new: linked(walk.new.types) }
    }

    /// Whether the step could add, remove or change a key or a ref.
    pub fn are_disturbed(&self) -> bool {
        !self.new.is_empty()
            && (self.has_new_field()
                || self.walk.step.actions.iter().any(|action| self.is_touched_by(action)))
    }

    fn is_touched_by(&self, action: &Action) -> bool {
        places(action).into_iter().any(|place| {
            let new_name = self.walk.step.new_name(&place.type_name);
            let old = field_at(self.walk.old.types, place);
            let new = field_at(self.walk.new.types, &Place::new(new_name, place.member));
            match (action, old) {
                (Action::Fill(..), _) => false,
                (Action::Custom(_), _) | (_, None) => {
                    self.old.contains(place.type_name.as_str())
                        || self.new.contains(new_name)
                        || self.may_be_a_key(place)
                }
                (_, Some(old)) => {
                    is_linked(&self.old, old)
                        || new.is_some_and(|new| is_linked(&self.new, new))
                        || self.may_be_a_key(place)
                }
            }
        })
    }

    /// A change there can rename a `@key`, or take a map's entry away.
    fn may_be_a_key(&self, place: &Place) -> bool {
        let types = self.walk.old.types;
        let keys = types.iter().filter_map(|(name, _)| types.key_of(name)).map(|key| &key.ty);
        let name = place.type_name.as_str();
        traits::held_by(types, keys.collect()).contains(name)
            || traits::used_as_keys(types).contains(name)
    }

    fn has_new_field(&self) -> bool {
        let linked_fields =
            |linked, def: &TypeDef| def.fields().filter(|field| is_linked(linked, field)).count();
        self.walk.touched.iter().any(|name| {
            let new = self.walk.new.def(self.walk.step.new_name(name));
            linked_fields(&self.new, new) != linked_fields(&self.old, self.walk.old.def(name))
        })
    }
}
