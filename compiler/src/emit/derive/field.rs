//! A field of a derived type. Where a generated one has its type to go by, this asks `Stored`.

use proc_macro2::{Group, Ident, Literal, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use savewright_model::{Attributes, Moment, Type};
use syn::spanned::Spanned as _;
use uuid::fmt::Hyphenated;

use crate::ast::{self, Value, ValueKind};
use crate::emit::codec::{self, CodecField};
use crate::emit::constant::{self, number};
use crate::front::rust::item::{Field, Fields, last_name};
use crate::{diagnostic, validate};

/// The items that stand where the game's own names hold.
pub(super) struct Outer<'a> {
    owner: &'a Ident,
    tokens: &'a [Span],
    count: usize,
    pub items: TokenStream,
    /// The names that they give the types of the stored fields, in source order.
    pub stored_types: Vec<Ident>,
    /// Items that fail the build if a default or an attribute does not suit its type.
    pub assertions: TokenStream,
}

impl<'a> Outer<'a> {
    pub fn new(owner: &'a Ident, tokens: &'a [Span]) -> Self {
        let (items, stored_types) = (quote!(type __This = #owner;), Vec::new());
        Self { owner, tokens, count: 0, items, stored_types, assertions: quote!() }
    }

    fn place(&self, span: diagnostic::Span) -> Span {
        Span::call_site().located_at(self.tokens[span.start])
    }

    fn assert(&mut self, place: Span, holds: TokenStream, message: &str) {
        let assertion = quote_spanned!(place=> const _: () = ::core::assert!(#holds, #message););
        self.assertions.extend(assertion);
    }

    /// Makes a name whose errors show at `place`.
    fn name(&mut self, prefix: &str, place: Span) -> Ident {
        self.count += 1;
        format_ident!("__{prefix}{}", self.count, span = Span::call_site().located_at(place))
    }

    pub fn alias(&mut self, ty: &syn::Type) -> Ident {
        let (name, ty) = (self.name("Field", ty.span()), self.without_self(ty.to_token_stream()));
        self.items.extend(quote!(type #name = #ty;));
        name
    }

    /// Prints `member: value,` for each skipped field.
    pub fn skipped(&mut self, fields: &Fields) -> TokenStream {
        let each = fields.skipped.iter().map(|field| {
            let (member, ty, name) =
                (&field.member, &field.ty, self.name("skipped", field.ty.span()));
            let own = quote_spanned!(ty.span()=> <#ty as ::core::default::Default>::default());
            let value = field.value.as_ref().map_or(own, ToTokens::to_token_stream);
            let function = self.without_self(quote!(#[inline] fn #name() -> #ty { #value }));
            self.items.extend(function);
            quote!(#member: #name(),)
        });
        each.collect()
    }

    fn without_self(&self, tokens: TokenStream) -> TokenStream {
        let each = |token| match token {
            TokenTree::Ident(word) if word == "Self" => self.owner.clone().into(),
            TokenTree::Group(old) => {
                let mut new = Group::new(old.delimiter(), self.without_self(old.stream()));
                new.set_span(old.span());
                TokenTree::Group(new)
            }
            other => other,
        };
        tokens.into_iter().map(each).collect()
    }
}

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
    let (written, member) = (&field.written, field.member.to_token_stream());
    let (attributes, int_range) = validate::untyped(&written.attributes, &mut Vec::new());
    let ty = outer.alias(field.stored_type());
    let mut form = constant::form(&Type::Bool, &attributes);
    if field.lists.is_some() {
        form = quote!(sw::Form { u8_lists: u32::MAX, ..#form });
    }
    let range = match [attributes.range, int_range].map(|range| range.map(constant::range)) {
        [Some(float), Some(int)] => Some(
            quote!(if <#ty as sw::derive::Stored>::ALLOWS.float_range { #float } else { #int }),
        ),
        [float, int] => float.or(int),
    };
    let default = written.default.as_ref().map(literal);
    if let Some(value) = &written.default {
        let fits = quote!(#default.fits(&<#ty as sw::derive::Stored>::DEFAULT_KIND.inside(#form)));
        let message = "[invalid-default] this is not a value of the field's type";
        outer.assert(outer.place(value.span), fits, message);
    }
    assert_suitable(written, &ty, (int_range.is_some(), attributes.range.is_some()), outer);
    outer.stored_types.push(ty.clone());
    let fault = field.stored_as.as_ref().map(|_| {
        let place = format!("{}.{member}", outer.owner);
        format!("the value of `{place}` does not convert to or from the type that it is stored as")
    });
    let spelled = last_name(&field.ty).and_then(|name| Type::builtin(&name.to_string()));
    let is_number = fault.is_none() && spelled.is_some_and(|ty| codec::is_number(&ty));
    let id = written.id.as_ref().map_or(0, |id| id.value as u32);
    CodecField { id, member, form, default, range, attributes, is_number, alias: Some(ty), fault }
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
        sw::derive::describe_field::<#alias>(registry, (#id, #name, #lists), #default, sw::derive::Attributes {
            range: #range, max_len: #max_len, quantize: #form.quantize.copied(), wire: #form.wire,
            key: #key, summary: #summary, split: #split, merge: #merge, oneof: ::core::option::Option::None,
        })
    }
}

/// With no build script, nothing else looks behind the names in a field's type. `ranges` says
/// whether its `range` can bound integers, and floats.
fn assert_suitable(
    field: &ast::MemberDecl,
    ty: &Ident,
    (for_ints, for_floats): (bool, bool),
    outer: &mut Outer<'_>,
) {
    let takes = quote!(<#ty as sw::derive::Stored>::ALLOWS);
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
