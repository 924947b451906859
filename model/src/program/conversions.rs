//! Lowers a pair of type expressions to the conversion between them.

use std::borrow::Cow;

use super::lower::Lowering;
use super::{Clamp, Conversion, Effects, Op};
use crate::{Action, Attributes, Field, Literal, Member, Range, Reshape, Type};

const HOOKED: Effects = Effects { is_hooked: true, may_vanish: false };

impl<'a> Lowering<'a> {
    pub fn conversion(&self, old: &'a Type, new: &'a Type) -> Conversion<'a> {
        self.stored(old, new, None, &Attributes::default())
    }

    /// Lowers the value of a field or a newtype, which has this default and these bounds.
    pub fn stored(
        &self,
        old: &'a Type,
        new: &'a Type,
        default: Option<&'a Literal>,
        bounds: &Attributes,
    ) -> Conversion<'a> {
        let part = |old, new| self.stored(old, new, None, bounds);
        let item = |old, new| Box::new(part(old, new));
        let required = |old, new| part(old, new).or_default(None);
        if let Some((reshape, from, to)) = Reshape::between(old, new) {
            let op = match reshape {
                Reshape::Unwrap => {
                    let default = default.filter(|_| !Reshape::is_single(from, to));
                    let inner = self.stored(from, to, default, bounds).or_default(default);
                    Op::Unwrap(Box::new(inner), default)
                }
                Reshape::Single => Op::Single(item(from, to)),
                Reshape::Lengthen => Op::Lengthen(Box::new(required(from, to)), default),
                Reshape::ToList => Op::ToList(item(from, to)),
                Reshape::ToSet => Op::ToSet(item(from, to)),
                Reshape::Narrow => Op::Narrow(range_within(new, bounds.range), bounds.quantize),
            };
            let mut conversion = Conversion { old, new, effects: Effects::default(), op };
            conversion.effects.is_hooked =
                matches!(reshape, Reshape::ToSet | Reshape::Narrow) || conversion.has_hooked_part();
            return conversion;
        }
        let op = match (old, new) {
            (Type::Option(old), Type::Option(new)) => Op::Option(item(old, new)),
            (_, Type::Option(new)) => Op::Wrap(item(old, new)),
            (Type::List(old), Type::List(new)) => Op::List(item(old, new)),
            (Type::Set(old), Type::Set(new)) => Op::Set(item(old, new)),
            (Type::Map(old_key, old), Type::Map(new_key, new)) => {
                Op::Map(Box::new([self.conversion(old_key, new_key), part(old, new)]))
            }
            (Type::Array(old, _), Type::Array(new, _)) => Op::Array(Box::new(required(old, new))),
            (Type::Tuple(old), Type::Tuple(new)) => {
                let parts = old.iter().zip(new).zip(1..);
                Op::Tuple(
                    parts
                        .map(|((old, new), id)| required(old, new).within(format!("{id}")))
                        .collect(),
                )
            }
            (Type::Named(name), Type::Named(new_name)) if self.step.new_name(name) == new_name => {
                let op =
                    if self.touched.contains(name.as_str()) { Op::Carry(name) } else { Op::Keep };
                return Conversion { old, new, effects: self.effects(name), op };
            }
            // A ref's key goes the way of the key that it names.
            (Type::Ref(name), Type::Ref(new_name)) => {
                match self.old.key_of(name).zip(self.new.key_of(new_name)) {
                    Some((from, to)) if self.vanishes(old, new) => {
                        let key = self.conversion(&from.ty, &to.ty);
                        return Conversion {
                            old,
                            new,
                            effects: key.effects,
                            op: Op::Ref(key.into()),
                        };
                    }
                    Some((old, new)) if self.touched.contains(name.as_str()) => {
                        Op::Ref(Box::new(self.kept_field(name, Member::Field(old.id), old, new)))
                    }
                    _ => Op::Keep,
                }
            }
            _ if old == new => Op::Keep,
            (Type::Int(_), Type::Int(_)) | (Type::F32, Type::F64) => Op::Widen,
            _ => Op::Uncovered,
        };
        Conversion::of_parts(old, new, op)
    }

    /// Lowers a field that both versions have.
    pub fn kept_field(
        &self,
        owner: &str,
        member: Member,
        old: &'a Field,
        new: &'a Field,
    ) -> Conversion<'a> {
        if let Some(hook) = self.hook(owner, member) {
            return Conversion { old: &old.ty, new: &new.ty, effects: HOOKED, op: Op::Hook(hook) };
        }
        let default = new.default.as_ref();
        let conversion =
            self.stored(&old.ty, &new.ty, default, &new.attributes).or_default(default);
        let clamp = self.clamp_rule(owner, member, &new.ty, &new.attributes);
        self.bounded(conversion, clamp, &new.attributes)
    }

    /// Lowers the `clamp` rule of a field or a newtype, if it has one.
    pub fn clamp_rule(
        &self,
        owner: &str,
        member: Member,
        ty: &'a Type,
        bounds: &Attributes,
    ) -> Option<Clamp<'a>> {
        let has_rule = self.actions(owner, member).any(|action| matches!(action, Action::Clamp(_)));
        has_rule.then(|| self.clamp(ty, bounds, bounds.max_len))
    }

    /// Adds the clamp of a rule. A widened float needs one too, since the nearest `f32` to the end
    /// of a range may lie just outside it as an `f64`.
    pub fn bounded(
        &self,
        conversion: Conversion<'a>,
        rule: Option<Clamp<'a>>,
        bounds: &Attributes,
    ) -> Conversion<'a> {
        let Conversion { old, new, effects, .. } = conversion;
        let may_round_out = |_: &Range| {
            (self.old.range_target(old), self.new.range_target(new)) == (&Type::F32, &Type::F64)
        };
        let rounding = || bounds.range.filter(may_round_out).map(|_| self.clamp(new, bounds, None));
        match rule.or_else(rounding) {
            Some(clamp) => {
                Conversion { old, new, effects, op: Op::Clamp(Box::new(conversion), clamp) }
            }
            None => conversion,
        }
    }

    fn clamp(&self, ty: &'a Type, bounds: &Attributes, max_len: Option<u64>) -> Clamp<'a> {
        // The steps of a float are those of the innermost declaration.
        let (mut inner, mut steps) = (ty, bounds.quantize);
        while let Some((wrapped, attributes)) =
            self.new.wrapped(inner.leaf()).filter(|_| bounds.range.is_some())
        {
            (inner, steps) = (wrapped, attributes.quantize);
        }
        Clamp { ty, range: bounds.range.map(|range| (range, steps)), max_len }
    }
}

