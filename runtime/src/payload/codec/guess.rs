//! How long an encoding will be, from a few of a list's elements. A good guess spares the copies of
//! a buffer that grows, and the move of a message whose length outgrows its room.

use super::{Form, Value};

/// How far a guess looks. Each list hands a lower one to its elements, so the work does not grow
/// with the value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// Counts a list's elements.
    Count,
    /// Looks at a few elements of a long list. Every nested message can afford this.
    Glance,
    /// Looks at a few elements of every list.
    Sample,
    /// Looks at several. This is for a whole payload.
    Survey,
}

impl Effort {
    /// Returns the effort for the parts of a collection or a box, through which a type may recur.
    #[inline]
    pub(crate) fn less(self) -> Self {
        match self {
            Self::Count | Self::Glance => Self::Count,
            Self::Sample => Self::Glance,
            Self::Survey => Self::Sample,
        }
    }

    /// Returns how many of `len` elements to look at.
    #[inline]
    fn samples(self, len: usize) -> usize {
        match self {
            Self::Count => 0,
            Self::Glance => (len / 8).min(4),
            Self::Sample => len.min(2),
            Self::Survey => len.min(8),
        }
    }
}

/// More than this is not reserved on a guess.
const MOST: usize = 64 << 20;

/// Guesses a struct's length from the guesses for those fields that are not numbers. A number
/// counts as one byte, since many are zero and left out.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn of_fields<const N: usize>(numbers: usize, others: [usize; N]) -> usize {
    others.into_iter().fold(numbers, usize::wrapping_add)
}

/// Guesses a list's length from elements that are spread over it.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn of_slice<M, T: Value<M>>(items: &[T], effort: Effort) -> usize {
    match effort.samples(items.len()) {
        _ if T::IS_NUMBER => items.len() * T::wire_type(Form::PLAIN).width().unwrap_or(1),
        0 => items.len(),
        samples => {
            let step = items.len() / samples;
            let mut sample = |index: usize| items[step / 2 + index * step].len_guess(effort.less());
            from_samples(&mut sample, samples, items.len())
        }
    }
}

/// Guesses from its first elements the length of a collection whose others are slow to reach.
#[inline]
pub(crate) fn of_first<'a, M, T: Value<M>>(
    mut items: impl ExactSizeIterator<Item = &'a T>,
    effort: Effort,
) -> usize {
    match (items.len(), effort.samples(items.len())) {
        (len, 0) => len,
        (len, samples) => from_samples(
            &mut |_| items.next().map_or(0, |item| item.len_guess(effort.less())),
            samples,
            len,
        ),
    }
}

#[inline(never)]
fn from_samples(sample: &mut dyn FnMut(usize) -> usize, samples: usize, len: usize) -> usize {
    let each = (0..samples).map(|index| sample(index).min(MOST) + 2);
    (each.sum::<usize>() / samples).saturating_mul(len).min(MOST)
}

/// A buffer with more room than this was sized by its owner, who knows better than a guess.
const LITTLE_ROOM: usize = 4096;

/// Makes room for the whole payload of a value, and says whether the room is now a guess.
#[inline]
pub(crate) fn reserve(out: &mut Vec<u8>, value: &impl Value) -> bool {
    let has_little_room = out.capacity() - out.len() <= LITTLE_ROOM;
    if has_little_room {
        let guess = value.len_guess(Effort::Survey).min(MOST);
        // It is only a guess, so it may fail.
        out.try_reserve(guess + guess / 2).ok();
    }
    has_little_room
}

/// Gives back the room of a guess that one odd element misled.
#[inline]
pub(crate) fn trim(out: &mut Vec<u8>) {
    if out.capacity() > out.len().saturating_mul(4).saturating_add(LITTLE_ROOM) {
        out.shrink_to_fit();
    }
}
