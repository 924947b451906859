//! The released versions of one root, as text. docs/changes.md describes the format.

mod frames;
mod read;
mod write;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use heck::ToSnakeCase;
pub use read::{read, read_all};
use savewright_model::{
    Descriptors, Fingerprint, Member, Place, Release, Schema, Timeline, Version,
};
pub(crate) use write::{entry, header};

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
    /// Its versions and their steps.
    pub timeline: Timeline,
    /// The `version` line of each version.
    pub heads: BTreeMap<Version, Span>,
    /// Where each version declares the types that it changed.
    spans: BTreeMap<Version, BTreeMap<Place, Spans>>,
    /// What the last version hands on to a draft.
    pub(crate) past: Past,
}

impl History {
    /// Returns the newest version.
    pub fn last(&self) -> &Schema {
        &self.timeline.current().schema
    }

    /// Returns the `version` line of the newest version.
    pub fn last_head(&self) -> Span {
        self.heads[&self.last().version]
    }

    /// Returns the root's name at version 1.
    pub fn identity(&self) -> &str {
        self.timeline.identity()
    }

    /// Returns the last version up to which the two histories agree, or [`Version::NONE`].
    pub fn shared_with(&self, other: &Self) -> Version {
        let pairs = self.timeline.releases().iter().zip(other.timeline.releases());
        let shared = pairs.take_while(|(a, b)| a.fingerprint == b.fingerprint);
        shared.last().map_or(Version::NONE, |(release, _)| release.schema.version)
    }

    /// Points an error at the declaration of a place in a version, which may stand under an earlier one.
    pub(crate) fn cite(&self, error: Diagnostic, version: Version, place: &Place) -> Diagnostic {
        let spans = self.spans.range(..=version).rev().find_map(|(_, spans)| spans.get(place));
        let span = spans.map_or(self.last_head(), |spans| shown(place, spans));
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
        let (step, rules) = (plan.step.clone(), plan.rules.clone());
        let seed = previous.map(|last| last.fingerprint);
        let fingerprint = Fingerprint::of_descriptor(self.descriptors.of(&schema), &rules, seed);
        Release { schema, fingerprint, oldest_reader, step, rules }
    }
}
