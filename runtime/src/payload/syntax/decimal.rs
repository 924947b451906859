//! Reads decimal numbers exactly.

/// Reads a whole number in any spelling: `5`, `5.0`, `5e0`. One that is too large becomes a value
/// that no integer type holds.
#[inline]
pub(crate) fn integer(text: &str) -> Option<i128> {
    let exact = || scaled(text, 0).and_then(|(number, is_exact)| is_exact.then_some(number));
    text.parse().ok().or_else(exact)
}

/// Returns the number times 10 to the `scale`, rounded to the nearest integer, and whether that is
/// exact.
pub(crate) fn scaled(text: &str, scale: i64) -> Option<(i128, bool)> {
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
