//! One save on its way through the steps.
//!
//! A game compiles [`Run::read`] and [`Run::step`] once for each version, so they only hide the
//! type and hand over.

use std::any::Any;

use savewright_model::{StepId, Version};

use super::{Context, Extent, MigrationError};
use crate::payload::codec::{Audit, Value};
use crate::payload::convert;
use crate::{Error, ErrorKind, Warning};

/// A generated step.
pub type Step<Old, New> = fn(Old, &mut Context) -> Result<New, MigrationError>;

/// The root of some version.
pub(crate) type AnyRoot = Box<dyn Any>;

/// `None` for a root of another version.
type AnyStep<'a> = &'a dyn Fn(AnyRoot, &mut Context) -> Option<Result<AnyRoot, MigrationError>>;

/// A version's generated reader.
pub(crate) type Reader = fn(&[u8], &mut Audit) -> Option<AnyRoot>;

/// A payload that waits for a reader and its version. It gives the value, whether every ref has a
/// target, and how large the value is.
pub(crate) type Unread<'a> =
    Box<dyn FnOnce(Reader, Version) -> Result<(AnyRoot, bool, Extent), Error> + 'a>;

pub(crate) enum State<'a> {
    Unread(Unread<'a>),
    Read(AnyRoot),
    Failed(Error),
}

/// A save that generated code reads and then takes through its steps. It keeps the first error.
pub struct Run<'a> {
    /// The version that the save has reached.
    pub(crate) at: Version,
    /// `None` once it is taken.
    state: Option<State<'a>>,
    pub(crate) context: Context,
}

impl<'a> Run<'a> {
    pub(crate) fn new(state: State<'a>, at: Version, mut context: Context) -> Self {
        (context.saved_with, context.created_with) = (at.number(), at.number());
        Self { at, state: Some(state), context }
    }

    /// Reads a save of just this version, which is not on the main line.
    pub fn read_branch<T: Value>(&mut self, version: Version) {
        if self.at == version {
            self.read::<T>(version);
        }
    }

    /// Reads a save that is unread and no newer than `version`, whose root is `T`. Every step from
    /// the save's own version to that one must only add.
    pub fn read<T: Value>(&mut self, version: Version) {
        self.read_any(version, |payload, audit| {
            Some(Box::new(convert::read::<T>(payload, audit)?))
        });
    }

    /// Takes a save that has reached the start of this step to its end.
    pub fn step<Old: Value, New: Value>(&mut self, id: StepId, step: Step<Old, New>) {
        self.step_any(id, &|old, context| {
            let Ok(old) = old.downcast() else { return None };
            Some(match step(*old, context) {
                Ok(new) => Ok(Box::new(new)),
                Err(error) => Err(error),
            })
        });
    }

    /// Returns the value, as far as it got.
    pub(crate) fn take<T: Value>(&mut self, warnings: &mut Vec<Warning>) -> Result<T, Error> {
        let value = match self.state.take() {
            Some(State::Failed(error)) => return Err(error),
            Some(State::Read(value)) => value.downcast().ok(),
            _ => None,
        };
        warnings.append(&mut self.context.warnings);
        value.map(|value| *value).ok_or_else(|| no_version(self.at))
    }

    fn read_any(&mut self, version: Version, reader: Reader) {
        let is_due =
            |state: &mut State<'_>| self.at <= version && matches!(state, State::Unread(_));
        let Some(State::Unread(read)) = self.state.take_if(is_due) else { return };
        self.at = version;
        self.state =
            Some(read(reader, version).map_or_else(State::Failed, |(value, is_sound, extent)| {
                (self.context.refs_are_sound, self.context.extent) = (is_sound, extent);
                State::Read(value)
            }));
    }

    fn step_any(&mut self, id: StepId, step: AnyStep<'_>) {
        let is_due = |state: &mut State<'_>| id.from == self.at && matches!(state, State::Read(_));
        let Some(State::Read(old)) = self.state.take_if(is_due) else { return };
        self.at = id.to;
        self.state = step(old, &mut self.context).map(|result| match result {
            Ok(new) => State::Read(new),
            Err(error) => State::Failed(error.at(&self.context.path).in_step(id)),
        });
    }
}

pub(crate) fn no_version(version: Version) -> Error {
    Error::new(ErrorKind::SchemaMismatch, format!("this build has no version {version}"))
}
