//! Says which root each migration block is for.

use super::{RootStatus, Today};
use crate::ast::{self, Migration};
use crate::diagnostic::{Code, Diagnostic, Help, Span, Suggestion};

/// Groups the blocks by root, in the order of `statuses`.
pub(super) fn by_root<'a>(
    Today { items, validated, .. }: Today<'a>,
    statuses: &[RootStatus],
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Vec<&'a Migration>> {
    let mut blocks = vec![Vec::new(); statuses.len()];
    let saves = items.declarations.iter().filter(|each| each.version.is_some());
    // A root with no status has an error already, and may own any block.
    let is_complete = saves.count() == statuses.len();
    for block in &items.migrations {
        let owner = match &block.root {
            Some(name) => named(&name.value, statuses),
            None if validated.roots.len() > 1 => {
                let owner = only_one_at_step(block, statuses);
                diagnostics.push(unnamed(block, owner.map(|at| &statuses[at])));
                owner
            }
            None => (statuses.len() == 1).then_some(0),
        };
        match owner {
            Some(at) => blocks[at].push(block),
            None if is_complete && (block.root.is_some() || statuses.is_empty()) => {
                diagnostics.push(unknown(block, statuses));
            }
            None => {}
        }
    }
    blocks
}

/// Finds the root with this name. One that is being renamed answers to both names.
fn named(name: &str, statuses: &[RootStatus]) -> Option<usize> {
    let was_named = |each: &RootStatus| each.history.iter().any(|own| own.last().root == name);
    let current = statuses.iter().position(|each| each.declared.name == name);
    current.or_else(|| statuses.iter().position(was_named))
}

fn only_one_at_step(block: &Migration, statuses: &[RootStatus]) -> Option<usize> {
    let is_at_step =
        |at: &usize| Some(statuses[*at].declared.version) == ast::version(&block.to.value);
    let mut candidates = (0..statuses.len()).filter(is_at_step);
    candidates.next().filter(|_| candidates.next().is_none())
}

fn unnamed(block: &Migration, likely: Option<&RootStatus>) -> Diagnostic {
    let name = likely.map_or("Name", |status| &status.declared.name);
    let message = "with several roots, a migration block must name its root";
    let before_number = Span { end: block.from.span.start, ..block.from.span };
    let text = format!("write `migration {name} {} -> {}`", block.from, block.to);
    let fix = Help::fix(text, Suggestion::Replace(before_number, format!("{name} ")));
    let help = if likely.is_some() { fix } else { fix.text.into() };
    Diagnostic::error(Code::MigrationInvalid, block.head, message).help(help)
}

fn unknown(block: &Migration, statuses: &[RootStatus]) -> Diagnostic {
    let Some(name) = &block.root else {
        let message = "there is no `save` to migrate";
        return Diagnostic::error(Code::MigrationInvalid, block.head, message);
    };
    Diagnostic::error(Code::MigrationInvalid, name.span, format!("there is no root `{name}`"))
        .did_you_mean(&name.value, statuses.iter().map(|each| each.declared.name.as_str()))
}
