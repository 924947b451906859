//! Finds the types that a step touches, and those from which it can reach a hook.

use std::collections::BTreeSet;

use super::{Effects, Function, Hook, HookId, HookSignature, Program};
use crate::{Action, Enum, Member, Place, Schema, Step, Type, TypeDef, Types};

impl<'a> Program<'a> {
    /// Lowers the step from `old` to `new`.
    ///
    /// The types in `rebuilt`, which has new names, get a function even if they did not change. A
    /// back end needs that where the two versions of a type are different types in its language.
    pub fn lower(
        old: &'a Schema,
        new: &'a Schema,
        step: &'a Step,
        rebuilt: &BTreeSet<&str>,
    ) -> Self {
        let mut lowering = Lowering {
            old: &old.types,
            new: &new.types,
            step,
            hooks: step.hooks(&old.types, &new.types),
            touched: BTreeSet::new(),
            hooked: BTreeSet::new(),
        };
        lowering.find_touched(rebuilt);
        lowering.find_hooked();
        let function = |name: &&'a str| {
            let (effects, body) = (lowering.effects(name), lowering.body(name));
            (*name, Function { new_name: step.new_name(name), effects, body })
        };
        let functions = lowering.touched.iter().map(function).collect();
        Self { old, new, step, functions, hooks: lowering.hooks }
    }
}

/// What the functions of one step are made from. Its sets hold names of the old version.
pub(super) struct Lowering<'a> {
    pub old: &'a Types,
    pub new: &'a Types,
    pub step: &'a Step,
    pub hooks: Vec<Hook<'a>>,
    /// The types that get a function.
    pub touched: BTreeSet<&'a str>,
    /// Those whose function [is hooked](Effects::is_hooked).
    hooked: BTreeSet<&'a str>,
}

impl<'a> Lowering<'a> {
    fn find_touched(&mut self, rebuilt: &BTreeSet<&str>) {
        let places = self.step.actions.iter().flat_map(Action::places);
        let ruled: BTreeSet<_> = places.map(|place| place.type_name.as_str()).collect();
        let changed: BTreeSet<_> = self.new.changed_since(self.old).map(|(name, _)| name).collect();
        let is_touched = |name: &&str| {
            self.step.new_name(name) != *name
                || [&ruled, &changed, rebuilt].iter().any(|names| names.contains(name))
        };
        let names = self.old.iter().map(|(name, _)| name);
        let mut touched = self.old.with_holders(names.filter(is_touched).collect());
        touched.retain(|name| self.has_successor(name));
        self.touched = touched;
    }

    fn has_successor(&self, name: &str) -> bool {
        let is_taken = self.step.new_name(name) == name
            && self.step.renamed_types.values().any(|to| to == name);
        let follows = |(old, new): (&TypeDef, &TypeDef)| {
            old.keyword() == new.keyword() || self.converter(name).is_some()
        };
        !is_taken && self.declarations(name).is_some_and(follows)
    }

    fn find_hooked(&mut self) {
        let has_own = |name: &&str| {
            self.hooks.iter().any(|hook| hook.place.type_name == *name)
                || self.rereads(name)
                || self.warns(name)
        };
        let mut found: Vec<_> = self.touched.iter().copied().filter(has_own).collect();
        while !found.is_empty() {
            self.hooked.extend(found);
            let holds_one = |name: &&str| {
                let held = self.old.get(name).into_iter().flat_map(TypeDef::held_types);
                held.chain(self.moved_types(name)).any(|ty| self.reaches_hook(ty))
            };
            found = self.touched.difference(&self.hooked).copied().filter(holds_one).collect();
        }
    }

    /// Says whether an `adapt` or a `clamp` in the type's own declaration can give a warning.
    fn warns(&self, name: &str) -> bool {
        let types = |place: &Place| match self.declarations(name)? {
            (TypeDef::Newtype(old), TypeDef::Newtype(new)) => Some((&old.ty, &new.ty)),
            _ => {
                let member = self.step.new_member(name, place.member);
                let new = self.new.field(self.step.new_name(name), member)?;
                Some((&self.old.field(name, place.member)?.ty, &new.ty))
            }
        };
        self.step.actions.iter().any(|action| match action {
            Action::Adapt(place) | Action::Clamp(place) if place.type_name == name => {
                types(place).is_some_and(|(old, new)| self.conversion(old, new).effects.is_hooked)
            }
            _ => false,
        })
    }

