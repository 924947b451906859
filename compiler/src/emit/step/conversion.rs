//! Prints the expression that converts one value, through any depth of collections.

use proc_macro2::TokenStream;
use quote::quote;
use savewright_model::Type;
use savewright_model::program::{Conversion, Op};

use super::{StepPrinter, uncovered};
use crate::emit::constant;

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
            Op::Narrow(range, steps) => {
                let (range, steps) = (range.map(constant::range), constant::quantize(*steps));
                if **new == Type::F32 {
                    let range = range.map_or(quote!(None), |range| quote!(Some(#range)));
                    return quote!(sw::clamp::to_f32(#value, #range, #steps, context));
                }
                let new = self.new.ty(new);
                quote!((sw::clamp::to_integer(i128::from(#value), #range, context) as #new))
            }
            Op::Carry(name) => self.carry(name, value),
            Op::Hook(hook) => self.call(*hook, quote!(#value,)),
            Op::Wrap(item) => self.optional(item, value),
            Op::Option(item) => {
                let item = self.optional(item, quote!(item));
                quote!(match #value { Some(item) => #item, None => None })
            }
            Op::Unwrap(item, default) => {
                let (item, default) =
                    (self.convert(item, quote!(item)), self.new.default(new, &default.cloned()));
                quote!(match #value { Some(item) => #item, None => #default })
            }
            Op::Single(item) => {
                let item = self.optional(item, value);
                quote!(Vec::from_iter(#item))
            }
            Op::ToList(item) => self.collection(
                item,
                quote!(Vec::from_iter(#value)),
                quote!(list),
                quote!(plain_list),
            ),
            Op::ToSet(item) => {
                let item = self.optional(item, quote!(item));
                quote!({
                    let (items, mut set) = (#value, ::std::collections::BTreeSet::new());
                    sw::carry::list(context, items, |context, item| {
                        let item = #item;
                        sw::carry::add_to_set(&mut set, item, context);
                        Ok(None::<()>)
                    })?;
                    set
                })
            }
            Op::Lengthen(item, default) => {
                let (items, ty) = (self.array(item, value), self.new.ty(new));
                let default = self.new.default(new, &default.cloned());
                quote!({
                    let items = #items;
                    let mut array: #ty = #default;
                    array.iter_mut().zip(items).for_each(|(place, item)| *place = item);
                    array
                })
            }
            Op::List(item) => self.collection(item, value, quote!(list), quote!(plain_list)),
            Op::Set(item) => self.collection(item, value, quote!(set), quote!(plain_set)),
            Op::Array(item) => self.array(item, value),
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
                match effects.may_vanish {
                    true => quote!(#key.map(::savewright::Ref::new)),
                    false => quote!(::savewright::Ref::new(#key)),
                }
            }
            Op::OrDefault(inner, default) => {
                let noun = self.program.noun(inner);
                let (inner, default) =
                    (self.convert(inner, value), self.new.default(new, &default.cloned()));
                quote!(sw::carry::or_default(#inner, #noun, context, || #default))
            }
            Op::Clamp(inner, clamp) => self.clamped(clamp, self.convert(inner, value)),
            Op::Within(inner, name) => within(name, self.convert(inner, value)),
            Op::Uncovered => uncovered(format_args!("the change from `{old}` to `{new}`")),
        }
    }

    /// Prints the new value as an `Option`, for a place that can do without it.
    fn optional(&self, conversion: &Conversion<'_>, value: TokenStream) -> TokenStream {
        let noun = self.program.noun(conversion);
        match (self.convert(conversion, value), conversion.effects.may_vanish) {
            (new, true) => quote!(sw::carry::or_removed(#new, #noun, context)),
            (new, false) => quote!(Some(#new)),
        }
    }

    fn array(&self, item: &Conversion<'_>, value: TokenStream) -> TokenStream {
        match (self.convert(item, quote!(item)), item.effects.is_hooked) {
            (item, true) => quote!(sw::carry::array(context, #value, |context, item| Ok(#item))?),
            (item, false) => quote!(#value.map(|item| #item)),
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
