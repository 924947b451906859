//! The module `history`: each root's frozen types and steps, and its `Root` impl.

use proc_macro2::TokenStream;
use quote::quote;
use savewright_model::{Member, Schema};

use super::constant::{self, number};
use super::namespace::Namespace;
use super::route::Route;
use super::versions::{Today, VersionTypes};
use super::{allow_lints, codec, frozen, names, split, step};

pub fn module(roots: &[VersionTypes<'_>], today: &Today<'_>) -> TokenStream {
    let modules = roots.iter().map(|versions| root_module(versions, today));
    let shortcut = match roots {
        [only] => {
            let (name, allow) = (names::root_module(only.root.timeline.identity()), allow_lints());
            Some(quote!(#allow pub use self::#name::*;))
        }
        _ => None,
    };
    quote! {
        /// The types of every version of each root, for migrations.
        #[allow(unreachable_pub)]
        pub mod history { #(#modules)* #shortcut }
    }
}

/// Prints the path to today's types, from a version's module or a step's.
fn path_to_today() -> TokenStream {
    quote!(super::super::super::__types)
}

fn root_module(versions: &VersionTypes<'_>, today: &Today<'_>) -> TokenStream {
    let timeline = &versions.root.timeline;
    let name = names::root_module(timeline.identity());
    let docs = format!(" The versions of `{}`.", timeline.current().schema.root);
    let types = timeline.releases().iter().map(|each| {
        let (version, path) = (each.schema.version, path_to_today());
        let is_today = |name: &&str| {
            versions.is_live(name, version) && !today.with_rust_attributes.contains(name)
        };
        let (shared, own): (Vec<_>, Vec<_>) =
            versions.brought_by(version).iter().copied().partition(is_today);
        let shared = shared.into_iter().map(names::type_name);
        frozen::module(versions, &each.schema, &own, quote!(pub use #path::{#(#shared),*};), None)
    });
    let route = Route::of(versions);
    let (root, embedded) = (root_impls(versions, today, &route), constant::history(timeline));
    let steps = route.modules;
    quote! {
        #[doc = #docs]
        pub mod #name {
            #(#types)*
            #steps
            #root
            static HISTORY: ::savewright::__private::History = #embedded;
        }
    }
}

fn root_impls(versions: &VersionTypes<'_>, today: &Today<'_>, route: &Route) -> TokenStream {
    let timeline = &versions.root.timeline;
    let schema = &timeline.current().schema;
    let current = Namespace::today(today.checked).at(path_to_today());
    let (root, newest, version) = (
        current.named(&schema.root),
        frozen::namespace(schema).named(&schema.root),
        number(schema.version.major),
    );
    let id = constant::version(schema.version);
    let released = frozen::released_impls(timeline, &root);
    let Route { steps, load, .. } = route;
    let has_refs = schema.has_refs();
    let splits = split::constants(&current, schema);
    let (summary_type, summary) = summary(&current, schema);
    let (from_newest, functions) = step::to_today(schema, &current, &today.with_rust_attributes);
    let (allow, imports) = (allow_lints(), codec::imports());
    quote! {
        #allow
        mod __root {
            #imports

            impl ::savewright::Root for #root {
                const VERSION: u32 = #version;
                const VERSION_ID: ::savewright::Version = #id;
                const HAS_REFS: bool = #has_refs;
                type Summary = #summary_type;
                type Newest = #newest;

                fn into_summary(self) -> Self::Summary { #summary }
                fn history() -> &'static sw::History { &super::HISTORY }
                fn steps(chain: &mut impl sw::Chain) { #steps }
                #[inline]
                fn load(run: &mut sw::Run<'_>) { #load }
                fn from_newest(old: Self::Newest) -> Result<Self, ::savewright::Error> { Ok(#from_newest) }
            }

            #splits
            #released
            #functions
        }
    }
}

/// Prints the type of the `@summary` section, and the expression that takes it out of `self`.
fn summary(namespace: &Namespace<'_>, schema: &Schema) -> (TokenStream, TokenStream) {
    let Some(field) = schema.sections().iter().find(|field| field.attributes.summary) else {
        return (quote!(()), quote!());
    };
    let member = names::member(field);
    let value =
        namespace.unboxed(&schema.root, Member::Field(field.id), &field.ty, quote!(self.#member));
    (namespace.ty(&field.ty), value)
}
