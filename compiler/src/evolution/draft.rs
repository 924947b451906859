//! Checks today's version of one root against its last release.

use savewright_model::{Member, Place, Schema, Step, StepId, Timeline, Version};

use super::draft_checks::{self, Draft};
use super::{Lineage, Today, change_messages};
use crate::ast::Migration;
use crate::checked::Root;
use crate::diagnostic::{Code, Diagnostic, Help, Suggestion, show_path};
use crate::diff::{Difference, Retired, Versions, members};
use crate::history::{self, History};
use crate::plan;
use crate::plan::Plan;
use crate::validate::{RootDeclaration, Validated};

pub(super) fn check(
    today @ Today { validated, .. }: Today<'_>,
    lineage: &mut Lineage,
    blocks: &[&Migration],
    diagnostics: &mut Vec<Diagnostic>,
) {
    let (released, RootDeclaration { name, version, .. }) = (lineage.released(), &lineage.declared);
    if *version != released.next() && *version != released {
        return diagnostics.push(version_gap(lineage));
    }
    let types = validated.types.reachable_from(name);
    let schema = Schema { root: name.clone(), version: *version, types };
    let is_sound = validated.broken.is_empty() || validated.is_sound(name);
    let errors_before = diagnostics.iter().filter(|each| each.is_error()).count();

    let is_draft = *version > released;
    let change = lineage.history.as_ref().filter(|_| !is_draft);
    let change = change.and_then(|history| first_change(history, &schema, validated));
    diagnostics.extend(change.iter().map(|place| not_raised(lineage, place, validated)));
    lineage.must_be_raised = change.is_some();
    for block in blocks {
        diagnostics.extend(admit_block(lineage, block, &schema));
    }

    let is_open = is_draft || change.is_some();
    let history = lineage.history.as_ref().filter(|_| is_open);
    let rules: Vec<_> = lineage.blocks.iter().flat_map(|block| &block.rules).collect();
    let mut plan = history.map_or_else(Plan::default, |history| {
        let (old, retired) = (&history.last().release.schema, &history.past.retired);
        plan::plan(plan::Input { old, new: &schema, rules: &rules, retired, validated })
    });
    if is_open && is_sound {
        let draft = Draft::new(today, lineage, &schema);
        draft_checks::check(&draft, &mut plan, diagnostics);
    }
    draft_checks::lints(today.scanned, &schema, is_open, diagnostics);
    if let Some(history) = history {
        let error = |change| change_messages::error(change, lineage, history, &schema, validated);
        diagnostics.extend(plan.undeclared.iter().map(error));
        // A rule may well name what a broken declaration hides.
        diagnostics.extend(plan.refusals.iter().filter(|_| is_sound).cloned());
        lineage.draft_has_hooks = is_sound && plan.step.has_hooks();
    }
    if is_sound && diagnostics.iter().filter(|each| each.is_error()).count() == errors_before {
        lineage.root = root(lineage.history.as_ref(), is_draft.then_some(schema), &plan);
    }
}

fn root(history: Option<&History>, draft: Option<Schema>, plan: &Plan) -> Option<Root> {
    let Some(schema) = draft else { return history?.to_root() };
    let versions = history.map_or(&[][..], History::versions);
    let mut releases: Vec<_> = versions.iter().map(|each| each.release.clone()).collect();
    let mut past = history.map(|history| history.past.clone()).unwrap_or_default();
    releases.push(past.advance(releases.last(), schema, plan));
    Some(Root { timeline: Timeline::new(releases)?, is_draft: true, hook_files: [].into() })
}

/// Finds a type whose meaning differs from the last release.
fn first_change(history: &History, new: &Schema, validated: &Validated) -> Option<Place> {
    let old = &history.last().release.schema;
    let step = &Step::default();
    let differences = Versions { old, new, step }.differences();
    let changed = differences.iter().find_map(|difference| match difference {
        Difference::Changed((name, _), _) if !validated.broken.contains(*name) => Some(*name),
        Difference::Changed((name, old), (_, new)) => {
            let broken_members = validated.broken_members.get(*name)?;
            (members::sound(old, broken_members) != members::sound(new, broken_members))
                .then_some(*name)
        }
        _ => None,
    });
    let name = if old.root == new.root { changed? } else { &new.root };
    Some(Place::new(name, Member::Whole))
}

