//! Takes a value through a root's steps, and checks what comes out.

use std::any::TypeId;

use savewright_model::StepId;

use super::run::{Run, State, Step};
use super::{Context, GameData};
use crate::payload::codec::{Audit, Form, Value};
use crate::payload::convert;
use crate::{Error, Limits, Released, Root, Warning};

/// Receives every step of a root. It is generic so that a game compiles only what it uses.
pub trait Chain {
    /// Receives one step.
    fn step<Old: Value, New: Value>(&mut self, id: StepId, step: Step<Old, New>);
}

impl Chain for Run<'_> {
    fn step<Old: Value, New: Value>(&mut self, id: StepId, step: Step<Old, New>) {
        Run::step(self, id, step);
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
    migrate_with(old, &Limits::default(), &GameData::default())
}

/// Does what [`migrate`] does, with these limits and these values for the hooks.
pub(crate) fn migrate_with<Old: Released>(
    old: Old,
    limits: &Limits,
    data: &GameData,
) -> Result<Migrated<Old::Current>, Error> {
    // Steps rely on the old version's constraints.
    convert::encode(&old, &mut Vec::new(), limits, None)?;
    let mut context = Context::new(limits, data);
    super::Growth::lose_count(&mut context);
    let mut run = Run::new(State::Read(Box::new(old)), Old::RELEASE_ID, context);
    Old::Current::steps(&mut run);
    let mut warnings = Vec::new();
    let (value, _) = finish(run, true, &mut warnings)?;
    Ok(Migrated { value, warnings })
}

/// Returns today's value, within the limits, and a bound on its payload's length. If it `is_whole`,
/// it warns of refs to nothing, and empties the optional ones.
pub(crate) fn finish<T: Root>(
    mut run: Run<'_>,
    is_whole: bool,
    warnings: &mut Vec<Warning>,
) -> Result<(T, u64), Error> {
    let value = T::from_newest(run.take(warnings)?)?;
    let Context { limits, extent, refs_are_sound, .. } = &run.context;
    let judges_refs = is_whole && T::HAS_REFS && !refs_are_sound;
    let may_be_too_large = extent.most_memory > limits.memory as u64
        // The game's own types have sizes of their own.
        || TypeId::of::<T>() != TypeId::of::<T::Newest>()
        || extent.may_be_deeper
            && super::current_transcoder::<T>().depth() > limits.depth;
    let is_flawless = || {
        let mut audit = Audit::new(limits);
        value.audit(&mut audit);
        value.write_body(&mut audit, Form::PLAIN);
        !audit.is_out_of_memory() && audit.is_clean(judges_refs)
    };
    let may_be_too_long = extent.most_size > limits.file_size as u64 / 2;
    if !may_be_too_long && (!(judges_refs || may_be_too_large) || is_flawless()) {
        return Ok((value, extent.most_size));
    }
    let (mut settled, count) = (Vec::new(), warnings.len());
    convert::encode(&value, &mut settled, limits, judges_refs.then_some(&mut *warnings))?;
    if warnings.len() == count {
        return Ok((value, settled.len() as u64));
    }
    drop(value);
    Ok((convert::decode(&settled, limits, None)?, settled.len() as u64))
}
