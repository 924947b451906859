//! Numbers, text and times. With no [`Aim`] they lean towards the values that break code.

use savewright_model::{Attributes, Int, Moment, Quantize, Range, Textual, Wire};

use super::Choices;
use super::tour::Aim;
use crate::file::interpret::AnyValue;

/// The attributes that are in force at one point inside a field's type.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Rules {
    /// A value is echoed only under equal rules, and this is one of them.
    wire: Wire,
    quantize: Option<Quantize>,
    pub ranges: Vec<Range>,
    pub max_len: Option<u64>,
}

impl Rules {
    /// Returns what holds inside a field or newtype with these attributes. Constraints add up;
    /// encodings do not.
    pub fn under(&self, attributes: &Attributes) -> Self {
        Self {
            wire: attributes.wire,
            quantize: attributes.quantize,
            ranges: self.ranges.iter().copied().chain(attributes.range).collect(),
            max_len: self.max_len.into_iter().chain(attributes.max_len).min(),
        }
    }

    /// Returns what holds for the elements of a list, set or array, and for a map's values.
    pub fn for_elements(&self) -> Self {
        Self { max_len: None, ..self.clone() }
    }

    /// Returns what holds for a map's keys and a tuple's parts.
    pub fn wire_only(&self) -> Self {
        Self { wire: self.wire, ..Self::default() }
    }

    /// Says whether the schema names an end for the numbers here.
    pub fn has_ends(&self) -> bool {
        self.quantize.is_some() || !self.ranges.is_empty()
    }

    /// Draws a length that is mostly up to `usual`, and now and then up to `long` or the bound
    /// itself.
    pub fn length(&self, choices: &mut Choices, usual: u64, long: u64) -> usize {
        let bound = self.max_len.unwrap_or(u64::MAX);
        let length = match choices.one_in(8) {
            false => choices.up_to(usual.min(bound)),
            true if bound <= long => bound,
            true => choices.up_to(long),
        };
        length as usize
    }
}

/// Draws an integer, unless the ranges leave none.
pub(super) fn int(
    choices: &mut Choices,
    int: Int,
    rules: &Rules,
    aim: Option<Aim>,
) -> Option<i128> {
    let (mut low, mut high) = (int.lowest(), int.highest());
    for range in &rules.ranges {
        if let Range::Int { min, max } = *range {
            (low, high) = (low.max(min), high.min(max));
        }
    }
    let ends_at =
        |range: &Range, end| matches!(*range, Range::Int { min, max } if min == end || max == end);
    let is_named = |end| rules.ranges.iter().any(|range| ends_at(range, end));
    Some(match aim {
        _ if low > high => return None,
        None => between(choices, low, high),
        Some(Aim::Low) if is_named(low) => low,
        Some(Aim::High) if is_named(high) => high,
        Some(aim) => (0.clamp(low, high) + modest(choices, aim)).clamp(low, high),
    })
}

/// Draws what a game might really hold. Each aim has its own band, so one of them is not the
/// default.
fn modest(choices: &mut Choices, aim: Aim) -> i128 {
    let (first, last) = match aim {
        Aim::Low => (1, 9),
        Aim::Usual => (10, 99),
        Aim::High => (100, 127),
    };
    i128::from(first + choices.up_to(last - first))
}

/// Powers of two are where varints grow and where JSON starts to quote.
fn between(choices: &mut Choices, low: i128, high: i128) -> i128 {
    let sign = |choices: &mut Choices| if low < 0 && choices.one_in(2) { -1 } else { 1 };
    let value = match choices.up_to(6) {
        0 => 0,
        1 | 2 => 0.clamp(low, high) + i128::from(choices.up_to(200)) * sign(choices),
        3 => low,
        4 => high,
        5 => {
            let power = 1_i128 << choices.pick(&[6, 7, 8, 14, 16, 21, 28, 31, 32, 53, 56, 63]);
            (power + choices.pick(&[0, -1, 1])) * sign(choices)
        }
        _ => low + i128::from(choices.up_to((high - low) as u64)),
    };
    value.clamp(low, high)
}

