//! Reads a save where it lies, with no decoding.
//!
//! `savewright_compiler::Builder::new().view("Game")` generates a `GameView<'a>`, and a view of each
//! type that `Game` holds. A view has a method for each field, which allocates nothing and gives what
//! [`Save::decode`](crate::Save::decode) would, or an error. docs/views.md has examples.

mod canonical;
mod file;
mod list;
mod map;
mod message;
mod owned;
mod records;
mod textual;
mod values;
mod wrappers;

pub use file::{File, from_bytes};
pub use list::{Array, Iter, List, Set};
pub use map::{Entries, Key, Map};
pub use message::Unknown;
#[cfg(feature = "derive")]
pub use owned::thaw;
pub use textual::Json;
pub use wrappers::Ref;

use self::canonical::Canonical;
use self::message::{Bounds, Message, Site};
use self::records::Records;
use crate::payload::codec::{Form, Value};
use crate::{Error, Root};

/// What generated code calls. It is no part of the API.
#[doc(hidden)]
pub mod __private {
    pub use super::canonical::Canonical;
    pub use super::message::{Bounds, Field, Message, Site, defaults_of};
    pub use super::records::Records;
    pub use super::values::{is_plain_canonical, read_plain};
    pub use crate::{
        __message_view as message_view, __plain_view as plain_view, __wrapper_view as wrapper_view,
    };
}

/// A root that the build script asked views for.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no views",
    note = "ask for them in build.rs: `savewright_compiler::Builder::new().view(\"Name\").build()`"
)]
pub trait Viewed: Root {
    /// The view of the whole save, such as `GameView<'a>`.
    type View<'a>;

    #[doc(hidden)]
    fn view(message: Message<'_>) -> Self::View<'_>;
}

/// Views a bare payload of the current version, as [`Save::encode`](crate::Save::encode) gives it.
/// Nothing is read yet.
pub fn from_payload<T: Viewed>(payload: &[u8]) -> T::View<'_> {
    T::view(Message::root(payload, None))
}

/// What a view's method returns: another view, borrowed text or bytes, or a value that needs no heap.
///
/// A type is stored either as one record or as any number of them, and implements the hidden
/// methods for its own way. The provided ones derive the other.
pub trait View<'a>: Clone {
    /// The type that a load gives for it.
    type Owned: Value;

    /// Decodes it. Views have this as `to_owned`; here it also serves options, tuples and arrays.
    fn into_owned(self) -> Result<Self::Owned, Error> {
        self.own(&mut 0)
    }

    /// Decodes it, and adds what that allocates to `memory`.
    #[doc(hidden)]
    fn own(&self, memory: &mut usize) -> Result<Self::Owned, Error>;

    /// Reads the value of one record. For a collection that is a wrapper message.
    #[doc(hidden)]
    #[inline]
    fn read(value: &'a [u8], site: Site<'a>) -> Result<Self, Error> {
        Self::read_field(Records::new(value, 1), site)
    }

    /// Reads a field that has its type's own default.
    #[doc(hidden)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_field(records: Records<'a>, site: Site<'a>) -> Result<Self, Error> {
        values::read_record(records.only(Self::Owned::wire_type(site.form))?, site)
    }

    /// Says whether a field with no records reads as the type's own default.
    #[doc(hidden)]
    #[inline]
    fn may_be_absent(form: Form) -> bool {
        Self::Owned::zero(form).is_some()
    }

    /// Checks the constraints, or has the parts checked when they are read.
    #[doc(hidden)]
    #[inline]
    fn within(self, _bounds: Bounds) -> Result<Self, Error> {
        Ok(self)
    }

    /// Says whether the value of one record is just what a writer makes of it.
    #[doc(hidden)]
    fn is_canonical(value: &'a [u8], site: Site<'a>) -> bool {
        Canonical::all(value, site, |fields| Self::take_canonical(fields, 1, site, false))
    }

    /// Takes a field off the front, and says the same of it.
    #[doc(hidden)]
    fn take_canonical(
        fields: &mut Canonical<'a>,
        id: u32,
        site: Site<'a>,
        omits_zero: bool,
    ) -> bool {
        fields.single::<Self>(id, site, omits_zero)
    }
}
