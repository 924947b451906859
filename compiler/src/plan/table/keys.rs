//! The additions that are not automatic.

use savewright_model::{Action, Field, Member, Place};

use super::{ChangeKind, Planner, Siblings};
use crate::diff::members::Entry;
use crate::diff::{self, Difference, reach};

impl<'a> Planner<'a> {
    /// Checks a new field, which is automatic unless its default would give two values of a save one
    /// key.
    pub(super) fn key_added(&mut self, both: &Siblings<'a>, new: Entry<'a>) {
        let Some(field) = new.field else { return };
        let place = Place::new(both.new_type, new.member);
        let is_set = self.actions.iter().any(|action| match action {
            Action::Custom(at) => at.type_name == both.old_type,
            Action::Move { to, .. } => {
                to.last() == Some(&place) && reach::is_only_way(self.versions.new, to)
            }
            _ => false,
        });
        let kind = match field.attributes.key {
            _ if is_set || self.filled.contains(&place) => None,
            true => Some(ChangeKind::NewKey(None)),
            false => {
                self.repeated_key(both, field).map(|name| ChangeKind::NewKey(Some(name.into())))
            }
        };
        if let Some(kind) = kind {
            self.report(kind, (Place::new(both.old_type, Member::Whole), place));
        }
    }

    fn repeated_key(&self, both: &Siblings<'a>, field: &'a Field) -> Option<&'a str> {
        let new = self.versions.new;
        let keyed = reach::keyed_in_default(&new.types, field);
        let could_meet = |name: &&str| match self.versions.old_def(name) {
            Some(_) => !reach::occurs_once(new, name),
            None => !reach::occurs_once(new, both.new_type) || self.is_defaulted_twice(name),
        };
        keyed.into_iter().find(|(name, repeats)| *repeats || could_meet(name)).map(|(name, _)| name)
    }

    /// Says whether two of this step's new fields hold the named struct by default.
    fn is_defaulted_twice(&self, name: &str) -> bool {
        let pairs = self.versions.differences().into_iter().filter_map(|each| match each {
            Difference::Changed(old, new) => Some((old, new)),
            _ => None,
        });
        let added = pairs.flat_map(|(old, new)| diff::additions(old, new));
        let types = &self.versions.new.types;
        let holds = |field: &&Field| reach::keyed_in_default(types, field).contains_key(name);
        added.filter_map(|entry| entry.field).filter(holds).count() > 1
    }
}
