//! Checks today's version of one root against its last release.

use savewright_model::{GOLDEN_DIR, Member, Place, Schema, Step, StepId, Timeline, Version};

use super::draft_checks::{self, Draft};
use super::{RootStatus, Today, change_messages};
use crate::ast::Migration;
use crate::checked::Root;
use crate::diagnostic::{Code, Diagnostic, Help, Suggestion, show_path};
use crate::diff::{Retired, Versions, members};
use crate::history::{self, History};
use crate::plan::{self, Plan};
use crate::project::Project;
use crate::validate::{RootDeclaration, Validated};

pub(super) fn check(
    today @ Today { validated, .. }: Today<'_>,
    status: &mut RootStatus,
    blocks: &[&Migration],
    diagnostics: &mut Vec<Diagnostic>,
) {
    let (released, RootDeclaration { name, version, .. }) = (status.released(), &status.declared);
    if let Some(error) = lost_release(today.project, status) {
        return diagnostics.push(error);
    }
    if *version != released.next() && *version != released {
        return diagnostics.push(version_gap(today.project, status));
    }
    let types = validated.types.reachable_from(name);
    let schema = Schema { root: name.clone(), version: *version, types };
    let is_sound = validated.broken.is_empty() || validated.is_sound(name);
    let errors_before = diagnostics.iter().filter(|each| each.is_error()).count();

    let is_draft = *version > released;
    let change = status.history.as_ref().filter(|_| !is_draft);
    let change = change.and_then(|history| first_change(history, &schema, validated));
    diagnostics.extend(change.iter().map(|name| not_raised(status, name, validated)));
    status.must_be_raised = change.is_some();
    for block in blocks {
        diagnostics.extend(admit_block(status, block, &schema));
    }

    let is_open = is_draft || change.is_some();
    let history = status.history.as_ref().filter(|_| is_open);
    let rules: Vec<_> = status.blocks.iter().flat_map(|block| &block.rules).collect();
    let mut plan = history.map_or_else(Plan::default, |history| {
        let (old, retired) = (history.last(), &history.past.retired);
        plan::plan(plan::Input { old, new: &schema, rules: &rules, retired, validated })
    });
    let draft = is_open.then(|| Draft::new(today, status, &schema));
    if let Some(draft) = draft.as_ref().filter(|_| is_sound) {
        draft_checks::check(draft, &mut plan, diagnostics);
    }
    draft_checks::lints(today.scanned, &schema, is_open, diagnostics);
    if let Some((draft, history)) = draft.zip(history) {
        let error = |change| change_messages::error(change, &draft, history);
        diagnostics.extend(plan.undeclared.iter().map(error));
    }
    // A rule may well name what a broken declaration hides.
    diagnostics.extend(plan.refusals.iter().filter(|_| is_sound).cloned());
    status.draft_has_hooks = is_sound && plan.step.has_hooks();
    if is_sound && diagnostics.iter().filter(|each| each.is_error()).count() == errors_before {
        status.root = root(status.history.as_ref(), is_draft.then_some(schema), &plan);
    }
}

