//! The released versions of one root, as text. docs/changes.md describes the format.

mod frames;
mod read;
mod write;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use heck::ToSnakeCase;
pub use read::read;
use savewright_model::{
    Descriptors, Fingerprint, Member, Place, Release, Schema, StepId, Timeline, Version,
};
pub(crate) use write::{entry, header};

use crate::checked::Root;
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
    /// There is always at least one.
    versions: Vec<Entry>,
    /// What the last version hands on to a draft.
    pub(crate) past: Past,
}

/// One released version.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Its meaning, its fingerprint and the step that leads to it.
    pub release: Release,
    /// Its `version` line.
    pub head: Span,
    /// Where the types that it changed are written.
    spans: BTreeMap<Place, Spans>,
}

impl History {
    /// Lists every version, from 1 on.
    pub fn versions(&self) -> &[Entry] {
        &self.versions
    }

    /// Finds the version with this name.
    pub fn get(&self, version: Version) -> Option<&Entry> {
        self.versions.iter().find(|entry| entry.release.schema.version == version)
    }

    /// Names each released step, oldest first.
    pub fn steps(&self) -> impl Iterator<Item = StepId> {
        let step =
            |ends: &[Entry]| StepId::between(&ends[0].release.schema, &ends[1].release.schema);
        self.versions.windows(2).map(step)
    }

    /// Returns the newest version.
    pub fn last(&self) -> &Entry {
        &self.versions[self.versions.len() - 1]
    }

    /// Returns the root's name at version 1.
    pub fn identity(&self) -> &str {
        &self.versions[0].release.schema.root
    }

    /// Returns how many versions, from 1 on, the two histories agree on.
    pub fn shared_with(&self, other: &Self) -> usize {
        let pairs = self.versions.iter().zip(&other.versions);
        pairs.take_while(|(a, b)| a.release.fingerprint == b.release.fingerprint).count()
    }

    /// Returns the released versions and their steps, with no hook files.
    pub fn to_root(&self) -> Option<Root> {
        let releases = self.versions.iter().map(|each| each.release.clone()).collect();
        let timeline = Timeline::new(releases)?;
        Some(Root { timeline, is_draft: false, hook_files: BTreeMap::new() })
    }

    /// Points an error at the declaration of a place in a version, which may stand under an earlier one.
    pub(crate) fn cite(&self, error: Diagnostic, version: Version, place: &Place) -> Diagnostic {
        let mut earlier =
            self.versions.iter().rev().skip_while(|each| each.release.schema.version > version);
        let spans = earlier.find_map(|each| each.spans.get(place));
        let span = spans.map_or(self.last().head, |spans| shown(place, spans));
        error.related(span, format!("released in version {version}")).in_version(version)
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

impl Past {
    /// Moves on by one version: the one that follows `previous` by that plan.
    pub(crate) fn advance(
        &mut self,
        previous: Option<&Release>,
        schema: Schema,
        plan: &Plan,
    ) -> Release {
        let mut oldest_reader = schema.version;
        if let Some(previous) = previous {
            let versions = Versions { old: &previous.schema, new: &schema, step: &plan.step };
            let differences = versions.differences();
            self.retired.advance(versions, &differences);
            if versions.keeps_readers(&differences, &mut self.anonymous) {
                oldest_reader = previous.oldest_reader;
            }
        }
        let (descriptor, seed) =
            (self.descriptors.of(&schema), previous.map(|last| last.fingerprint));
        let fingerprint = Fingerprint::of_descriptor(descriptor, &plan.rules, seed);
        Release {
            schema,
            fingerprint,
            oldest_reader,
            step: plan.step.clone(),
            rules: plan.rules.clone(),
        }
    }
}
