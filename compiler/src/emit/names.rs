//! How a schema's names are spelled in Rust.

use heck::ToSnakeCase;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident};
use savewright_model::{Field, Version};

use crate::validate::rust_spelling;

const KEYWORDS: &[&str] = &[
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn",
    "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let",
    "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref", "return",
    "static", "struct", "trait", "true", "try", "type", "typeof", "unsafe", "unsized", "use",
    "virtual", "where", "while", "yield",
];

/// What stands beside the types in a generated module; the parameters of std's derives, which a
/// tuple struct's name would capture; and the primitives that serde's derives name without a path.
const TAKEN_FROM_TYPES: &[&str] =
    &["history", "__types", "__codecs", "__SCHEMA", "f", "other", "state", "cmp", "usize", "str"];

/// The methods of a flag set.
const TAKEN_FROM_FLAGS: &[&str] = &[
    "empty",
    "all",
    "from_bits",
    "bits",
    "is_empty",
    "contains",
    "intersects",
    "insert",
    "remove",
    "set",
];

/// Spells the name of a field, a variant or a method.
pub fn ident(name: &str) -> Ident {
    if KEYWORDS.contains(&name) {
        Ident::new_raw(name, Span::call_site())
    } else {
        Ident::new(&rust_spelling(name), Span::call_site())
    }
}

/// A taken name gains a `_`, and so do its forms that have some already, so no two names meet.
fn avoiding(taken: &[&str], name: &str) -> Ident {
    if taken.contains(&name.trim_end_matches('_')) { format_ident!("{name}_") } else { ident(name) }
}

pub fn type_name(name: &str) -> Ident {
    avoiding(TAKEN_FROM_TYPES, name)
}

pub fn flag(name: &str) -> Ident {
    avoiding(TAKEN_FROM_FLAGS, name)
}

/// Returns what names the field in `value.member` and in `Type { member: … }`.
pub fn member(field: &Field) -> TokenStream {
    match field.position() {
        Some(position) => syn::Index::from(position as usize - 1).into_token_stream(),
        None => ident(&field.name).into_token_stream(),
    }
}

/// Names the method of a view that reads a field. A tuple's are `_0`, `_1` and so on.
pub fn accessor(field: &Field) -> Ident {
    match field.position() {
        Some(position) => format_ident!("_{}", position - 1),
        None => avoiding(&["to_owned"], &field.name),
    }
}

/// Spells a name in lower snake case that is not empty and does not start with a digit.
pub fn snake(name: &str) -> String {
    let snake = name.to_snake_case();
    if snake.starts_with(char::is_alphabetic) { snake } else { format!("_{snake}") }
}

pub fn version(version: Version) -> Ident {
    ident(&version.module())
}

/// Names a root's module in `history`, where the versions of a lone root stand too.
pub fn root_module(identity: &str) -> Ident {
    let name = snake(identity);
    let is_version = name
        .strip_prefix('v')
        .is_some_and(|rest| rest.replacen('_', ".", 1).parse::<Version>().is_ok());
    if is_version { format_ident!("{name}_") } else { ident(&name) }
}
