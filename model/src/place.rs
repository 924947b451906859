//! The address of a type or a member within one version.

use crate::{Field, TypeDef, Types};

/// A type or one of its members, in one version.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    /// The name of the type.
    pub type_name: String,
    /// Which part of it.
    pub member: Member,
}

/// A part of a declaration, by ID.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Member {
    /// The declaration itself.
    Whole,
    /// A struct's field.
    Field(u32),
    /// An enum's variant.
    Variant(i32),
    /// A field of an enum's variant.
    VariantField(i32, u32),
    /// An enum's `@other` variant.
    Other,
    /// One flag.
    Flag(u32),
}

impl Member {
    /// Makes the member for a field of a struct, or of the variant with this ID.
    pub fn field(variant: Option<i32>, id: u32) -> Self {
        variant.map_or(Self::Field(id), |variant| Self::VariantField(variant, id))
    }
}

impl Place {
    /// Makes the place of that member of the named type.
    pub fn new(type_name: impl Into<String>, member: Member) -> Self {
        Self { type_name: type_name.into(), member }
    }

    /// Says whether this is that member of the named type.
    pub fn is(&self, type_name: &str, member: Member) -> bool {
        self.member == member && self.type_name == type_name
    }

    /// Gives the variant or the type that the member lies in.
    #[must_use]
    pub fn owner(&self) -> Self {
        let member = match self.member {
            Member::VariantField(variant, _) => Member::Variant(variant),
            _ => Member::Whole,
        };
        Self::new(&self.type_name, member)
    }
}

impl Types {
    /// Finds the fields of the named struct, or of the named enum's variant with this ID.
    pub fn fields(&self, name: &str, variant: Option<i32>) -> Option<&[Field]> {
        match (self.get(name)?, variant) {
            (TypeDef::Struct(fields), None) => Some(fields),
            (TypeDef::Enum(def), Some(id)) => Some(&def.variant(id)?.fields),
            _ => None,
        }
    }

    /// Finds that member of the named type, if it is a field.
    pub fn field(&self, name: &str, member: Member) -> Option<&Field> {
        let (fields, id) = match member {
            Member::Field(id) => (self.fields(name, None)?, id),
            Member::VariantField(variant, id) => (self.fields(name, Some(variant))?, id),
            _ => return None,
        };
        Some(&fields[fields.binary_search_by_key(&id, |field| field.id).ok()?])
    }

    /// Does the same, to change the field.
    pub fn field_mut(&mut self, name: &str, member: Member) -> Option<&mut Field> {
        let (fields, id) = match (self.get_mut(name)?, member) {
            (TypeDef::Struct(fields), Member::Field(id)) => (fields, id),
            (TypeDef::Enum(def), Member::VariantField(variant, id)) => {
                let index = def.variants.binary_search_by_key(&variant, |each| each.id).ok()?;
                (&mut def.variants[index].fields, id)
            }
            _ => return None,
        };
        let index = fields.binary_search_by_key(&id, |field| field.id).ok()?;
        fields.get_mut(index)
    }

    /// Spells a place as a rule does, such as `Weapon.Sword.sharpness`. For a member that is not
    /// there, it gives only the type's name.
    pub fn path(&self, place: &Place) -> String {
        let name = match (self.get(&place.type_name), place.member) {
            (Some(TypeDef::Enum(def)), Member::Variant(id)) => def.variant(id).map(|own| &own.name),
            (Some(TypeDef::Enum(def)), Member::Other) => def.other.as_ref(),
            (Some(TypeDef::Flags(flags)), Member::Flag(id)) => {
                flags.iter().find(|flag| flag.id == id).map(|flag| &flag.name)
            }
            _ => self.field(&place.type_name, place.member).map(|field| &field.name),
        };
        name.map_or_else(
            || place.type_name.clone(),
            |name| format!("{}.{name}", self.path(&place.owner())),
        )
    }
}
