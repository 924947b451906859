//! A decoded value of any schema.

use std::collections::{BTreeMap, BTreeSet};

use savewright_model::program::Clamp;
use savewright_model::{Field, Literal, Quantize, Range, Type, TypeDef, Types};

use crate::Unknown;
use crate::payload::migrate::clamp;
use crate::payload::transcoder::{Meaning, Message, NodeKind, Number, RawValue};

/// A value that a hook's callback receives or returns. A newtype or a ref is what it wraps.
///
/// Values of one type are ordered as those of the generated Rust type are.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum AnyValue {
    /// A `bool`.
    Bool(bool),
    /// An integer, or the bits of a set of flags.
    Int(i128),
    /// The bits of an `f32`.
    F32(u32),
    /// The bits of an `f64`.
    F64(u64),
    /// A `string`.
    Text(String),
    /// `bytes`, or a `uuid`.
    Bytes(Vec<u8>),
    /// The seconds and nanoseconds of a `timestamp` or a `duration`.
    Time(i64, u32),
    /// An option.
    Option(Option<Box<AnyValue>>),
    /// A list or an array.
    List(Vec<AnyValue>),
    /// A set.
    Set(BTreeSet<AnyValue>),
    /// A map.
    Map(BTreeMap<AnyValue, AnyValue>),
    /// Every field of a struct or a tuple, with its ID.
    Record(Vec<(u32, AnyValue)>),
    /// A variant's ID, and every one of its fields with its ID.
    Variant(i32, Vec<(u32, AnyValue)>),
    /// An `@other` variant.
    Unknown(Unknown),
}

impl AnyValue {
    /// Finds the field with this ID, if this is a record or a variant that has it.
    pub fn field_mut(&mut self, id: u32) -> Option<&mut Self> {
        let (Self::Record(fields) | Self::Variant(_, fields)) = self else { return None };
        fields.iter_mut().find(|field| field.0 == id).map(|field| &mut field.1)
    }

    /// Makes the value that a literal spells. With no literal, it makes the type's own default.
    pub fn of_literal(types: &Types, ty: &Type, literal: Option<&Literal>) -> Self {
        let of = |ty, literal| Self::of_literal(types, ty, literal);
        let defaults = |fields: &[Field]| {
            let default =
                |field: &Field| Self::of_literal(types, &field.ty, field.default.as_ref());
            fields.iter().map(|field| (field.id, default(field))).collect()
        };
        match (types.resolve(ty), literal) {
            (Type::Option(item), _) => Self::Option(literal.map(|_| Box::new(of(item, literal)))),
            (Type::Array(item, _) | Type::List(item), Some(Literal::Array(items))) => {
                Self::List(items.iter().map(|own| of(item, Some(own))).collect())
            }
            (Type::Set(item), Some(Literal::Array(items))) => {
                Self::Set(items.iter().map(|own| of(item, Some(own))).collect())
            }
            (Type::Map(keys, items), Some(Literal::Map(entries))) => Self::Map(
                entries
                    .iter()
                    .map(|(key, item)| (of(keys, Some(key)), of(items, Some(item))))
                    .collect(),
            ),
            (Type::Array(item, len), _) => Self::List(vec![of(item, None); *len as usize]),
            (Type::F32, Some(Literal::Float(value))) => Self::F32((*value as f32).to_bits()),
            (_, Some(Literal::Float(value))) => Self::F64(value.to_bits()),
            (_, Some(Literal::Int(value))) => Self::Int(*value),
            (_, Some(Literal::Flags(bits))) => Self::Int((*bits).into()),
            (_, Some(Literal::String(text))) => Self::Text(text.clone()),
            (_, Some(Literal::Bytes(bytes))) => Self::Bytes(bytes.clone()),
            (_, Some(Literal::Time { seconds, nanos })) => Self::Time(*seconds, *nanos),
            (Type::Bool, _) => Self::Bool(literal == Some(&Literal::Bool(true))),
            (Type::Int(_), _) => Self::Int(0),
            (Type::F32, _) => Self::F32(0),
            (Type::F64, _) => Self::F64(0),
            (Type::String | Type::Textual(_), _) => Self::Text(String::new()),
            (Type::Bytes, _) => Self::Bytes(Vec::new()),
            (Type::Uuid, _) => Self::Bytes(vec![0; 16]),
            (Type::Timestamp | Type::Duration, _) => Self::Time(0, 0),
            (Type::List(_), _) => Self::List(Vec::new()),
            (Type::Set(_), _) => Self::Set(BTreeSet::new()),
            (Type::Map(..), _) => Self::Map(BTreeMap::new()),
            (Type::Tuple(items), _) => {
                Self::Record((1..).zip(items.iter().map(|item| of(item, None))).collect())
            }
            (Type::Named(name) | Type::Ref(name), _) => match types.get(name) {
                Some(TypeDef::Struct(fields)) => Self::Record(defaults(fields)),
                Some(TypeDef::Enum(def)) => {
                    let named = match literal {
                        Some(Literal::Variant(id)) => def.variant(*id),
                        _ => None,
                    };
                    let variant = named.or(def.default_variant()).expect("an enum has a variant");
                    Self::Variant(variant.id, defaults(&variant.fields))
                }
                _ => Self::Int(0),
            },
        }
    }

