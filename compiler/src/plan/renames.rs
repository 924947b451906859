//! `rename`, which applies before every other rule.

use std::collections::{BTreeMap, BTreeSet};

use savewright_model::{Member, Place};

use super::undeclared::{ChangeKind, UndeclaredChange};
use super::{Input, Plan, Planner, Refusal, invalid, needless, refuse, remove, subject};
use crate::ast::{Name, Path, Rule, RuleKind};
use crate::diagnostic::Verdict;
use crate::diff::members;

/// Starts a plan with the types that are renamed. It comes with the types that a refused `rename`
/// names, or with `None` if the two roots cannot be paired, which makes all else noise.
pub(super) fn of_types(input: Input<'_>) -> (Plan, Option<BTreeSet<String>>) {
    let (mut plan, mut misnamed) = (Plan::default(), BTreeSet::new());
    let mut accepted: BTreeMap<&str, (&Rule, String)> = BTreeMap::new();
    let mut reject = |rule: &Rule, refusal: Refusal| {
        let name = rule.subject.to_string();
        plan.refusals.push(refusal.in_type(&name));
        misnamed.insert(name);
    };
    for &rule in input.rules {
        let (RuleKind::Rename(target), [name]) = (&rule.kind, &rule.subject.segments[..]) else {
            continue;
        };
        match check_type_rename(input, rule, target, &accepted) {
            Ok(()) => _ = accepted.insert(&name.value, (rule, target.to_string())),
            Err(refusal) => reject(rule, refusal),
        }
    }
    // Refusing one rename can leave its name taken for the next.
    while let Some((&name, (rule, target))) = accepted.iter().find(|(_, (_, target))| {
        input.old.types.get(target).is_some() && !accepted.contains_key(target.as_str())
    }) {
        let message = format!("version {} already has a type `{target}`", input.old.version);
        let refusal = invalid(rule.span, message)
            .note("two released types cannot become one")
            .help(format!("`convert` each field that held a `{name}`, or choose another name"));
        reject(rule, refusal.into());
        accepted.remove(name);
    }
    for (name, (_, target)) in accepted {
        plan.rules.push(format!("rename {name} -> {target}"));
        plan.step.renamed_types.insert(name.into(), target);
    }
    let is_paired = pair_roots(input, &mut plan, &misnamed);
    (plan, is_paired.then_some(misnamed))
}

fn check_type_rename(
    Input { old, new, validated, .. }: Input<'_>,
    rule: &Rule,
    target: &Path,
    accepted: &BTreeMap<&str, (&Rule, String)>,
) -> Verdict {
    let (name, new_name) = (subject::resolve(old, &rule.subject)?.type_name, target.to_string());
    if new.types.get(&new_name).is_none() && !validated.broken.contains(&new_name) {
        let message = format!("the draft of `{}` holds no type `{new_name}`", new.root);
        let known = new.types.iter().map(|(name, _)| name);
        return Err(invalid(target.span, message).did_you_mean(&new_name, known).into());
    }
    if name == new_name {
        return needless(rule, format!("`{name}` keeps its name"), "remove this rule");
    }
    if (name == old.root) != (new_name == new.root) {
        let message = "a `save` and a type inside it cannot take each other's place";
        return refuse(rule.span, message, "keep the `save`, and `move` its fields one by one");
    }
    match accepted.iter().find(|(from, (_, to))| **from == name || *to == new_name) {
        Some((_, (first, _))) => Err(invalid(rule.span, "two `rename` rules share a type")
            .related(first.span, "the first one")
            .note("a released type becomes exactly one new type")
            .into()),
        None => Ok(()),
    }
}

/// Pairs the two roots, which are one type whatever their names, and says whether that was possible.
fn pair_roots(input: Input<'_>, plan: &mut Plan, misnamed: &BTreeSet<String>) -> bool {
    let Input { old, new, .. } = input;
    if plan.step.new_name(&old.root) == new.root {
        return true;
    }
    let whole = |name| Place::new(name, Member::Whole);
    if !misnamed.contains(&old.root) {
        let (old, new) = (whole(&old.root), whole(&new.root));
        plan.undeclared.push(UndeclaredChange { kind: ChangeKind::TypeRenamed, old, new });
    }
    let is_free =
        old.types.get(&new.root).is_none() || plan.step.renamed_types.contains_key(&new.root);
    plan.step.renamed_types.insert(old.root.clone(), new.root.clone());
    is_free
}

impl<'a> Planner<'a> {
    /// Accepts a rule such as `rename Player.hp -> health`. The table checks that the new name has
    /// the right ID.
    pub(super) fn rename_member(&mut self, rule: &Rule, place: &Place, target: &Path) -> Verdict {
        let (path, new) = (self.old_path(place), self.versions.new);
        let at = self.versions.new_place(place);
        let name = self.sibling_name(&at, target)?;
        let choices = subject::siblings(&new.types, &at);
        let chosen = subject::choose(new, &at.owner(), &choices, name)?;
        let old_name = members::entry(&self.versions.old.types, place).map(|entry| entry.name);
        if old_name == Some(chosen.name) || self.successor(place).map(|new| new.name) == old_name {
            let help = remove(rule, "remove this rule");
            return refuse(target.span, format!("`{path}` keeps its name"), help);
        }
        if self.renamed.insert(place.clone(), chosen.name).is_some() {
            return refuse(target.span, format!("`{path}` is renamed twice"), "keep one rule");
        }
        let target = self.new_path(&Place::new(at.type_name, chosen.member));
        self.spelled.push(format!("rename {path} -> {}", subject::spell_target(&target)));
        Ok(())
    }

    /// Returns the name in a right side that is `Fists` or `Weapon.Fists`. `at` lies in the new
    /// version.
    pub(super) fn sibling_name<'p>(&self, at: &Place, target: &'p Path) -> Verdict<&'p Name> {
        let owner = at.owner();
        let owners = [self.new_path(&owner), self.old_path(&self.versions.old_place(&owner))];
        let name = &target.segments[target.segments.len() - 1];
        let written = target.to_string();
        if written == name.value || owners.iter().any(|owner| written == format!("{owner}.{name}"))
        {
            return Ok(name);
        }
        let message = format!("`{target}` is not a member of `{}`", owners[0]);
        refuse(target.span, message, "a field goes to another type with `move` or `custom`")
    }
}
