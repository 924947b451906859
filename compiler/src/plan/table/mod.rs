//! The change table: one function for each row. One mistake gets one error, from the most
//! specific row.

mod ids;
mod keys;
mod values;

use std::collections::BTreeMap;

use savewright_model::{Member, Place, Stored, TypeDef};

use super::Planner;
use super::undeclared::{ChangeKind, UndeclaredChange};
use crate::diff::members::{self, Entry};
use crate::diff::{Difference, Named};

/// The members of one struct, enum, variant or flags, in both versions.
struct Siblings<'a> {
    old_type: &'a str,
    new_type: &'a str,
    old: Vec<Entry<'a>>,
    new: Vec<Entry<'a>>,
}

impl Siblings<'_> {
    fn places(&self, member: Member) -> (Place, Place) {
        (Place::new(self.old_type, member), Place::new(self.new_type, member))
    }
}

impl<'a> Planner<'a> {
    pub(super) fn check_changes(&mut self) {
        let mut differences = self.versions.differences();
        // A ref that cannot follow its key is a change even where its declaration is not.
        if !self.rekeyed.is_empty() {
            let unchanged = self.versions.old.types.iter().filter(|(name, def)| {
                self.versions.new_def(name) == Some(def)
                    && def.held_types().any(|ty| self.rekeyed_target(ty).is_some())
                    && !differences
                        .iter()
                        .any(|d| matches!(d, Difference::Changed(old, _) if old.0 == *name))
            });
            let unchanged: Vec<_> = unchanged.map(|both| Difference::Changed(both, both)).collect();
            differences.extend(unchanged);
        }
        for difference in differences {
            match difference {
                Difference::Added(new) if !self.input.validated.broken.contains(new.0) => {
                    self.added_type(new)
                }
                Difference::Changed(old, new) if !self.input.validated.broken.contains(new.0) => {
                    self.declaration(old, new);
                }
                Difference::Changed(old, new) => self.sound_members(old, new),
                _ => {}
            }
        }
    }

    fn declaration(&mut self, (old_type, old): Named<'a>, (new_type, new): Named<'a>) {
        let both =
            Siblings { old_type, new_type, old: members::members(old), new: members::members(new) };
        let (before, after) = (&self.versions.old.types, &self.versions.new.types);
        match (old, new) {
            _ if old.keyword() != new.keyword() => {
                self.report(ChangeKind::Retyped, both.places(Member::Whole));
                return self.added_type((new_type, new));
            }
            (TypeDef::Newtype(old), TypeDef::Newtype(new)) => {
                let (old, new) = (Stored::newtype(before, old), Stored::newtype(after, new));
                self.value(both.places(Member::Whole), old, new);
            }
            (TypeDef::Enum(old), TypeDef::Enum(new)) => self.other_changed(&both, old, new),
            _ => {}
        }
        self.check_siblings(&both);
    }

    /// Checks the members that have no error, since an error in one hides nothing about the others.
    fn sound_members(&mut self, (old_type, old): Named<'a>, (new_type, new): Named<'a>) {
        let Some(broken) = self.input.validated.broken_members.get(new_type) else { return };
        if old.keyword() == new.keyword() {
            let (old, new) = (members::sound(old, broken), members::sound(new, broken));
            self.check_siblings(&Siblings { old_type, new_type, old, new });
        }
    }

    /// Checks a type that is new to the last release for retired IDs, since an earlier release may
    /// have had it.
    fn added_type(&mut self, (name, def): Named<'a>) {
        let new = members::all_members(def);
        let both = Siblings { old_type: name, new_type: name, old: Vec::new(), new };
        for entry in &both.new {
            let owner = Place::new(name, entry.member).owner();
            if !self.undeclared.iter().any(|each| each.new == owner && each.is_reuse()) {
                self.retired_id_reused(&both, *entry);
            }
        }
    }

    fn check_siblings(&mut self, both: &Siblings<'a>) {
        let by_id = |entries: &[Entry<'a>]| -> BTreeMap<_, _> {
            entries.iter().map(|entry| (entry.member, *entry)).collect()
        };
        let (old_ids, new_ids) = (by_id(&both.old), by_id(&both.new));
        let silenced = self.id_changed(both);
        for &old in both.old.iter().filter(|old| !silenced.contains(&old.member)) {
            let places = both.places(old.member);
            match new_ids.get(&old.member) {
                None => self.removed(places),
                Some(&new) if self.remains(&places.0) => self.kept(both, old, new),
                Some(&new) => self.name_changed(both, old, new),
            }
        }
        for &new in &both.new {
            if !old_ids.contains_key(&new.member)
                && !silenced.contains(&new.member)
                && !self.retired_id_reused(both, new)
            {
                self.key_added(both, new);
            }
        }
    }

    fn kept(&mut self, both: &Siblings<'a>, old: Entry<'a>, new: Entry<'a>) {
        let (before, after) = (&self.versions.old.types, &self.versions.new.types);
        match (old.field, new.field) {
            (Some(field), Some(kept)) => {
                let (field, kept) = (Stored::field(before, field), Stored::field(after, kept));
                self.value(both.places(old.member), field, kept);
            }
            _ if old.fields.is_empty() && new.fields.is_empty() => {}
            _ => {
                self.check_siblings(&Siblings { old: old.children(), new: new.children(), ..*both })
            }
        }
    }

    fn is_excused(&self, place: &Place) -> bool {
        self.excused.contains(place) || self.whole_conversion(&place.type_name).is_some()
    }

    fn report(&mut self, kind: ChangeKind, (old, new): (Place, Place)) {
        if !self.is_excused(&old) {
            self.undeclared.push(UndeclaredChange::new(kind, old, new));
        }
    }
}