/// Draws a float, unless the ranges leave none. `narrow` asks for an `f32`.
pub(super) fn float(
    choices: &mut Choices,
    narrow: bool,
    rules: &Rules,
    aim: Option<Aim>,
) -> Option<AnyValue> {
    let round = |value: f64| if narrow { f64::from(value as f32) } else { value };
    let ends = |range: &Range| match narrow {
        true => (f64::from(range.f32_ends().0), f64::from(range.f32_ends().1)),
        false => range.f64_ends(),
    };
    let bounds = rules.ranges.iter().map(ends).reduce(|a, b| (a.0.max(b.0), a.1.min(b.1)));
    let (low, high) = bounds.unwrap_or((f64::NEG_INFINITY, f64::INFINITY));
    if let Some(quantize) = rules.quantize {
        let value = |step| quantize.value_of(step).map_or(f64::INFINITY, round);
        let first = first_step(quantize, |step| value(step) >= low);
        let end = first_step(quantize, |step| value(step) > high);
        let last = (first < end).then(|| end - 1)?;
        let step = match aim {
            None => between(choices, first.into(), last.into()) as u64,
            Some(Aim::Low) => first,
            Some(Aim::High) => last,
            Some(Aim::Usual) => first + choices.up_to(last - first),
        };
        return quantize.value_of(step).map(|value| AnyValue::F64(value.to_bits()));
    }
    let value = match aim {
        _ if low > high => return None,
        None if bounds.is_none() => any_float(choices, narrow),
        None => float_between(choices, narrow, low, high),
        Some(Aim::Low) if low.is_finite() => low,
        Some(Aim::High) if high.is_finite() => high,
        Some(Aim::Usual) if (high - low).is_finite() => low.midpoint(high),
        Some(aim) => (0_f64.clamp(low, high) + modest(choices, aim) as f64 + 0.25).clamp(low, high),
    };
    Some(match narrow {
        true if value.is_nan() => AnyValue::F32(f32::NAN.to_bits()),
        true => AnyValue::F32((value as f32).to_bits()),
        false if value.is_nan() => AnyValue::F64(f64::NAN.to_bits()),
        false => AnyValue::F64(value.to_bits()),
    })
}

/// Returns the first step at which `reached` holds, or the number of steps.
fn first_step(quantize: Quantize, reached: impl Fn(u64) -> bool) -> u64 {
    let (mut low, mut high) = (0, quantize.last_step() + 1);
    while low < high {
        let middle = low.midpoint(high);
        (low, high) = if reached(middle) { (low, middle) } else { (middle + 1, high) };
    }
    low
}

fn float_between(choices: &mut Choices, narrow: bool, low: f64, high: f64) -> f64 {
    let value = match choices.up_to(4) {
        0 => 0.0,
        1 => low,
        2 => high,
        3 => low + (high - low) * choices.up_to(1000) as f64 / 1000.0,
        _ => any_float(choices, narrow),
    };
    if value.is_nan() { low } else { value.clamp(low, high) }
}

fn any_float(choices: &mut Choices, narrow: bool) -> f64 {
    let (max, tiny) = match narrow {
        true => (f32::MAX.into(), f32::from_bits(1).into()),
        false => (f64::MAX, f64::from_bits(1)),
    };
    match choices.up_to(4) {
        0 => 0.0,
        1 | 2 => choices.up_to(100_000) as f64 / 100.0 * choices.pick(&[1.0, -1.0]),
        3 => *choices.pick(&[-0.0, f64::NAN, f64::INFINITY, f64::NEG_INFINITY, max, -max, tiny]),
        _ if narrow => f32::from_bits(choices.up_to(u32::MAX.into()) as u32).into(),
        _ => f64::from_bits(choices.up_to(u64::MAX)),
    }
}

