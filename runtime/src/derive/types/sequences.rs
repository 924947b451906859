//! Other owners of text and of lists. Each is stored as a `String` or a `Vec` is.

use std::any::Any;
use std::borrow::Cow;
use std::collections::{BinaryHeap, LinkedList, VecDeque};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use savewright_model::{Range, Type};

use crate::derive::{AllowedAttributes, DefaultKind, Depth, Frozen, Stored, Thawed};
use crate::payload::codec::list::{is_packed, read_items, write_items};
use crate::payload::codec::order::{sorted, sorts_as_written, write_then_sort};
use crate::payload::codec::set::collection_methods;
use crate::payload::codec::{
    self as sw, Audit, Effort, Form, Registry, Sink, SortKey, Value, guess,
};
use crate::payload::wire::{self, WireType};

macro_rules! texts {
    ($($ty:ty),*) => {$(
        impl Value for $ty {
            const ORDERED: bool = true;

            fn describe(_: &mut Registry) -> Type {
                Type::String
            }

            #[inline]
            fn write(&self, tag: u64, out: &mut impl Sink, _: Form) {
                out.audit().allocate::<u8>(self.len());
                if let Some(out) = out.bytes() {
                    wire::put_tagged_bytes(out, tag, self.as_bytes());
                }
            }

            #[inline]
            fn read(input: &mut &[u8], audit: &mut Audit, form: Form) -> Option<Self> {
                String::read(input, audit, form).map(Self::from)
            }

            #[inline]
            fn is_zero(&self, _: Form) -> bool {
                self.is_empty()
            }

            #[inline]
            fn zero(_: Form) -> Option<Self> {
                Some("".into())
            }

            #[inline]
            fn length(&self) -> usize {
                self.len()
            }

            fn sort_key(&self, _: Form) -> SortKey<'_> {
                SortKey::Bytes(self.as_bytes().into())
            }
        }

        impl Stored for $ty {
            stored_as!(String, (), Self::from);
        }
    )*};
}

texts!(Box<str>, Cow<'static, str>, Rc<str>, Arc<str>);

impl Value for PathBuf {
    fn describe(_: &mut Registry) -> Type {
        Type::String
    }

    crate::__converted_methods! {
        codec: [<String as Value>], marker: (), form: |form| form,
        get: |this| this.to_str().map(String::from).ok_or_else(|| format!("the path {this:?} is not Unicode")),
        wrap: |text| Ok::<_, &str>(Self::from(text)), else fail
    }
}

impl Stored for PathBuf {
    stored_as!(String, (), Self::from);
}

/// Returns the elements, if they are stored as `bytes`.
#[inline]
fn as_bytes<M, T: Value<M>>(items: &[T], form: Form) -> Option<Vec<u8>> {
    let byte = |item: &T| (item as &dyn Any).downcast_ref::<u8>().copied().unwrap_or_default();
    (T::IS_U8 && form.has_bytes()).then(|| items.iter().map(byte).collect())
}

macro_rules! slices {
    ($([$($more:tt)*] $ty:ty, $from_vec:expr;)*) => {$(
        impl<M, T: Value<M> $($more)*> Value<M> for $ty {
            const BYTE_VECS: u32 = <Vec<T>>::BYTE_VECS;

            fn describe(registry: &mut Registry) -> Type {
                <Vec<T>>::describe(registry)
            }

            #[inline]
            fn is_collection(form: Form) -> bool {
                <Vec<T>>::is_collection(form)
            }

            #[inline]
            fn write(&self, tag: u64, out: &mut impl Sink, form: Form) {
                match as_bytes(self, form) {
                    Some(bytes) => bytes.write(tag, out, form),
                    None => out.message(tag, self.len(), |out| self.write_body(out, form)),
                }
            }

            #[inline]
            fn read(input: &mut &[u8], audit: &mut Audit, form: Form) -> Option<Self> {
                <Vec<T>>::read(input, audit, form).map($from_vec)
            }

            #[inline]
            fn write_field(&self, id: u32, out: &mut impl Sink, form: Form) {
                if let Some(bytes) = as_bytes(self, form) {
                    bytes.write_field(id, out, form);
                } else if is_packed::<M, T>(form) && !self.is_empty() {
                    out.audit().allocate::<T>(self.len());
                    T::write_packed(self, wire::tag(id, WireType::Len), out, form);
                } else {
                    write_items(self.iter(), id, out, form);
                }
            }

            #[inline]
            fn read_field(id: u32, input: &mut &[u8], audit: &mut Audit, form: Form) -> Option<Self> {
                <Vec<T>>::read_field(id, input, audit, form).map($from_vec)
            }

            #[inline]
            fn is_zero(&self, _: Form) -> bool {
                self.is_empty()
            }

            #[inline]
            fn zero(_: Form) -> Option<Self> {
                Some($from_vec(Vec::new()))
            }

            fn is_within(&self, range: Range, form: Form) -> bool {
                self.iter().all(|item| item.is_within(range, form))
            }

            #[inline]
            fn len_guess(&self, effort: Effort) -> usize {
                guess::of_slice(self, effort)
            }

            #[inline]
            fn length(&self) -> usize {
                self.len()
            }

            fn sort_key(&self, form: Form) -> SortKey<'_> {
                let of_bytes = |bytes: Vec<u8>| SortKey::Bytes(bytes.into());
                as_bytes(self, form).map_or_else(|| SortKey::of_message(self, form), of_bytes)
            }
        }

        impl<M, T: Stored<M> $($more)*> Stored<M> for $ty {
            stored_as!(Vec<T>, M, $from_vec);
        }
    )*};
}

slices! {
    [] Box<[T]>, Vec::into_boxed_slice;
    [+ Clone] Cow<'static, [T]>, Cow::Owned;
}

#[cfg(feature = "smallvec")]
slices! {
    [, A: smallvec::Array<Item = T> + 'static] smallvec::SmallVec<A>, Self::from_iter;
}

/// A heap is stored in the order of its array, which a load keeps. So equal elements still come out
/// in the order that they would have.
impl<M, T: Value<M> + Ord> Value<M> for BinaryHeap<T> {
    collection_methods!(List, in_order: true);
}

impl<M, T: Stored<M> + Ord> Stored<M> for BinaryHeap<T> {
    stored_as!(VecDeque<T>, M, Self::from_iter);
}

impl<M, T: Value<M>> Value<M> for VecDeque<T> {
    collection_methods!(List, in_order: true);
}

impl<M, T: Value<M>> Value<M> for LinkedList<T> {
    collection_methods!(List, in_order: true);
}

impl<M, T: Stored<M>> Stored<M> for LinkedList<T> {
    stored_as!(VecDeque<T>, M, Self::from_iter);
}
