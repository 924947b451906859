//! Reads a save where it lies, with no decoding.
//!
//! `savewright_compiler::Builder::new().view("Game")` generates a `GameView<'a>`, and a view of each
//! type that `Game` holds. A view has a method for each field, which allocates nothing and gives what
//! [`Save::decode`](crate::Save::decode) would, or an error.
//!
//! # What a method returns
//!
//! Each returns a `Result`. A tuple struct's methods are `_0`, `_1` and so on.
//!
//! | field | gives |
//! | --- | --- |
//! | a number, `char`, `bool`, `uuid`, time or flags; an array of up to 16 numbers | the value |
//! | a `@wire(int)` enum; a closed enum of unit variants | the value |
//! | `string`, `bytes`, `json` | `&str`, `&[u8]`, [`Json`] |
//! | a struct `Pet` | `PetView` |
//! | any other enum `Weapon` | `WeaponView`, whose `variant()` gives a `WeaponVariant` to match on |
//! | a newtype `Name` | the value if its content is given as a value, else `NameView` with `.0` |
//! | `T?`, `(A, B)`, `ref<T>` | an option or a tuple of views; [`Ref`] |
//! | `list`, `set`, `map`, any other array | [`List`], [`Set`], [`Map`], [`Array`] |
//!
//! Every view has `to_owned`. A view gains a `_` if a type of the schema has its name, and so does
//! the method of a field named `to_owned`.
//!
//! The views of a derived root lie in its history's module, as in `game_history::GameView`. Below the
//! root they give frozen types, which `view::thaw` turns into the game's own.
//!
//! # What it costs
//!
//! A field's method steps over the records of its struct, so keep a result that you need twice.
//!
//! A block is checked, and decompressed, when a view first touches it. The least that a view touches
//! is one block of up to 256 KiB, or all the blocks of one field, element or entry of the root. With
//! no compression, text is borrowed from the file. The first default that a view fills in for a type
//! allocates that type's defaults. `Limits::memory` counts each `to_owned` on its own.
//!
//! A mapped file must not change while it is viewed. A store never writes into a save, but replaces it.
//!
//! # Errors
//!
//! A view checks what it reads, constraints included, and no more. So it does not notice damage
//! elsewhere, a repeated `@key`, or a ref to nothing, which keeps its key.
//!
//! Another protobuf writer's payload may have its fields in any order, lack some, or have unknown
//! ones. A field stored twice, unpacked numbers, or map keys out of order may be `Invalid`. Decode
//! such a payload, and encode it again.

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
