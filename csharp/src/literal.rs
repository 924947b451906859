//! Prints constants and defaults. Each evaluation makes new objects, so no two values share one.

use base64::Engine;
use savewright_model::{Field, Int, Literal, Textual, Type, TypeDef};

use crate::namespace::{Namespace, RULES, is_plain};
use crate::parts::Form;

/// Prints a string in ASCII, so that no character of it can end a line or hide.
pub fn string(text: &str) -> String {
    let unit = |unit: u16| match u8::try_from(unit).map(char::from) {
        Ok(c @ ('"' | '\\')) => format!("\\{c}"),
        Ok(c @ ' '..='~') => c.to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    format!("\"{}\"", String::from_iter(text.encode_utf16().map(unit)))
}

pub fn strings(texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    format!("new string[] {{ {} }}", list(texts.into_iter().map(|text| string(text.as_ref()))))
}

pub fn base64(bytes: &[u8]) -> String {
    format!("\"{}\"", base64::engine::general_purpose::STANDARD.encode(bytes))
}

pub fn bytes(bytes: &[u8]) -> String {
    format!("global::System.Convert.FromBase64String({})", base64(bytes))
}

pub fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(", ")
}

/// The NaN of .NET has other bits than Rust's.
pub fn double(value: f64) -> String {
    match value.is_finite() {
        true => format!("{value:?}d"),
        false => {
            format!("global::System.BitConverter.Int64BitsToDouble({}L)", value.to_bits() as i64)
        }
    }
}

fn single(value: f32) -> String {
    match value.is_finite() {
        true => format!("{value:?}f"),
        false => {
            format!("global::System.BitConverter.Int32BitsToSingle({})", value.to_bits() as i32)
        }
    }
}

