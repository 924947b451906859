//! A migration step as the planner resolved it.

mod bytes;
mod scope;

use std::collections::BTreeMap;

use crate::{Literal, Member, Place};

/// What leads from one version to the next, beyond the automatic changes.
///
/// Types pair up by name after `renamed_types`, and members by ID, so a renamed member needs no
/// entry. Every action names a real change, and every change that is not automatic has an action.
#[derive(Clone, Debug, Default)]
pub struct Step {
    /// The new name of each renamed type, by its old name.
    pub renamed_types: BTreeMap<String, String>,
    /// The new ID of each old member that has another. Only a join has any, since two branches may
    /// have handed out one ID.
    pub renumbered: BTreeMap<Place, Member>,
    /// What its other rules do, in any order.
    pub actions: Vec<Action>,
}

/// One rule, resolved. Places lie in the old version unless they say otherwise.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// A removed field or flag is thrown away.
    Drop(Place),
    /// A value goes to a new field that holds it without loss.
    Move {
        /// The fields that lead to the value. The first is a field of a struct or of a variant,
        /// and each later one a field of the struct that the one before holds directly.
        from: Vec<Place>,
        /// The fields that lead to its new home, in the new version, from the same struct or
        /// variant. Here the structs on the way may be optional.
        to: Vec<Place>,
    },
    /// A hook receives a removed field, or adjusts a whole type.
    Custom(Place),
    /// A hook makes the new value of a kept field, a removed variant or flag, or a whole type.
    Convert(Place),
    /// A hook makes the new value of a whole type, or removes the value.
    Prune(Place),
    /// A kept field or a newtype takes its new type by [reshaping](crate::Reshape).
    Adapt(Place),
    /// A removed variant or flag becomes another.
    Replace {
        /// What was removed.
        from: Place,
        /// In the new version: a unit variant, or a flag.
        to: Place,
    },
    /// A kept field or a newtype is forced into its new type of number, `@range` and `@max_len`.
    Clamp(Place),
    /// A new field, named in the new version, starts with this value in old saves. For a field
    /// `T?` it is a literal of `T`.
    Fill(Place, Literal),
}

impl Step {
    /// Says whether the step needs a Rust file.
    pub fn has_hooks(&self) -> bool {
        let is_hook = |action: &Action| {
            matches!(action, Action::Custom(_) | Action::Convert(_) | Action::Prune(_))
        };
        self.actions.iter().any(is_hook)
    }

    /// Says whether one hook makes the whole new value of the type with this old name.
    pub fn converts_whole(&self, old_name: &str) -> bool {
        self.actions.iter().any(|action| {
            matches!(action, Action::Convert(at) | Action::Prune(at) if at.is(old_name, Member::Whole))
        })
    }

    /// Gives the name that an old type has in the new version.
    pub fn new_name<'a>(&'a self, old_name: &'a str) -> &'a str {
        self.renamed_types.get(old_name).map_or(old_name, String::as_str)
    }

    /// Gives the ID under which the new version would have a member of an old type.
    pub fn new_member(&self, old_type: &str, old: Member) -> Member {
        let renumbered = self.renumbered.iter().find(|(place, _)| place.is(old_type, old));
        renumbered.map_or(old, |(_, new)| *new)
    }

    /// Gives the ID under which an old type would have a member of the new version. `None` if that ID
    /// is another member's.
    pub fn old_member(&self, old_type: &str, new: Member) -> Option<Member> {
        let is_own = |(place, to): &(&Place, &Member)| place.type_name == old_type && **to == new;
        let renumbered = self.renumbered.iter().find(is_own).map(|(place, _)| place.member);
        renumbered.or((self.new_member(old_type, new) == new).then_some(new))
    }
}

/// The order of the actions means nothing.
impl PartialEq for Step {
    fn eq(&self, other: &Self) -> bool {
        self.renamed_types == other.renamed_types
            && self.renumbered == other.renumbered
            && self.actions.len() == other.actions.len()
            && self.actions.iter().all(|action| other.actions.contains(action))
    }
}

impl Action {
    /// Lists the places that it changes: the fields that a `move` takes from, or else one place.
    pub fn places(&self) -> &[Place] {
        match self {
            Self::Move { from, .. } => from,
            Self::Replace { from: place, .. }
            | Self::Drop(place)
            | Self::Custom(place)
            | Self::Convert(place)
            | Self::Prune(place)
            | Self::Adapt(place)
            | Self::Clamp(place)
            | Self::Fill(place, _) => std::slice::from_ref(place),
        }
    }

    /// Lists its places in the old version, for changing them.
    pub fn old_places_mut(&mut self) -> &mut [Place] {
        match self {
            Self::Fill(..) => &mut [],
            Self::Move { from, .. } => from,
            Self::Replace { from: place, .. }
            | Self::Drop(place)
            | Self::Custom(place)
            | Self::Convert(place)
            | Self::Prune(place)
            | Self::Adapt(place)
            | Self::Clamp(place) => std::slice::from_mut(place),
        }
    }
}
