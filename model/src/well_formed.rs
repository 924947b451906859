//! What code that walks a schema may take for granted, checked for descriptors read from files.
//!
//! The compiler's own checks are stricter and explain themselves; these only keep a damaged
//! descriptor from causing a panic or an endless loop.

use std::collections::BTreeSet;

use crate::{
    Attributes, Enum, Field, Literal, MAX_ARRAY_LEN, MAX_FLAG_ID, MAX_TUPLE_LEN, MAX_TYPE_DEPTH,
    Range, Schema, Type, TypeDef, Types, is_valid_field_id,
};

type Verdict = Result<(), &'static str>;

fn require(holds: bool, otherwise: &'static str) -> Verdict {
    if holds { Ok(()) } else { Err(otherwise) }
}

pub(crate) fn check(schema: &Schema) -> Result<(), String> {
    let types = &schema.types;
    if !matches!(types.get(&schema.root), Some(TypeDef::Struct(_))) {
        return Err(format!("its root {:?} is not a struct", schema.root));
    }
    types.iter().try_for_each(|(name, def)| {
        declaration(types, name, def).map_err(|reason| format!("type {name:?} has {reason}"))
    })
}

fn declaration(types: &Types, name: &str, def: &TypeDef) -> Verdict {
    word(name)?;
    match def {
        TypeDef::Struct(own) => fields(types, own),
        TypeDef::Enum(def) => variants(types, def),
        TypeDef::Flags(flags) => {
            require(flags.is_sorted_by(|a, b| a.id < b.id), "flags out of order")?;
            require(flags.iter().all(|flag| flag.id <= MAX_FLAG_ID), "an invalid flag ID")?;
            words(flags.iter().map(|flag| &flag.name))
        }
        TypeDef::Newtype(newtype) => stored(types, &newtype.ty, &newtype.attributes),
    }
}

/// JSON has only the names to tell members apart.
fn words<'a>(mut names: impl Iterator<Item = &'a String>) -> Verdict {
    let mut seen = BTreeSet::new();
    names.try_for_each(|name| word(name).and(require(seen.insert(name), "one name twice")))
}

/// Names end up in messages and in JSON, where they must stay plain text.
fn word(name: &str) -> Verdict {
    let moves_text = |c: char| matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let plain = |c: char| {
        c == '_' || c.is_alphanumeric() || !(c.is_ascii() || c.is_control() || moves_text(c))
    };
    require(!name.is_empty() && name.chars().all(plain), "a name that is not a word")
}

fn variants(types: &Types, def: &Enum) -> Verdict {
    require(!def.variants.is_empty(), "no variant")?;
    require(def.variants.is_sorted_by(|a, b| a.id < b.id), "variants out of order")?;
    require(!def.as_int || def.is_unit_only(), "fields under @wire(int)")?;
    words(def.variants.iter().map(|variant| &variant.name).chain(&def.other))?;
    def.variants.iter().try_for_each(|variant| {
        let fits = u32::try_from(variant.id).is_ok_and(|id| is_valid_field_id(id + 1));
        require(def.as_int || fits, "an invalid variant ID")?;
        fields(types, &variant.fields)
    })
}

fn fields(types: &Types, fields: &[Field]) -> Verdict {
    require(fields.is_sorted_by(|a, b| a.id < b.id), "fields out of order")?;
    words(fields.iter().map(|field| &field.name))?;
    fields.iter().try_for_each(|field| {
        require(is_valid_field_id(field.id), "an invalid field ID")?;
        stored(types, &field.ty, &field.attributes)?;
        let default_fits = field.default.as_ref().is_none_or(|value| fits(types, &field.ty, value));
        require(default_fits, "a default of the wrong type")
    })
}

fn stored(types: &Types, ty: &Type, attributes: &Attributes) -> Verdict {
    if let Some(Range::Float { min, max, .. }) = attributes.range {
        require(!min.is_nan() && !max.is_nan(), "an invalid @range")?;
    }
    if let Some(quantize) = attributes.quantize {
        let is_value = |end: f64| *ty.leaf() != Type::F32 || (end as f32).is_finite();
        let ends_fit = is_value(quantize.min) && is_value(quantize.max);
        require(quantize.is_usable() && ends_fit, "an invalid @quantize")?;
    }
    attributes.oneof.as_deref().map_or(Ok(()), word)?;
    expression(types, ty)
}

fn expression(types: &Types, ty: &Type) -> Verdict {
    match ty {
        Type::Named(name) => require(types.get(name).is_some(), "an unknown type")?,
        Type::Ref(name) => require(types.key_of(name).is_some(), "a ref to a type with no key")?,
        Type::Array(_, len) => require((1..=MAX_ARRAY_LEN).contains(len), "an invalid array")?,
        Type::Tuple(items) => {
            require((2..=MAX_TUPLE_LEN).contains(&items.len()), "an invalid tuple")?
        }
        Type::Option(item) => {
            require(!matches!(unwrapped(types, item)?, Type::Option(_)), "an option of an option")?;
        }
        _ => {}
    }
    unwrapped(types, ty)?;
    ty.children().try_for_each(|child| expression(types, child))
}

fn unwrapped<'a>(types: &'a Types, mut ty: &'a Type) -> Result<&'a Type, &'static str> {
    for _ in 0..=MAX_TYPE_DEPTH {
        match types.wrapped(ty) {
            Some((inner, _)) => ty = inner,
            None => return Ok(ty),
        }
    }
    Err("newtypes or keys that wrap each other too deeply")
}

fn fits(types: &Types, ty: &Type, literal: &Literal) -> bool {
    let Ok(ty) = unwrapped(types, ty) else { return false };
    match (ty, literal) {
        (Type::Bool, Literal::Bool(_))
        | (Type::F32 | Type::F64, Literal::Float(_))
        | (Type::String, Literal::String(_))
        | (Type::Bytes, Literal::Bytes(_)) => true,
        (Type::Int(int), Literal::Int(value)) => (int.lowest()..=int.highest()).contains(value),
        (Type::Textual(kind), Literal::String(text)) => {
            kind.stored(kind.shown(text)).as_ref() == Some(text)
        }
        (Type::Uuid, Literal::Bytes(bytes)) => bytes.len() == 16,
        (Type::Timestamp | Type::Duration, Literal::Time { seconds, nanos }) => {
            *nanos < 1_000_000_000 && (*seconds >= 0 || *ty == Type::Timestamp)
        }
        (Type::Array(item, len), Literal::Array(items)) => {
            items.len() == *len as usize && items.iter().all(|each| fits(types, item, each))
        }
        (Type::List(item) | Type::Set(item), Literal::Array(items)) => {
            items.iter().all(|each| fits(types, item, each))
        }
        (Type::Map(keys, values), Literal::Map(entries)) => {
            entries.iter().all(|(key, value)| fits(types, keys, key) && fits(types, values, value))
        }
        (Type::Named(name), _) => match (types.get(name), literal) {
            (Some(TypeDef::Enum(def)), Literal::Variant(id)) => {
                def.variant(*id).is_some_and(|variant| variant.fields.is_empty())
            }
            (Some(TypeDef::Flags(flags)), Literal::Flags(bits)) => {
                (0..64).all(|bit| bits >> bit & 1 == 0 || flags.iter().any(|flag| flag.id == bit))
            }
            _ => false,
        },
        _ => false,
    }
}
