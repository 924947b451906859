//! The parameters of a generic type, and which of them a save sees.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::GenericParam;

use super::item::Item;

/// The runtime has a marker for this many.
pub(super) const MAX_STORED: usize = 12;

/// A parameter that stands in the type of a stored field. Its argument is part of the type's name.
pub(crate) enum Stored<'a> {
    Type(&'a Ident),
    Const(&'a Ident),
}

impl Item {
    /// Lists the parameters that a save sees, in their order.
    pub(crate) fn stored_parameters(&self) -> Vec<Stored<'_>> {
        let is_stored = |name: &Ident| {
            !self.skipped_parameters.contains(name)
                && self.fields().any(|field| mentions(field.stored_type().to_token_stream(), name))
        };
        let each = self.generics.params.iter().filter_map(|parameter| match parameter {
            GenericParam::Type(own) => is_stored(&own.ident).then_some(Stored::Type(&own.ident)),
            GenericParam::Const(own) => is_stored(&own.ident).then_some(Stored::Const(&own.ident)),
            GenericParam::Lifetime(_) => None,
        });
        each.collect()
    }
}

/// Says whether the name stands in a type, outside any `PhantomData<…>`.
fn mentions(ty: TokenStream, name: &Ident) -> bool {
    let (mut phantom_depth, mut previous) = (0, String::new());
    ty.into_iter().any(|token| {
        match (&*token.to_string(), &*previous) {
            ("<", before) if before == "PhantomData" || phantom_depth > 0 => phantom_depth += 1,
            (">", before) if before != "-" && phantom_depth > 0 => phantom_depth -= 1,
            _ => {}
        }
        previous = token.to_string();
        match token {
            _ if phantom_depth > 0 => false,
            TokenTree::Group(group) => mentions(group.stream(), name),
            TokenTree::Ident(word) => word == *name,
            _ => false,
        }
    })
}
