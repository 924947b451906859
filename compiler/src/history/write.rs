//! The text that the commands add to a history, or take from it.

use std::collections::BTreeMap;

use savewright_model::{StepId, Timeline, Types, Version};

use super::History;
use super::frames::RETIRED;
use crate::diagnostic::{Edit, Sources, Span};
use crate::print::{self, Printer};

/// Writes the start of a new history.
pub(crate) fn header(root: &str) -> String {
    format!(
        "// Every released version of `{root}`. Commit this file and never edit it:\n\
         // `savewright release` appends to it.\n"
    )
}

/// Writes a `version` line that stands below the version `above`.
fn head(version: Version, parent: Option<Version>, above: Option<Version>) -> String {
    match parent.filter(|_| parent != above) {
        Some(parent) => format!("version {version} after {parent}"),
        None => format!("version {version}"),
    }
}

/// Writes the current version, with a blank line before it. `comments` gives those that stood in
/// the blocks of a step.
pub(crate) fn entry(
    history: Option<&History>,
    timeline: &Timeline,
    comments: impl Fn(StepId) -> Vec<String>,
) -> String {
    let (release, previous) = (timeline.current(), history.map(History::last));
    let (schema, nothing) = (&release.schema, Types::default());
    let printer = Printer::new(&schema.types);
    let earlier = previous.map_or(&nothing, |previous| &previous.types);
    let mut parts = vec![head(schema.version, release.parent, history.map(History::bottom)) + "\n"];
    if previous.is_none_or(|previous| previous.root != schema.root)
        || earlier.get(&schema.root) != schema.types.get(&schema.root)
    {
        parts.push(printer.root(schema));
    }
    let changed = schema.types.changed_since(earlier).filter(|(name, _)| *name != schema.root);
    parts.extend(changed.map(|(name, def)| printer.declaration(name, def)));
    let joins = release.joins.iter().map(|join| &join.rules);
    for (from, rules) in release.sources().zip([&release.rules].into_iter().chain(joins)) {
        let step = StepId { from, to: schema.version };
        let comments = comments(step).into_iter().map(|line| format!("// {line}"));
        let lines = Vec::from_iter(comments.chain(rules.iter().cloned()));
        // Only its block shows that there is a join.
        if !lines.is_empty() || Some(from) != release.parent {
            parts.push(format!("migration {step} {}\n", print::block(lines)));
        }
    }
    parts.push(format!("fingerprint {}\n", release.fingerprint));
    format!("\n{}", parts.join("\n"))
}

/// Writes the line that retires the versions below `first`.
pub fn retirement(first: Version) -> String {
    format!("\n{RETIRED} {first}\n")
}

/// Makes the edits that take the last version out.
pub(crate) fn without(history: &History, sources: &Sources) -> Vec<Edit> {
    let gone = &history.entries[&history.last().version];
    let below = history.entries.iter().filter(|(_, entry)| entry.head > gone.head);
    let below = below.min_by_key(|(_, entry)| entry.head).map(|(version, entry)| {
        let parent = history.timeline.get(*version).and_then(|own| own.parent);
        Edit { span: entry.head, text: head(*version, parent, None) }
    });
    below.into_iter().chain([Edit::remove(sources, gone.whole)]).collect()
}

/// Gives the text that adds to `ours` what only `theirs` has, and the name that each of their
/// versions has then. `None` if a number has no twin's letter left.
pub fn imported(
    ours: &History,
    theirs: &History,
    sources: &Sources,
) -> Option<(String, BTreeMap<Version, Version>)> {
    let mut entries = Vec::from_iter(&theirs.entries);
    entries.sort_by_key(|(_, entry)| entry.head);
    let (mut text, mut names, mut above) = (String::new(), BTreeMap::new(), ours.bottom());
    for (&version, entry) in entries {
        let release = theirs.timeline.get(version)?;
        if let Some(known) = ours.name_of(release) {
            names.insert(version, known);
            continue;
        }
        let is_free = |name: &Version| {
            ours.timeline.get(*name).is_none() && names.values().all(|taken| taken != name)
        };
        let name = [version].into_iter().chain(version.twins()).find(is_free)?;
        names.insert(version, name);
        let parent = release.parent.map(|parent| names[&parent]);
        let mut edits = vec![(entry.head, head(name, parent, Some(above)))];
        edits.extend(entry.number.map(|number| (number, name.to_string())));
        for block in &entry.blocks {
            let step = StepId { from: names[&block.step()?.from], to: name };
            edits.push((block.from.span.to(block.to.span), step.to_string()));
        }
        edits.sort();
        let mut start = entry.whole.start;
        text += "\n";
        for (span, new) in edits {
            text.extend([&sources[Span { start, end: span.start, ..span }], &new]);
            start = span.end;
        }
        text.extend([&sources[Span { start, ..entry.whole }], "\n"]);
        above = name;
    }
    text.extend((theirs.first > ours.first).then(|| retirement(theirs.first)));
    Some((text, names))
}