/// Past 127 bytes a length takes a second byte.
const LONG_TEXT: u64 = 300;

pub(super) fn string(choices: &mut Choices, rules: &Rules) -> String {
    const PIECES: [&str; 20] = [
        "a", "b", "Z", "7", " ", "sword", "_", "é", "龍", "🐉", "e\u{301}", "\"", "\\", "/", "\n",
        "\0", "\u{1b}", "\u{feff}", "\u{2028}", "null",
    ];
    let length = rules.length(choices, 12, LONG_TEXT);
    let mut text = String::new();
    while text.len() < length {
        let piece = choices.pick(&PIECES);
        text.push_str(if text.len() + piece.len() <= length { piece } else { "a" });
    }
    text
}

/// Draws two words that say where they stand, so that a snapshot shows where a step took them.
pub(super) fn label(choices: &mut Choices, field: &str, rules: &Rules, aim: Aim) -> String {
    const LONGEST_REACHED: u64 = 1024;
    let bound = rules.max_len.unwrap_or(u64::MAX);
    let mut text = format!("{field} {}", modest(choices, aim));
    while text.len() as u64 > bound {
        text.remove(0);
    }
    if aim == Aim::High && bound <= LONGEST_REACHED {
        text = padded(text, bound as usize);
    }
    text
}

/// Pads a text to exactly `len` bytes, in fewer characters.
pub(super) fn padded(text: String, len: usize) -> String {
    let room = len - text.len();
    text + &"x".repeat(room % 2) + &"é".repeat(room / 2)
}

pub(super) fn bytes(choices: &mut Choices, rules: &Rules) -> Vec<u8> {
    let length = rules.length(choices, 8, LONG_TEXT);
    (0..length).map(|_| choices.up_to(255) as u8).collect()
}

/// Draws the stored text. A `json` gets none, since only the game's type knows what it reads.
pub(super) fn textual(choices: &mut Choices, kind: Textual, aim: Option<Aim>) -> String {
    let text = match (kind, aim) {
        (Textual::Json, _) => return String::new(),
        (_, Some(aim)) => return kind.numbered(modest(choices, aim) as u64).unwrap_or_default(),
        (Textual::Char, None) => choices.pick(&['\0', 'a', '"', 'é', '🐉', char::MAX]).to_string(),
        (_, None) if choices.one_in(2) => choices.up_to(200).to_string(),
        (Textual::U128, None) => choices.pick(&[0, 1 << 64, u128::MAX]).to_string(),
        (Textual::I128, None) => choices.pick(&[0, -1, i128::MIN, i128::MAX]).to_string(),
    };
    kind.stored(&text).unwrap_or_default()
}

pub(super) fn uuid(choices: &mut Choices, aim: Option<Aim>) -> AnyValue {
    let halves = [(); 2].map(|()| match aim {
        Some(_) => choices.up_to(u64::MAX),
        None => between(choices, 0, u64::MAX.into()) as u64,
    });
    AnyValue::Bytes(halves.map(u64::to_be_bytes).concat())
}

pub(super) fn timestamp(choices: &mut Choices, aim: Option<Aim>) -> AnyValue {
    const YEAR_2020: i64 = 1_577_836_800;
    match aim {
        Some(aim) => AnyValue::Time(YEAR_2020 + modest(choices, aim) as i64 * 90_061, 0),
        None => any_time(choices, Moment::MIN.seconds, Moment::MAX.seconds),
    }
}

pub(super) fn duration(choices: &mut Choices, aim: Option<Aim>) -> AnyValue {
    match aim {
        Some(aim) => AnyValue::Time(modest(choices, aim) as i64, 500_000_000),
        None => any_time(choices, 0, i64::MAX),
    }
}

fn any_time(choices: &mut Choices, first: i64, last: i64) -> AnyValue {
    let seconds = between(choices, first.into(), last.into());
    AnyValue::Time(seconds as i64, between(choices, 0, 999_999_999) as u32)
}
