//! The `Stored` impl of a declared type, derived or generated.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use savewright_model::shape_digest;

use crate::emit::codec::{Case, CodecField};
use crate::emit::constant::number;

/// What differs from type to type.
pub(super) struct Stored {
    /// `DEFAULT_KIND` and `ALLOWS`, where the provided ones do not fit.
    items: TokenStream,
    /// The body of `thaw`.
    thaw: TokenStream,
}

impl Stored {
    /// `fields` are the types that it holds. `shape` is its digest, and `fault` says that the scan
    /// saw another.
    pub fn impl_for(
        self,
        ty: &TokenStream,
        name: &str,
        fields: &[impl ToTokens],
        shape: &TokenStream,
        fault: &TokenStream,
    ) -> TokenStream {
        let (Self { items, thaw }, digest) = (self, shape_digest(name, &[]));
        quote! {
            const _: () = {
                pub struct __Check<D>(D);

                impl<D: sw::derive::Depth> sw::derive::CheckResult for __Check<D> {
                    const MISMATCH: Option<&'static str> = sw::derive::first_mismatch(D::SHAPES, #shape, #fault, &[
                        #(<D::Of<#fields> as sw::derive::CheckResult>::MISMATCH),*
                    ]);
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

    pub fn structure(fields: &[CodecField], skipped: &TokenStream) -> Self {
        let fields = fields.iter().map(thaw);
        Self { items: quote!(), thaw: quote!(Ok(Self { #(#fields,)* #skipped })) }
    }

    /// Makes the impl of a newtype of `inner`.
    pub fn newtype(field: &CodecField, inner: &TokenStream, skipped: &TokenStream) -> Self {
        let form = &field.form;
        let items = quote! {
            const DEFAULT_KIND: sw::derive::DefaultKind = <#inner as sw::derive::Stored>::DEFAULT_KIND.inside(#form);
            const ALLOWS: sw::derive::AllowedAttributes = <#inner as sw::derive::Stored>::ALLOWS.in_newtype();
        };
        Self { items, ..Self::structure(std::slice::from_ref(field), skipped) }
    }

    /// Makes the impl of flags, where `list` has their names and IDs.
    pub fn flags(list: &TokenStream) -> Self {
        let items = quote!(const DEFAULT_KIND: sw::derive::DefaultKind = sw::derive::DefaultKind::Flags(#list););
        let thaw = quote! {
            let bits = frozen.tag().ok_or(sw::derive::MISMATCH)?;
            sw::Varint::from_varint(bits as u64).ok_or(sw::derive::MISMATCH)
        };
        Self { items, thaw }
    }

    pub fn enumeration(variants: &[Case<'_>], other: Option<&Ident>) -> Self {
        let units = variants.iter().filter(|each| each.fields.is_empty()).map(|each| {
            let (name, id) = (each.name, number(each.id));
            quote!((#name, #id))
        });
        let first = variants.iter().map(|each| each.id).min_by_key(|id| (*id != 0, *id));
        let first = number(first.unwrap_or_default());
        let items = quote! {
            const DEFAULT_KIND: sw::derive::DefaultKind = sw::derive::DefaultKind::Enum { units: &[#(#units),*], first: #first };
        };
        let arms = variants.iter().map(|Case { id, ident, fields, skipped, .. }| {
            let (id, fields) = (number(*id), fields.iter().map(thaw));
            quote!(Some(#id) => Ok(Self::#ident { #(#fields,)* #skipped }),)
        });
        let other = other.map(|other| quote!(None => frozen.unknown().map(Self::#other),));
        let thaw = quote!(match frozen.tag() { #(#arms)* #other _ => Err(sw::derive::MISMATCH) });
        Self { items, thaw }
    }
}

/// Prints `member: value`, from the newest frozen version.
fn thaw(field: &CodecField) -> TokenStream {
    let (id, ty, member) = (number(field.id), field.turbofish(), &field.member);
    let stored = quote!(frozen.field #ty(#id)?);
    match &field.fault {
        None => quote!(#member: #stored),
        Some(fault) => {
            quote!(#member: ::core::convert::TryFrom::try_from(#stored).map_err(|_| #fault)?)
        }
    }
}

/// Prints impls for a type that has errors, so that each use of it does not add one more.
pub(super) fn stand_in() -> TokenStream {
    quote! {
        impl sw::Value for __This {
            fn describe(_: &mut sw::Registry) -> sw::Type { sw::Type::Bool }
        }
        impl sw::derive::Stored for __This {
            const DIGEST: u64 = 0;
            type Check<D: sw::derive::Depth> = sw::derive::NoMismatch;
            fn thaw(_: &mut dyn sw::derive::Frozen) -> sw::derive::Thawed<Self> { Err("") }
        }
    }
}
