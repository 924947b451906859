//! Merges numbers, flags and times.

use std::cmp::Ordering;

use savewright_model::Merge as Rule;

use super::{Merger, Sides};
use crate::payload::transcoder::{Meaning, NodeKind, Number, RawValue, put_time};

const NANOS_PER_SECOND: i128 = 1_000_000_000;

impl Merger {
    pub(super) fn scalar(&mut self, id: u32, sides: Sides<'_>, any: RawValue<'_>, rule: Rule) {
        let written = match (&any.node.kind, rule, sides.a.zip(sides.b)) {
            (_, Rule::Sum, _) if !self.knows_base => None,
            (NodeKind::Number(number), Rule::Sum, _) => {
                sum(number, sides).map(|raw| number.put_field(&mut self.out, id, raw))
            }
            (NodeKind::Duration, Rule::Sum, _) => self.sum_durations(id, sides),
            (NodeKind::Number(number), Rule::Or | Rule::Union, Some((a, b))) => {
                number.put_field(&mut self.out, id, number.read(a.bytes) | number.read(b.bytes));
                Some(())
            }
            (_, Rule::Max | Rule::Min, Some((a, b))) => rank(a, b).map(|order| {
                self.copy(id, if order.is_ge() == (rule == Rule::Max) { a } else { b });
            }),
            _ => None,
        };
        if written.is_none() {
            self.differ();
        }
    }

    fn sum_durations(&mut self, id: u32, Sides { a, b, base }: Sides<'_>) -> Option<()> {
        let [a, b, base] = [a, b, base].map(|side| side.map_or(0, nanos));
        let total = Some(a + b - base).filter(|total| *total >= 0)?;
        let seconds = i64::try_from(total / NANOS_PER_SECOND).ok()?;
        let nanos = (total % NANOS_PER_SECOND) as u32;
        self.delimited(id, |merger| put_time(&mut merger.out, seconds, nanos));
        Some(())
    }
}

fn nanos(time: RawValue<'_>) -> i128 {
    let (seconds, nanos) = time.time();
    i128::from(seconds) * NANOS_PER_SECOND + i128::from(nanos)
}

/// Compares two floats, unless only one is NaN, which is neither larger nor smaller.
fn rank(a: RawValue<'_>, b: RawValue<'_>) -> Option<Ordering> {
    let NodeKind::Number(number) = &a.node.kind else { return Some(nanos(a).cmp(&nanos(b))) };
    let [a, b] = [a, b].map(|side| number.read(side.bytes));
    match number.to_float(a).zip(number.to_float(b)) {
        Some((a, b)) => (a.is_nan() == b.is_nan()).then(|| a.total_cmp(&b)),
        None => Some(number.to_int(a).cmp(&number.to_int(b))),
    }
}

/// Returns the base with both sides' changes. `None` if the type cannot hold it.
fn sum(number: &Number, Sides { a, b, base }: Sides<'_>) -> Option<u64> {
    let [a, b, base] = [a, b, base].map(|side| side.map(|side| number.read(side.bytes)));
    if let Meaning::Int { int, .. } = number.meaning {
        let [a, b, base] = [a, b, base].map(|raw| raw.map_or(0, |raw| number.to_int(raw)));
        let total = a + b - base;
        return (int.lowest()..=int.highest()).contains(&total).then(|| number.raw_of_int(total));
    }
    // Adding a change of nothing must not round.
    if let Some(changed) = b.filter(|_| a == base).or(a.filter(|_| b == base)) {
        return Some(changed);
    }
    let [a, b, base] = [a, b, base].map(|raw| raw.map_or(Some(0.0), |raw| number.to_float(raw)));
    let raw = number.raw_of_float((a? - base?) + (b? - base?) + base?);
    number.to_float(raw)?.is_finite().then_some(raw)
}
