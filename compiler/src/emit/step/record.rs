//! The fields of a struct or of a variant: kept, moved, filled or handed to a hook.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use savewright_model::{Field, Literal, Member, Place, Type};

use super::Walk;
use super::hooks::{Kind, field_at, field_id, fields_of};
use crate::emit::names;
use crate::emit::namespace::{Namespace, member_of};
use crate::step::Action;

pub fn old_variable(id: u32) -> Ident {
    format_ident!("old_{id}")
}

fn new_variable(id: u32) -> Ident {
    format_ident!("new_{id}")
}

impl Walk<'_> {
    /// Binds each old field to a variable.
    pub fn pattern(&self, name: &str, variant: Option<i32>) -> TokenStream {
        let fields = fields_of(self.old.types, name, variant);
        let members = fields.iter().map(names::member);
        let variables = fields.iter().map(|field| old_variable(field.id));
        quote!({ #(#members: #variables),* })
    }

    /// These old fields as a hook's arguments, each with its comma.
    pub fn arguments<'f>(
        &self,
        name: &str,
        variant: Option<i32>,
        fields: impl Iterator<Item = &'f Field>,
    ) -> TokenStream {
        let each = fields.map(|field| self.unboxed(name, member_of(variant, field.id), field));
        quote!(#(#each,)*)
    }

    fn unboxed(&self, name: &str, member: Member, field: &Field) -> TokenStream {
        let variable = old_variable(field.id);
        self.old.unboxed(name, member, &field.ty, quote!(#variable))
    }

    /// The new value, made with `constructor` from the variables of [`Self::pattern`].
    pub fn record(
        &self,
        name: &str,
        variant: Option<i32>,
        constructor: TokenStream,
    ) -> TokenStream {
        let fields = fields_of(self.new.types, self.step.new_name(name), variant);
        let members = fields.iter().map(names::member);
        let values = fields.iter().map(|field| self.field(name, variant, field));
        let (takes, puts) = self.moves(name, variant);
        let new = if puts.is_empty() {
            quote!(#constructor { #(#members: #values),* })
        } else {
            let variables: Vec<_> = fields.iter().map(|field| new_variable(field.id)).collect();
            let types = fields.iter().map(|field| {
                self.new.field_type(
                    self.step.new_name(name),
                    member_of(variant, field.id),
                    &field.ty,
                )
            });
            quote!({
                #takes
                #(let mut #variables: #types = #values;)*
                #puts
                #constructor { #(#members: #variables),* }
            })
        };
        let hook = self.hook(name, variant.map_or(Member::Whole, Member::Variant));
        let Some((hook, Kind::Adjust(removed))) = hook.map(|hook| (hook, &hook.kind)) else {
            return new;
        };
        let removed = self.arguments(name, variant, removed.iter().copied());
        let call = hook.call(quote!(#removed &mut new,));
        quote!({ let mut new = #new; #call; new })
    }

    fn field(&self, name: &str, variant: Option<i32>, new: &Field) -> TokenStream {
        let (new_name, member) = (self.step.new_name(name), member_of(variant, new.id));
        let Some(old) = field_at(self.old.types, &Place::new(name, member)) else {
            return self.added(new_name, variant, new);
        };
        let carried = self.field_value(self.unboxed(name, member, old), name, member, old, new);
        if carried.is_same
            && self.old.is_boxed(name, member, &old.ty)
                == self.new.is_boxed(new_name, member, &new.ty)
        {
            let variable = old_variable(old.id);
            return quote!(#variable);
        }
        self.new.boxed(new_name, member, &new.ty, carried.named(&new.name).code)
    }

    fn added(&self, new_name: &str, variant: Option<i32>, field: &Field) -> TokenStream {
        let member = member_of(variant, field.id);
        match self.fill(&Place::new(new_name, member)) {
            Some(literal) => {
                self.new.boxed(new_name, member, &field.ty, self.new.literal(&field.ty, literal))
            }
            None => self.new.field_default(new_name, variant, field),
        }
    }

    /// What a `fill` rule gives a field of the new version.
    pub fn fill(&self, field: &Place) -> Option<&Literal> {
        self.step.actions.iter().find_map(|action| match action {
            Action::Fill(place, literal) if place == field => Some(literal),
            _ => None,
        })
    }

    /// Both sides of each `move` that starts from this struct or variant.
    pub fn moves_from(&self, name: &str, variant: Option<i32>) -> Vec<(&[Place], &[Place])> {
        let starts_here = |from: &[Place]| {
            from[0].type_name == name && field_id(from[0].member).is_some_and(|id| id.0 == variant)
        };
        let moves = self.step.actions.iter().filter_map(|action| match action {
            Action::Move { from, to } if starts_here(from) => Some((&from[..], &to[..])),
            _ => None,
        });
        let mut moves: Vec<_> = moves.collect();
        // The order of rules means nothing, and hooks below the values run in the order of IDs.
        moves.sort();
        moves
    }

    /// The statements that take each moved value before the fields are carried, and those that put
    /// it in its place afterwards.
    fn moves(&self, name: &str, variant: Option<i32>) -> (TokenStream, TokenStream) {
        let (mut takes, mut puts) = (TokenStream::new(), TokenStream::new());
        for (index, (from, to)) in self.moves_from(name, variant).into_iter().enumerate() {
            let (source, old) = reach(&self.old, from, old_variable);
            let (target, new) = reach(&self.new, to, new_variable);
            // The struct around it may yet be carried as a whole.
            let clone = (from.len() > 1).then(|| quote!(.clone()));
            let (moved, last) = (format_ident!("moved_{index}"), &from[from.len() - 1]);
            let source =
                self.old.unboxed(&last.type_name, last.member, &old.ty, quote!(#source #clone));
            takes.extend(quote!(let #moved = #source;));

            let carried = self.value(quote!(#moved), &old.ty, &new.ty);
            let carried = carried.or(|| self.new.default(&new.ty, &new.default));
            let carried =
                self.rounded_in(carried, &old.ty, &new.ty, &new.attributes).named(&new.name);
            let last = &to[to.len() - 1];
            let value = self.new.boxed(&last.type_name, last.member, &new.ty, carried.code);
            puts.extend(quote!(#target = #value;));
        }
        (takes, puts)
    }
}

/// The place at the end of a chain of fields, and its field. Optional structs on the way are made.
pub fn reach<'a>(
    namespace: &Namespace<'a>,
    chain: &[Place],
    variable: fn(u32) -> Ident,
) -> (TokenStream, &'a Field) {
    let field = |place| field_at(namespace.types, place).expect("a resolved rule names fields");
    let first = field(&chain[0]);
    let start = variable(first.id);
    chain[1..].iter().map(field).fold((quote!(#start), first), |(outer, holder), inner| {
        let made = matches!(holder.ty, Type::Option(_)).then(|| quote!(.get_or_insert_default()));
        let member = names::member(inner);
        (quote!(#outer #made.#member), inner)
    })
}
