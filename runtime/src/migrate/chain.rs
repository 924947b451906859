//! The ways through a root's steps: for a load, for a value in hand, and for a golden save's test.

use std::borrow::Cow;

use super::run::{Run, Step};
use super::{Context, GameData};
use crate::codec::{Audit, Form, Value};
use crate::{Error, Limits, Options, Released, Root, Warning, payload};

/// Receives every step of a root. It is generic so that a game compiles only what it uses.
pub trait Chain {
    /// The step that starts at version `from`.
    fn step<Old: Value, New: Value>(&mut self, from: u32, step: Step<Old, New>);
}

impl Chain for Run<'_> {
    fn step<Old: Value, New: Value>(&mut self, from: u32, step: Step<Old, New>) {
        Run::step(self, from, step);
    }
}

/// What [`migrate`] returns.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Migrated<T> {
    /// The save at the current version.
    pub value: T,
    /// What the hooks reported, and refs to nothing.
    pub warnings: Vec<Warning>,
}

/// Takes a value of any released version, such as `history::v1::Game`, to the current one.
///
/// A game that shipped before it had a schema parses its old format into version 1 and calls this.
pub fn migrate<Old: Released>(old: Old) -> Result<Migrated<Old::Current>, Error> {
    Options::new().migrate(old)
}

impl Options {
    /// [`migrate`] with these limits and this context.
    pub fn migrate<Old: Released>(&self, old: Old) -> Result<Migrated<Old::Current>, Error> {
        // Steps rely on the old version's constraints.
        payload::encode(&old, &mut Vec::new(), &self.limits, None)?;
        let context = Context::new(&self.limits, &self.context);
        let mut run = Run::of_value(Box::new(old), Old::RELEASE, context);
        Old::Current::steps(&mut run);
        let mut warnings = Vec::new();
        let value = finish(run, &mut warnings)?;
        Ok(Migrated { value, warnings })
    }
}

/// Reads the payload of a whole save, of any version up to the current one.
pub(crate) fn load_root<T: Root>(
    payload: Cow<'_, [u8]>,
    version: u32,
    limits: &Limits,
    data: &GameData,
    warnings: &mut Vec<Warning>,
) -> Result<T, Error> {
    if version == T::VERSION {
        return payload::decode(&payload, limits, Some(warnings));
    }
    let mut run = Run::of_payload::<T>(payload, version, Context::new(limits, data));
    T::load(&mut run);
    finish(run, warnings)
}

/// Like [`load_root`] for only some of a save, so its refs are not judged.
pub(crate) fn load_part<T: Root>(
    payload: &[u8],
    version: u32,
    limits: &Limits,
    data: &GameData,
    warnings: &mut Vec<Warning>,
) -> Result<T, Error> {
    if version == T::VERSION {
        return payload::decode(payload, limits, None);
    }
    let mut run = Run::of_payload::<T>(payload.into(), version, Context::new(limits, data));
    T::load(&mut run);
    T::from_newest(run.take(warnings)?)
}

/// The canonical payload that a save of version `from` has once it has reached version `to`.
#[cfg(feature = "testing")]
pub(crate) fn load_root_until<T: Root>(
    payload: &[u8],
    from: u32,
    to: u32,
    limits: &Limits,
    data: &GameData,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<u8>, Error> {
    use super::run::no_version;

    struct Until<'a> {
        run: Run<'a>,
        to: u32,
        warnings: &'a mut Vec<Warning>,
        result: Option<Result<Vec<u8>, Error>>,
    }

    impl Chain for Until<'_> {
        fn step<Old: Value, New: Value>(&mut self, from: u32, step: Step<Old, New>) {
            let Self { run, to, warnings, result: result @ None } = self else { return };
            run.read::<Old>(from);
            run.step(from, step);
            if from + 1 == *to {
                let (mut out, new) = (Vec::new(), run.take(warnings));
                let encode = |new: New| payload::encode(&new, &mut out, &run.context.limits, None);
                *result = Some(new.and_then(encode).map(|()| out));
            }
        }
    }

    if from == to {
        let transcoder = payload::transcoder_of::<T>(from).ok_or_else(|| no_version(from))?;
        return transcoder.canonical(payload, limits, None);
    }
    let run = Run::of_payload::<T>(payload.into(), from, Context::new(limits, data));
    let mut until = Until { run, to, warnings, result: None };
    T::steps(&mut until);
    until.result.unwrap_or_else(|| Err(no_version(to)))
}

fn finish<T: Root>(mut run: Run<'_>, warnings: &mut Vec<Warning>) -> Result<T, Error> {
    let value = T::from_newest(run.take(warnings)?)?;
    if T::HAS_REFS && !run.context.refs_are_sound {
        return settle_refs(value, &run.context.limits, warnings);
    }
    Ok(value)
}

/// Warns of refs to nothing, and empties the optional ones.
fn settle_refs<T: Root>(
    value: T,
    limits: &Limits,
    warnings: &mut Vec<Warning>,
) -> Result<T, Error> {
    let mut audit = Audit::new(limits);
    value.audit(&mut audit);
    value.write_body(&mut audit, Form::PLAIN);
    if audit.is_clean(true) {
        return Ok(value);
    }
    let mut settled = Vec::new();
    payload::encode_root(&value, &mut settled, limits, warnings)?;
    drop(value);
    payload::decode(&settled, limits, None)
}
