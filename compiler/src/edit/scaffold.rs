//! Writes what a change needs: the next version, its rules and their stubs.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use savewright_model::StepId;

use super::{Changes, Write, carry_out, ids, redraft, stubs};
use crate::diagnostic::{Code, Diagnostic, Help, Suggestion};
use crate::driver::{self, Options, Outcome};
use crate::evolution::RootStatus;
use crate::project::Project;
use crate::reuse::Reuse;

/// The result of scaffolding.
#[derive(Clone, Debug)]
pub struct Scaffolded {
    /// The new contents of each file that changes.
    pub writes: Vec<Write>,
    /// The files that have moved.
    pub removals: Vec<PathBuf>,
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
pub fn scaffold(project: Project, neighbours: &[Project]) -> Scaffolded {
    Scaffolder::new(project).run(neighbours)
}

/// Does what [`scaffold`] does, after it has made the draft of each chosen root a hotfix. `is_chosen`
/// gets a root's name, and whether it has a draft or a change.
pub fn scaffold_hotfix(
    project: Project,
    neighbours: &[Project],
    is_chosen: impl Fn(&str, bool) -> bool,
) -> Scaffolded {
    let mut scaffolder = Scaffolder::new(project);
    for index in 0.. {
        let outcome = scaffolder.changes.check();
        let Some(status) = outcome.statuses.get(index) else { break };
        let (declared, hotfix) = (&status.declared, status.released().next_hotfix());
        let has_draft = status.due_version.is_some() || declared.version > status.released();
        if status.history.is_some()
            && declared.version != hotfix
            && is_chosen(&declared.name, has_draft)
        {
            redraft::set_version(&mut scaffolder.changes, &outcome, status, hotfix);
        }
    }
    scaffolder.run(neighbours)
}

struct Scaffolder {
    changes: Changes,
    /// The rules that were offered to each step of each root.
    tried: BTreeSet<(String, StepId, String)>,
    /// The steps at which two lines meet for the first time in this run.
    met: BTreeSet<(String, StepId)>,
    /// The steps whose files have been completed.
    completed: BTreeSet<(String, StepId)>,
    has_guessed_rename: bool,
}

impl Scaffolder {
    fn new(project: Project) -> Self {
        let (tried, met, completed) = Default::default();
        Self { changes: Changes::new(project), tried, met, completed, has_guessed_rename: false }
    }

    fn run(mut self, neighbours: &[Project]) -> Scaffolded {
        let mut outcome = self.changes.check();
        let Changes { project, summary, .. } = &mut self.changes;
        let ids =
            carry_out(project, &outcome, &ids::missing(project, &outcome, neighbours, summary));
        if !ids.is_empty() {
            self.changes.write(ids);
            outcome = self.changes.check();
        }
        // A rename can bring further changes to light, so this takes several rounds. What a broken
        // declaration hides could turn a rule into a wrong guess.
        while outcome.validated.broken.is_empty()
            && outcome.statuses.iter().any(|status| self.declare(&outcome, status))
            || outcome.statuses.iter().any(|status| self.complete_file(status))
        {
            outcome = self.changes.check();
        }
        // Every other guess keeps the values, or has a stub that fails the build until it is written.
        let advice = "Check each `rename`: old values load under the new name, so a different thing needs a new ID";
        let (writes, removals) = (self.changes.writes(), self.changes.removals());
        let Changes { project, mut summary, .. } = self.changes;
        summary.extend(self.has_guessed_rename.then(|| advice.into()));
        Scaffolded { writes, removals, summary, project, outcome }
    }

    /// Makes the next change that a root's sources need, and says whether there was one.
    fn declare(&mut self, outcome: &Outcome, status: &RootStatus) -> bool {
        let (name, main) = (&status.declared.name, status.main_step());
        if let Some(version) = status.due_version {
            let is_new = self.tried.insert((name.clone(), main, format!("version {version}")));
            is_new.then(|| redraft::set_version(&mut self.changes, outcome, status, version));
            return is_new;
        }
        let lacking =
            Vec::from_iter(status.joins().filter(|join| status.blocks_of(*join).next().is_none()));
        self.met.extend(lacking.iter().flat_map(|join| [main, *join]).map(|at| (name.clone(), at)));
        if redraft::move_block(&mut self.changes, outcome, status, &BTreeMap::new())
            || redraft::extend_join(&mut self.changes, outcome, status)
            || self.add_rules(outcome, status, main)
        {
            return true;
        }
        // A join repeats the draft's own step, so that comes first.
        if let Some(&join) = lacking.iter().find(|join| !status.lines(**join).is_empty())
            && self.tried.insert((name.clone(), join, "migration".into()))
        {
            let site = status.site(join);
            self.changes
                .summary
                .push(format!("Added `{site}`, which joins the branch of version {}", join.from));
            self.changes.write(carry_out(
                &self.changes.project,
                outcome,
                &[Suggestion::AddRules(site, Vec::new())],
            ));
            return true;
        }
        status
            .joins()
            .filter(|join| !status.lines(*join).is_empty())
            .any(|join| self.add_rules(outcome, status, join))
    }

