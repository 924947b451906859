//! Turns the last version of a history back into a draft.

use super::{Changes, apply, carry_out, release};
use crate::diagnostic::{StepSite, Suggestion};
use crate::driver::Outcome;
use crate::evolution::RootStatus;
use crate::history;

/// Moves the last version's rules back to the sources, and takes it out of the history. The error
/// says why that cannot be done.
pub fn unrelease(
    changes: &mut Changes,
    outcome: &Outcome,
    status: &RootStatus,
) -> Result<(), String> {
    let (name, declared, last) =
        (&status.declared.name, status.declared.version, status.released());
    let Some(history) = &status.history else { return Err(format!("`{name}` has no release")) };
    if declared > last {
        return Err(format!(
            "`{name}` has a draft of version {declared}, which builds on version {last}; stash \
             or undo that draft's changes first"
        ));
    }
    if declared < last {
        return Err(format!("`{name}` is at version {declared}, and its last release is {last}"));
    }
    let is_kept = |own: &&savewright_model::Release| own.schema.version.number() >= history.first;
    let is_only = history.entries.len() == 1;
    if !is_only && history.timeline.releases().iter().filter(is_kept).count() == 1 {
        return Err(format!("every version of `{name}` before {last} is retired"));
    }
    let sources = &changes.project.sources;
    let blocks = history.entries[&last].blocks.iter().filter_map(|block| {
        let step = block.step()?;
        let comments = release::comments(sources, block).map(|line| format!("// {line}"));
        let lines = comments.chain(block.rules.iter().map(|rule| sources[rule.span].to_owned()));
        let is_there = status.spent_blocks.iter().any(|own| own.is_for(step));
        (!is_there).then(|| {
            Suggestion::AddRules(StepSite { block: None, ..status.site(step) }, lines.collect())
        })
    });
    let mut writes = carry_out(&changes.project, outcome, &Vec::from_iter(blocks));
    let path = sources[history.file].path().to_owned();
    writes.extend(apply(&changes.project, history::without(history, sources)));
    changes.write(writes);
    if is_only {
        changes.remove(&path);
    }
    changes.summary.push(format!("Version {last} of `{name}` is a draft again"));
    Ok(())
}