    /// Lists what the type's function moves, perhaps out of a struct that is gone and has no
    /// function.
    fn moved_types(&self, name: &str) -> impl Iterator<Item = &'a Type> {
        self.step.actions.iter().filter_map(move |action| match action {
            Action::Move { from, .. } if from[0].type_name == name => {
                let last = from.last()?;
                Some(&self.old.field(&last.type_name, last.member)?.ty)
            }
            _ => None,
        })
    }

    fn reaches_hook(&self, ty: &Type) -> bool {
        match ty {
            Type::Named(name) => self.hooked.contains(name.as_str()),
            Type::Ref(name) => self.old.key_of(name).is_some_and(|key| {
                self.hook(name, Member::Field(key.id)).is_some() || self.reaches_hook(&key.ty)
            }),
            _ => ty.children().any(|child| self.reaches_hook(child)),
        }
    }

    /// Gives the effects of the function of a touched type.
    pub fn effects(&self, name: &str) -> Effects {
        let is_hooked = self.hooked.contains(name);
        Effects { is_hooked, may_vanish: is_hooked && self.may_vanish(name) }
    }

    fn may_vanish(&self, name: &str) -> bool {
        match self.declarations(name) {
            _ if self.converter(name).is_some() => self.is_pruned(name),
            Some((TypeDef::Enum(_), _)) => self.hooks.iter().any(|hook| {
                hook.place.type_name == name && matches!(hook.signature, HookSignature::Variant(_))
            }),
            Some((TypeDef::Newtype(old), TypeDef::Newtype(new))) => self.vanishes(&old.ty, &new.ty),
            _ => false,
        }
    }

    /// Says whether a hook can leave nothing of a value. A ref goes with its key only if its target
    /// can go too.
    pub fn vanishes(&self, old: &Type, new: &Type) -> bool {
        match (old, new) {
            (Type::Named(name), Type::Named(_)) => self.may_vanish(name),
            (Type::Ref(old), Type::Ref(new)) if self.is_pruned(old) => {
                let keys = self.old.key_of(old).zip(self.new.key_of(new));
                keys.is_some_and(|(old, new)| self.vanishes(&old.ty, &new.ty))
            }
            _ => false,
        }
    }

    fn is_pruned(&self, name: &str) -> bool {
        self.actions(name, Member::Whole).any(|action| matches!(action, Action::Prune(_)))
    }

    /// Says whether an `@other` value of this enum may be a variant that the new version knows.
    pub fn rereads(&self, name: &str) -> bool {
        match self.declarations(name) {
            Some((TypeDef::Enum(old @ Enum { other: Some(_), .. }), TypeDef::Enum(new))) => {
                old.as_int != new.as_int
                    || new.variants.iter().any(|each| old.variant(each.id).is_none())
            }
            _ => false,
        }
    }

    /// Gives the old and the new declaration of the type with this old name.
    pub fn declarations(&self, name: &str) -> Option<(&'a TypeDef, &'a TypeDef)> {
        self.old.get(name).zip(self.new.get(self.step.new_name(name)))
    }

    pub fn hook(&self, name: &str, member: Member) -> Option<HookId> {
        self.hooks.iter().position(|hook| hook.place.is(name, member))
    }

    /// Finds the hook that converts the whole type.
    pub fn converter(&self, name: &str) -> Option<HookId> {
        let converts = |id: &HookId| {
            matches!(
                self.hooks[*id].signature,
                HookSignature::Convert { .. } | HookSignature::Prune
            )
        };
        self.hook(name, Member::Whole).filter(converts)
    }

    /// Lists the actions that name this member first.
    pub fn actions(&self, name: &str, member: Member) -> impl Iterator<Item = &'a Action> {
        self.step.actions.iter().filter(move |action| action.places()[0].is(name, member))
    }
}
