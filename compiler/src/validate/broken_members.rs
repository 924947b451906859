//! Finds the members of a declaration that have errors, so that the others can still be compared
//! with the history.

use std::collections::{BTreeMap, BTreeSet};

use super::Checker;
use crate::ast::{Declaration, MemberRef};
use crate::diagnostic::Span;

/// The IDs and names in one declaration that have an error, so that nothing can be concluded about
/// them.
#[derive(Clone, Debug, Default)]
pub(crate) struct BrokenMembers {
    ids: BTreeSet<i128>,
    names: BTreeSet<String>,
}

impl BrokenMembers {
    pub(crate) fn cover(&self, id: Option<i64>, name: &str) -> bool {
        id.is_some_and(|id| self.ids.contains(&id.into())) || self.names.contains(name)
    }

    fn of(members: &[&MemberRef<'_>]) -> Self {
        Self {
            ids: members.iter().filter_map(|member| Some(member.id?.value)).collect(),
            names: members.iter().map(|member| member.name.value.clone()).collect(),
        }
    }
}

/// Finds the broken members of each declaration whose errors all lie inside members.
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
    let members = owner.body.members();
    let holding = |fault: &Span| members.iter().find(|member| member.span.contains(*fault));
    let direct = BrokenMembers::of(&faults.iter().map(holding).collect::<Option<Vec<_>>>()?);
    // Of two members with one ID or one name, either may be the mistake.
    let is_twin = |MemberRef { id, name, .. }: &&MemberRef<'_>| {
        id.is_some_and(|id| direct.ids.contains(&id.value)) || direct.names.contains(&name.value)
    };
    Some(BrokenMembers::of(&Vec::from_iter(members.iter().filter(is_twin))))
}
