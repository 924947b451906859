//! How derived code reaches the codec of a field's type.

use std::marker::PhantomData;

use savewright_model::{Range, Type};

use super::{DefaultValue, Stored};
use crate::payload::codec::{
    Audit, Effort, Form, Markers, Registry, Sink, SortKey, WireType, field,
};
use crate::payload::wire;

/// The functions of [`Value`](crate::payload::codec::Value), called as `Codec::<_, T>::write`. A map
/// has that trait for many markers, and [`Stored`] picks one.
#[derive(Debug)]
pub struct Codec<M, T: Stored<M>>(PhantomData<(M, T)>);

macro_rules! forward {
    ($($name:ident($($argument:ident: $ty:ty),*) $(-> $result:ty)?;)*) => {$(
        /// Calls the type's own.
        #[cfg_attr(not(debug_assertions), inline(always))]
        pub fn $name($($argument: $ty),*) $(-> $result)? {
            T::$name($($argument),*)
        }
    )*};
}

impl<M, T: Stored<M>> Codec<M, T> {
    /// The type's own.
    pub const IS_NUMBER: bool = T::IS_NUMBER;

    forward! {
        describe(registry: &mut Registry) -> Type;
        wire_type(form: Form) -> WireType;
        is_collection(form: Form) -> bool;
        write_body(value: &T, out: &mut impl Sink, form: Form);
        read_body(input: &mut &[u8], audit: &mut Audit, form: Form) -> Option<T>;
        write(value: &T, tag: u64, out: &mut impl Sink, form: Form);
        read(input: &mut &[u8], audit: &mut Audit, form: Form) -> Option<T>;
        write_field(value: &T, id: u32, out: &mut impl Sink, form: Form);
        read_field(id: u32, input: &mut &[u8], audit: &mut Audit, form: Form) -> Option<T>;
        len_guess(value: &T, effort: Effort) -> usize;
        audit(value: &T, audit: &mut Audit);
        audit_zero(value: &T, audit: &mut Audit);
        is_zero(value: &T, form: Form) -> bool;
        zero(form: Form) -> Option<T>;
        is_within(value: &T, range: Range, form: Form) -> bool;
        length(value: &T) -> usize;
        sort_key(value: &T, form: Form) -> SortKey<'_>;
    }

    /// Writes a field that has its type's own default.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn write_unless_zero(id: u32, value: &T, form: Form, out: &mut impl Sink) {
        field::write(id, value, form, out);
    }

    /// Writes a field that declares a default. It is left out where both are zero.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn write_or(id: u32, value: &T, form: Form, out: &mut impl Sink, default: DefaultValue) {
        if T::DEFAULT_KIND.is_collection(form) {
            field::write(id, value, form, out);
        } else if value.is_zero(form) && default.is_zero(&T::DEFAULT_KIND, form) {
            value.audit_zero(out.audit());
        } else {
            value.write_field(id, out, form);
        }
    }

    /// Reads what [`Self::write_or`] wrote.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read_or(
        id: u32,
        form: Form,
        input: &mut &[u8],
        audit: &mut Audit,
        default: DefaultValue,
    ) -> Option<T> {
        if T::DEFAULT_KIND.is_collection(form) {
            return field::read(id, form, input, audit);
        }
        if wire::take_varint(&mut &**input).is_some_and(|tag| tag >> 3 == u64::from(id)) {
            return T::read_field(id, input, audit, form);
        }
        if default.is_zero(&T::DEFAULT_KIND, form) {
            T::read(&mut &[0; 8][..], audit, form)
        } else {
            None
        }
    }
}

macro_rules! each {
    ($($name:ident)*) => {
        /// The markers of the parts of a map, a tuple or a generic type.
        #[derive(Debug)]
        pub struct Each<$($name = ()),*>(PhantomData<($($name,)*)>);

        impl<$($name),*> Markers for Each<$($name),*> {
            $(type $name = $name;)*
        }
    };
}

each!(A B C D E F G H I J K L);

/// Gives `T` a name that mentions `Self`. An alias must use all its parameters.
pub trait With<T> {
    /// `T`
    type It;
}

impl<Owner, T> With<T> for Owner {
    type It = T;
}
