//! The impls of a derived type.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::field::{Outer, Record, option};
use super::stored::Stored;
use crate::emit::codec::{self, Case};
use crate::emit::constant::number;
use crate::front::rust::digest;
use crate::front::rust::item::{Body, Fields, Item, Variant};

struct Parts {
    /// Its `TypeDef`.
    def: TokenStream,
    /// Of the `Value` impl.
    methods: TokenStream,
    stored: Stored,
    /// Other items.
    more: TokenStream,
}

pub(super) fn impls(item: &Item, outer: &mut Outer<'_>) -> TokenStream {
    let Parts { def, methods, stored, more } = match &item.body {
        Body::Struct(fields) => structure(Record::new(fields, outer)),
        Body::Newtype(fields) => newtype(Record::new(fields, outer)),
        Body::Enum(variants) => enumeration(item, variants, outer),
        Body::Bools(fields) => bools(fields, outer),
        Body::Bitflags(_) => bitflags(),
    };
    let (name, ident) = (&item.name.value, item.ident.to_string());
    let fault = quote! {
        ::core::concat!(
            "`", #ident, "` (", ::core::file!(), ":", ::core::line!(), ") is not what the build ",
            "script read under that name: a macro, an import or a `cfg` hides it, or the type of ",
            "one of its fields. Declare stored types in plain Rust, the same for every `cfg`, and ",
            "name them by their full paths"
        )
    };
    let (own, Outer { stored_types: types, assertions, .. }) = (digest::own(item), &*outer);
    let flags = matches!(item.body, Body::Bitflags(_))
        .then(|| quote!(let shape = sw::derive::mix_flags(shape, __FLAGS);));
    let shape = quote!({
        let shape = #own;
        #(let shape = sw::derive::mix_digests(shape, <#types as sw::derive::Stored>::DIGEST);)*
        #flags
        shape
    });
    let stored = stored.impl_for(&quote!(__This), name, types, &shape, &fault);
    quote! {
        impl sw::Value for __This {
            fn describe(registry: &mut sw::Registry) -> sw::Type {
                registry.declare::<Self>(#name, |registry| #def)
            }

            #methods
        }

        #stored
        #more
        #assertions
    }
}

fn structure(Record { fields, described, skipped }: Record) -> Parts {
    let keys = fields.iter().filter(|field| field.attributes.key);
    Parts {
        def: quote!(sw::derive::TypeDef::Struct(::std::vec![#(#described),*])),
        methods: codec::struct_methods(&fields, &skipped),
        stored: Stored::structure(&fields, &skipped),
        more: keys.map(|key| codec::keyed_impl(&quote!(__This), key, &key.alias)).collect(),
    }
}

fn newtype(Record { fields, described, skipped }: Record) -> Parts {
    let (field, inner) = (&fields[0], fields[0].alias.to_token_stream());
    let def = quote!({
        let field = #(#described)*;
        sw::derive::TypeDef::Newtype(sw::derive::Newtype { ty: field.ty, attributes: field.attributes })
    });
    let methods = codec::newtype_methods(field, &inner, &skipped);
    Parts { def, methods, stored: Stored::newtype(field, &inner, &skipped), more: quote!() }
}

fn enumeration(item: &Item, variants: &[Variant], outer: &mut Outer<'_>) -> Parts {
    let other = variants.iter().find(|variant| variant.written.has("other"));
    let known = variants.iter().filter_map(|Variant { ident, fields, written, .. }| {
        let (id, name) = (written.id.as_ref()?.value as i32, written.name.value.as_str());
        let Record { fields, described, skipped } = Record::new(fields, outer);
        let described = quote! {
            sw::derive::Variant { id: #id, name: #name.into(), fields: ::std::vec![#(#described),*] }
        };
        Some((Case { id, name, ident: ident.clone(), fields, skipped }, described))
    });
    let mut known: Vec<_> = known.collect();
    known.sort_by_key(|(case, _)| case.id);
    let (cases, described): (Vec<_>, Vec<_>) = known.into_iter().unzip();
    let as_int = item.attributes.iter().any(|attribute| attribute.name.value == "wire");
    let other_name =
        option(other.map(|other| &other.written.name.value).map(|name| quote!(#name.into())));
    let other = other.map(|other| &other.ident);
    let (methods, more) = codec::enum_methods(&quote!(__This), &cases, other, as_int);
    let def = quote! {
        sw::derive::TypeDef::Enum(sw::derive::Enum {
            variants: ::std::vec![#(#described),*], other: #other_name, as_int: #as_int,
        })
    };
    Parts { def, methods, stored: Stored::enumeration(&cases, other), more }
}

/// `list` has the names and IDs. The conversions take `self` and `bits`.
fn flags(list: &TokenStream, to_bits: &TokenStream, from_bits: &TokenStream) -> Parts {
    let more = quote! {
        const __FLAGS: &[(&str, i32)] = #list;

        impl sw::Varint for __This {
            #[inline]
            fn to_varint(&self) -> u64 { #to_bits }

            #[inline]
            fn from_varint(bits: u64) -> Option<Self> {
                (bits & !const { sw::derive::known_bits(__FLAGS) } == 0).then(|| #from_bits)
            }
        }
    };
    let (def, methods) = (quote!(sw::derive::flag_list(__FLAGS)), quote!(sw::varint_methods!();));
    Parts { def, methods, stored: Stored::flags(&quote!(__FLAGS)), more }
}

fn bools(fields: &Fields, outer: &mut Outer<'_>) -> Parts {
    let id = |id: &Option<crate::ast::Number>| number(id.as_ref().map_or(0, |id| id.value));
    let ids: Vec<_> = fields.stored.iter().map(|field| id(&field.written.id)).collect();
    let members: Vec<_> = fields.stored.iter().map(|field| &field.member).collect();
    let names = fields.stored.iter().map(|field| &field.written.name.value);
    let skipped = outer.skipped(fields);
    flags(
        &quote!(&[#((#names, #ids)),*]),
        &quote!(0 #(| (u64::from(self.#members) << #ids))*),
        &quote!(Self { #(#members: bits >> #ids & 1 == 1,)* #skipped }),
    )
}

fn bitflags() -> Parts {
    // A signed number would bring its sign bit along.
    let to_bits = quote!(
        self.bits() as u64
            & (u64::MAX >> 64usize.saturating_sub(8 * ::core::mem::size_of::<Self>()))
    );
    let list = quote!(sw::derive::needs_bitflags!(__This));
    flags(&list, &to_bits, &quote!(Self::from_bits_retain(bits as _)))
}
