//! The model, through its public interface.

mod change;
mod descriptor;
mod quantize;
mod timeline;
mod well_formed;

use savewright_model::{Attributes, Enum, Field, Int, Schema, Type, TypeDef, Variant};

const U8: Type = Type::Int(Int::U8);

fn named(name: &str) -> Type {
    Type::Named(name.into())
}

fn option(ty: Type) -> Type {
    Type::Option(ty.into())
}

fn list(ty: Type) -> Type {
    Type::List(ty.into())
}

/// Field 1, named `a`.
fn field(ty: Type, set: impl FnOnce(&mut Attributes)) -> Field {
    let mut field = Field::new(1, "a", ty);
    set(&mut field.attributes);
    field
}

fn plain(ty: Type) -> Field {
    Field::new(1, "a", ty)
}

/// A closed enum of unit variants.
fn units(variants: &[(i32, &str)]) -> Enum {
    let unit = |&(id, name): &(i32, &str)| Variant { id, name: name.into(), fields: Vec::new() };
    Enum { variants: variants.iter().map(unit).collect(), other: None, as_int: false }
}

/// Version 1 of the root `R`, which has these fields.
fn schema(fields: Vec<Field>, others: Vec<(&str, TypeDef)>) -> Schema {
    let types = others.into_iter().chain([("R", TypeDef::Struct(fields))]).collect();
    Schema { root: "R".into(), version: 1.into(), types }
}
