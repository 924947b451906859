//! Reads decimal numbers exactly.

/// A number in its usual spelling, such as `-12.5`, with at most 19 digits.
pub(super) struct Plain {
    is_negative: bool,
    digits: u64,
    /// How many of them follow the point.
    places: usize,
}

impl Plain {
    /// Reads the one with which the text starts, and says how long it is.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn starting(text: &[u8]) -> Option<(Self, usize)> {
        let (is_negative, mut digits) = (text.first() == Some(&b'-'), 0_u64);
        let mut end_of_digits = |mut at: usize| {
            while let Some(digit @ ..10) = text.get(at).map(|byte| byte.wrapping_sub(b'0')) {
                (digits, at) = (digits.wrapping_mul(10).wrapping_add(digit.into()), at + 1);
            }
            at
        };
        let point = end_of_digits(is_negative.into());
        let end = if text.get(point) == Some(&b'.') { end_of_digits(point + 1) } else { point };
        let places = (end - point).saturating_sub(1);
        let count = point - usize::from(is_negative) + places;
        (1..=19).contains(&count).then_some((Self { is_negative, digits, places }, end))
    }

    #[inline]
    pub(super) fn integer(self) -> Option<i128> {
        let size = i128::from(self.digits);
        (self.places == 0).then_some(if self.is_negative { -size } else { size })
    }

    /// Returns the nearest `f64`, if both sides of the division are exact.
    #[inline]
    pub(super) fn double(self) -> Option<f64> {
        const POWERS: [f64; 12] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11];
        let size = self.digits as i64 as f64 / POWERS.get(self.places)?;
        (self.digits < 1 << 53).then_some(if self.is_negative { -size } else { size })
    }

    /// Returns the nearest `f32`. Rounding twice misses it only from halfway between two.
    #[inline]
    pub(super) fn single(self) -> Option<f32> {
        self.double().filter(|wide| wide.to_bits() % (1 << 29) != 1 << 28).map(|wide| wide as f32)
    }
}

/// Reads a whole number in any spelling: `5`, `5.0`, `5e0`. One that is too large becomes a value
/// that no integer type holds.
#[inline]
pub(super) fn integer(text: &str) -> Option<i128> {
    let exact = || scaled(text, 0).and_then(|(number, is_exact)| is_exact.then_some(number));
    text.parse().ok().or_else(exact)
}

/// Returns the number times 10 to the `scale`, rounded to the nearest integer, and whether that is
/// exact.
pub(super) fn scaled(text: &str, scale: i64) -> Option<(i128, bool)> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let (mantissa, exponent) = match unsigned.split_once(['e', 'E']) {
        Some((mantissa, exponent)) => (mantissa, exponent.parse::<i32>().ok()?),
        None => (unsigned, 0),
    };
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = || whole.bytes().chain(fraction.bytes());
    if digits().next().is_none() || !digits().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    // How many digits stand before the point, once it has moved.
    let mut left = whole.len() as i64 + i64::from(exponent) + scale;
    let (mut number, mut is_exact) = (0_i128, true);
    for digit in digits().map(|byte| i128::from(byte - b'0')) {
        match left {
            1.. => number = number.saturating_mul(10).saturating_add(digit),
            0 if digit >= 5 => number = number.saturating_add(1),
            _ => {}
        }
        is_exact &= left > 0 || digit == 0;
        left -= 1;
    }
    number = number.saturating_mul(10_i128.saturating_pow(left.clamp(0, 40) as u32));
    Some((if text.starts_with('-') { -number } else { number }, is_exact))
}
