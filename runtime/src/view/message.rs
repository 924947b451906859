//! What the view of a struct or an enum holds, and how it reads a field.

use std::any::TypeId;
use std::fmt;

use savewright_model::Range;

use super::file::Contents;
use super::records::{Records, mistyped, not_canonical, take_record};
use super::{View, owned, values};
use crate::file::format::LazySections;
use crate::payload::cache::{Cache, transcoder_for};
use crate::payload::codec::{Form, Value};
use crate::payload::path::Segment;
use crate::payload::transcoder::{first_value, invalid, record_id, too_deep, variant_id};
use crate::payload::wire::{self, WireType};
use crate::{Error, Limits};

/// A `@range` and a `@max_len`.
#[derive(Clone, Copy)]
pub struct Bounds {
    /// It reaches the numbers inside.
    pub range: Option<&'static Range>,
    /// It reaches the outermost text or collection.
    pub max_len: u64,
}

impl Bounds {
    /// No constraints.
    pub const NONE: Self = Self { range: None, max_len: u64::MAX };

    /// Adds those of what holds the value. Their range takes the place of this one.
    #[inline]
    pub(super) fn then(self, outer: Self) -> Self {
        Self { range: outer.range.or(self.range), max_len: self.max_len.min(outer.max_len) }
    }

    /// Returns those of a collection's elements.
    #[inline]
    pub(super) fn of_items(self) -> Self {
        Self { range: self.range, ..Self::NONE }
    }

    #[inline]
    pub(super) fn check_len(self, len: usize) -> Result<(), Error> {
        #[cold]
        fn too_long(max_len: u64) -> Error {
            invalid(format!("it is longer than @max_len({max_len}) allows"))
        }
        if len as u64 <= self.max_len { Ok(()) } else { Err(too_long(self.max_len)) }
    }
}

/// What the schema says of a field.
pub struct Field {
    /// Its ID.
    pub id: u32,
    /// The path of its errors, such as `Entity.health`.
    pub name: &'static str,
    /// How it is stored.
    pub form: Form,
    /// Its constraints.
    pub bounds: Bounds,
    /// The other members of its `@oneof`.
    pub rivals: &'static [u32],
    /// Gives the default of the message that it is in. See [`defaults_of`].
    pub defaults: fn() -> Result<&'static [u8], Error>,
}

impl Field {
    /// Stands for the field above the root.
    pub const NONE: Self = Self {
        id: 0,
        name: "",
        form: Form::PLAIN,
        bounds: Bounds::NONE,
        rivals: &[],
        defaults: || Ok(&[]),
    };

    /// Gives an error its place.
    #[cold]
    pub(super) fn blame(&self, error: Error) -> Error {
        error.under(Segment::Name(self.name.into()))
    }
}

/// Returns the canonical records of a struct with all its defaults, or with a `VARIANT` from 0 up those
/// of that variant. Only a payload of another writer lacks a field that needs them.
pub fn defaults_of<T: Value, const VARIANT: i32>() -> Result<&'static [u8], Error> {
    static DEFAULTS: Cache<(TypeId, i32), Vec<u8>> = Cache::new();
    let whole = DEFAULTS.try_get((TypeId::of::<T>(), VARIANT), &|| {
        let mut empty = Vec::new();
        if VARIANT >= 0 {
            wire::put_delimited(&mut empty, record_id(VARIANT), &[]);
        }
        transcoder_for::<T>()?.canonical(&empty, &Limits::default(), None)
    })?;
    Ok(if VARIANT >= 0 { first_value(whole) } else { whole })
}

/// Where a message lies.
#[derive(Clone, Copy)]
pub(super) struct Origin<'a> {
    /// `None` in a bare payload.
    pub(super) file: Option<&'a Contents<'a>>,
    /// How many structs and enums are around it.
    depth: usize,
}

impl Origin<'_> {
    #[inline]
    pub(super) fn limits(self) -> Limits {
        self.file.map_or_else(Limits::default, |file| file.limits)
    }
}

/// Where a value lies, and how it is stored there.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub(super) origin: Origin<'a>,
    pub(super) field: &'static Field,
    pub(super) form: Form,
}

