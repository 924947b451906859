//! Prints a step's `Migration` trait, and the calls of its methods.

use std::collections::BTreeSet;

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use savewright_model::program::{Hook, HookId, HookSignature};
use savewright_model::{StepId, Type, is_position};

use super::StepPrinter;
use crate::emit::{allow_lints, names};

/// Spells a type of one version.
type Spell<'a> = &'a dyn Fn(&Type) -> TokenStream;

/// Gives each hook a method's name of its own.
pub fn method_names(hooks: &[Hook<'_>]) -> Vec<Ident> {
    let mut taken = BTreeSet::new();
    hooks.iter().map(|hook| unique(names::snake(&hook.name), &mut taken)).collect()
}

/// Pairs each hook with its method's name, in the order of the trait.
pub fn methods<'a>(hooks: &'a [Hook<'a>]) -> Vec<(Ident, &'a Hook<'a>)> {
    let mut methods: Vec<_> = method_names(hooks).into_iter().zip(hooks).collect();
    methods.sort_by_key(|(_, hook)| &hook.place);
    methods
}

/// Takes the first of `name`, `name_2`, `name_3` and so on that is free.
fn unique(name: String, taken: &mut BTreeSet<String>) -> Ident {
    let numbered = (2..).map(|number| format!("{name}_{number}"));
    let mut candidates =
        std::iter::once(name.clone()).chain(numbered).map(|name| names::ident(&name));
    candidates.find(|name| taken.insert(name.to_string())).expect("there is no end to them")
}

/// Prints a hook's method from `fn` to the return type.
pub fn signature(name: &Ident, hook: &Hook<'_>, old: Spell<'_>, new: Spell<'_>) -> TokenStream {
    let own = new(&Type::Named(hook.new_type.into()));
    let mut taken = BTreeSet::from(["new".into(), "context".into()]);
    let mut parameter = |name: &str, ty: &Type| {
        let name = if is_position(name) { format!("field_{name}") } else { names::snake(name) };
        let (name, ty) = (unique(name, &mut taken), old(ty));
        quote!(#name: #ty,)
    };
    let (inputs, output) = match &hook.signature {
        HookSignature::Convert { old: from, new: to } => (parameter("old", from), new(to)),
        HookSignature::Prune => {
            (parameter("old", &Type::Named(hook.place.type_name.clone())), quote!(Option<#own>))
        }
        HookSignature::Variant(fields) => {
            (fields.iter().map(|(name, ty)| parameter(name, ty)).collect(), quote!(Option<#own>))
        }
        HookSignature::Adjust(removed) => {
            let removed = removed.iter().map(|field| parameter(&field.name, &field.ty));
            (quote!(#(#removed)* new: &mut #own,), quote!(()))
        }
    };
    quote!(fn #name(&mut self, #inputs context: &mut Context) -> Result<#output, MigrationError>)
}

impl StepPrinter<'_> {
    /// Prints a call of a hook with these arguments, each of which has its comma.
    pub fn call(&self, hook: HookId, arguments: TokenStream) -> TokenStream {
        let name = &self.methods[hook];
        quote!(Migration::#name(hooks, #arguments context)?)
    }

    /// Prints the trait, and the module for the team's `file`, which implements it.
    pub fn migration_trait(&self, file: &str) -> TokenStream {
        let methods = methods(&self.program.hooks).into_iter().map(|(name, hook)| {
            let docs = format!(" `{}`", hook.rules.join("`, `"));
            let signature = signature(&name, hook, &|ty| self.old.ty(ty), &|ty| self.new.ty(ty));
            quote!(#[doc = #docs] #signature;)
        });
        let allow = allow_lints();
        quote! {
            /// The hooks of this step. One value serves one load.
            #allow
            pub trait Migration: Default { #(#methods)* }

            // The trait fixes the signatures, so a team could not follow these lints.
            #[allow(clippy::too_many_arguments, clippy::type_complexity, unreachable_pub)]
            #[path = #file]
            mod hooks;
        }
    }

    /// Gives the team's type the method `carry`, for old values that a hook receives.
    pub fn hook_items(&self) -> TokenStream {
        let hooks = names::ident(&StepId::between(self.program.old, self.program.new).hooks_type());
        let impls = self.program.functions.iter().map(|(name, function)| {
            let (old, result) = (self.old.named(name), self.result_type(function));
            let code = self.carry(name, quote!(self));
            quote! {
                impl Carry for #old {
                    type New = #result;

                    fn carry(self, hooks: &mut Hooks, context: &mut Context) -> sw::carry::Result<#result> {
                        Ok(#code)
                    }
                }
            }
        });
        quote! {
            type Hooks = super::hooks::#hooks;

            #[diagnostic::on_unimplemented(
                message = "this step has nothing to do for a `{Self}`",
                note = "a type that did not change needs no `carry`; for a list, carry each element"
            )]
            pub trait Carry {
                type New;

                fn carry(self, hooks: &mut Hooks, context: &mut Context) -> sw::carry::Result<Self::New>;
            }

            impl Hooks {
                /// Migrates an old value as this step would in a field that stays, hooks included.
                pub fn carry<T: Carry>(&mut self, old: T, context: &mut Context) -> sw::carry::Result<T::New> {
                    sw::carry::by_hand(context, |context| old.carry(self, context))
                }
            }

            #(#impls)*
        }
    }
}
