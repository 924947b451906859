//! Lowers each kind of declaration to the body of its function.

use super::lower::Lowering;
use super::{Arm, Becomes, FieldSource, FlagRule, FunctionBody, HookSignature, MoveOp, RecordOps};
use crate::{Action, Enum, Field, Flag, Member, Place, TypeDef, Types, Variant};

impl<'a> Lowering<'a> {
    pub fn body(&self, name: &str) -> FunctionBody<'a> {
        let adjust = self.hook(name, Member::Whole);
        match (self.converter(name), self.declarations(name)) {
            // The hook makes the whole new value, so a `clamp` beside it comes second.
            (Some(hook), Some((_, TypeDef::Newtype(new)))) => FunctionBody::Convert(
                hook,
                self.clamp_rule(name, Member::Whole, &new.ty, &new.attributes),
            ),
            (Some(hook), _) => FunctionBody::Convert(hook, None),
            (_, Some((TypeDef::Struct(old), TypeDef::Struct(new)))) => {
                FunctionBody::Struct(self.record(name, [None; 2], old, new))
            }
            (_, Some((TypeDef::Enum(old), TypeDef::Enum(new)))) => {
                let variants = old.variants.iter().map(Some).chain(old.other.iter().map(|_| None));
                let arms = variants.map(|old| Arm { old, becomes: self.variant(name, old, new) });
                FunctionBody::Enum(arms.collect(), adjust)
            }
            (_, Some((TypeDef::Flags(old), TypeDef::Flags(new)))) => {
                let (kept, removed) = self.flags(name, old, new);
                FunctionBody::Flags { kept, removed, adjust }
            }
            (_, Some((TypeDef::Newtype(old), TypeDef::Newtype(new)))) => {
                let clamp = self.clamp_rule(name, Member::Whole, &new.ty, &new.attributes);
                FunctionBody::Newtype(self.bounded(
                    self.stored(&old.ty, &new.ty, None, &new.attributes),
                    clamp,
                    &new.attributes,
                ))
            }
            _ => unreachable!("a touched type has a successor of its own kind, or a hook"),
        }
    }

    fn record(
        &self,
        name: &str,
        [variant, new_variant]: [Option<i32>; 2],
        old: &'a [Field],
        new: &'a [Field],
    ) -> RecordOps<'a> {
        let source = |new: &'a Field| {
            let member = Member::field(new_variant, new.id);
            if let Some(member) = self.step.old_member(name, member)
                && let Some(old) = self.old.field(name, member)
            {
                return FieldSource::Old(
                    old,
                    self.kept_field(name, member, old, new).within(&*new.name),
                );
            }
            let fill =
                self.actions(self.step.new_name(name), member).find_map(|action| match action {
                    Action::Fill(_, literal) => Some(FieldSource::Fill(literal)),
                    _ => None,
                });
            fill.unwrap_or(FieldSource::Default)
        };
        let owner = variant.map_or(Member::Whole, Member::Variant);
        RecordOps {
            old,
            fields: new.iter().map(|field| (field, source(field))).collect(),
            moves: self.moves(name, owner),
            adjust: self.hook(name, owner),
        }
    }

    /// Lowers each `move` that starts from this struct or variant.
    fn moves(&self, name: &str, owner: Member) -> Vec<MoveOp<'a>> {
        let rules = self.step.actions.iter().filter_map(|action| match action {
            Action::Move { from, to } if from[0].owner().is(name, owner) => Some((from, to)),
            _ => None,
        });
        let mut rules = Vec::from_iter(rules);
        // The order of rules means nothing, and hooks below the values run in the order of IDs.
        rules.sort();
        let lower = |(from, to): (&'a Vec<Place>, &'a Vec<Place>)| {
            let (from, to) = (with_fields(self.old, from), with_fields(self.new, to));
            let (old, new) = (from[from.len() - 1].1, to[to.len() - 1].1);
            let conversion = self.conversion(&old.ty, &new.ty).or_default(new.default.as_ref());
            let conversion = self.bounded(conversion, None, &new.attributes).within(&*new.name);
            MoveOp { from, to, conversion }
        };
        rules.into_iter().map(lower).collect()
    }

    /// Decides what a variant becomes. `old` is `None` for the `@other` variant.
    fn variant(&self, name: &str, old: Option<&'a Variant>, new: &'a Enum) -> Becomes<'a> {
        let member = old.map_or(Member::Other, |old| Member::Variant(old.id));
        let hook = self.hook(name, member);
        let hook = hook.filter(|id| matches!(self.hooks[*id].signature, HookSignature::Variant(_)));
        let kept = match self.step.new_member(name, member) {
            Member::Variant(id) => new.variant(id),
            _ => None,
        };
        match (hook, self.replacement(name, member), old) {
            (Some(hook), ..) => Becomes::Hook(hook),
            (_, Some(Member::Variant(id)), _) => Becomes::Replaced(id),
            (.., Some(old)) => kept.map_or(Becomes::Uncovered, |new| {
                let has_fields = !(old.fields.is_empty() && new.fields.is_empty());
                let record =
                    self.record(name, [Some(old.id), Some(new.id)], &old.fields, &new.fields);
                Becomes::Kept {
                    new,
                    record,
                    is_on_path: has_fields && self.effects(name).is_hooked,
                }
            }),
            _ if new.other.is_none() => Becomes::Uncovered,
            _ if self.rereads(name) => Becomes::Reread,
            _ => Becomes::Other,
        }
    }

    /// Gives the bits that carry over, and the rules of the other flags.
    fn flags(&self, name: &str, old: &[Flag], new: &[Flag]) -> (u64, Vec<(u32, FlagRule)>) {
        let (mut kept, mut removed) = (0, Vec::new());
        for flag in old {
            let member = Member::Flag(flag.id);
            let is_dropped =
                self.actions(name, member).any(|action| matches!(action, Action::Drop(_)));
            match (self.hook(name, member), self.replacement(name, member)) {
                (Some(hook), _) => removed.push((flag.id, FlagRule::Hook(hook))),
                (_, Some(Member::Flag(id))) => removed.push((flag.id, FlagRule::Replace(id))),
                _ => match self.step.new_member(name, member) {
                    Member::Flag(id) if is_dropped || new.iter().all(|new| new.id != id) => {}
                    Member::Flag(id) if id != flag.id => {
                        removed.push((flag.id, FlagRule::Replace(id)));
                    }
                    _ => kept |= 1 << flag.id,
                },
            }
        }
        (kept, removed)
    }

    /// Finds the member that a `replace` rule puts in the place of this one.
    fn replacement(&self, name: &str, member: Member) -> Option<Member> {
        self.actions(name, member).find_map(|action| match action {
            Action::Replace { to, .. } => Some(to.member),
            _ => None,
        })
    }
}

fn with_fields<'a>(types: &'a Types, places: &'a [Place]) -> Vec<(&'a Place, &'a Field)> {
    let field = |place: &Place| types.field(&place.type_name, place.member);
    places
        .iter()
        .map(|place| (place, field(place).expect("a resolved `move` names fields")))
        .collect()
}
