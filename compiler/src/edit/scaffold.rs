//! Writes what a change needs: the next version, its rules and their stubs.

use std::collections::{BTreeMap, BTreeSet};

use super::{Write, apply, ids, stubs};
use crate::diagnostic::{Code, Diagnostic, Help, Suggestion};
use crate::driver::{self, Options, Outcome};
use crate::evolution::RootStatus;
use crate::front;
use crate::project::Project;

/// The result of scaffolding.
#[derive(Clone, Debug)]
pub struct Scaffolded {
    /// The new contents of each file that changes.
    pub writes: Vec<Write>,
    /// One line for people about each thing that was written.
    pub summary: Vec<String>,
    /// The project as it is after the writes.
    pub project: Project,
    /// The check of that project. No rule can answer the errors that remain.
    pub outcome: Outcome,
}

/// Declares each undeclared change with the rule that throws nothing away. Repeating it changes
/// nothing. It gives out no ID that a history of `neighbours` has used, since their saves may hold
/// this package's derived types too.
pub fn scaffold(mut project: Project, neighbours: &[Project]) -> Scaffolded {
    let (mut writes, mut summary, mut tried) = (BTreeMap::new(), Vec::new(), BTreeSet::new());
    let mut is_first_round = true;
    // A rename can bring further changes to light, so this takes several rounds.
    loop {
        let outcome = driver::check(&project, &Options::default());
        let mut changes = Vec::new();
        if std::mem::take(&mut is_first_round) {
            changes = ids::missing(&project, &outcome, neighbours, &mut summary);
        }
        // What a broken declaration hides could turn a rule into a wrong guess.
        for status in outcome.statuses.iter().filter(|_| outcome.validated.broken.is_empty()) {
            let name = &status.declared.name;
            if status.must_be_raised {
                changes.push(status.set_version(status.released().next()));
                summary.push(format!("Raised `{name}` to version {}", status.released().next()));
            }
            let mut groups = safe_rules(&outcome, status).into_iter().map(|mut rules| {
                rules.retain(|rule| tried.insert((name.clone(), rule.clone())));
                without_conflicts(&project, &outcome, status, rules)
            });
            if let Some(rules) = groups.find(|rules| !rules.is_empty()) {
                let step = status.next_step();
                summary.extend(rules.iter().map(|rule| format!("Added `{rule}` to `{step}`")));
                changes.push(Suggestion::AddRules(step, rules));
            }
        }
        let mut round = carry_out(&project, &outcome, &changes);
        if round.is_empty() {
            let roots = outcome.statuses.iter().flat_map(|each| &each.root);
            round.extend(roots.flat_map(|root| stubs::missing(&project, root, &mut summary)));
            round.retain(|write| !writes.contains_key(&write.path));
        }
        if round.is_empty() {
            // Every other guess keeps the values, or has a stub that fails the build until it is written.
            let advice = "Check each `rename`: old values load under the new name, so a different thing needs a new ID";
            let has_renames = tried.iter().any(|(_, rule): &(_, String)| is_rename(rule));
            summary.extend(has_renames.then(|| advice.into()));
            let writes = writes.into_values().collect();
            return Scaffolded { writes, summary, project, outcome };
        }
        for write in round {
            project.put(&write.path, &write.bytes);
            writes.insert(write.path.clone(), write);
        }
    }
}

/// Lists the rules that the fixes offer and that throw nothing away, in three groups. Renames come
/// first and whole types next, since each can settle what follows it.
fn safe_rules(outcome: &Outcome, status: &RootStatus) -> [Vec<String>; 3] {
    // A reused ID and a wrong default are mended in the declaration, more likely than by a rule.
    let needs_rule =
        |each: &&Diagnostic| !matches!(each.code, Code::IdReused | Code::InvalidDefault);
    // Of two rules that would do, the simpler is offered first.
    let is_safe = |help: &&Help| {
        !help.loses_data && matches!(help.suggestions[..], [Suggestion::AddRules(..), ..])
    };
    let errors = outcome.diagnostics.iter().filter(needs_rule);
    let helps = errors.filter_map(|each| each.helps.iter().find(is_safe));
    let mut rules = BTreeSet::new();
    for suggestion in helps.flat_map(|help| &help.suggestions) {
        if let Suggestion::AddRules(step, offered) = suggestion
            && step.version == status.declared.version_span
        {
            rules.extend(offered);
        }
    }
    let groups: [fn(&str) -> bool; 3] = [is_rename, |rule| !rule.contains('.'), |_| true];
    groups
        .map(|is_due| rules.iter().filter(|rule| is_due(rule)).map(|&rule| rule.clone()).collect())
}

fn is_rename(rule: &str) -> bool {
    rule.starts_with("rename ")
}

/// Leaves out each rule that contradicts one that a person wrote, since only they can choose.
fn without_conflicts(
    project: &Project,
    outcome: &Outcome,
    status: &RootStatus,
    mut rules: Vec<String>,
) -> Vec<String> {
    // A rename contradicts nothing, though it may bring a wrong rule to light.
    if status.blocks.is_empty() || rules.iter().all(|rule| is_rename(rule)) {
        return rules;
    }
    let refusals = |rules: &[String]| {
        let mut trial = project.clone();
        let add = Suggestion::AddRules(status.next_step(), rules.to_vec());
        for write in carry_out(project, outcome, &[add]) {
            trial.put(&write.path, &write.bytes);
        }
        let diagnostics = driver::check(&trial, &Options::default()).diagnostics;
        diagnostics.iter().filter(|each| each.code == Code::MigrationInvalid).count()
    };
    let before = refusals(&[]);
    if refusals(&rules) > before {
        rules.retain(|rule| refusals(std::slice::from_ref(rule)) <= before);
    }
    rules
}

/// Makes the root with that identity a draft again, with these rules among its own. Gives `None`
/// if an error hides the root.
pub fn reopen(project: &Project, identity: &str, rules: &[String]) -> Option<Vec<Write>> {
    let outcome = driver::check(project, &Options::default());
    let mut released = outcome.statuses.iter().filter(|each| each.history.is_some());
    let status = released.find(|each| each.identity() == identity)?;
    let written = status.blocks.iter().flat_map(|block| &block.rules);
    let written: BTreeSet<_> = written.map(|rule| &project.sources[rule.span]).collect();
    let rules: Vec<_> =
        rules.iter().filter(|rule| !written.contains(rule.as_str())).cloned().collect();
    let mut changes = vec![status.set_version(status.released().next())];
    changes.extend((!rules.is_empty()).then(|| Suggestion::AddRules(status.next_step(), rules)));
    Some(carry_out(project, &outcome, &changes))
}

fn carry_out(project: &Project, outcome: &Outcome, changes: &[Suggestion]) -> Vec<Write> {
    let edit = |change| front::edit(&project.sources, &outcome.scanned, change);
    apply(project, changes.iter().filter_map(edit).collect())
}
