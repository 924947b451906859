//! Reads a history, and proves that it is as `release` wrote it.

use std::collections::{BTreeMap, BTreeSet};

use savewright_model::{Place, Release, Schema, StepId, Timeline, Types};

use super::frames::{self, Frame, edited};
use super::{History, Past};
use crate::ast::Items;
use crate::diagnostic::{Diagnostic, FileId, Sources, Span, Verdict};
use crate::front;
use crate::plan::{self, Plan};
use crate::project::Project;
use crate::validate::{self, Spans, Validated};

/// Reads each history of a project.
pub fn read_all(project: &Project) -> impl Iterator<Item = Verdict<History>> {
    project.histories.iter().map(|file| read(&project.sources, *file))
}

/// Reads every version, plans every step and checks every fingerprint. The error is the first
/// `history-edited`, since nothing after it can be trusted.
pub fn read(sources: &Sources, file: FileId) -> Verdict<History> {
    if let Some(at) = sources[file].first_undecodable() {
        return Err(edited(Span::new(file, at..at), "the history has bytes that are not text"));
    }
    let (frames, tail) = frames::split(sources, file)?;
    let (mut releases, mut spans, mut past) = (Vec::new(), BTreeMap::new(), Past::default());
    for frame in &frames {
        only_comments(sources, frame.lead)?;
        let (release, own) = read_version(sources, frame, releases.last(), &mut past)
            .map_err(|error| error.in_version(frame.version))?;
        releases.push(release);
        spans.insert(frame.version, own);
    }
    let timeline = Timeline::new(releases)
        .ok_or_else(|| edited(sources.whole(file), "the history holds no version"))?;
    only_comments(sources, tail)?;
    let heads = frames.iter().map(|frame| (frame.version, frame.head)).collect();
    Ok(History { file, timeline, heads, spans, past })
}

fn only_comments(sources: &Sources, span: Span) -> Verdict {
    let mut errors = Vec::new();
    let items = front::parse(sources, span, &mut errors);
    let declarations = items.declarations.iter().map(|each| each.span);
    let strays = declarations.chain(items.migrations.iter().map(|each| each.span));
    match strays.chain(errors.iter().map(|error| error.span)).min() {
        Some(stray) => Err(edited(stray, "the history has text outside any version")),
        None => Ok(()),
    }
}

fn read_version(
    sources: &Sources,
    frame: &Frame,
    previous: Option<&Release>,
    past: &mut Past,
) -> Verdict<(Release, BTreeMap<Place, Spans>)> {
    let earlier = previous.map(|last| &last.schema);
    let mut errors = Vec::new();
    let items = front::parse(sources, frame.body, &mut errors);
    let nothing = Types::default();
    let types = earlier.map_or(&nothing, |schema| &schema.types);
    let Validated { types, spans, roots, .. } = validate::read_released(types, &items, &mut errors);
    if let Some(error) = errors.into_iter().find(Diagnostic::is_error) {
        return Err(changed(frame, error.span, error.message));
    }
    let root = match (&roots[..], earlier) {
        ([root], _) if root.version == frame.version => root.name.clone(),
        ([], Some(earlier)) => earlier.root.clone(),
        _ => return Err(changed(frame, frame.head, "it needs one `save` with this number")),
    };
    let is_stray = |block: &&crate::ast::Migration| {
        earlier.is_none_or(|old| !block.is_for(StepId { from: old.version, to: frame.version }))
    };
    if let Some(stray) = items.migrations.iter().find(is_stray) {
        return Err(changed(frame, stray.head, "this block is for another step"));
    }

    let mut schema = Schema { root, version: frame.version, types };
    let mut plan = Plan::default();
    if let Some(old) = earlier {
        if may_leave_types_behind(old, &schema, &items) {
            schema.types = schema.types.reachable_from(&schema.root);
        }
        let rules: Vec<_> = items.migrations.iter().flat_map(|block| &block.rules).collect();
        let (retired, validated) = (&past.retired, &Validated::default());
        plan = plan::plan(plan::Input { old, new: &schema, rules: &rules, retired, validated });
    }
    let release = past.advance(previous, schema, &plan);
    if release.fingerprint != frame.fingerprint || !plan.is_whole() {
        let error = changed(frame, frame.head, "its types or its rules are not what was released");
        return Err(error.related(frame.foot, "this no longer matches").into());
    }
    Ok((release, spans))
}

fn changed(frame: &Frame, span: Span, label: impl Into<String>) -> Box<Diagnostic> {
    let message = format!("version {} was edited after its release", frame.version);
    edited(span, message).label(label).into()
}

/// Says whether a type may have lost its last mention, which is how a history shows that it was
/// deleted.
fn may_leave_types_behind(old: &Schema, new: &Schema, items: &Items) -> bool {
    fn mentions<'a>(schema: &'a Schema, name: &str) -> BTreeSet<&'a str> {
        schema.types.get(name).into_iter().flat_map(|def| def.names()).collect()
    }
    let mut changed = items.declarations.iter().map(|each| each.name.value.as_str());
    old.root != new.root || changed.any(|name| !mentions(old, name).is_subset(&mentions(new, name)))
}
