//! Plans a join. Two branches may each have handed out an ID, so a member that the joining branch
//! added is matched by its name. The planner sees that branch's last version under the new IDs.

use std::collections::{BTreeMap, BTreeSet};

use savewright_model::{Field, Link, Member, Place, Schema, Timeline, TypeDef};

use super::{ChangeKind, Input, Plan, UndeclaredChange, subject};
use crate::ast::{Rule, RuleKind};
use crate::diff::members::{self, Entry, all_members};
use crate::diff::{Retired, RetiredId, Versions, lines};
use crate::validate::Validated;

/// A branch that joins a new version.
pub(crate) struct Branch<'a> {
    /// Its steps, since it left the line of that version.
    pub(crate) links: Vec<Link<'a>>,
    /// Its last version, under the new IDs.
    pub(crate) schema: Schema,
    tip: &'a Schema,
    /// The step to the new version from its parent.
    main: Versions<'a>,
    renumbered: BTreeMap<Place, Member>,
}

impl<'a> Branch<'a> {
    pub(crate) fn new(
        timeline: &'a Timeline,
        tip: &'a Schema,
        main: Versions<'a>,
        rules: &[&Rule],
    ) -> Self {
        let links = timeline.branch(tip.version, |own| timeline.is_in_line(own, main.old.version));
        let mut branch =
            Self { links, schema: tip.clone(), tip, main, renumbered: Default::default() };
        let new_names: BTreeMap<_, _> = rules.iter().filter_map(|rule| new_name(rule)).collect();
        for (name, def) in tip.types.iter() {
            let new_type = new_names.get(name).copied().unwrap_or(name);
            let new_type = if name == tip.root { &main.new.root } else { new_type };
            if main.new.types.get(new_type).is_none_or(|new| new == def) {
                continue;
            }
            let types = [name, new_type];
            branch.renumber(types, members::members(def), &new_names);
            for variant in members::members(def) {
                branch.renumber(types, variant.children(), &new_names);
            }
        }
        let changed = BTreeSet::from_iter(branch.renumbered.keys().map(|at| at.type_name.clone()));
        for name in changed {
            let new_id = |member| {
                let new = branch.renumbered.get(&Place::new(&name, member));
                members::id(*new.unwrap_or(&member)).unwrap_or_default()
            };
            branch.schema.types.get_mut(&name).into_iter().for_each(|def| set_ids(def, &new_id));
        }
        branch
    }

    /// Finds the new IDs of the members of one struct, enum, variant or flags.
    fn renumber(&mut self, types: [&str; 2], old: Vec<Entry<'_>>, names: &BTreeMap<String, &str>) {
        let [old_type, new_type] = types;
        let Some(first) = old.first() else { return };
        // The fields of a variant go where it goes.
        let owner = Place::new(old_type, first.member).owner();
        let owner = self.renumbered.get(&owner).copied().unwrap_or(owner.member);
        let with_id = |id: i64| match (first.member, owner) {
            (Member::VariantField(..), Member::Variant(variant)) => {
                Member::VariantField(variant, id as u32)
            }
            (Member::Variant(_), _) => Member::Variant(id as i32),
            (Member::Flag(_), _) => Member::Flag(id as u32),
            _ => Member::Field(id as u32),
        };
        let new = subject::siblings(&self.main.new.types, &Place::new(new_type, with_id(0)));
        let base = lines::backward(&self.links, &Place::new(old_type, Member::Whole));
        let is_in_base = |member| {
            let place = base.as_ref().map(|base| Place::new(&base.type_name, member));
            let types = self.links.first().map(|link| &link.old.types);
            types.zip(place).is_some_and(|(types, place)| members::entry(types, &place).is_some())
        };
        let is_released = |member| {
            self.main.old_def(new_type).is_some_and(|def| members::find(def, member).is_some())
        };
        let (mut chosen, mut unmatched) = (BTreeMap::new(), Vec::new());
        for entry in &old {
            let place = Place::new(old_type, entry.member);
            let same = with_id(members::id(entry.member).unwrap_or_default());
            let name = names.get(&self.tip.types.path(&place)).copied().unwrap_or(entry.name);
            let is_named = entry.field.and_then(Field::position).is_none();
            let is_drafted = new.iter().any(|new| new.member == same) && !is_released(same);
            // The draft has its ID under another name, and its name means the other line's member.
            let fits = |new: Member| !(is_in_base(new) || is_drafted && is_released(new));
            match new.iter().find(|new| is_named && new.name == name && fits(new.member)) {
                _ if lines::backward(&self.links, &place).is_some() => {
                    _ = chosen.insert(same, place)
                }
                Some(new) if !chosen.contains_key(&new.member) => {
                    _ = chosen.insert(new.member, place)
                }
                _ => unmatched.push((same, place)),
            }
        }
        let wanted = Vec::from_iter(unmatched.iter().map(|(same, _)| *same));
        for (same, place) in unmatched {
            let is_free = |own: &Member| !chosen.contains_key(own) && !is_released(*own);
            let is_unused =
                |own: &Member| new.iter().all(|new| new.member != *own) && !wanted.contains(own);
            let mut ids = [same].into_iter().chain((1..).map(with_id).filter(is_unused));
            chosen.insert(ids.find(is_free).unwrap_or(same), place);
        }
        let moved = chosen.into_iter().filter(|(new, old)| old.member != *new);
        self.renumbered.extend(moved.map(|(new, old)| (old, new)));
    }

