//! The `Stored` impl of a declared type, derived or generated.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use savewright_model::shape_digest;

use super::imports;
use crate::emit::constant::number;

/// What differs from type to type.
#[derive(Default)]
pub(super) struct Stored {
    /// The types of its fields, in the order in which the scan hashes them.
    pub fields: Vec<TokenStream>,
    /// Statements that mix more into `shape`.
    pub more_shape: TokenStream,
    /// `DEFAULT_KIND` and `ALLOWS`, where the provided ones do not fit.
    pub items: TokenStream,
    /// The body of `thaw`.
    pub thaw: TokenStream,
}

impl Stored {
    /// `own` is the digest of what the type declares, and `fault` says that the scan saw another.
    pub fn impl_for(
        self,
        ty: &TokenStream,
        name: &str,
        own: u64,
        fault: &TokenStream,
    ) -> TokenStream {
        let (Self { fields, more_shape, items, thaw }, digest) = (self, shape_digest(name, &[]));
        quote! {
            const _: () = {
                pub struct __Check<D>(D);

                impl<D: sw::derive::Depth> sw::derive::CheckResult for __Check<D> {
                    const MISMATCH: Option<&'static str> = {
                        let shape = #own;
                        #(let shape = sw::derive::mix_digests(shape, <#fields as sw::derive::Stored>::DIGEST);)*
                        #more_shape
                        sw::derive::first_mismatch(D::SHAPES, shape, #fault, &[
                            #(<D::Of<#fields> as sw::derive::CheckResult>::MISMATCH),*
                        ])
                    };
                }

                impl sw::derive::Stored for #ty {
                    const DIGEST: u64 = #digest;
                    type Check<D: sw::derive::Depth> = __Check<D>;
                    #items

                    #[inline]
                    fn thaw(frozen: &mut dyn sw::derive::Frozen) -> sw::derive::Thawed<Self> { #thaw }
                }
            };
        }
    }

    /// Makes the impl of a newtype of `inner`, where `fields` builds it from `frozen`.
    pub fn newtype(inner: TokenStream, form: &TokenStream, fields: &TokenStream) -> Self {
        let items = quote! {
            const DEFAULT_KIND: sw::derive::DefaultKind = <#inner as sw::derive::Stored>::DEFAULT_KIND.inside(#form);
            const ALLOWS: sw::derive::AllowedAttributes = <#inner as sw::derive::Stored>::ALLOWS.in_newtype();
        };
        Self { fields: vec![inner], items, thaw: quote!(Ok(Self { #fields })), ..Self::default() }
    }

    /// Makes the impl of flags, where `list` has their names and IDs.
    pub fn flags(list: &TokenStream) -> Self {
        let items = quote!(const DEFAULT_KIND: sw::derive::DefaultKind = sw::derive::DefaultKind::Flags(#list););
        let thaw = quote! {
            let bits = frozen.tag().ok_or(sw::derive::MISMATCH)?;
            sw::Varint::from_varint(bits as u64).ok_or(sw::derive::MISMATCH)
        };
        Self { items, thaw, ..Self::default() }
    }

    pub fn enumeration(
        fields: Vec<TokenStream>,
        variants: &[Thawing<'_>],
        other: Option<&Ident>,
    ) -> Self {
        let units = variants.iter().filter(|each| each.is_unit).map(|each| {
            let (name, id) = (each.name, number(each.id));
            quote!((#name, #id))
        });
        let first = variants.iter().map(|each| each.id).min_by_key(|id| (*id != 0, *id));
        let first = number(first.unwrap_or_default());
        let items = quote! {
            const DEFAULT_KIND: sw::derive::DefaultKind = sw::derive::DefaultKind::Enum { units: &[#(#units),*], first: #first };
        };
        let arms = variants.iter().map(|Thawing { id, ident, fields, .. }| {
            let id = number(*id);
            quote!(Some(#id) => Ok(Self::#ident { #fields }),)
        });
        let other = other.map(|other| quote!(None => frozen.unknown().map(Self::#other),));
        let thaw = quote!(match frozen.tag() { #(#arms)* #other _ => Err(sw::derive::MISMATCH) });
        Self { fields, items, thaw, ..Self::default() }
    }
}

/// A variant, and how its fields come out of `frozen`.
pub(super) struct Thawing<'a> {
    pub id: i32,
    pub name: &'a str,
    pub ident: Ident,
    pub is_unit: bool,
    pub fields: TokenStream,
}

/// Prints impls for a type that has errors, so that each use of it does not add one more.
pub(super) fn stand_in(input: &syn::DeriveInput) -> Option<TokenStream> {
    let (name, imports) = (&input.ident, imports());
    input.generics.params.is_empty().then(|| {
        quote! {
            const _: () = {
                type __This = #name;
                #[allow(unused_imports)]
                const _: () = {
                    #imports
                    impl sw::Value for __This {
                        fn describe(_: &mut sw::Registry) -> sw::Type { sw::Type::Bool }
                    }
                    impl sw::derive::Stored for __This {
                        const DIGEST: u64 = 0;
                        type Check<D: sw::derive::Depth> = sw::derive::NoMismatch;
                        fn thaw(_: &mut dyn sw::derive::Frozen) -> sw::derive::Thawed<Self> { Err("") }
                    }
                };
            };
        }
    })
}
