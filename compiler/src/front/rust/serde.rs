//! What serde's attributes say about a value that a file does not hold.

use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, Lit, Meta, Token};

use super::Reader;
use super::conditional::unconditional;
use crate::ast::Spanned;
use crate::diagnostic::Span;

/// serde's attributes on a struct or a field.
#[derive(Clone, Default)]
pub(crate) struct Serde {
    /// `default`, with its function if it names one.
    pub default: Option<Spanned<Option<syn::Path>>>,
    /// `skip` or `skip_deserializing`: a load never gives the field a saved value.
    pub skip: Option<Span>,
}

impl Serde {
    /// Reads the attributes, and leaves any mistake in them to serde.
    pub(super) fn read(attributes: &[Attribute], reader: &Reader<'_>) -> Self {
        let all = unconditional(attributes);
        let lists = all.iter().filter(|meta| meta.path().is_ident("serde")).filter_map(|meta| {
            let parser = Punctuated::<Meta, Token![,]>::parse_terminated;
            meta.require_list().ok()?.parse_args_with(parser).ok()
        });
        let mut this = Self::default();
        for meta in lists.flatten() {
            if meta.path().is_ident("default") {
                this.default = Some(reader.spanned(function(&meta), &meta));
            } else if meta.path().is_ident("skip") || meta.path().is_ident("skip_deserializing") {
                this.skip = Some(reader.span(&meta));
            }
        }
        this
    }

    /// Returns what serde gives this field when a file lacks it, if not the default of its type.
    pub(super) fn fallback(&self, owner: &Self, member: &syn::Member) -> Option<Expr> {
        if let Some(own) = &self.default {
            return own.value.as_ref().map(|function| syn::parse_quote!(#function()));
        }
        Some(match &owner.default.as_ref()?.value {
            Some(function) => syn::parse_quote!(#function().#member),
            None => syn::parse_quote!(<Self as ::core::default::Default>::default().#member),
        })
    }
}

fn function(meta: &Meta) -> Option<syn::Path> {
    let value = &meta.require_name_value().ok()?.value;
    let Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) = value else { return None };
    text.parse::<syn::ExprPath>().ok().map(|function| function.path)
}
