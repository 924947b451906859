//! Prints the expression that converts one value, through any depth of collections.

use proc_macro2::TokenStream;
use quote::quote;
use savewright_model::program::{Conversion, Op};

use super::{StepPrinter, uncovered};

impl StepPrinter<'_> {
    /// `value` is a variable or a place, and is moved from.
    pub fn convert(&self, conversion: &Conversion<'_>, value: TokenStream) -> TokenStream {
        let Conversion { old, new, effects, op } = conversion;
        match op {
            Op::Keep => value,
            Op::Widen => {
                let new = self.new.ty(new);
                quote!(#new::from(#value))
            }
            Op::Carry(name) => self.carry(name, value),
            Op::Hook(hook) => self.call(*hook, quote!(#value,)),
            Op::Wrap(item) => self.optional(item, value),
            Op::Option(item) => {
                let item = self.optional(item, quote!(item));
                quote!(match #value { Some(item) => #item, None => None })
            }
            Op::List(item) => self.collection(item, value, quote!(list), quote!(plain_list)),
            Op::Set(item) => self.collection(item, value, quote!(set), quote!(plain_set)),
            Op::Array(item) => match (self.convert(item, quote!(item)), effects.is_hooked) {
                (item, true) => {
                    quote!(sw::carry::array(context, #value, |context, item| Ok(#item))?)
                }
                (item, false) => quote!(#value.map(|item| #item)),
            },
            Op::Map(entry) => self.map(entry, value),
            Op::Tuple(parts) => {
                let positions = (0..).map(syn::Index::from);
                let parts = parts
                    .iter()
                    .zip(positions)
                    .map(|(part, at)| self.convert(part, quote!(tuple.#at)));
                quote!({ let tuple = #value; (#(#parts),*) })
            }
            Op::Ref(key) => {
                let key = self.convert(key, quote!(#value.key));
                quote!(::savewright::Ref::new(#key))
            }
            Op::OrDefault(inner, default) => {
                let (inner, default) =
                    (self.convert(inner, value), self.new.default(new, &default.cloned()));
                quote!(sw::carry::or_default(#inner, context, || #default))
            }
            Op::Clamp(inner, clamp) => self.clamped(clamp, self.convert(inner, value)),
            Op::Within(inner, name) => within(name, self.convert(inner, value)),
            Op::Uncovered => uncovered(format_args!("the change from `{old}` to `{new}`")),
        }
    }

    /// Prints the new value as an `Option`, for a place that can do without it.
    fn optional(&self, conversion: &Conversion<'_>, value: TokenStream) -> TokenStream {
        match (self.convert(conversion, value), conversion.effects.may_vanish) {
            (new, true) => quote!(sw::carry::or_removed(#new, context)),
            (new, false) => quote!(Some(#new)),
        }
    }

    /// `hooked` and `plain` are the runtime's two functions for this kind of collection.
    fn collection(
        &self,
        item: &Conversion<'_>,
        value: TokenStream,
        hooked: TokenStream,
        plain: TokenStream,
    ) -> TokenStream {
        if item.effects.is_hooked {
            let item = self.optional(item, quote!(item));
            return quote!(sw::carry::#hooked(context, #value, |context, item| Ok(#item))?);
        }
        let item = self.convert(item, quote!(item));
        quote!(sw::carry::#plain(#value, |item| #item))
    }

    fn map(&self, [key, item]: &[Conversion<'_>; 2], value: TokenStream) -> TokenStream {
        if key.effects.is_hooked || item.effects.is_hooked {
            let (key, item) = (self.optional(key, quote!(key)), self.optional(item, quote!(item)));
            return quote! {
                sw::carry::map(context, #value, |context, key, item| {
                    let Some(key) = #key else { return Ok(None) };
                    Ok(Option::map(#item, |item| (key, item)))
                })?
            };
        }
        let (key, item) = (self.convert(key, quote!(key)), self.convert(item, quote!(item)));
        quote! {
            #value.into_iter().map(|(key, item)| (#key, #item)).collect::<::std::collections::BTreeMap<_, _>>()
        }
    }
}

/// Puts `name` on the path while `code` runs.
pub fn within(name: &str, code: TokenStream) -> TokenStream {
    quote!(sw::carry::named(context, #name, |context| Ok(#code))?)
}
