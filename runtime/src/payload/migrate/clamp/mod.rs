//! What a `clamp` rule does to one value.

use savewright_model::{Quantize, Range};

use super::Context;

/// Gives the nearest integer in the range, which lies inside a narrower type, and warns of a change.
#[inline]
pub fn to_integer(old: i128, range: Range, context: &mut Context) -> i128 {
    let mut new = old;
    integer(&mut new, range);
    if new != old {
        context.warn_of_change(format_args!("{old} no longer fits, and became {new}"));
    }
    new
}

/// Gives the nearest `f32` in the range, and warns if it has other digits or another step.
pub fn to_f32(
    old: f64,
    range: Option<Range>,
    steps: Option<&Quantize>,
    context: &mut Context,
) -> f32 {
    let mut new = if old.is_finite() { (old as f32).clamp(f32::MIN, f32::MAX) } else { old as f32 };
    range.into_iter().for_each(|range| f32(&mut new, range, steps));
    let is_same = match steps {
        Some(steps) => steps.step_of(old) == steps.step_of(new.into()),
        None => new.is_nan() || old == f64::from(new) || new.to_string().parse() == Ok(old),
    };
    if !is_same {
        context.warn_of_change(format_args!("{old:?} no longer fits, and became {new:?}"));
    }
    new
}

/// Sets the value to the nearest integer in the range.
#[inline]
pub fn integer<T: Copy + Into<i128> + TryFrom<i128>>(value: &mut T, range: Range) {
    if let Range::Int { min, max } = range
        && let Ok(clamped) = (*value).into().max(min).min(max).try_into()
    {
        *value = clamped;
    }
}

/// Sets the value to the nearest `f32` in the range.
#[inline]
pub fn f32(value: &mut f32, range: Range, quantize: Option<&Quantize>) {
    let (min, max) = range.f32_ends();
    let holds = |value: f64| range.holds_f32(value as f32);
    *value = float((*value).into(), (min.into(), max.into()), quantize, holds) as f32;
}

/// Sets the value to the nearest `f64` in the range.
#[inline]
pub fn f64(value: &mut f64, range: Range, quantize: Option<&Quantize>) {
    *value = float(*value, range.f64_ends(), quantize, |value| range.holds_f64(value));
}

/// NaN counts as zero. A quantised float goes to the nearest step inside, or saving would round it
/// out again.
#[inline]
fn float(
    value: f64,
    (min, max): (f64, f64),
    quantize: Option<&Quantize>,
    holds: impl Fn(f64) -> bool,
) -> f64 {
    let clamped = if value.is_nan() { 0.0 } else { value }.max(min).min(max);
    let on_step = quantize.and_then(|quantize| {
        let step = quantize.step_of(clamped)?;
        let steps = [step, step.saturating_sub(1), step + 1].into_iter();
        steps.filter_map(|step| quantize.value_of(step)).find(|&value| holds(value))
    });
    on_step.unwrap_or(clamped)
}

/// Cuts a string to at most `max_len` bytes, at a whole character.
pub fn text(value: &mut String, max_len: u64) {
    let max_len = length(max_len).min(value.len());
    value.truncate((0..=max_len).rfind(|&len| value.is_char_boundary(len)).unwrap_or(0));
}

/// Keeps the first elements of a list, set or map.
pub fn collection<T>(value: &mut T, max_len: u64)
where
    T: Default + IntoIterator + FromIterator<<T as IntoIterator>::Item>,
{
    *value = std::mem::take(value).into_iter().take(length(max_len)).collect();
}

fn length(max_len: u64) -> usize {
    max_len.try_into().unwrap_or(usize::MAX)
}

#[cfg(test)]
mod tests;