impl Namespace<'_> {
    pub fn integer(&self, int: Int, value: i128) -> String {
        match int {
            Int::I32 => value.to_string(),
            Int::U32 => format!("{value}u"),
            Int::I64 => format!("{value}L"),
            Int::U64 => format!("{value}UL"),
            _ => format!("({}){value}", self.ty(&Type::Int(int))),
        }
    }

    pub fn field_default(&self, field: &Field) -> String {
        self.value(&field.ty, field.default.as_ref())
    }

    /// Prints this literal, or else the type's own default.
    pub fn value(&self, ty: &Type, literal: Option<&Literal>) -> String {
        let own = self.ty(ty);
        if let Some((inner, _)) = self.types.wrapped(ty) {
            return format!("new {own}({})", self.value(inner, literal));
        }
        let each =
            |item, items: &[Literal]| list(items.iter().map(|own| self.value(item, Some(own))));
        match (ty, literal) {
            (Type::Option(item), Some(_)) => self.value(item, literal),
            (Type::Int(int), Some(Literal::Int(value))) => self.integer(*int, *value),
            (Type::F32, Some(Literal::Float(value))) => single(*value as f32),
            (_, Some(Literal::Float(value))) => double(*value),
            (_, Some(Literal::Bool(value))) => value.to_string(),
            (Type::Textual(Textual::Char), Some(Literal::String(text))) => {
                format!("new {own}({})", text.chars().next().map_or(0, u32::from))
            }
            (
                Type::Textual(kind @ (Textual::U128 | Textual::I128)),
                Some(Literal::String(text)),
            ) => {
                let culture = "global::System.Globalization.CultureInfo.InvariantCulture";
                format!("{own}.Parse({}, {culture})", string(kind.shown(text)))
            }
            (_, Some(Literal::String(text))) => string(text),
            (Type::Uuid, Some(Literal::Bytes(bytes))) => {
                format!(
                    "new {own}(\"{}\")",
                    String::from_iter(bytes.iter().map(|b| format!("{b:02x}")))
                )
            }
            (_, Some(Literal::Bytes(bytes))) => format!("new byte[] {{ {} }}", list(bytes)),
            (_, Some(Literal::Time { seconds, nanos })) => {
                format!("new {own}({seconds}L, {nanos})")
            }
            (_, Some(Literal::Flags(bits))) => format!("({own}){bits}UL"),
            (Type::Named(name), Some(Literal::Variant(id))) => self.new_variant(name, *id),
            (Type::Array(item, _), Some(Literal::Array(items))) => {
                format!("new {own} {{ {} }}", each(item, items))
            }
            (Type::List(item) | Type::Set(item), Some(Literal::Array(items))) => {
                format!("{} {{ {} }}", self.value(ty, None), each(item, items))
            }
            (Type::Map(key, item), Some(Literal::Map(entries))) => {
                let entries = entries.iter().map(|(k, v)| {
                    let k = self.boxed_key(key, &self.value(key, Some(k)));
                    format!("{{ {k}, {} }}", self.value(item, Some(v)))
                });
                format!("{} {{ {} }}", self.value(ty, None), list(entries))
            }
            _ => self.own_default(ty, &own),
        }
    }

    fn own_default(&self, ty: &Type, own: &str) -> String {
        match ty {
            Type::String | Type::Textual(Textual::Json) => "\"\"".into(),
            Type::Bytes => "global::System.Array.Empty<byte>()".into(),
            Type::Option(item) if self.is_class(item) => format!("({own})null"),
            Type::Set(key) if self.needs_comparer(key) => {
                format!("new {own}({})", self.codec(key, Form::default()))
            }
            Type::Map(key, _) if self.needs_comparer(key) => {
                format!("new {own}({})", self.key_codec(key, Form::default()))
            }
            Type::List(_) | Type::Set(_) | Type::Map(..) => format!("new {own}()"),
            Type::Array(item, len) => match self.value(item, None) {
                zero if zero.starts_with("default(") => format!("new {}[{len}]", self.ty(item)),
                each => format!("{RULES}.Filled<{}>({len}, () => {each})", self.ty(item)),
            },
            Type::Tuple(items) => {
                format!("({})", list(items.iter().map(|item| self.value(item, None))))
            }
            Type::Named(name) => match self.def(name) {
                TypeDef::Struct(_) => format!("new {own}()"),
                TypeDef::Enum(def) => {
                    self.new_variant(name, def.default_variant().map_or(0, |own| own.id))
                }
                _ => format!("default({own})"),
            },
            _ => format!("default({own})"),
        }
    }

    /// Prints a variant with its defaults.
    pub fn new_variant(&self, name: &str, id: i32) -> String {
        match (self.def(name), self.variant(name, Some(id))) {
            (TypeDef::Enum(def), constant) if is_plain(def) => constant,
            (_, class) => format!("new {class}()"),
        }
    }

    /// Estimates the bytes that an object with these fields takes, with its collections empty.
    pub fn size<'t>(&self, fields: impl Iterator<Item = &'t Type>) -> u64 {
        let size = |ty: &Type| match self.types.resolve(ty) {
            Type::List(_) | Type::Array(..) => 40,
            Type::Set(_) | Type::Map(..) => 88,
            _ => 8,
        };
        16 + fields.map(size).sum::<u64>()
    }

    /// Estimates the bytes that a default takes, with all that it holds.
    pub fn weight(&self, ty: &Type, literal: Option<&Literal>) -> u64 {
        fn written(literal: &Literal) -> u64 {
            let bytes = if let Literal::Bytes(bytes) = literal { bytes.len() as u64 } else { 0 };
            8 + bytes + literal.parts().into_iter().map(written).sum::<u64>()
        }
        let record = |fields: &[Field]| -> u64 {
            16 + fields.iter().map(|own| self.weight(&own.ty, own.default.as_ref())).sum::<u64>()
        };
        literal.map_or(0, written)
            + match self.types.resolve(ty) {
                Type::Array(item, len) => 32 + u64::from(*len) * self.weight(item, None),
                Type::Tuple(items) => items.iter().map(|item| self.weight(item, None)).sum(),
                Type::Named(name) => match self.def(name) {
                    TypeDef::Struct(fields) => record(fields),
                    TypeDef::Enum(def) if !is_plain(def) => {
                        def.default_variant().map_or(0, |own| record(&own.fields))
                    }
                    _ => 8,
                },
                ty => self.size([ty].into_iter()) - 16,
            }
    }
}
