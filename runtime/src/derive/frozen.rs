//! The last step of a migration: from the newest frozen version into the game's own types.
//!
//! Neither side can name the other, so the frozen value lends itself out part by part, and the
//! game's type moves each string, and each collection of plain values, out of it.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::Stored;
use crate::{Error, ErrorKind, Json, Keyed, Ref, Timestamp, Unknown, Uuid};

/// The value, or why the game's type cannot hold it.
pub type Thawed<T> = Result<T, Box<str>>;

/// The two sides differ in shape, which the build has ruled out.
pub const MISMATCH: &str = "a derived type differs from the newest version of its history";

/// Receives the elements of a collection.
type Each<'a> = &'a mut dyn FnMut(&mut dyn Frozen) -> Thawed<()>;

/// A value of the newest frozen version.
pub trait Frozen: Any {
    /// Returns the ID of its variant, `None` for `@other`; or the bits of flags.
    fn tag(&self) -> Option<i64> {
        None
    }

    /// Returns the field with this ID. What a newtype, a ref, an option or `@other` holds is field
    /// 1.
    fn part(&mut self, _id: u32) -> Option<&mut dyn Frozen> {
        None
    }

    /// Returns how many elements it has.
    fn count(&self) -> usize {
        0
    }

    /// Hands out its elements. A map's are pairs.
    fn drain(&mut self, _each: Each<'_>) -> Thawed<()> {
        Err(MISMATCH.into())
    }
}

impl dyn Frozen {
    /// Returns the field with this ID, as the game's type.
    #[inline]
    pub fn field<M, T: Stored<M>>(&mut self, id: u32) -> Thawed<T> {
        T::thaw(self.part(id).ok_or(MISMATCH)?)
    }

    /// Returns what an `@other` variant holds.
    pub fn unknown(&mut self) -> Thawed<Unknown> {
        let part: &mut dyn Any = self.part(1).ok_or(MISMATCH)?;
        Ok(std::mem::replace(part.downcast_mut().ok_or(MISMATCH)?, Unknown::new(0, &[])))
    }

    /// Moves the whole value out, if both sides have the same type for it.
    #[inline]
    pub(super) fn take<T: Any + Default>(&mut self) -> Option<T> {
        (self as &mut dyn Any).downcast_mut().map(std::mem::take)
    }

    /// Returns its elements, as the game's type.
    pub(super) fn items<M, T: Stored<M>>(&mut self) -> Thawed<Vec<T>> {
        if let Some(items) = self.take() {
            return Ok(items);
        }
        let mut items = Vec::with_capacity(self.count());
        self.drain(&mut |item| T::thaw(item).map(|item| items.push(item))).map(|()| items)
    }
}

/// Makes the game's root of what the last step returned.
pub fn thaw_root<T: Stored>(mut newest: impl Frozen) -> Result<T, Error> {
    T::thaw(&mut newest).map_err(|fault| Error::new(ErrorKind::Invalid, &*fault))
}

macro_rules! leaves {
    ($($ty:ty)*) => { $(impl Frozen for $ty {})* };
}

leaves!(bool u8 u16 u32 u64 i8 i16 i32 i64 f32 f64 String Uuid Timestamp Duration Unknown);
leaves!(char u128 i128 Json);

/// Only a type with parts can hold itself, so no leaf and no collection is ever boxed.
impl<T: Frozen> Frozen for Box<T> {
    fn tag(&self) -> Option<i64> {
        T::tag(self)
    }

    fn part(&mut self, id: u32) -> Option<&mut dyn Frozen> {
        T::part(self, id)
    }
}

impl<T: Frozen> Frozen for Option<T> {
    fn part(&mut self, _: u32) -> Option<&mut dyn Frozen> {
        Some(self.as_mut()?)
    }
}

impl<T: Keyed<Key: Frozen>> Frozen for Ref<T> {
    fn part(&mut self, _: u32) -> Option<&mut dyn Frozen> {
        Some(&mut self.key)
    }
}

impl<T: Frozen, const N: usize> Frozen for [T; N] {
    fn part(&mut self, id: u32) -> Option<&mut dyn Frozen> {
        Some(self.get_mut(id as usize - 1)?)
    }
}

macro_rules! collections {
    ($($ty:ident<$($item:ident),*>)*) => {$(
        impl<$($item: Frozen),*> Frozen for $ty<$($item),*> {
            fn count(&self) -> usize {
                self.len()
            }

            fn drain(&mut self, each: Each<'_>) -> Thawed<()> {
                std::mem::take(self).into_iter().try_for_each(|mut item| each(&mut item))
            }
        }
    )*};
}

collections!(Vec<T> BTreeSet<T> BTreeMap<K, V>);
