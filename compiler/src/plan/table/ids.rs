//! The rows about IDs and names.

use std::collections::{BTreeMap, BTreeSet};

use savewright_model::{MAX_FIELD_ID, MAX_FLAG_ID, Member, Place, is_valid_field_id};

use super::{ChangeKind, Planner, Siblings, UndeclaredChange};
use crate::diff::RetiredId;
use crate::diff::members::{self, Entry};

impl<'a> Planner<'a> {
    /// Same name, another ID: saves hold IDs, so the value would go astray. Gives the IDs about
    /// which nothing more is to be said.
    pub(super) fn id_changed(&mut self, siblings: &Siblings<'a>) -> BTreeSet<Member> {
        let mut by_name: BTreeMap<_, _> =
            siblings.new.iter().map(|new| (new.name, new.member)).collect();
        let (settled, others): (Vec<&Entry<'a>>, _) =
            siblings.old.iter().partition(|old| self.remains(&siblings.places(old.member).0));
        let settled: BTreeSet<_> = settled.iter().map(|old| old.member).collect();
        by_name.retain(|_, member| !settled.contains(member));
        let mut silenced = BTreeSet::new();
        for old in others {
            let place = Place::new(siblings.old_type, old.member);
            let name = self.renamed.get(&place).copied().unwrap_or(old.name);
            if let Some(&moved) = by_name.get(name)
                && !self.is_taken_away(&place)
            {
                silenced.extend([old.member, moved]);
                self.explained.extend([place.clone(), Place::new(siblings.old_type, moved)]);
                let new = Place::new(siblings.new_type, moved);
                self.undeclared.push(UndeclaredChange::new(ChangeKind::IdChanged, place, new));
            }
        }
        silenced
    }

    /// A removed field, variant or flag: old saves hold values with nowhere to go.
    pub(super) fn removed(&mut self, (old, new): (Place, Place)) {
        let left = self.left_behind(&old);
        let kind =
            if left.is_empty() { ChangeKind::Removed } else { ChangeKind::PartlyMoved(left) };
        self.report(kind, (old, members::owner(&new)));
    }

    /// Same ID, another name: only a person knows whether it is the same thing. With another type
    /// too, or with a rule that took the old member away, it is not.
    pub(super) fn name_changed(&mut self, siblings: &Siblings<'a>, old: Entry<'a>, new: Entry<'a>) {
        let (place, new_place) = siblings.places(old.member);
        let is_taken_away = self.is_taken_away(&place);
        // A refused `rename` has said it all.
        if self.excused.contains(&place) && !self.declared.contains_key(&place) && !is_taken_away {
            return;
        }
        let shape = |entry: Entry<'a>| entry.field.into_iter().chain(entry.fields);
        let old_shape = shape(old).map(|field| (field.id, self.versions.renamed(&field.ty)));
        if !is_taken_away && old_shape.eq(shape(new).map(|field| (field.id, field.ty.clone()))) {
            return self.undeclared.push(UndeclaredChange::new(
                ChangeKind::NameChanged,
                place,
                new_place,
            ));
        }
        let (version, path) = (self.versions.old.version, self.old_path(&place));
        let last_use = RetiredId { version, place, path, may_return_as: None };
        self.id_reused(siblings, new, last_use, !is_taken_away);
    }

    /// An ID that any release retired. Says whether this is one.
    pub(super) fn retired_id_reused(&mut self, siblings: &Siblings<'a>, new: Entry<'a>) -> bool {
        let last_use = self.retired_ids(siblings).and_then(|ids| ids.get(&new.member));
        let last_use = last_use.filter(|id| id.may_return_as.as_deref() != Some(new.name));
        last_use.inspect(|&id| self.id_reused(siblings, new, id.clone(), false)).is_some()
    }

    fn retired_ids(&self, siblings: &Siblings<'a>) -> Option<&'a BTreeMap<Member, RetiredId>> {
        self.retired.of(self.versions.old_name(siblings.new_type)?)
    }

    fn id_reused(
        &mut self,
        siblings: &Siblings<'a>,
        new: Entry<'a>,
        last_use: RetiredId,
        may_be_renamed: bool,
    ) {
        let (old, place) = (last_use.place.clone(), Place::new(siblings.new_type, new.member));
        let known = siblings.old.iter().chain(&siblings.new).map(|entry| entry.member);
        let known =
            known.chain(self.retired_ids(siblings).into_iter().flat_map(|ids| ids.keys().copied()));
        let known = known.filter(|other| members::are_siblings(*other, new.member));
        let mut taken: BTreeSet<_> = known.filter_map(members::id).collect();
        taken.extend(self.undeclared.iter().filter_map(|earlier| match earlier.kind {
            ChangeKind::IdReused { next_free, .. }
                if members::owner(&earlier.new) == members::owner(&place) =>
            {
                next_free
            }
            _ => None,
        }));
        let next_free = next_free_id(new.member, &taken);
        let kind = ChangeKind::IdReused { last_use, next_free, may_be_renamed };
        self.undeclared.push(UndeclaredChange::new(kind, old, place));
    }
}

/// The ID after the highest that was ever taken; where there is none, the lowest that never was.
fn next_free_id(member: Member, taken: &BTreeSet<i64>) -> Option<i64> {
    let (highest, offset) = match member {
        Member::Flag(_) => (MAX_FLAG_ID, 1),
        Member::Variant(_) => (MAX_FIELD_ID - 1, 1),
        _ => (MAX_FIELD_ID, 0),
    };
    let highest = i64::from(highest);
    let after = taken.last().map_or(0, |last| last + 1).max(0);
    (after..=highest)
        .chain(0..=highest)
        .find(|id| !taken.contains(id) && u32::try_from(id + offset).is_ok_and(is_valid_field_id))
}