/// Keeps a block that is for the next step, and returns an error for any other.
fn admit_block(lineage: &mut Lineage, block: &Migration, schema: &Schema) -> Option<Diagnostic> {
    let (released, version) = (lineage.released(), lineage.declared.version);
    let error = |message| {
        let error = Diagnostic::error(Code::MigrationInvalid, block.head, message);
        error.in_type(&schema.root).in_version(version)
    };
    let remove = |text| Help::fix(text, Suggestion::Remove(block.span));
    let Some(history) = &lineage.history else {
        let message = format!("`{}` has no released version to migrate from", schema.root);
        let help = remove("remove this block: a first draft changes freely");
        return Some(error(message).help(help));
    };
    if block.is_for(StepId::after(released)) {
        lineage.blocks.push(block.clone());
        if version > released || std::mem::replace(&mut lineage.must_be_raised, true) {
            return None;
        }
        let message = format!("this block leads to version {}, which is not declared", block.to);
        return Some(error(message).help(raise(lineage)));
    }
    if version == released && repeats_last_step(history, block) {
        lineage.spent_blocks.push(block.clone());
        let message = format!("version {released} is released, and its rules are in the history");
        let warning = Diagnostic::warning(Code::MigrationInvalid, block.head, message);
        return Some(warning.help(remove("remove this block, or let `savewright release` do it")));
    }
    let is_released = history.steps().any(|step| block.is_for(step));
    let step = format!("{} -> {}", block.from, block.to);
    let message = match is_released {
        true => format!("the step {step} is released, and cannot change"),
        false => format!("{step} is not the next step of `{}`", schema.root),
    };
    let next = Suggestion::AddRules(lineage.next_step(), vec!["…".into()]);
    Some(error(message).help(lineage.declared.syntax.fix("rules for new changes go in", next).text))
}

/// Says whether the block only repeats the last released step, as after an interrupted `release` or
/// a merge.
fn repeats_last_step(history: &History, block: &Migration) -> bool {
    let [.., old, new] = history.versions() else { return false };
    if !block.is_for(StepId::between(&old.release.schema, &new.release.schema)) {
        return false;
    }
    let plan = plan::plan(plan::Input {
        old: &old.release.schema,
        new: &new.release.schema,
        rules: &block.rules.iter().collect::<Vec<_>>(),
        retired: &Retired::default(),
        validated: &Validated::default(),
    });
    plan.refusals.is_empty() && plan.rules.iter().all(|rule| new.release.rules.contains(rule))
}

/// Makes the fix that writes this version. `rest` ends its sentence.
fn write_version(lineage: &Lineage, lead: &str, version: Version, rest: &str) -> Help {
    let help = lineage.declared.syntax.fix(lead, lineage.set_version(version));
    Help { text: help.text + rest, ..help }
}

fn raise(lineage: &Lineage) -> Help {
    write_version(lineage, "write", lineage.released().next(), ", or run `savewright scaffold`")
}

fn not_raised(lineage: &Lineage, changed: &Place, validated: &Validated) -> Diagnostic {
    let RootDeclaration { name, version, version_span, .. } = &lineage.declared;
    let message = format!("`{name}` has changed since version {version} was released");
    let mut error = Diagnostic::error(Code::VersionNotRaised, *version_span, message)
        .label("this number is taken");
    let spans = validated.spans.get(changed);
    error.related.extend(spans.map(|spans| (spans.name, "this differs from the release".into())));
    error.related.extend(lineage.history.iter().map(|h| (h.last().head, "released here".into())));
    error
        .note(format!("players' saves of version {version} would be read with the new meaning"))
        .help(raise(lineage))
        .in_type(name)
        .in_version(*version)
}

fn version_gap(lineage: &Lineage) -> Diagnostic {
    let RootDeclaration { name, version, version_span, .. } = &lineage.declared;
    let error = |message| {
        Diagnostic::error(Code::VersionGap, *version_span, message)
            .in_type(name)
            .in_version(*version)
    };
    let (released, Some(history)) = (lineage.released(), &lineage.history) else {
        let path = show_path(&history::path(name));
        return error(format!("`{name}` is at version {version}, but has no history"))
            .note("no save of an earlier version would load")
            .help(format!("restore {path} from version control"))
            .help(
                write_version(lineage, "if nothing was ever released, write", Version::FIRST, "")
                    .lossy(),
            );
    };
    let error =
        error(format!("`{name}` is at version {version}, but its last release is {released}"))
            .related(history.last().head, "the last release");
    let next = released.next();
    if *version < released {
        let note = format!("players' saves of version {released} would be too new for the game");
        let or_else = format!(", or {released} if nothing changed");
        return error.note(note).help(write_version(lineage, "write", next, &or_else));
    }
    error
        .note("a save is migrated one version at a time, so no number can be left out")
        .help(write_version(lineage, "write", next, ""))
        .help(format!("if version {next} was released, restore the history from version control"))
}
