//! Prints the code that forces a value into its `@range` and `@max_len`.

use proc_macro2::TokenStream;
use quote::quote;
use savewright_model::Type;
use savewright_model::program::Clamp;

use super::StepPrinter;
use crate::emit::constant;

impl StepPrinter<'_> {
    /// Prints an expression that gives `value` within its bounds.
    pub fn clamped(
        &self,
        &Clamp { ty, range, max_len }: &Clamp<'_>,
        value: TokenStream,
    ) -> TokenStream {
        let range = range.map(|(range, steps)| {
            self.range(ty, &constant::range(range), &constant::quantize(steps))
        });
        let (max_len, ty) = (max_len.map(|max_len| self.max_len(ty, max_len)), self.new.ty(ty));
        quote!({ let mut new: #ty = #value; let value = &mut new; #range #max_len new })
    }

    /// Like the functions below, it prints statements that act on `value: &mut _`.
    fn range(&self, ty: &Type, bounds: &TokenStream, steps: &TokenStream) -> TokenStream {
        let inner = |ty: &Type| self.range(ty, bounds, steps);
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
            _ => self.wrapped(ty, inner),
        }
    }

    fn max_len(&self, ty: &Type, max_len: u64) -> TokenStream {
        match ty {
            Type::String => quote!(sw::clamp::text(value, #max_len);),
            Type::Bytes | Type::List(_) | Type::Set(_) | Type::Map(..) => {
                quote!(sw::clamp::collection(value, #max_len);)
            }
            Type::Option(item) => each(quote!(iter_mut), self.max_len(item, max_len)),
            _ => self.wrapped(ty, |ty| self.max_len(ty, max_len)),
        }
    }

    /// Goes into a newtype or a ref.
    fn wrapped(&self, ty: &Type, code: impl FnOnce(&Type) -> TokenStream) -> TokenStream {
        let member = if matches!(ty, Type::Ref(_)) { quote!(key) } else { quote!(0) };
        let code = self.new.types.wrapped(ty).map(|(inner, _)| code(inner)).into_iter();
        quote!(#({ let value = &mut value.#member; #code })*)
    }
}

fn each(method: TokenStream, code: TokenStream) -> TokenStream {
    quote!(for value in value.#method() { #code })
}