    /// Decodes a value, and takes the memory for it from `budget`. `None` if that runs out.
    pub(crate) fn read(value: RawValue<'_>, budget: &mut usize) -> Option<Self> {
        *budget = budget.checked_sub(size_of::<Self>())?;
        let value = value.unwrapped().unwrap_or(value);
        if let Some((variant, body)) = value.known_variant() {
            return Some(Self::Variant(variant.id, Self::read_fields(body, budget)?));
        }
        if let Some((_, id, bytes)) = value.variant() {
            return Some(Self::Unknown(Unknown::new(id, bytes)));
        }
        let mut read = |value| Self::read(value, budget);
        Some(match &value.node.kind {
            NodeKind::Number(number) => Self::of_number(number, number.read(value.bytes)),
            NodeKind::Text { .. } => Self::Text(String::from_utf8_lossy(value.bytes).into_owned()),
            NodeKind::Timestamp | NodeKind::Duration => Self::Time(value.time().0, value.time().1),
            NodeKind::Option(_) if value.bytes.is_empty() => Self::Option(None),
            NodeKind::Option(item) => Self::Option(Some(Box::new(read(value.content(*item))?))),
            NodeKind::Sequence(set) if set.is_set => {
                Self::Set(value.items(set.item).map(read).collect::<Option<_>>()?)
            }
            NodeKind::Sequence(list) => {
                Self::List(value.items(list.item).map(read).collect::<Option<_>>()?)
            }
            NodeKind::Map(map) => {
                let entries = value.entries(map).map(|(key, item)| read(key).zip(read(item)));
                Self::Map(entries.collect::<Option<_>>()?)
            }
            NodeKind::Message(_) => Self::Record(Self::read_fields(value, budget)?),
            _ => Self::Bytes(value.bytes.to_vec()),
        })
    }

    fn read_fields(record: RawValue<'_>, budget: &mut usize) -> Option<Vec<(u32, Self)>> {
        let read = record.fields().map(|field| Some((field.id, Self::read(field.value, budget)?)));
        let mut fields: Vec<_> = read.collect::<Option<_>>()?;
        // Rust compares a tuple's fields by position.
        if let NodeKind::Message(message @ Message { positions: Some(_), .. }) = &record.node.kind {
            fields.sort_by_key(|(id, _)| {
                message.field(*id).and_then(|spec| spec.name.parse::<u32>().ok())
            });
        }
        Some(fields)
    }

    fn of_number(number: &Number, raw: u64) -> Self {
        match (&number.meaning, number.to_float(raw)) {
            (Meaning::Bool, _) => Self::Bool(raw != 0),
            (Meaning::F32, _) => Self::F32(raw as u32),
            (Meaning::Quantized { is_f32: true, .. }, Some(value)) => {
                Self::F32((value as f32).to_bits())
            }
            (_, Some(value)) => Self::F64(value.to_bits()),
            (_, None) => Self::Int(number.to_int(raw)),
        }
    }

    pub(super) fn clamp_to(&mut self, bounds: &Clamp<'_>) {
        if let Some((range, steps)) = bounds.range {
            self.force_into(range, steps.as_ref());
        }
        if let Some(max_len) = bounds.max_len {
            self.cut_to(max_len);
        }
    }

    fn force_into(&mut self, range: Range, steps: Option<&Quantize>) {
        let force = |item: &mut Self| item.force_into(range, steps);
        match self {
            Self::Int(value) => clamp::integer(value, range),
            Self::F32(bits) => {
                *bits =
                    edited(f32::from_bits(*bits), |value| clamp::f32(value, range, steps)).to_bits()
            }
            Self::F64(bits) => {
                *bits =
                    edited(f64::from_bits(*bits), |value| clamp::f64(value, range, steps)).to_bits()
            }
            Self::Option(Some(item)) => force(item),
            Self::List(items) => items.iter_mut().for_each(force),
            Self::Set(items) => {
                *items = std::mem::take(items).into_iter().map(|item| edited(item, force)).collect()
            }
            Self::Map(entries) => entries.values_mut().for_each(force),
            _ => {}
        }
    }

    fn cut_to(&mut self, max_len: u64) {
        match self {
            Self::Text(text) => clamp::text(text, max_len),
            Self::Bytes(bytes) => clamp::collection(bytes, max_len),
            Self::Option(Some(item)) => item.cut_to(max_len),
            Self::List(items) => clamp::collection(items, max_len),
            Self::Set(items) => clamp::collection(items, max_len),
            Self::Map(entries) => clamp::collection(entries, max_len),
            _ => {}
        }
    }
}

fn edited<T>(mut value: T, edit: impl FnOnce(&mut T)) -> T {
    edit(&mut value);
    value
}
