//! The impls of a derived type.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use savewright_model::shape_digest;

use super::field::{Record, option};
use super::outer::Outer;
use super::stored::{self, Stored};
use super::target::Target;
use crate::emit::codec::{self, Case, Conversion};
use crate::emit::constant::number;
use crate::front::rust::item::{Access, Body, Fields, Item, Variant};
use crate::front::rust::{digest, parameters};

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
        Body::Newtype(fields) => newtype(Record::new(fields, outer), outer),
        Body::Enum(variants) => enumeration(item, variants, outer),
        Body::Bools(fields) => bools(fields, outer),
        Body::Bitflags(_) => bitflags(outer),
    };
    let Outer { target, assertions, .. } = &*outer;
    let (name, digest) = name_and_digest(item);
    // A constant cannot have parameters, so those of a generic type are asserted where it is used.
    let (inside, beside) = match item.is_generic() {
        true => (quote!(#(const { #assertions };)*), quote!()),
        false => (quote!(), quote!(#(const _: () = #assertions;)*)),
    };
    let head = target.impl_of(quote!(sw::Value), target.for_value());
    let remote = item.remote.as_ref().filter(|own| own.access == Access::Converted);
    let remote = remote.map(|_| remote_of(item, target));
    let checked = remote.as_ref().unwrap_or(target);
    let (check, stored) = (check(item, checked, outer), stored.impl_for(target, checked, &digest));
    let remote = remote.as_ref().map(|remote| converted(item, target, remote, &digest));
    quote! {
        #head {
            fn describe(registry: &mut sw::Registry) -> sw::Type {
                #inside
                let name = #name;
                registry.declare::<__Local<(), ()>>(&name, |registry| #def)
            }

            #methods
        }

        #check
        #stored
        #remote
        #more
        #beside
    }
}

/// Prints its name in the schema, and the digest of that.
fn name_and_digest(item: &Item) -> (TokenStream, TokenStream) {
    let each = item.stored_parameters().into_iter().map(|parameter| match parameter {
        parameters::Stored::Type(name) => (
            quote!(Type(sw::derive::Codec::<_, #name>::describe(registry))),
            quote!(<#name as sw::derive::Stored<_>>::DIGEST),
        ),
        parameters::Stored::Const(name) => (quote!(Number(#name as u64)), quote!(#name as u64)),
    });
    let (name, (arguments, digests)) = (&item.name.value, each.unzip::<_, _, Vec<_>, Vec<_>>());
    if arguments.is_empty() {
        return (quote!(#name), shape_digest(name, &[]).into_token_stream());
    }
    (
        quote!(sw::derive::name_of_use(#name, &[#(sw::derive::Argument::#arguments),*])),
        quote!(sw::derive::shape_digest(#name, &[#(#digests),*])),
    )
}

/// Prints the comparison with what the scan read.
fn check(
    item: &Item,
    target: &Target,
    Outer { stored_types: types, .. }: &Outer<'_>,
) -> TokenStream {
    let (own, ident) = (digest::own(item), item.ident.to_string());
    let fault = quote! {
        ::core::concat!(
            "`", #ident, "` (", ::core::file!(), ":", ::core::line!(), ") is not what the build ",
            "script read under that name: a macro, an import or a `cfg` hides it, or the type of ",
            "one of its fields. Declare stored types in plain Rust, the same for every `cfg`, and ",
            "name them by their full paths"
        )
    };
    let flags = matches!(item.body, Body::Bitflags(_))
        .then(|| quote!(let shape = sw::derive::mix_flags(shape, __FLAGS);));
    let shape = quote!({
        let shape = #own;
        #(let shape = sw::derive::mix_digests(shape, <#types as sw::derive::Stored<_>>::DIGEST);)*
        #flags
        shape
    });
    stored::check(target, types, &shape, &fault)
}

/// Returns the type that a mirror with `converted` is for.
fn remote_of(item: &Item, mirror: &Target) -> Target {
    let remote = Target::of(item, quote!(__Remote));
    Target { bounds: mirror.bounds.clone(), is_remote: true, ..remote }
}

/// Prints the impls of that type, which hand over to those of the mirror.
fn converted(item: &Item, mirror: &Target, remote: &Target, digest: &TokenStream) -> TokenStream {
    let (ident, mirror) = (&item.ident, &mirror.ty);
    let fault = format!("a value does not convert to or from its mirror `{ident}`");
    let conversion = Conversion {
        store: (quote!(sw::derive::convert::<#mirror, _>), quote!(#fault)),
        restore: (quote!(sw::derive::convert::<Self, #mirror>), quote!(#fault)),
        refuse: quote!(fail),
    };
    let (codec, head) = (quote!(sw::derive::Codec::<_, #mirror>), remote.for_value());
    let (marker, stored) = (head.marker.clone(), conversion.store(&quote!(this)));
    let (head, restored) =
        (remote.impl_of(quote!(sw::Value), head), conversion.restore(&quote!(stored)));
    let impl_of_stored = Stored::converted(mirror, &conversion).impl_for(remote, remote, digest);
    quote! {
        #head {
            fn describe(registry: &mut sw::Registry) -> sw::Type { #codec::describe(registry) }

            sw::derive::converted_methods! {
                codec: [#codec], marker: #marker, form: |form| form, get: |this| #stored,
                wrap: |stored| #restored, else fail
            }
        }

        #impl_of_stored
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

fn newtype(Record { fields, described, skipped }: Record, outer: &Outer<'_>) -> Parts {
    let (field, inner) = (&fields[0], fields[0].alias.to_token_stream());
    let def = quote!({
        let field = #(#described)*;
        sw::derive::TypeDef::Newtype(sw::derive::Newtype { ty: field.ty, attributes: field.attributes })
    });
    let (codec, marker) = (field.codec(), outer.target.for_value().marker);
    let methods =
        codec::newtype_methods(field, &quote!(codec: [#codec], marker: #marker), &skipped);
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
    let (methods, more) =
        codec::enum_methods(&|name| outer.target.impl_without_markers(name), &cases, other, as_int);
    let def = quote! {
        sw::derive::TypeDef::Enum(sw::derive::Enum {
            variants: ::std::vec![#(#described),*], other: #other_name, as_int: #as_int,
        })
    };
    Parts { def, methods, stored: Stored::enumeration(&cases, other), more }
}

/// `list` has the names and IDs. The conversions take `self` and `bits`.
fn flags(
    target: &Target,
    list: &TokenStream,
    to_bits: &TokenStream,
    from_bits: &TokenStream,
) -> Parts {
    let head = target.impl_without_markers(quote!(sw::Varint));
    let more = quote! {
        const __FLAGS: &[(&str, i32)] = #list;

        #head {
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
        &outer.target,
        &quote!(&[#((#names, #ids)),*]),
        &quote!(0 #(| (u64::from(self.#members) << #ids))*),
        &quote!(Self { #(#members: bits >> #ids & 1 == 1,)* #skipped }),
    )
}

fn bitflags(outer: &Outer<'_>) -> Parts {
    // A signed number would bring its sign bit along.
    let to_bits = quote!(
        self.bits() as u64
            & (u64::MAX >> 64usize.saturating_sub(8 * ::core::mem::size_of::<Self>()))
    );
    let list = quote!(sw::derive::needs_bitflags!(__This));
    flags(&outer.target, &list, &to_bits, &quote!(Self::from_bits_retain(bits as _)))
}
