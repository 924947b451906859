//! The Rust that `savewright scaffold` writes for a person to fill in.

use proc_macro2::TokenStream;
use quote::ToTokens;
use savewright_model::program::{self, HookSignature};
use savewright_model::{Link, Place, Schema, StepId, Type, Version};

use super::names;
use super::namespace::Namespace;
use super::step::hooks;

/// A method that a step's file must have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HookStub {
    /// As its language spells it.
    pub name: String,
    /// What it is for, in the old version.
    pub place: Place,
    /// The names of its parameters after `self`.
    pub parameters: Vec<String>,
    /// The rules that ask for it, such as `custom Player.name`, with commas between them.
    pub rule: String,
    /// The method with an error as its body, indented, and ending in a line feed.
    pub stub: String,
}

/// Lists the hooks of a step.
pub fn hooks(Link { old, new, step, .. }: Link<'_>) -> Vec<HookStub> {
    let hook = |(name, hook): (syn::Ident, &program::Hook<'_>)| {
        let signature =
            hooks::signature(&name, hook, &|ty| short_type(old, ty), &|ty| short_type(new, ty));
        let docs = format!(" `{}`: {}", hook.rules.join("`, `"), advice(hook));
        let todo = format!("write the hook for `{}`", hook.rules.join("`, `"));
        let code = prettyplease::unparse(&syn::parse_quote! {
            impl Step { #[doc = #docs] #signature { compile_error!(#todo) } }
        });
        let method = code.lines().skip(1).take_while(|line| *line != "}");
        let stub = method.flat_map(|line| [line, "\n"]).collect();
        let inputs = syn::parse2(signature).into_iter().flat_map(|own: syn::Signature| own.inputs);
        let parameters = Vec::from_iter(inputs.filter_map(|input| match input {
            syn::FnArg::Typed(own) => Some(own.pat.to_token_stream().to_string()),
            syn::FnArg::Receiver(_) => None,
        }));
        let (place, rule) = (hook.place.clone(), hook.rules.join(", "));
        HookStub { name: name.to_string(), place, parameters, rule, stub }
    };
    hooks::methods(&step.hooks(&old.types, &new.types)).into_iter().map(hook).collect()
}

/// Says what a hook is to do.
pub fn advice(hook: &program::Hook<'_>) -> &'static str {
    match &hook.signature {
        HookSignature::Convert { .. } => "the old value in, the new one out.",
        HookSignature::Prune => "return the new value, or `None` if it no longer exists.",
        HookSignature::Variant(_) => "return what the variant becomes, or `None` to remove it.",
        HookSignature::Adjust(removed) if removed.is_empty() => {
            "`new` is filled already; adjust it."
        }
        HookSignature::Adjust(_) => "each removed field is a parameter; `new` is filled already.",
    }
}

/// Writes a whole new file for a step, with these methods.
pub fn file(step: StepId, hooks: &[HookStub]) -> String {
    let (StepId { from, to }, name) = (step, step.hooks_type());
    let stubs: Vec<_> = hooks.iter().map(|hook| hook.stub.as_str()).collect();
    let stubs = stubs.join("\n");
    let versions @ [old, new] = &[from, to].map(Version::module);
    let used = versions.iter().filter(|module| stubs.contains(&format!("{module}::")));
    let imports = used.fold("Migration".to_owned(), |list, module| format!("{list}, {module}"));
    let imports = if imports.contains(',') { format!("{{{imports}}}") } else { imports };
    format!(
        "//! The step from version {from} to version {to}.\n\
         //!\n\
         //! Name only the types of `super::{old}` and `super::{new}` here, and it compiles for ever.\n\
         \n\
         use savewright::{{Context, MigrationError}};\n\
         \n\
         use super::{imports};\n\
         \n\
         /// Lives for one load, so its fields can take data from one hook to a later one.\n\
         #[derive(Default)]\n\
         pub struct {name};\n\
         \n\
         impl Migration for {name} {{\n{stubs}}}\n"
    )
}

/// Spells a type of this version as a person would write it.
fn short_type(schema: &Schema, ty: &Type) -> TokenStream {
    let full =
        Namespace::frozen(&schema.types).at(names::version(schema.version)).ty(ty).to_string();
    let prelude = [":: std :: string ::", ":: std :: vec ::", ":: std :: option ::"];
    let short = prelude.iter().fold(full, |text, path| text.replace(path, ""));
    let short = short.replace(":: std ::", "std ::").replace(":: savewright ::", "savewright ::");
    short.parse().expect("it was tokens before")
}
