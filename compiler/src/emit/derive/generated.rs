//! Lets the types of schema files be fields of derived types.

use proc_macro2::TokenStream;
use quote::quote;
use savewright_model::{Field, TypeDef};

use super::stored::{Stored, Thawing};
use crate::checked::Checked;
use crate::emit::constant::{self, number};
use crate::emit::namespace::Namespace;
use crate::emit::{allow_lints, codec, names, pretty};
use crate::front::rust::digest;

/// Prints the `Stored` impls, for the file that `include_schema!()` includes.
pub(crate) fn stored_impls(checked: &Checked) -> String {
    let namespace = Namespace::today(checked).at(quote!(super::__types));
    let impls = checked.types.iter().map(|(name, def)| {
        let fault = format!(
            "the `{name}` that the root holds is not the one of this package's schema files"
        );
        let own = digest::generated(name, def);
        stored(&namespace, def).impl_for(&namespace.named(name), name, own, &quote!(#fault))
    });
    let (allow, imports) = (allow_lints(), codec::imports());
    pretty(quote!(#allow mod __stored { #imports #(#impls)* }))
}

fn stored(namespace: &Namespace<'_>, def: &TypeDef) -> Stored {
    let fields = def.held_types().map(|ty| namespace.ty(ty)).collect();
    match def {
        TypeDef::Struct(own) => {
            let own = thaw(own);
            Stored { fields, thaw: quote!(Ok(Self { #own })), ..Stored::default() }
        }
        TypeDef::Newtype(newtype) => {
            let form = constant::form(&newtype.ty, &newtype.attributes);
            Stored::newtype(namespace.ty(&newtype.ty), &form, &quote!(0: frozen.field(1)?))
        }
        TypeDef::Flags(flags) => {
            let (names, ids) =
                (flags.iter().map(|flag| &flag.name), flags.iter().map(|flag| number(flag.id)));
            Stored::flags(&quote!(&[#((#names, #ids)),*]))
        }
        TypeDef::Enum(def) => {
            let variants = def.variants.iter().map(|variant| Thawing {
                id: variant.id,
                name: &variant.name,
                ident: names::ident(&variant.name),
                is_unit: variant.fields.is_empty(),
                fields: thaw(&variant.fields),
            });
            let other = def.other.as_deref().map(names::ident);
            Stored::enumeration(fields, &Vec::from_iter(variants), other.as_ref())
        }
    }
}

fn thaw(fields: &[Field]) -> TokenStream {
    let (members, ids) =
        (fields.iter().map(names::member), fields.iter().map(|field| number(field.id)));
    quote!(#(#members: frozen.field(#ids)?),*)
}
