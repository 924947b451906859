//! Checks today's version of one root against its last release.

use std::collections::BTreeMap;

use savewright_model::{Schema, Step, StepId, Timeline, Version};

use super::draft_checks::{self, Draft};
use super::generics::Uses;
use super::numbers::{lost_release, not_raised, raise, version_gap};
use super::{RootStatus, Today, change_messages, joins, serde_defaults};
use crate::ast::Migration;
use crate::checked::Root;
use crate::diagnostic::{Code, Diagnostic, Help, Suggestion};
use crate::diff::{Retired, Versions, members};
use crate::front::scanned::Scanned;
use crate::history::{History, Joined};
use crate::plan::{self, Branch, Plan};
use crate::validate::{RootDeclaration, Validated};

pub(super) fn check(
    today @ Today { validated, .. }: Today<'_>,
    status: &mut RootStatus,
    blocks: &[&Migration],
    diagnostics: &mut Vec<Diagnostic>,
) {
    let (released, main) = (status.released(), status.main_step());
    let RootDeclaration { name, version, .. } = &status.declared;
    if let Some(error) = lost_release(today.project, status) {
        return diagnostics.push(error);
    }
    let types = validated.types.reachable_from(name);
    let schema = Schema { root: name.clone(), version: *version, types };
    let is_draft = *version == main.to;
    let history = status.history.as_ref().filter(|_| !is_draft);
    let change = history.and_then(|history| first_change(history, &schema, validated));
    // A merge leaves either branch's number, and a released one has no step that a join could take.
    if let Some(history) = history.filter(|history| history.timeline.get(*version).is_some()) {
        if status.joins().next().is_some() {
            diagnostics.extend(status.joins().map(|join| joins::no_path(status, history, join)));
            return status.due_version = Some(main.to);
        } else if *version != released && version.major == released.major {
            let is_same = history.last().types == schema.types && blocks.is_empty();
            status.due_version = Some(if is_same { released } else { main.to });
        }
    }
    if !is_draft && *version != released {
        return diagnostics.push(version_gap(today.project, status));
    }
    let is_sound = validated.broken.is_empty() || validated.is_sound(name);
    let errors_before = diagnostics.iter().filter(|each| each.is_error()).count();

    diagnostics.extend(change.iter().map(|name| not_raised(status, name, validated)));
    status.due_version = change.as_ref().map(|_| main.to);
    for block in blocks {
        diagnostics.extend(admit_block(status, block, &schema));
    }

    let is_open = is_draft || change.is_some();
    if is_open {
        let plans =
            plan_steps(Draft::new(today, status, &schema), today.scanned, is_sound, diagnostics);
        (status.plans, status.draft) = (plans, Some(schema.clone()).filter(|_| is_sound));
    }
    draft_checks::lints(today.scanned, &schema, is_open, diagnostics);
    diagnostics.extend(joins::check(status));
    if is_sound && diagnostics.iter().filter(|each| each.is_error()).count() == errors_before {
        status.root = root(status, is_draft.then_some(schema)).filter(|root| {
            let errors = serde_defaults::check(today, &root.timeline);
            diagnostics.extend_from_slice(&errors);
            errors.is_empty()
        });
    }
}

/// Plans and checks the step from the last release, and each join that has a block.
fn plan_steps(
    draft @ Draft { status, schema: new, validated, .. }: Draft<'_>,
    scanned: &Scanned,
    is_sound: bool,
    diagnostics: &mut Vec<Diagnostic>,
) -> BTreeMap<StepId, Plan> {
    let mut check = |draft: &Draft<'_>,
                     plan: &mut Plan,
                     uses: Option<&Uses<'_>>,
                     branch: Option<&Branch<'_>>| {
        let start = diagnostics.len();
        if is_sound {
            draft_checks::check(draft, plan, diagnostics);
        }
        let Some(history) = &status.history else { return };
        if let Some(branch) = branch {
            branch.restore_ids(plan);
            plan.undeclared
                .extend(branch.reused_ids(plan, &history.pasts[&draft.step.from].retired));
        }
        let error = |change| change_messages::error(change, draft, history);
        diagnostics.extend(plan.undeclared.iter().map(error));
        // A rule may well name what a broken declaration hides.
        diagnostics.extend(plan.refusals.iter().filter(|_| is_sound).cloned());
        uses.into_iter().for_each(|uses| uses.merge_errors(scanned, diagnostics, start));
    };
    let Some(history) = &status.history else {
        check(&draft, &mut Plan::default(), None, None);
        return BTreeMap::new();
    };
    let uses_from = |old, step| {
        Uses::new(
            old,
            new,
            scanned,
            status.blocks_of(step).flat_map(|block| &block.rules).collect(),
        )
    };
    let (old, retired) = (history.last(), &history.pasts[&draft.step.from].retired);
    let uses = uses_from(old, draft.step);
    let rules = uses.rules();
    let mut main =
        plan::plan(plan::Input { old, new, rules: &Vec::from_iter(&rules), retired, validated });
    let hotfixes =
        history.timeline.branch(old.version, |own| own.minor == 0 || new.version.minor > 0);
    check(
        &Draft { old: Some(old), branch: &hotfixes, ..draft.clone() },
        &mut main,
        Some(&uses),
        None,
    );

    let mut plans = BTreeMap::new();
    for step in status.joins().filter(|join| status.blocks_of(*join).next().is_some()) {
        let Some(tip) = history.timeline.get(step.from) else { continue };
        let uses = uses_from(&tip.schema, step);
        let rules = uses.rules();
        let (versions, rules) = (Versions { old, new, step: &main.step }, Vec::from_iter(&rules));
        let branch = Branch::new(&history.timeline, &tip.schema, versions, &rules);
        let draft =
            Draft { step, old: Some(&branch.schema), branch: &branch.links, ..draft.clone() };
        check(
            &draft,
            plans.entry(step).or_insert(branch.plan(&rules, validated)),
            Some(&uses),
            Some(&branch),
        );
    }
    plans.insert(draft.step, main);
    plans
}

