//! Maps, and the order of keys.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt;
use std::iter::FusedIterator;
use std::marker::PhantomData;

use super::canonical::Canonical;
use super::message::{Bounds, Site};
use super::records::{Records, not_canonical};
use super::values::{read_record, zeros};
use super::{View, owned};
use crate::Error;
use crate::file::format::{Section, corrupt, sections};
use crate::payload::codec::{Form, SortKey, Value};
use crate::payload::path::Segment;
use crate::payload::wire::WireType;

/// What finds a key of the type `K`: a `K`, or a `str` for a `String`.
pub trait Key<K> {
    #[doc(hidden)]
    fn rank(&self, form: Form) -> SortKey<'_>;
}

impl<K: Value> Key<K> for K {
    fn rank(&self, form: Form) -> SortKey<'_> {
        self.sort_key(form)
    }
}

impl Key<String> for str {
    fn rank(&self, _: Form) -> SortKey<'_> {
        SortKey::Bytes(self.as_bytes().into())
    }
}

/// Returns what orders the key with these bytes.
pub(super) fn rank<'a, K: View<'a>>(value: &'a [u8], site: Site<'a>) -> Result<SortKey<'a>, Error> {
    match K::Owned::wire_type(site.form) {
        WireType::Len => Ok(SortKey::Bytes(value.into())),
        _ => Ok(match K::read(value, site)?.into_owned()?.sort_key(site.form) {
            SortKey::Number(number) => SortKey::Number(number),
            SortKey::Bytes(_) => SortKey::Bytes(value.into()),
        }),
    }
}

/// Checks that keys ascend, so that no later one replaces an earlier one.
#[derive(Default)]
pub(super) struct KeyOrder<'a>(Option<SortKey<'a>>);

impl<'a> KeyOrder<'a> {
    pub(super) fn push<K: View<'a>>(
        &mut self,
        value: &'a [u8],
        site: Site<'a>,
    ) -> Result<(), Error> {
        if K::Owned::wire_type(site.form) == WireType::Len && !K::is_canonical(value, site) {
            return Err(not_canonical("a key is not stored as a writer stores it"));
        }
        let last = self.0.replace(rank::<K>(value, site)?);
        if last < self.0 {
            Ok(())
        } else {
            Err(not_canonical("its keys repeat or are out of order"))
        }
    }
}

/// The view of a `map<K, V>`. Keys that are numbers ascend by value, and all others by their bytes.
///
/// Getting it reads every key, unless it is a `@split` section of a file, whose table has them.
pub struct Map<'a, K, V> {
    records: Records<'a>,
    len: usize,
    site: Site<'a>,
    bounds: Bounds,
    entry: PhantomData<fn() -> (K, V)>,
}

