//! Leads from today's types and members to the released ones, and back.

use std::sync::LazyLock;

use savewright_compiler::ast::{Migration, Name};
use savewright_compiler::diff::members::{self, Entry};
use savewright_compiler::evolution::RootStatus;
use savewright_compiler::history::History;
use savewright_model::{Member, Place, Step, StepId, Type, Types};

use super::analysis::Analysis;

/// A step from a released version to today's sources, which need not differ from it.
#[derive(Clone, Copy)]
pub struct DraftStep<'a> {
    pub history: &'a History,
    /// The root, unless a syntax error hides it.
    pub status: Option<&'a RootStatus>,
    pub id: StepId,
    /// The types of the version that it starts from.
    pub old: &'a Types,
    pub step: &'a Step,
}

/// Lists each history's step from its last release, and its joins.
pub fn all(analysis: &Analysis) -> Vec<DraftStep<'_>> {
    static UNCHANGED: LazyLock<Step> = LazyLock::new(Step::default);
    let mut steps = Vec::new();
    for history in analysis.histories() {
        let is_own = |own: &&RootStatus| own.history.iter().any(|own| own.file == history.file);
        let status = analysis.outcome.statuses.iter().find(is_own);
        let main = status.map_or(StepId::after(history.last().version), RootStatus::main_step);
        for id in [main].into_iter().chain(status.into_iter().flat_map(RootStatus::joins)) {
            let step = status.and_then(|own| own.step(id)).unwrap_or(&UNCHANGED);
            let old = history.timeline.get(id.from).map(|own| &own.schema.types);
            steps.extend(old.map(|old| DraftStep { history, status, id, old, step }));
        }
    }
    steps
}

impl<'a> DraftStep<'a> {
    pub fn is_join(self) -> bool {
        self.id.from != self.history.last().version
    }

    pub fn blocks(self) -> impl Iterator<Item = &'a Migration> {
        self.status.into_iter().flat_map(move |status| status.blocks_of(self.id))
    }

    /// Says whether today's root holds the named type.
    pub fn holds(self, today: &Types, name: &str) -> bool {
        match self.status {
            Some(status) => today.reachable_from(&status.declared.name).get(name).is_some(),
            None => self.old.get(name).is_some(),
        }
    }

    /// Gives the place that a released one has today, whether or not anything is there.
    pub fn forward(self, old: &Place) -> Place {
        let member = self.step.new_member(&old.type_name, old.member);
        Place::new(self.step.new_name(&old.type_name), member)
    }

    /// Finds the released place behind one of today's.
    pub fn backward(self, new: &Place) -> Option<Place> {
        backward(self.old, self.step, new)
    }
}

/// Finds what a place was before a step that starts from the types `old`.
pub fn backward(old: &Types, step: &Step, new: &Place) -> Option<Place> {
    let renamed = step.renamed_types.iter().find(|(_, name)| **name == new.type_name);
    let name = renamed.map_or(&new.type_name, |(old, _)| old);
    let place = Place::new(name, step.old_member(name, new.member)?);
    (step.new_name(name) == new.type_name && name_at(old, &place).is_some()).then_some(place)
}

/// Returns the name of the type or the member at a place, if there is one.
pub fn name_at<'a>(types: &'a Types, place: &'a Place) -> Option<&'a str> {
    match place.member {
        Member::Whole => types.get(&place.type_name).map(|_| place.type_name.as_str()),
        _ => members::entry(types, place).map(|entry| entry.name),
    }
}

/// Lists what may follow a place in a path: its members, or those of the type that a field holds.
pub fn children<'a>(types: &'a Types, place: &Place) -> Vec<(Place, Entry<'a>)> {
    let held = members::field(types, place).map(|field| match &field.ty {
        Type::Option(item) => item,
        ty => ty,
    });
    let (name, entries) = match (held, place.member) {
        (Some(Type::Named(name)), _) => return children(types, &Place::new(name, Member::Whole)),
        (_, Member::Whole) => {
            let def = types.get(&place.type_name);
            let other = def.and_then(|def| members::find(def, Member::Other));
            (&place.type_name, def.into_iter().flat_map(members::members).chain(other).collect())
        }
        _ => (&place.type_name, members::entry(types, place).map_or(Vec::new(), Entry::children)),
    };
    entries.into_iter().map(|entry| (Place::new(name, entry.member), entry)).collect()
}

/// Finds the child with this name.
pub fn child(types: &Types, place: &Place, name: &str) -> Option<Place> {
    children(types, place).into_iter().find(|(_, entry)| entry.name == name).map(|(place, _)| place)
}

/// Lists the named type, and the place of each name that follows it in a path, as far as they exist.
pub fn walk(types: &Types, type_name: &str, rest: &[Name]) -> Vec<Place> {
    let (first, mut rest) = (Place::new(type_name, Member::Whole), rest.iter());
    let next = |place: &Place| child(types, place, &rest.next()?.value);
    std::iter::successors(types.get(type_name).map(|_| first), next).collect()
}
