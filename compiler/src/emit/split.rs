//! The constants that name a root's `@split` sections.

use proc_macro2::TokenStream;
use quote::quote;
use savewright_model::{Member, Schema, Type};

use super::constant::number;
use super::names;
use super::namespace::Namespace;

pub fn constants(namespace: &Namespace<'_>, schema: &Schema) -> TokenStream {
    let root = namespace.named(&schema.root);
    let split = schema.sections().iter().filter(|field| field.attributes.split);
    let constants = split.map(|field| {
        let member = names::member(field);
        let mut value = namespace.unboxed(
            &schema.root,
            Member::Field(field.id),
            &field.ty,
            quote!(root.#member),
        );
        let mut ty: &Type = &field.ty;
        while let Some((inner, _)) = schema.types.wrapped(ty) {
            (ty, value) = (inner, quote!(#value.0));
        }
        let constant = constant(&field.name, field.id, namespace.ty(ty), value);
        quote!(impl #root { #constant })
    });
    constants.collect()
}

/// Prints the constant of one section. `value` takes the map out of `root`.
pub fn constant(section: &str, id: u32, map: TokenStream, value: TokenStream) -> TokenStream {
    let (name, id) = (names::ident(&section.to_uppercase()), number(id));
    let docs = format!(" Names the section `{section}`, for `Slot::fetch`.");
    quote! {
        #[doc = #docs]
        pub const #name: ::savewright::Split<Self, #map> = ::savewright::Split::new(#id, |root| #value);
    }
}