impl<'a, K: View<'a, Owned: Ord>, V: View<'a>> Map<'a, K, V> {
    /// Returns the entries in turn. It ends after an error.
    pub fn iter(&self) -> Entries<'a, K, V> {
        Entries { rest: *self, index: 0 }
    }

    /// Returns how many entries it has.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Says whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Returns the value of a key. In a `@split` section it touches that entry alone, and in any other
    /// map it steps over those before it. A key that is no number, text or uuid is encoded first, which
    /// allocates.
    pub fn get(&self, key: &(impl Key<K::Owned> + ?Sized)) -> Result<Option<V>, Error> {
        let value = |entry: Option<_>| entry.map(|entry| self.value(entry)).transpose();
        self.find(&key.rank(self.site.form))
            .and_then(value)
            .map_err(|error| self.site.field.blame(error))
    }

    /// Decodes all the entries.
    pub fn to_owned(&self) -> Result<BTreeMap<K::Owned, V::Owned>, Error> {
        self.own(&mut 0)
    }

    fn find(&self, wanted: &SortKey<'_>) -> Result<Option<&'a [u8]>, Error> {
        if let Some(parts) = self.records.parts() {
            let found = parts.find(|name| self.rank_of_part(name).cmp(wanted));
            return found.map(|index| self.part(parts, index)).transpose();
        }
        let mut rest = self.records;
        while let Some(entry) = rest.next(WireType::Len)? {
            match rank::<K>(Self::key(entry, self.site)?, self.site)?.cmp(wanted) {
                Ordering::Less => {}
                Ordering::Equal => return Ok(Some(entry)),
                Ordering::Greater => break,
            }
        }
        Ok(None)
    }

    /// Returns the bytes of an entry's key.
    fn key(entry: &'a [u8], site: Site<'a>) -> Result<&'a [u8], Error> {
        let wire = K::Owned::wire_type(site.form);
        match Records::new(entry, 1).only(wire)? {
            Some(key) => Ok(key),
            None => read_record::<K>(None, site).map(|_| zeros(wire)),
        }
    }

    fn value(&self, entry: &'a [u8]) -> Result<V, Error> {
        let site = Self::site_of_value(self.site);
        let value = Records::new(entry, 2).only(V::Owned::wire_type(site.form))?;
        read_record::<V>(value, site)?.within(self.bounds.of_items())
    }

    fn site_of_value(site: Site<'a>) -> Site<'a> {
        site.with_form(site.form.after(K::Owned::BYTE_VECS))
    }

    /// Returns the entry that a part holds.
    fn part(&self, parts: Section<'a>, index: usize) -> Result<&'a [u8], Error> {
        if let Some(entry) = self.records.of_part(parts, index)?.only(WireType::Len)?
            && rank::<K>(Self::key(entry, self.site)?, self.site)?
                == self.rank_of_part(parts.name(index))
        {
            return Ok(entry);
        }
        Err(corrupt("an entry of a split section lacks the key that names it"))
    }

    fn rank_of_part(&self, name: &'a [u8]) -> SortKey<'a> {
        match K::Owned::wire_type(self.site.form) {
            WireType::Len => SortKey::Bytes(name.into()),
            _ => SortKey::Number(sections::number_in(name)),
        }
    }

    /// Checks the keys, and counts them.
    fn count(mut records: Records<'a>, site: Site<'a>) -> Result<usize, Error> {
        if let Some(parts) = records.parts() {
            let is_key = |name| match K::Owned::wire_type(site.form) {
                WireType::Len => K::is_canonical(name, site),
                _ => <[u8]>::len(name) == sections::NUMBER_LEN,
            };
            let fault = || not_canonical("an entry is not named by its key");
            return parts.has_sound_names(is_key).then(|| parts.len()).ok_or_else(fault);
        }
        let (mut order, mut len) = (KeyOrder::default(), 0);
        while let Some(entry) = records.next(WireType::Len)? {
            order.push::<K>(Self::key(entry, site)?, site)?;
            len += 1;
        }
        Ok(len)
    }
}

#[cold]
fn blame(site: Site<'_>, index: usize, error: Error) -> Error {
    site.field.blame(error.under(Segment::Key(format!("entry {index}"))))
}

/// Takes an entry's key or value, which is one record even if it is a collection.
fn take_half<'a, V: View<'a>>(entry: &mut Canonical<'a>, id: u32, site: Site<'a>) -> bool {
    match V::Owned::is_collection(site.form) {
        true => entry.single::<V>(id, site, false),
        false => entry.part::<V>(id, site),
    }
}

impl<'a, K: View<'a, Owned: Ord>, V: View<'a>> View<'a> for Map<'a, K, V> {
    type Owned = BTreeMap<K::Owned, V::Owned>;

    fn own(&self, memory: &mut usize) -> Result<Self::Owned, Error> {
        let own = |(index, entry): (usize, Result<(K, V), Error>)| {
            let (entry, counted) =
                (entry?, owned::count::<(K::Owned, V::Owned)>(self.site.origin, memory));
            counted.and_then(|()| entry.own(memory)).map_err(|error| blame(self.site, index, error))
        };
        self.iter().enumerate().map(own).collect()
    }

    fn read_field(records: Records<'a>, site: Site<'a>) -> Result<Self, Error> {
        let len = Self::count(records, site)?;
        Ok(Self { records, len, site, bounds: Bounds::NONE, entry: PhantomData })
    }

    fn may_be_absent(_: Form) -> bool {
        true
    }

    fn within(mut self, bounds: Bounds) -> Result<Self, Error> {
        bounds.check_len(self.len)?;
        // As in a list, there is room for one range.
        if bounds.range.is_some() && self.bounds.range.is_some() {
            self.iter().try_for_each(|entry| entry.map(drop))?;
        }
        self.bounds = self.bounds.then(bounds);
        Ok(self)
    }

    fn take_canonical(fields: &mut Canonical<'a>, id: u32, site: Site<'a>, _: bool) -> bool {
        let records = Records::new(fields.rest(), id);
        let halves = |entry: &mut Canonical<'a>| {
            take_half::<K>(entry, 1, site) && take_half::<V>(entry, 2, Self::site_of_value(site))
        };
        std::iter::from_fn(|| fields.record(id, WireType::Len))
            .all(|entry| Canonical::all(entry.value, site, halves))
            && Self::count(records, site).is_ok()
    }
}

/// The entries of a [`Map`].
pub struct Entries<'a, K, V> {
    rest: Map<'a, K, V>,
    index: usize,
}

impl<'a, K: View<'a, Owned: Ord>, V: View<'a>> Iterator for Entries<'a, K, V> {
    type Item = Result<(K, V), Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let (map, index) = (&mut self.rest, self.index);
        let entry = match map.records.parts() {
            _ if index == map.len => return None,
            Some(parts) => map.part(parts, index),
            None => map.records.next(WireType::Len).transpose()?,
        };
        let entry = entry.and_then(|entry| {
            Ok((K::read(Map::<K, V>::key(entry, map.site)?, map.site)?, map.value(entry)?))
        });
        self.index = if entry.is_ok() { index + 1 } else { map.len };
        Some(entry.map_err(|error| blame(map.site, index, error)))
    }
}

impl<'a, K: View<'a, Owned: Ord>, V: View<'a>> FusedIterator for Entries<'a, K, V> {}

impl<'a, K: View<'a, Owned: Ord>, V: View<'a>> IntoIterator for Map<'a, K, V> {
    type Item = Result<(K, V), Error>;
    type IntoIter = Entries<'a, K, V>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

// The derives would ask these traits of `K` and `V`.

impl<K, V> Clone for Map<'_, K, V> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K, V> Copy for Map<'_, K, V> {}

impl<K, V> fmt::Debug for Map<'_, K, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Map").field("len", &self.len).finish_non_exhaustive()
    }
}

impl<K, V> fmt::Debug for Entries<'_, K, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Entries").field("index", &self.index).finish_non_exhaustive()
    }
}