fn root(status: &RootStatus, draft: Option<Schema>) -> Option<Root> {
    let history = status.history.as_ref();
    let mut releases = history.map_or(Vec::new(), |history| history.timeline.releases().to_vec());
    let is_draft = draft.is_some();
    if let Some(schema) = draft {
        let joined = status.joins().filter_map(|join| {
            let (release, past) =
                (history?.timeline.get(join.from)?.clone(), &history?.pasts[&join.from]);
            Some(Joined { release, past, plan: status.plans.get(&join)?.clone() })
        });
        let plan = status.plans.get(&status.main_step()).cloned().unwrap_or_default();
        let past = history.map(|history| history.pasts[&status.released()].clone());
        let joined = Vec::from_iter(joined);
        releases.push(past.unwrap_or_default().advance(releases.last(), schema, &plan, &joined));
    }
    let first = history.map_or(Version::FIRST, |history| history.first);
    Some(Root {
        timeline: Timeline::new(releases)?.since(first)?,
        is_draft,
        hook_files: Default::default(),
    })
}

/// Names a type whose meaning differs from the last release.
fn first_change(history: &History, new: &Schema, validated: &Validated) -> Option<String> {
    let (old, step) = (history.last(), &Step::default());
    if old.root != new.root {
        return Some(new.root.clone());
    }
    let changed = Versions { old, new, step }.changed().find(|((name, old), (_, new))| {
        let differs_beside = |broken| members::sound(old, broken) != members::sound(new, broken);
        !validated.broken.contains(*name)
            || validated.broken_members.get(*name).is_some_and(differs_beside)
    });
    changed.map(|((name, _), _)| name.to_owned())
}

/// Keeps a block that is for a step to the draft, and returns an error for any other.
fn admit_block(status: &mut RootStatus, block: &Migration, schema: &Schema) -> Option<Diagnostic> {
    let (released, version) = (status.released(), status.declared.version);
    let error = |message| {
        let error = Diagnostic::error(Code::MigrationInvalid, block.head, message);
        error.in_type(&schema.root).in_version(version)
    };
    let remove = |text| Help::fix(text, Suggestion::Remove(block.span));
    let Some(history) = &status.history else {
        let message = format!("`{}` has no released version to migrate from", schema.root);
        let help = remove("remove this block: a first draft changes freely");
        return Some(error(message).help(help));
    };
    let main = status.main_step();
    if block.is_for(main) || status.joins().any(|join| block.is_for(join)) {
        status.blocks.push(block.clone());
        if version > released || status.due_version.replace(main.to).is_some() {
            return None;
        }
        let message = format!("this block leads to version {}, which is not declared", block.to);
        return Some(error(message).help(raise(status)));
    }
    if version == released && repeats_last_step(history, block) {
        status.spent_blocks.push(block.clone());
        let message = format!("version {released} is released, and its rules are in the history");
        let warning = Diagnostic::warning(Code::MigrationInvalid, block.head, message);
        return Some(warning.help(remove("remove this block, or let `savewright release` do it")));
    }
    let is_released = block.step().and_then(|step| history.timeline.link(step)).is_some();
    let step = format!("{} -> {}", block.from, block.to);
    let message = match is_released {
        true => format!("the step {step} is released, and cannot change"),
        false => format!("{step} is not the next step of `{}`", schema.root),
    };
    let next = Suggestion::AddRules(status.site(main), vec!["…".into()]);
    let error =
        error(message).help(status.declared.syntax.fix("rules for new changes go in", next).text);
    let is_overtaken = !is_released && released.minor > 0;
    let help = "if a hotfix has come before this draft, `savewright scaffold` moves its block and its hooks";
    status.stray_blocks.push(block.clone());
    Some(error.helps(is_overtaken.then_some(help)))
}

/// Says whether the block only repeats the last released step, as after an interrupted `release` or
/// a merge.
fn repeats_last_step(history: &History, block: &Migration) -> bool {
    let last = block.step().and_then(|step| history.timeline.link(step));
    let Some(last) = last.filter(|last| last.new.version == history.last().version) else {
        return false;
    };
    let (old, new, rules) = (last.old, last.new, &Vec::from_iter(&block.rules));
    let (retired, validated) = (&Retired::default(), &Validated::default());
    let plan = plan::plan(plan::Input { old, new, rules, retired, validated });
    plan.refusals.is_empty() && plan.rules.iter().all(|rule| last.rules.contains(rule))
}
