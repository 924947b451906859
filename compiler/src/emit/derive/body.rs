//! The impls of a derived type.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::field::{Access, Outer, option};
use super::stored::{Stored, Thawing};
use crate::emit::codec::{self, Case, CodecField, DerivedField as _};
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
        Body::Struct(fields) => structure(&Record::new(fields, outer)),
        Body::Newtype(fields) => newtype(&Record::new(fields, outer)),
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
    let stored = stored.impl_for(&quote!(__This), name, digest::own(item), &fault);
    quote! {
        impl sw::Value for __This {
            fn describe(registry: &mut sw::Registry) -> sw::Type {
                registry.declare::<Self>(#name, |registry| #def)
            }

            #methods
        }

        #stored
        #more
    }
}

/// The fields of a struct or of a variant.
struct Record {
    /// In source order.
    fields: Vec<Access>,
    skipped: TokenStream,
}

impl Record {
    fn new(fields: &Fields, outer: &mut Outer<'_>) -> Self {
        let stored = fields.stored.iter().map(|field| Access::new(field, outer)).collect();
        Self { fields: stored, skipped: outer.skipped(fields) }
    }

    fn by_id(&self) -> Vec<&Access> {
        let mut fields: Vec<_> = self.fields.iter().collect();
        fields.sort_by_key(|field| field.id);
        fields
    }

    fn codec_fields(&self) -> Vec<CodecField<'_>> {
        self.by_id().into_iter().map(Access::codec_field).collect()
    }

    fn describe(&self) -> TokenStream {
        let fields = self.by_id().into_iter().map(Access::describe);
        quote!(::std::vec![#(#fields),*])
    }

    fn thaw(&self) -> TokenStream {
        let (fields, skipped) = (self.fields.iter().map(Access::thaw), &self.skipped);
        quote!(#(#fields,)* #skipped)
    }

    fn types(&self) -> impl Iterator<Item = TokenStream> {
        self.fields.iter().map(|field| field.ty.to_token_stream())
    }

    fn assertions(&self) -> TokenStream {
        self.fields.iter().map(|field| field.assertions.clone()).collect()
    }
}

fn structure(record: &Record) -> Parts {
    let (fields, thaw, assertions) = (record.describe(), record.thaw(), record.assertions());
    let keys = record.fields.iter().filter(|field| field.attributes.key);
    let keyed = keys.map(|key| codec::keyed_items(&key.codec_field(), &key.ty.to_token_stream()));
    let thaw = quote!(Ok(Self { #thaw }));
    Parts {
        def: quote!(sw::derive::TypeDef::Struct(#fields)),
        methods: codec::struct_methods(&record.codec_fields(), &record.skipped),
        stored: Stored { fields: record.types().collect(), thaw, ..Stored::default() },
        more: quote!(#(impl ::savewright::Keyed for __This { #keyed })* #assertions),
    }
}

fn newtype(record: &Record) -> Parts {
    let (field, skipped) = (&record.fields[0], &record.skipped);
    let (Access { member, ty, form, lists, .. }, inner) = (field, field.ty.to_token_stream());
    let methods = match &field.fault {
        None => codec::newtype_methods(&field.codec_field(), &inner, skipped),
        Some(fault) => {
            let audit = codec::audit_method(field.audit(&quote!(&self.#member)));
            quote! {
                sw::derive::converted_methods! {
                    inner: #ty, form: #form, field: #member,
                    wrap: |inner| Self { #member: inner, #skipped }, fault: #fault
                }
                #audit
            }
        }
    };
    let attributes = field.described_attributes();
    let def = quote! {
        sw::derive::TypeDef::Newtype(sw::derive::Newtype {
            ty: sw::derive::describe_type::<#ty>(registry, #lists),
            attributes: #attributes,
        })
    };
    Parts {
        def,
        methods,
        stored: Stored::newtype(inner, form, &record.thaw()),
        more: record.assertions(),
    }
}

fn enumeration(item: &Item, variants: &[Variant], outer: &mut Outer<'_>) -> Parts {
    let other = variants.iter().find(|variant| variant.written.has("other"));
    let known = variants.iter().filter_map(|variant| {
        let id = variant.written.id.as_ref()?.value as i32;
        Some((id, variant, Record::new(&variant.fields, outer)))
    });
    let mut known: Vec<_> = known.collect();
    let types = known.iter().flat_map(|(.., record)| record.types()).collect();
    known.sort_by_key(|(id, ..)| *id);

    let (mut cases, mut thawings, mut described, mut more) = (vec![], vec![], vec![], quote!());
    for (id, variant, record) in &known {
        let (id, name, ident) = (*id, variant.written.name.value.as_str(), &variant.ident);
        let (codec_fields, skipped) = (record.codec_fields(), record.skipped.clone());
        let (is_unit, fields) = (codec_fields.is_empty(), record.describe());
        cases.push(Case { id, name: ident.clone(), fields: codec_fields, skipped });
        thawings.push(Thawing { id, name, ident: ident.clone(), is_unit, fields: record.thaw() });
        described
            .push(quote!(sw::derive::Variant { id: #id, name: #name.into(), fields: #fields }));
        more.extend(record.assertions());
    }
    let as_int = item.attributes.iter().any(|attribute| attribute.name.value == "wire");
    let other_name =
        option(other.map(|other| &other.written.name.value).map(|name| quote!(#name.into())));
    let other = other.map(|other| &other.ident);
    let (methods, basis) = codec::enum_methods(&quote!(__This), &cases, other, as_int);
    more.extend(basis);
    let def = quote! {
        sw::derive::TypeDef::Enum(sw::derive::Enum {
            variants: ::std::vec![#(#described),*], other: #other_name, as_int: #as_int,
        })
    };
    Parts { def, methods, stored: Stored::enumeration(types, &thawings, other), more }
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
    let mut parts = flags(&list, &to_bits, &quote!(Self::from_bits_retain(bits as _)));
    parts.stored.more_shape = quote!(let shape = sw::derive::mix_flags(shape, __FLAGS););
    parts
}
