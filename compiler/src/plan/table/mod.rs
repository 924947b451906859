//! The change table: one function for each row. One mistake gets one finding, from the most
//! specific row.

mod ids;
mod keys;
mod values;

use std::collections::BTreeMap;

use savewright_model::{Member, Place, Stored, TypeDef};

use super::Planner;
use super::finding::{Finding, Kind};
use crate::diff::members::{self, Entry};
use crate::diff::{Difference, Named};

/// The members of one struct, enum, variant or flags, in both versions.
struct Scope<'a> {
    old_type: &'a str,
    new_type: &'a str,
    old: Vec<Entry<'a>>,
    new: Vec<Entry<'a>>,
}

impl Scope<'_> {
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
                Difference::Added(new) if !self.broken.contains(new.0) => self.added_type(new),
                Difference::Changed(old, new) if !self.broken.contains(new.0) => {
                    self.declaration(old, new);
                }
                Difference::Changed(old, new) => self.sound_members(old, new),
                _ => {}
            }
        }
    }

    fn declaration(&mut self, (old_type, old): Named<'a>, (new_type, new): Named<'a>) {
        let scope =
            Scope { old_type, new_type, old: members::members(old), new: members::members(new) };
        let (before, after) = (&self.versions.old.types, &self.versions.new.types);
        match (old, new) {
            _ if old.keyword() != new.keyword() => {
                self.report(Kind::Redeclared, scope.places(Member::Whole));
                return self.added_type((new_type, new));
            }
            (TypeDef::Newtype(old), TypeDef::Newtype(new)) => {
                let (old, new) = (Stored::newtype(before, old), Stored::newtype(after, new));
                self.value(scope.places(Member::Whole), old, new);
            }
            (TypeDef::Enum(old), TypeDef::Enum(new)) => self.other_changed(&scope, old, new),
            _ => {}
        }
        self.scope(&scope);
    }

    /// An error in one member hides nothing about the others.
    fn sound_members(&mut self, (old_type, old): Named<'a>, (new_type, new): Named<'a>) {
        if let Some(doubts) = self.doubts.get(new_type).filter(|_| old.keyword() == new.keyword()) {
            let (old, new) = (members::beyond(old, doubts), members::beyond(new, doubts));
            self.scope(&Scope { old_type, new_type, old, new });
        }
    }

    /// A type that is new to the last release may be one that an earlier release had.
    fn added_type(&mut self, (name, def): Named<'a>) {
        let new = members::all_members(def);
        let scope = Scope { old_type: name, new_type: name, old: Vec::new(), new };
        for entry in &scope.new {
            let owner = members::owner(&Place::new(name, entry.member));
            if !self
                .findings
                .iter()
                .any(|f| f.new == owner && matches!(f.kind, Kind::IdReused { .. }))
            {
                self.retired_id_reused(&scope, *entry);
            }
        }
    }

    fn scope(&mut self, scope: &Scope<'a>) {
        let by_id = |entries: &[Entry<'a>]| -> BTreeMap<_, _> {
            entries.iter().map(|entry| (entry.member, *entry)).collect()
        };
        let (old_ids, new_ids) = (by_id(&scope.old), by_id(&scope.new));
        let silenced = self.id_changed(scope);
        for &old in scope.old.iter().filter(|old| !silenced.contains(&old.member)) {
            let places = scope.places(old.member);
            match new_ids.get(&old.member) {
                None => self.removed(places),
                Some(&new) if self.remains(&places.0) => self.kept(scope, old, new),
                Some(&new) => self.name_changed(scope, old, new),
            }
        }
        for &new in &scope.new {
            if !old_ids.contains_key(&new.member)
                && !silenced.contains(&new.member)
                && !self.retired_id_reused(scope, new)
            {
                self.key_added(scope, new);
            }
        }
    }

    fn kept(&mut self, scope: &Scope<'a>, old: Entry<'a>, new: Entry<'a>) {
        let (before, after) = (&self.versions.old.types, &self.versions.new.types);
        match (old.field, new.field) {
            (Some(field), Some(kept)) => {
                let (field, kept) = (Stored::field(before, field), Stored::field(after, kept));
                self.value(scope.places(old.member), field, kept);
            }
            _ if old.fields.is_empty() && new.fields.is_empty() => {}
            _ => self.scope(&Scope { old: old.children(), new: new.children(), ..*scope }),
        }
    }

    fn is_excused(&self, place: &Place) -> bool {
        self.excused.contains(place) || self.whole_conversion(&place.type_name).is_some()
    }

    fn report(&mut self, kind: Kind, (old, new): (Place, Place)) {
        if !self.is_excused(&old) {
            self.findings.push(Finding::new(kind, old, new));
        }
    }
}
