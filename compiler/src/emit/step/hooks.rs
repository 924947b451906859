//! The methods of a step's `Migration` trait.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use savewright_model::{Field, Member, Place, Type, TypeDef, Types};

use crate::emit::names;
use crate::step::{Action, Step};

/// What a hook receives and returns.
#[derive(Clone, Debug)]
pub enum Kind<'a> {
    /// The old value in, the new one out.
    Convert { old: Type, new: Type },
    /// A removed variant's fields in, and another variant or none out.
    Variant(Vec<(String, &'a Type)>),
    /// Removed fields in, and the new value to adjust.
    Adjust(Vec<&'a Field>),
}

#[derive(Clone, Debug)]
pub struct Hook<'a> {
    pub name: Ident,
    /// The rules that it serves, as the migration block has them.
    pub rules: Vec<String>,
    /// The new name of the type that it is for.
    pub new_type: &'a str,
    pub kind: Kind<'a>,
}

/// A step's hooks, by the place in the old version that each is for. The `custom` rules of one
/// struct or variant share a hook.
pub type Hooks<'a> = BTreeMap<Place, Hook<'a>>;

pub fn of<'a>(step: &'a Step, old: &'a Types, new: &'a Types) -> Hooks<'a> {
    let mut rules: Vec<_> = step
        .actions
        .iter()
        .filter_map(|action| match action {
            Action::Convert(place) => Some((place, "convert")),
            Action::Custom(place) => Some((place, "custom")),
            _ => None,
        })
        .collect();
    rules.sort();
    let (mut hooks, mut taken) = (Hooks::new(), BTreeSet::new());
    for (place, verb) in rules {
        let new_type = step.new_name(&place.type_name);
        let is_newtype = matches!(old.get(&place.type_name), Some(TypeDef::Newtype(_)));
        let converts = verb == "convert" || is_newtype;
        let owner = match place.member {
            Member::Field(_) if !converts => Member::Whole,
            Member::VariantField(variant, _) if !converts => Member::Variant(variant),
            member => member,
        };
        let owner = Place::new(&place.type_name, owner);
        let name = names::snake(&spell(old, &owner));
        let hook = hooks.entry(owner).or_insert_with(|| Hook {
            name: names::ident(&unique(name, &mut taken)),
            rules: Vec::new(),
            new_type,
            kind: if converts {
                converter(old, new, place, new_type)
            } else {
                Kind::Adjust(Vec::new())
            },
        });
        hook.rules.push(format!("{verb} {}", spell(old, place)));
        if let Kind::Adjust(removed) = &mut hook.kind {
            removed.extend(field_at(old, place));
        }
    }
    hooks
}

fn converter<'a>(old: &'a Types, new: &Types, place: &Place, new_type: &str) -> Kind<'a> {
    static UNKNOWN_DATA: Type = Type::Bytes;
    let fields = (field_at(old, place), field_at(new, &Place::new(new_type, place.member)));
    match (place.member, fields) {
        (_, (Some(old), Some(new))) => Kind::Convert { old: old.ty.clone(), new: new.ty.clone() },
        (Member::Variant(id), _) => {
            let fields = fields_of(old, &place.type_name, Some(id));
            Kind::Variant(fields.iter().map(|field| (field.name.clone(), &field.ty)).collect())
        }
        (Member::Other, _) => {
            let id = &Type::Int(savewright_model::Int::I32);
            Kind::Variant(vec![("id".into(), id), ("data".into(), &UNKNOWN_DATA)])
        }
        (Member::Flag(_), _) => Kind::Adjust(Vec::new()),
        _ => Kind::Convert {
            old: Type::Named(place.type_name.clone()),
            new: Type::Named(new_type.into()),
        },
    }
}

/// The first of `name`, `name_2`, `name_3` and so on that is free.
fn unique(name: String, taken: &mut BTreeSet<String>) -> String {
    let numbered = (2..).map(|number| format!("{name}_{number}"));
    let mut candidates = std::iter::once(name.clone()).chain(numbered);
    candidates
        .find(|name| taken.insert(names::ident(name).to_string()))
        .expect("there is no end to them")
}

impl Hook<'_> {
    /// From `fn` to the return type. The two functions spell the types of each version.
    pub fn signature(
        &self,
        old: &dyn Fn(&Type) -> TokenStream,
        new: &dyn Fn(&Type) -> TokenStream,
    ) -> TokenStream {
        let (name, own) = (&self.name, new(&Type::Named(self.new_type.into())));
        let parameters = |fields: &mut dyn Iterator<Item = (&str, &Type)>| -> TokenStream {
            let mut taken = BTreeSet::from(["new".into(), "context".into()]);
            let each = fields.map(|(name, ty)| {
                let is_position = name.starts_with(|c: char| c.is_ascii_digit());
                let name = if is_position { format!("field_{name}") } else { names::snake(name) };
                let (name, ty) = (names::ident(&unique(name, &mut taken)), old(ty));
                quote!(#name: #ty,)
            });
            each.collect()
        };
        let (inputs, output) = match &self.kind {
            Kind::Convert { old: from, new: to } => {
                let from = old(from);
                (quote!(old: #from,), new(to))
            }
            Kind::Variant(fields) => {
                let mut fields = fields.iter().map(|(name, ty)| (name.as_str(), *ty));
                (parameters(&mut fields), quote!(Option<#own>))
            }
            Kind::Adjust(removed) => {
                let removed =
                    parameters(&mut removed.iter().map(|field| (field.name.as_str(), &field.ty)));
                (quote!(#removed new: &mut #own,), quote!(()))
            }
        };
        quote!(fn #name(&mut self, #inputs context: &mut Context) -> Result<#output, MigrationError>)
    }

    /// Calls it with these arguments, each with its comma.
    pub fn call(&self, arguments: TokenStream) -> TokenStream {
        let name = &self.name;
        quote!(Migration::#name(hooks, #arguments context)?)
    }
}

/// The fields of a struct, or of its variant with this ID.
pub fn fields_of<'a>(types: &'a Types, name: &str, variant: Option<i32>) -> &'a [Field] {
    match (types.get(name), variant) {
        (Some(TypeDef::Struct(fields)), None) => fields,
        (Some(TypeDef::Enum(def)), Some(id)) => {
            def.variant(id).map_or(&[], |variant| &variant.fields)
        }
        _ => &[],
    }
}

/// The variant that a field lies in, if any, and the field's ID.
pub fn field_id(member: Member) -> Option<(Option<i32>, u32)> {
    match member {
        Member::Field(id) => Some((None, id)),
        Member::VariantField(variant, id) => Some((Some(variant), id)),
        _ => None,
    }
}

pub fn field_at<'a>(types: &'a Types, place: &Place) -> Option<&'a Field> {
    let (variant, id) = field_id(place.member)?;
    fields_of(types, &place.type_name, variant).iter().find(|field| field.id == id)
}

/// The place as a rule names it.
fn spell(types: &Types, place: &Place) -> String {
    let member = match (types.get(&place.type_name), place.member) {
        (Some(TypeDef::Enum(def)), Member::Variant(id) | Member::VariantField(id, _)) => {
            def.variant(id).map(|variant| &variant.name)
        }
        (Some(TypeDef::Enum(def)), Member::Other) => def.other.as_ref(),
        (Some(TypeDef::Flags(flags)), Member::Flag(id)) => {
            flags.iter().find(|flag| flag.id == id).map(|flag| &flag.name)
        }
        _ => None,
    };
    let parts = [Some(&place.type_name), member, field_at(types, place).map(|field| &field.name)];
    parts.into_iter().flatten().map(String::as_str).collect::<Vec<_>>().join(".")
}
