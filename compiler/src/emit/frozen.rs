//! The types of a root's versions, which schema roots and derived roots have alike.

use proc_macro2::TokenStream;
use quote::quote;
use savewright_model::{Schema, Timeline};

use super::constant::{self, number};
use super::namespace::Namespace;
use super::versions::VersionTypes;
use super::{allow_lints, definition, impls, names};

/// Prints a version's module, which declares the types `own` and has `imports` for the others. The
/// root is `pub`, unless it is given another visibility.
pub fn module(
    versions: &VersionTypes<'_>,
    schema: &Schema,
    own: &[&str],
    imports: TokenStream,
    root_visibility: Option<&TokenStream>,
) -> TokenStream {
    let (version, namespace) = (schema.version, Namespace::frozen(&schema.types));
    let definitions = own.iter().map(|name| {
        let code = definition::of(&namespace, name, &versions.traits(&schema.types, name, version));
        let Some(visibility) = root_visibility.filter(|_| *name == schema.root) else {
            return code;
        };
        let root =
            syn::ItemStruct { vis: syn::parse_quote!(#visibility), ..syn::parse_quote!(#code) };
        quote!(#root)
    });
    let impls = impls::module(&namespace, own, &quote!(super::super::HISTORY), version);
    let earlier = versions.root.timeline.before(version).into_iter();
    let earlier = earlier.map(|release| names::version(release.schema.version));
    let (name, allow, docs) =
        (names::version(version), allow_lints(), format!(" Version {version}."));
    quote! {
        #[doc = #docs]
        #allow
        #[allow(private_interfaces)]
        pub mod #name {
            #(pub use super::#earlier::*;)*
            #imports
            #(#definitions)*
            #impls
        }
    }
}

/// Spells a version's types for a sibling of its module.
pub fn namespace(schema: &Schema) -> Namespace<'_> {
    let module = names::version(schema.version);
    Namespace::frozen(&schema.types).at(quote!(super::#module))
}

/// Prints the `Released` impl of each version's root, for a sibling of their modules.
pub fn released_impls(timeline: &Timeline, current: &TokenStream) -> TokenStream {
    let each = timeline.releases().iter().map(|release| &release.schema).map(|schema| {
        let (ty, version) = (namespace(schema).named(&schema.root), number(schema.version.major));
        let id = constant::version(schema.version);
        quote! {
            impl ::savewright::Released for #ty {
                type Current = #current;
                const RELEASE: u32 = #version;
                const RELEASE_ID: ::savewright::Version = #id;
            }
        }
    });
    each.collect()
}
