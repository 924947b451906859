//! The trait impls of generated types.

use proc_macro2::TokenStream;
use quote::quote;
use savewright_model::{Enum, Field, Newtype, TypeDef, Version};

use super::codec::{self, Case, CodecField};
use super::constant::{self, number};
use super::names;
use super::namespace::Namespace;

/// Prints a child module with the impls of these types. `history` is the path, from there, of the
/// `History` whose `version` declares them.
pub fn module(
    namespace: &Namespace<'_>,
    names: &[&str],
    history: &TokenStream,
    version: Version,
) -> TokenStream {
    let (namespace, imports, version) =
        (namespace.at(quote!(super)), codec::imports(), constant::version(version));
    let impls = names.iter().map(|name| {
        let Parts { default, methods, more } = parts(&namespace, name);
        let ty = namespace.named(name);
        quote! {
            impl Default for #ty {
                fn default() -> Self { #default }
            }

            impl sw::Value for #ty {
                fn describe(registry: &mut sw::Registry) -> sw::Type {
                    registry.import(&#history, #version, #name)
                }

                #methods
            }

            #more
        }
    });
    quote!(mod __codecs { #imports #(#impls)* })
}

struct Parts {
    default: TokenStream,
    /// Of the `Value` impl.
    methods: TokenStream,
    /// Other items.
    more: TokenStream,
}

fn parts(namespace: &Namespace<'_>, name: &str) -> Parts {
    let ty = namespace.named(name);
    match namespace.def(name) {
        TypeDef::Struct(fields) => {
            let codec_fields = codec_fields(namespace, name, None, fields);
            let key = fields.iter().zip(&codec_fields).filter(|(field, _)| field.attributes.key);
            let keyed = key.map(|(own, key)| codec::keyed_impl(&ty, key, namespace.ty(&own.ty)));
            let defaults = namespace.defaults(name, None, fields);
            Parts {
                default: quote!(Self { #defaults }),
                methods: match namespace.is_frozen() {
                    true => codec::frozen_struct_methods(&codec_fields),
                    false => codec::struct_methods(&codec_fields, &quote!()),
                },
                more: keyed.collect(),
            }
        }
        TypeDef::Enum(def) => {
            let (cases, other) =
                (cases(namespace, name, def), def.other.as_deref().map(names::ident));
            let (methods, more) = codec::enum_methods(
                &|name| quote!(impl #name for #ty),
                &cases,
                other.as_ref(),
                def.as_int,
            );
            let first = def.default_variant().map_or(0, |variant| variant.id);
            Parts { default: namespace.variant(name, first), methods, more }
        }
        TypeDef::Flags(flags) => {
            let bits = flags.iter().map(|flag| number(flag.id));
            let names = flags.iter().map(|flag| &flag.name);
            Parts {
                default: quote!(Self { bits: 0 }),
                methods: quote!(sw::varint_methods!();),
                more: quote!(sw::flag_set! { #ty { #(#bits #names)* } }),
            }
        }
        TypeDef::Newtype(newtype) => {
            let field = &newtype_field(namespace, name, newtype);
            let (inner, default) =
                (namespace.ty(&newtype.ty), namespace.default(&newtype.ty, &None));
            Parts {
                default: quote!(Self(#default)),
                methods: codec::newtype_methods(field, &quote!(inner: #inner), &quote!()),
                more: quote!(),
            }
        }
    }
}

pub fn cases<'a>(namespace: &Namespace<'_>, owner: &str, def: &'a Enum) -> Vec<Case<'a>> {
    let cases = def.variants.iter().map(|variant| Case {
        id: variant.id,
        name: &variant.name,
        ident: names::ident(&variant.name),
        fields: codec_fields(namespace, owner, Some(variant.id), &variant.fields),
        skipped: quote!(),
    });
    cases.collect()
}

pub fn newtype_field(namespace: &Namespace<'_>, owner: &str, own: &Newtype) -> CodecField {
    let field = Field { attributes: own.attributes.clone(), ..Field::new(1, "1", own.ty.clone()) };
    codec_fields(namespace, owner, None, &[field]).remove(0)
}

pub fn codec_fields(
    namespace: &Namespace<'_>,
    owner: &str,
    variant: Option<i32>,
    fields: &[Field],
) -> Vec<CodecField> {
    let codec_field = |field: &Field| CodecField {
        id: field.id,
        member: names::member(field),
        form: constant::form(&field.ty, &field.attributes),
        default: (field.default.is_some() && !namespace.types.is_collection(&field.ty))
            .then(|| namespace.field_default(owner, variant, field)),
        range: field.attributes.range.map(constant::range),
        attributes: field.attributes.clone(),
        is_number: codec::is_number(&field.ty),
        alias: None,
        conversion: None,
    };
    fields.iter().map(codec_field).collect()
}
