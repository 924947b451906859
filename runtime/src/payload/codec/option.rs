//! `T?`

use savewright_model::{Range, Type};

use super::{Audit, Effort, Form, Registry, Sink, Value, field};

impl<M, T: Value<M>> Value<M> for Option<T> {
    const BYTE_VECS: u32 = T::BYTE_VECS;

    fn describe(registry: &mut Registry) -> Type {
        Type::Option(Box::new(T::describe(registry)))
    }

    #[inline]
    fn is_collection(_: Form) -> bool {
        true
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_field(&self, id: u32, out: &mut impl Sink, form: Form) {
        if let Some(value) = self {
            value.write(field::tag_of::<M, T>(id, form), out, form);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_field(id: u32, input: &mut &[u8], audit: &mut Audit, form: Form) -> Option<Self> {
        if field::take_tag(input, field::tag_of::<M, T>(id, form)) {
            T::read(input, audit, form).map(Some)
        } else {
            Some(None)
        }
    }

    #[inline]
    fn is_within(&self, range: Range, form: Form) -> bool {
        self.as_ref().is_none_or(|value| value.is_within(range, form))
    }

    #[inline]
    fn len_guess(&self, effort: Effort) -> usize {
        match effort {
            // A branch here could cost more than a wrong guess.
            Effort::Count | Effort::Glance => 0,
            _ => self.as_ref().map_or(0, |value| value.len_guess(effort)),
        }
    }

    #[inline]
    fn length(&self) -> usize {
        self.as_ref().map_or(0, T::length)
    }
}
