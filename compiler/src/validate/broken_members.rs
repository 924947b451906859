//! Finds the members of a declaration that have errors, so that the others can still be compared
//! with the history.

use std::collections::BTreeSet;

use crate::ast::{Declaration, MemberDecl};
use crate::diagnostic::Span;

/// The IDs and names in one declaration that have an error, so that nothing can be concluded about
/// them.
#[derive(Clone, Debug, Default)]
pub(crate) struct BrokenMembers {
    ids: BTreeSet<i128>,
    names: BTreeSet<String>,
}

impl BrokenMembers {
    /// Finds the members that have these faults, or `None` if a fault lies outside all members.
    pub(super) fn find(owner: &Declaration, faults: &[Span]) -> Option<Self> {
        let members = owner.body.members();
        let holding = |fault: &Span| members.iter().find(|member| member.span.contains(*fault));
        let direct = Self::of(faults.iter().map(holding).collect::<Option<_>>()?);
        // Of two members with one ID or one name, either may be the mistake.
        let is_twin = |MemberDecl { id, name, .. }: &&MemberDecl| {
            id.iter().any(|id| direct.ids.contains(&id.value)) || direct.names.contains(&name.value)
        };
        Some(Self::of(members.iter().filter(is_twin).collect()))
    }

    pub(crate) fn cover(&self, id: Option<i64>, name: &str) -> bool {
        id.is_some_and(|id| self.ids.contains(&id.into())) || self.names.contains(name)
    }

    fn of(members: Vec<&MemberDecl>) -> Self {
        Self {
            ids: members.iter().filter_map(|member| Some(member.id.as_ref()?.value)).collect(),
            names: members.iter().map(|member| member.name.value.clone()).collect(),
        }
    }
}