impl Site<'_> {
    /// Returns the site of what a newtype or a ref wraps.
    #[inline]
    #[must_use]
    pub fn with_form(self, form: Form) -> Self {
        Self { form, ..self }
    }

    /// Returns the site of a tuple's or an entry's next part, which is a `T`, and moves on.
    #[inline]
    pub(super) fn next<T: Value>(&mut self) -> Self {
        std::mem::replace(self, self.with_form(self.form.after(T::BYTE_VECS)))
    }
}

/// The bytes of a struct, an enum or a variant.
#[derive(Clone, Copy)]
pub struct Message<'a> {
    /// Empty for the root of a file that is read in sections.
    bytes: &'a [u8],
    origin: Origin<'a>,
}

impl<'a> Message<'a> {
    pub(super) fn root(bytes: &'a [u8], file: Option<&'a Contents<'a>>) -> Self {
        Self { bytes, origin: Origin { file, depth: 0 } }
    }

    /// Goes into a record. The limit keeps a game's own recursion from overflowing its stack.
    #[inline]
    pub fn new(bytes: &'a [u8], site: Site<'a>) -> Result<Self, Error> {
        let origin = Origin { depth: site.origin.depth + 1, ..site.origin };
        if origin.depth >= origin.limits().depth {
            return Err(too_deep(&origin.limits()));
        }
        Ok(Self { bytes, origin })
    }

    /// Reads a field that has its type's own default.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn field<V: View<'a>>(&self, field: &'static Field) -> Result<V, Error> {
        self.read(Records::new(self.bytes, field.id), field, None::<fn() -> V::Owned>)
    }

    /// Reads a field that declares a default.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn field_or<V: View<'a>>(
        &self,
        field: &'static Field,
        default: impl FnOnce() -> V::Owned,
    ) -> Result<V, Error> {
        self.read(Records::new(self.bytes, field.id), field, Some(default))
    }

    /// Does what [`Self::field`] does, for a root.
    pub fn section<V: View<'a>>(&self, field: &'static Field) -> Result<V, Error> {
        self.read(self.records_of_root(field.id), field, None::<fn() -> V::Owned>)
    }

    /// Does what [`Self::field_or`] does, for a root.
    pub fn section_or<V: View<'a>>(
        &self,
        field: &'static Field,
        default: impl FnOnce() -> V::Owned,
    ) -> Result<V, Error> {
        self.read(self.records_of_root(field.id), field, Some(default))
    }

    /// Returns an enum's variant: its ID and its fields.
    #[inline]
    pub fn variant(&self, name: &'static str) -> Result<(i32, Self), Error> {
        let mut rest = self.bytes;
        let variant = take_record(&mut rest).and_then(|(tag, bytes)| match rest {
            _ if tag & 7 != WireType::Len as u32 => Err(mistyped(tag, WireType::Len)),
            [] => Ok((variant_id(tag >> 3), Self { bytes, ..*self })),
            _ => Err(not_canonical("more than one variant is stored")),
        });
        variant.map_err(|error| error.under(Segment::Name(name.into())))
    }

    /// Returns the fields of a variant that an open enum does not know.
    pub fn unknown(self, id: i32) -> Unknown<'a> {
        Unknown { id, data: self.bytes }
    }

    /// Makes the error for a variant that a closed enum does not know.
    #[cold]
    pub fn no_variant(name: &'static str, id: i32) -> Error {
        invalid(format!("`{name}` has no variant with the ID {id}"))
            .under(Segment::Name(name.into()))
    }

    /// Decodes it, and adds what that allocates to `memory`.
    pub fn own<T: Value>(&self, memory: &mut usize) -> Result<T, Error> {
        match self.sections() {
            Some(sections) => owned::decode(&sections.payload()?, self.origin, memory),
            None => owned::decode(self.bytes, self.origin, memory),
        }
    }

    /// Returns the site of no field in particular, inside this message.
    pub(super) fn inside(&self) -> Site<'a> {
        Site { origin: self.origin, field: &Field::NONE, form: Form::PLAIN }
    }

    fn sections(&self) -> Option<&'a LazySections<'a>> {
        self.origin.file.filter(|_| self.origin.depth == 0)?.sections()
    }

    fn records_of_root(&self, id: u32) -> Records<'a> {
        match self.sections() {
            Some(sections) => Records::of_section(sections.get(id), id),
            None => Records::new(self.bytes, id),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read<V: View<'a>>(
        &self,
        records: Records<'a>,
        field: &'static Field,
        default: Option<impl FnOnce() -> V::Owned>,
    ) -> Result<V, Error> {
        let site = Site { origin: self.origin, field, form: field.form };
        let view = if !field.rivals.is_empty() && self.origin.file.is_none() {
            self.check_oneof(field).and_then(|()| V::read_field(records, site))
        } else if default.is_none() && V::may_be_absent(field.form) {
            V::read_field(records, site)
        } else {
            read_or_default(records, site, default)
        };
        match view {
            Ok(view) => view.within(field.bounds),
            error => error,
        }
        .map_err(|error| field.blame(error))
    }

    /// In a bare payload a member of a `@oneof` clears those before it. A file keeps them all.
    fn check_oneof(&self, field: &Field) -> Result<(), Error> {
        let ids = wire::Records::new(self.bytes).flatten().map(|record| record.id);
        let mut from_own = ids.skip_while(|id| *id != field.id);
        match from_own.any(|id| field.rivals.contains(&id)) {
            true => Err(not_canonical("another member of its @oneof is stored too")),
            false => Ok(()),
        }
    }
}

