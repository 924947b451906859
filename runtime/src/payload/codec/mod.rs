//! The typed binary codec: one [`Value`] impl for each kind of type.
//!
//! This is the fast path only. The reader expects fields in ID order and gives up with no details;
//! the writer never fails, and only marks its [`Audit`] as suspect. Either then hands the bytes to
//! the [`Transcoder`](crate::payload::transcoder::Transcoder), which repairs them or names the error.
//!
//! The exported macros expect the name `sw` for this module, or in generated code for `__private`.
//!
//! A field's ID and form are constants only where the calls down to the bytes are inlined, and
//! hints alone gave half the speed. Debug builds are exempt, since it would swell their stack frames.

mod array;
mod audit;
mod boxed;
pub mod field;
mod float;
mod form;
mod forward;
mod frozen;
pub mod guess;
mod integer;
mod links;
pub(crate) mod list;
pub(crate) mod map;
#[cfg(feature = "file")]
pub(crate) mod marks;
#[cfg(not(feature = "file"))]
#[path = "no_marks.rs"]
pub(crate) mod marks;
mod option;
pub(crate) mod order;
mod packed;
mod reference;
mod registry;
pub(crate) mod set;
mod sink;
#[cfg(test)]
mod tests;
mod text;
mod textual;
pub(crate) mod time;
mod tuple;
pub mod unit;
mod value;
pub mod variant;
mod varint;

#[cfg(feature = "derive")]
pub(crate) use array::try_from_fn;
pub use audit::Audit;
pub(crate) use float::stepless;
pub use form::Form;
pub use guess::Effort;
pub(crate) use integer::take_number;
pub(crate) use links::digest;
pub(crate) use packed::count as count_packed;
pub use reference::{Keyed, Ref};
pub use registry::{History, Registry};
pub use sink::{Sink, Writer};
pub use unit::Unit;
pub use value::{Markers, SortKey, Value};
pub use varint::Varint;

pub use savewright_model::Range;

pub use super::wire::WireType;
