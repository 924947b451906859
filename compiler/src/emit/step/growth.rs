//! Code that weighs what a step will add to the old value, before the step allocates it.
//!
//! Each type that the step touches gets a function. It counts the memory that rules and new fields
//! take, and at least the bytes that they take in a payload. What hooks make is measured afterwards.

use std::collections::BTreeMap;

use proc_macro2::{Ident, Literal as Token, TokenStream};
use quote::{format_ident, quote};
use savewright_model::{Field, Literal, Member, Place, Type, TypeDef, Types, Wire};

use super::Walk;
use super::hooks::{field_at, fields_of};
use super::record::{old_variable, reach};
use crate::diff::members::all_members;
use crate::emit::names;
use crate::emit::namespace::member_of;
use crate::step::Action;

/// The most bytes of a tag with a number, or of a tag with a length.
const RECORD: u64 = 16;

fn function_name(old_name: &str) -> Ident {
    format_ident!("weigh_{old_name}")
}

impl Walk<'_> {
    /// The statements that start a step, and the functions that they call.
    pub fn weighing(&self, old_root: &str, new_root: &str) -> (TokenStream, TokenStream) {
        let weigh =
            self.weigh(quote!(old), &Type::Named(old_root.into()), &Type::Named(new_root.into()));
        let keeps = |action: &Action| matches!(action, Action::Fill(..) | Action::Move { .. });
        let frees = !self.step.actions.iter().all(keeps);
        let lose_count =
            self.has_unweighed_effects().then(|| quote!(sw::Growth::lose_count(context);));
        let start = quote! {
            let mut total = sw::Growth::default();
            let growth = &mut total;
            #weigh
            total.reserve(context, #frees)?;
            #lose_count
        };
        let mut defaults = Defaults { types: self.new.types, known: BTreeMap::new() };
        let functions = self.touched.iter().map(|name| {
            let (function, old) = (function_name(name), self.old.named(name));
            let body = self.weigh_declaration(name, &mut defaults);
            quote!(#[inline] fn #function(old: &#old, growth: &mut sw::Growth) { #body })
        });
        (start, functions.collect())
    }

    /// Whether a value can take more room while its type stays, or a new struct can appear.
    fn has_unweighed_effects(&self) -> bool {
        let is_rewired = |name: &&str| {
            let (old, new) = (self.old.def(name), self.new.def(self.step.new_name(name)));
            let old = wires(old);
            wires(new).iter().any(|(id, wire)| old.get(id).is_some_and(|old| old != wire))
                || self.rereads(name)
        };
        let is_unweighed =
            |action: &Action| matches!(action, Action::Clamp(_) | Action::Move { .. });
        self.step.actions.iter().any(is_unweighed) || self.touched.iter().any(is_rewired)
    }

    fn weigh_declaration(&self, name: &str, defaults: &mut Defaults<'_>) -> TokenStream {
        let old_type = self.old.named(name);
        match (self.old.def(name), self.new.def(self.step.new_name(name))) {
            _ if self.converter(name).is_some() => quote!(),
            (TypeDef::Struct(_), _) => {
                let (pattern, body) = self.weigh_record(name, None, defaults);
                quote!(let #old_type #pattern = old; #body)
            }
            (TypeDef::Enum(old), TypeDef::Enum(new)) => {
                let kept = old.variants.iter().filter(|variant| {
                    new.variant(variant.id).is_some_and(|new| !new.fields.is_empty())
                });
                let arms = kept.map(|variant| {
                    let ident = names::ident(&variant.name);
                    let (pattern, body) = self.weigh_record(name, Some(variant.id), defaults);
                    quote!(#old_type::#ident #pattern => { #body })
                });
                let own = add(Weight::of_records(2));
                quote!(#own match old { #(#arms)* _ => {} })
            }
            (TypeDef::Newtype(old), TypeDef::Newtype(new)) => {
                self.weigh(quote!(old.0), &old.ty, &new.ty)
            }
            _ => add(Weight::of_records(1)),
        }
    }

    /// The pattern of a struct or a variant, and the statements that weigh what it binds.
    fn weigh_record(
        &self,
        name: &str,
        variant: Option<i32>,
        defaults: &mut Defaults<'_>,
    ) -> (TokenStream, TokenStream) {
        let new_name = self.step.new_name(name);
        let (mut own, mut body, mut bound) = (Weight::of_records(1), quote!(), BTreeMap::new());
        for new in fields_of(self.new.types, new_name, variant) {
            let member = member_of(variant, new.id);
            let (from, to) = (Place::new(name, member), Place::new(new_name, member));
            let Some(old) = field_at(self.old.types, &from) else {
                own = own.plus(defaults.of(&new.ty, self.fill(&to).or(new.default.as_ref())));
                continue;
            };
            if old != new {
                own = own.plus(Weight::of_records(1));
            }
            let variable = old_variable(old.id);
            let weigh = self.weigh_field(quote!(#variable), (&from, old), (&to, new));
            if !weigh.is_empty() && self.hook(name, member).is_none() {
                bound.insert(old.id, names::member(old));
                body.extend(weigh);
            }
        }
        for (from, to) in self.moves_from(name, variant) {
            let (source, old) = reach(&self.old, from, old_variable);
            let (_, new) = reach(&self.new, to, old_variable);
            let first = field_at(self.old.types, &from[0]);
            bound.extend(first.map(|first| (first.id, names::member(first))));
            let (from, to) = (&from[from.len() - 1], &to[to.len() - 1]);
            body.extend(self.weigh_field(source, (from, old), (to, new)));
        }
        let (variables, members) = (bound.keys().copied().map(old_variable), bound.values());
        let own = add(own);
        (quote!({ #(#members: #variables,)* .. }), quote!(#own #body))
    }

    /// A field's value, and the box that it gets.
    fn weigh_field(
        &self,
        value: TokenStream,
        (from, old): (&Place, &Field),
        (to, new): (&Place, &Field),
    ) -> TokenStream {
        fn inner(ty: &Type) -> &Type {
            if let Type::Option(item) = ty { item } else { ty }
        }
        let contents = self.weigh(value.clone(), &old.ty, &new.ty);
        if !self.new.is_boxed(&to.type_name, to.member, &new.ty) {
            return contents;
        }
        let was_boxed = self.old.is_boxed(&from.type_name, from.member, &old.ty);
        let before = if was_boxed { self.old.ty(inner(&old.ty)) } else { quote!(()) };
        let after = self.new.ty(inner(&new.ty));
        let count = match old.ty {
            Type::Option(_) => quote!(#value.iter().len()),
            _ => quote!(1),
        };
        quote!(growth.resize::<#before, #after>(#count); #contents)
    }

    /// `value` is a place, perhaps behind references and a box. Empty if the value stays as it is.
    fn weigh(&self, value: TokenStream, old: &Type, new: &Type) -> TokenStream {
        if self.value(quote!(item), old, new).is_same {
            return quote!();
        }
        let record = add(Weight::of_records(1));
        let each = |old, new| {
            let item = self.weigh(quote!(item), old, new);
            quote!(for item in #value.iter() { #item })
        };
        let own = match (old, new) {
            (Type::Named(name), Type::Named(_)) if self.touched.contains(name.as_str()) => {
                let function = function_name(name);
                return quote!(#function(&#value, growth););
            }
            (Type::Option(old), Type::Option(new)) | (Type::Array(old, _), Type::Array(new, _)) => {
                each(old, new)
            }
            (_, Type::Option(new)) => self.weigh(value, old, new),
            (Type::List(old), Type::List(new)) | (Type::Set(old), Type::Set(new)) => {
                let (items, old, new) = (each(old, new), self.old.ty(old), self.new.ty(new));
                quote!(growth.resize::<#old, #new>(#value.len()); #items)
            }
            (Type::Map(old_key, old), Type::Map(new_key, new)) => {
                let key = self.weigh(quote!(key), old_key, new_key);
                let item = self.weigh(quote!(item), old, new);
                let old = [old_key, old].map(|ty| self.old.ty(ty));
                let new = [new_key, new].map(|ty| self.new.ty(ty));
                quote! {
                    growth.resize::<(#(#old),*), (#(#new),*)>(#value.len());
                    for (key, item) in #value.iter() { #record #key #item }
                }
            }
            (Type::Tuple(old), Type::Tuple(new)) => {
                let items = old.iter().zip(new).enumerate().map(|(index, (old, new))| {
                    let position = syn::Index::from(index);
                    self.weigh(quote!((#value.#position)), old, new)
                });
                items.collect()
            }
            (Type::Ref(old), Type::Ref(new)) => {
                match self.old.types.key_of(old).zip(self.new.types.key_of(new)) {
                    Some((from, to)) if self.hook(old, Member::Field(from.id)).is_none() => {
                        self.weigh(quote!(#value.key), &from.ty, &to.ty)
                    }
                    _ => quote!(),
                }
            }
            _ => quote!(),
        };
        quote!(#record #own)
    }
}

/// The `@wire` of a newtype, or of each field.
fn wires(def: &TypeDef) -> BTreeMap<Member, Wire> {
    match def {
        TypeDef::Newtype(newtype) => [(Member::Whole, newtype.attributes.wire)].into(),
        _ => (all_members(def).into_iter())
            .filter_map(|entry| Some((entry.member, entry.field?.attributes.wire)))
            .collect(),
    }
}

/// The heap memory of a value, and the most bytes that it takes in a payload.
#[derive(Clone, Copy, Default)]
struct Weight {
    memory: u64,
    size: u64,
}

impl Weight {
    fn of_records(count: u64) -> Self {
        Self { memory: 0, size: count * RECORD }
    }

    fn plus(self, other: Self) -> Self {
        let (memory, size) =
            (self.memory.saturating_add(other.memory), self.size.saturating_add(other.size));
        Self { memory, size }
    }

    fn times(self, count: u64) -> Self {
        Self { memory: self.memory.saturating_mul(count), size: self.size.saturating_mul(count) }
    }
}

fn add(weight: Weight) -> TokenStream {
    let [memory, size] =
        [weight.memory, weight.size].map(|n| Token::u64_unsuffixed(n.min(1 << 32)));
    quote!(growth.add(#memory, #size);)
}

/// The weights of what new fields start with.
struct Defaults<'a> {
    types: &'a Types,
    known: BTreeMap<String, Weight>,
}

impl Defaults<'_> {
    /// With no literal, the type's own default.
    fn of(&mut self, ty: &Type, literal: Option<&Literal>) -> Weight {
        let inside = match (self.types.resolve(ty), literal) {
            (Type::Option(item), Some(_)) => self.of(item, literal),
            (Type::Array(item, _), Some(Literal::Array(items))) => {
                items.iter().fold(Weight::default(), |sum, own| sum.plus(self.of(item, Some(own))))
            }
            (Type::Array(item, len), _) => self.of(item, None).times((*len).into()),
            (Type::Tuple(items), _) => {
                items.iter().fold(Weight::default(), |sum, item| sum.plus(self.of(item, None)))
            }
            (Type::Uuid | Type::Timestamp | Type::Duration, _) => Weight::of_records(2),
            (_, Some(Literal::String(text))) => {
                Weight { memory: 1, size: 1 }.times(text.len() as u64)
            }
            (_, Some(Literal::Bytes(bytes))) => {
                Weight { memory: 1, size: 1 }.times(bytes.len() as u64)
            }
            (Type::Named(name), None) => self.of_named(name),
            _ => Weight::default(),
        };
        inside.plus(Weight::of_records(1))
    }

    fn of_named(&mut self, name: &str) -> Weight {
        if let Some(known) = self.known.get(name) {
            return *known;
        }
        let fields = match self.types.get(name) {
            Some(TypeDef::Struct(fields)) => &fields[..],
            Some(TypeDef::Enum(def)) => def.default_variant().map_or(&[][..], |own| &own.fields),
            _ => &[],
        };
        let weight = fields.iter().fold(Weight::of_records(1), |sum, field| {
            sum.plus(self.of(&field.ty, field.default.as_ref()))
        });
        self.known.insert(name.into(), weight);
        weight
    }
}
