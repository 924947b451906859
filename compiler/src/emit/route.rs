//! Prints the [route](savewright_model::Timeline::route) that a load takes through a root's versions.

use proc_macro2::TokenStream;
use quote::quote;
use savewright_model::program::Stretch;
use savewright_model::{Release, StepId};

use super::versions::VersionTypes;
use super::{constant, names, step};

/// The code that a root's history has for its steps.
pub struct Route {
    /// A module for each step, and for each stretch that a value crosses at once.
    pub modules: TokenStream,
    /// The bodies of `Root::steps` and `Root::load`, for a sibling of those modules.
    pub steps: TokenStream,
    pub load: TokenStream,
}

impl Route {
    pub fn of(versions: &VersionTypes<'_>) -> Self {
        let timeline = &versions.root.timeline;
        let mut modules: TokenStream =
            timeline.steps().map(|(from, to)| step::module(versions, from, to)).collect();
        let steps = timeline.steps().map(|(from, to)| call(quote!(chain), from, to)).collect();
        let mut load = TokenStream::new();
        for Stretch { from, to, is_additive } in timeline.route() {
            if !is_additive {
                // This reader also takes the saves of the additive stretch before it.
                load.extend([read(from), call(quote!(run), from, to)]);
                continue;
            }
            // A save from before the stretch is a value by now, and crosses it in one step.
            if timeline.before(from.schema.version).is_some() {
                load.extend(call(quote!(run), from, to));
                let last_start = timeline.before(to.schema.version).map(|last| last.schema.version);
                let is_one_step = last_start == Some(from.schema.version);
                modules.extend((!is_one_step).then(|| step::module(versions, from, to)));
            }
            // A save from within it waits for the next reader, and after the last step comes none.
            if timeline.after(to.schema.version).is_empty() {
                load.extend(read(to));
            }
        }
        Self { modules, steps, load }
    }
}

fn read(Release { schema, .. }: &Release) -> TokenStream {
    let (module, root) = (names::version(schema.version), names::type_name(&schema.root));
    let version = constant::version(schema.version);
    quote!(run.read::<super::#module::#root>(#version);)
}

fn call(receiver: TokenStream, from: &Release, to: &Release) -> TokenStream {
    let step = StepId::between(&from.schema, &to.schema);
    let (module, [from, to]) =
        (names::ident(&step.module()), [step.from, step.to].map(constant::version));
    quote!(#receiver.step(sw::StepId { from: #from, to: #to }, super::#module::step::run);)
}
