//! The `Stored` impl of a declared type, derived or generated.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::target::{Head, Target};
use crate::emit::codec::{Case, CodecField, Conversion};
use crate::emit::constant::number;

/// What differs from type to type.
pub(super) struct Stored {
    /// `DEFAULT_KIND` and `ALLOWS`, where the provided ones do not fit.
    items: TokenStream,
    /// The body of `thaw`.
    thaw: TokenStream,
}

impl Stored {
    /// Prints the impl. It comes with [`check`].
    pub fn impl_for(self, target: &Target, checked: &Target, digest: &TokenStream) -> TokenStream {
        let (Self { items, thaw }, subject) = (self, subject(checked));
        let head = target.impl_of(quote!(sw::derive::Stored), target.for_stored());
        quote! {
            #head {
                const DIGEST: u64 = #digest;
                type Check<__D: sw::derive::Depth> = __Local<__D, #subject>;
                #items

                #[inline]
                fn thaw(frozen: &mut dyn sw::derive::Frozen) -> sw::derive::Thawed<Self> { #thaw }
            }
        }
    }

    pub fn structure(fields: &[CodecField], skipped: &TokenStream) -> Self {
        let fields = thaw_all(fields);
        Self { items: quote!(), thaw: quote!(Ok(Self { #fields #skipped })) }
    }

    /// Makes the impl of a newtype of `inner`.
    pub fn newtype(field: &CodecField, inner: &TokenStream, skipped: &TokenStream) -> Self {
        let (form, value, wrapped) = (&field.form, thaw(field), field.wrapped(skipped));
        let items = quote! {
            const DEFAULT_KIND: sw::derive::DefaultKind = <#inner as sw::derive::Stored<_>>::DEFAULT_KIND.inside(#form);
            const ALLOWS: sw::derive::AllowedAttributes = <#inner as sw::derive::Stored<_>>::ALLOWS.in_newtype();
        };
        Self { items, thaw: quote!(let inner = #value; Ok(#wrapped)) }
    }

    /// Makes the impl of a type that is converted from its mirror.
    pub fn converted(mirror: &TokenStream, conversion: &Conversion) -> Self {
        let mirror = quote!(<#mirror as sw::derive::Stored<_>>);
        let items = quote! {
            const DEFAULT_KIND: sw::derive::DefaultKind = #mirror::DEFAULT_KIND;
            const ALLOWS: sw::derive::AllowedAttributes = #mirror::ALLOWS;
        };
        Self { items, thaw: conversion.restore(&quote!(#mirror::thaw(frozen)?)) }
    }

    /// Makes the impl of flags, where `list` has their names and IDs.
    pub fn flags(list: &TokenStream) -> Self {
        let items = quote!(const DEFAULT_KIND: sw::derive::DefaultKind = sw::derive::DefaultKind::Flags(#list););
        let thaw = quote! {
            let bits = frozen.tag().ok_or(sw::derive::MISMATCH)?;
            Ok(<Self as sw::Varint<_>>::from_varint(bits as u64).ok_or(sw::derive::MISMATCH)?)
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
            let (id, fields) = (number(*id), thaw_all(fields));
            quote!(Some(#id) => Ok(Self::#ident { #fields #skipped }),)
        });
        let other = other.map(|other| quote!(None => frozen.unknown().map(Self::#other),));
        let thaw =
            quote!(match frozen.tag() { #(#arms)* #other _ => Err(sw::derive::MISMATCH.into()) });
        Self { items, thaw }
    }
}

/// Prints the declaration's one type of its own, and the check of its shape as an impl for that.
/// `fields` are the types that it holds. `shape` is its digest, and `fault` says that the scan saw
/// another.
pub(super) fn check(
    target: &Target,
    fields: &[TokenStream],
    shape: &TokenStream,
    fault: &TokenStream,
) -> TokenStream {
    let (Head { parameters, bounds, .. }, subject) = (target.for_stored(), subject(target));
    quote! {
        pub struct __Local<D, T>(D, T);

        impl<#parameters __D: sw::derive::Depth> sw::derive::CheckResult for __Local<__D, #subject> where #bounds {
            const MISMATCH: Option<&'static str> = sw::derive::first_mismatch(__D::SHAPES, #shape, #fault, &[
                #(sw::derive::mismatch_in::<__D, _, #fields>()),*
            ]);
        }
    }
}

/// Prints a type that has all the parameters of the check.
fn subject(target: &Target) -> TokenStream {
    let (ty, marker) = (&target.ty, target.for_stored().marker);
    if target.parameters.is_empty() { quote!(()) } else { quote!((#marker, #ty)) }
}

/// Prints a field's value, from the newest frozen version.
fn thaw(field: &CodecField) -> TokenStream {
    let (id, ty) = (number(field.id), field.alias.iter());
    let stored = quote!(frozen.field #(::<_, #ty>)*(#id)?);
    let restored = field.conversion.as_ref().map(|conversion| conversion.restore(&stored));
    restored.map_or(stored, |restored| quote!(#restored?))
}

fn thaw_all(fields: &[CodecField]) -> TokenStream {
    let (members, values) = (fields.iter().map(|field| &field.member), fields.iter().map(thaw));
    quote!(#(#members: #values,)*)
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
            fn thaw(_: &mut dyn sw::derive::Frozen) -> sw::derive::Thawed<Self> { Err("".into()) }
        }
    }
}