/// Reads a field whose default may be something other than zero.
#[cfg_attr(not(debug_assertions), inline(always))]
fn read_or_default<'a, V: View<'a>>(
    records: Records<'a>,
    site: Site<'a>,
    default: Option<impl FnOnce() -> V::Owned>,
) -> Result<V, Error> {
    let wire = V::Owned::wire_type(site.form);
    if V::Owned::is_collection(site.form) {
        if { records }.next(wire)?.is_some() {
            return V::read_field(records, site);
        }
    } else if let Some(value) = records.only(wire)? {
        return V::read(value, site);
    } else if default.is_some_and(|default| default().is_zero(site.form)) {
        return V::read(values::zeros(wire), site);
    }
    read_default(site)
}

#[cold]
#[inline(never)]
fn read_default<'a, V: View<'a>>(site: Site<'a>) -> Result<V, Error> {
    V::read_field(Records::new((site.field.defaults)()?, site.field.id), site)
}

/// It shows no field, since reading one may fail or touch a file.
impl fmt::Debug for Message<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

/// A variant that this build does not know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unknown<'a> {
    id: i32,
    data: &'a [u8],
}

impl<'a> Unknown<'a> {
    /// Returns the variant's ID.
    pub fn id(&self) -> i32 {
        self.id
    }

    /// Returns the variant's fields, as a protobuf message.
    pub fn data(&self) -> &'a [u8] {
        self.data
    }

    /// Copies it.
    pub fn to_owned(&self) -> crate::Unknown {
        crate::Unknown::new(self.id, self.data)
    }
}

/// The [`View`] impl of a tuple struct around a [`Message`]. `is_struct` is false for an enum.
/// `canonical` takes all its fields, and only a type that is used in keys needs it.
#[doc(hidden)]
#[macro_export]
macro_rules! __message_view {
    ($view:ident, $owned:ty, is_struct: $is_struct:literal, canonical: $canonical:expr) => {
        impl<'a> view::View<'a> for $view<'a> {
            type Owned = $owned;

            fn own(&self, memory: &mut usize) -> Result<$owned, Error> {
                self.0.own(memory)
            }

            #[inline]
            fn read(value: &'a [u8], site: vw::Site<'a>) -> Result<Self, Error> {
                vw::Message::new(value, site).map(Self)
            }

            #[inline]
            fn may_be_absent(_: sw::Form) -> bool {
                $is_struct
            }

            fn is_canonical(value: &'a [u8], site: vw::Site<'a>) -> bool {
                vw::Canonical::message(value, site, $canonical)
            }
        }
    };
}
