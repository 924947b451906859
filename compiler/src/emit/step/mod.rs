//! Prints a step's [`Program`] as Rust.
//!
//! A function with no hook below it takes the old value and returns the new one. Any other also
//! takes `hooks` and `context`, keeps the path, and may fail.

mod clamp;
mod conversion;
mod function;
mod growth;
pub mod hooks;
mod record;

use std::collections::BTreeSet;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use savewright_model::program::{Check, Program};
use savewright_model::{Link, Schema, Step, StepId};

use super::constant::{self, number};
use super::namespace::Namespace;
use super::versions::VersionTypes;
use super::{allow_lints, codec, frozen, names};

/// Prints the module of the step between two versions, or of several steps that have no rules. The
/// team's file sees this module as `super`.
pub fn module(
    versions: &VersionTypes<'_>,
    link @ Link { old, new, step, .. }: Link<'_>,
) -> TokenStream {
    let id @ StepId { from, to } = link.id();
    let (old_module, new_module) = (names::version(from), names::version(to));
    let program = Program::lower(old, new, step, &versions.brought_between(from, to));
    let printer = StepPrinter::new(
        &program,
        Namespace::frozen(&old.types).at(&old_module),
        Namespace::frozen(&new.types).at(&new_module),
    );
    let (old_root, new_root) = (printer.old.named(&old.root), printer.new.named(&new.root));
    let (result, (weigh, scales)) = (printer.checked_result(), printer.weighing());
    let (team_items, hook_items) = match versions.root.hook_files.get(&id) {
        Some(file) => (printer.migration_trait(&file.to_string_lossy()), printer.hook_items()),
        None => (quote!(), quote! { type Hooks = (); }),
    };
    let (name, allow, imports, functions) =
        (names::ident(&id.module()), allow_lints(), codec::imports(), printer.functions());
    quote! {
        mod #name {
            #[allow(unused_imports)]
            use super::{#old_module, #new_module};
            #[allow(unused_imports)]
            use ::savewright::{Context, MigrationError};

            #team_items

            #allow
            pub mod step {
                use super::*;
                #imports

                #[inline]
                pub fn run(old: #old_root, context: &mut Context) -> sw::carry::Result<#new_root> {
                    #weigh
                    let hooks = &mut <Hooks as Default>::default();
                    #result
                }

                #functions
                #scales
                #hook_items
            }
        }
    }
}

/// Prints an expression that turns `old`, the newest frozen root, into today's, and the functions
/// that it calls. They stand in a sibling of the versions' modules.
pub fn to_today<'a>(
    schema: &'a Schema,
    today: &Namespace<'a>,
    different: &BTreeSet<&str>,
) -> (TokenStream, TokenStream) {
    let no_rules = Step::default();
    let program = Program::lower(schema, schema, &no_rules, different);
    let printer = StepPrinter::new(&program, frozen::namespace(schema), today.clone());
    (printer.carry(&schema.root, quote!(old)), printer.functions())
}

/// A program, and how Rust spells its types and its hooks.
struct StepPrinter<'a> {
    program: &'a Program<'a>,
    old: Namespace<'a>,
    new: Namespace<'a>,
    /// The method of each of the program's hooks.
    methods: Vec<Ident>,
}

impl<'a> StepPrinter<'a> {
    fn new(program: &'a Program<'a>, old: Namespace<'a>, new: Namespace<'a>) -> Self {
        Self { program, old, new, methods: hooks::method_names(&program.hooks) }
    }

    /// Prints the statements that make the new root, check it, and give the step's `Result`.
    fn checked_result(&self) -> TokenStream {
        let new = self.carry(&self.program.old.root, quote!(old));
        let Check { sections, covers_links, disturbs_links } = self.program.check();
        let unsettle = disturbs_links.then(|| quote!(sw::carry::unsettle(context);));
        let Some(sections) = sections else { return quote!(#unsettle Ok(#new)) };
        let checks = sections.iter().map(|field| {
            let (id, member) = (number(field.id), names::member(field));
            let form = constant::form(&field.ty, &field.attributes);
            quote!(sw::field::write::<(), _>(#id, &new.#member, #form, out);)
        });
        quote! {
            let new = #new;
            #unsettle
            sw::carry::check(context, new, #covers_links, |new, out| { #(#checks)* })
        }
    }

    /// Prints a call of the function of the type with this old name, if it has one.
    fn carry(&self, name: &str, value: TokenStream) -> TokenStream {
        let function = function_name(name);
        match self.program.functions.get(name) {
            Some(own) if own.effects.is_hooked => quote!(#function(#value, hooks, context)?),
            Some(_) => quote!(#function(#value)),
            None => value,
        }
    }
}

fn function_name(old_name: &str) -> Ident {
    format_ident!("carry_{old_name}")
}

/// Prints an error for a change that the checks should have refused.
fn uncovered(what: impl std::fmt::Display) -> TokenStream {
    let message = format!("no rule of this migration step covers {what}; add a `convert` rule");
    quote!(compile_error!(#message))
}
