//! What golden saves must show between them, and how much of it they have shown.

use std::collections::{BTreeMap, BTreeSet};
use std::ptr;

use savewright_model::{Field, Schema, Type, TypeDef, Types};

use super::scalar::Rules;

/// Which value a tour asks for. Where there is a bound, `Low` and `High` reach it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Aim {
    Usual,
    Low,
    High,
}

impl Aim {
    pub const ALL: [Self; 3] = [Self::Usual, Self::Low, Self::High];
}

/// One thing to show of a declaration. Addresses only tell places apart: no sample depends on
/// their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Goal {
    /// A value at one place in a field's type. One newtype can be both a map's key and its value,
    /// of which only the value is under the field's range, so the count of `ranges` tells them apart.
    Value {
        field: *const Field,
        place: *const Type,
        ranges: usize,
        aim: Aim,
    },
    Variant(i32),
    UnknownVariant,
}

impl Goal {
    pub fn value(field: &Field, place: &Type, rules: &Rules, aim: Aim) -> Self {
        Self::Value { field, place, ranges: rules.ranges.len(), aim }
    }
}

pub(super) struct Tour<'a> {
    types: &'a Types,
    open: BTreeMap<&'a str, BTreeSet<Goal>>,
    met: Vec<(&'a str, Goal)>,
}

impl<'a> Tour<'a> {
    pub fn of(schema: &'a Schema) -> Self {
        let mut tour = Self { types: &schema.types, open: BTreeMap::new(), met: Vec::new() };
        let held = schema.types.held_by(schema.sections().iter().map(|field| &field.ty).collect());
        for (name, def) in schema.types.iter() {
            if name == schema.root || held.contains(name) {
                tour.open.insert(name, tour.goals_of(def));
            }
        }
        tour
    }

    fn goals_of(&self, def: &'a TypeDef) -> BTreeSet<Goal> {
        let mut goals = BTreeSet::new();
        if let TypeDef::Enum(def) = def {
            goals.extend(def.variants.iter().map(|variant| Goal::Variant(variant.id)));
            goals.extend(def.other.as_ref().map(|_| Goal::UnknownVariant));
        }
        for field in def.fields() {
            let mut unwrapped = BTreeSet::new();
            let mut waiting = vec![(&field.ty, Rules::default().under(&field.attributes))];
            while let Some((ty, rules)) = waiting.pop() {
                let aims = self.aims_at(ty, &rules, field.default.is_some());
                goals.extend(aims.iter().map(|aim| Goal::value(field, ty, &rules, *aim)));
                match ty {
                    Type::Option(item) => waiting.push((item, rules)),
                    Type::Map(key, value) => {
                        waiting
                            .extend([(&**key, rules.wire_only()), (value, rules.for_elements())]);
                    }
                    Type::Named(name) if unwrapped.insert((name, rules.ranges.len())) => {
                        let inner = self.types.wrapped(ty);
                        waiting.extend(inner.map(|(inner, own)| (inner, rules.under(own))));
                    }
                    Type::Tuple(items) => {
                        waiting.extend(items.iter().map(|item| (item, rules.wire_only())))
                    }
                    _ => waiting.extend(ty.children().map(|child| (child, rules.for_elements()))),
                }
            }
        }
        goals
    }

    /// Returns the aims for a type. They are as few as will do, since a field of the root takes one
    /// more file for each.
    fn aims_at(&self, ty: &Type, rules: &Rules, has_default: bool) -> &'static [Aim] {
        let is_bounded = rules.max_len.is_some();
        match ty {
            Type::List(_) | Type::Set(_) | Type::Map(..) if is_bounded => &[Aim::High],
            _ if ty.children().next().is_some() => &[],
            Type::Textual(savewright_model::Textual::Json) => &[],
            Type::Named(name) => match self.types.get(name) {
                Some(TypeDef::Enum(_) | TypeDef::Flags(_)) => &[Aim::Low, Aim::High],
                _ => &[Aim::Usual],
            },
            Type::Int(_) | Type::F32 | Type::F64 if rules.has_ends() => &Aim::ALL,
            Type::String | Type::Bytes if is_bounded => &[Aim::Usual, Aim::High],
            // One of two different values is not the default.
            _ if has_default => &[Aim::Usual, Aim::Low],
            _ => &[Aim::Usual],
        }
    }

    /// Says whether the goal was still open.
    pub fn meet(&mut self, owner: &'a str, goal: Goal) -> bool {
        let was_open = self.open.get_mut(owner).is_some_and(|goals| goals.remove(&goal));
        self.met.extend(was_open.then_some((owner, goal)));
        was_open
    }

    /// Returns how many goals are met.
    pub fn progress(&self) -> usize {
        self.met.len()
    }

    /// Opens the goals again that were met since then.
    pub fn go_back(&mut self, progress: usize) {
        for (owner, goal) in self.met.drain(progress..) {
            self.open.entry(owner).or_default().insert(goal);
        }
    }

    pub fn is_open_in(&self, owner: &str, field: &Field) -> bool {
        let first = Goal::Value { field, place: ptr::null(), ranges: 0, aim: Aim::Usual };
        let next = self.open.get(owner).and_then(|goals| goals.range(first..).next());
        matches!(next, Some(Goal::Value { field: own, .. }) if ptr::eq(*own, field))
    }

    /// Says whether a declaration that `ty` can hold has an open goal.
    pub fn is_open_under(&self, ty: &'a Type) -> bool {
        let is_open = |name| self.open.get(name).is_some_and(|goals| !goals.is_empty());
        self.types.held_by(vec![ty]).into_iter().any(is_open)
    }

    /// Returns the fields and variants with an open goal, as in `Player.pet`.
    pub fn missed(&self) -> Vec<String> {
        let mut missed = Vec::new();
        for (owner, def) in self.types.iter() {
            let fields = def.fields().filter(|field| self.is_open_in(owner, field));
            missed.extend(fields.map(|field| format!("{owner}.{}", field.name)));
            if let (TypeDef::Enum(def), Some(goals)) = (def, self.open.get(owner)) {
                let unseen = def.variants.iter().filter(|v| goals.contains(&Goal::Variant(v.id)));
                missed.extend(unseen.map(|variant| format!("{owner}.{}", variant.name)));
            }
        }
        missed
    }
}

pub(super) fn is_enum(types: &Types, ty: &Type) -> bool {
    matches!(ty, Type::Named(name) if matches!(types.get(name), Some(TypeDef::Enum(_))))
}
