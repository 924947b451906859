//! The check of a step's result. Rules are sound by themselves, so it covers only the sections
//! that a hook could break, and a step costs nothing for the others.

use proc_macro2::TokenStream;
use quote::quote;
use savewright_model::{Attributes, Field, Member, Place, Schema, Type};

use super::Walk;
use super::hooks::{Hook, Kind, field_at};
use super::links::{Links, is_linked};
use crate::emit::constant::{self, number};
use crate::emit::{names, traits};

/// The step's `Result`, from `new`, the expression that makes the new root.
pub fn after_hooks<'a>(
    walk: &Walk<'_>,
    old_root: &str,
    schema: &'a Schema,
    new: TokenStream,
) -> TokenStream {
    let (types, links) = (&schema.types, Links::of(walk));
    let disturbs = links.are_disturbed();
    let hooks: Vec<_> =
        walk.hooks.iter().filter(|(place, hook)| !is_harmless(walk, place, hook)).collect();
    let unsettle = disturbs.then(|| quote!(sw::carry::unsettle(context);));
    if hooks.is_empty() {
        return quote!(#unsettle Ok(#new));
    }
    let held = |field: &'a Field| traits::held_by(types, vec![&field.ty]);
    let is_changed = |field: &&'a Field| {
        let (held, own) = (held(field), [Member::Whole, Member::Field(field.id)]);
        hooks.iter().any(|(place, hook)| {
            held.contains(hook.new_type)
                || place.type_name == old_root && own.contains(&place.member)
        })
    };
    // A key is unique across sections, so where one can change they all take part.
    let mut changed_types = schema.sections().iter().filter(is_changed).flat_map(held);
    let with_links = disturbs && changed_types.any(|name| types.key_of(name).is_some());
    let is_checked =
        |field: &&'a Field| is_changed(field) || with_links && is_linked(&links.new, field);
    let checks = schema.sections().iter().filter(is_checked).map(|field| {
        let (id, member) = (number(field.id), names::member(field));
        let form = constant::form(&field.ty, &field.attributes);
        quote!(sw::field::write(#id, &new.#member, #form, out);)
    });
    quote! {
        let new = #new;
        #unsettle
        sw::carry::check(context, new, #with_links, |new, out| { #(#checks)* })
    }
}

/// Whether the hook converts a field to a plain number, of which every value is valid.
fn is_harmless(walk: &Walk<'_>, place: &Place, hook: &Hook<'_>) -> bool {
    let new = field_at(walk.new.types, &Place::new(hook.new_type, place.member));
    matches!(hook.kind, Kind::Convert { .. })
        && new.is_some_and(|field| {
            matches!(field.ty, Type::Bool | Type::Int(_) | Type::F32 | Type::F64)
                && field.attributes == Attributes::default()
        })
}
