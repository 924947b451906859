//! Moves each draft, and its migration block, into the history.

use super::{Write, apply};
use crate::ast::Migration;
use crate::checked::Root;
use crate::diagnostic::{Code, Diagnostic, Edit, Sources, Span};
use crate::driver::Outcome;
use crate::evolution::{RootStatus, step_source};
use crate::project::Project;
use crate::{front, history};

/// The result of a release.
#[derive(Clone, Debug, Default)]
pub struct Released {
    /// The roots whose draft is now released.
    pub roots: Vec<Root>,
    /// The files to write. Histories come first: a block that is left behind does no harm, but a
    /// lost one would.
    pub writes: Vec<Write>,
}

/// Makes an error for each stub that is left in the step of a chosen draft. A released step cannot
/// be taken back, and its hooks are to stay as they are.
pub fn unfinished_hooks(
    project: &Project,
    outcome: &Outcome,
    is_chosen: impl Fn(&str) -> bool,
) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    let chosen = outcome.statuses.iter().filter(|each| is_chosen(&each.declared.name));
    let steps = chosen.flat_map(|status| status.plans.keys().map(move |step| (status, step)));
    for (status, step) in steps.filter(|(status, _)| status.root.is_some()) {
        let file = status.step_files.get(step).and_then(|path| project.step_files.get(path));
        let Some(&file) = file else { continue };
        let (text, language) = (project.sources[file].text(), project.step_layout.0.as_ref());
        for range in
            language.map_or_else(|| step_source::placeholders(text), |own| own.placeholders(text))
        {
            let message = format!("a hook of the step {step} is still a stub");
            let error = Diagnostic::error(Code::HookMissing, Span::new(file, range), message)
                .note(format!("no save from before version {} would load", step.to))
                .help("write the hook and test it, and then release");
            errors.push(error.in_type(&status.declared.name).in_version(step.to));
        }
    }
    errors
}

/// Releases the draft of each root that `is_chosen` by its name. Gives nothing after an error.
pub fn release(project: &Project, outcome: &Outcome, is_chosen: impl Fn(&str) -> bool) -> Released {
    let mut released = Released::default();
    let mut moved = Vec::new();
    let statuses = outcome.statuses.iter().filter(|_| outcome.checked.is_some());
    for status in statuses.filter(|status| is_chosen(&status.declared.name)) {
        moved.extend(&status.spent_blocks);
        if let Some(root) = status.root.as_ref().filter(|root| root.is_draft) {
            released.writes.extend(appended(project, status, root));
            released.roots.push(Root { is_draft: false, ..root.clone() });
            moved.extend(&status.blocks);
        }
    }
    released.writes.extend(apply(project, remove_blocks(&project.sources, &moved)));
    released
}

fn appended(project: &Project, status: &RootStatus, root: &Root) -> Vec<Write> {
    let sources = &project.sources;
    let comments =
        |step| status.blocks_of(step).flat_map(|block| comments(sources, block)).collect();
    let entry = history::entry(status.history.as_deref(), &root.timeline, comments);
    match &status.history {
        Some(history) => apply(project, vec![Edit::append(sources, history.file, &entry)]),
        None => {
            let name = &status.declared.name;
            let bytes = (history::header(name) + &entry).into_bytes();
            vec![Write { path: history::path(name), bytes }]
        }
    }
}

/// Removes the blocks. Two that share a blank line become one edit.
fn remove_blocks(sources: &Sources, blocks: &[&Migration]) -> Vec<Edit> {
    let mut edits: Vec<_> = blocks.iter().map(|block| Edit::remove(sources, block.span)).collect();
    edits.sort_by_key(|edit| edit.span);
    edits.dedup_by(|Edit { span: next, .. }, Edit { span: kept, .. }| {
        let overlaps = kept.contains(*next);
        kept.end = if overlaps { next.end } else { kept.end };
        overlaps
    });
    edits
}

/// Lists the lines of the comments between the rules of a block.
pub(super) fn comments(sources: &Sources, block: &Migration) -> impl Iterator<Item = String> {
    let starts = [block.head.end].into_iter().chain(block.rules.iter().map(|rule| rule.span.end));
    let ends = block.rules.iter().map(|rule| rule.span.start).chain([block.span.end]);
    let gaps = starts.zip(ends).map(|(start, end)| &sources[Span { start, end, ..block.span }]);
    gaps.flat_map(front::comment_lines).map(str::to_owned)
}
