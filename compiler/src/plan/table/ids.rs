//! The rows about IDs and names.

use std::collections::{BTreeMap, BTreeSet};

use savewright_model::{Member, Place};

use super::{ChangeKind, Planner, Siblings, UndeclaredChange};
use crate::diff::RetiredId;
use crate::diff::members::Entry;

impl<'a> Planner<'a> {
    /// Finds members with the same name and another ID, whose values would go astray. Returns the
    /// IDs about which nothing more is to be said.
    pub(super) fn id_changed(&mut self, both: &Siblings<'a>) -> BTreeSet<Member> {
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
                self.undeclared.push(UndeclaredChange::new(ChangeKind::IdChanged, place, new));
            }
        }
        silenced
    }

    /// Reports a removed field, variant or flag, whose saved values have nowhere to go.
    pub(super) fn removed(&mut self, (old, new): (Place, Place)) {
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
    pub(super) fn name_changed(&mut self, both: &Siblings<'a>, old: Entry<'a>, new: Entry<'a>) {
        let (place, new_place) = both.places(old.member);
        let is_taken_away = self.is_taken_away(&place);
        // A refused `rename` has said it all.
        if self.excused.contains(&place) && !self.declared.contains_key(&place) && !is_taken_away {
            return;
        }
        let shape = |entry: Entry<'a>| entry.field.into_iter().chain(entry.fields);
        let old_shape = shape(old).map(|field| (field.id, self.versions.renamed(&field.ty)));
        if !is_taken_away && old_shape.eq(shape(new).map(|field| (field.id, field.ty.clone()))) {
            let change = UndeclaredChange::new(ChangeKind::NameChanged, place, new_place);
            return self.undeclared.push(change);
        }
        let (version, path) = (self.versions.old.version, self.old_path(&place));
        let last_use = RetiredId { version, place, path, may_return_as: None };
        self.id_reused(new_place, last_use, !is_taken_away);
    }

    /// Reports an ID that any release retired, and says whether this is one.
    pub(super) fn retired_id_reused(&mut self, both: &Siblings<'a>, new: Entry<'a>) -> bool {
        let ids = self.versions.old_name(both.new_type).and_then(|old| self.input.retired.of(old));
        let last_use = ids.and_then(|ids| ids.get(&new.member));
        let last_use = last_use.filter(|id| id.may_return_as.as_deref() != Some(new.name));
        let place = || Place::new(both.new_type, new.member);
        last_use.inspect(|&id| self.id_reused(place(), id.clone(), false)).is_some()
    }

    fn id_reused(&mut self, new: Place, last_use: RetiredId, may_be_renamed: bool) {
        let (old, kind) =
            (last_use.place.clone(), ChangeKind::IdReused { last_use, may_be_renamed });
        self.undeclared.push(UndeclaredChange::new(kind, old, new));
    }
}
