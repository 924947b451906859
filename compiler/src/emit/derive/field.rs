//! A field of a derived type. Where a generated one has its type to go by, this asks `Stored`.

use proc_macro2::{Group, Ident, Literal, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use savewright_model::{Attributes, Moment, Range, Type};
use syn::spanned::Spanned as _;

use crate::ast::{self, Value, ValueKind};
use crate::emit::codec::{Bulk, CodecField, DerivedField};
use crate::emit::constant::{self, number};
use crate::front::rust::item::{Field, Fields};
use crate::validate;

/// The items that stand where the game's own names hold.
pub(super) struct Outer<'a> {
    owner: &'a Ident,
    tokens: &'a [Span],
    count: usize,
    pub items: TokenStream,
}

impl<'a> Outer<'a> {
    pub fn new(owner: &'a Ident, tokens: &'a [Span]) -> Self {
        Self { owner, tokens, count: 0, items: quote!(type __This = #owner;) }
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

/// All that the impls say about one stored field.
pub(super) struct Access {
    pub(super) id: u32,
    name: String,
    pub(super) member: TokenStream,
    /// The type that the schema sees.
    pub(super) ty: Ident,
    pub(super) form: TokenStream,
    pub(super) lists: bool,
    bulk: Bulk,
    pub(super) attributes: Attributes,
    /// Its `range`, if that can bound integers. The one in `attributes` is for floats.
    int_range: Option<Range>,
    default: Option<TokenStream>,
    /// Under `as`: the error when a conversion fails.
    pub(super) fault: Option<String>,
    /// Items that fail the build if the default or an attribute does not suit the type.
    pub(super) assertions: TokenStream,
}

impl Access {
    pub(super) fn new(field: &Field, outer: &mut Outer<'_>) -> Self {
        let written = &field.written;
        let (attributes, int_range) = validate::untyped(&written.attributes, &mut Vec::new());
        let (ty, lists) = (outer.alias(field.stored_type()), field.lists.is_some());
        let mut form = constant::form(&Type::Bool, &attributes);
        if lists {
            form = quote!(sw::Form { u8_lists: u32::MAX, ..#form });
        }
        let default = written.default.as_ref().map(literal);
        let assertions = written.default.iter().map(|value| {
            let message = "[invalid-default] this is not a value of the field's type";
            let fits =
                quote!(#default.fits(&<#ty as sw::derive::Stored>::DEFAULT_KIND.inside(#form)));
            let place = Span::call_site().located_at(outer.tokens[value.span.start]);
            quote_spanned!(place=> const _: () = ::core::assert!(#fits, #message);)
        });
        let mut assertions: TokenStream = assertions.collect();
        let ranges = (int_range.is_some(), attributes.range.is_some());
        assertions.extend(suitability(written, &ty, ranges, outer));
        let fault = field.stored_as.as_ref().map(|_| {
            let place = format!("{}.{}", outer.owner, field.member.to_token_stream());
            format!(
                "the value of `{place}` does not convert to or from the type that it is stored as"
            )
        });
        Self {
            id: written.id.as_ref().map_or(0, |id| id.value as u32),
            name: written.name.value.clone(),
            member: field.member.to_token_stream(),
            assertions,
            ty,
            form,
            lists,
            bulk: bulk(field),
            attributes,
            int_range,
            default,
            fault,
        }
    }

    pub(super) fn codec_field(&self) -> CodecField<'_> {
        let Self { id, member, form, attributes, .. } = self;
        let (member, form) = (member.clone(), form.clone());
        CodecField {
            id: *id,
            member,
            form,
            default: None,
            attributes,
            bulk: self.bulk,
            derived: Some(self),
        }
    }

    /// Runs `code`, which takes `stored`, on the value as it is stored.
    fn with_stored(
        &self,
        value: &TokenStream,
        audit: TokenStream,
        code: TokenStream,
    ) -> TokenStream {
        let ty = &self.ty;
        match &self.fault {
            None => quote!({ let stored: &#ty = #value; #code }),
            Some(fault) => quote! {
                if let Some(stored) = &sw::derive::store::<#ty, _>(#value, #fault, #audit) { #code }
            },
        }
    }

    /// Prints `member: value`, from the newest frozen version.
    pub(super) fn thaw(&self) -> TokenStream {
        let (id, ty, member) = (number(self.id), &self.ty, &self.member);
        let stored = quote!(frozen.field::<#ty>(#id)?);
        match &self.fault {
            None => quote!(#member: #stored),
            Some(fault) => {
                quote!(#member: ::core::convert::TryFrom::try_from(#stored).map_err(|_| #fault)?)
            }
        }
    }

    fn range(&self) -> Option<TokenStream> {
        let ranges = [self.attributes.range, self.int_range];
        match ranges.map(|range| range.map(constant::range)) {
            [Some(float), Some(int)] => {
                let ty = &self.ty;
                Some(
                    quote!(if <#ty as sw::derive::Stored>::ALLOWS.float_range { #float } else { #int }),
                )
            }
            [float, int] => float.or(int),
        }
    }

    /// Prints its `Attributes`.
    pub(super) fn described_attributes(&self) -> TokenStream {
        let Attributes { max_len, key, summary, split, merge, .. } = &self.attributes;
        let merge = merge.map(|rule| format_ident!("{}", format!("{rule:?}")));
        let merge = option(merge.map(|rule| quote!(sw::derive::Merge::#rule)));
        let (form, range, max_len) = (&self.form, option(self.range()), option(*max_len));
        quote! {
            sw::derive::Attributes {
                range: #range, max_len: #max_len, quantize: #form.quantize.copied(), wire: #form.wire,
                key: #key, summary: #summary, split: #split, merge: #merge, oneof: ::core::option::Option::None,
            }
        }
    }

    /// Prints its `Field`.
    pub(super) fn describe(&self) -> TokenStream {
        let Self { id, name, ty, lists, .. } = self;
        let (default, attributes) = (option(self.default.as_ref()), self.described_attributes());
        quote!(sw::derive::describe_field::<#ty>(registry, (#id, #name, #lists), #default, #attributes))
    }
}

impl DerivedField for Access {
    fn is_number(&self) -> TokenStream {
        let ty = &self.ty;
        quote!(<#ty as sw::Value>::IS_NUMBER)
    }

    fn len_guess(&self, value: &TokenStream) -> TokenStream {
        // Naming the type puts an error about it at the field.
        let ty = &self.ty;
        quote!(<#ty as sw::Value>::len_guess(#value, effort))
    }

    fn write(&self, value: &TokenStream) -> TokenStream {
        let (id, ty, form) = (number(self.id), &self.ty, &self.form);
        let write = match &self.default {
            None => quote!(sw::field::write::<#ty>(#id, stored, #form, out);),
            Some(default) => {
                quote!(sw::derive::write_with_default::<#ty>(#id, stored, #form, out, #default);)
            }
        };
        self.with_stored(value, quote!(out.audit()), write)
    }

    fn read(&self) -> TokenStream {
        let (id, ty, form, member) = (number(self.id), &self.ty, &self.form, &self.member);
        let read = match &self.default {
            None => quote!(sw::field::read::<#ty>(#id, #form, input, audit)?),
            Some(default) => {
                quote!(sw::derive::read_with_default::<#ty>(#id, #form, input, audit, #default)?)
            }
        };
        match &self.fault {
            None => quote!(#member: #read),
            Some(fault) => quote!(#member: sw::derive::restore::<_, #ty>(#read, #fault, audit)?),
        }
    }

    fn audit(&self, value: &TokenStream) -> TokenStream {
        let (form, range) = (&self.form, self.range().into_iter());
        let max_len = self.attributes.max_len.map(number).into_iter();
        let key = self.attributes.key.then(|| quote!(audit.key::<Self>(stored, #form);));
        let checks = quote!(#(audit.range(stored, #range, #form);)* #(audit.max_len(stored, #max_len);)* #key);
        if checks.is_empty() { checks } else { self.with_stored(value, quote!(audit), checks) }
    }
}

/// With no build script, nothing else looks behind the names in a field's type. `ranges` says
/// whether its `range` can bound integers, and floats.
fn suitability(
    field: &ast::MemberDecl,
    ty: &Ident,
    (for_ints, for_floats): (bool, bool),
    outer: &Outer<'_>,
) -> TokenStream {
    let takes = quote!(<#ty as sw::derive::Stored>::ALLOWS);
    let each = field.attributes.iter().filter_map(|attribute| {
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
            _ => return None,
        };
        let message = format!("[invalid-attribute] `{}` needs {what}", attribute.name);
        let place = Span::call_site().located_at(outer.tokens[attribute.span.start]);
        Some(quote_spanned!(place=> const _: () = ::core::assert!(#holds, #message);))
    });
    let message = "[invalid-type] this has an option of an option, perhaps through a newtype";
    let nested = quote_spanned! {ty.span()=>
        const _: () = ::core::assert!(!#takes.has_nested_option, #message);
    };
    each.chain([nested]).collect()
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
            let is_time = String::from_utf8_lossy(bytes).parse::<Moment>().is_ok();
            let bytes = Literal::byte_string(bytes);
            quote!(Text(#bytes, #is_time))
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

/// Judges a field's bulk, as far as the spelling of its type shows it.
fn bulk(field: &Field) -> Bulk {
    let ty = match (&field.ty, &field.stored_as) {
        (_, Some(_)) => return Bulk::Unknown,
        (syn::Type::Path(ty), None) => ty,
        _ => return Bulk::Other,
    };
    match &*ty.path.segments.last().map_or_else(String::new, |last| last.ident.to_string()) {
        "bool" | "f32" | "f64" | "u8" | "u16" | "u32" | "u64" | "i8" | "i16" | "i32" | "i64" => {
            Bulk::Number
        }
        _ => Bulk::Other,
    }
}
