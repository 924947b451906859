//! Attributes under `cfg_attr`, which rustc has expanded for the macro and nobody has for the scan.

use proc_macro2::{TokenStream, TokenTree};
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Attribute, Meta, Token};

/// Returns the condition of a `cfg_attr`, and the attributes that it holds.
pub(super) fn split(attribute: &Attribute) -> Option<(TokenStream, Vec<Meta>)> {
    if !attribute.path().is_ident("cfg_attr") {
        return None;
    }
    let parts = attribute.parse_args_with(|input: ParseStream<'_>| {
        let mut condition = TokenStream::new();
        while input.parse::<Option<Token![,]>>()?.is_none() {
            condition.extend([input.parse::<TokenTree>()?]);
        }
        let inner = Punctuated::<Meta, Token![,]>::parse_terminated(input)?;
        Ok((condition, inner.into_iter().collect()))
    });
    parts.ok()
}

/// Lists the attributes, with those of each `cfg_attr` in its place. The scan cannot know whether
/// its condition holds; where it does not, the shapes differ and the build fails.
pub(super) fn unconditional(attributes: &[Attribute]) -> Vec<Meta> {
    let each = |attribute: &Attribute| {
        split(attribute).map_or_else(|| vec![attribute.meta.clone()], |(_, inner)| inner)
    };
    attributes.iter().flat_map(each).collect()
}

/// Returns the condition under which the type derives `Save`, if it does not always.
pub(super) fn of_derive(attributes: &[Attribute]) -> Option<TokenStream> {
    let derives_save = |meta: &Meta| lists_word(meta, "derive", "Save");
    let mut all = attributes.iter().filter_map(split);
    all.find(|(_, inner)| inner.iter().any(derives_save)).map(|(condition, _)| condition)
}

/// Says whether this is the attribute `name(…)`, with the word between its parentheses.
pub(super) fn lists_word(meta: &Meta, name: &str, word: &str) -> bool {
    let is_word = |token| matches!(token, TokenTree::Ident(own) if own == word);
    let Meta::List(list) = meta else { return false };
    list.path.is_ident(name) && list.tokens.clone().into_iter().any(is_word)
}
