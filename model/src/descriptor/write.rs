//! Writes the parts of a descriptor.

use crate::{Attributes, Field, Literal, Range, Type, TypeDef, Wire};

#[derive(Default)]
pub(crate) struct Output(pub(crate) Vec<u8>);

impl Output {
    pub(crate) fn number(&mut self, number: impl Into<u128>) {
        let mut rest = number.into();
        while rest >= 0x80 {
            self.0.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        self.0.push(rest as u8);
    }

    /// Writes the number that says what follows.
    fn code(&mut self, code: u8) -> &mut Self {
        self.number(code);
        self
    }

    pub(crate) fn signed(&mut self, number: impl Into<i128>) {
        let number = number.into();
        self.number(((number << 1) ^ (number >> 127)) as u128);
    }

    fn float(&mut self, number: f64) {
        self.0.extend_from_slice(&number.to_le_bytes());
    }

    fn float_ends(&mut self, min: f64, max: f64, inclusive: bool) {
        self.float(min);
        self.float(max);
        self.number(inclusive);
    }

    fn bytes(&mut self, bytes: &[u8]) {
        self.number(bytes.len() as u64);
        self.0.extend_from_slice(bytes);
    }

    pub(crate) fn text(&mut self, text: &str) {
        self.bytes(text.as_bytes());
    }

    pub(crate) fn list<T>(
        &mut self,
        items: impl ExactSizeIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T),
    ) {
        self.number(items.len() as u64);
        items.for_each(|item| write(self, item));
    }

    pub(crate) fn declaration(&mut self, (name, def): (&str, &TypeDef)) {
        self.text(name);
        match def {
            TypeDef::Struct(fields) => self.code(0).list(fields.iter(), Self::field),
            TypeDef::Enum(def) => {
                self.code(1).number(def.as_int);
                self.text(def.other.as_deref().unwrap_or_default());
                self.list(def.variants.iter(), |out, variant| {
                    out.signed(variant.id);
                    out.text(&variant.name);
                    out.list(variant.fields.iter(), Self::field);
                });
            }
            TypeDef::Flags(flags) => {
                self.code(2).list(flags.iter(), |out, flag| {
                    out.number(flag.id);
                    out.text(&flag.name);
                });
            }
            TypeDef::Newtype(newtype) => {
                self.code(3).ty(&newtype.ty);
                self.properties(&newtype.attributes, None);
            }
        }
    }

    fn field(&mut self, field: &Field) {
        self.number(field.id);
        self.text(&field.name);
        self.ty(&field.ty);
        self.properties(&field.attributes, field.default.as_ref());
    }

    fn ty(&mut self, ty: &Type) {
        self.code(match ty {
            Type::Int(int) => *int as u8,
            Type::Bool => 8,
            Type::F32 => 9,
            Type::F64 => 10,
            Type::String => 11,
            Type::Bytes => 12,
            Type::Uuid => 13,
            Type::Timestamp => 14,
            Type::Duration => 15,
            Type::Option(_) => 16,
            Type::List(_) => 17,
            Type::Set(_) => 18,
            Type::Map(..) => 19,
            Type::Array(..) => 20,
            Type::Tuple(_) => 21,
            Type::Ref(_) => 22,
            Type::Named(_) => 23,
            Type::Textual(kind) => 24 + *kind as u8,
        });
        match ty {
            Type::Array(_, len) => self.number(*len),
            Type::Tuple(items) => self.number(items.len() as u64),
            Type::Ref(name) | Type::Named(name) => self.text(name),
            _ => {}
        }
        ty.children().for_each(|child| self.ty(child));
    }

    fn properties(&mut self, attributes: &Attributes, default: Option<&Literal>) {
        let Attributes { range, max_len, quantize, wire, key, summary, split, merge, ref oneof } =
            *attributes;
        if let Some(default) = default {
            self.code(1).literal(default);
        }
        match range {
            Some(Range::Int { min, max }) => {
                self.code(2).signed(min);
                self.signed(max);
            }
            Some(Range::Float { min, max, inclusive }) => {
                self.code(3).float_ends(min, max, inclusive)
            }
            None => {}
        }
        if let Some(max_len) = max_len {
            self.code(4).number(max_len);
        }
        if let Some(quantize) = quantize {
            self.code(5).float_ends(quantize.min, quantize.max, quantize.inclusive);
            self.number(quantize.bits);
        }
        let marks = [wire == Wire::Int, wire == Wire::Fixed, key, summary, split];
        for (code, _) in (6..).zip(marks).filter(|(_, set)| *set) {
            self.code(code);
        }
        if let Some(merge) = merge {
            self.code(11).number(merge as u8);
        }
        if let Some(group) = oneof {
            self.code(12).text(group);
        }
        self.code(0);
    }

    pub(crate) fn literal(&mut self, literal: &Literal) {
        match literal {
            Literal::Bool(value) => self.code(0).number(*value),
            Literal::Int(value) => self.code(1).signed(*value),
            Literal::Float(value) => self.code(2).float(*value),
            Literal::String(text) => self.code(3).text(text),
            Literal::Bytes(bytes) => self.code(4).bytes(bytes),
            Literal::Time { seconds, nanos } => {
                self.code(5).signed(*seconds);
                self.number(*nanos);
            }
            Literal::Variant(id) => self.code(6).signed(*id),
            Literal::Flags(bits) => self.code(7).number(*bits),
            Literal::Array(items) => self.code(8).list(items.iter(), Self::literal),
            Literal::Map(entries) => self.code(9).list(entries.iter(), |out, (key, value)| {
                out.literal(key);
                out.literal(value);
            }),
        }
    }
}
