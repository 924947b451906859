//! Prints the code that weighs what a step will add to the old value, before the step allocates it.
//!
//! Each type that the step touches gets a function. It counts the memory that rules and new fields
//! take, and at least the bytes that they take in a payload. What hooks make is measured afterwards.

use std::collections::BTreeMap;

use proc_macro2::{Ident, Literal as Token, TokenStream};
use quote::{ToTokens, format_ident, quote};
use savewright_model::program::{
    Becomes, Conversion, FieldSource, Function, FunctionBody, Op, RecordOps,
};
use savewright_model::{Action, Literal, Member, Type, TypeDef, Types};

use super::StepPrinter;
use super::record::{Owner, old_variable, reach};
use crate::emit::names;

/// The most bytes of a tag with a number, or of a tag with a length.
const RECORD: u64 = 16;

fn function_name(old_name: &str) -> Ident {
    format_ident!("weigh_{old_name}")
}

/// A field, by the name of its type and its member there.
type FieldAt<'a> = (&'a str, Member);

impl StepPrinter<'_> {
    /// Prints the statements that start a step, and the functions that they call.
    pub fn weighing(&self) -> (TokenStream, TokenStream) {
        let root = function_name(&self.program.old.root);
        let keeps = |action: &Action| matches!(action, Action::Fill(..) | Action::Move { .. });
        let frees = !self.program.step.actions.iter().all(keeps);
        let lose_count =
            self.has_unweighed_effects().then(|| quote!(sw::Growth::lose_count(context);));
        let start = quote! {
            let mut total = sw::Growth::default();
            let growth = &mut total;
            #root(&old, growth);
            total.reserve(context, #frees)?;
            #lose_count
        };
        let mut defaults = Defaults { types: self.new.types, known: BTreeMap::new() };
        let functions = self.program.functions.iter().map(|(name, function)| {
            let (ident, old) = (function_name(name), self.old.named(name));
            let body = self.weigh_function(name, function, &mut defaults);
            quote!(#[inline] fn #ident(old: &#old, growth: &mut sw::Growth) { #body })
        });
        (start, functions.collect())
    }

    /// Says whether a value can take more room while its type stays, or a new struct can appear.
    fn has_unweighed_effects(&self) -> bool {
        let is_rewired = |record: &RecordOps<'_>| {
            record.fields.iter().any(|(new, source)| {
                matches!(source, FieldSource::Old(old, _) if old.attributes.wire != new.attributes.wire)
            })
        };
        let is_stored_anew = |(name, function): (&&str, &Function<'_>)| match &function.body {
            FunctionBody::Struct(record) => is_rewired(record),
            FunctionBody::Enum(arms, _) => arms.iter().any(|arm| match &arm.becomes {
                Becomes::Kept { record, .. } => is_rewired(record),
                becomes => matches!(becomes, Becomes::Reread),
            }),
            _ => matches!(
                (self.old.def(name), self.new.def(function.new_name)),
                (TypeDef::Newtype(old), TypeDef::Newtype(new)) if old.attributes.wire != new.attributes.wire
            ),
        };
        let is_unweighed = |action: &Action| {
            matches!(action, Action::Adapt(_) | Action::Clamp(_) | Action::Move { .. })
        };
        // Only rustc knows how much room the elements of a written collection take.
        let types = self.new.types;
        let has_elements =
            |action: &Action| matches!(action, Action::Fill(_, own) if !own.parts().is_empty());
        let mut fields = types.iter().flat_map(|(_, def)| def.fields());
        self.program.step.actions.iter().any(|action| is_unweighed(action) || has_elements(action))
            || fields.any(|field| types.has_collection_default(field))
            || self.program.functions.iter().any(is_stored_anew)
    }

    fn weigh_function(
        &self,
        name: &str,
        function: &Function<'_>,
        defaults: &mut Defaults<'_>,
    ) -> TokenStream {
        let old_type = self.old.named(name);
        let owner = |variant| Owner { old: name, new: function.new_name, variant };
        match &function.body {
            FunctionBody::Convert(..) => quote!(),
            FunctionBody::Struct(record) => {
                let (pattern, body) = self.weigh_record(owner(None), record, defaults);
                quote!(let #old_type #pattern = old; #body)
            }
            FunctionBody::Enum(arms, _) => {
                let arms = arms.iter().filter_map(|arm| match (arm.old, &arm.becomes) {
                    (Some(old), Becomes::Kept { record, .. }) if !record.fields.is_empty() => {
                        let ident = names::ident(&old.name);
                        let (pattern, body) =
                            self.weigh_record(owner(Some(old.id)), record, defaults);
                        Some(quote!(#old_type::#ident #pattern => { #body }))
                    }
                    _ => None,
                });
                let own = add(Weight::of_records(2));
                quote!(#own match old { #(#arms)* _ => {} })
            }
            FunctionBody::Flags { .. } => add(Weight::of_records(1)),
            FunctionBody::Newtype(inner) => self.weigh(inner, quote!(old.0)),
        }
    }

    /// Prints the pattern of a struct or a variant, and the statements that weigh what it binds.
    fn weigh_record(
        &self,
        owner: Owner<'_>,
        record: &RecordOps<'_>,
        defaults: &mut Defaults<'_>,
    ) -> (TokenStream, TokenStream) {
        let (mut own, mut body, mut bound) = (Weight::of_records(1), quote!(), BTreeMap::new());
        for (new, source) in &record.fields {
            own = own.plus(match source {
                FieldSource::Default => defaults.of(&new.ty, new.default.as_ref()),
                FieldSource::Fill(literal) => defaults.of(&new.ty, Some(literal)),
                FieldSource::Old(old, _) => Weight::of_records((old != new).into()),
            });
            let FieldSource::Old(old, conversion) = source else { continue };
            let (value, member) = (old_variable(old).into_token_stream(), owner.member(new));
            let weigh =
                self.weigh_field(conversion, value, (owner.old, member), (owner.new, member));
            if !weigh.is_empty() {
                bound.insert(old.id, *old);
                body.extend(weigh);
            }
        }
        for moved in &record.moves {
            let ((value, from), (_, to)) =
                (reach(&moved.from, old_variable), reach(&moved.to, old_variable));
            bound.insert(moved.from[0].1.id, moved.from[0].1);
            let (from, to) = ((&*from.type_name, from.member), (&*to.type_name, to.member));
            body.extend(self.weigh_field(&moved.conversion, value, from, to));
        }
        let members = bound.values().copied().map(names::member);
        let (variables, own) = (bound.values().copied().map(old_variable), add(own));
        (quote!({ #(#members: #variables,)* .. }), quote!(#own #body))
    }

    /// Weighs a field's value, and the box that it gets.
    fn weigh_field(
        &self,
        conversion: &Conversion<'_>,
        value: TokenStream,
        from: FieldAt<'_>,
        to: FieldAt<'_>,
    ) -> TokenStream {
        fn inner(ty: &Type) -> &Type {
            if let Type::Option(item) = ty { item } else { ty }
        }
        let (Conversion { old, new, op, .. }, contents) =
            (conversion, self.weigh(conversion, value.clone()));
        let is_made_by_hook = matches!(op, Op::Within(inner, _) if matches!(inner.op, Op::Hook(_)));
        if is_made_by_hook || !self.new.is_boxed(to.0, to.1, new) {
            return contents;
        }
        let was_boxed = self.old.is_boxed(from.0, from.1, old);
        let before = if was_boxed { self.old.ty(inner(old)) } else { quote!(()) };
        let after = self.new.ty(inner(new));
        let count = match (old, new) {
            (Type::Option(_), Type::Option(_)) => quote!(#value.iter().len()),
            _ => quote!(1),
        };
        quote!(growth.resize::<#before, #after>(#count); #contents)
    }

    /// `value` is a place, perhaps behind references and a box. Empty if the value stays as it is.
    fn weigh(&self, conversion: &Conversion<'_>, value: TokenStream) -> TokenStream {
        let record = add(Weight::of_records(1));
        let each = |item| {
            let item = self.weigh(item, quote!(item));
            if !matches!(conversion.old, Type::List(_)) {
                return quote!(for item in #value.iter() { #item });
            }
            // An iterator would be compiled again for each type of each version.
            quote!({
                let mut items = #value.as_slice();
                while let [item, rest @ ..] = items { items = rest; #item }
            })
        };
        let default = |literal| {
            add(Defaults { types: self.new.types, known: BTreeMap::new() }
                .of(conversion.new, literal))
        };
        let own = match &conversion.op {
            Op::Keep | Op::Hook(_) => return quote!(),
            Op::OrDefault(inner, _) | Op::Clamp(inner, _) | Op::Within(inner, _) => {
                return self.weigh(inner, value);
            }
            Op::Carry(name) => {
                let function = function_name(name);
                return quote!(#function(&#value, growth););
            }
            Op::Widen | Op::Narrow(..) | Op::Uncovered => quote!(),
            Op::Option(item) | Op::Array(item) => each(item),
            Op::Wrap(item) => self.weigh(item, value),
            Op::Unwrap(item, literal) => {
                let (item, default) = (each(item), default(*literal));
                quote!(#item if #value.is_none() { #default })
            }
            Op::Lengthen(item, literal) => [each(item), default(*literal)].into_iter().collect(),
            Op::Single(item) => {
                let (new, item) = (self.new.ty(item.new), self.weigh(item, value));
                quote!(growth.resize::<(), #new>(1); #item)
            }
            Op::List(item) | Op::Set(item) | Op::ToList(item) | Op::ToSet(item) => {
                let (items, new) = (each(item), self.new.ty(item.new));
                // An array's elements come to the heap only now.
                let is_array = matches!(conversion.old, Type::Array(..));
                let old = if is_array { quote!(()) } else { self.old.ty(item.old) };
                quote!(growth.resize::<#old, #new>(#value.len()); #items)
            }
            Op::Map(entry) => {
                let (key, item) =
                    (self.weigh(&entry[0], quote!(key)), self.weigh(&entry[1], quote!(item)));
                let old = entry.iter().map(|part| self.old.ty(part.old));
                let new = entry.iter().map(|part| self.new.ty(part.new));
                quote! {
                    growth.resize::<(#(#old),*), (#(#new),*)>(#value.len());
                    for (key, item) in #value.iter() { #record #key #item }
                }
            }
            Op::Tuple(parts) => {
                let parts = parts.iter().zip((0..).map(syn::Index::from));
                parts.map(|(part, at)| self.weigh(part, quote!((#value.#at)))).collect()
            }
            Op::Ref(key) => self.weigh(key, quote!(#value.key)),
        };
        quote!(#record #own)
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

/// Gives the bytes that an element takes at least, on any platform.
fn least_size(ty: &Type) -> u64 {
    match ty {
        Type::Int(int) => (int.bits() / 8).into(),
        Type::F32 | Type::Textual(_) => 4,
        Type::F64 => 8,
        Type::Bool | Type::Named(_) | Type::Array(..) => 0,
        _ => 12,
    }
}

/// The weights of what new fields start with.
struct Defaults<'a> {
    types: &'a Types,
    known: BTreeMap<String, Weight>,
}

impl Defaults<'_> {
    /// Weighs a literal, or with none the type's own default.
    fn of(&mut self, ty: &Type, literal: Option<&Literal>) -> Weight {
        let inside = match (self.types.resolve(ty), literal) {
            (Type::Option(item), Some(_)) => self.of(item, literal),
            (Type::Array(item, _), Some(Literal::Array(items))) => {
                items.iter().fold(Weight::default(), |sum, own| sum.plus(self.of(item, Some(own))))
            }
            (ty @ (Type::List(_) | Type::Set(_) | Type::Map(..)), Some(literal)) => {
                let parts = literal
                    .parts()
                    .into_iter()
                    .zip(Vec::from_iter(ty.children()).into_iter().cycle());
                parts.fold(Weight::default(), |sum, (part, ty)| {
                    let own = Weight { memory: least_size(self.types.resolve(ty)), size: RECORD };
                    sum.plus(own).plus(self.of(ty, Some(part)))
                })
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
