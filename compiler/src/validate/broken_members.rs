//! Narrows the errors of a declaration down to its members, so that the others can still be held
//! against the history.

use std::collections::{BTreeMap, BTreeSet};

use super::Checker;
use crate::ast::{Body, Declaration, Name, Number};
use crate::diagnostic::Span;

/// The IDs and names of one declaration about which nothing can be concluded.
#[derive(Clone, Debug, Default)]
pub(crate) struct BrokenMembers {
    ids: BTreeSet<i128>,
    names: BTreeSet<String>,
}

type Written<'a> = (Option<&'a Number>, &'a Name, Span);

impl BrokenMembers {
    pub(crate) fn cover(&self, id: Option<i64>, name: &str) -> bool {
        id.is_some_and(|id| self.ids.contains(&id.into())) || self.names.contains(name)
    }

    fn of<'a>(members: impl Iterator<Item = &'a Written<'a>> + Clone) -> Self {
        Self {
            ids: members.clone().filter_map(|(id, ..)| Some((*id)?.value)).collect(),
            names: members.map(|(_, name, _)| name.value.clone()).collect(),
        }
    }
}

/// For each broken declaration whose faults all lie inside members.
pub(super) fn find(checker: &Checker<'_>) -> BTreeMap<String, BrokenMembers> {
    let is_unreadable =
        |name: &str| checker.items.unreadable_types.iter().any(|each| each.value == name);
    let readable = checker.faults.iter().filter(|(name, _)| !is_unreadable(name));
    readable
        .filter_map(|(name, faults)| {
            Some((name.clone(), in_members(checker.declared.get(name.as_str())?, faults)?))
        })
        .collect()
}

fn in_members(owner: &Declaration, faults: &[Span]) -> Option<BrokenMembers> {
    let members: Vec<Written<'_>> = match &owner.body {
        Body::Struct(all) => {
            all.iter().map(|each| (each.id.as_ref(), &each.name, each.span)).collect()
        }
        Body::Enum(all) | Body::Flags(all) => {
            all.iter().map(|each| (each.id.as_ref(), &each.name, each.span)).collect()
        }
        Body::Newtype(_) => return None,
    };
    let holding = |fault: &Span| {
        members
            .iter()
            .find(|(.., span)| span.file == fault.file && span.range().contains(&fault.start))
    };
    let faulty: Vec<_> = faults.iter().map(holding).collect::<Option<_>>()?;
    // Of two members with one ID or one name, either may be the mistake.
    let direct = BrokenMembers::of(faulty.into_iter());
    Some(BrokenMembers::of(members.iter().filter(|(id, name, _)| {
        id.is_some_and(|id| direct.ids.contains(&id.value)) || direct.names.contains(&name.value)
    })))
}
