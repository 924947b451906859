//! Quick fixes. Each is tried on a copy of the project before it is offered.

use savewright_compiler::diagnostic::{Code, Diagnostic, Edit, Span, Suggestion};
use savewright_compiler::diff::members;
use savewright_compiler::edit;
use savewright_model::{Action, Member, Place, Reshape, StepId, Type, Types, widens};
use serde_json::{Value, json};

use super::analysis::{Analysis, File};
use super::protocol::{self, Answer};
use super::steps::{self, DraftStep};
use super::{completion, diagnostics};

/// How many diagnostics of a selection get their fixes, and how many `move` rules a field gets.
/// Each fix costs a check.
const MOST: usize = 8;

/// How many fields deep a `move` is looked for.
const DEEPEST_MOVE: usize = 3;

struct Fix {
    title: String,
    /// Whether the compiler says so.
    loses_data: bool,
    after: Analysis,
}

/// Lists the fixes for the diagnostics on the lines of a request's range.
pub fn actions(file: &File<'_>, params: &Value) -> Answer {
    let (analysis, source) = (file.analysis, file.source());
    let line = |offset| source.position(offset).line;
    let first = line(protocol::offset(source, &params["range"]["start"])?);
    let last = line(protocol::offset(source, &params["range"]["end"])?);
    let only = params["context"]["only"].as_array();
    let is_wanted = only.is_none_or(|kinds| kinds.iter().any(|own| own == "quickfix" || own == ""));
    let near = analysis.outcome.diagnostics.iter().filter(|Diagnostic { span, .. }| {
        is_wanted && span.file == file.id && line(span.start) <= last && first <= line(span.end)
    });
    let (known, mut actions) = (losses(analysis), Vec::new());
    for diagnostic in near.take(MOST) {
        let written = diagnostic.fixes().map(|help| Fix {
            title: help.text.lines().next().unwrap_or_default().into(),
            loses_data: help.loses_data,
            after: analysis.after_edits(help.edits.clone()),
        });
        let fixes = moves(analysis, diagnostic)
            .into_iter()
            .chain(missing_id(file, diagnostic))
            .chain(written);
        for Fix { title, loses_data, after } in fixes.chain(stubs(analysis, diagnostic)) {
            let after = with_due_versions(analysis, after);
            let loses_data = loses_data || losses(&after).iter().any(|own| !known.contains(own));
            let Some(edit) = file.editor.workspace_edit(&analysis.project, &after.project) else {
                continue;
            };
            let title =
                if loses_data { format!("Loses data: {title}") } else { capitalised(title) };
            let own = [diagnostics::spelled(diagnostic, &analysis.project, file.editor)];
            let action =
                json!({ "title": title, "kind": "quickfix", "diagnostics": own, "edit": edit });
            actions.push((loses_data, action));
        }
    }
    // The first one is what Enter takes.
    actions.sort_by_key(|(loses_data, _)| *loses_data);
    Ok(actions.into_iter().map(|(_, action)| action).collect())
}

/// Says whether another crate's check has not offered this action yet. Of two that edit the same
/// one file the first stays, since a crate with no history does not know which IDs are retired.
pub fn is_new(action: &Value, offered: &[Value]) -> bool {
    let files = |action: &Value| {
        let changes = action["edit"]["documentChanges"].as_array().into_iter().flatten();
        let plain = action["edit"]["changes"].as_object().into_iter().flat_map(|own| own.keys());
        let uris = changes.filter_map(|own| own["textDocument"]["uri"].as_str());
        Vec::from_iter(uris.map(str::to_owned).chain(plain.cloned()))
    };
    let key = |action: &Value| (action["diagnostics"][0]["range"].clone(), files(action));
    offered.iter().all(|other| key(other) != key(action))
}

fn capitalised(mut text: String) -> String {
    text.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    text
}

/// Raises the version of each root to which a fix has added a rule.
fn with_due_versions(before: &Analysis, after: Analysis) -> Analysis {
    let count = |analysis, file| {
        let own = steps::all(analysis).into_iter().filter(|step| step.history.file == file);
        own.flat_map(DraftStep::blocks).map(|block| block.rules.len()).sum::<usize>()
    };
    let raises = Vec::from_iter(after.outcome.statuses.iter().filter_map(|status| {
        let (file, version) = (status.history.as_ref()?.file, status.due_version?);
        (count(&after, file) > count(before, file)).then(|| status.set_version(version))
    }));
    if raises.is_empty() { after } else { after.after(&raises) }
}

