//! The rows about how a value is stored.

use std::collections::BTreeMap;

use savewright_model::{Change, Enum, Member, Place, Stored, Type};

use super::{ChangeKind, Planner, Siblings};
use crate::diff::members::{self, Entry};
use crate::diff::reach;

impl<'a> Planner<'a> {
    /// Checks how a value is stored. Widening and loosening are automatic, and any other change is
    /// not.
    pub(super) fn value(&mut self, places: (Place, Place), old: Stored<'a>, new: Stored<'a>) {
        match self.judge(old, new) {
            _ if self.is_excused(&places.0) => {}
            Change::Automatic => {}
            Change::Narrowed => self.range_narrowed(places, old),
            Change::Retyped => self.type_changed(places, old, new),
        }
    }

    fn range_narrowed(&mut self, places: (Place, Place), old: Stored<'a>) {
        let is_in_key = reach::in_keys(old.types).contains(places.0.type_name.as_str());
        self.report(ChangeKind::Narrowed { may_clamp: !is_in_key && !old.attributes.key }, places);
    }

    fn type_changed(&mut self, places: (Place, Place), old: Stored<'a>, new: Stored<'a>) {
        let mut is_misnamed = false;
        old.ty.each_name(&mut |name| is_misnamed |= self.misnamed.contains(name));
        if let Some(target) = self.rekeyed_target(old.ty) {
            self.report(ChangeKind::Rekeyed(target.into()), places);
        } else if !self.type_renamed(old.ty, new.ty) && !is_misnamed {
            self.report(ChangeKind::Retyped, places);
        }
    }

    /// Reports a type that has another name, once however many fields hold it. Says whether that is
    /// what sets the two expressions apart.
    fn type_renamed(&mut self, old: &'a Type, new: &'a Type) -> bool {
        let names = |ty: &'a Type| {
            let mut names = Vec::new();
            ty.each_name(&mut |name| names.push(name));
            names
        };
        let mut pairs: BTreeMap<_, _> = names(old).into_iter().zip(names(new)).collect();
        pairs.retain(|old, new| self.versions.step.new_name(old) != *new);
        let guessed = old.renamed(&|name| {
            pairs.get(name).copied().unwrap_or(self.versions.step.new_name(name)).into()
        });
        if pairs.is_empty()
            || !savewright_model::widens(&guessed, new)
            || !pairs.iter().all(|(old, new)| self.seems_renamed(old, new))
        {
            return false;
        }
        for (old, new) in pairs {
            let (old, new) = (Place::new(old, Member::Whole), Place::new(new, Member::Whole));
            if self.explained.insert(old.clone()) && !self.misnamed.contains(&old.type_name) {
                self.report(ChangeKind::TypeRenamed, (old, new));
            }
        }
        true
    }

    /// Says whether one type is gone, the other is new, and they are more alike than not.
    fn seems_renamed(&self, old_name: &str, new_name: &str) -> bool {
        let versions = self.versions;
        let defs = (versions.old.types.get(old_name), versions.new.types.get(new_name));
        let (Some(old), Some(new)) = defs else {
            return self.input.validated.broken.contains(new_name);
        };
        let before = members::members(old);
        let is_kept = |old: &&Entry<'_>| {
            members::find(new, old.member).is_some_and(|new| new.name == old.name)
        };
        let has_rival = self.undeclared.iter().any(|earlier| {
            matches!(earlier.kind, ChangeKind::TypeRenamed)
                && (earlier.old.type_name == old_name) != (earlier.new.type_name == new_name)
        });
        versions.new_def(old_name).is_none()
            && versions.old_def(new_name).is_none()
            && old.keyword() == new.keyword()
            && before.iter().filter(is_kept).count() * 2 >= before.len()
            && !has_rival
    }

    /// Checks the `@other` variant. It decides what an unknown variant is, and JSON saves spell its
    /// name.
    pub(super) fn other_changed(&mut self, both: &Siblings<'a>, old: &Enum, new: &Enum) {
        let places = both.places(Member::Other);
        if old.other.is_some() != new.other.is_some() {
            if !self.excused.contains(&places.0) {
                self.report(ChangeKind::OpennessChanged, both.places(Member::Whole));
            }
        } else if old.other.is_some() && !self.remains(&places.0) {
            self.report(ChangeKind::NameChanged, places);
        }
    }
}
