//! `[T; N]`

use savewright_model::{Range, Type};

use super::list::is_packed;
use super::{Audit, Effort, Form, Registry, Sink, Value, field, guess};
use crate::payload::wire;
use crate::payload::wire::WireType;

/// Arrays up to this size are built on the stack. A debug build copies them there many times.
const SMALL: usize = 256;

#[inline]
pub(crate) fn try_from_fn<T, const N: usize>(
    mut next: impl FnMut() -> Option<T>,
) -> Option<[T; N]> {
    if size_of::<[T; N]>() <= SMALL {
        return small_from_fn(next);
    }
    let mut items = Vec::with_capacity(N);
    for _ in 0..N {
        items.push(next()?);
    }
    items.try_into().ok()
}

#[inline]
fn small_from_fn<T, const N: usize>(mut next: impl FnMut() -> Option<T>) -> Option<[T; N]> {
    let mut whole = true;
    let items: [Option<T>; N] = std::array::from_fn(|_| {
        let item = if whole { next() } else { None };
        whole = item.is_some();
        item
    });
    whole.then(|| items.map(|item| item.expect("every element was read")))
}

impl<M, T: Value<M>, const N: usize> Value<M> for [T; N] {
    const BYTE_VECS: u32 = T::BYTE_VECS;

    fn describe(registry: &mut Registry) -> Type {
        Type::Array(Box::new(T::describe(registry)), N as u32)
    }

    #[inline]
    fn is_collection(_: Form) -> bool {
        true
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_field(&self, id: u32, out: &mut impl Sink, form: Form) {
        let tag = wire::tag(id, WireType::Len);
        if is_packed::<M, T>(form) {
            T::write_array(self, tag, out, form);
        } else {
            for item in self {
                item.write(tag, out, form);
            }
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_field(id: u32, input: &mut &[u8], audit: &mut Audit, form: Form) -> Option<Self> {
        let tag = wire::tag(id, WireType::Len);
        if is_packed::<M, T>(form) {
            if let Some(width) = T::wire_type(form).width()
                && let Some(body) = field::take_sized(input, tag, N * width)
            {
                return T::read_array(body, audit, form);
            }
            field::take_tag(input, tag).then_some(())?;
            T::read_array(field::delimited(input)?, audit, form)
        } else {
            try_from_fn(|| field::take_tag(input, tag).then(|| T::read(input, audit, form))?)
        }
    }

    #[inline]
    fn len_guess(&self, effort: Effort) -> usize {
        guess::of_slice(self, effort) + 2
    }

    #[inline]
    fn is_within(&self, range: Range, form: Form) -> bool {
        self.iter().fold(true, |all, item| all & item.is_within(range, form))
    }
}
