//! A timeline in the form that generated code embeds.

use super::{Join, Release, Timeline};
use crate::descriptor::{Input, Output};
use crate::{DescriptorError, Fingerprint, Schema, Step, Types, Version};

impl Timeline {
    /// Returns the form that generated code embeds. Each version holds only what changed. It is never
    /// stored, so only the same version of this crate reads it.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = Output::default();
        let mut earlier = &Types::default();
        out.text(&self.identity);
        out.list(self.releases.iter(), |out, release| {
            let types = &release.schema.types;
            out.text(&release.schema.root);
            write_version(out, release.schema.version, release.fingerprint);
            write_version(out, release.oldest_reader, release.base);
            write_version(out, release.parent.unwrap_or(Version::NONE), Fingerprint(0));
            let removed: Vec<_> = earlier.iter().filter(|old| types.get(old.0).is_none()).collect();
            out.list(removed.into_iter(), |out, (name, _)| out.text(name));
            let changed: Vec<_> = types.changed_since(earlier).collect();
            out.list(changed.into_iter(), Output::declaration);
            write_step(out, &release.step, &release.rules);
            out.list(release.joins.iter(), |out, join| {
                write_version(out, join.from, join.fingerprint);
                write_step(out, &join.step, &join.rules);
            });
            earlier = types;
        });
        out.0
    }

    /// Reads what [`Self::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DescriptorError> {
        let mut input = Input::new(bytes);
        let (identity, mut types) = (input.text()?, Types::default());
        let releases = input.list(|input| {
            let root = input.text()?;
            let (version, fingerprint) = read_version(input)?;
            let (oldest_reader, base) = read_version(input)?;
            let parent = Some(read_version(input)?.0).filter(|parent| *parent != Version::NONE);
            for name in input.list(Input::text)? {
                types.remove(&name);
            }
            for (name, def) in input.list(Input::declaration)? {
                types.insert(&name, def);
            }
            let schema = Schema { root, version, types: types.clone() };
            let (step, rules) = read_step(input)?;
            let joins = input.list(|input| {
                let ((from, fingerprint), (step, rules)) =
                    (read_version(input)?, read_step(input)?);
                Ok(Join { from, fingerprint, step, rules })
            })?;
            Ok(Release { schema, fingerprint, oldest_reader, base, parent, step, rules, joins })
        })?;
        input.finish()?;
        Self::named(identity, releases).ok_or_else(|| DescriptorError::new("it holds no version"))
    }
}

fn write_version(out: &mut Output, version: Version, fingerprint: Fingerprint) {
    [version.major, version.minor, version.twin.into()]
        .into_iter()
        .for_each(|part| out.number(part));
    out.number(fingerprint.0);
}

fn read_version(input: &mut Input<'_>) -> Result<(Version, Fingerprint), DescriptorError> {
    let version = Version { major: input.number()?, minor: input.number()?, twin: input.number()? };
    Ok((version, Fingerprint(input.number()?)))
}

fn write_step(out: &mut Output, step: &Step, rules: &[String]) {
    step.write(out);
    out.list(rules.iter(), |out, rule| out.text(rule));
}

fn read_step(input: &mut Input<'_>) -> Result<(Step, Vec<String>), DescriptorError> {
    Ok((Step::read(input)?, input.list(Input::text)?))
}
