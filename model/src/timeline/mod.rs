//! Every version of one root, and the way from each to the newest.

mod bytes;

use std::iter::successors;

use crate::{Fingerprint, Schema, Step, StepId, Version};

/// One version of a root.
#[derive(Clone, Debug, PartialEq)]
pub struct Release {
    /// Its meaning.
    pub schema: Schema,
    /// Its fingerprint.
    pub fingerprint: Fingerprint,
    /// The oldest version whose builds may load a save of this one.
    pub oldest_reader: Version,
    /// The fingerprint of that version. Two releases with one base differ only by additions.
    pub base: Fingerprint,
    /// The version that it was made from, which the first one lacks.
    pub parent: Option<Version>,
    /// The step from that version.
    pub step: Step,
    /// That step's rules in canonical spelling, as the fingerprint covers them.
    pub rules: Vec<String>,
    /// The steps that lead to it from other branches.
    pub joins: Vec<Join>,
}

/// A step from the last version of a branch into another line of versions.
#[derive(Clone, Debug, PartialEq)]
pub struct Join {
    /// The version that it starts from.
    pub from: Version,
    /// The fingerprint of that version.
    pub fingerprint: Fingerprint,
    /// What it does.
    pub step: Step,
    /// Its rules in canonical spelling.
    pub rules: Vec<String>,
}

impl Join {
    /// Lists the lines that it adds to the rules under a fingerprint.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        let rules = self.rules.iter().map(|rule| format!("join {} {rule}", self.fingerprint));
        rules.chain([format!("join {}", self.fingerprint)])
    }
}

impl Release {
    /// Makes a version that no known step leads to.
    pub fn first(schema: Schema, fingerprint: Fingerprint) -> Self {
        Self {
            schema,
            fingerprint,
            oldest_reader: Version::FIRST,
            base: fingerprint,
            parent: None,
            step: Step::default(),
            rules: Vec::new(),
            joins: Vec::new(),
        }
    }

    /// Lists the versions that have a step to this one, its parent first.
    pub fn sources(&self) -> impl Iterator<Item = Version> {
        self.parent.into_iter().chain(self.joins.iter().map(|join| join.from))
    }
}

/// A step together with its two ends.
#[derive(Clone, Copy, Debug)]
pub struct Link<'a> {
    /// The version that it starts from.
    pub old: &'a Schema,
    /// The version that it leads to.
    pub new: &'a Schema,
    /// What it does.
    pub step: &'a Step,
    /// Its rules in canonical spelling.
    pub rules: &'a [String],
}

impl Link<'_> {
    /// Names the step.
    pub fn id(self) -> StepId {
        StepId::between(self.old, self.new)
    }
}

/// The versions of a root, in ascending order. The last one is the current one, and may be a draft.
///
/// The current version and those that it was made from are the *main line*. A save on the main line
/// stays on it. Any other follows its own branch up to the first step that leaves the branch.
#[derive(Clone, Debug, PartialEq)]
pub struct Timeline {
    identity: String,
    releases: Vec<Release>,
    /// For each release, where its saves go next. `None` if they cannot reach the current one.
    onward: Vec<Option<Version>>,
}

impl Timeline {
    /// Makes the timeline, if the releases have different names and version 1 is among them.
    pub fn new(mut releases: Vec<Release>) -> Option<Self> {
        releases.sort_by_key(|release| release.schema.version);
        let first = releases.iter().find(|first| first.schema.version == Version::FIRST)?;
        Self::named(first.schema.root.clone(), releases)
    }

    fn named(identity: String, releases: Vec<Release>) -> Option<Self> {
        let current = releases.last()?.schema.version;
        let in_order = releases.is_sorted_by(|a, b| a.schema.version < b.schema.version);
        let mut timeline = Self { identity, onward: vec![None; releases.len()], releases };
        let main = Vec::from_iter(timeline.line(current).map(|release| release.schema.version));
        let (mut onward, mut is_join) =
            (timeline.onward.clone(), vec![false; timeline.onward.len()]);
        for (index, release) in timeline.releases.iter().enumerate().rev() {
            let to = release.schema.version;
            if to != current && onward[index].is_none() {
                continue;
            }
            for from in release.sources() {
                let joins = Some(from) != release.parent;
                let at = timeline.index(from).filter(|at| joins || !is_join[*at]);
                at.into_iter().for_each(|at| (onward[at], is_join[at]) = (Some(to), joins));
            }
        }
        for pair in main.windows(2) {
            onward[timeline.index(pair[1])?] = Some(pair[0]);
        }
        timeline.onward = onward;
        in_order.then_some(timeline)
    }

