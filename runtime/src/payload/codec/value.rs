//! The trait that generated code implements.

use std::borrow::Cow;
use std::mem::ManuallyDrop;

use savewright_model::{Range, Type};

use super::{Audit, Effort, Form, Registry, Sink, Writer, field, packed};
use crate::Limits;
use crate::payload::wire::WireType;

/// A type that a schema can hold. The provided methods suit a message, so a struct or an enum
/// implements only `describe`, `write_body`, `read_body` and, if it has constraints, `audit`.
///
/// `M` is `()`, unless the type is or holds one of another crate. Rust lets a game implement the trait
/// for that only if `M` is a type of the game's own, so each mirror declares such a *marker*.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be stored in a save",
    label = "not a type that a schema can hold",
    note = "derive `Save` for it or for a mirror of it, or write `#[save(serde)]` or `#[save(skip)]` on the field"
)]
pub trait Value<M = ()>: Sized + 'static {
    /// Whether this is `u8`, whose `Vec` may be `bytes`.
    const IS_U8: bool = false;
    /// Whether this is a `bool`, an integer or a float.
    const IS_NUMBER: bool = false;
    /// Whether this is `String`.
    const IS_TEXT: bool = false;
    /// Whether this is known to be a struct with numbered fields, so that no list of it is packed.
    const IS_STRUCT: bool = false;
    /// Whether this is a message of at most eight numbers, which never take 128 bytes.
    const IS_FLAT: bool = false;
    /// How many `Vec<u8>` the type expression holds. See [`Form::u8_lists`].
    const BYTE_VECS: u32 = 0;
    /// Whether `Ord` is known to agree with [`Self::sort_key`].
    const ORDERED: bool = false;

    /// Returns the type expression. Named types are added to the registry.
    fn describe(registry: &mut Registry) -> Type;

    /// Writes the contents of a message. Any other type is field 1 of one.
    fn write_body(&self, out: &mut impl Sink, form: Form) {
        field::write(1, self, form, out);
    }

    /// Reads what [`Self::write_body`] wrote, and leaves what it does not expect.
    fn read_body(input: &mut &[u8], audit: &mut Audit, form: Form) -> Option<Self> {
        field::read(1, form, input, audit)
    }

    /// Guesses how many bytes it takes. That changes the speed, and never the bytes.
    #[inline]
    fn len_guess(&self, _effort: Effort) -> usize {
        size_of::<Self>().min(16)
    }

    /// Checks the constraints and notes the keys that this message declares, but not its children's.
    #[inline]
    fn audit(&self, _audit: &mut Audit) {}

    /// Returns the wire type of [`Self::write`].
    #[inline]
    fn wire_type(_form: Form) -> WireType {
        WireType::Len
    }

    /// Says whether a field of this type is something other than one record, so that nesting it
    /// takes a wrapper message.
    #[inline]
    fn is_collection(_form: Form) -> bool {
        false
    }

    /// Writes one record. A `tag` of zero is left out, as inside a packed list.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, tag: u64, out: &mut impl Sink, form: Form) {
        self.audit(out.audit());
        if Self::IS_FLAT {
            return out.flat(tag, self);
        }
        out.message(
            tag,
            self.len_guess(Effort::Glance),
            #[cfg_attr(not(debug_assertions), inline(always))]
            |out| self.write_body(out, form),
        );
    }

    /// Reads what follows a tag.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(input: &mut &[u8], audit: &mut Audit, form: Form) -> Option<Self> {
        let value = field::message(
            input,
            audit,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |body, audit| Self::read_body(body, audit, form),
        )?;
        // See `field::message` on why nothing here may drop it.
        let value = ManuallyDrop::new(value);
        value.audit(audit);
        Some(ManuallyDrop::into_inner(value))
    }

    /// Writes a field, whose value is or is not the default.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_field(&self, id: u32, out: &mut impl Sink, form: Form) {
        self.write(field::tag_of::<M, Self>(id, form), out, form);
    }

    /// Reads a field. One that is absent is [`Self::zero`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_field(id: u32, input: &mut &[u8], audit: &mut Audit, form: Form) -> Option<Self> {
        if field::take_tag(input, field::tag_of::<M, Self>(id, form)) {
            Self::read(input, audit, form)
        } else {
            Self::zero(form)
        }
    }

    /// Says whether it is zero or empty on the wire.
    #[inline]
    fn is_zero(&self, _form: Form) -> bool {
        false
    }

    /// Returns the type's own default, if that is zero or empty on the wire.
    #[inline]
    fn zero(_form: Form) -> Option<Self> {
        None
    }

    /// Audits a value that is left out, which [`Self::write`] therefore never sees.
    #[inline]
    fn audit_zero(&self, _audit: &mut Audit) {}

    /// Writes one record that holds all these numbers.
    #[inline]
    fn write_packed(items: &[Self], tag: u64, out: &mut impl Sink, form: Form) {
        packed::write_each(items, tag, out, form);
    }

    /// Reads the contents of a packed record.
    fn read_packed(body: &[u8], audit: &mut Audit, form: Form) -> Option<Vec<Self>> {
        packed::read_each(body, audit, form)
    }

    /// Does for an array what [`Self::write_packed`] does.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_array<const N: usize>(items: &[Self; N], tag: u64, out: &mut impl Sink, form: Form) {
        Self::write_packed(items, tag, out, form);
    }

    /// Does for an array what [`Self::read_packed`] does.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_array<const N: usize>(body: &[u8], audit: &mut Audit, form: Form) -> Option<[Self; N]> {
        packed::read_each_of_array(body, audit, form)
    }

    /// Says whether every number at the leaf lies in the range, as it will read back.
    #[inline]
    fn is_within(&self, _range: Range, _form: Form) -> bool {
        true
    }

    /// Returns what `@max_len` bounds.
    #[inline]
    fn length(&self) -> usize {
        0
    }

    /// Returns what orders it in a set or among map keys, and identifies it as a `@key`.
    fn sort_key(&self, form: Form) -> SortKey<'_> {
        SortKey::of_message(self, form)
    }
}

/// A marker for each part of a map, a tuple or a generic type.
#[allow(missing_docs, reason = "they are named for their positions")]
#[rustfmt::skip]
pub trait Markers { type A; type B; type C; type D; type E; type F; type G; type H; type I; type J; type K; type L; }

#[rustfmt::skip]
impl Markers for () {
    type A = (); type B = (); type C = (); type D = (); type E = (); type F = ();
    type G = (); type H = (); type I = (); type J = (); type K = (); type L = ();
}

/// See [`Value::sort_key`].
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SortKey<'a> {
    /// A number, a flag set or an enum's ID.
    Number(i128),
    /// A text, a UUID or an encoded message.
    Bytes(Cow<'a, [u8]>),
}

impl SortKey<'_> {
    pub(crate) fn of_message<M>(value: &impl Value<M>, form: Form) -> Self {
        let mut writer = Writer::new(Vec::new(), &Limits::default());
        value.write_body(&mut writer, form);
        Self::Bytes(writer.take_bytes().into())
    }
}
