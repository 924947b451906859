//! Runs the function of a named type.

use savewright_model::program::{
    Arm, Becomes, Clamp, FieldSource, FlagRule, FunctionBody, HookId, HookSignature, MoveOp,
    RecordOps,
};
use savewright_model::{Literal, Type, Types};

use super::write::{Destination, Output, wrong_type};
use super::{AnyValue, Interpreter, uncovered};
use crate::payload::migrate::carry::{self, Result};
use crate::payload::path::Segment;
use crate::payload::transcoder::{NodeKind, RawValue, take_field};
use crate::{Limits, Unknown};

impl Interpreter<'_> {
    /// Writes the new value, and says whether there is one.
    pub(super) fn function(
        &mut self,
        name: &str,
        old: RawValue<'_>,
        to: Destination<'_>,
    ) -> Result<bool> {
        let (start, function) = (self.out.len(), &self.program.functions[name]);
        match &function.body {
            FunctionBody::Newtype(inner) => return self.convert(inner, old, to),
            FunctionBody::Struct(record) => {
                self.delimited(to, |this| this.record(record, old, to))?;
                self.adjust(record.adjust, old, start, to)?;
            }
            FunctionBody::Enum(arms, adjust) => {
                if !self.arm(arms, function.new_name, old, to)? {
                    return Ok(false);
                }
                self.adjust(*adjust, old, start, to)?;
            }
            FunctionBody::Flags { kept, removed, adjust } => {
                self.flags(*kept, removed, old, to)?;
                self.adjust(*adjust, old, start, to)?;
            }
            FunctionBody::Convert(hook, bounds) => {
                return self.by_hook(
                    *hook,
                    bounds.as_slice(),
                    function.effects.may_vanish,
                    old,
                    to,
                );
            }
        }
        Ok(true)
    }

    /// Does the same for a type that one hook converts. Like each rare case it has a function of its
    /// own, which keeps its variables off the stack of a deep value in an unoptimised build.
    fn by_hook(
        &mut self,
        hook: HookId,
        bounds: &[Clamp<'_>],
        may_vanish: bool,
        old: RawValue<'_>,
        to: Destination<'_>,
    ) -> Result<bool> {
        let mut new = self.call(hook, vec![self.read(old)?])?;
        if may_vanish {
            let AnyValue::Option(kept) = new else { return Err(wrong_type()) };
            let Some(kept) = kept else { return Ok(false) };
            new = *kept;
        }
        bounds.iter().for_each(|bounds| new.clamp_to(bounds));
        self.put(&new, to).map(|()| true)
    }

    fn put_literal(
        &mut self,
        ty: &Type,
        literal: Option<&Literal>,
        to: Destination<'_>,
    ) -> Result<()> {
        self.put(&AnyValue::of_literal(&self.program.new.types, ty, literal), to)
    }

    pub(super) fn call(&mut self, hook: HookId, arguments: Vec<AnyValue>) -> Result<AnyValue> {
        (self.hooks)(self, &self.program.hooks[hook], arguments)
    }

    /// Lets a hook adjust the value that was written from `start` on. `old` has the removed fields.
    fn adjust(
        &mut self,
        hook: Option<HookId>,
        old: RawValue<'_>,
        start: usize,
        to: Destination<'_>,
    ) -> Result<()> {
        let hook = hook.map(|hook| (hook, &self.program.hooks[hook].signature));
        let Some((hook, HookSignature::Adjust(removed))) = hook else { return Ok(()) };
        let removed = removed.iter().map(|removed| self.read(field(old, removed.id)?));
        let mut arguments = removed.collect::<Result<Vec<_>>>()?;
        arguments.push(self.take_back(start, to)?);
        let new = self.call(hook, arguments)?;
        self.put(&new, to)
    }

    /// Writes the fields of a struct or of a variant.
    fn record(
        &mut self,
        record: &RecordOps<'_>,
        old: RawValue<'_>,
        message: Destination<'_>,
    ) -> Result<()> {
        let (start, mut rest) = (self.out.len(), old.fields());
        for ((new, source), spec) in record.fields.iter().zip(message.kind().fields()) {
            if let FieldSource::Old(was, conversion) = source
                && conversion.keeps()
                && was == new
                && is_built_in(&new.ty)
            {
                let old = rest.find(|old| old.id == new.id).ok_or_else(uncovered)?;
                self.out.extend_from_slice(old.records);
                continue;
            }
            self.field(message, spec, |this, to| match source {
                FieldSource::Old(was, conversion) if was.id != new.id => {
                    this.convert(conversion, field(old, was.id)?, to).map(drop)
                }
                FieldSource::Old(_, conversion) => {
                    let old = rest.find(|old| old.id == new.id).ok_or_else(uncovered)?;
                    this.convert(conversion, old.value, to).map(drop)
                }
                FieldSource::Default => this.put_literal(&new.ty, new.default.as_ref(), to),
                FieldSource::Fill(literal) => this.put_literal(&new.ty, Some(literal), to),
            })?;
        }
        record.moves.iter().try_for_each(|rule| self.move_value(rule, old, start, message))
    }

    /// Moves a value into the record whose fields were written from `start` on.
    fn move_value(
        &mut self,
        rule: &MoveOp<'_>,
        old: RawValue<'_>,
        start: usize,
        message: Destination<'_>,
    ) -> Result<()> {
        let old = rule.from.iter().try_fold(old, |outer, (_, inner)| field(outer, inner.id))?;
        let home = rule.to.iter().try_fold(message, |outer, (_, inner)| {
            let outer =
                if let NodeKind::Option(item) = outer.kind() { outer.part(*item) } else { outer };
            outer
                .kind()
                .fields()
                .iter()
                .find(|spec| spec.id == inner.id)
                .map(|spec| outer.field(spec))
        });
        let (home, end) = (home.ok_or_else(uncovered)?, self.out.len());
        self.convert(&rule.conversion, old, home)?;
        let moved = self.take_back(end, home)?;

        // Only the field that leads to the new home is decoded.
        let (specs, mut rest) = (message.kind().fields().iter(), &self.out[start..]);
        let mut places =
            specs.map(|spec| (spec, end - rest.len(), take_field(&mut rest, spec.id).len()));
        let (spec, at, len) =
            places.find(|(spec, ..)| spec.id == rule.to[0].1.id).ok_or_else(uncovered)?;
        let later_fields = self.out.split_off(at + len);
        let mut new = self.take_back(at, message.field(spec))?;
        *home_in(&mut new, rule, &self.program.new.types).ok_or_else(uncovered)? = moved;
        self.field(message, spec, |this, to| this.put(&new, to))?;
        self.out.extend_from_slice(&later_fields);
        Ok(())
    }

    /// Writes what the old value's variant becomes, and says whether that is anything.
    fn arm(
        &mut self,
        arms: &[Arm<'_>],
        new_name: &str,
        old: RawValue<'_>,
        to: Destination<'_>,
    ) -> Result<bool> {
        let (variants, id, bytes) = old.variant().ok_or_else(uncovered)?;
        // The arms are in ID order, and the one for `@other` is the last.
        let index = variants.all.binary_search_by_key(&id, |variant| variant.id);
        let index = index.unwrap_or(variants.all.len());
        let body = variants.all.get(index).map_or(old, |variant| old.child(variant.body, bytes));
        let new = match &arms.get(index).ok_or_else(uncovered)?.becomes {
            Becomes::Kept { new, record, is_on_path } => {
                let start = self.out.len();
                let write = |this: &mut Self| {
                    this.variant(to, new.id, |this, message| this.record(record, body, message))?;
                    this.adjust(record.adjust, body, start, to).map(|()| true)
                };
                return if *is_on_path {
                    self.within(Segment::name(&new.name), write)
                } else {
                    write(self)
                };
            }
            Becomes::Other => AnyValue::Unknown(Unknown::new(id, bytes)),
            Becomes::Reread => self.reread(new_name, id, bytes)?,
            Becomes::Replaced(id) => AnyValue::Variant(*id, Vec::new()),
            Becomes::Hook(hook) => {
                let arguments = match variants.get(id) {
                    Some(_) => {
                        body.fields().map(|field| self.read(field.value)).collect::<Result<_>>()?
                    }
                    None => vec![AnyValue::Int(id.into()), AnyValue::Bytes(bytes.to_vec())],
                };
                match self.call(*hook, arguments)? {
                    AnyValue::Option(Some(new)) => *new,
                    AnyValue::Option(None) => return Ok(false),
                    _ => return Err(wrong_type()),
                }
            }
            Becomes::Uncovered => return Err(uncovered()),
        };
        self.put(&new, to).map(|()| true)
    }

    /// Reads an unknown variant as the new version's enum would.
    fn reread(&mut self, name: &str, id: i32, data: &[u8]) -> Result<AnyValue> {
        let transcoder = self.transcoder(self.program.new, name);
        let read = |this: &mut Self, data| -> Result<_> {
            let unknown = AnyValue::Unknown(Unknown::new(id, data));
            let payload = this.payload(&transcoder, |this, root| this.put(&unknown, root))?;
            Ok(transcoder.canonical(&payload, &Limits::default(), None))
        };
        let mut payload = read(self, data)?;
        if let Err(error) = payload {
            carry::warn_of_reset(&mut self.context, id, &error);
            payload = read(self, &[])?;
        }
        match payload {
            Ok(payload) => self.read(transcoder.value(&payload)),
            Err(_) => {
                Ok(AnyValue::of_literal(&self.program.new.types, &Type::Named(name.into()), None))
            }
        }
    }

    fn flags(
        &mut self,
        kept: u64,
        removed: &[(u32, FlagRule)],
        old: RawValue<'_>,
        to: Destination<'_>,
    ) -> Result<()> {
        let AnyValue::Int(old) = self.read(old)? else { return Err(uncovered()) };
        let mut new = old & i128::from(kept);
        for (_, rule) in removed.iter().filter(|(id, _)| old >> id & 1 == 1) {
            new = match *rule {
                FlagRule::Replace(id) => new | 1 << id,
                FlagRule::Hook(hook) => match self.call(hook, vec![AnyValue::Int(new)])? {
                    AnyValue::Int(adjusted) => adjusted,
                    _ => return Err(wrong_type()),
                },
            };
        }
        self.put(&AnyValue::Int(new), to)
    }
}

/// Says whether a type has no named type in it, whose `@wire` could change while its values stay.
fn is_built_in(ty: &Type) -> bool {
    match ty {
        Type::Named(_) | Type::Ref(_) => false,
        Type::Option(item) | Type::List(item) | Type::Set(item) | Type::Array(item, _) => {
            is_built_in(item)
        }
        Type::Map(key, item) => is_built_in(key) && is_built_in(item),
        Type::Tuple(parts) => parts.iter().all(is_built_in),
        _ => true,
    }
}

fn field(record: RawValue<'_>, id: u32) -> Result<RawValue<'_>> {
    record.field(id).ok_or_else(uncovered)
}

/// Finds a move's new home, starting from the value of the first field on the way.
fn home_in<'d>(
    first: &'d mut AnyValue,
    rule: &MoveOp<'_>,
    types: &Types,
) -> Option<&'d mut AnyValue> {
    rule.to.iter().zip(&rule.to[1..]).try_fold(first, |outer, ((_, holder), (_, inner))| {
        match (outer, &holder.ty) {
            (AnyValue::Option(record), Type::Option(ty)) => record
                .get_or_insert_with(|| Box::new(AnyValue::of_literal(types, ty, None)))
                .field_mut(inner.id),
            (record, _) => record.field_mut(inner.id),
        }
    })
}
