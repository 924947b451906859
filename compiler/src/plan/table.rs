//! The change table: one function for each row. One mistake gets one error, from the most
//! specific row.

use std::collections::{BTreeMap, BTreeSet};

use savewright_model::{Action, Change, Enum, Field, Member, Place, Stored, Type, TypeDef};

use super::reshapes::reshapes;
use super::undeclared::{ChangeKind, UndeclaredChange};
use super::{Planner, rust_types};
use crate::diff::members::{self, Entry};
use crate::diff::{self, Difference, Named, RetiredId, reach};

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
            let changed = BTreeSet::from_iter(self.versions.changed().map(|(old, _)| old.0));
            let unchanged = self.versions.old.types.iter().filter(|(name, def)| {
                self.versions.new_def(name) == Some(def)
                    && def.held_types().any(|ty| self.rekeyed_target(ty).is_some())
                    && !changed.contains(name)
            });
            differences.extend(unchanged.map(|both| Difference::Changed(both, both)));
        }
        for difference in differences {
            let is_broken = |(name, _): Named<'_>| self.input.validated.broken.contains(name);
            match difference {
                Difference::Added(new) if !is_broken(new) => self.added_type(new),
                Difference::Changed(old, new) if !is_broken(new) => self.declaration(old, new),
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
            _ if rust_types::need_hook(self.versions, old_type, new_type) => {
                let is_converted = self.whole_conversion(old_type).is_some();
                if !is_converted {
                    self.insist(ChangeKind::Retyped, both.places(Member::Whole));
                }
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

    /// Finds members with the same name and another ID, whose values would go astray. Returns the
    /// IDs about which nothing more is to be said.
    fn id_changed(&mut self, both: &Siblings<'a>) -> BTreeSet<Member> {
        let mut by_name: BTreeMap<_, _> =
            both.new.iter().map(|new| (new.name, new.member)).collect();
        let (settled, others): (Vec<&Entry<'a>>, _) =
            both.old.iter().partition(|old| self.remains(&both.places(old.member).0));
        let settled: BTreeSet<_> = settled.iter().map(|old| old.member).collect();
        by_name.retain(|_, member| !settled.contains(member));
        let mut silenced = BTreeSet::new();
        for old in others {
            let place = Place::new(both.old_type, old.member);
            let name = self.renamed.get(&place).copied().unwrap_or(old.name);
            if let Some(&moved) = by_name.get(name)
                && !self.is_taken_away(&place)
            {
                silenced.extend([old.member, moved]);
                self.explained.extend([place.clone(), Place::new(both.old_type, moved)]);
                let new = Place::new(both.new_type, moved);
                self.insist(ChangeKind::IdChanged, (place, new));
            }
        }
        silenced
    }

    /// Reports a removed field, variant or flag, whose saved values have nowhere to go.
    fn removed(&mut self, (old, new): (Place, Place)) {
        if self.is_excused(&old) {
            return;
        }
        let kind = match self.left_behind(&old) {
            left if left.is_empty() => ChangeKind::Removed { is_in_key: self.is_in_key(&old) },
            left => ChangeKind::PartlyMoved(left),
        };
        self.report(kind, (old, new.owner()));
    }

    /// Reports the same ID with another name, since only a person knows whether it is the same
    /// thing. With another type too, or after a rule that took the old member away, the ID is
    /// reused.
    fn name_changed(&mut self, both: &Siblings<'a>, old: Entry<'a>, new: Entry<'a>) {
        let (place, new_place) = both.places(old.member);
        let is_taken_away = self.is_taken_away(&place);
        // A refused `rename` has said it all.
        if self.excused.contains(&place) && !self.declared.contains_key(&place) && !is_taken_away {
            return;
        }
        let shape = |entry: Entry<'a>| entry.field.into_iter().chain(entry.fields);
        let old_shape = shape(old).map(|field| (field.id, self.versions.renamed(&field.ty)));
        if !is_taken_away && old_shape.eq(shape(new).map(|field| (field.id, field.ty.clone()))) {
            return self.insist(ChangeKind::NameChanged, (place, new_place));
        }
        let (version, path) = (self.versions.old.version, self.old_path(&place));
        let last_use = RetiredId { version, place: place.clone(), path, may_return_as: None };
        let kind = if is_taken_away { ChangeKind::IdReused } else { ChangeKind::RenamedOrReused };
        self.insist(kind(last_use), (place, new_place));
    }

    /// Reports an ID that any release retired, and says whether this is one.
    fn retired_id_reused(&mut self, both: &Siblings<'a>, new: Entry<'a>) -> bool {
        let ids = self.versions.old_name(both.new_type).and_then(|old| self.input.retired.of(old));
        let last_use = ids.and_then(|ids| ids.get(&new.member));
        let last_use = last_use.filter(|id| id.may_return_as.as_deref() != Some(new.name));
        let Some(last_use) = last_use else { return false };
        let places = (last_use.place.clone(), Place::new(both.new_type, new.member));
        self.insist(ChangeKind::IdReused(last_use.clone()), places);
        true
    }

    /// Checks how a value is stored. Widening and loosening are automatic, and any other change is
    /// not.
    fn value(&mut self, places: (Place, Place), old: Stored<'a>, new: Stored<'a>) {
        match self.judge(old, new) {
            _ if self.is_excused(&places.0) => {}
            Change::Automatic => {}
            Change::Narrowed => {
                let is_in_key = reach::in_keys(old.types).contains(places.0.type_name.as_str());
                let may_clamp = !is_in_key && !old.attributes.key;
                self.report(ChangeKind::Narrowed { may_clamp }, places);
            }
            Change::Retyped => self.type_changed(places, old, new),
        }
    }

    fn type_changed(&mut self, places: (Place, Place), old: Stored<'a>, new: Stored<'a>) {
        let is_misnamed = old.ty.names().any(|name| self.misnamed.contains(name));
        if let Some(target) = self.rekeyed_target(old.ty) {
            self.report(ChangeKind::Rekeyed(target.into()), places);
        } else if !self.type_renamed(old.ty, new.ty) && !is_misnamed {
            let rule = self.reshaping_rule(&places.0, old, new);
            self.report(rule.map_or(ChangeKind::Retyped, ChangeKind::Reshaped), places);
        }
    }

    /// Reports a type that has another name, once however many fields hold it. Says whether that is
    /// what sets the two expressions apart.
    fn type_renamed(&mut self, old: &'a Type, new: &'a Type) -> bool {
        let mut pairs: BTreeMap<_, _> = old.names().zip(new.names()).collect();
        pairs.retain(|old, new| self.versions.step.new_name(old) != *new);
        let guessed = old.renamed(&|name| {
            pairs.get(name).copied().unwrap_or(self.versions.step.new_name(name)).into()
        });
        if pairs.is_empty()
            || reshapes(&guessed, new).is_none()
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
            && !rust_types::need_hook(versions, old_name, new_name)
    }

    /// Checks the `@other` variant. It decides what an unknown variant is, and JSON saves spell its
    /// name.
    fn other_changed(&mut self, both: &Siblings<'a>, old: &Enum, new: &Enum) {
        let places = both.places(Member::Other);
        match (&old.other, &new.other) {
            (Some(_), Some(_)) if !self.remains(&places.0) => {
                self.report(ChangeKind::NameChanged, places)
            }
            _ if self.excused.contains(&places.0) => {}
            (None, Some(_)) => self.report(ChangeKind::GainedOther, both.places(Member::Whole)),
            (Some(_), None) => self.report(ChangeKind::LostOther, both.places(Member::Whole)),
            _ => {}
        }
    }

    /// Checks a new field, which is automatic unless its default would repeat a key in a save.
    fn key_added(&mut self, both: &Siblings<'a>, new: Entry<'a>) {
        let Some(field) = new.field else { return };
        let place = Place::new(both.new_type, new.member);
        let is_set = self.actions.iter().any(|action| match action {
            Action::Custom(at) => at.type_name == both.old_type,
            Action::Move { to, .. } => {
                to.last() == Some(&place) && reach::is_only_way(self.versions.new, to)
            }
            _ => false,
        });
        if is_set || self.filled.contains(&place) {
            return;
        }
        let places = (Place::new(both.old_type, Member::Whole), place);
        if field.attributes.key {
            self.report(ChangeKind::NewKey(None), places);
        } else if let Some(name) = self.repeated_key(both, field) {
            self.report(ChangeKind::NewKey(Some(name.into())), places);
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
        let added = self.versions.changed().flat_map(|(old, new)| diff::additions(old, new));
        let types = &self.versions.new.types;
        let holds = |field: &&Field| reach::keyed_in_default(types, field).contains_key(name);
        added.filter_map(|(_, entry)| entry.field).filter(holds).count() > 1
    }

    fn is_excused(&self, place: &Place) -> bool {
        self.excused.contains(place) || self.whole_conversion(&place.type_name).is_some()
    }

    fn report(&mut self, kind: ChangeKind, places: (Place, Place)) {
        if !self.is_excused(&places.0) {
            self.insist(kind, places);
        }
    }

    /// Reports a change that no rule about its values can excuse.
    fn insist(&mut self, kind: ChangeKind, (old, new): (Place, Place)) {
        self.undeclared.push(UndeclaredChange { kind, old, new });
    }
}
