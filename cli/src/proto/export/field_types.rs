//! How each type expression lies on the wire, in protobuf's words.

use savewright_model::{Attributes, Int, Literal, Quantize, Type, TypeDef, Wire};

use super::Export;
use super::text::{self, Element, Field, FieldType};

/// A type with the attributes that decide how it is stored.
#[derive(Clone, Copy, PartialEq)]
pub struct Encoded<'a> {
    ty: &'a Type,
    wire: Wire,
    quantize: Option<Quantize>,
}

impl<'a> Encoded<'a> {
    pub fn new(ty: &'a Type, attributes: &Attributes) -> Self {
        Self { ty, wire: attributes.wire, quantize: attributes.quantize }
    }

    fn leaf(self, ty: &'a Type) -> Self {
        Self { ty, ..self }
    }

    /// Returns a map's key or a part of a tuple, which only `@wire` reaches.
    fn aside(self, ty: &'a Type) -> Self {
        Self { ty, quantize: None, ..self }
    }
}

impl<'a> Export<'a> {
    /// Returns the type of a field. One whose default is not protobuf's zero gets explicit
    /// presence, so that other writers do not leave out a zero, which would be read as that
    /// default.
    pub(super) fn field_type(
        &mut self,
        stored: Encoded<'a>,
        default: Option<&Literal>,
    ) -> FieldType {
        let inner = self.unwrapped(stored);
        match inner.ty {
            Type::Option(item) => FieldType::Optional(self.element(inner.leaf(item))),
            Type::List(item) | Type::Set(item) | Type::Array(item, _) => {
                FieldType::Repeated(self.element(inner.leaf(item)))
            }
            Type::Map(key, value) => self.map(inner, inner.aside(key), inner.leaf(value)),
            _ if default.is_none() && self.starts_at_zero(inner) => {
                FieldType::Plain(self.element(inner))
            }
            _ => FieldType::Optional(self.element(inner)),
        }
    }

    fn unwrapped(&self, stored: Encoded<'a>) -> Encoded<'a> {
        match self.schema.types.wrapped(stored.ty) {
            Some((ty, attributes)) => self.unwrapped(Encoded::new(ty, attributes)),
            None => stored,
        }
    }

    /// Says whether the type's own default is stored as 0.
    fn starts_at_zero(&self, stored: Encoded<'a>) -> bool {
        let stored = self.unwrapped(stored);
        match (stored.ty, stored.quantize) {
            (Type::F32 | Type::F64, Some(quantize)) => quantize.step_of(0.0) == Some(0),
            (Type::Named(name), _) => match self.schema.types.get(name) {
                Some(TypeDef::Enum(def)) if def.as_int => def.variant(0).is_some(),
                _ => true,
            },
            _ => true,
        }
    }

    fn map(&mut self, map: Encoded<'a>, key: Encoded<'a>, value: Encoded<'a>) -> FieldType {
        let key_type = self.element(key);
        let is_allowed_key = matches!(key_type, Element::Scalar(name) if name != "bytes");
        if is_allowed_key && self.starts_at_zero(value) {
            return FieldType::Map(key_type, self.element(value));
        }
        FieldType::Repeated(self.helper(map, "Entry", |export| {
            let mut part = |part| match export.starts_at_zero(part) {
                true => FieldType::Plain(export.element(part)),
                false => FieldType::Optional(export.element(part)),
            };
            vec![helper_field(1, "key", part(key)), helper_field(2, "value", part(value))]
        }))
    }

    fn element(&mut self, stored: Encoded<'a>) -> Element {
        let inner = self.unwrapped(stored);
        match inner.ty {
            Type::Bool => Element::Scalar("bool"),
            Type::Int(int) => Element::Scalar(integer(*int, inner.wire)),
            Type::F32 | Type::F64 if inner.quantize.is_some() => Element::Scalar("uint32"),
            Type::F32 => Element::Scalar("float"),
            Type::F64 => Element::Scalar("double"),
            Type::String | Type::Textual(_) => Element::Scalar("string"),
            Type::Bytes | Type::Uuid => Element::Scalar("bytes"),
            Type::Timestamp => self.well_known("Timestamp", "google/protobuf/timestamp.proto"),
            Type::Duration => self.well_known("Duration", "google/protobuf/duration.proto"),
            Type::Named(name) | Type::Ref(name) => match self.schema.types.get(name) {
                Some(TypeDef::Flags(_)) => Element::Scalar("uint64"),
                _ => Element::Declared(self.type_names[name.as_str()].clone()),
            },
            Type::Tuple(items) => self.helper(inner, "", |export| {
                let part = |(id, ty)| {
                    let ty = export.field_type(inner.aside(ty), None);
                    helper_field(id, &format!("field_{id}"), ty)
                };
                (1..).zip(items).map(part).collect()
            }),
            Type::Option(_) | Type::List(_) | Type::Set(_) | Type::Map(..) | Type::Array(..) => {
                self.helper(inner, "", |export| {
                    vec![helper_field(1, "value", export.field_type(inner, None))]
                })
            }
        }
    }

    fn well_known(&mut self, name: &'static str, file: &'static str) -> Element {
        self.imports.insert(file);
        Element::WellKnown(name)
    }

    /// Declares a message that the schema has no name for. It is named before its fields are worked
    /// out, since a newtype may hold itself.
    fn helper(
        &mut self,
        stored: Encoded<'a>,
        suffix: &'static str,
        fields: impl FnOnce(&mut Self) -> Vec<Field>,
    ) -> Element {
        if let Some((_, name)) = self.helpers.iter().find(|(key, _)| *key == (stored, suffix)) {
            return Element::Declared(name.clone());
        }
        let name = self.scope.claim(&format!("{}{suffix}", describe(stored.ty)));
        self.helpers.push(((stored, suffix), name.clone()));
        let role = if suffix.is_empty() { "A" } else { "One entry of a" };
        let comment = text::comment(format!("{role} `{}`.", stored.ty));
        let message = text::block("message", &name, &text::fields(&fields(self)));
        self.helper_text += &format!("\n{comment}{message}");
        Element::Declared(name)
    }
}

fn helper_field(id: u32, name: &str, ty: FieldType) -> Field {
    Field { comment: String::new(), ty, name: name.into(), id }
}

fn integer(int: Int, wire: Wire) -> &'static str {
    let [narrow, wide] = match (wire, int.is_signed()) {
        (Wire::Plain | Wire::Int, false) => ["uint32", "uint64"],
        (Wire::Plain, true) => ["sint32", "sint64"],
        (Wire::Int, true) => ["int32", "int64"],
        (Wire::Fixed, false) => ["fixed32", "fixed64"],
        (Wire::Fixed, true) => ["sfixed32", "sfixed64"],
    };
    if int.bits() == 64 { wide } else { narrow }
}

/// Makes a name for a type: `list<u32>` is `U32List`.
fn describe(ty: &Type) -> String {
    let word = match ty {
        Type::Option(_) => "Option".into(),
        Type::List(_) => "List".into(),
        Type::Set(_) => "Set".into(),
        Type::Map(..) => "Map".into(),
        Type::Array(_, len) => format!("Array{len}"),
        Type::Tuple(_) => "Tuple".into(),
        Type::Ref(name) => format!("{name}Ref"),
        Type::Named(name) => name.clone(),
        plain => heck::AsUpperCamelCase(plain.to_string()).to_string(),
    };
    ty.children().map(describe).chain([word]).collect()
}
