//! Where in a save the values of a type can lie.

use std::collections::{BTreeMap, BTreeSet};

use savewright_model::{Field, Member, Place, Schema, Type, TypeDef, Types};

use super::members::{self, all_members};

/// Lists the key of each map in a type expression.
pub(crate) fn map_keys(ty: &Type) -> Vec<&Type> {
    let own = if let Type::Map(key, _) = ty { Some(&**key) } else { None };
    own.into_iter().chain(ty.children().flat_map(map_keys)).collect()
}

/// Lists the types inside a map key or a `@key`.
pub(crate) fn in_keys(types: &Types) -> BTreeSet<&str> {
    let mut starts = Vec::new();
    for (name, def) in types.iter() {
        starts.extend(types.ordered_map_key(name));
        starts.extend(def.fields().filter(|field| field.attributes.key).map(|field| &field.ty));
        starts.extend(def.held_types().flat_map(map_keys));
    }
    types.held_by(starts)
}

/// Lists each field or newtype whose type expression holds the named type, with that expression.
pub(crate) fn holders<'a>(types: &'a Types, name: &str) -> Vec<(Place, &'a Type)> {
    let mut holders = Vec::new();
    for (holder, def) in types.iter() {
        let fields = all_members(def).into_iter();
        let fields = fields.filter_map(|entry| Some((entry.member, &entry.field?.ty)));
        let wrapped = if let TypeDef::Newtype(newtype) = def { Some(&newtype.ty) } else { None };
        for (member, ty) in fields.chain(wrapped.map(|ty| (Member::Whole, ty))) {
            let holds = ty.walk().any(|ty| matches!(ty, Type::Named(held) if held == name));
            holders.extend(holds.then(|| (Place::new(holder, member), ty)));
        }
    }
    holders
}

/// Says whether no save can hold two values of the named type.
pub(crate) fn occurs_once(schema: &Schema, name: &str) -> bool {
    let mut name = name.to_owned();
    for _ in schema.types.iter() {
        match &holders(&schema.types, &name)[..] {
            [] => return true,
            [(holder, ty)] if name != schema.root && is_at_most_one(ty) => {
                name.clone_from(&holder.type_name);
            }
            _ => return false,
        }
    }
    false
}

fn is_at_most_one(ty: &Type) -> bool {
    match ty {
        Type::Option(item) => is_at_most_one(item),
        ty => matches!(ty, Type::Named(_)),
    }
}

/// Says whether this chain of fields is the only way to reach the struct at its end.
pub(crate) fn is_only_way(schema: &Schema, fields: &[Place]) -> bool {
    let is_held_once =
        |name: &String| *name != schema.root && holders(&schema.types, name).len() == 1;
    fields.iter().skip(1).all(|place| is_held_once(&place.type_name))
}

/// Lists the types of all the values in the default of a type, itself included.
pub(crate) fn in_default<'a>(types: &'a Types, ty: &'a Type) -> BTreeSet<&'a Type> {
    let (mut waiting, mut held) = (vec![ty], BTreeSet::new());
    while let Some(ty) = waiting.pop() {
        match ty {
            _ if !held.insert(ty) => {}
            Type::Array(..) | Type::Tuple(_) => waiting.extend(ty.children()),
            Type::Named(name) => {
                let members = types.get(name).into_iter().flat_map(members::in_default);
                waiting.extend(members.filter_map(|entry| Some(&entry.field?.ty)));
                waiting.extend(types.wrapped(ty).map(|(inner, _)| inner));
            }
            _ => {}
        }
    }
    held
}

/// Lists the structs with a `@key` that the field's default holds, each with whether it holds
/// several.
pub(crate) fn keyed_in_default<'a>(types: &'a Types, field: &'a Field) -> BTreeMap<&'a str, bool> {
    let unwritten = |field: &'a Field| field.default.is_none().then_some(&field.ty);
    let mut waiting = Vec::from_iter(unwritten(field).map(|ty| (ty, false)));
    let mut repeats = BTreeMap::new();
    while let Some((ty, is_many)) = waiting.pop() {
        match ty {
            Type::Array(item, len) => waiting.push((item, is_many || *len > 1)),
            Type::Tuple(items) => waiting.extend(items.iter().map(|item| (item, is_many))),
            Type::Named(name) if repeats.get(name.as_str()) != Some(&true) => {
                let is_many = is_many || repeats.contains_key(name.as_str());
                repeats.insert(name.as_str(), is_many);
                let members = types.get(name).into_iter().flat_map(members::in_default);
                let wrapped = types.wrapped(ty).map(|(inner, _)| inner);
                let parts = members.filter_map(|entry| unwritten(entry.field?)).chain(wrapped);
                waiting.extend(parts.map(|part| (part, is_many)));
            }
            _ => {}
        }
    }
    repeats.retain(|name, _| types.key_of(name).is_some());
    repeats
}
