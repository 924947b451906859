//! Finds IDs that neither the sources nor any release has used.

use std::collections::{BTreeMap, BTreeSet};

use savewright_model::{Member, is_position};

use super::Today;
use crate::ast::{Body, Declaration, Items, MemberDecl, Rule};
use crate::diagnostic::{Diagnostic, Help, Span, Suggestion, Syntax};
use crate::diff::members::{self, all_members};
use crate::front::scanned::Scanned;
use crate::history::History;
use crate::validate::MemberKind;

/// Names a free ID in each help that asks for one.
pub(super) fn complete_helps(today: Today<'_>, histories: &[&History], all: &mut [Diagnostic]) {
    let mut asking = BTreeMap::<Span, Vec<_>>::new();
    for help in all.iter_mut().flat_map(|each| &mut each.helps) {
        if let [Suggestion::TakeFreeId { at, shown }] = &help.suggestions[..] {
            asking.entry(*at).or_default().push((shown.clone(), help));
        }
    }
    for declaration in &today.items.declarations {
        let asks = |member: &MemberDecl| asking.contains_key(&member.id_span());
        if asking.is_empty() || !declaration.body.all_members().any(asks) {
            continue;
        }
        let mut used = UsedIds::default();
        used.add(today.scanned.declared_name(&declaration.name.value), today.items, histories);
        let assigned = used.assign(declaration, today.scanned, &asks);
        // Which ID a member gets depends on the others that have none, so one fix adds them all.
        let missing = assigned.iter().filter(|(own, _)| own.id.is_none() && !used.may_have_id(own));
        let add = |&(own, id): &Assigned<'_>| Some(Suggestion::AddId { member: own.span, id: id? });
        let missing = Vec::from_iter(missing.filter_map(add));
        for &(member, id) in &assigned {
            let additions = (!used.may_have_id(member)).then_some(&missing[..]);
            for (shown, help) in asking.remove(&member.id_span()).unwrap_or_default() {
                let syntax = declaration.syntax;
                *help = match with_same_id(declaration, member) {
                    Some(_) if used.may_have_id(member) => which_is_new(id),
                    Some(other) if used.had_id(member) => {
                        let advice = format!("give `{}` a free ID", other.name);
                        with_id(&advice, shown, (other, id), additions, syntax)
                    }
                    _ => with_id(&help.text, shown, (member, id), additions, syntax),
                };
            }
        }
    }
}

/// Finds an earlier member that has taken this one's ID.
fn with_same_id<'a>(declaration: &'a Declaration, member: &MemberDecl) -> Option<&'a MemberDecl> {
    let (id, all) = (member.id.as_ref()?.value, declaration.body.members());
    let mut lists = all.iter().map(|own| &own.fields[..]).chain([all]);
    let siblings = lists.find(|list| list.iter().any(|own| own.span == member.span))?;
    let mut earlier = siblings.iter().take_while(|own| own.span != member.span);
    earlier.find(|own| own.id.as_ref().is_some_and(|own| own.value == id))
}

/// Has no fix, since a wrong guess would give a released tuple's values to the new field.
fn which_is_new(id: Option<i128>) -> Help {
    let example = id.map_or(String::new(), |id| format!(", such as {id}"));
    format!("give the new one of the two a free ID{example}; old saves load into the other").into()
}

/// Completes one help. `additions` give the members their missing IDs, where that is safe.
fn with_id(
    advice: &str,
    shown: Option<String>,
    (member, id): Assigned<'_>,
    additions: Option<&[Suggestion]>,
    syntax: &Syntax,
) -> Help {
    let Some(id) = id else { return "this type has used up its IDs: declare another one".into() };
    let (number, example) = (member.id_span(), format!("{advice}, such as {id}"));
    if member.id.is_none() {
        return match additions {
            Some(all) => Help { suggestions: all.to_vec(), ..example.into() },
            None => format!("{example}, or its old ID if it was released").into(),
        };
    }
    match shown {
        // A position or a bit implies the ID, so there is no number to replace.
        _ if number == member.name.span => example.into(),
        None => Help::fix(example, Suggestion::Replace(number, id.to_string())),
        Some(shown) => syntax.fix(&format!("{advice}:"), Suggestion::SetId { number, id, shown }),
    }
}

/// The IDs that the releases of one type have used.
#[derive(Default)]
pub(crate) struct UsedIds {
    /// The members of the last release, with their names.
    released: Vec<(Member, String)>,
    /// Every member whose ID is taken.
    taken: Vec<Member>,
}

/// A member and the ID that it gets, which is `None` if its type has none left.
type Assigned<'a> = (&'a MemberDecl, Option<i128>);

