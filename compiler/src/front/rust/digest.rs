//! The digests by which the scan and the macro recognise a type.
//!
//! A type's shape is what it [declares](own), mixed with the type expression of each field. The
//! scan hashes the expressions that it resolved, and rustc those that it did.

use std::fmt::Write as _;

use quote::ToTokens;
use savewright_model::{Int, Type, TypeDef, mix_digests, shape_digest};

use super::item::{Body, Field, Fields, Item};
use crate::ast::{Attribute, Number, TypeExpr, TypeKind, Value, ValueKind};

/// Hashes all that the item says, except its fields' types and the flags that `bitflags!` lists.
pub(crate) fn own(item: &Item) -> u64 {
    let mut text = String::new();
    member(&mut text, &item.version, &item.name.value, &item.attributes);
    match &item.body {
        Body::Struct(own) => fields(&mut text, "struct", own),
        Body::Newtype(own) => fields(&mut text, "newtype", own),
        Body::Bools(own) => fields(&mut text, "flags", own),
        Body::Bitflags(_) => text.push_str("bitflags"),
        Body::Enum(variants) => {
            for each in variants {
                let written = &each.written;
                member(&mut text, &written.id, &written.name.value, &written.attributes);
                fields(&mut text, "variant", &each.fields);
            }
        }
    }
    shape_digest(&text, &[])
}

/// Returns the environment variable in which `build()` names a root's generated file.
pub(crate) fn root_variable(item: &Item) -> String {
    let rust = format!("{} {}", item.visibility.to_token_stream(), item.ident);
    let rust: String = rust.split_whitespace().collect();
    format!("SAVEWRIGHT_ROOT_{:016X}", shape_digest(&rust, &[own(item)]))
}

/// Returns the environment variable that is set if `build()` ran for this crate.
pub(crate) fn crate_variable(name: &str) -> String {
    format!("SAVEWRIGHT_SCANNED_{name}")
}

/// Returns the shape of a type from a schema file, before its fields' types are mixed in.
pub(crate) fn generated(name: &str, def: &TypeDef) -> u64 {
    shape_digest(&format!("{name} {def:?}"), &[])
}

/// Returns the shape of a derived type whose fields have these digests.
pub(super) fn shape(item: &Item, mut parts: Vec<u64>) -> u64 {
    if let Body::Bitflags(flags) = &item.body {
        let id = |id: &Option<Number>| id.as_ref().map_or(0, |id| id.value as u64);
        parts.extend(flags.iter().map(|flag| shape_digest(&flag.name.value, &[id(&flag.id)])));
    }
    parts.into_iter().fold(own(item), mix_digests)
}

/// Works out what the runtime's `Stored::DIGEST` is for this type.
pub(super) fn of_type(ty: &TypeExpr) -> u64 {
    let all = |items: &[TypeExpr]| items.iter().map(of_type).collect::<Vec<_>>();
    match &ty.value {
        TypeKind::Named(name) => shape_digest(name, &[]),
        TypeKind::Generic(name, items) => shape_digest(&name.value, &all(items)),
        TypeKind::Option(item) => shape_digest("?", &[of_type(item)]),
        TypeKind::Array(item, len) => shape_digest("[]", &[of_type(item), len.value as u64]),
        TypeKind::Tuple(items) => shape_digest("()", &all(items)),
    }
}

fn fields(text: &mut String, keyword: &str, fields: &Fields) {
    let _ = write!(text, "{keyword} {{");
    for Field { written, lists, .. } in &fields.stored {
        member(text, &written.id, &written.name.value, &written.attributes);
        let _ = write!(text, "{} =", lists.is_some());
        written.default.iter().for_each(|default| value(text, default));
    }
    text.push('}');
}

fn member(text: &mut String, id: &Option<Number>, name: &str, attributes: &[Attribute]) {
    let _ = write!(text, ";{:?} {name} ", id.as_ref().map(|id| id.value));
    for attribute in attributes {
        let _ = write!(text, "@{} ", attribute.name);
        attribute.arguments.iter().for_each(|each| value(text, each));
    }
}

fn value(text: &mut String, written: &Value) {
    text.push('(');
    match &written.value {
        ValueKind::List(items) => items.iter().for_each(|each| value(text, each)),
        ValueKind::Range { start, end, inclusive } => {
            start.iter().for_each(|start| value(text, start));
            text.push_str(if *inclusive { "..=" } else { ".." });
            end.iter().for_each(|end| value(text, end));
        }
        plain => text.push_str(&format!("{plain:?}")),
    }
    text.push(')');
}

/// Does the same as [`of_type`] for a type of a schema file, where `bytes` and `list<u8>` are one
/// Rust type.
pub(crate) fn of_model(ty: &Type) -> u64 {
    let mut parts: Vec<_> = ty.children().map(of_model).collect();
    let label = match ty {
        Type::List(item) if **item == Type::Int(Int::U8) => return of_model(&Type::Bytes),
        Type::Option(_) => "?",
        Type::List(_) => "list",
        Type::Set(_) => "set",
        Type::Map(..) => "map",
        Type::Tuple(_) => "()",
        Type::Array(_, len) => {
            parts.push((*len).into());
            "[]"
        }
        Type::Ref(name) => {
            parts.push(shape_digest(name, &[]));
            "ref"
        }
        plain => &plain.to_string(),
    };
    shape_digest(label, &parts)
}
