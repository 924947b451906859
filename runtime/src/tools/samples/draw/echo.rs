//! Repeats values that a draw has had. Chance alone hardly ever gives equal elements, and those are
//! what a hook that merges must get right.

use std::collections::HashMap;

use savewright_model::Type;

use super::Draw;
use crate::file::interpret::AnyValue;
use crate::tools::samples::scalar::Rules;

/// How readily a value is an earlier one of its type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::tools::samples) enum Echo {
    Never,
    Often,
    Always,
}

/// The values that may come again, oldest first.
#[derive(Default)]
pub(super) struct Memory<'a>(HashMap<&'a Type, Vec<(Rules, Vec<Earlier>)>>);

struct Earlier {
    held: AnyValue,
    /// How many values it is made of.
    size: usize,
    depth: usize,
    /// How many keys there were for its refs to name.
    keys: usize,
}

impl Memory<'_> {
    /// Forgets the values that may refer to any but the first `keys` keys.
    pub(super) fn keep_within(&mut self, keys: usize) {
        for (_, values) in self.0.values_mut().flatten() {
            values.truncate(values.partition_point(|earlier| earlier.keys <= keys));
        }
    }
}

impl<'a> Draw<'a, '_> {
    /// Draws an earlier value of the type, or else a new one. A value with a `@key` in it cannot
    /// come again, but its other fields do.
    pub(super) fn echo_or_draw(&mut self, ty: &'a Type, rules: &Rules) -> Option<AnyValue> {
        if self.echo == Echo::Never || !self.has_room() {
            return self.value_of_kind(ty, rules);
        }
        if let Some(held) = self.recall(ty, rules) {
            return Some(held);
        }
        let (drawn, keys) = (self.drawn, self.keys.len());
        let held = self.value_of_kind(ty, rules)?;
        // Inside an option, a load would clear a ref that dangles.
        let may_dangle = self.may_dangle && self.sampler.survey.has_refs(ty);
        if self.keys.len() == keys && !may_dangle {
            let (size, depth) = (self.drawn - drawn, self.open.len());
            let earlier = Earlier { held: held.clone(), size, depth, keys };
            let known = self.memory.0.entry(ty).or_default();
            match known.iter_mut().find(|(own, _)| own == rules) {
                Some((_, values)) => values.push(earlier),
                None => known.push((rules.clone(), vec![earlier])),
            }
        }
        Some(held)
    }

    fn recall(&mut self, ty: &'a Type, rules: &Rules) -> Option<AnyValue> {
        let (_, values) = self.memory.0.get(ty)?.iter().find(|(own, _)| own == rules)?;
        let earlier = match self.echo {
            Echo::Always => values.last()?,
            _ if values.is_empty() || self.choices.one_in(3) => return None,
            _ => self.choices.pick(values),
        };
        // Further down than it was, a value with parts could nest past the limit.
        (earlier.size == 0 || self.open.len() <= earlier.depth).then(|| {
            self.drawn += earlier.size;
            earlier.held.clone()
        })
    }

    /// Draws with no echo if `differs`, for a value that must be unlike the ones before it.
    pub(super) fn afresh_if<T>(&mut self, differs: bool, draw: impl FnOnce(&mut Self) -> T) -> T {
        let own = self.echo;
        self.echo = if differs { Echo::Never } else { own };
        let drawn = draw(self);
        self.echo = own;
        drawn
    }
}
