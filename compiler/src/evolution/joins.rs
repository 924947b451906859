//! Checks that the saves of every branch reach the draft, with all that the other branches did.

use savewright_model::{Action, Link, Member, Place, StepId};

use super::RootStatus;
use crate::diagnostic::{Code, Diagnostic, Suggestion};
use crate::diff::lines::Lines;
use crate::history::History;

/// Reports each join that has no block, and each rule that a step to the draft misses.
pub(super) fn check(status: &RootStatus) -> Vec<Diagnostic> {
    let Some(history) = &status.history else { return Vec::new() };
    let lacking = status.joins().filter(|join| status.blocks_of(*join).next().is_none());
    let mut errors = Vec::from_iter(lacking.map(|join| no_path(status, history, join)));
    if errors.is_empty() && status.plans.values().all(|plan| plan.is_whole()) {
        for link in status.plans.keys().filter_map(|step| status.link(*step)) {
            let lines = status.lines(link.id());
            let mut missed = Vec::from_iter(lines.iter().flat_map(|lines| missed(lines, link)));
            missed.dedup_by(|a, b| a.1 == b.1);
            errors.extend(missed.into_iter().map(|missed| missed_rule(status, link.id(), missed)));
        }
    }
    errors
}

pub(super) fn no_path(status: &RootStatus, history: &History, join: StepId) -> Diagnostic {
    let (name, StepId { from, to }) = (&status.declared.name, join);
    let block = Suggestion::AddRules(status.site(join), vec!["…".into()]);
    let by_hand = status.declared.syntax.fix(&format!("or declare version {to}, and write"), block);
    status
        .error(
            Code::NoPath,
            format!("version {from} of `{name}` has no path to the current version"),
        )
        .related(history.head(from), "released on another branch")
        .note(format!("players' saves of version {from} would not load"))
        .help("run `savewright scaffold`, which writes the step from what both branches did")
        .help(by_hand.text)
        .in_version(from)
}

/// Lists the rules of the other line that no change of the schema asks for, and that the step lacks.
fn missed(lines: &Lines<'_>, link: Link<'_>) -> Vec<(StepId, String)> {
    // The type of a hook for whole values, and whether that may remove them.
    let kind = |action: &Action| match action {
        Action::Custom(at) | Action::Convert(at) | Action::Prune(at)
            if at.member == Member::Whole =>
        {
            Some((at.type_name.clone(), matches!(action, Action::Prune(_))))
        }
        _ => None,
    };
    let has_hook = |old: &Place, prunes: bool| {
        let mut hooks = link.step.actions.iter().filter_map(kind);
        hooks.any(|(name, can_prune)| name == old.type_name && can_prune >= prunes)
    };
    let own = lines.own_actions().filter_map(|(_, action, place)| Some((place, kind(action)?.1)));
    let mut own = Vec::from_iter(own);
    let is_missed = |&(at, action): &(usize, &Action)| match action {
        Action::Custom(place) | Action::Prune(place) => {
            let Some(hook) = lines.old_place(at, place).zip(kind(action).map(|own| own.1)) else {
                return false;
            };
            // A fix that both lines made counts once.
            let made = own.iter().position(|own| *own == hook).map(|index| own.remove(index));
            made.is_none() && !has_hook(&hook.0, hook.1) && lines.new_place(at, place).is_some()
        }
        Action::Fill(place, _) => {
            let new = lines.new_place(at + 1, place);
            let sets = |own: &Action| match own {
                Action::Fill(filled, _) => Some(filled) == new.as_ref(),
                Action::Move { to, .. } => to.last() == new.as_ref(),
                _ => false,
            };
            let owner = lines.old_place(at + 1, &place.owner());
            !link.step.actions.iter().any(sets)
                && !owner.is_some_and(|owner| has_hook(&owner, false))
        }
        _ => false,
    };
    let missed = lines.actions().filter(is_missed);
    missed
        .filter_map(|(at, action)| Some((lines.other[at].id(), lines.rule(at, action)?)))
        .collect()
}

fn missed_rule(status: &RootStatus, step: StepId, (other, rule): (StepId, String)) -> Diagnostic {
    let message = format!("saves of version {} would miss `{rule}`", step.from);
    let add = Suggestion::AddRules(status.site(step), vec![rule]);
    status
        .error(Code::NoPath, message)
        .note(format!("the step {other} has this rule, and those saves never take that step"))
        .help(status.declared.syntax.fix("run `savewright scaffold`, or write", add))
        .help("if they need no such change, give the hook an empty body, or `fill` in the default")
}
