//! The heads of a derived type's impls, which depend on its parameters and on whether it is a mirror.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::GenericParam;

use crate::front::rust::item::{Access, Item};
use crate::front::rust::parameters::Stored;

/// The names of the markers in the runtime's `Markers`.
const POSITIONS: &str = "ABCDEFGHIJKL";

/// The type that an impl is for.
#[derive(Clone, Default)]
pub(super) struct Target {
    /// As the impl names it.
    pub ty: TokenStream,
    /// Its parameters, with their bounds.
    pub parameters: Vec<TokenStream>,
    pub bounds: Vec<TokenStream>,
    /// The type parameters that a save sees.
    pub stored: Vec<Ident>,
    /// Whether it may be another crate's, so that the impl needs a marker of this one.
    pub is_remote: bool,
}

/// The parts of the head of an impl.
pub(super) struct Head {
    pub parameters: TokenStream,
    pub marker: TokenStream,
    pub bounds: TokenStream,
}

impl Target {
    /// Makes the target for a type with no parameters.
    pub fn plain(ty: TokenStream) -> Self {
        Self { ty, ..Self::default() }
    }

    /// Makes the target for an item, which has the alias `name`.
    pub fn of(item: &Item, name: TokenStream) -> Self {
        let (mut parameters, mut bounds) = (Vec::new(), Vec::new());
        for mut parameter in item.generics.params.iter().cloned() {
            match &mut parameter {
                GenericParam::Type(syn::TypeParam { ident, default, .. }) => {
                    *default = None;
                    bounds.push(quote!(#ident: 'static));
                }
                GenericParam::Lifetime(syn::LifetimeParam { lifetime, .. }) => {
                    bounds.push(quote!(#lifetime: 'static));
                }
                GenericParam::Const(own) => own.default = None,
            }
            parameters.push(parameter.into_token_stream());
        }
        let written = item.generics.where_clause.iter().flat_map(|clause| &clause.predicates);
        bounds.extend(written.map(ToTokens::to_token_stream));
        let stored = item.stored_parameters().into_iter().filter_map(|each| match each {
            Stored::Type(name) => Some(name.clone()),
            Stored::Const(_) => None,
        });
        let arguments = item.generics.split_for_impl().1;
        let is_remote = item.remote.as_ref().is_some_and(|own| own.access != Access::Converted);
        let ty = quote!(#name #arguments);
        Self { ty, parameters, bounds, stored: stored.collect(), is_remote }
    }

    /// Returns the head for `Value`, which a generic type has for `()` too where its arguments do.
    pub fn for_value(&self) -> Head {
        if self.stored.is_empty() {
            return self.for_stored();
        }
        let markers = self.positions("").into_iter().map(|name| quote!(__M::#name));
        self.head(quote!(__M: sw::Markers,), quote!(__M), markers.collect())
    }

    /// Returns the head for `Stored`, which a type has for one marker.
    pub fn for_stored(&self) -> Head {
        let markers = self.positions("__Marker");
        let all =
            if markers.is_empty() { quote!(()) } else { quote!(sw::derive::Each<#(#markers),*>) };
        self.head(
            quote!(#(#markers,)*),
            all,
            markers.iter().map(ToTokens::to_token_stream).collect(),
        )
    }

    /// Prints the start of an impl of a trait that takes a marker.
    pub fn impl_of(
        &self,
        name: TokenStream,
        Head { parameters, marker, bounds }: Head,
    ) -> TokenStream {
        let ty = &self.ty;
        quote!(impl<#parameters> #name<#marker> for #ty where #bounds)
    }

    /// Does the same for a trait that knows nothing of the parameters' markers.
    pub fn impl_without_markers(&self, name: TokenStream) -> TokenStream {
        self.impl_of(name, self.head(quote!(), quote!(()), Vec::new()))
    }

    fn positions(&self, prefix: &str) -> Vec<Ident> {
        POSITIONS
            .chars()
            .take(self.stored.len())
            .map(|name| format_ident!("{prefix}{name}"))
            .collect()
    }

    fn head(&self, declared: TokenStream, marker: TokenStream, each: Vec<TokenStream>) -> Head {
        let Self { parameters, bounds, stored, .. } = self;
        let stored_bounds =
            stored.iter().zip(each).map(|(ty, own)| quote!(#ty: sw::derive::Stored<#own>));
        Head {
            parameters: quote!(#(#parameters,)* #declared),
            marker: if self.is_remote { quote!(__Local<(), #marker>) } else { marker },
            bounds: quote!(#(#bounds,)* #(#stored_bounds,)*),
        }
    }
}
