//! A quick way to read the numbers that we write ourselves, of which a large save has millions.

use super::{IN_WORD, Reader};

impl Reader<'_> {
    /// Steps over a number with no quotes and no exponent, if `convert` gives a value for it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn plain<T>(&mut self, convert: impl FnOnce(Plain) -> Option<T>) -> Option<T> {
        self.peek();
        let rest = &self.text.as_bytes()[self.position..];
        let (plain, len) = Plain::starting(rest)?;
        let is_whole_word = rest.get(len).is_none_or(|&next| !IN_WORD[usize::from(next)]);
        convert(plain).filter(|_| is_whole_word).inspect(|_| self.position += len)
    }
}

/// A number in its usual spelling, such as `-12.5`, with at most 19 digits.
pub(crate) struct Plain {
    is_negative: bool,
    digits: u64,
    /// How many of them follow the point.
    places: usize,
}

impl Plain {
    /// Reads the one with which the text starts, and says how long it is.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn starting(text: &[u8]) -> Option<(Self, usize)> {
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
    pub(crate) fn integer(self) -> Option<i128> {
        let size = i128::from(self.digits);
        (self.places == 0).then_some(if self.is_negative { -size } else { size })
    }

    /// Returns the nearest `f64`, if both sides of the division are exact.
    #[inline]
    pub(crate) fn double(self) -> Option<f64> {
        const POWERS: [f64; 12] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11];
        let size = self.digits as i64 as f64 / POWERS.get(self.places)?;
        (self.digits < 1 << 53).then_some(if self.is_negative { -size } else { size })
    }

    /// Returns the nearest `f32`. Rounding twice misses it only from halfway between two.
    #[inline]
    pub(crate) fn single(self) -> Option<f32> {
        self.double().filter(|wide| wide.to_bits() % (1 << 29) != 1 << 28).map(|wide| wide as f32)
    }
}
