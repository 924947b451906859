//! Runs the conversion of one value, through any depth of collections.

use std::collections::BTreeSet;

use savewright_model::program::{Conversion, Op};

use super::write::{Destination, Output};
use super::{AnyValue, Interpreter, uncovered};
use crate::Context;
use crate::payload::migrate::carry::{self, Result};
use crate::payload::migrate::clamp;
use crate::payload::path::Segment;
use crate::payload::transcoder::{NodeKind, RawValue, Sequence, Style};

impl Interpreter<'_> {
    /// Writes the new value, and says whether there is one. If it vanishes, nothing is written.
    pub(super) fn convert(
        &mut self,
        conversion: &Conversion<'_>,
        old: RawValue<'_>,
        to: Destination<'_>,
    ) -> Result<bool> {
        if let Some(spec) = to.kind().wrapped() {
            let start = self.out.len();
            let is_written = self.delimited(to, |this| {
                this.field(to, spec, |this, to| this.convert(conversion, old, to))
            })?;
            if !is_written {
                self.out.truncate(start);
            }
            return Ok(is_written);
        }
        let old = old.unwrapped().unwrap_or(old);
        match &conversion.op {
            Op::Carry(name) => self.function(name, old, to),
            Op::Ref(key) => self.convert(key, old, to),
            Op::Within(inner, name) => {
                self.within(Segment::name(name), |this| this.convert(inner, old, to))
            }
            Op::Hook(_) | Op::OrDefault(..) | Op::Clamp(..) | Op::Narrow(..) | Op::Uncovered => {
                self.edit(conversion, old, to).map(|()| true)
            }
            Op::Unwrap(..) | Op::Single(_) | Op::ToList(_) | Op::ToSet(_) | Op::Lengthen(..) => {
                self.reshape(conversion, old, to).map(|()| true)
            }
            _ => self.parts(conversion, old, to).map(|()| true),
        }
    }

    /// Runs an operation whose result is a decoded value.
    fn edit(
        &mut self,
        conversion: &Conversion<'_>,
        old: RawValue<'_>,
        to: Destination<'_>,
    ) -> Result<()> {
        let start = self.out.len();
        let new = match &conversion.op {
            Op::Hook(hook) => self.call(*hook, vec![self.read(old)?])?,
            Op::OrDefault(inner, default) => {
                if self.convert(inner, old, to)? {
                    return Ok(());
                }
                let types = &self.program.new.types;
                carry::or_default(None, self.program.noun(inner), &mut self.context, || {
                    AnyValue::of_literal(types, conversion.new, *default)
                })
            }
            Op::Clamp(inner, bounds) => {
                self.convert(inner, old, to)?;
                let mut new = self.take_back(start, to)?;
                new.clamp_to(bounds);
                new
            }
            Op::Narrow(range, steps) => match (self.read(old)?, *range) {
                (AnyValue::Int(old), Some(range)) => {
                    AnyValue::Int(clamp::to_integer(old, range, &mut self.context))
                }
                (AnyValue::F64(bits), range) => {
                    let old = f64::from_bits(bits);
                    AnyValue::F32(
                        clamp::to_f32(old, range, steps.as_ref(), &mut self.context).to_bits(),
                    )
                }
                _ => return Err(uncovered()),
            },
            _ => return Err(uncovered()),
        };
        self.put(&new, to)
    }

    /// Runs an operation of `adapt`.
    fn reshape(
        &mut self,
        conversion: &Conversion<'_>,
        old: RawValue<'_>,
        to: Destination<'_>,
    ) -> Result<()> {
        let types = &self.program.new.types;
        let default = |literal| AnyValue::of_literal(types, conversion.new, literal);
        match (&conversion.op, &old.node.kind, to.kind()) {
            (Op::Unwrap(_, literal), ..) if old.bytes.is_empty() => {
                self.put(&default(*literal), to)
            }
            (Op::Unwrap(inner, _), NodeKind::Option(from), _) => {
                self.convert(inner, old.content(*from), to).map(drop)
            }
            (Op::Single(inner), _, NodeKind::Sequence(list)) => self
                .elements(to.part(list.item), |this, to| this.optional(inner, old, to).map(drop)),
            (Op::ToList(inner), NodeKind::Sequence(from), NodeKind::Sequence(list)) => {
                self.sequence(inner, old, from, true, to.part(list.item))
            }
            (Op::ToSet(inner), NodeKind::Sequence(from), NodeKind::Sequence(set)) => {
                let mut new = BTreeSet::new();
                self.each_new(inner, old.items(from.item), to.part(set.item), |item, context| {
                    carry::add_to_set(&mut new, item, context);
                })?;
                self.put(&AnyValue::Set(new), to)
            }
            (Op::Lengthen(inner, literal), NodeKind::Sequence(from), NodeKind::Sequence(array)) => {
                let AnyValue::List(mut new) = default(*literal) else { return Err(uncovered()) };
                let mut places = new.iter_mut();
                self.each_new(inner, old.items(from.item), to.part(array.item), |item, _| {
                    places.next().into_iter().zip(item).for_each(|(place, item)| *place = item);
                })?;
                self.put(&AnyValue::List(new), to)
            }
            _ => Err(uncovered()),
        }
    }

    /// Converts each element and hands it over decoded, or none if it vanishes. Nothing is written.
    fn each_new<'v>(
        &mut self,
        conversion: &Conversion<'_>,
        items: impl Iterator<Item = RawValue<'v>>,
        to: Destination<'_>,
        mut take: impl FnMut(Option<AnyValue>, &mut Context),
    ) -> Result<()> {
        items.enumerate().try_for_each(|(index, old)| {
            self.within(Segment::Index(index), |this| {
                let start = this.out.len();
                let new = this.optional(conversion, old, to)?.then(|| this.take_back(start, to));
                take(new.transpose()?, &mut this.context);
                Ok(())
            })
        })
    }

    /// Converts a value part by part. A value that is kept comes here too, since its `@wire` may
    /// change.
    fn parts(
        &mut self,
        conversion: &Conversion<'_>,
        old: RawValue<'_>,
        to: Destination<'_>,
    ) -> Result<()> {
        let part = |index| conversion.parts().get(index).unwrap_or(conversion);
        let is_hooked = conversion.effects.is_hooked;
        match (&old.node.kind, to.kind()) {
            (_, NodeKind::Option(item)) if matches!(conversion.op, Op::Wrap(_)) => {
                self.optional(part(0), old, to.part(*item)).map(drop)
            }
            (NodeKind::Option(_), _) if old.bytes.is_empty() => Ok(()),
            (NodeKind::Option(from), NodeKind::Option(item)) => {
                self.optional(part(0), old.content(*from), to.part(*item)).map(drop)
            }
            (NodeKind::Sequence(from), NodeKind::Sequence(list)) => {
                let start = self.out.len();
                self.sequence(part(0), old, from, is_hooked, to.part(list.item))?;
                if list.is_set && is_hooked {
                    self.sort_elements(start);
                }
                Ok(())
            }
            _ => self.other_parts(conversion, old, to),
        }
    }

    /// Does the same for what is no option and no sequence. It stands apart to keep its variables off
    /// the stack of a deep value in an unoptimised build.
    fn other_parts(
        &mut self,
        conversion: &Conversion<'_>,
        old: RawValue<'_>,
        to: Destination<'_>,
    ) -> Result<()> {
        let part = |index| conversion.parts().get(index).unwrap_or(conversion);
        match (&old.node.kind, to.kind()) {
            (NodeKind::Map(from), NodeKind::Map(map)) if conversion.effects.is_hooked => {
                self.hooked_map([part(0), part(1)], &mut old.entries(from), to.part(map.entry))
            }
            (NodeKind::Map(from), NodeKind::Map(map)) => {
                old.entries(from).try_for_each(|(key, item)| {
                    self.tuple(conversion, &mut [key, item].into_iter(), to.part(map.entry))
                })
            }
            (NodeKind::Message(_), NodeKind::Message(tuple)) if tuple.style == Style::Tuple => {
                self.tuple(conversion, &mut old.fields().map(|field| field.value), to)
            }
            (NodeKind::Number(_), _) => self.put(&self.read(old)?, to),
            _ => self.put_bytes(old.bytes, to),
        }
    }

    /// Converts a value for a place that can do without it.
    fn optional(
        &mut self,
        conversion: &Conversion<'_>,
        old: RawValue<'_>,
        to: Destination<'_>,
    ) -> Result<bool> {
        let new = self.convert(conversion, old, to)?.then_some(());
        Ok(carry::or_removed(new, self.program.noun(conversion), &mut self.context).is_some())
    }

    /// Converts the elements of `old`. With `shows_order`, those of a set go in their values' order.
    fn sequence(
        &mut self,
        conversion: &Conversion<'_>,
        old: RawValue<'_>,
        from: &Sequence,
        shows_order: bool,
        item: Destination<'_>,
    ) -> Result<()> {
        let items: &mut dyn Iterator<Item = _> = match from.is_set && shows_order {
            true => {
                &mut self.sorted(old.items(from.item), |item| *item)?.into_iter().map(|own| own.1)
            }
            false => &mut old.items(from.item),
        };
        self.elements(item, |this, to| {
            for (index, old) in items.enumerate() {
                this.within(Segment::Index(index), |this| this.optional(conversion, old, to))?;
            }
            Ok(())
        })
    }

    /// Converts the parts of a tuple, or of a map's entry that has no hook below it.
    fn tuple(
        &mut self,
        conversion: &Conversion<'_>,
        parts: &mut dyn Iterator<Item = RawValue<'_>>,
        message: Destination<'_>,
    ) -> Result<()> {
        self.delimited(message, |this| {
            for (index, (old, spec)) in parts.zip(message.kind().fields()).enumerate() {
                let part = conversion.parts().get(index).unwrap_or(conversion);
                this.field(message, spec, |this, to| this.convert(part, old, to))?;
            }
            Ok(())
        })
    }

    fn hooked_map(
        &mut self,
        [keys, items]: [&Conversion<'_>; 2],
        entries: &mut dyn Iterator<Item = (RawValue<'_>, RawValue<'_>)>,
        entry: Destination<'_>,
    ) -> Result<()> {
        let (program, mut taken) = (self.program, BTreeSet::new());
        let [key_spec, item_spec] = entry.kind().fields() else { return Err(uncovered()) };
        for (old_key, (key, item)) in self.sorted(entries, |(key, _)| *key)? {
            let convert = |this: &mut Self| {
                let start = this.out.len();
                if !this.field(entry, key_spec, |this, to| this.optional(keys, key, to))? {
                    return Ok(false);
                }
                let new_key = this.written(start, entry.field(key_spec))?;
                let has_item =
                    this.field(entry, item_spec, |this, to| this.optional(items, item, to))?;
                match has_item.then(|| taken.replace(new_key)).flatten() {
                    Some(key) => Err(carry::repeated_key(&key.debug(&program.new.types, keys.new))),
                    None => Ok(has_item),
                }
            };
            let segment =
                Segment::Key(format!("{:?}", old_key.debug(&program.old.types, keys.old)));
            let start = self.out.len();
            if !self.within(segment, |this| this.delimited(entry, convert))? {
                self.out.truncate(start);
            }
        }
        Ok(())
    }

    /// Puts the parts of a set or a map in the order of their values, which a payload does not always
    /// have. Hooks can tell.
    fn sorted<'v, T>(
        &self,
        parts: impl Iterator<Item = T>,
        key: fn(&T) -> RawValue<'v>,
    ) -> Result<Vec<(AnyValue, T)>> {
        let mut parts =
            parts.map(|part| Ok((self.read(key(&part))?, part))).collect::<Result<Vec<_>>>()?;
        parts.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(parts)
    }

    /// On an error the path stays where it was, for the caller of the step to read.
    pub(super) fn within<T>(
        &mut self,
        segment: Segment,
        run: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.context.path.push(segment);
        let result = run(self)?;
        self.context.path.pop();
        Ok(result)
    }
}