    /// Plans the join, under the new IDs. The main line's step answers for retired ones.
    pub(crate) fn plan(&self, rules: &[&Rule], validated: &Validated) -> Plan {
        let (old, new, retired) = (&self.schema, self.main.new, &Retired::default());
        super::plan(Input { old, new, rules, retired, validated })
    }

    /// Makes a plan name the branch's members by their own IDs.
    pub(crate) fn restore_ids(&self, plan: &mut Plan) {
        plan.step.renumbered = self.renumbered.clone();
        let step = plan.step.clone();
        let ruled = plan.step.actions.iter_mut().flat_map(|action| action.old_places_mut());
        for place in ruled.chain(plan.undeclared.iter_mut().map(|change| &mut change.old)) {
            place.member = step.old_member(&place.type_name, place.member).unwrap_or(place.member);
        }
    }

    /// Reports each member of a draft that takes an ID which means something else on the branch.
    /// Only where both meanings are released must the join keep them apart.
    pub(crate) fn reused_ids(&self, plan: &Plan, retired: &Retired) -> Vec<UndeclaredChange> {
        let (mut found, version) = (Vec::new(), self.tip.version);
        for (name, def) in self.tip.types.iter() {
            let moved = all_members(def).into_iter().map(|entry| Place::new(name, entry.member));
            let moved = moved.filter(|at| self.renumbered.contains_key(at)).map(|place| {
                RetiredId { version, path: self.tip.types.path(&place), place, may_return_as: None }
            });
            let gone = retired.of(name).into_iter().flat_map(|ids| ids.values().cloned());
            let is_own =
                |id: &RetiredId| self.links.iter().any(|link| link.old.version == id.version);
            for id in moved.chain(gone.filter(is_own)) {
                let new = Place::new(plan.step.new_name(name), id.place.member);
                let was_there = members::entry(&self.main.old.types, &self.main.old_place(&new));
                if members::entry(&self.main.new.types, &new).is_some() && was_there.is_none() {
                    let old = id.place.clone();
                    found.push(UndeclaredChange { kind: ChangeKind::IdReused(id), old, new });
                }
            }
        }
        found
    }
}

/// Gives the old path and the new name of a `rename`.
fn new_name(rule: &Rule) -> Option<(String, &str)> {
    let RuleKind::Rename(target) = &rule.kind else { return None };
    Some((rule.subject.to_string(), &target.segments.last()?.value))
}

fn set_ids(def: &mut TypeDef, new_id: &dyn Fn(Member) -> i64) {
    let set_fields = |fields: &mut Vec<Field>, variant| {
        fields.iter_mut().for_each(|own| own.id = new_id(Member::field(variant, own.id)) as u32);
        fields.sort_by_key(|field| field.id);
    };
    match def {
        TypeDef::Struct(fields) => set_fields(fields, None),
        TypeDef::Enum(def) => {
            for variant in &mut def.variants {
                set_fields(&mut variant.fields, Some(variant.id));
                variant.id = new_id(Member::Variant(variant.id)) as i32;
            }
            def.variants.sort_by_key(|variant| variant.id);
        }
        TypeDef::Flags(flags) => {
            flags.iter_mut().for_each(|flag| flag.id = new_id(Member::Flag(flag.id)) as u32);
            flags.sort_by_key(|flag| flag.id);
        }
        TypeDef::Newtype(_) => {}
    }
}
