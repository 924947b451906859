//! Code that forces a value into its `@range` and `@max_len`. Each piece acts on `value: &mut _`.

use proc_macro2::TokenStream;
use quote::quote;
use savewright_model::{Attributes, Member, Quantize, Range, Type};

use super::Walk;
use super::value::Carried;
use crate::emit::constant;
use crate::step::Action;

impl Walk<'_> {
    /// Applies the `clamp` rule of a field or a newtype, if it has one.
    pub fn clamped(
        &self,
        carried: Carried,
        owner: &str,
        member: Member,
        old: &Type,
        new: &Type,
        attributes: &Attributes,
    ) -> Carried {
        if !self.has(Action::Clamp, owner, member) {
            return self.rounded_in(carried, old, new, attributes);
        }
        let range = attributes.range.map(|range| self.range(new, range, attributes.quantize));
        let max_len = attributes.max_len.map(|max_len| self.max_len(new, max_len));
        self.adjust(carried, new, quote!(#range #max_len))
    }

    /// The nearest `f32` to the end of a range may lie just outside it as an `f64`.
    pub fn rounded_in(
        &self,
        carried: Carried,
        old: &Type,
        new: &Type,
        attributes: &Attributes,
    ) -> Carried {
        let targets = (self.old.types.range_target(old), self.new.types.range_target(new));
        match (targets, attributes.range) {
            ((Type::F32, Type::F64), Some(range)) => {
                self.adjust(carried, new, self.range(new, range, attributes.quantize))
            }
            _ => carried,
        }
    }

    fn adjust(&self, carried: Carried, ty: &Type, code: TokenStream) -> Carried {
        let ty = self.new.ty(ty);
        carried.map(|value| quote!({ let mut new: #ty = #value; let value = &mut new; #code new }))
    }

    fn range(&self, ty: &Type, range: Range, quantize: Option<Quantize>) -> TokenStream {
        let inner = |ty| self.range(ty, range, quantize);
        let (bounds, steps) = (constant::range(range), constant::quantize(quantize));
        match ty {
            Type::Int(_) => quote!(sw::clamp::integer(value, #bounds);),
            Type::F32 => quote!(sw::clamp::f32(value, #bounds, #steps);),
            Type::F64 => quote!(sw::clamp::f64(value, #bounds, #steps);),
            Type::Option(item) | Type::List(item) | Type::Array(item, _) => {
                each(quote!(iter_mut), inner(item))
            }
            Type::Map(_, item) => each(quote!(values_mut), inner(item)),
            Type::Set(item) => {
                let item = inner(item);
                let clamp = quote!(|mut item| { let value = &mut item; #item item });
                quote!(*value = ::std::mem::take(value).into_iter().map(#clamp).collect();)
            }
            _ => self.wrapped(ty, |ty, attributes| self.range(ty, range, attributes.quantize)),
        }
    }

    fn max_len(&self, ty: &Type, max_len: u64) -> TokenStream {
        match ty {
            Type::String => quote!(sw::clamp::text(value, #max_len);),
            Type::Bytes | Type::List(_) | Type::Set(_) | Type::Map(..) => {
                quote!(sw::clamp::collection(value, #max_len);)
            }
            Type::Option(item) => each(quote!(iter_mut), self.max_len(item, max_len)),
            _ => self.wrapped(ty, |ty, _| self.max_len(ty, max_len)),
        }
    }

    /// Goes into a newtype or a ref.
    fn wrapped(
        &self,
        ty: &Type,
        code: impl FnOnce(&Type, &Attributes) -> TokenStream,
    ) -> TokenStream {
        let member = if matches!(ty, Type::Ref(_)) { quote!(key) } else { quote!(0) };
        let code = self
            .new
            .types
            .wrapped(ty)
            .map(|(inner, attributes)| code(inner, attributes))
            .into_iter();
        quote!(#({ let value = &mut value.#member; #code })*)
    }
}

fn each(method: TokenStream, code: TokenStream) -> TokenStream {
    quote!(for value in value.#method() { #code })
}
