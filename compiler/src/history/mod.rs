//! The released versions of one root, as text. docs/history.md describes the format.

mod frames;
mod read;
mod write;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use heck::ToSnakeCase;
pub use read::{read, read_all};
use savewright_model::{
    Descriptors, Fingerprint, Join, Member, Place, Release, Schema, Timeline, Version,
};
pub(crate) use write::{entry, header, without};
pub use write::{imported, retirement};

use crate::ast::Migration;
use crate::diagnostic::{Diagnostic, FileId, Span};
use crate::diff::{AnonymousTypes, Retired, Versions};
use crate::plan::Plan;
use crate::project::{HISTORY_EXTENSION, SCHEMAS};
use crate::validate::Spans;

/// A history file that is as `release` wrote it.
#[derive(Clone, Debug)]
pub struct History {
    /// The file that it was read from.
    pub file: FileId,
    /// Its versions and their steps, the retired ones too.
    pub timeline: Timeline,
    /// The lowest number that is not retired.
    pub first: Version,
    pub(crate) entries: BTreeMap<Version, Entry>,
    /// What the last version of each branch hands on to a draft.
    pub(crate) pasts: BTreeMap<Version, Past>,
}

/// Where the file has one version.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    /// Its `version` line.
    head: Span,
    /// From there to the end of its `fingerprint` line.
    pub(crate) whole: Span,
    /// The number in its `save`, if that changed.
    number: Option<Span>,
    pub(crate) blocks: Vec<Migration>,
    /// The declarations that it changed.
    spans: BTreeMap<Place, Spans>,
}

impl History {
    /// Returns the version that a draft follows, which is the highest.
    pub fn last(&self) -> &Schema {
        &self.timeline.current().schema
    }

    /// Returns the `version` line of a version, or else of the last one.
    pub fn head(&self, version: Version) -> Span {
        self.entries.get(&version).map_or_else(|| self.last_head(), |entry| entry.head)
    }

    /// Returns the `version` line of the last version.
    pub fn last_head(&self) -> Span {
        self.entries[&self.last().version].head
    }

    /// Returns the root's name at version 1.
    pub fn identity(&self) -> &str {
        self.timeline.identity()
    }

    /// Lists the versions from which a draft needs a join.
    pub fn loose_ends(&self) -> impl Iterator<Item = Version> {
        self.timeline.loose_ends().filter(|version| version.number() >= self.first)
    }

    /// Returns this history's name for a release of another copy of it, if it has that release.
    pub fn name_of(&self, release: &Release) -> Option<Version> {
        let own = self.timeline.find(release.schema.version, Some(release.fingerprint.0))?;
        (own.fingerprint == release.fingerprint).then_some(own.schema.version)
    }

    /// Returns the last version of the main line that the other history has too, or [`Version::NONE`].
    pub fn shared_with(&self, other: &Self) -> Version {
        let shared =
            self.timeline.line(self.last().version).find(|own| other.name_of(own).is_some());
        shared.map_or(Version::NONE, |release| release.schema.version)
    }

    /// Finds the declaration of a place in a version, which may stand under an earlier one.
    pub fn spans(&self, version: Version, place: &Place) -> Option<&Spans> {
        let mut line = self.timeline.line(version).map(|own| &self.entries[&own.schema.version]);
        line.find_map(|entry| entry.spans.get(place))
    }

    /// Lists the retired members of a type of the last version, each with its last path and version.
    pub fn retired(&self, name: &str) -> impl Iterator<Item = (Member, &str, Version)> {
        let ids = self.pasts[&self.last().version].retired.of(name).into_iter().flatten();
        ids.map(|(member, id)| (*member, id.path.as_str(), id.version))
    }

    /// Points an error at the declaration of a place in a version.
    pub(crate) fn cite(&self, error: Diagnostic, version: Version, place: &Place) -> Diagnostic {
        let span = self.spans(version, place).map_or(self.last_head(), |spans| shown(place, spans));
        error.related(span, format!("released in version {version}")).in_version(version)
    }

    /// Returns the version at the end of the file.
    fn bottom(&self) -> Version {
        let bottom = self.entries.iter().max_by_key(|(_, entry)| entry.head);
        bottom.map_or(Version::NONE, |(version, _)| *version)
    }
}

/// Returns the part of a declaration that a diagnostic marks.
pub(crate) fn shown(place: &Place, spans: &Spans) -> Span {
    if place.member == Member::Whole { spans.name } else { spans.whole }
}

/// Returns where a root's history lies, from the project's folder.
pub fn path(identity: &str) -> PathBuf {
    Path::new(SCHEMAS).join(format!("{}.{HISTORY_EXTENSION}", file_stem(identity)))
}

/// Returns a root's name as files and folders spell it.
pub fn file_stem(root: &str) -> String {
    let stem = root.to_snake_case();
    if stem.is_empty() { root.to_owned() } else { stem }
}

/// What one version hands on to the next, so that a version costs little more than it changed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Past {
    pub(crate) retired: Retired,
    anonymous: AnonymousTypes,
    descriptors: Descriptors,
}

/// The last version of another branch, and the plan of its step into a new version.
pub(crate) struct Joined<'a> {
    pub(crate) release: Release,
    pub(crate) past: &'a Past,
    pub(crate) plan: Plan,
}

impl Past {
    /// Moves on by one version: the one that follows `previous` by that plan.
    pub(crate) fn advance(
        &mut self,
        previous: Option<&Release>,
        schema: Schema,
        plan: &Plan,
        joined: &[Joined<'_>],
    ) -> Release {
        let keeps_readers = previous.filter(|previous| {
            let versions = Versions { old: &previous.schema, new: &schema, step: &plan.step };
            let differences = versions.differences();
            self.retired.advance(versions, &differences);
            versions.keeps_readers(&differences, &mut self.anonymous)
        });
        let joins = Vec::from_iter(joined.iter().map(|Joined { release, past, plan }| {
            let versions = Versions { old: &release.schema, new: &schema, step: &plan.step };
            self.retired.join(&past.retired, versions);
            let (step, rules) = (plan.step.clone(), plan.rules.clone());
            Join { from: release.schema.version, fingerprint: release.fingerprint, step, rules }
        }));
        let (step, rules) = (plan.step.clone(), plan.rules.clone());
        let lines = Vec::from_iter(joins.iter().flat_map(Join::lines).chain(rules.iter().cloned()));
        let (parent, seed) = previous.map(|last| (last.schema.version, last.fingerprint)).unzip();
        let fingerprint = Fingerprint::of_descriptor(self.descriptors.of(&schema), &lines, seed);
        let (oldest_reader, base) = keeps_readers
            .map_or((schema.version, fingerprint), |last| (last.oldest_reader, last.base));
        Release { schema, fingerprint, oldest_reader, base, parent, step, rules, joins }
    }
}
