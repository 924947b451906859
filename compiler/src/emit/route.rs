//! Prints the [route](savewright_model::Timeline::route) that a load takes through a root's versions.

use proc_macro2::TokenStream;
use quote::quote;
use savewright_model::program::Stretch;
use savewright_model::{Link, Schema, Step, StepId};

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
        let module = |link: Link<'_>| step::module(versions, link);
        let mut modules: TokenStream = timeline.steps().map(module).collect();
        let steps = timeline.steps().map(|link| call(quote!(chain), link.id())).collect();
        let (mut load, current) = (TokenStream::new(), timeline.current().schema.version);
        // A save from a branch goes step by step, until it has joined the main line.
        for link in timeline.steps().filter(|link| !timeline.is_in_line(link.old.version, current))
        {
            load.extend([read(quote!(read_branch), link.old), call(quote!(run), link.id())]);
        }
        for Stretch { from, to, is_additive } in timeline.route() {
            let id = StepId::between(from, to);
            if !is_additive {
                // This reader also takes the saves of the additive stretch before it.
                load.extend([read(quote!(read), from), call(quote!(run), id)]);
                continue;
            }
            // A save from before the stretch is a value by now, and crosses it in one step.
            if timeline.steps().any(|link| link.new.version == from.version) {
                load.extend(call(quote!(run), id));
                let link = Link { old: from, new: to, step: &Step::default(), rules: &[] };
                modules.extend(timeline.link(id).is_none().then(|| module(link)));
            }
            // A save from within it waits for the next reader, and after the last step comes none.
            if to.version == current {
                load.extend(read(quote!(read), to));
            }
        }
        Self { modules, steps, load }
    }
}

fn read(method: TokenStream, schema: &Schema) -> TokenStream {
    let (module, root) = (names::version(schema.version), names::type_name(&schema.root));
    let version = constant::version(schema.version);
    quote!(run.#method::<super::#module::#root>(#version);)
}

fn call(receiver: TokenStream, step: StepId) -> TokenStream {
    let (module, [from, to]) =
        (names::ident(&step.module()), [step.from, step.to].map(constant::version));
    quote!(#receiver.step(sw::StepId { from: #from, to: #to }, super::#module::step::run);)
}
