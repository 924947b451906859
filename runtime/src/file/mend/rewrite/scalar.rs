//! The nearest valid number, text and time.

use savewright_model::{Moment, Quantize, Range};

use super::Mender;
use crate::Mend;
use crate::payload::transcoder::{Meaning, NodeKind, Number, RawValue, mask, put_time};
use crate::payload::wire::{put_delimited, put_tag};

impl Mender<'_> {
    /// Mends a value that has no parts. `default` is the value of the declared default's record, or
    /// empty.
    pub(super) fn scalar(&mut self, id: u32, value: RawValue<'_>, default: &[u8]) {
        let bytes = match &value.node.kind {
            NodeKind::Number(number) => return self.number(id, value, number, default),
            NodeKind::Timestamp | NodeKind::Duration => return self.time(id, value),
            NodeKind::Text { max_len, .. } | NodeKind::Bytes { max_len }
                if value.bytes.len() as u64 > *max_len =>
            {
                self.note_cut(value, *max_len, "bytes");
                let start = &value.bytes[..*max_len as usize];
                let whole_characters = start.utf8_chunks().next().map_or("", |text| text.valid());
                let is_text = matches!(value.node.kind, NodeKind::Text { .. });
                if is_text { whole_characters.as_bytes() } else { start }
            }
            _ => value.bytes,
        };
        put_delimited(&mut self.out, id, bytes);
    }

    fn number(&mut self, id: u32, value: RawValue<'_>, number: &Number, default: &[u8]) {
        put_tag(&mut self.out, id, number.wire);
        let (raw, start) = (number.read(value.bytes), self.out.len());
        let Err(fault) = number.check(raw) else { return number.put(&mut self.out, raw) };
        let default = if default.is_empty() { number.default } else { number.read(default) };
        number.put(&mut self.out, nearest(number, raw, default));
        let saved = RawValue { bytes: &self.out[start..], ..value }.brief();
        // JSON lists flags by name, and the stray ones have none.
        let is_flags = matches!(number.meaning, Meaning::Flags { .. });
        let original = if is_flags { raw.to_string() } else { value.preview(usize::MAX) };
        let message = format!("{fault}; it was saved as {saved}");
        self.mends.push(Mend::new(&self.path, original, message));
    }

    fn time(&mut self, id: u32, value: RawValue<'_>) {
        let (seconds, nanos) = value.time();
        let (original, nearest) = match value.node.kind {
            // A writer's seconds wrap round.
            NodeKind::Duration if seconds < 0 => {
                (format!("\"{}.{nanos:09}\"", seconds as u64), i64::MAX)
            }
            NodeKind::Duration => (String::new(), seconds),
            _ => (seconds.to_string(), seconds.clamp(Moment::MIN.seconds, Moment::MAX.seconds)),
        };
        if nearest != seconds {
            let message =
                format!("{original} seconds are past the times that a save holds; it was clamped");
            self.mends.push(Mend::new(&self.path, original, message));
        }
        self.record(id, |mender| put_time(&mut mender.out, nearest, nanos));
    }
}

impl Number {
    /// Returns the lowest and the highest valid integer.
    pub(super) fn int_ends(&self) -> (i128, i128) {
        let Meaning::Int { int, .. } = self.meaning else { return (0, 0) };
        match self.range {
            Some(Range::Int { min, max }) => (min.max(int.lowest()), max.min(int.highest())),
            _ => (int.lowest(), int.highest()),
        }
    }
}

fn nearest(number: &Number, raw: u64, default: u64) -> u64 {
    let float = |raw| number.to_float(raw).unwrap_or_default();
    let value = if float(raw).is_nan() { float(default) } else { float(raw) };
    let (low, high) = number.range.map_or((f64::NEG_INFINITY, f64::INFINITY), Range::f64_ends);
    match &number.meaning {
        Meaning::Int { .. } => {
            let (low, high) = number.int_ends();
            number.raw_of_int(number.to_int(raw).max(low).min(high))
        }
        Meaning::F32 => {
            let (low, high) = number.range.map_or((low as f32, high as f32), Range::f32_ends);
            (value as f32).max(low).min(high).to_bits().into()
        }
        Meaning::F64 => value.max(low).min(high).to_bits(),
        Meaning::Quantized { steps, .. } => {
            let value = match float(raw) {
                _ if steps.inclusive || steps.step_of(value).is_some() => value,
                angle if angle.is_finite() => wrapped(*steps, angle),
                _ => float(default),
            };
            let inside = value.max(low).min(high).max(steps.min).min(steps.max);
            let step = steps.step_of(inside).unwrap_or_default();
            // The step nearest to an end of `@range` may lie outside it.
            let near = [step, step + 1, step.saturating_sub(1)];
            near.into_iter().find(|step| number.check(*step).is_ok()).unwrap_or(step)
        }
        Meaning::Flags { flags, .. } => raw & mask(flags),
        Meaning::Bool | Meaning::Enum(_) => default,
    }
}

/// Brings a number into a range by whole turns. A range with no upper end of its own is a circle,
/// as for an angle.
fn wrapped(steps: Quantize, value: f64) -> f64 {
    let position = (value - steps.min).rem_euclid(steps.max - steps.min) / steps.step_size();
    steps.value_of(position.round() as u64).unwrap_or(steps.min)
}
