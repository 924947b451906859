//! Reads what [`write`](super::write) wrote, and all that serde_json writes by itself.

use std::fmt;

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{Deserializer, Error as _, IntoDeserializer, MapAccess, Unexpected, Visitor};
use serde_json::Error;
use serde_json::value::RawValue;

use super::{FLOAT, SOME};

/// One value, as a part of the text of a [`Json`](crate::Json), which is not deep.
#[derive(Clone, Copy)]
pub(super) struct Text<'a> {
    json: &'a str,
    /// A key is a string, whatever it stands for.
    is_key: bool,
}

impl<'a> Text<'a> {
    pub(super) fn new(json: &'a str) -> Self {
        Self { json, is_key: false }
    }

    fn string(self) -> Option<String> {
        self.json.starts_with('"').then(|| serde_json::from_str(self.json).ok())?
    }

    /// Returns the JSON inside a key that stands for anything but a string.
    fn inside_key(self) -> Option<String> {
        self.string().filter(|_| self.is_key)
    }

    /// Parses the value of an object that has only this key.
    fn respelled<T: std::str::FromStr>(self, key: &str) -> Option<T> {
        let rest = self.json.strip_prefix("{\"")?.strip_prefix(key)?.strip_prefix("\":")?;
        rest.trim_matches(['"', ' ', '}']).parse().ok()
    }

    fn entries<'de>(
        self,
    ) -> Result<MapDeserializer<'de, std::vec::IntoIter<(Self, Self)>, Error>, Error> {
        let entries = serde_json::Deserializer::from_str(self.json).deserialize_map(Entries)?;
        Ok(MapDeserializer::new(entries.into_iter()))
    }
}

/// Cuts an object into its keys and values, in their order.
struct Entries;

impl<'a> Visitor<'a> for Entries {
    type Value = Vec<(Text<'a>, Text<'a>)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut entries = Vec::new();
        while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            entries.push((Text { json: key.get(), is_key: true }, Text::new(value.get())));
        }
        Ok(entries)
    }
}

impl<'de> IntoDeserializer<'de, Error> for Text<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// These may stand in quotes. std parses them, since serde_json rounds some floats.
macro_rules! scalars {
    ($($method:ident $visit:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            match self.json.trim_matches('"').parse() {
                Ok(value) => visitor.$visit(value),
                Err(_) => Text::new(self.inside_key().as_deref().unwrap_or(self.json)).deserialize_any(visitor),
            }
        }
    )*};
}

/// These are no strings.
macro_rules! others {
    ($($method:ident($($ty:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $(_: $ty,)* visitor: V) -> Result<V::Value, Error> {
            Text::new(self.inside_key().as_deref().unwrap_or(self.json)).deserialize_any(visitor)
        }
    )*};
}

type Name = &'static str;

impl<'de> Deserializer<'de> for Text<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let json = self.json;
        match json.as_bytes().first() {
            Some(b'[') => {
                let items: Vec<&RawValue> = serde_json::from_str(json)?;
                let items = items.into_iter().map(|item| Text::new(item.get()));
                SeqDeserializer::new(items).deserialize_any(visitor)
            }
            Some(b'{') => match (self.respelled(FLOAT), self.respelled::<u8>(SOME)) {
                (Some(number), _) => visitor.visit_f64(number),
                (_, Some(0)) => visitor.visit_unit(),
                (_, Some(_)) => self.deserialize_option(visitor),
                _ => self.entries()?.deserialize_any(visitor),
            },
            Some(b'"') => visitor.visit_string(serde_json::from_str(json)?),
            Some(b'n') => visitor.visit_unit(),
            Some(b't' | b'f') => visitor.visit_bool(json == "true"),
            _ => match (json.parse(), json.parse(), json.parse()) {
                (Ok(number), ..) => visitor.visit_u64(number),
                (_, Ok(number), _) => visitor.visit_i64(number),
                (.., Ok(number)) => visitor.visit_f64(number),
                _ => Err(Error::invalid_type(Unexpected::Other(json), &visitor)),
            },
        }
    }

    scalars! {
        deserialize_u8 visit_u8 deserialize_u16 visit_u16 deserialize_u32 visit_u32
        deserialize_u64 visit_u64 deserialize_u128 visit_u128
        deserialize_i8 visit_i8 deserialize_i16 visit_i16 deserialize_i32 visit_i32
        deserialize_i64 visit_i64 deserialize_i128 visit_i128
        deserialize_f32 visit_f32 deserialize_f64 visit_f64 deserialize_bool visit_bool
    }

    others! {
        deserialize_unit() deserialize_unit_struct(Name) deserialize_seq()
        deserialize_tuple(usize) deserialize_tuple_struct(Name, usize)
        deserialize_struct(Name, &'static [Name]) deserialize_bytes() deserialize_byte_buf()
    }

    serde::forward_to_deserialize_any!(char str string identifier ignored_any);

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        Text::new(self.inside_key().as_deref().unwrap_or(self.json))
            .entries()?
            .deserialize_any(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let inside = self.inside_key();
        match Text::new(inside.as_deref().unwrap_or(self.json)).respelled::<u8>(SOME) {
            None if self.json == "null" => visitor.visit_none(),
            None => visitor.visit_some(self),
            Some(0) => visitor.visit_none(),
            Some(1) => visitor.visit_some(Text::new("null")),
            Some(count) => visitor.visit_some(Text::new(&format!("{{\"{SOME}\": {}}}", count - 1))),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: Name,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: Name,
        _: &'static [Name],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.string() {
            Some(name) if !name.starts_with('{') => visitor.visit_enum(name.into_deserializer()),
            key => {
                let entries = Text::new(key.as_deref().unwrap_or(self.json)).entries()?;
                visitor.visit_enum(MapAccessDeserializer::new(entries))
            }
        }
    }
}
