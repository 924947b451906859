//! Room in a schema for the members of a JSON text that it has no field for.
//!
//! A newer JSON save brings no schema, so its additions can only be kept as text. In a spare field
//! they are ordinary records, which [`retain`](crate::file::newer::retain) treats as any other addition.

use savewright_model::{Field, Schema, Type, TypeDef, is_tuple};

use crate::payload::json::SPARE_ID;

/// Returns the schema, with a spare field in each struct and variant that JSON spells as an object.
/// A record that could not be recognised again gets none, so a member added to it is an error.
pub(crate) fn with_spare_fields(schema: &Schema) -> Schema {
    let mut widened = schema.clone();
    let anonymous = schema.anonymous_types();
    for (name, def) in schema.types.iter().filter(|(name, _)| !anonymous.contains_key(name)) {
        let mut def = def.clone();
        match &mut def {
            TypeDef::Struct(fields) => add_spare(fields),
            TypeDef::Enum(def) => {
                let bodies = def.variants.iter_mut().map(|variant| &mut variant.fields);
                bodies.filter(|fields| !fields.is_empty()).for_each(add_spare);
            }
            TypeDef::Flags(_) | TypeDef::Newtype(_) => continue,
        }
        widened.types.insert(name, def);
    }
    widened
}

fn add_spare(fields: &mut Vec<Field>) {
    if is_tuple(fields) {
        return;
    }
    // Well-formed JSON cannot hold this name between quotes.
    let spare = Field::new(SPARE_ID, "\n", Type::List(Type::String.into()));
    fields.insert(fields.partition_point(|field| field.id < SPARE_ID), spare);
}