/// Lists what the plans throw away. The plan decides, since mending a rule's spelling can put a
/// `drop` to work, and `adapt` leaves the repeats out when a list becomes a set.
fn losses(analysis: &Analysis) -> Vec<(&str, StepId, &Action)> {
    let mut all = Vec::new();
    for step in steps::all(analysis) {
        let lossy = step.step.actions.iter().filter(|action| match action {
            Action::Drop(_) | Action::Clamp(_) | Action::Replace { .. } => true,
            Action::Adapt(at) => {
                let types = members::held(step.old, at)
                    .zip(members::held(analysis.types(), &step.forward(at)));
                types.is_some_and(|(old, new)| makes_set(old, new))
            }
            _ => false,
        });
        all.extend(lossy.map(|action| (step.history.identity(), step.id, action)));
    }
    all
}

/// Says whether `adapt` makes a set from a list, at any depth.
fn makes_set(old: &Type, new: &Type) -> bool {
    match (Reshape::between(old, new), old, new) {
        (Some((reshape, old, new)), ..) => reshape == Reshape::ToSet || makes_set(old, new),
        (None, Type::Option(old), Type::Option(new)) => makes_set(old, new),
        (None, _, Type::Option(new)) => makes_set(old, new),
        _ => old.children().zip(new.children()).any(|(old, new)| makes_set(old, new)),
    }
}

/// Offers an ID for a member that has none, which in a schema file is a syntax error.
fn missing_id(file: &File<'_>, Diagnostic { code, span, .. }: &Diagnostic) -> Option<Fix> {
    let id = (*code == Code::Syntax).then(|| completion::next_id(file, span.start))??;
    let edit = Edit { span: Span { end: span.start, ..*span }, text: format!("{id} ") };
    let after = file.analysis.after_edits(vec![edit]);
    let faults = |own: &Analysis| own.errors().filter(|own| own.code == Code::Syntax).count();
    let title = format!("take the next free ID, {id}");
    (faults(&after) < faults(file.analysis)).then_some(Fix { title, loses_data: false, after })
}

/// Offers a `move` to each new field that can take a removed one's values.
fn moves(analysis: &Analysis, diagnostic: &Diagnostic) -> Vec<Fix> {
    let (types, mut fixes) = (analysis.types(), Vec::new());
    let Some(name) =
        diagnostic.type_name.as_ref().filter(|_| diagnostic.code == Code::FieldRemoved)
    else {
        return fixes;
    };
    let is_own = |step: &DraftStep<'_>| Some(step.id.from) == diagnostic.version;
    for step in steps::all(analysis).into_iter().filter(is_own) {
        let old = step.backward(&Place::new(name, Member::Whole));
        let Some((status, old)) = step.status.zip(old) else { continue };
        for entry in step.old.get(&old.type_name).into_iter().flat_map(members::all_members) {
            let from = Place::new(&old.type_name, entry.member);
            let is_named = members::id(entry.member) == diagnostic.id
                && diagnostic.message.contains(&format!("`{}`", step.old.path(&from)));
            let Some(field) = entry.field.filter(|_| is_named) else { continue };
            let ty = field.ty.renamed(&|name| step.step.new_name(name).into());
            for target in new_fields(types, step, step.forward(&from).owner(), &ty) {
                let rule = format!("move {} -> {target}", step.old.path(&from));
                let title = format!("to keep it in a new field: `{rule}`");
                let after =
                    analysis.after(&[Suggestion::AddRules(status.site(step.id), vec![rule])]);
                if after.errors().count() < analysis.errors().count() {
                    fixes.push(Fix { title, loses_data: false, after });
                }
            }
        }
    }
    fixes
}

/// Lists the paths from `owner` that end in a field which holds any `ty`, and that no release had.
fn new_fields(types: &Types, step: DraftStep<'_>, owner: Place, ty: &Type) -> Vec<String> {
    let (mut level, mut found) = (vec![(types.path(&owner), owner, false)], Vec::new());
    for _ in 0..DEEPEST_MOVE {
        for (path, place, is_new) in std::mem::take(&mut level) {
            for (place, entry) in steps::children(types, &place) {
                let Some(field) = entry.field else { continue };
                let path = format!("{path}.{}", entry.name);
                let is_new = is_new || step.backward(&place).is_none();
                found.extend((is_new && widens(ty, &field.ty)).then(|| path.clone()));
                level.push((path, place, is_new));
            }
        }
    }
    found.truncate(MOST);
    found
}

/// Offers the stubs of a draft's hooks. A released step's file must be restored instead.
fn stubs(analysis: &Analysis, diagnostic: &Diagnostic) -> Option<Fix> {
    let is_own = |step: &DraftStep<'_>| step.blocks().any(|block| block.head == diagnostic.span);
    let step = steps::all(analysis).into_iter().find(is_own);
    let step = step.filter(|_| diagnostic.code == Code::HookMissing)?;
    let write = edit::draft_stubs(&analysis.project, step.status?, step.id)?;
    let title = format!("write a stub for each missing hook in {}", write.path.display());
    Some(Fix { title, loses_data: false, after: analysis.after_writes([write]) })
}
