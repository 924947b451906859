//! What the derive adds for a root.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use savewright_model::Version;
use syn::ext::IdentExt;

use super::Environment;
use super::outer::Outer;
use crate::ast;
use crate::emit::{constant, names, split};
use crate::front::rust::digest;
use crate::front::rust::item::Item;

/// Prints the module that stands beside the root, and the items among its impls.
pub(super) fn items(
    item: &Item,
    outer: &mut Outer<'_>,
    environment: Environment<'_>,
) -> (TokenStream, TokenStream) {
    let Some(version) = item.version.as_ref().and_then(|own| ast::version(&own.value)) else {
        return Default::default();
    };
    let variable = digest::root_variable(item);
    let (module, past, check) = match environment(&variable) {
        Some(_) => scanned(item, &variable),
        None => (refusal(item, version, environment), unscanned(), quote!()),
    };
    let summary = item.fields().find(|field| field.written.has("summary"));
    let summary_type = summary.map_or(quote!(()), |field| outer.alias(&field.ty));
    let summary = summary.map(|field| &field.member).into_iter();
    let splits = split_constants(item, outer);
    let (major, id) = (version.major, constant::version(version));
    let impls = quote! {
        impl ::savewright::Root for __This {
            const VERSION: u32 = #major;
            const VERSION_ID: ::savewright::Version = #id;
            type Summary = #summary_type;

            fn into_summary(self) -> Self::Summary { #(self.#summary)* }
            #past
        }

        #splits
        #check
    };
    (module, impls)
}

fn split_constants(item: &Item, outer: &mut Outer<'_>) -> TokenStream {
    let split = item.fields().filter(|field| field.written.has("split"));
    let constants = split.filter_map(|field| {
        let (member, map) = (&field.member, outer.alias(&field.ty));
        let (name, id) = (&field.written.name.value, field.written.id.as_ref()?.value as u32);
        let constant = split::constant(name, id, quote!(#map), quote!(root.#member));
        Some(quote!(#[allow(dead_code, private_interfaces)] impl __This { #constant }))
    });
    constants.collect()
}

fn scanned(item: &Item, variable: &str) -> (TokenStream, TokenStream, TokenStream) {
    let (ident, visibility) = (&item.ident, &item.visibility);
    let name = format_ident!("{}_history", names::snake(&ident.unraw().to_string()));
    let docs = format!(" The types of every version of `{ident}`, for migrations.");
    let module = quote! {
        #[doc = #docs]
        #visibility mod #name {
            use super::#ident as __Current;
            ::core::include!(::core::env!(#variable));
        }
    };
    let past = quote! {
        const HAS_REFS: bool = #name::__root::HAS_REFS;
        type Newest = #name::__root::Newest;

        fn history() -> &'static sw::History { #name::__root::history() }
        fn steps(chain: &mut impl sw::Chain) { #name::__root::steps(chain) }
        #[inline]
        fn load(run: &mut sw::Run<'_>) { #name::__root::load(run) }
        fn from_newest(newest: Self::Newest) -> Result<Self, ::savewright::Error> {
            sw::derive::thaw_root(newest)
        }
    };
    let verdict = quote!(<__This as sw::derive::Stored>::Check<#name::__root::Depth>);
    let place = proc_macro2::Span::call_site().located_at(ident.span());
    let check = quote_spanned! {place=>
        const _: () = if let Some(fault) = <#verdict as sw::derive::CheckResult>::MISMATCH {
            ::core::panic!("{}", fault)
        };
    };
    (module, past, check)
}

/// Version 1 has no past, and can describe itself.
fn unscanned() -> TokenStream {
    quote! {
        type Newest = Self;

        fn history() -> &'static sw::History {
            static HISTORY: sw::History = sw::History::described(sw::derive::first_version::<__This>);
            &HISTORY
        }
        fn from_newest(newest: Self) -> Result<Self, ::savewright::Error> { Ok(newest) }
    }
}

fn refusal(item: &Item, version: Version, environment: Environment<'_>) -> TokenStream {
    let name = environment("CARGO_CRATE_NAME").unwrap_or_default();
    let ident = &item.ident;
    let message = if environment(&digest::crate_variable(&name)).is_some() {
        format!(
            "[unknown-type] the build script did not find the root `{ident}` as rustc sees it, so its \
             history would not protect it\n\
             help: declare it in plain Rust in a module: not in a macro or a function, and the same for every `cfg`\n\
             help: give this package's own dependency on `savewright` the feature `derive`, so that \
             the script runs after each edit"
        )
    } else if version > 1 {
        format!(
            "[version-gap] version {version} of `{ident}` needs its history, and no build script read it\n\
             help: call `savewright_compiler::build()` in build.rs, as `savewright init --derive` does; \
             it reads the package's library and binaries"
        )
    } else {
        return quote!();
    };
    let error = syn::Error::new_spanned(ident, message).into_compile_error();
    // The scan leaves unit tests out, and their roots need no protection.
    if version == 1 { quote!(#[cfg(not(test))] #error) } else { error }
}