fn root(history: Option<&History>, draft: Option<Schema>, plan: &Plan) -> Option<Root> {
    let mut releases = history.map_or(Vec::new(), |history| history.timeline.releases().to_vec());
    let is_draft = draft.is_some();
    if let Some(schema) = draft {
        let mut past = history.map(|history| history.past.clone()).unwrap_or_default();
        releases.push(past.advance(releases.last(), schema, plan));
    }
    Some(Root { timeline: Timeline::new(releases)?, is_draft, hook_files: [].into() })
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

/// Keeps a block that is for the next step, and returns an error for any other.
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
    if block.is_for(StepId::after(released)) {
        status.blocks.push(block.clone());
        if version > released || std::mem::replace(&mut status.must_be_raised, true) {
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
    let is_released = history.timeline.step_ids().any(|step| block.is_for(step));
    let step = format!("{} -> {}", block.from, block.to);
    let message = match is_released {
        true => format!("the step {step} is released, and cannot change"),
        false => format!("{step} is not the next step of `{}`", schema.root),
    };
    let next = Suggestion::AddRules(status.next_step(), vec!["…".into()]);
    Some(error(message).help(status.declared.syntax.fix("rules for new changes go in", next).text))
}

/// Says whether the block only repeats the last released step, as after an interrupted `release` or
/// a merge.
fn repeats_last_step(history: &History, block: &Migration) -> bool {
    let [.., before, last] = history.timeline.releases() else { return false };
    let (old, new, rules) = (&before.schema, &last.schema, &Vec::from_iter(&block.rules));
    if !block.is_for(StepId::between(old, new)) {
        return false;
    }
    let (retired, validated) = (&Retired::default(), &Validated::default());
    let plan = plan::plan(plan::Input { old, new, rules, retired, validated });
    plan.refusals.is_empty() && plan.rules.iter().all(|rule| last.rules.contains(rule))
}

/// Makes the fix that writes this version. `rest` ends its sentence.
fn write_version(status: &RootStatus, lead: &str, version: Version, rest: &str) -> Help {
    let help = status.declared.syntax.fix(lead, status.set_version(version));
    Help { text: help.text + rest, ..help }
}

fn raise(status: &RootStatus) -> Help {
    write_version(status, "write", status.released().next(), ", or run `savewright scaffold`")
}

fn not_raised(status: &RootStatus, changed: &str, validated: &Validated) -> Diagnostic {
    let RootDeclaration { name, version, .. } = &status.declared;
    let message = format!("`{name}` has changed since version {version} was released");
    let mut error = status.error(Code::VersionNotRaised, message).label("this number is taken");
    let spans = validated.spans.get(&Place::new(changed, Member::Whole));
    error.related.extend(spans.map(|spans| (spans.name, "this differs from the release".into())));
    error.related.extend(status.history.iter().map(|h| (h.last_head(), "released here".into())));
    let note = format!("players' saves of version {version} would be read with the new meaning");
    error.note(note).help(raise(status))
}

fn version_gap(project: &Project, status: &RootStatus) -> Diagnostic {
    let RootDeclaration { name, version, .. } = &status.declared;
    let error = |rest| {
        status.error(Code::VersionGap, format!("`{name}` is at version {version}, but {rest}"))
    };
    let (released, Some(history)) = (status.released(), &status.history) else {
        let restart =
            write_version(status, "if nothing was ever released, write", Version::FIRST, "");
        return error("has no history".into())
            .note("no save of an earlier version would load")
            .help(format!("restore {} from version control", history_file(project, status)))
            .help(restart.lossy());
    };
    let error = error(format!("its last release is {released}"))
        .related(history.last_head(), "the last release");
    let next = released.next();
    if *version < released {
        let note = format!("players' saves of version {released} would be too new for the game");
        let or_else = format!(", or {released} if nothing changed");
        return error.note(note).help(write_version(status, "write", next, &or_else));
    }
    error
        .note("a save is migrated one version at a time, so no number can be left out")
        .help(write_version(status, "write", next, "").lossy())
        .help(format!("if version {next} was released, restore the history from version control"))
}

/// Reports a version that has golden saves and is not in the history. Only `release` writes those,
/// so it was released. A history that lost its last version is sound in itself, and would make that
/// version look like a draft.
fn lost_release(project: &Project, status: &RootStatus) -> Option<Diagnostic> {
    let RootDeclaration { name, version, .. } = &status.declared;
    let (stem, lost) = (history::file_stem(status.identity()), status.released().next());
    // A wider gap has its own error.
    if *version > lost || !project.goldens.contains(&(stem.clone(), lost)) {
        return None;
    }
    let message = format!("version {lost} of `{name}` has golden saves, but is not in the history");
    let error = status
        .error(Code::HistoryEdited, message)
        .note(format!("it was released once, and players' saves of version {lost} may not load"))
        .help(format!("restore {} from version control", history_file(project, status)))
        .help(format!("if that release never shipped, delete {GOLDEN_DIR}/{stem}-v{lost}-*.sav"));
    Some(error.in_version(lost))
}

/// Names the file that holds a root's history, or that would.
fn history_file(project: &Project, status: &RootStatus) -> String {
    let own = status.history.as_ref().map(|history| project.sources[history.file].name());
    own.unwrap_or_else(|| show_path(&history::path(status.identity())))
}
