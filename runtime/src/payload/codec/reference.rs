//! `ref<T>`

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use savewright_model::Type;

use super::{Audit, Form, Registry, Value};
use crate::payload::codec as sw;

/// A struct with a `@key` field. The compiler and the derive implement it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no key, so nothing can refer to it",
    note = "mark the field that identifies it with `#[save(key)]`"
)]
pub trait Keyed: Value {
    /// The type of the `@key` field.
    type Key: 'static;

    #[doc(hidden)]
    const KEY_FORM: Form = Form::PLAIN;

    /// Returns the `@key` field.
    fn key(&self) -> &Self::Key;
}

/// The key of a `T` elsewhere in the save.
///
/// A ref to nothing never blocks a save or a load. It gives a warning, and an optional one becomes
/// `None`.
pub struct Ref<T: Keyed> {
    /// The target's `@key`.
    pub key: T::Key,
}

impl<T: Keyed> Ref<T> {
    /// Refers to the `T` with this key.
    #[inline]
    pub const fn new(key: T::Key) -> Self {
        Self { key }
    }

    /// Refers to `target`.
    pub fn to(target: &T) -> Self
    where
        T::Key: Clone,
    {
        Self::new(target.key().clone())
    }

    /// Returns the first of `candidates` that this refers to.
    pub fn find<'a>(&self, candidates: impl IntoIterator<Item = &'a T>) -> Option<&'a T>
    where
        T::Key: PartialEq,
    {
        candidates.into_iter().find(|candidate| *candidate.key() == self.key)
    }
}

impl<M, T: Keyed<Key: Value<M>>> Value<M> for Ref<T> {
    fn describe(registry: &mut Registry) -> Type {
        match T::describe(registry) {
            Type::Named(name) => Type::Ref(name),
            other => other,
        }
    }

    #[inline]
    fn audit(&self, audit: &mut Audit) {
        audit.reference::<T>(&self.key.sort_key(T::KEY_FORM));
    }

    crate::__forward_methods! {
        codec: [<T::Key as Value<M>>], marker: M,
        form: |_| T::KEY_FORM, get: |this| &this.key, wrap: Self::new
    }
}

// The derives would ask these traits of `T`, where only its key needs them.

impl<T: Keyed<Key: Clone>> Clone for Ref<T> {
    fn clone(&self) -> Self {
        Self::new(self.key.clone())
    }
}

impl<T: Keyed<Key: Copy>> Copy for Ref<T> {}

impl<T: Keyed<Key: Default>> Default for Ref<T> {
    fn default() -> Self {
        Self::new(T::Key::default())
    }
}

impl<T: Keyed<Key: fmt::Debug>> fmt::Debug for Ref<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Ref").field(&self.key).finish()
    }
}

impl<T: Keyed<Key: PartialEq>> PartialEq for Ref<T> {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl<T: Keyed<Key: Eq>> Eq for Ref<T> {}

impl<T: Keyed<Key: PartialOrd>> PartialOrd for Ref<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.key.partial_cmp(&other.key)
    }
}

impl<T: Keyed<Key: Ord>> Ord for Ref<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key.cmp(&other.key)
    }
}

impl<T: Keyed<Key: Hash>> Hash for Ref<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}
