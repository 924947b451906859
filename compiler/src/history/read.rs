//! Reads a history, and proves that it is as `release` wrote it.

use std::collections::{BTreeMap, BTreeSet};

use savewright_model::{Release, Schema, StepId, Timeline, Types, Version};

use super::frames::{self, Frame, Frames, edited};
use super::{Entry, History, Joined, Past};
use crate::ast::Items;
use crate::diagnostic::{Diagnostic, FileId, Sources, Span, Verdict};
use crate::diff::Versions;
use crate::front;
use crate::plan::{self, Plan};
use crate::project::Project;
use crate::validate::{self, Validated};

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
    let Frames { versions: frames, gaps, retired } = frames::split(sources, file)?;
    let is_straight = frames.windows(2).all(|pair| pair[1].parent == Some(pair[0].version));
    let (mut reader, mut entries) = (Reader::default(), BTreeMap::new());
    gaps.into_iter().try_for_each(|gap| only_comments(sources, gap))?;
    for frame in &frames {
        // In a straight history nothing asks for an earlier version's past again.
        let past = frame.parent.and_then(|parent| match is_straight {
            true => reader.pasts.remove(&parent),
            false => reader.pasts.get(&parent).cloned(),
        });
        let entry = reader.version(sources, frame, past.unwrap_or_default());
        entries.insert(frame.version, entry.map_err(|error| error.in_version(frame.version))?);
    }
    let timeline = Timeline::new(reader.releases)
        .ok_or_else(|| edited(sources.whole(file), "the history holds no version"))?;
    let (first, line) = retired.unwrap_or((Version::FIRST, Span::default()));
    if first > timeline.current().schema.version.number() {
        return Err(edited(line, "this retires every version"));
    }
    Ok(History { file, timeline, first, entries, pasts: reader.pasts })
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

/// The versions that have been read.
#[derive(Default)]
struct Reader {
    releases: Vec<Release>,
    pasts: BTreeMap<Version, Past>,
}

impl Reader {
    fn version(&mut self, sources: &Sources, frame: &Frame, mut past: Past) -> Verdict<Entry> {
        let previous = self.releases.iter().rfind(|own| Some(own.schema.version) == frame.parent);
        let earlier = previous.map(|last| &last.schema);
        let mut errors = Vec::new();
        let items = front::parse(sources, frame.body, &mut errors);
        let nothing = Types::default();
        let types = earlier.map_or(&nothing, |schema| &schema.types);
        let Validated { types, spans, roots, .. } =
            validate::read_released(types, &items, &mut errors);
        if let Some(error) = errors.into_iter().find(Diagnostic::is_error) {
            return Err(changed(frame, error.span, error.message));
        }
        let root = match (&roots[..], earlier) {
            ([root], _) if root.version == frame.version => root.name.clone(),
            ([], Some(earlier)) => earlier.root.clone(),
            _ => return Err(changed(frame, frame.head, "it needs one `save` with this number")),
        };
        let mut rules = BTreeMap::<_, Vec<_>>::new();
        for block in &items.migrations {
            let is_known = |from| Some(from) == frame.parent || self.pasts.contains_key(&from);
            let is_own = |step: &StepId| step.to == frame.version && step.from < step.to;
            let Some(step) = block.step().filter(|step| is_own(step) && is_known(step.from)) else {
                return Err(changed(frame, block.head, "this block is for another step"));
            };
            rules.entry(step.from).or_default().extend(&block.rules);
        }

        let mut schema = Schema { root, version: frame.version, types };
        let (mut plan, mut joins, validated) = (Plan::default(), Vec::new(), &Validated::default());
        if let Some(old) = earlier {
            if may_leave_types_behind(old, &schema, &items) {
                schema.types = schema.types.reachable_from(&schema.root);
            }
            let (own, retired) = (rules.remove(&old.version).unwrap_or_default(), &past.retired);
            plan = plan::plan(plan::Input { old, new: &schema, rules: &own, retired, validated });
            let timeline =
                (!rules.is_empty()).then(|| Timeline::new(self.releases.clone())).flatten();
            for (from, rules) in &rules {
                let Some((timeline, release)) =
                    timeline.as_ref().and_then(|all| Some((all, all.get(*from)?)))
                else {
                    continue;
                };
                let main = Versions { old, new: &schema, step: &plan.step };
                let branch = plan::Branch::new(timeline, &release.schema, main, rules);
                let mut plan = branch.plan(rules, validated);
                branch.restore_ids(&mut plan);
                joins.push(Joined { release: release.clone(), past: &self.pasts[from], plan });
            }
        }
        let release = past.advance(previous, schema, &plan, &joins);
        let is_whole = plan.is_whole() && joins.iter().all(|join| join.plan.is_whole());
        if release.fingerprint != frame.fingerprint || !is_whole {
            let error =
                changed(frame, frame.head, "its types or its rules are not what was released");
            return Err(error.related(frame.foot, "this no longer matches").into());
        }
        self.releases.push(release);
        self.pasts.insert(frame.version, past);
        let (number, blocks) = (roots.first().map(|root| root.version_span), items.migrations);
        Ok(Entry { head: frame.head, whole: frame.head.to(frame.foot), number, blocks, spans })
    }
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
