//! Prints a value as the `Debug` of its generated Rust type does. Steps name a map's keys that way.

use std::fmt::{Debug, Formatter, Result};
use std::time::Duration;

use savewright_model::{Field, Textual, Type, TypeDef, Types, is_tuple};

use super::AnyValue;
use crate::payload::values::debug_flags;
use crate::{Timestamp, Uuid};

impl AnyValue {
    /// Formats a value of `ty`, whose names refer to `types`, like the generated Rust value.
    pub fn debug<'a>(&'a self, types: &'a Types, ty: &'a Type) -> impl Debug {
        Typed { types, ty, data: self }
    }
}

struct Typed<'a> {
    types: &'a Types,
    ty: &'a Type,
    data: &'a AnyValue,
}

impl<'a> Typed<'a> {
    fn record(
        &self,
        f: &mut Formatter<'_>,
        name: &str,
        fields: &'a [Field],
        values: &'a [(u32, AnyValue)],
    ) -> Result {
        let parts = values.iter().filter_map(|(id, data)| {
            let field = fields.iter().find(|field| field.id == *id)?;
            Some((&field.name, Self { ty: &field.ty, data, ..*self }))
        });
        if is_tuple(fields) {
            parts.fold(&mut f.debug_tuple(name), |out, (_, part)| out.field(&part)).finish()
        } else {
            parts
                .fold(&mut f.debug_struct(name), |out, (name, part)| out.field(name, &part))
                .finish()
        }
    }
}

impl Debug for Typed<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let part = |ty, data| Self { ty, data, ..*self };
        if let (Type::Named(name) | Type::Ref(name), Some((inner, _))) =
            (self.ty, self.types.wrapped(self.ty))
        {
            let name = if let Type::Ref(_) = self.ty { "Ref" } else { name };
            return f.debug_tuple(name).field(&part(inner, self.data)).finish();
        }
        match (self.ty, self.data) {
            (Type::Named(name), data) => match (self.types.get(name), data) {
                (Some(TypeDef::Struct(fields)), AnyValue::Record(values)) => {
                    self.record(f, name, fields, values)
                }
                (Some(TypeDef::Enum(def)), AnyValue::Variant(id, values)) => def
                    .variant(*id)
                    .map_or(Ok(()), |own| self.record(f, &own.name, &own.fields, values)),
                (Some(TypeDef::Enum(def)), AnyValue::Unknown(unknown)) => {
                    f.debug_tuple(def.other.as_deref().unwrap_or_default()).field(unknown).finish()
                }
                (Some(TypeDef::Flags(flags)), AnyValue::Int(bits)) => {
                    let flags: Vec<_> = flags.iter().map(|flag| (flag.id, &*flag.name)).collect();
                    debug_flags(*bits as u64, &flags, f)
                }
                _ => data.fmt(f),
            },
            (_, AnyValue::Bool(value)) => value.fmt(f),
            (_, AnyValue::Int(value)) => value.fmt(f),
            (_, AnyValue::F32(bits)) => f32::from_bits(*bits).fmt(f),
            (_, AnyValue::F64(bits)) => f64::from_bits(*bits).fmt(f),
            (Type::Textual(kind), AnyValue::Text(text)) => match kind {
                Textual::Char => text.chars().next().unwrap_or_default().fmt(f),
                Textual::Json => crate::Json(text.clone()).fmt(f),
                _ => f.write_str(kind.shown(text)),
            },
            (_, AnyValue::Text(text)) => text.fmt(f),
            (Type::Uuid, AnyValue::Bytes(bytes)) => {
                Uuid::from_bytes(bytes[..].try_into().unwrap_or_default()).fmt(f)
            }
            (_, AnyValue::Bytes(bytes)) => bytes.fmt(f),
            (Type::Duration, AnyValue::Time(seconds, nanos)) => {
                Duration::new(*seconds as u64, *nanos).fmt(f)
            }
            (_, AnyValue::Time(seconds, nanos)) => {
                Timestamp::new(*seconds, *nanos).unwrap_or_default().fmt(f)
            }
            (Type::Option(ty), AnyValue::Option(data)) => {
                data.as_ref().map(|data| part(ty, data)).fmt(f)
            }
            (Type::List(ty) | Type::Array(ty, _), AnyValue::List(items)) => {
                f.debug_list().entries(items.iter().map(|data| part(ty, data))).finish()
            }
            (Type::Set(ty), AnyValue::Set(items)) => {
                f.debug_set().entries(items.iter().map(|data| part(ty, data))).finish()
            }
            (Type::Map(keys, items), AnyValue::Map(entries)) => f
                .debug_map()
                .entries(entries.iter().map(|(key, item)| (part(keys, key), part(items, item))))
                .finish(),
            (Type::Tuple(types), AnyValue::Record(values)) => {
                let parts = types.iter().zip(values).map(|(ty, (_, data))| part(ty, data));
                parts.fold(&mut f.debug_tuple(""), |out, part| out.field(&part)).finish()
            }
            (_, data) => data.fmt(f),
        }
    }
}
