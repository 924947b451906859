//! Passes a value on to serde_json, and respells what JSON has no form for.

use serde::ser::{self, Error as _, Serialize, Serializer};

use super::{FLOAT, SOME};

/// Serializes its value, and all inside it, through [`Respell`].
pub(super) struct Exact<'a, T: ?Sized>(pub &'a T);

impl<T: Serialize + ?Sized> Serialize for Exact<'_, T> {
    fn serialize<S: Serializer>(&self, inner: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(Respell { inner, somes: 0 })
    }
}

struct Respell<S> {
    inner: S,
    /// How many `Some` lie directly around the value. JSON writes nothing for them.
    somes: u32,
}

/// Takes the parts of a list, a map or a struct.
struct Parts<S>(S);

type Name = &'static str;

macro_rules! plain {
    ($($method:ident($($argument:ident: $ty:ty),*);)*) => {$(
        fn $method(self, $($argument: $ty),*) -> Result<S::Ok, S::Error> {
            self.inner.$method($($argument),*)
        }
    )*};
}

macro_rules! floats {
    ($($method:ident($ty:ty);)*) => {$(
        fn $method(self, value: $ty) -> Result<S::Ok, S::Error> {
            match value.is_finite() {
                true => self.inner.$method(value),
                false => self.inner.collect_map([(FLOAT, value.to_string())]),
            }
        }
    )*};
}

macro_rules! compounds {
    ($($method:ident($($argument:ident: $ty:ty),*) -> $parts:ident;)*) => {$(
        type $parts = Parts<S::$parts>;

        fn $method(self, $($argument: $ty),*) -> Result<Self::$parts, S::Error> {
            self.inner.$method($($argument),*).map(Parts)
        }
    )*};
}

impl<S: Serializer> Serializer for Respell<S> {
    type Ok = S::Ok;
    type Error = S::Error;

    plain! {
        serialize_u8(value: u8); serialize_u16(value: u16); serialize_u32(value: u32);
        serialize_u64(value: u64); serialize_u128(value: u128);
        serialize_i8(value: i8); serialize_i16(value: i16); serialize_i32(value: i32);
        serialize_i64(value: i64); serialize_i128(value: i128);
        serialize_bool(value: bool); serialize_char(value: char);
        serialize_str(value: &str); serialize_bytes(value: &[u8]);
        serialize_unit_variant(name: Name, index: u32, variant: Name);
    }

    floats! { serialize_f32(f32); serialize_f64(f64); }

    compounds! {
        serialize_seq(len: Option<usize>) -> SerializeSeq;
        serialize_tuple(len: usize) -> SerializeTuple;
        serialize_tuple_struct(name: Name, len: usize) -> SerializeTupleStruct;
        serialize_tuple_variant(name: Name, index: u32, variant: Name, len: usize) -> SerializeTupleVariant;
        serialize_map(len: Option<usize>) -> SerializeMap;
        serialize_struct(name: Name, len: usize) -> SerializeStruct;
        serialize_struct_variant(name: Name, index: u32, variant: Name, len: usize) -> SerializeStructVariant;
    }

    fn serialize_unit(self) -> Result<S::Ok, S::Error> {
        match self.somes {
            0 => self.inner.serialize_unit(),
            somes => self.inner.collect_map([(SOME, somes)]),
        }
    }

    fn serialize_none(self) -> Result<S::Ok, S::Error> {
        self.serialize_unit()
    }

    fn serialize_unit_struct(self, _: Name) -> Result<S::Ok, S::Error> {
        self.serialize_unit()
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<S::Ok, S::Error> {
        value.serialize(Self { somes: self.somes + 1, ..self })
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: Name,
        value: &T,
    ) -> Result<S::Ok, S::Error> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        name: Name,
        index: u32,
        variant: Name,
        value: &T,
    ) -> Result<S::Ok, S::Error> {
        self.inner.serialize_newtype_variant(name, index, variant, &Exact(value))
    }
}

macro_rules! parts {
    ($($parts:ident::$method:ident($($key:ident)?) { $($more:tt)* })*) => {$(
        impl<S: ser::$parts> ser::$parts for Parts<S> {
            type Ok = S::Ok;
            type Error = S::Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $($key: Name,)? value: &T) -> Result<(), S::Error> {
                self.0.$method($($key,)? &Exact(value))
            }

            fn end(self) -> Result<S::Ok, S::Error> {
                self.0.end()
            }

            $($more)*
        }
    )*};
}

parts! {
    SerializeSeq::serialize_element() {}
    SerializeTuple::serialize_element() {}
    SerializeTupleStruct::serialize_field() {}
    SerializeTupleVariant::serialize_field() {}
    SerializeStruct::serialize_field(key) {}
    SerializeStructVariant::serialize_field(key) {}
    SerializeMap::serialize_value() {
        /// A key that is no string becomes the string of its JSON, as serde_json's numbers do.
        fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), S::Error> {
            let json = serde_json::to_string(&Exact(key)).map_err(S::Error::custom)?;
            // `None` must differ from `Some("null")`.
            let json = if json == "null" { format!("{{\"{SOME}\":0}}") } else { json };
            self.0.serialize_key(&serde_json::from_str::<String>(&json).unwrap_or(json))
        }
    }
}
