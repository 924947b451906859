//! The digests by which the scan and the macro recognise a type.
//!
//! A type's shape is what it [declares](own), mixed with the type expression of each field. The
//! scan hashes the expressions that it resolved, and rustc those that it did.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use quote::ToTokens;
use savewright_model::{TypeDef, mix_digests, shape_digest};

use super::item::{Body, Item};
use crate::ast::{Attribute, MemberDecl, Name, Number, TypeExpr, TypeKind};

/// Hashes all that the item says, except its fields' types and the flags that `bitflags!` lists.
///
/// std's hasher may change between versions of Rust. That does no harm: one rustc builds both the
/// macro and the build script, and no file that outlives the build holds a digest.
pub(crate) fn own(item: &Item) -> u64 {
    fn attributes(all: &[Attribute]) -> impl Hash {
        Vec::from_iter(all.iter().map(|each| (&each.name, &each.arguments)))
    }
    fn member(own: &MemberDecl) -> impl Hash {
        (&own.id, &own.name, &own.default, attributes(&own.attributes))
    }
    let hasher = &mut DefaultHasher::new();
    std::mem::discriminant(&item.body).hash(hasher);
    (&item.name, &item.version, attributes(&item.attributes)).hash(hasher);
    for (variant, fields) in item.records() {
        let fields = fields.stored.iter().map(|each| (member(&each.written), each.lists.is_some()));
        (variant.map(|each| member(&each.written)), Vec::from_iter(fields)).hash(hasher);
    }
    hasher.finish()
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

/// Returns the shape of a type from a schema file. Its fields are what the file says, so rustc
/// has nothing to mix in.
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

/// Works out what the runtime's `Stored::DIGEST` is for this type. `uses` has those of generic types.
pub(super) fn of_type(ty: &TypeExpr, uses: &BTreeMap<String, u64>) -> u64 {
    let mut parts = Vec::from_iter(ty.children().iter().map(|child| of_type(child, uses)));
    let label = match &ty.value {
        TypeKind::Named(name) if uses.contains_key(name) => return uses[name],
        TypeKind::Named(name) | TypeKind::Generic(Name { value: name, .. }, _) => name,
        TypeKind::Option(_) => "?",
        TypeKind::Array(_, len) => {
            parts.push(len.value as u64);
            "[]"
        }
        TypeKind::Tuple(_) => "()",
    };
    shape_digest(label, &parts)
}