/// Gives the range of a narrowed number. An integer's always has the ends of its type.
fn range_within(ty: &Type, declared: Option<Range>) -> Option<Range> {
    let Type::Int(int) = ty else { return declared };
    let (min, max) = (int.lowest(), int.highest());
    Some(match declared {
        Some(Range::Int { min: low, max: high }) => {
            Range::Int { min: min.max(low), max: max.min(high) }
        }
        _ => Range::Int { min, max },
    })
}

impl<'a> Conversion<'a> {
    /// Says whether the new value is the old one.
    pub fn keeps(&self) -> bool {
        matches!(self.op, Op::Keep)
    }

    /// Lists the conversions directly inside this one.
    pub fn parts(&self) -> &[Self] {
        match &self.op {
            Op::Keep | Op::Widen | Op::Narrow(..) | Op::Carry(_) | Op::Hook(_) | Op::Uncovered => {
                &[]
            }
            Op::Map(parts) => &parts[..],
            Op::Tuple(parts) => parts,
            Op::Wrap(part)
            | Op::Option(part)
            | Op::Unwrap(part, _)
            | Op::Single(part)
            | Op::ToList(part)
            | Op::ToSet(part)
            | Op::Lengthen(part, _)
            | Op::List(part)
            | Op::Set(part)
            | Op::Array(part)
            | Op::Ref(part)
            | Op::OrDefault(part, _)
            | Op::Clamp(part, _)
            | Op::Within(part, _) => std::slice::from_ref(part),
        }
    }

    fn has_hooked_part(&self) -> bool {
        self.parts().iter().any(|part| part.effects.is_hooked)
    }

    /// A container is hooked if one of its parts is, and stays as it is if they all do.
    fn of_parts(old: &'a Type, new: &'a Type, op: Op<'a>) -> Self {
        let mut conversion = Self { old, new, effects: Effects::default(), op };
        conversion.effects.is_hooked = conversion.has_hooked_part();
        let changes_type =
            matches!(conversion.op, Op::Widen | Op::Wrap(_) | Op::Ref(_) | Op::Uncovered);
        if !changes_type && conversion.parts().iter().all(Self::keeps) {
            conversion.op = Op::Keep;
        }
        conversion
    }

    /// Makes it fit for a place that must have a value.
    pub(super) fn or_default(self, default: Option<&'a Literal>) -> Self {
        if !self.effects.may_vanish {
            return self;
        }
        Self {
            old: self.old,
            new: self.new,
            effects: HOOKED,
            op: Op::OrDefault(Box::new(self), default),
        }
    }

    /// Puts `name` on the path, if anything inside can ask for the path.
    pub(super) fn within(self, name: impl Into<Cow<'a, str>>) -> Self {
        let Self { old, new, effects, .. } = self;
        if !effects.is_hooked {
            return self;
        }
        Self { old, new, effects, op: Op::Within(Box::new(self), name.into()) }
    }
}
