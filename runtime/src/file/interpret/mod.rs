//! Runs a migration step's [`Program`] on a payload, with no generated code.
//!
//! The interpreter reads the old payload in place and writes the new one as it goes. It decodes
//! only what it must edit: the values that a hook, a `clamp` or a `move` gets. What it writes is
//! laid out like a canonical payload, so it can read a value back, but nothing is sorted or checked
//! until the transcoder makes the result canonical.

mod conversion;
mod data;
mod debug;
mod function;
#[cfg(test)]
mod tests;
mod write;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

pub use data::AnyValue;
use savewright_model::program::{Conversion, Hook, Op, Program};
use savewright_model::{
    Action, Schema, Step, StepId, Timeline, Type, Version, first_manual_change,
};
use write::Output;

use crate::payload::migrate::carry::Result;
use crate::payload::migrate::{GameData, no_version};
use crate::payload::transcoder::{RawValue, Transcoder};
use crate::{Context, Error, ErrorKind, Limits, Migrated, MigrationError};

/// The hooks of a step, as one callback.
///
/// It gets the arguments that the hook's [signature](savewright_model::program::HookSignature)
/// lists. A hook that adjusts a value gets that value last, and returns it. The hook of a
/// variant or of `prune` returns a [`AnyValue::Option`].
pub type Hooks<'a> = &'a dyn Fn(&mut Interpreter<'_>, &Hook<'_>, Vec<AnyValue>) -> Result<AnyValue>;

/// One step at work on one payload. A hook gets it to reach its context, and to carry old values.
pub struct Interpreter<'a> {
    program: &'a Program<'a>,
    hooks: Hooks<'a>,
    context: Context,
    out: Vec<u8>,
    /// The transcoders of single types, by version and name.
    transcoders: BTreeMap<(Version, String), Rc<Transcoder>>,
}

/// Takes a payload through the steps from version `from` to the newest, as a game's load would, and
/// returns the canonical result. Where a step has hooks, they get the same callback.
///
/// Two things can differ from a load. A quantised float is rounded after each step and not only
/// when it is saved, and the limits apply to the payload and not to the game's own types.
pub fn interpret(
    timeline: &Timeline,
    from: Version,
    payload: &[u8],
    limits: &Limits,
    hooks: Hooks<'_>,
) -> std::result::Result<Migrated<Vec<u8>>, Error> {
    Steps::new(timeline, from)?.run(payload, limits, hooks)
}

/// The steps ahead of one version, ready for any number of payloads.
pub(crate) struct Steps<'a> {
    first: Transcoder,
    /// Each step, with the transcoder of the version that it leads to.
    programs: Vec<(Program<'a>, Transcoder)>,
    has_refs: bool,
}

impl<'a> Steps<'a> {
    pub(crate) fn new(timeline: &'a Timeline, from: Version) -> std::result::Result<Self, Error> {
        let release = timeline.get(from).ok_or_else(|| no_version(from))?;
        let programs = timeline.steps_from(from).map(|link| {
            let program = Program::lower(link.old, link.new, link.step, &BTreeSet::new());
            (program, Transcoder::of_root(link.new))
        });
        Ok(Self {
            first: Transcoder::of_root(&release.schema),
            programs: programs.collect(),
            has_refs: timeline.current().schema.has_refs(),
        })
    }

    /// Does the work of [`interpret`].
    pub(crate) fn run(
        &self,
        payload: &[u8],
        limits: &Limits,
        hooks: Hooks<'_>,
    ) -> std::result::Result<Migrated<Vec<u8>>, Error> {
        let (mut transcoder, mut warnings) = (&self.first, Vec::new());
        let mut payload = transcoder.canonical(payload, limits, None)?;
        for (program, next) in &self.programs {
            let (old, mut step) = (program.old, Interpreter::new(program, hooks, limits));
            let check = |new: Vec<u8>| {
                next.canonical(&new, limits, None)
                    .map_err(|error| MigrationError::of_result(&error))
            };
            let result = step.run(&old.root, transcoder.value(&payload), next);
            let result = result.map(Option::unwrap_or_default).and_then(check);
            payload = result.map_err(|error| {
                error.at(&step.context.path).in_step(StepId::between(old, program.new))
            })?;
            warnings.append(&mut step.context.warnings);
            transcoder = next;
        }
        // Refs are judged only at the end, since a step may add or remove their targets.
        if self.has_refs {
            payload = transcoder.canonical(&payload, limits, Some(&mut warnings))?;
        }
        Ok(Migrated { value: payload, warnings })
    }
}

