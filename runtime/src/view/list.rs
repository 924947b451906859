//! Lists, sets and arrays.

use std::collections::BTreeSet;
use std::fmt;
use std::iter::FusedIterator;
use std::marker::PhantomData;
use std::ops::Deref;

use super::canonical::Canonical;
use super::map::{Key, KeyOrder, rank};
use super::message::{Bounds, Site};
use super::records::{Records, take_number};
use super::values::wrong_length;
use super::{View, owned};
use crate::Error;
use crate::payload::codec::{Form, Value};
use crate::payload::path::Segment;
use crate::payload::wire::WireType;

/// The view of a `list<T>`. Each element is read when it is reached.
pub struct List<'a, V> {
    /// The elements, unless they are numbers.
    records: Records<'a>,
    /// The elements, if they are numbers.
    packed: &'a [u8],
    site: Site<'a>,
    bounds: Bounds,
    item: PhantomData<fn() -> V>,
}

impl<'a, V: View<'a>> List<'a, V> {
    /// Returns the elements in turn. It ends after an error.
    #[inline]
    pub fn iter(&self) -> Iter<'a, V> {
        Iter { rest: *self, index: 0, has_failed: false }
    }

    /// Counts the elements, by stepping over each.
    pub fn len(&self) -> Result<usize, Error> {
        let len = self.count().and_then(|len| self.bounds.check_len(len).map(|()| len));
        len.map_err(|error| self.site.field.blame(error))
    }

    /// Says whether there are no elements.
    pub fn is_empty(&self) -> Result<bool, Error> {
        Ok({ *self }.take().map_err(|error| self.site.field.blame(error))?.is_none())
    }

    /// Returns one element, by stepping over those before it.
    pub fn get(&self, index: usize) -> Result<Option<V>, Error> {
        let mut rest = *self;
        for passed in 0..index {
            if rest.take().map_err(|error| blame(self.site, passed, error))?.is_none() {
                return Ok(None);
            }
        }
        Iter { rest, index, has_failed: false }.next().transpose()
    }

    /// Decodes all the elements.
    pub fn to_owned(&self) -> Result<Vec<V::Owned>, Error> {
        self.own(&mut 0)
    }

    /// Takes the next element's bytes off the front.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn take(&mut self) -> Result<Option<&'a [u8]>, Error> {
        match V::Owned::wire_type(self.site.form) {
            WireType::Len => self.records.next(WireType::Len),
            _ if self.packed.is_empty() => Ok(None),
            wire => take_number(&mut self.packed, wire).map(Some),
        }
    }

    fn count(&self) -> Result<usize, Error> {
        let (mut rest, mut len) = (*self, 0);
        while rest.take()?.is_some() {
            len += 1;
        }
        Ok(len)
    }

    fn own_each<C: FromIterator<V::Owned>>(&self, memory: &mut usize) -> Result<C, Error> {
        let own = |(index, item): (usize, Result<V, Error>)| {
            let (item, counted) = (item?, owned::count::<V::Owned>(self.site.origin, memory));
            counted.and_then(|()| item.own(memory)).map_err(|error| blame(self.site, index, error))
        };
        self.iter().enumerate().map(own).collect()
    }

    /// Takes the elements off the front, and counts them if all are canonical.
    pub(super) fn count_canonical(
        fields: &mut Canonical<'a>,
        id: u32,
        site: Site<'a>,
    ) -> Option<usize> {
        let (wire, mut len) = (V::Owned::wire_type(site.form), 0);
        let mut count = |value| V::is_canonical(value, site).then(|| len += 1);
        if wire == WireType::Len {
            while let Some(record) = fields.record(id, wire) {
                count(record.value)?;
            }
        } else if let Some(record) = fields.record(id, WireType::Len) {
            let mut packed = Some(record.value).filter(|packed| !packed.is_empty())?;
            while !packed.is_empty() {
                count(take_number(&mut packed, wire).ok()?)?;
            }
        }
        Some(len)
    }
}

#[cold]
fn blame(site: Site<'_>, index: usize, error: Error) -> Error {
    site.field.blame(error.under(Segment::Index(index)))
}

impl<'a, V: View<'a>> View<'a> for List<'a, V> {
    type Owned = Vec<V::Owned>;

    fn own(&self, memory: &mut usize) -> Result<Self::Owned, Error> {
        self.own_each(memory)
    }

    #[inline]
    fn read_field(records: Records<'a>, site: Site<'a>) -> Result<Self, Error> {
        let packed = match V::Owned::wire_type(site.form) {
            WireType::Len => &[],
            _ => records.packed()?,
        };
        Ok(Self { records, packed, site, bounds: Bounds::NONE, item: PhantomData })
    }

    #[inline]
    fn may_be_absent(_: Form) -> bool {
        true
    }

    #[inline]
    fn within(mut self, bounds: Bounds) -> Result<Self, Error> {
        // It has room for one range. A newtype's own is checked now, to make room for its field's.
        if bounds.range.is_some() && self.bounds.range.is_some() {
            self.iter().try_for_each(|item| item.map(drop))?;
        }
        self.bounds = self.bounds.then(bounds);
        Ok(self)
    }

    fn take_canonical(fields: &mut Canonical<'a>, id: u32, site: Site<'a>, _: bool) -> bool {
        Self::count_canonical(fields, id, site).is_some()
    }
}

/// The elements of a [`List`], a [`Set`] or an [`Array`].
pub struct Iter<'a, V> {
    rest: List<'a, V>,
    index: usize,
    has_failed: bool,
}

