//! Turns the changes between two versions, and the rules that declare them, into a step.

mod actions;
mod branch;
mod fill;
mod moves;
mod prune;
mod renames;
mod reshapes;
mod rules;
mod rust_types;
mod subject;
mod table;
mod undeclared;

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use branch::Branch;
pub(crate) use reshapes::takes_default;
use savewright_model::{Action, Change, Field, Member, Place, Schema, Step, Stored, Type, compare};
pub(crate) use subject::spell_target;
pub(crate) use undeclared::{ChangeKind, UndeclaredChange};

use crate::ast::Rule;
use crate::diagnostic::{Code, Diagnostic, Help, Span, Suggestion, Verdict};
use crate::diff::{Retired, Versions, members};
use crate::validate::Validated;

/// What a step is planned from.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    pub(crate) old: &'a Schema,
    pub(crate) new: &'a Schema,
    pub(crate) rules: &'a [&'a Rule],
    /// The IDs that were retired up to `old`.
    pub(crate) retired: &'a Retired,
    /// Says which types and members of `new` have errors of their own. A release has none.
    pub(crate) validated: &'a Validated,
}

/// A planned step. It is whole only if no change is undeclared and no rule is refused.
#[derive(Clone, Debug, Default)]
pub(crate) struct Plan {
    pub(crate) step: Step,
    /// The accepted rules in canonical spelling, sorted.
    pub(crate) rules: Vec<String>,
    /// Changes that no rule declares.
    pub(crate) undeclared: Vec<UndeclaredChange>,
    /// Rules that name no real change, or that could lose data.
    pub(crate) refusals: Vec<Diagnostic>,
}

impl Plan {
    pub(crate) fn is_whole(&self) -> bool {
        self.undeclared.is_empty() && self.refusals.is_empty()
    }
}

/// Pairs the types up, resolves each rule, and then goes through the change table.
pub(crate) fn plan(input: Input<'_>) -> Plan {
    let (mut plan, misnamed) = renames::of_types(input);
    let Some(misnamed) = misnamed else { return plan };
    let mut planner = Planner {
        versions: Versions { old: input.old, new: input.new, step: &plan.step },
        input,
        misnamed,
        excused: BTreeSet::new(),
        filled: BTreeSet::new(),
        undeclared: std::mem::take(&mut plan.undeclared),
        spelled: std::mem::take(&mut plan.rules),
        renamed: BTreeMap::new(),
        declared: BTreeMap::new(),
        explained: BTreeSet::new(),
        rekeyed: BTreeSet::new(),
        actions: Vec::new(),
        refusals: Vec::new(),
    };
    planner.resolve_rules(input.rules);
    planner.check_changes();

    let Planner { actions, undeclared, spelled, refusals, explained, .. } = planner;
    let is_explained = |place: &Place| {
        explained.contains(place)
            || explained.contains(&Place::new(&place.type_name, Member::Whole))
    };
    let refusals = refusals.into_iter().filter(|(at, _)| !at.as_ref().is_some_and(is_explained));
    plan.refusals.extend(refusals.map(|(_, refusal)| *refusal));
    (plan.step.actions, plan.undeclared, plan.rules) = (actions, undeclared, spelled);
    plan.rules.sort();
    plan
}

/// Resolves the rules of one step and checks its changes. Places lie in the old version unless they
/// say otherwise.
struct Planner<'a> {
    versions: Versions<'a>,
    input: Input<'a>,
    /// The name that a `rename` gives a member.
    renamed: BTreeMap<Place, &'a str>,
    /// The rule that says what becomes of a member's or a whole type's values.
    declared: BTreeMap<Place, &'a Rule>,
    /// What needs no further error about its values: a rule names it, rightly or not.
    excused: BTreeSet<Place>,
    /// The types that a refused `rename` names.
    misnamed: BTreeSet<String>,
    /// The new fields that a `fill` names, rightly or not.
    filled: BTreeSet<Place>,
    /// Where an undeclared change says more than the refusal of a rule could.
    explained: BTreeSet<Place>,
    /// Structs whose old keys say nothing about their new ones, so that refs cannot follow.
    rekeyed: BTreeSet<&'a str>,
    actions: Vec<Action>,
    spelled: Vec<String>,
    undeclared: Vec<UndeclaredChange>,
    refusals: Vec<(Option<Place>, Refusal)>,
}

impl<'a> Planner<'a> {
    /// Says what happens to the values of `old` when they are stored as `new`.
    fn judge(&self, old: Stored<'_>, new: Stored<'_>) -> Change {
        // `old` keeps its own names, since they lead to the constraints of its newtypes.
        let ty = new.ty.renamed(&|name| self.versions.old_name(name).unwrap_or_default().into());
        match self.rekeyed_target(old.ty) {
            Some(_) => Change::Retyped,
            None => compare(old, Stored { ty: &ty, ..new }),
        }
    }

    fn judge_field(&self, old: &Field, new: &Field) -> Change {
        let Versions { old: before, new: after, .. } = self.versions;
        self.judge(Stored::field(&before.types, old), Stored::field(&after.types, new))
    }

    /// Returns the struct behind a ref in `old` that cannot follow its key.
    fn rekeyed_target(&self, old: &Type) -> Option<&'a str> {
        old.walk().find_map(|ty| match ty {
            Type::Ref(target) => self.rekeyed.get(target.as_str()).copied(),
            _ => None,
        })
    }

    /// Returns the member that has this one's ID in the new version.
    fn successor(&self, place: &Place) -> Option<members::Entry<'a>> {
        members::find(self.versions.new_def(&place.type_name)?, place.member)
    }

    /// Gives what the root's front end writes before the name of an attribute.
    fn at(&self) -> &'static str {
        let root = self.input.validated.roots.iter().find(|root| root.name == self.input.new.root);
        root.map_or("@", |root| root.syntax.at)
    }

    fn old_path(&self, place: &Place) -> String {
        self.versions.old.types.path(place)
    }

    fn new_path(&self, new_place: &Place) -> String {
        self.versions.new.types.path(new_place)
    }
}

/// The error that says why a rule is refused.
type Refusal = Box<Diagnostic>;

/// Starts a `migration-invalid` error.
fn invalid(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::MigrationInvalid, span, message)
}

/// Refuses a rule, with one way out.
fn refuse<T>(span: Span, message: impl Into<String>, help: impl Into<Help>) -> Verdict<T> {
    Err(invalid(span, message).help(help).into())
}

/// Refuses a rule that is best removed.
fn needless<T>(rule: &Rule, message: impl Into<String>, help: &str) -> Verdict<T> {
    refuse(rule.span, message, remove(rule, help))
}

/// Makes the fix that removes a rule.
fn remove(rule: &Rule, text: &str) -> Help {
    Help::fix(text, Suggestion::Remove(rule.span))
}

/// Makes the fix that writes `other` in place of a rule.
fn instead(rule: &Rule, lead: &str, other: String) -> Help {
    Help::fix(format!("{lead} `{other}`"), Suggestion::Replace(rule.span, other))
}
