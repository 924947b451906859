//! Bytes that need no allocation while they are few, as the names of most parts are.

use std::cmp::Ordering;
use std::ops::Deref;

const INLINE_LEN: usize = 22;

/// Equal bytes have the same variant and padding, so equality can be derived.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum ShortBytes {
    Inline { len: u8, padded: [u8; INLINE_LEN] },
    Boxed(Box<[u8]>),
}

impl From<&[u8]> for ShortBytes {
    #[inline]
    fn from(bytes: &[u8]) -> Self {
        let mut padded = [0; INLINE_LEN];
        let Some(start) = padded.get_mut(..bytes.len()) else { return Self::Boxed(bytes.into()) };
        start.copy_from_slice(bytes);
        Self::Inline { len: bytes.len() as u8, padded }
    }
}

impl Deref for ShortBytes {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match self {
            Self::Inline { len, padded } => &padded[..usize::from(*len)],
            Self::Boxed(bytes) => bytes,
        }
    }
}

impl Ord for ShortBytes {
    fn cmp(&self, other: &Self) -> Ordering {
        (**self).cmp(other)
    }
}

impl PartialOrd for ShortBytes {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn they_compare_as_their_bytes_do_on_both_sides_of_the_limit() {
        let lens = [0, 1, INLINE_LEN - 1, INLINE_LEN, INLINE_LEN + 1];
        let all: Vec<_> = lens.into_iter().flat_map(|len| [vec![0; len], vec![7; len]]).collect();
        for (a, b) in all.iter().flat_map(|a| all.iter().map(move |b| (a, b))) {
            let [short_a, short_b] = [a, b].map(|bytes| ShortBytes::from(&bytes[..]));
            assert_eq!(*short_a, **a);
            assert_eq!((short_a == short_b, short_a.cmp(&short_b)), (a == b, a.cmp(b)));
        }
    }
}
