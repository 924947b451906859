//! `set<T>`, and the `list<T>` that is not one slice.

use std::collections::BTreeSet;

use savewright_model::{Range, Type};

use super::list::{read_items, write_items};
use super::order::{sorted, sorts_as_written, write_then_sort};
use super::{Audit, Effort, Form, Registry, Sink, Value, guess};

/// The methods for a set or a list of `T`, whose marker is `M`.
macro_rules! collection_methods {
    ($kind:ident, in_order: $in_order:expr) => {
        const BYTE_VECS: u32 = T::BYTE_VECS;

        fn describe(registry: &mut Registry) -> Type {
            Type::$kind(Box::new(T::describe(registry)))
        }

        #[inline]
        fn is_collection(_: Form) -> bool {
            true
        }

        fn write_field(&self, id: u32, out: &mut impl Sink, form: Form) {
            if $in_order || self.len() < 2 {
                write_items(self.iter(), id, out, form);
            } else if sorts_as_written::<M, T>(form) {
                write_then_sort(out, |item| item, |out| write_items(self.iter(), id, out, form));
            } else {
                let items = sorted(self.iter(), |&item| item.sort_key(form), out.audit());
                write_items(items, id, out, form);
            }
        }

        fn read_field(id: u32, input: &mut &[u8], audit: &mut Audit, form: Form) -> Option<Self> {
            read_items::<M, T>(id, input, audit, form).map(Self::from_iter)
        }

        #[inline]
        fn len_guess(&self, effort: Effort) -> usize {
            guess::of_first(self.iter(), effort)
        }

        fn is_within(&self, range: Range, form: Form) -> bool {
            self.iter().all(|item| item.is_within(range, form))
        }

        #[inline]
        fn length(&self) -> usize {
            self.len()
        }
    };
}

#[cfg(feature = "derive")]
pub(crate) use collection_methods;

impl<M, T: Value<M> + Ord> Value<M> for BTreeSet<T> {
    collection_methods!(Set, in_order: T::ORDERED);
}
