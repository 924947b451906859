//! A field of a derived type. Where a generated one has its type to go by, this asks `Stored`.

use proc_macro2::{Literal, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use savewright_model::{Attributes, Moment, Type};
use syn::spanned::Spanned as _;
use uuid::fmt::Hyphenated;

use super::outer::Outer;
use crate::ast::{self, Value, ValueKind};
use crate::emit::codec::{self, CodecField, Conversion};
use crate::emit::constant::{self, number};
use crate::front::rust::item::{Access, Field, Fields, last_name};
use crate::validate;

/// The fields of a struct or of a variant.
pub(super) struct Record {
    /// In ID order.
    pub fields: Vec<CodecField>,
    /// The `Field` of each.
    pub described: Vec<TokenStream>,
    /// `member: value,` for each field that is not stored.
    pub skipped: TokenStream,
}

impl Record {
    pub fn new(all: &Fields, outer: &mut Outer<'_>) -> Self {
        let mut stored = Vec::from_iter(all.stored.iter().map(|field| {
            let own = codec_field(field, outer);
            (describe(field, &own), own)
        }));
        stored.sort_by_key(|(_, field)| field.id);
        let (described, fields) = stored.into_iter().unzip();
        Self { fields, described, skipped: outer.skipped(all) }
    }
}

fn codec_field(field: &Field, outer: &mut Outer<'_>) -> CodecField {
    let written = &field.written;
    let member = if is_whole(outer) { quote!() } else { field.member.to_token_stream() };
    let (attributes, int_range) = validate::untyped(&written.attributes, &mut Vec::new());
    let ty = outer.alias(field.stored_type());
    let mut form = constant::form(&Type::Bool, &attributes);
    if field.lists.is_some() {
        form = quote!(sw::Form { u8_lists: u32::MAX, ..#form });
    }
    let range = match [attributes.range, int_range].map(|range| range.map(constant::range)) {
        [Some(float), Some(int)] => Some(
            quote!(if <#ty as sw::derive::Stored<_>>::ALLOWS.float_range { #float } else { #int }),
        ),
        [float, int] => float.or(int),
    };
    let default = written.default.as_ref().map(literal);
    if let Some(value) = &written.default {
        let fits =
            quote!(#default.fits(&<#ty as sw::derive::Stored<_>>::DEFAULT_KIND.inside(#form)));
        let message = "[invalid-default] this is not a value of the field's type";
        outer.assert(outer.place(value.span), fits, message);
    }
    assert_suitable(written, &ty, (int_range.is_some(), attributes.range.is_some()), outer);
    outer.stored_types.push(ty.clone());
    let conversion = conversion(field, &ty, outer);
    let spelled = last_name(&field.ty).map(|name| name.to_string().replace("size", "64"));
    let spelled = spelled.and_then(|name| Type::builtin(&name));
    let is_number = conversion.is_none() && spelled.is_some_and(|ty| codec::is_number(&ty));
    let id = written.id.as_ref().map_or(0, |id| id.value as u32);
    CodecField {
        id,
        member,
        form,
        default,
        range,
        attributes,
        is_number,
        alias: Some(ty),
        conversion,
    }
}

/// Says how a field under `as` or `serde` becomes the type `stored`.
fn conversion(field: &Field, stored: &TokenStream, outer: &mut Outer<'_>) -> Option<Conversion> {
    let (ty, stored_as, owner) = (&field.ty, field.stored_as.as_ref()?, &outer.item.ident);
    let place = match is_whole(outer) {
        true => owner.to_string(),
        false => format!("{owner}.{}", field.member.to_token_stream()),
    };
    if !field.is_serde {
        outer.require(quote!(#ty: ::core::clone::Clone + ::core::convert::TryFrom<#stored_as>));
        outer.require(quote!(#stored_as: ::core::convert::TryFrom<#ty>));
        let fault = format!(
            "the value of `{place}` does not convert to or from the type that it is stored as"
        );
        let store = (quote!(sw::derive::convert_clone::<#stored, _>), quote!(#fault));
        let restore = (quote!(sw::derive::convert::<_, #stored>), quote!(#fault));
        return Some(Conversion { store, restore, refuse: quote!(refuse) });
    }
    let (private, at) = (quote!(::savewright::__private), Span::call_site().located_at(ty.span()));
    outer.items.extend(quote!(#private::derive::needs_serde!();));
    outer.require(quote!(#ty: #private::serde::Serialize + #private::serde::de::DeserializeOwned));
    let default = option(field.fallback.as_ref().map(|value| outer.function(ty, Some(value))));
    let store = (quote_spanned!(at=> sw::derive::to_json), quote!(#place));
    let restore = (quote_spanned!(at=> sw::derive::from_json), quote!(#place, #default));
    Some(Conversion { store, restore, refuse: quote!(fail) })
}

/// Says whether the item's one field stands for the whole of a remote value.
fn is_whole(outer: &Outer<'_>) -> bool {
    outer.item.remote.as_ref().is_some_and(|remote| remote.access == Access::Serde)
}

/// Prints its `Field`.
fn describe(field: &Field, own: &CodecField) -> TokenStream {
    let CodecField { id, form, alias, .. } = own;
    let Attributes { max_len, key, summary, split, merge, .. } = &own.attributes;
    let merge = merge.map(|rule| format_ident!("{}", format!("{rule:?}")));
    let merge = option(merge.map(|rule| quote!(sw::derive::Merge::#rule)));
    let (range, max_len) = (option(own.range.as_ref()), option(*max_len));
    let (name, lists) = (&field.written.name.value, field.lists.is_some());
    let default = option(own.default.as_ref());
    quote! {
        sw::derive::describe_field::<_, #alias>(registry, (#id, #name, #lists), #default, sw::derive::Attributes {
            range: #range, max_len: #max_len, quantize: #form.quantize.copied(), wire: #form.wire,
            key: #key, summary: #summary, split: #split, merge: #merge, oneof: ::core::option::Option::None,
        })
    }
}

/// With no build script, nothing else looks behind the names in a field's type. `ranges` says
/// whether its `range` can bound integers, and floats.
fn assert_suitable(
    field: &ast::MemberDecl,
    ty: &TokenStream,
    (for_ints, for_floats): (bool, bool),
    outer: &mut Outer<'_>,
) {
    let takes = quote!(<#ty as sw::derive::Stored<_>>::ALLOWS);
    for attribute in &field.attributes {
        let (holds, what) = match attribute.name.value.as_str() {
            "range" => {
                let ints = for_ints.then(|| quote!(#takes.int_range));
                let kinds = ints.into_iter().chain(for_floats.then(|| quote!(#takes.float_range)));
                (quote!(#(#kinds)||*), "numbers of the kind of its ends")
            }
            "quantize" => (quote!(#takes.quantize), "floats; it does not reach into a newtype"),
            "wire" => (quote!(#takes.wire), "integers; it does not reach into a declared type"),
            "max_len" => (quote!(#takes.max_len), "a string, bytes, a list, a set or a map"),
            "split" => (quote!(#takes.split), "a map"),
            _ => continue,
        };
        let message = format!("[invalid-attribute] `{}` needs {what}", attribute.name);
        outer.assert(outer.place(attribute.span), holds, &message);
    }
    let message = "[invalid-type] this has an option of an option, perhaps through a newtype";
    outer.assert(ty.span(), quote_spanned!(ty.span()=> !#takes.has_nested_option), message);
}

pub(super) fn option(value: Option<impl ToTokens>) -> TokenStream {
    value.map_or(quote!(None), |value| quote!(Some(#value)))
}

/// Prints the `DefaultValue` of a default.
fn literal(value: &Value) -> TokenStream {
    let written = match &value.value {
        ValueKind::Number(text) => {
            let int = option(ast::integer(text).map(number));
            let bits = text.parse().unwrap_or(f64::NAN).to_bits();
            let time = option(
                validate::duration(value).map(|(seconds, nanos)| quote!((#seconds, #nanos))),
            );
            quote!(Number { int: #int, float: f64::from_bits(#bits), time: #time })
        }
        ValueKind::Text(bytes) => {
            let (text, bytes) = (String::from_utf8_lossy(bytes), Literal::byte_string(bytes));
            let uuid = option(text.parse().ok().map(|id: Hyphenated| id.as_uuid().as_u128()));
            let time =
                text.parse().ok().map(|Moment { seconds, nanos }| quote!((#seconds, #nanos)));
            let time = option(time);
            quote!(Text { bytes: #bytes, uuid: #uuid, time: #time })
        }
        ValueKind::Word(word) => quote!(Word(#word)),
        ValueKind::List(items) => {
            let items = items.iter().map(literal);
            quote!(List(const { &[#(#items),*] }))
        }
        ValueKind::Map(entries) => {
            let keys = entries.iter().map(|(key, _)| literal(key));
            let values = entries.iter().map(|(_, value)| literal(value));
            quote!(Map(const { &[#(#keys),*] }, const { &[#(#values),*] }))
        }
        // No type has such a value.
        ValueKind::Range { .. } => quote!(Word("..")),
    };
    quote!(sw::derive::DefaultValue::#written)
}
