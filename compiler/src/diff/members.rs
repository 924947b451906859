//! Fields, variants and flags, seen alike: an ID and a name.

use savewright_model::{Field, Member, Place, Type, TypeDef, Types, Variant};

use crate::validate::BrokenMembers;

/// A field, a variant or a flag.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entry<'a> {
    pub member: Member,
    pub name: &'a str,
    pub field: Option<&'a Field>,
    /// A variant's fields.
    pub fields: &'a [Field],
}

impl<'a> Entry<'a> {
    fn of_field(member: Member, field: &'a Field) -> Self {
        Self { member, name: &field.name, field: Some(field), fields: &[] }
    }

    fn of_variant(variant: &'a Variant) -> Self {
        Self { fields: &variant.fields, ..Self::plain(Member::Variant(variant.id), &variant.name) }
    }

    fn plain(member: Member, name: &'a str) -> Self {
        Self { member, name, field: None, fields: &[] }
    }

    /// Lists the fields of a variant.
    pub fn children(self) -> Vec<Self> {
        let Member::Variant(id) = self.member else { return Vec::new() };
        let child = |field: &'a Field| Self::of_field(Member::VariantField(id, field.id), field);
        self.fields.iter().map(child).collect()
    }
}

/// Lists the members that have an ID and lie directly in the declaration.
pub fn members(def: &TypeDef) -> Vec<Entry<'_>> {
    match def {
        TypeDef::Struct(fields) => {
            fields.iter().map(|field| Entry::of_field(Member::Field(field.id), field)).collect()
        }
        TypeDef::Enum(def) => def.variants.iter().map(Entry::of_variant).collect(),
        TypeDef::Flags(flags) => {
            flags.iter().map(|flag| Entry::plain(Member::Flag(flag.id), &flag.name)).collect()
        }
        TypeDef::Newtype(_) => Vec::new(),
    }
}

/// Lists the [`members`] that have no error of their own in the draft.
pub(crate) fn sound<'a>(def: &'a TypeDef, broken_members: &BrokenMembers) -> Vec<Entry<'a>> {
    members(def)
        .into_iter()
        .filter(|entry| !broken_members.cover(id(entry.member), entry.name))
        .collect()
}

/// Lists the [`members`], each variant followed by its fields.
pub fn all_members(def: &TypeDef) -> Vec<Entry<'_>> {
    members(def).into_iter().flat_map(|entry| [entry].into_iter().chain(entry.children())).collect()
}

/// Lists the members that a type's default value has: its own, or its default variant's fields.
pub fn in_default(def: &TypeDef) -> Vec<Entry<'_>> {
    let TypeDef::Enum(def) = def else { return members(def) };
    def.default_variant().map_or(Vec::new(), |variant| Entry::of_variant(variant).children())
}

/// Looks up a member of the declaration.
pub fn find(def: &TypeDef, member: Member) -> Option<Entry<'_>> {
    fn field(fields: &[Field], id: u32, member: Member) -> Option<Entry<'_>> {
        let index = fields.binary_search_by_key(&id, |field| field.id).ok()?;
        Some(Entry::of_field(member, &fields[index]))
    }
    match (def, member) {
        (TypeDef::Struct(fields), Member::Field(id)) => field(fields, id, member),
        (TypeDef::Enum(def), Member::Variant(id)) => def.variant(id).map(Entry::of_variant),
        (TypeDef::Enum(def), Member::VariantField(variant, id)) => {
            field(&def.variant(variant)?.fields, id, member)
        }
        (TypeDef::Enum(def), Member::Other) => Some(Entry::plain(member, def.other.as_ref()?)),
        (TypeDef::Flags(flags), Member::Flag(id)) => {
            flags.iter().find(|flag| flag.id == id).map(|flag| Entry::plain(member, &flag.name))
        }
        _ => None,
    }
}

/// Returns the member at a place.
pub fn entry<'a>(types: &'a Types, place: &Place) -> Option<Entry<'a>> {
    find(types.get(&place.type_name)?, place.member)
}

/// Returns the field at a place.
pub fn field<'a>(types: &'a Types, place: &Place) -> Option<&'a Field> {
    types.field(&place.type_name, place.member)
}

/// Returns the type that a field or a newtype holds.
pub fn held<'a>(types: &'a Types, place: &Place) -> Option<&'a Type> {
    match types.get(&place.type_name)? {
        TypeDef::Newtype(own) => Some(&own.ty),
        _ => field(types, place).map(|field| &field.ty),
    }
}

/// Spells fields that lead into each other, as in `Player.wallet.gold`.
pub fn chain(types: &Types, places: &[Place]) -> String {
    let first = places.first().map(|place| types.path(place));
    let rest = places.iter().skip(1).filter_map(|place| entry(types, place));
    first.into_iter().chain(rest.map(|entry| entry.name.to_owned())).collect::<Vec<_>>().join(".")
}

/// Returns the member's ID.
pub fn id(member: Member) -> Option<i64> {
    match member {
        Member::Field(id) | Member::VariantField(_, id) | Member::Flag(id) => Some(id.into()),
        Member::Variant(id) => Some(id.into()),
        Member::Whole | Member::Other => None,
    }
}

/// Returns the word that messages use for this kind of member.
pub fn noun(member: Member) -> &'static str {
    match member {
        Member::Whole => "type",
        Member::Field(_) | Member::VariantField(..) => "field",
        Member::Variant(_) | Member::Other => "variant",
        Member::Flag(_) => "flag",
    }
}

/// Says whether two members of one type must have different IDs.
pub fn are_siblings(a: Member, b: Member) -> bool {
    match (a, b) {
        (Member::VariantField(a, _), Member::VariantField(b, _)) => a == b,
        _ => std::mem::discriminant(&a) == std::mem::discriminant(&b),
    }
}