impl UsedIds {
    /// Adds what the histories of one project know of the type.
    pub(crate) fn add(&mut self, name: &str, items: &Items, histories: &[&History]) {
        let rules = items.migrations.iter().flat_map(|block| &block.rules);
        let renamed = rules.filter_map(Rule::renamed_type).find(|(_, new)| new == name);
        let name = renamed.map_or(name, |(old, _)| old);
        let tips = histories.iter().flat_map(|history| {
            let tips = [history.last().version].into_iter().chain(history.loose_ends());
            tips.filter_map(|tip| {
                Some((&history.timeline.get(tip)?.schema.types, &history.pasts[&tip]))
            })
        });
        for (types, past) in tips {
            let members = |name| types.get(name).into_iter().flat_map(all_members);
            // A generic type is in a history under the name of each use.
            let is_use =
                |own: &&str| own.strip_prefix(name).is_some_and(|rest| rest.starts_with('_'));
            let uses = types.iter().map(|(own, _)| own).filter(|_| types.get(name).is_none());
            let names = Vec::from_iter(uses.filter(is_use).chain([name]));
            // A tuple's names are positions, which say nothing about what a field is.
            let named = names
                .iter()
                .flat_map(|name| members(name))
                .filter(|each| each.field.and_then(|f| f.position()).is_none());
            self.released.extend(named.map(|entry| (entry.member, entry.name.to_owned())));
            // A new name may be that of a type that is gone, with its `rename` still unwritten.
            let is_gone = |old: &&str| items.declarations.iter().all(|own| own.name.value != *old);
            let others = types.iter().map(|(old, _)| old).filter(|_| types.get(name).is_none());
            for name in others.filter(is_gone).chain(names) {
                let retired = past.retired.of(name).into_iter().flat_map(|ids| ids.keys());
                self.taken.extend(members(name).map(|entry| entry.member).chain(retired.copied()));
            }
        }
    }

    /// Says whether this is a tuple's field in a released type. It has no name to find its ID by.
    fn may_have_id(&self, member: &MemberDecl) -> bool {
        !self.taken.is_empty() && is_position(&member.name.value)
    }

    /// Says whether a member was released with its name and its ID.
    fn had_id(&self, member: &MemberDecl) -> bool {
        let id = member.id.as_ref().map(|id| id.value);
        self.released.iter().any(|(old, name)| {
            *name == member.name.value && members::id(*old).map(i128::from) == id
        })
    }

    /// Chooses an ID for each member of the declaration that `needs_id`.
    pub(crate) fn assign<'a>(
        &self,
        declaration: &'a Declaration,
        scanned: &Scanned,
        needs_id: &dyn Fn(&MemberDecl) -> bool,
    ) -> Vec<Assigned<'a>> {
        let mut members = Vec::from_iter(declaration.body.members());
        // The lowest ID is what a save that lacks the field gets, so it goes to Rust's own default.
        members.sort_by_key(|member| !scanned.defaults.variants.contains(&member.span));
        let sibling = match declaration.body {
            Body::Enum(_) => Member::Variant(0),
            Body::Flags(_) => Member::Flag(0),
            _ => Member::Field(0),
        };
        let mut all = self.among(&members, MemberKind::of(declaration), sibling, scanned, needs_id);
        for variant in members.iter().filter(|member| !member.fields.is_empty()) {
            let assigned = all.iter().find(|(member, _)| member.span == variant.span);
            let id = assigned.map_or(variant.id.as_ref().map(|id| id.value), |(_, id)| *id);
            let sibling = Member::VariantField(id.unwrap_or_default() as i32, 0);
            let fields = Vec::from_iter(&variant.fields);
            all.extend(self.among(&fields, MemberKind::Field, sibling, scanned, needs_id));
        }
        all
    }

    /// Does so for members that share their IDs with `sibling`. One that was released under its
    /// name gets its ID back, and one that serde writes as a number gets that. Any other gets the ID
    /// after the highest, or else the lowest free one.
    fn among<'a>(
        &self,
        all: &[&'a MemberDecl],
        kind: MemberKind,
        sibling: Member,
        scanned: &Scanned,
        needs_id: &dyn Fn(&MemberDecl) -> bool,
    ) -> Vec<Assigned<'a>> {
        let id_of = |member: &Member| {
            members::id(*member).filter(|_| members::are_siblings(*member, sibling)).map(i128::from)
        };
        let written = all.iter().filter_map(|member| Some(member.id.as_ref()?.value));
        let mut written: BTreeSet<_> = written.filter(|id| kind.allows(*id)).collect();
        let mut taken: BTreeSet<_> = self.taken.iter().filter_map(id_of).collect();
        taken.extend(&written);
        let choose = |member: &'a MemberDecl| {
            let released = self.released.iter().filter(|(_, name)| *name == member.name.value);
            let own = released.filter_map(|(old, _)| id_of(old)).find(|id| written.insert(*id));
            let next = taken.last().map_or(0, |last| (last + 1).max(0));
            let number = scanned.defaults.discriminants.get(&member.span).copied();
            let mut ids = number.into_iter().chain(next..=kind.highest()).chain(0..=kind.highest());
            (member, own.or_else(|| ids.find(|id| kind.allows(*id) && taken.insert(*id))))
        };
        all.iter().copied().filter(|member| needs_id(member)).map(choose).collect()
    }
}