    /// Adds the next group of rules that a step needs: first those that another line has, then guesses.
    fn add_rules(&mut self, outcome: &Outcome, status: &RootStatus, step: StepId) -> bool {
        let (name, project) = (&status.declared.name, &self.changes.project);
        let (reuse, is_first) =
            (Reuse::of(project, status, step), self.met.contains(&(name.clone(), step)));
        let Some(plan) = status.plans.get(&step) else { return false };
        let (renames, others) = reuse.rules(is_first).into_iter().partition(|rule| is_rename(rule));
        let stand_ins = if is_first { reuse.stand_ins(&plan.step) } else { Vec::new() };
        let known = [renames, others].map(|rules| (rules, false));
        let guesses = safe_rules(outcome, status, step).map(|rules| (rules, true));
        for (mut rules, is_guess) in known.into_iter().chain(guesses).chain([(stand_ins, false)]) {
            rules.retain(|rule| {
                !plan.rules.contains(rule) && self.tried.insert((name.clone(), step, rule.clone()))
            });
            let site = status.site(step);
            // A guess contradicts nothing in an empty block. Nor does a rename, though it may bring a
            // wrong rule to light.
            if !is_guess || site.block.is_some() && !rules.iter().all(|rule| is_rename(rule)) {
                rules = without_conflicts(project, outcome, status, step, rules);
            }
            if !rules.is_empty() {
                self.has_guessed_rename |= is_guess && rules.iter().any(|rule| is_rename(rule));
                self.changes
                    .summary
                    .extend(rules.iter().map(|rule| format!("Added `{rule}` to `{site}`")));
                self.changes.write(carry_out(
                    project,
                    outcome,
                    &[Suggestion::AddRules(site, rules)],
                ));
                return true;
            }
        }
        let is_due = self.tried.insert((name.clone(), step, String::new()));
        let beside = is_due
            .then(|| stubs::beside(project, status, step, &reuse, &mut self.changes.summary))
            .flatten();
        beside.map(|write| self.changes.write([write])).is_some()
    }

    /// Completes the next step file that lacks a hook. A join's comes last, since it copies the draft's.
    fn complete_file(&mut self, status: &RootStatus) -> bool {
        let Some(root) = &status.root else { return false };
        let mut links = Vec::from_iter(root.timeline.steps());
        links.sort_by_key(|link| status.joins().any(|join| join == link.id()));
        let Changes { project, summary, .. } = &mut self.changes;
        let mut links = links
            .into_iter()
            .filter(|link| self.completed.insert((status.declared.name.clone(), link.id())));
        let write = links.find_map(|link| stubs::missing(project, status, link, summary));
        write.map(|write| self.changes.write([write])).is_some()
    }
}

/// Lists the rules that the fixes offer and that throw nothing away, in three groups. Renames come
/// first and whole types next, since each can settle what follows it.
fn safe_rules(outcome: &Outcome, status: &RootStatus, step: StepId) -> [Vec<String>; 3] {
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
        if let Suggestion::AddRules(site, offered) = suggestion
            && (site.version, site.step) == (status.declared.version_span, step)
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

/// Leaves out each rule that the step would refuse, or that contradicts one that a person wrote.
fn without_conflicts(
    project: &Project,
    outcome: &Outcome,
    status: &RootStatus,
    step: StepId,
    rules: Vec<String>,
) -> Vec<String> {
    let refusals = |rules: &[String]| {
        let mut trial = project.clone();
        let add = Suggestion::AddRules(status.site(step), rules.to_vec());
        for write in carry_out(project, outcome, &[add]) {
            trial.put(&write.path, &write.bytes);
        }
        let diagnostics = driver::check(&trial, &Options::default()).diagnostics;
        diagnostics.iter().filter(|each| each.code == Code::MigrationInvalid).count()
    };
    let before = LazyCell::new(|| refusals(&[]));
    if rules.is_empty() || refusals(&rules) <= *before {
        return rules;
    }
    rules.into_iter().fold(Vec::new(), |mut kept, rule| {
        kept.push(rule);
        let is_refused = refusals(&kept) > *before;
        kept.pop_if(|_| is_refused);
        kept
    })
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
    let step = StepId::after(status.released());
    changes.extend((!rules.is_empty()).then(|| Suggestion::AddRules(status.site(step), rules)));
    Some(carry_out(project, &outcome, &changes))
}
