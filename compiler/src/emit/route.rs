//! The way that a load takes through a root's versions.
//!
//! Where a step only adds, the old payload is already one of the new version. So a stretch of such
//! steps needs one reader, its last version's, and a game compiles none of the others.

use proc_macro2::TokenStream;
use quote::quote;
use savewright_model::{Attributes, Enum, Field, Type, TypeDef, Types};

use super::constant::number;
use super::versions::Versions;
use super::{names, step};
use crate::checked::Root;

/// What a root's history has for its steps.
pub struct Route {
    /// A module for each step, and for each stretch that a value crosses at once.
    pub modules: TokenStream,
    /// The bodies of `Root::steps` and `Root::load`, for a sibling of those modules.
    pub steps: TokenStream,
    pub load: TokenStream,
}

impl Route {
    pub fn of(versions: &Versions<'_>) -> Self {
        let releases = versions.root.timeline.releases();
        let newest = releases.len() as u32;
        let mut modules: TokenStream =
            (1..newest).map(|from| step::module(versions, from, from + 1)).collect();
        let steps = (1..newest).map(|from| call(quote!(chain), from, from + 1)).collect();

        let read = |version: u32| {
            let root = names::type_name(&releases[version as usize - 1].schema.root);
            let (module, version) = (names::version(version), number(version));
            quote!(run.read::<super::#module::#root>(#version);)
        };
        let mut load = TokenStream::new();
        for Stretch { from, to, is_additive } in stretches(versions.root) {
            if !is_additive {
                // This reader also takes the saves of the additive stretch before it.
                load.extend([read(from), call(quote!(run), from, to)]);
                continue;
            }
            // A save from before the stretch is a value by now, and crosses it in one step.
            if from > 1 {
                load.extend(call(quote!(run), from, to));
                modules.extend((to > from + 1).then(|| step::module(versions, from, to)));
            }
            // A save from within it waits for the next reader, and after the last step comes none.
            if to == newest {
                load.extend(read(to));
            }
        }
        Self { modules, steps, load }
    }
}

/// Neighbouring steps that only add, or one step of any other kind.
struct Stretch {
    from: u32,
    to: u32,
    is_additive: bool,
}

fn stretches(root: &Root) -> Vec<Stretch> {
    let mut stretches: Vec<Stretch> = Vec::new();
    for from in 1..root.timeline.releases().len() as u32 {
        let is_additive = only_adds(root, from);
        match stretches.last_mut() {
            Some(last) if last.is_additive && is_additive => last.to += 1,
            _ => stretches.push(Stretch { from, to: from + 1, is_additive }),
        }
    }
    stretches
}

fn call(receiver: TokenStream, from: u32, to: u32) -> TokenStream {
    let (module, from) = (step::module_name(from, to), number(from));
    quote!(#receiver.step(#from, super::#module::step::run);)
}

/// Whether the new version's reader makes of an old payload what the step would.
fn only_adds(root: &Root, from: u32) -> bool {
    let (old, new, step) = step::ends(root, from);
    let extends = |(name, def): (&str, &TypeDef)| match (old.types.get(name), def) {
        (None, _) => true,
        (Some(TypeDef::Struct(old)), TypeDef::Struct(fields)) => {
            adds_fields(old, fields, &new.types)
        }
        (Some(TypeDef::Enum(old)), TypeDef::Enum(def)) => adds_variants(old, def, &new.types),
        (Some(TypeDef::Flags(old)), TypeDef::Flags(flags)) => {
            old.iter().all(|old| flags.iter().any(|flag| flag.id == old.id))
        }
        _ => false,
    };
    step.actions.is_empty()
        && step.renamed_types.is_empty()
        && old.root == new.root
        && new.types.changed_since(&old.types).all(extends)
}

fn adds_variants(old: &Enum, new: &Enum, types: &Types) -> bool {
    let default = |def: &Enum| def.default_variant().map(|variant| variant.id);
    let keeps_variants = old.variants.iter().all(|old| {
        new.variant(old.id).is_some_and(|new| adds_fields(&old.fields, &new.fields, types))
    });
    keeps_variants
        && (old.as_int, &old.other, default(old)) == (new.as_int, &new.other, default(new))
        // An `@other` value that gains a meaning may not fit it.
        && (old.other.is_none() || old.variants.len() == new.variants.len())
}

fn adds_fields(old: &[Field], new: &[Field], types: &Types) -> bool {
    let find = |fields: &[Field], id| fields.binary_search_by_key(&id, |field| field.id).ok();
    let is_kept = |old: &Field| {
        find(new, old.id).is_some_and(|index| {
            let new = &new[index];
            (&old.ty, &old.default, &old.attributes) == (&new.ty, &new.default, &new.attributes)
        })
    };
    let mut added = new.iter().filter(|field| find(old, field.id).is_none());
    old.iter().all(is_kept) && added.all(|field| may_be_absent(field, types))
}

/// Whether a generated reader gives the field its default, with no help from the transcoder.
fn may_be_absent(Field { ty, default, attributes, .. }: &Field, types: &Types) -> bool {
    let is_plain = matches!(ty, Type::Bool | Type::Int(_) | Type::F32 | Type::F64 | Type::String);
    !attributes.key
        && match default {
            Some(_) => is_plain && attributes.quantize.is_none(),
            None => defaults_to_zero(ty, attributes, types),
        }
}

fn defaults_to_zero(ty: &Type, attributes: &Attributes, types: &Types) -> bool {
    match ty {
        Type::Bool | Type::Int(_) | Type::String | Type::Bytes => true,
        Type::Option(_) | Type::List(_) | Type::Set(_) | Type::Map(..) => true,
        Type::F32 | Type::F64 => attributes.quantize.is_none(),
        Type::Named(name) => match types.get(name) {
            Some(TypeDef::Flags(_)) => true,
            Some(TypeDef::Enum(def)) => def.as_int && def.variant(0).is_some(),
            Some(TypeDef::Newtype(inner)) => defaults_to_zero(&inner.ty, &inner.attributes, types),
            _ => false,
        },
        _ => false,
    }
}
