//! A migration step as Rust: one function for each type that it has to touch.
//!
//! A function with no hook below it takes the old value and returns the new one. Any other also
//! takes `hooks` and `context`, keeps the path, and may fail.

mod check;
mod clamp;
mod growth;
pub mod hooks;
mod links;
mod record;
mod types;
mod value;

use std::collections::BTreeSet;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use savewright_model::{Member, Place, Schema, Type, TypeDef};

use self::hooks::{Hooks, Kind};
use super::namespace::Namespace;
use super::versions::Versions;
use super::{allow_lints, codec, names};
use crate::checked::Root;
use crate::diff::reach::with_holders;
use crate::step::{Action, Step};

/// The two schemas of the step that starts at `from`, and its plan.
pub fn ends(root: &Root, from: u32) -> (&Schema, &Schema, &Step) {
    let (releases, index) = (root.timeline.releases(), from as usize - 1);
    (&releases[index].schema, &releases[index + 1].schema, &root.steps[index])
}

pub fn module_name(from: u32, to: u32) -> Ident {
    format_ident!("v{from}_to_v{to}")
}

/// The step from version `from`, or several at once that have no rules. The team's file sees this
/// module as `super`.
pub fn module(versions: &Versions<'_>, from: u32, to: u32) -> TokenStream {
    let ((old, _, step), (_, new, _)) = (ends(versions.root, from), ends(versions.root, to - 1));
    let (old_module, new_module) = (names::version(from), names::version(to));
    let changed = (from + 1..=to).flat_map(|version| versions.brought_by(version));
    let walk = Walk::new(
        Namespace::frozen(&old.types).at(&old_module),
        Namespace::frozen(&new.types).at(&new_module),
        step,
        &changed.copied().collect(),
    );
    let (old_root, new_root) = (walk.old.named(&old.root), walk.new.named(&new.root));
    let result = walk.root(&old.root, &new.root);
    let result = check::after_hooks(&walk, &old.root, new, result);
    let (weigh, scales) = walk.weighing(&old.root, &new.root);
    let (team_items, hook_items) = match versions.root.hook_files.get(&from) {
        Some(file) => (walk.migration_trait(&file.to_string_lossy()), walk.hook_items(from)),
        None => (
            quote!(),
            quote!(
                type Hooks = ();
            ),
        ),
    };
    let (name, allow, imports, functions) =
        (module_name(from, to), allow_lints(), codec::imports(), walk.functions());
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

/// An expression that turns `old`, the newest frozen root, into today's, and the functions that it
/// calls. It stands in a sibling of the versions' modules.
pub fn to_today<'a>(
    schema: &'a Schema,
    today: &Namespace<'a>,
    different: &BTreeSet<&str>,
) -> (TokenStream, TokenStream) {
    let (module, no_rules) = (names::version(schema.version), Step::default());
    let frozen = Namespace::frozen(&schema.types).at(quote!(super::#module));
    let walk = Walk::new(frozen, today.clone(), &no_rules, different);
    (walk.root(&schema.root, &schema.root), walk.functions())
}

/// What the functions of one step are made from. Its sets hold names of the old version.
struct Walk<'a> {
    old: Namespace<'a>,
    new: Namespace<'a>,
    step: &'a Step,
    hooks: Hooks<'a>,
    /// The types that have a function.
    touched: BTreeSet<&'a str>,
    /// Those whose function takes `hooks` and `context`.
    hooked: BTreeSet<&'a str>,
}

impl<'a> Walk<'a> {
    /// `changed` has the new types that are not the old Rust type of the same name.
    fn new(
        old: Namespace<'a>,
        new: Namespace<'a>,
        step: &'a Step,
        changed: &BTreeSet<&str>,
    ) -> Self {
        let hooks = hooks::of(step, old.types, new.types);
        let mut walk =
            Self { old, new, step, hooks, touched: BTreeSet::new(), hooked: BTreeSet::new() };
        let names = || walk.old.types.iter().map(|(name, _)| name);
        let ruled: BTreeSet<_> =
            step.actions.iter().flat_map(places).map(|place| place.type_name.as_str()).collect();
        let is_touched = |name: &&str| {
            let new_name = step.new_name(name);
            new_name != *name
                || changed.contains(new_name)
                || ruled.contains(name)
                || ruled.contains(new_name)
        };
        let mut touched = with_holders(walk.old.types, names().filter(is_touched).collect());
        touched.retain(|name| walk.has_successor(name));
        walk.touched = touched;
        walk.find_hooked();
        walk
    }

    fn has_successor(&self, name: &str) -> bool {
        let new_name = self.step.new_name(name);
        let is_taken = new_name == name && self.step.renamed_types.values().any(|to| to == name);
        let same_kind = |new: &TypeDef| new.keyword() == self.old.def(name).keyword();
        !is_taken
            && self
                .new
                .types
                .get(new_name)
                .is_some_and(|new| same_kind(new) || self.converter(name).is_some())
    }

    fn find_hooked(&mut self) {
        let has_own = |name: &&str| {
            self.hooks.keys().any(|place| place.type_name == *name) || self.rereads(name)
        };
        let mut found: Vec<_> = self.touched.iter().copied().filter(has_own).collect();
        while !found.is_empty() {
            self.hooked.extend(found);
            let holds_one = |name: &&str| {
                let mut carried = self.old.def(name).held_types().chain(self.moved_types(name));
                carried.any(|ty| self.reaches_hook(ty))
            };
            found = self.touched.difference(&self.hooked).copied().filter(holds_one).collect();
        }
    }

    /// What the type's function moves, perhaps out of a struct that is gone and has no function.
    fn moved_types(&self, name: &str) -> impl Iterator<Item = &'a Type> {
        self.step.actions.iter().filter_map(move |action| match action {
            Action::Move { from, .. } if from[0].type_name == name => {
                Some(&hooks::field_at(self.old.types, from.last()?)?.ty)
            }
            _ => None,
        })
    }

    fn reaches_hook(&self, ty: &Type) -> bool {
        match ty {
            Type::Named(name) => self.hooked.contains(name.as_str()),
            Type::Ref(name) => self.old.types.key_of(name).is_some_and(|key| {
                self.hook(name, Member::Field(key.id)).is_some() || self.reaches_hook(&key.ty)
            }),
            _ => ty.children().any(|child| self.reaches_hook(child)),
        }
    }

    fn hook(&self, name: &str, member: Member) -> Option<&hooks::Hook<'a>> {
        self.hooks.get(&Place::new(name, member))
    }

    /// The hook that converts the whole type.
    fn converter(&self, name: &str) -> Option<&hooks::Hook<'a>> {
        self.hook(name, Member::Whole).filter(|hook| matches!(hook.kind, Kind::Convert { .. }))
    }

    fn has(&self, action: fn(Place) -> Action, name: &str, member: Member) -> bool {
        self.step.actions.contains(&action(Place::new(name, member)))
    }

    fn root(&self, old: &str, new: &str) -> TokenStream {
        self.value(quote!(old), &Type::Named(old.into()), &Type::Named(new.into())).code
    }

    fn migration_trait(&self, file: &str) -> TokenStream {
        let methods = self.hooks.values().map(|hook| {
            let docs = format!(" `{}`", hook.rules.join("`, `"));
            let signature = hook.signature(&|ty| self.old.ty(ty), &|ty| self.new.ty(ty));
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

    /// Gives the team's type `carry`, for old values that a hook receives.
    fn hook_items(&self, from: u32) -> TokenStream {
        let hooks = names::hooks_type(from);
        let impls = self.touched.iter().map(|name| {
            let (old, new) = (Type::Named((*name).into()), Type::Named(self.step.new_name(name).into()));
            let (code, result) = (self.value(quote!(self), &old, &new).code, self.result_type(name));
            let old = self.old.named(name);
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

/// The places whose types an action changes.
fn places(action: &Action) -> Vec<&Place> {
    match action {
        Action::Move { from, .. } => from.iter().collect(),
        Action::Replace { from: place, .. }
        | Action::Drop(place)
        | Action::Custom(place)
        | Action::Convert(place)
        | Action::Clamp(place)
        | Action::Fill(place, _) => vec![place],
    }
}