    /// Leaves out the versions below a number. `None` if that leaves none.
    pub fn since(mut self, first: Version) -> Option<Self> {
        self.releases.retain(|release| release.schema.version.number() >= first);
        Self::named(self.identity, self.releases)
    }

    /// Returns the root's name at version 1, which its files carry for ever.
    pub fn identity(&self) -> &str {
        &self.identity
    }

    /// Returns every version, in ascending order.
    pub fn releases(&self) -> &[Release] {
        &self.releases
    }

    /// Returns the newest version.
    pub fn current(&self) -> &Release {
        &self.releases[self.releases.len() - 1]
    }

    fn index(&self, version: Version) -> Option<usize> {
        self.releases.binary_search_by_key(&version, |release| release.schema.version).ok()
    }

    /// Returns the version with this name.
    pub fn get(&self, version: Version) -> Option<&Release> {
        Some(&self.releases[self.index(version)?])
    }

    /// Returns the version that a save names. Its fingerprint chooses among those with one number.
    pub fn find(&self, number: Version, fingerprint: Option<u64>) -> Option<&Release> {
        let is_exact = |release: &&Release| Some(release.fingerprint.0) == fingerprint;
        let mut twins = number.twins().filter_map(|name| self.get(name)).peekable();
        let first = twins.peek().copied();
        twins.find(is_exact).or(first)
    }

    /// Finds the version that this one was made from.
    pub fn before(&self, version: Version) -> Option<&Release> {
        self.get(self.get(version)?.parent?)
    }

    /// Lists a version and those that it was made from, newest first.
    pub fn line(&self, version: Version) -> impl Iterator<Item = &Release> {
        successors(self.get(version), |release| self.get(release.parent?))
    }

    /// Lists the steps that made a version, from the last one before it that `is_base` accepts.
    pub fn branch(&self, tip: Version, is_base: impl Fn(Version) -> bool) -> Vec<Link<'_>> {
        let own = self.line(tip).take_while(|release| !is_base(release.schema.version));
        let link = |own: &Release| self.link(StepId { from: own.parent?, to: own.schema.version });
        let mut links = Vec::from_iter(own.filter_map(link));
        links.reverse();
        links
    }

    /// Says whether `version` is `of`, or one that `of` was made from.
    pub fn is_in_line(&self, version: Version, of: Version) -> bool {
        self.line(of).any(|release| release.schema.version == version)
    }

    /// Lists the versions, other than the current one, from which no step leads anywhere.
    pub fn loose_ends(&self) -> impl Iterator<Item = Version> {
        let stuck = self.releases.iter().zip(&self.onward).filter(|(_, next)| next.is_none());
        stuck.map(|(release, _)| release.schema.version).filter(|version| {
            *version != self.current().schema.version
                && self.releases.iter().flat_map(Release::sources).all(|from| from != *version)
        })
    }

    /// Returns the step with this name.
    pub fn link(&self, StepId { from, to }: StepId) -> Option<Link<'_>> {
        let (old, new) = (&self.get(from)?.schema, self.get(to)?);
        let (step, rules) = match new.joins.iter().find(|join| join.from == from) {
            Some(join) => (&join.step, &join.rules),
            None if new.parent == Some(from) => (&new.step, &new.rules),
            None => return None,
        };
        Some(Link { old, new: &new.schema, step, rules })
    }

    /// Lists every step, also those that only a hotfix's own builds take.
    pub fn links(&self) -> impl Iterator<Item = Link<'_>> {
        self.releases.iter().flat_map(move |release| {
            let to = release.schema.version;
            release.sources().filter_map(move |from| self.link(StepId { from, to }))
        })
    }

    /// Returns the step that a save of this version takes next.
    pub fn next(&self, from: Version) -> Option<Link<'_>> {
        self.link(StepId { from, to: self.onward[self.index(from)?]? })
    }

    /// Lists the steps that a load can take, in the order of their starts.
    pub fn steps(&self) -> impl Iterator<Item = Link<'_>> {
        self.releases.iter().filter_map(|release| self.next(release.schema.version))
    }

    /// Lists the steps that a save of this version has ahead of it.
    pub fn steps_from(&self, version: Version) -> impl Iterator<Item = Link<'_>> {
        successors(self.next(version), |link| self.next(link.new.version))
    }

    /// Says whether a save of this version has a step with hooks ahead of it.
    pub fn has_hooks_after(&self, version: Version) -> bool {
        self.steps_from(version).any(|link| link.step.has_hooks())
    }

    /// Lists the IDs of the sections that a save of this version cannot migrate on their own,
    /// because a step ahead of it must see the whole save.
    pub fn entangled_sections(&self, version: Version) -> impl Iterator<Item = u32> {
        self.steps_from(version).flat_map(|link| link.step.entangled_sections(link.old, link.new))
    }
}
