//! Prints the function of each type.

use proc_macro2::TokenStream;
use quote::quote;
use savewright_model::TypeDef;
use savewright_model::program::{Arm, Becomes, FlagRule, Function, FunctionBody, HookId};

use super::conversion::within;
use super::record::{Owner, pattern};
use super::{StepPrinter, function_name, uncovered};
use crate::emit::names;

impl StepPrinter<'_> {
    pub fn functions(&self) -> TokenStream {
        self.program
            .functions
            .iter()
            .map(|(name, function)| self.function(name, function))
            .collect()
    }

    fn function(&self, name: &str, function: &Function<'_>) -> TokenStream {
        let (ident, old) = (function_name(name), self.old.named(name));
        let (result, body) = (self.result_type(function), self.body(name, function));
        if function.effects.is_hooked {
            quote! {
                #[inline]
                fn #ident(old: #old, hooks: &mut Hooks, context: &mut Context) -> sw::carry::Result<#result> {
                    Ok(#body)
                }
            }
        } else {
            quote!(#[inline] fn #ident(old: #old) -> #result { #body })
        }
    }

    pub fn result_type(&self, function: &Function<'_>) -> TokenStream {
        let new = self.new.named(function.new_name);
        if function.effects.may_vanish { quote!(Option<#new>) } else { new }
    }

    fn body(&self, name: &str, function: &Function<'_>) -> TokenStream {
        let (old_type, new_type) = (self.old.named(name), self.new.named(function.new_name));
        match &function.body {
            FunctionBody::Convert(hook, None) => self.call(*hook, quote!(old,)),
            FunctionBody::Convert(hook, Some(clamp)) => {
                let new = self.call(*hook, quote!(old,));
                let inner = self.clamped(clamp, quote!(#new.0));
                quote!(#new_type(#inner))
            }
            FunctionBody::Struct(record) => {
                let owner = Owner { old: name, new: function.new_name, variant: None };
                let (pattern, new) = (pattern(record.old), self.record(owner, record, new_type));
                quote!({ let #old_type #pattern = old; #new })
            }
            FunctionBody::Enum(arms, adjust) => {
                let arms = arms.iter().map(|arm| self.arm(name, function, arm));
                self.adjusted(function, *adjust, quote!(match old { #(#arms,)* }))
            }
            FunctionBody::Flags { kept, removed, adjust } => {
                let rules = removed.iter().map(|(id, rule)| self.flag(*id, *rule));
                let new = quote!({
                    let from_bits = |bits| #new_type::from_bits(bits).unwrap_or_default();
                    let mut new = from_bits(old.bits() & #kept);
                    #(#rules)*
                    new
                });
                self.adjusted(function, *adjust, new)
            }
            FunctionBody::Newtype(inner) => {
                match (self.convert(inner, quote!(old.0)), inner.effects.may_vanish) {
                    (inner, true) => quote!(#inner.map(#new_type)),
                    (inner, false) => quote!(#new_type(#inner)),
                }
            }
        }
    }

    /// Runs the `custom` hook of an enum or of flags.
    fn adjusted(
        &self,
        function: &Function<'_>,
        hook: Option<HookId>,
        new: TokenStream,
    ) -> TokenStream {
        let Some(hook) = hook else { return new };
        if function.effects.may_vanish {
            let call = self.call(hook, quote!(new,));
            return quote!({ let mut new = #new; if let Some(new) = &mut new { #call; } new });
        }
        let call = self.call(hook, quote!(&mut new,));
        quote!({ let mut new = #new; #call; new })
    }

    fn arm(&self, name: &str, function: &Function<'_>, arm: &Arm<'_>) -> TokenStream {
        let owner = Owner { old: name, new: function.new_name, variant: arm.old.map(|old| old.id) };
        let (old_type, new_type) = (self.old.named(name), self.new.named(owner.new));
        let (variant, pattern, arguments) = match arm.old {
            Some(old) => (
                Some(names::ident(&old.name)),
                pattern(&old.fields),
                self.arguments(owner, &old.fields),
            ),
            None => (
                other(self.old.def(name)),
                quote!((unknown)),
                quote!(unknown.id(), unknown.data().to_vec(),),
            ),
        };
        let other = other(self.new.def(owner.new));
        let value = match &arm.becomes {
            Becomes::Kept { new, record, is_on_path } => {
                let ident = names::ident(&new.name);
                let value = self.record(owner, record, quote!(#new_type::#ident));
                if *is_on_path { within(&new.name, value) } else { value }
            }
            Becomes::Other => quote!(#new_type::#other(unknown)),
            Becomes::Reread => quote!(sw::carry::reread(context, unknown, #new_type::#other)),
            Becomes::Replaced(id) => self.new.variant(owner.new, *id),
            Becomes::Hook(hook) => self.call(*hook, arguments),
            Becomes::Uncovered => uncovered(format_args!("a removed variant of `{name}`")),
        };
        let needs_some = function.effects.may_vanish && !matches!(arm.becomes, Becomes::Hook(_));
        let value = if needs_some { quote!(Some(#value)) } else { value };
        quote!(#old_type::#variant #pattern => #value)
    }

    fn flag(&self, id: u32, rule: FlagRule) -> TokenStream {
        let rule = match rule {
            FlagRule::Hook(hook) => self.call(hook, quote!(&mut new,)),
            FlagRule::Replace(id) => {
                let bit = 1u64 << id;
                quote!(new |= from_bits(#bit))
            }
        };
        let bit = 1u64 << id;
        quote!(if old.bits() & #bit != 0 { #rule; })
    }
}

/// Gives the name of an enum's `@other` variant.
fn other(def: &TypeDef) -> Option<syn::Ident> {
    let TypeDef::Enum(def) = def else { return None };
    def.other.as_deref().map(names::ident)
}
