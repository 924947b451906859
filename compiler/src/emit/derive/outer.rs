//! The items of a derive that stand where the game's own names hold.

use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned as _;
use syn::{Data, DeriveInput, GenericParam};

use super::target::Target;
use crate::diagnostic;
use crate::front::rust::item::{Access, Fields, Item};

/// Those items, and what the impls must know of them.
pub(super) struct Outer<'a> {
    pub item: &'a Item,
    tokens: &'a [Span],
    count: usize,
    /// The type that has the fields. They add to its bounds.
    pub target: Target,
    pub items: TokenStream,
    /// The names that they give the types of the stored fields, in source order.
    pub stored_types: Vec<TokenStream>,
    /// Expressions that fail the build if a default or an attribute does not suit its type.
    pub assertions: Vec<TokenStream>,
}

impl<'a> Outer<'a> {
    pub fn new(input: &DeriveInput, item: &'a Item, tokens: &'a [Span]) -> Self {
        let (target, items) = (Target::of(item, quote!(__This)), quote!());
        let (stored_types, assertions) = Default::default();
        let mut this = Self { item, tokens, count: 0, target, items, stored_types, assertions };
        let (ident, arguments) = (&item.ident, item.generics.split_for_impl().1);
        let (own, parameters) = (quote!(#ident #arguments), this.bare_parameters());
        this.items = match item.remote.as_ref().map(|remote| (&remote.ty, remote.access)) {
            None => quote!(type __This #parameters = #own;),
            Some((remote, Access::Converted)) => {
                this.require(quote!(#remote: ::core::convert::TryFrom<#own>));
                this.require(quote!(for<'__a> #own: ::core::convert::TryFrom<&'__a #remote>));
                quote!(type __This #parameters = #own; type __Remote #parameters = #remote;)
            }
            Some((remote, _)) => {
                let used = use_members(input);
                quote!(type __This #parameters = #remote; #used)
            }
        };
        this
    }

    pub fn place(&self, span: diagnostic::Span) -> Span {
        Span::call_site().located_at(self.tokens[span.start])
    }

    pub fn assert(&mut self, place: Span, holds: TokenStream, message: &str) {
        self.assertions.push(quote_spanned!(place=> ::core::assert!(#holds, #message)));
    }

    /// Adds a bound that only some arguments of a generic type meet.
    pub fn require(&mut self, bound: TokenStream) {
        let bound = self.item.is_generic().then(|| self.without_self(bound));
        self.target.bounds.extend(bound);
    }

    /// Makes a name whose errors show at `place`.
    fn name(&mut self, prefix: &str, place: Span) -> Ident {
        self.count += 1;
        format_ident!("__{prefix}{}", self.count, span = Span::call_site().located_at(place))
    }

    /// Prints the parameters as an alias declares them.
    fn bare_parameters(&self) -> TokenStream {
        let each = self.item.generics.params.iter().map(|parameter| match parameter {
            GenericParam::Lifetime(own) => own.lifetime.to_token_stream(),
            GenericParam::Type(own) => own.ident.to_token_stream(),
            GenericParam::Const(syn::ConstParam { ident, ty, .. }) => quote!(const #ident: #ty),
        });
        if self.item.is_generic() { quote!(<#(#each),*>) } else { quote!() }
    }

    pub fn alias(&mut self, ty: &syn::Type) -> TokenStream {
        let (name, mut ty) =
            (self.name("Field", ty.span()), self.without_self(ty.to_token_stream()));
        let (parameters, owner) = (self.bare_parameters(), &self.target.ty);
        if self.item.is_generic() {
            ty = quote!(<#owner as ::savewright::__private::derive::With<#ty>>::It);
        }
        self.items.extend(quote!(type #name #parameters = #ty;));
        let arguments = self.item.generics.split_for_impl().1;
        quote!(#name #arguments)
    }

    /// Declares a function that gives `value`, or else the default of `ty`, and returns its path.
    pub fn function(&mut self, ty: &syn::Type, value: Option<&syn::Expr>) -> TokenStream {
        let of_type = quote_spanned!(ty.span()=> ::core::default::Default::default());
        let value = value.map_or(of_type.clone(), ToTokens::to_token_stream);
        let whole = quote!(<Self as ::core::default::Default>).to_string();
        match value.to_string() {
            text if text == of_type.to_string() => {
                self.require(quote!(#ty: ::core::default::Default))
            }
            text if text.starts_with(&whole) => {
                self.require(quote!(Self: ::core::default::Default))
            }
            _ => {}
        }
        let name = self.name("value", ty.span());
        let Target { parameters, bounds, .. } = &self.target;
        let function =
            quote!(#[inline] fn #name<#(#parameters),*>() -> #ty where #(#bounds),* { #value });
        self.items.extend(self.without_self(function));
        let arguments = self.item.generics.split_for_impl().1;
        let arguments = arguments.as_turbofish();
        quote!(#name #arguments)
    }

    /// Prints `member: value,` for each skipped field.
    pub fn skipped(&mut self, fields: &Fields) -> TokenStream {
        let each = fields.skipped.iter().map(|field| {
            let (member, function) =
                (&field.member, self.function(&field.ty, field.value.as_ref()));
            quote!(#member: #function(),)
        });
        each.collect()
    }

    fn without_self(&self, tokens: TokenStream) -> TokenStream {
        let arguments = self.item.generics.split_for_impl().1;
        let arguments = arguments.as_turbofish();
        let each = |token| match token {
            TokenTree::Ident(word) if word == "Self" => quote!(__This #arguments),
            TokenTree::Group(old) => {
                let mut new = Group::new(old.delimiter(), self.without_self(old.stream()));
                new.set_span(old.span());
                new.into_token_stream()
            }
            other => other.into(),
        };
        tokens.into_iter().flat_map(each).collect()
    }
}

/// Prints a function that reads and makes each member of a mirror. Nothing else does, and rustc
/// would warn of that.
fn use_members(DeriveInput { ident, generics, data, .. }: &DeriveInput) -> TokenStream {
    let records = match data {
        Data::Struct(own) => vec![(quote!(#ident), &own.fields)],
        Data::Enum(own) => own
            .variants
            .iter()
            .map(|syn::Variant { ident: name, fields, .. }| (quote!(#ident::#name), fields))
            .collect(),
        Data::Union(_) => return quote!(),
    };
    let (mut read, mut made) = (Vec::new(), Vec::new());
    for (path, fields) in records {
        let members = Vec::from_iter(fields.members());
        let names = (0..members.len()).map(|at| format_ident!("_field_{at}"));
        read.push(quote!(#path { #(#members: #names),* }));
        made.push(quote!(#path { #(#members: ::core::option::Option::None?),* }));
    }
    let (parameters, arguments, bounds) = generics.split_for_impl();
    quote! {
        #[allow(dead_code, clippy::all)]
        fn __use #parameters(mirror: &#ident #arguments) -> ::core::option::Option<()> #bounds {
            #(let _: #ident #arguments = #made;)*
            match mirror { #(#read => ::core::option::Option::None),* }
        }
    }
}