impl<'a, V: View<'a>> Iterator for Iter<'a, V> {
    type Item = Result<V, Error>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next(&mut self) -> Option<Self::Item> {
        if self.has_failed {
            return None;
        }
        let (List { site, bounds, .. }, index) = (self.rest, self.index);
        let item = self.rest.take().transpose()?.and_then(|value| {
            bounds.check_len(index + 1)?;
            V::read(value, site)?.within(bounds.of_items())
        });
        (self.index, self.has_failed) = (index + 1, item.is_err());
        Some(item.map_err(|error| blame(site, index, error)))
    }
}

impl<'a, V: View<'a>> FusedIterator for Iter<'a, V> {}

/// The view of a `set<T>`: a [`List`] with no repeats, in the order that a [`Map`](super::Map) has its keys.
pub struct Set<'a, V>(List<'a, V>);

impl<'a, V: View<'a, Owned: Ord>> Set<'a, V> {
    /// Says whether it has this element, by stepping over those before it.
    pub fn contains(&self, key: &(impl Key<V::Owned> + ?Sized)) -> Result<bool, Error> {
        let (mut rest, site) = (self.0, self.0.site);
        let wanted = key.rank(site.form);
        let mut search = || {
            while let Some(value) = rest.take()? {
                let found = rank::<V>(value, site)?;
                if found >= wanted {
                    return Ok(found == wanted);
                }
            }
            Ok(false)
        };
        search().map_err(|error| site.field.blame(error))
    }

    /// Decodes all the elements.
    pub fn to_owned(&self) -> Result<BTreeSet<V::Owned>, Error> {
        self.own(&mut 0)
    }
}

impl<'a, V: View<'a, Owned: Ord>> View<'a> for Set<'a, V> {
    type Owned = BTreeSet<V::Owned>;

    fn own(&self, memory: &mut usize) -> Result<Self::Owned, Error> {
        self.0.own_each(memory)
    }

    fn read_field(records: Records<'a>, site: Site<'a>) -> Result<Self, Error> {
        let list = List::read_field(records, site)?;
        let (mut rest, mut order) = (list, KeyOrder::default());
        while let Some(value) = rest.take()? {
            order.push::<V>(value, site)?;
        }
        Ok(Self(list))
    }

    fn may_be_absent(_: Form) -> bool {
        true
    }

    fn within(self, bounds: Bounds) -> Result<Self, Error> {
        self.0.within(bounds).map(Self)
    }

    fn take_canonical(fields: &mut Canonical<'a>, id: u32, site: Site<'a>, _: bool) -> bool {
        let records = Records::new(fields.rest(), id);
        List::<V>::count_canonical(fields, id, site).is_some()
            && Self::read_field(records, site).is_ok()
    }
}

/// The view of a `[T; N]`: a [`List`] of that length. An array of up to 16 numbers is its own view.
pub struct Array<'a, V, const N: usize>(List<'a, V>);

impl<'a, V: View<'a>, const N: usize> Array<'a, V, N> {
    /// Decodes all the elements.
    pub fn to_owned(&self) -> Result<[V::Owned; N], Error> {
        self.own(&mut 0)
    }
}

impl<'a, V: View<'a>, const N: usize> View<'a> for Array<'a, V, N> {
    type Owned = [V::Owned; N];

    fn own(&self, memory: &mut usize) -> Result<Self::Owned, Error> {
        let items = self.0.own(memory)?;
        // They lie in the array, which whatever holds it has counted.
        *memory -= size_of_val(&items[..]);
        items.try_into().map_err(|_| wrong_length(N))
    }

    fn read_field(records: Records<'a>, site: Site<'a>) -> Result<Self, Error> {
        let list = List::read_field(records, site)?;
        if list.count()? == N { Ok(Self(list)) } else { Err(wrong_length(N)) }
    }

    fn may_be_absent(_: Form) -> bool {
        false
    }

    fn within(self, bounds: Bounds) -> Result<Self, Error> {
        self.0.within(bounds).map(Self)
    }

    fn take_canonical(fields: &mut Canonical<'a>, id: u32, site: Site<'a>, _: bool) -> bool {
        List::<V>::count_canonical(fields, id, site) == Some(N)
    }
}

/// The derives would ask these traits of `V`.
macro_rules! sequences {
    ($($name:ident $(<$len:ident>)?)*) => {$(
        impl<V $(, const $len: usize)?> Clone for $name<'_, V $(, $len)?> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<V $(, const $len: usize)?> Copy for $name<'_, V $(, $len)?> {}

        impl<V $(, const $len: usize)?> fmt::Debug for $name<'_, V $(, $len)?> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_tuple(stringify!($name)).finish_non_exhaustive()
            }
        }

        impl<'a, V: View<'a> $(, const $len: usize)?> IntoIterator for $name<'a, V $(, $len)?> {
            type Item = Result<V, Error>;
            type IntoIter = Iter<'a, V>;

            #[inline]
            fn into_iter(self) -> Iter<'a, V> {
                self.iter()
            }
        }
    )*};
}

sequences!(List Set Array<N>);

impl<'a, V> Deref for Set<'a, V> {
    type Target = List<'a, V>;

    fn deref(&self) -> &List<'a, V> {
        &self.0
    }
}

impl<'a, V, const N: usize> Deref for Array<'a, V, N> {
    type Target = List<'a, V>;

    fn deref(&self) -> &List<'a, V> {
        &self.0
    }
}

impl<V> fmt::Debug for Iter<'_, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Iter").field("index", &self.index).finish_non_exhaustive()
    }
}
