//! Whether prost and our JSON see the same values. Equal bytes alone would not show a number that
//! both sides copy and one misreads.

use base64::Engine;
use prost_reflect::{DynamicMessage, Value};
use savewright::Timestamp;
use savewright_model::{Enum, Field, Quantize, Schema, Type, TypeDef, Types, is_tuple};
use serde_json::Value as Json;

pub fn agree(schema: &Schema, json: &str, message: &DynamicMessage) -> bool {
    let json = serde_json::from_str(json).unwrap();
    Reader { types: &schema.types, quantize: None }.fields(schema.sections(), &json, message)
        == Some(true)
}

/// Each comparison gives `None` where the two do not even have the same shape.
#[derive(Clone, Copy)]
struct Reader<'a> {
    types: &'a Types,
    quantize: Option<Quantize>,
}

impl<'a> Reader<'a> {
    fn unwrapped(self, ty: &'a Type) -> (Self, &'a Type) {
        match self.types.wrapped(ty) {
            Some((inner, own)) => Self { quantize: own.quantize, ..self }.unwrapped(inner),
            None => (self, ty),
        }
    }

    fn fields(self, fields: &'a [Field], json: &Json, message: &DynamicMessage) -> Option<bool> {
        let mut same = fields.iter().enumerate().map(|(index, field)| {
            let json = if is_tuple(fields) { json.get(index)? } else { json.get(&field.name)? };
            Self { quantize: field.attributes.quantize, ..self }
                .field(&field.ty, json, message, field.id)
        });
        Some(message.unknown_fields().count() == 0 && same.all(|same| same == Some(true)))
    }

    fn field(self, ty: &'a Type, json: &Json, message: &DynamicMessage, id: u32) -> Option<bool> {
        let ((reader, ty), value) = (self.unwrapped(ty), message.get_field_by_number(id)?);
        match ty {
            Type::Option(_) if !message.has_field_by_number(id) => Some(json.is_null()),
            Type::Option(item) => reader.element(item, json, &value),
            Type::List(item) | Type::Set(item) | Type::Array(item, _) => {
                let (ours, theirs) = (json.as_array()?, value.as_list()?);
                let same = |(ours, theirs)| reader.element(item, ours, theirs) == Some(true);
                Some(ours.len() == theirs.len() && ours.iter().zip(theirs).all(same))
            }
            Type::Map(key, item) => reader.map(key, item, json, &value),
            _ => reader.element(ty, json, &value),
        }
    }

    fn map(self, key: &'a Type, item: &'a Type, json: &Json, value: &Value) -> Option<bool> {
        let ours: Vec<_> = match json {
            Json::Object(entries) => entries.iter().map(|(k, v)| (Json::from(&**k), v)).collect(),
            pairs => pairs.as_array()?.iter().map(|pair| (pair[0].clone(), &pair[1])).collect(),
        };
        let theirs: Vec<_> = match value {
            Value::Map(entries) => {
                entries.iter().map(|(k, v)| (k.clone().into(), v.clone())).collect()
            }
            entries => entries.as_list()?.iter().map(|e| (part(e, 1), part(e, 2))).collect(),
        };
        let is_found = |(our_key, ours): &(Json, &Json)| {
            theirs.iter().any(|(their_key, theirs)| {
                self.element(key, our_key, their_key) == Some(true)
                    && self.element(item, ours, theirs) == Some(true)
            })
        };
        Some(ours.len() == theirs.len() && ours.iter().all(is_found))
    }

    fn element(self, ty: &'a Type, json: &Json, value: &Value) -> Option<bool> {
        let (reader, ty) = self.unwrapped(ty);
        let text = json.as_str().map_or_else(|| json.to_string(), str::to_owned);
        Some(match ty {
            Type::Bool => text == value.as_bool()?.to_string(),
            Type::Int(_) => text.parse() == Ok(integer(value)?),
            Type::F32 | Type::F64 => match (reader.quantize, value) {
                (Some(steps), _) => {
                    (text.parse::<f64>().ok()? - steps.value_of(value.as_u32()?.into())?).abs()
                        < 1e-4
                }
                (_, Value::F32(theirs)) => text.parse::<f32>().ok()?.total_cmp(theirs).is_eq(),
                _ => text.parse::<f64>().ok()?.total_cmp(&value.as_f64()?).is_eq(),
            },
            Type::String => json.as_str()? == value.as_str()?,
            Type::Textual(kind) => json.as_str()? == kind.shown(value.as_str()?),
            Type::Bytes => text == base64::prelude::BASE64_STANDARD.encode(value.as_bytes()?),
            Type::Uuid => {
                u128::from_str_radix(&text.replace('-', ""), 16).ok()?.to_be_bytes()
                    == **value.as_bytes()?
            }
            Type::Timestamp => {
                let ours: Timestamp = text.parse().ok()?;
                (ours.seconds().into(), ours.nanos().into()) == time(value)?
            }
            Type::Duration => {
                // serde_json has rounded ours to an `f64`.
                let (seconds, nanos) = time(value)?;
                text.parse::<f64>().ok()? == format!("{seconds}.{nanos:09}").parse::<f64>().ok()?
            }
            Type::Tuple(items) => (1..).zip(items).all(|(id, ty)| {
                let same = || reader.field(ty, json.get(id as usize - 1)?, value.as_message()?, id);
                same() == Some(true)
            }),
            Type::Named(name) => match self.types.get(name)? {
                TypeDef::Enum(def) => self.variant(def, json, value)?,
                TypeDef::Flags(flags) => {
                    let bits = value.as_u64()?;
                    let set = flags.iter().filter(|flag| bits >> flag.id & 1 == 1);
                    *json == set.map(|flag| &*flag.name).collect::<Json>()
                }
                TypeDef::Struct(fields) => self.fields(fields, json, value.as_message()?)?,
                TypeDef::Newtype(_) => return None,
            },
            _ => reader.field(ty, json, value.as_message()?, 1)?,
        })
    }

    fn variant(self, def: &'a Enum, json: &Json, value: &Value) -> Option<bool> {
        let id = match value {
            Value::EnumNumber(id) => *id,
            _ => {
                let message = value.as_message()?;
                let known = message.fields().map(|(field, _)| field.number());
                known.chain(message.unknown_fields().map(|field| field.number())).next()? as i32 - 1
            }
        };
        match def.variant(id) {
            None => Some(*json.get(def.other.as_ref()?)?.get("id")? == id),
            Some(variant) if variant.fields.is_empty() => Some(*json == *variant.name),
            Some(variant) => {
                let mut json = json.get(&variant.name)?.clone();
                if variant.fields.len() == 1 && is_tuple(&variant.fields) {
                    json = vec![json].into();
                }
                self.fields(&variant.fields, &json, part(value, id as u32 + 1).as_message()?)
            }
        }
    }
}

fn part(message: &Value, id: u32) -> Value {
    message.as_message().unwrap().get_field_by_number(id).unwrap().into_owned()
}

fn integer(value: &Value) -> Option<i128> {
    Some(match *value {
        Value::I32(number) => number.into(),
        Value::I64(number) => number.into(),
        Value::U32(number) => number.into(),
        _ => value.as_u64()?.into(),
    })
}

fn time(value: &Value) -> Option<(i128, i128)> {
    integer(&part(value, 1)).zip(integer(&part(value, 2)))
}
