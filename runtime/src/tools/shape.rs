//! Takes a payload's values apart with no knowledge of their encoding, for `diff` and `size`.

use std::mem::{Discriminant, discriminant};

use savewright_model::is_position;

use crate::payload::transcoder::{Entries, Field, Fields, Items, Meaning, NodeKind, RawValue};

/// What a [`RawValue`] is made of.
pub enum Shape<'a> {
    /// A number, text, bytes, uuid, time, flags, or a variant that the schema does not list.
    Scalar(Scalar<'a>),
    /// An option with nothing in it.
    None,
    /// A list or an array.
    List(Items<'a>),
    /// A set.
    Set(Items<'a>),
    /// A map.
    Map(Entries<'a>),
    /// A struct or a tuple.
    Struct(Fields<'a>),
    /// A variant of an enum.
    Variant {
        /// Its ID.
        id: i32,
        /// Its name.
        name: &'a str,
        /// Its fields.
        fields: Fields<'a>,
    },
}

/// A value with no parts. It equals the same value in a wider type or another encoding.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Scalar<'a> {
    kind: Discriminant<NodeKind>,
    meaning: Option<Discriminant<Meaning>>,
    number: i128,
    bytes: &'a [u8],
}

impl<'a> Scalar<'a> {
    fn of(value: RawValue<'a>) -> Self {
        let kind = discriminant(&value.node.kind);
        let NodeKind::Number(number) = &value.node.kind else {
            return Self { kind, meaning: None, number: 0, bytes: value.bytes };
        };
        let raw = number.read(value.bytes);
        let (meaning, number) = match number.to_float(raw) {
            Some(float) => (&Meaning::F64, float.to_bits().into()),
            None => (&number.meaning, number.to_int(raw)),
        };
        Self { kind, meaning: Some(discriminant(meaning)), number, bytes: &[] }
    }
}

impl<'a> RawValue<'a> {
    /// Returns what it is made of.
    pub fn shape(self) -> Shape<'a> {
        let value = self.bare();
        match &value.node.kind {
            NodeKind::Option(_) => Shape::None,
            NodeKind::Sequence(set) if set.is_set => Shape::Set(value.items(set.item)),
            NodeKind::Sequence(list) => Shape::List(value.items(list.item)),
            NodeKind::Map(map) => Shape::Map(value.entries(map)),
            NodeKind::Message(_) => Shape::Struct(value.fields()),
            _ => match value.known_variant() {
                Some((own, body)) => {
                    Shape::Variant { id: own.id, name: &own.name, fields: body.fields() }
                }
                None => Shape::Scalar(Scalar::of(value)),
            },
        }
    }
}

impl<'a> Fields<'a> {
    /// Returns the one field of a variant like `Bow(Quiver)`, which paths pass straight through.
    pub fn only(&self) -> Option<Field<'a>> {
        self.clone().next().filter(|field| self.fields.len() == 1 && is_position(field.name))
    }
}