/// Turns a payload of `old` into a canonical one of `new`, which may differ only by automatic
/// changes. A field that `old` lacks takes the value of its `fill` rule in `step`, if it has one.
pub fn adapt(
    payload: &[u8],
    old: &Schema,
    new: &Schema,
    step: &Step,
    limits: &Limits,
) -> std::result::Result<Vec<u8>, Error> {
    let mismatch = |cause: &dyn std::fmt::Display| {
        Error::new(ErrorKind::SchemaMismatch, format!("the save does not fit this schema: {cause}"))
    };
    if let Some(change) = first_manual_change(old, new) {
        return Err(mismatch(&change));
    }
    let fills = step.actions.iter().filter(|action| matches!(action, Action::Fill(..)));
    let step = Step { actions: fills.cloned().collect(), ..Step::default() };
    let program = Program::lower(old, new, &step, &BTreeSet::new());
    let mut interpreter =
        Interpreter::new(&program, &|_, _, _| unreachable!("a `fill` has no hook"), limits);
    let [from, to] = [old, new].map(Transcoder::of_root);
    let adapted =
        interpreter.run(&old.root, from.value(&from.canonical(payload, limits, None)?), &to);
    let adapted = adapted.map_err(|error| error.into_error("adapting the save to this schema"))?;
    // Nobody would see the warning that an unknown variant was reset.
    if let Some(warning) = interpreter.context.warnings.pop() {
        return Err(
            mismatch(&"it holds an unknown variant whose ID now has other fields").at(warning.path)
        );
    }
    to.canonical(&adapted.unwrap_or_default(), limits, None)
}

impl<'a> Interpreter<'a> {
    fn new(program: &'a Program<'a>, hooks: Hooks<'a>, limits: &Limits) -> Self {
        let context = Context::new(limits, &GameData::default());
        Self { program, hooks, context, out: Vec::new(), transcoders: BTreeMap::new() }
    }

    /// Gives the step that is running.
    pub fn program(&self) -> &'a Program<'a> {
        self.program
    }

    /// Gives what a generated hook has as its last parameter.
    pub fn context(&mut self) -> &mut Context {
        &mut self.context
    }

    /// Migrates a value of the type with this old name, like a generated hook's `self.carry`. If the
    /// value may vanish, the result is a [`AnyValue::Option`].
    pub fn carry(&mut self, name: &str, old: AnyValue) -> Result<AnyValue> {
        let Some(function) = self.program.functions.get(name) else { return Ok(old) };
        let from = self.transcoder(self.program.old, name);
        let to = self.transcoder(self.program.new, function.new_name);
        let old = self.payload(&from, |this, root| this.put(&old, root))?;
        // The hook may go on after an error.
        let outer = self.context.path.clone();
        let new = self.run(name, from.value(&old), &to);
        let new =
            new.map_err(|error| error.at(&std::mem::replace(&mut self.context.path, outer)))?;
        match new.map(|new| self.read(to.value(&new))).transpose()? {
            Some(new) if !function.effects.may_vanish => Ok(new),
            new => Ok(AnyValue::Option(new.map(Box::new))),
        }
    }

    /// Converts a value of the type with this old name to a payload of `to`, unless it vanishes.
    fn run(&mut self, name: &str, old: RawValue<'_>, to: &Transcoder) -> Result<Option<Vec<u8>>> {
        let function = self.program.functions.get(name);
        let conversion = Conversion {
            old: &Type::Named(name.into()),
            new: &Type::Named(self.program.step.new_name(name).into()),
            effects: function.map(|function| function.effects).unwrap_or_default(),
            op: function.map_or(Op::Keep, |_| Op::Carry(name)),
        };
        let mut is_written = false;
        let new = self.payload(to, |this, root| {
            is_written = this.convert(&conversion, old, root)?;
            Ok(())
        })?;
        Ok(is_written.then_some(new))
    }

    fn transcoder(&mut self, schema: &Schema, name: &str) -> Rc<Transcoder> {
        let build = || Rc::new(Transcoder::new(&schema.types, &Type::Named(name.into())));
        self.transcoders.entry((schema.version, name.into())).or_insert_with(build).clone()
    }
}

#[cold]
fn uncovered() -> MigrationError {
    MigrationError::new("no rule covers how this value's type has changed")
}
