//! Brings collections and text to their `@max_len`.

use super::Draw;
use crate::file::interpret::AnyValue;
use crate::tools::samples::scalar;
use crate::tools::samples::scalar::Rules;

/// A random sample reaches a `@max_len` only if it is at most one of these.
const MOST_ELEMENTS: u64 = 1024;
const MOST_BYTES: u64 = 64 << 10;
/// How many values one sample may spend on it. This many bytes count as one.
pub(super) const BUDGET: usize = 16_000;
const BYTES_PER_VALUE: u64 = 64;
/// So many elements in a row that a set or map has already mean that there are no others.
const MISSES: u64 = 64;

impl Draw<'_, '_> {
    fn bound_to_reach(&mut self, rules: &Rules, most: u64) -> Option<u64> {
        rules.max_len.filter(|len| *len <= most && self.filler > 0 && self.choices.one_in(3))
    }

    /// Now and then draws a string or bytes of the greatest length.
    pub(super) fn full_text(&mut self, rules: &Rules) -> Option<String> {
        let len = self.bound_to_reach(rules, MOST_BYTES)?;
        self.filler = self.filler.saturating_sub((len / BYTES_PER_VALUE) as usize);
        Some(scalar::padded(String::new(), len as usize))
    }

    /// Now and then, adds elements up to the bound. They take no recorded choices, which keeps
    /// shrinking quick, and none of the room that later fields have.
    pub(super) fn fill_by_chance(
        &mut self,
        items: &mut Vec<AnyValue>,
        rules: &Rules,
        mut element: impl FnMut(&mut Self) -> Option<AnyValue>,
    ) {
        let Some(len) = self.bound_to_reach(rules, MOST_ELEMENTS) else { return };
        let (drawn, budget) = (self.drawn, std::mem::take(&mut self.filler));
        self.width = 1;
        self.fill(items, len, |draw, _| {
            let seed = draw.drawn as u64;
            (draw.drawn - drawn < budget).then(|| draw.with_spare_choices(seed, &mut element))?
        });
        self.filler = budget.saturating_sub(self.drawn - drawn);
        self.drawn = drawn;
    }

    /// Makes up for the elements of a golden save that a set or map had already.
    pub(super) fn fill_for_tour(
        &mut self,
        items: &mut Vec<AnyValue>,
        len: u64,
        mut element: impl FnMut(&mut Self) -> Option<AnyValue>,
    ) {
        // A tour's own values are the more lifelike, but of some types it has only one.
        self.fill(items, len, |draw, misses| match misses < MISSES / 4 {
            true => element(draw),
            false => draw.with_spare_choices(draw.drawn as u64, &mut element),
        });
    }

    fn fill(
        &mut self,
        items: &mut Vec<AnyValue>,
        len: u64,
        mut element: impl FnMut(&mut Self, u64) -> Option<AnyValue>,
    ) {
        let mut misses = 0;
        while (items.len() as u64) < len && misses < MISSES {
            let before = self.mark();
            if let Some(item) = element(self, misses) {
                items.push(item);
                misses = 0;
            } else {
                self.go_back(before);
                misses += 1;
            }
        }
    }
}
