//! Every version of one root, as the compiler hands it to the runtime.

use crate::descriptor::{Input, Output};
use crate::{DescriptorError, Fingerprint, Schema, Step, StepId, Types, Version};

/// One version of a root.
#[derive(Clone, Debug, PartialEq)]
pub struct Release {
    /// Its meaning.
    pub schema: Schema,
    /// Its fingerprint.
    pub fingerprint: Fingerprint,
    /// The oldest version whose builds may load a save of this one.
    pub oldest_reader: Version,
    /// The step that leads to it.
    pub step: Step,
    /// That step's rules in canonical spelling, as the fingerprint covers them.
    pub rules: Vec<String>,
}

impl Release {
    /// Makes a version that no known step leads to.
    pub fn first(schema: Schema, fingerprint: Fingerprint) -> Self {
        Self {
            schema,
            fingerprint,
            oldest_reader: Version::FIRST,
            step: Step::default(),
            rules: Vec::new(),
        }
    }
}

/// The versions of a root, oldest first. The last one may be a draft.
#[derive(Clone, Debug, PartialEq)]
pub struct Timeline {
    releases: Vec<Release>,
}

impl Timeline {
    /// Makes the timeline, if the releases start with version 1 and are in ascending order.
    pub fn new(releases: Vec<Release>) -> Option<Self> {
        let in_order = releases.is_sorted_by(|a, b| a.schema.version < b.schema.version);
        (in_order && releases.first()?.schema.version == Version::FIRST)
            .then_some(Self { releases })
    }

    /// Returns the root's name at version 1, which its files carry for ever.
    pub fn identity(&self) -> &str {
        &self.releases[0].schema.root
    }

    /// Returns every version, oldest first.
    pub fn releases(&self) -> &[Release] {
        &self.releases
    }

    /// Returns the version with this number.
    pub fn get(&self, version: Version) -> Option<&Release> {
        self.up_to(version).last().filter(|release| release.schema.version == version)
    }

    /// Returns the versions after this one, oldest first.
    pub fn after(&self, version: Version) -> &[Release] {
        &self.releases[self.up_to(version).len()..]
    }

    /// Finds the version that this one follows.
    pub fn before(&self, version: Version) -> Option<&Release> {
        self.up_to(version).iter().rfind(|release| release.schema.version != version)
    }

    fn up_to(&self, version: Version) -> &[Release] {
        &self.releases[..self.releases.partition_point(|each| each.schema.version <= version)]
    }

    /// Says whether a save of this version has a step with hooks ahead of it.
    pub fn has_hooks_after(&self, version: Version) -> bool {
        self.after(version).iter().any(|release| release.step.has_hooks())
    }

    /// Lists the two ends of every step, oldest first.
    pub fn steps(&self) -> impl Iterator<Item = (&Release, &Release)> {
        self.steps_from(self.releases[0].schema.version)
    }

    /// Names every step, oldest first.
    pub fn step_ids(&self) -> impl Iterator<Item = StepId> {
        self.steps().map(|(old, new)| StepId::between(&old.schema, &new.schema))
    }

    /// Lists the two ends of each step that a save of this version has ahead of it, oldest first.
    pub fn steps_from(&self, version: Version) -> impl Iterator<Item = (&Release, &Release)> {
        let ahead = self.after(version);
        self.get(version).into_iter().chain(ahead).zip(ahead)
    }

    /// Lists the IDs of the sections that a save of this version cannot migrate on their own,
    /// because a step ahead of it must see the whole save.
    pub fn entangled_sections(&self, version: Version) -> impl Iterator<Item = u32> {
        let steps = self.steps_from(version);
        steps.flat_map(|(old, new)| new.step.entangled_sections(&old.schema, &new.schema))
    }

    /// Returns the newest version.
    pub fn current(&self) -> &Release {
        &self.releases[self.releases.len() - 1]
    }

    /// Returns the form that generated code embeds. Each version holds only what changed. It is never
    /// stored, so only the same version of this crate reads it.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = Output::default();
        let mut earlier = &Types::default();
        out.list(self.releases.iter(), |out, release| {
            let types = &release.schema.types;
            out.text(&release.schema.root);
            out.number(release.fingerprint.0);
            for Version { major, minor } in [release.schema.version, release.oldest_reader] {
                out.number(major);
                out.number(minor);
            }
            let removed: Vec<_> = earlier.iter().filter(|old| types.get(old.0).is_none()).collect();
            out.list(removed.into_iter(), |out, (name, _)| out.text(name));
            let changed: Vec<_> = types.changed_since(earlier).collect();
            out.list(changed.into_iter(), Output::declaration);
            release.step.write(out);
            out.list(release.rules.iter(), |out, rule| out.text(rule));
            earlier = types;
        });
        out.0
    }

    /// Reads what [`Self::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DescriptorError> {
        let mut input = Input::new(bytes);
        let mut types = Types::default();
        let releases = input.list(|input| {
            let root = input.text()?;
            let fingerprint = Fingerprint(input.number()?);
            let version = Version::new(input.number()?, input.number()?);
            let oldest_reader = Version::new(input.number()?, input.number()?);
            for name in input.list(Input::text)? {
                types.remove(&name);
            }
            for (name, def) in input.list(Input::declaration)? {
                types.insert(&name, def);
            }
            let schema = Schema { root, version, types: types.clone() };
            let (step, rules) = (Step::read(input)?, input.list(Input::text)?);
            Ok(Release { schema, fingerprint, oldest_reader, step, rules })
        })?;
        input.finish()?;
        Self::new(releases).ok_or_else(|| DescriptorError::new("it holds no version"))
    }
}
