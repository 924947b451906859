//! Prints the model as canonical schema text, which reads back as the same model.

use std::collections::BTreeMap;

use savewright_model::{
    Attributes, Enum, Field, Literal, Member, Moment, Place, Schema, Textual, Type, TypeDef, Types,
    Wire, is_tuple,
};

use crate::notes::Note;

pub(crate) const INDENT: &str = "    ";

/// Prints the declarations of one set of types.
#[derive(Clone, Copy, Debug)]
pub struct Printer<'a> {
    types: &'a Types,
    notes: Option<&'a BTreeMap<Place, Note>>,
}

impl<'a> Printer<'a> {
    /// Makes a printer that leaves out notes. `types` resolves the names in defaults.
    pub fn new(types: &'a Types) -> Self {
        Self { types, notes: None }
    }

    /// Makes it print doc comments and Rust-only attributes too.
    #[must_use]
    pub fn with_notes(self, notes: &'a BTreeMap<Place, Note>) -> Self {
        Self { notes: Some(notes), ..self }
    }

    /// Prints a whole file: the roots, then the other types in the order of their names.
    pub fn file(&self, roots: &[Schema]) -> String {
        let others = self.types.iter().filter(|(name, _)| roots.iter().all(|r| r.root != *name));
        let others = others.map(|(name, def)| self.declaration(name, def));
        roots.iter().map(|root| self.root(root)).chain(others).collect::<Vec<_>>().join("\n")
    }

    /// Prints the schema's `save` declaration, with a line end after it.
    pub fn root(&self, schema: &Schema) -> String {
        let name = &schema.root;
        let head = format!("save {name} version {}{}", schema.version, self.derives(name));
        let body = block(self.field_lines(name, schema.sections(), None));
        format!("{}{head} {body}\n", self.docs(name, Member::Whole))
    }

    /// Prints one declaration, with a line end after it.
    pub fn declaration(&self, name: &str, def: &TypeDef) -> String {
        let derives = self.derives(name);
        let rest = match def {
            TypeDef::Struct(fields) => {
                format!("{derives}{}", self.fields(name, fields, None))
            }
            TypeDef::Enum(def) => {
                let wire = if def.as_int { " @wire(int)" } else { "" };
                format!("{wire}{derives} {}", block(self.variants(name, def)))
            }
            TypeDef::Flags(flags) => {
                let lines = flags.iter().map(|flag| {
                    format!("{}{} {}", self.docs(name, Member::Flag(flag.id)), flag.id, flag.name)
                });
                format!("{derives} {}", block(lines.collect()))
            }
            TypeDef::Newtype(own) => format!("{derives} = {}", stored(&own.ty, &own.attributes)),
        };
        format!("{}{} {name}{rest}\n", self.docs(name, Member::Whole), def.keyword())
    }

    /// Prints what follows a field's colon: its type, default and attributes.
    pub fn field_type(&self, field: &Field) -> String {
        let default = field.default.as_ref().map(|value| self.literal(&field.ty, value));
        let default = default.map(|text| format!(" = {text}")).unwrap_or_default();
        format!("{}{default}{}", field.ty, attributes(&field.attributes))
    }

    /// Prints a literal of `ty`, or of `T` where `ty` is `T?`.
    pub fn literal(&self, ty: &Type, literal: &Literal) -> String {
        let ty = self.types.without_option(ty);
        let def = if let Type::Named(name) = ty { self.types.get(name) } else { None };
        let part = |index| ty.children().nth(index).unwrap_or(ty);
        match (literal, ty, def) {
            (Literal::Bool(value), ..) => value.to_string(),
            (Literal::Int(value), ..) => value.to_string(),
            (Literal::Float(value), ..) => float(*value, *ty == Type::F32),
            (Literal::String(text), Type::Textual(kind), _) => match kind {
                Textual::Char => quoted(kind.shown(text).chars().map(escaped)),
                _ => kind.shown(text).into(),
            },
            (Literal::String(text), ..) => quoted(text.chars().map(escaped)),
            (Literal::Bytes(bytes), Type::Uuid, _) => uuid(bytes),
            (Literal::Bytes(bytes), ..) => quoted(bytes.iter().copied().map(escaped_byte)),
            (Literal::Time { seconds, nanos }, Type::Timestamp, _) => timestamp(*seconds, *nanos),
            (Literal::Time { seconds, nanos }, ..) => format!("{seconds}{}", fraction(*nanos)),
            (Literal::Variant(id), _, Some(TypeDef::Enum(def))) => {
                def.variant(*id).map_or_else(|| id.to_string(), |variant| variant.name.clone())
            }
            (Literal::Flags(bits), _, Some(TypeDef::Flags(flags))) => {
                let set = flags.iter().filter(|flag| bits >> flag.id & 1 == 1);
                bracketed(set.map(|flag| flag.name.clone()))
            }
            (Literal::Array(items), ..) => {
                bracketed(items.iter().map(|each| self.literal(part(0), each)))
            }
            (Literal::Map(entries), ..) => {
                let entries = entries.iter().map(|(key, item)| {
                    format!("{}: {}", self.literal(part(0), key), self.literal(part(1), item))
                });
                format!("{{{}}}", Vec::from_iter(entries).join(", "))
            }
            // These two belong to no valid schema.
            (Literal::Variant(id), ..) => id.to_string(),
            (Literal::Flags(bits), ..) => bits.to_string(),
        }
    }

    fn variants(&self, name: &str, def: &Enum) -> Vec<String> {
        let known = def.variants.iter().map(|variant| {
            let fields = match &variant.fields[..] {
                [] => String::new(),
                fields => self.fields(name, fields, Some(variant.id)),
            };
            let docs = self.docs(name, Member::Variant(variant.id));
            format!("{docs}{} {}{fields}", variant.id, variant.name)
        });
        let docs = self.docs(name, Member::Other);
        let other = def.other.iter().map(|other| format!("{docs}{other} @other"));
        known.chain(other).collect()
    }

    /// Prints the fields in their parentheses or braces.
    fn fields(&self, name: &str, fields: &[Field], variant: Option<i32>) -> String {
        if !is_tuple(fields) {
            return format!(" {}", block(self.field_lines(name, fields, variant)));
        }
        let needs_ids = fields.iter().any(|field| field.position() != Some(field.id));
        let items = in_source_order(fields).into_iter().map(|field| {
            let ty = self.noted_type(name, Member::field(variant, field.id), field);
            if needs_ids { format!("{} {ty}", field.id) } else { ty }
        });
        format!("({})", items.collect::<Vec<_>>().join(", "))
    }

    fn field_lines(&self, name: &str, all: &[Field], variant: Option<i32>) -> Vec<String> {
        let line = |field: &Field| {
            let (member, id) = (Member::field(variant, field.id), field.id);
            let (docs, ty) = (self.docs(name, member), self.noted_type(name, member, field));
            format!("{docs}{id} {}: {ty}", field.name)
        };
        all.iter().map(line).collect()
    }

    fn noted_type(&self, name: &str, member: Member, field: &Field) -> String {
        let boxed = self.note(name, member).is_some_and(|note| note.boxed);
        self.field_type(field) + if boxed { " @box" } else { "" }
    }

    fn note(&self, name: &str, member: Member) -> Option<&'a Note> {
        self.notes?.get(&Place::new(name, member))
    }

    fn docs(&self, name: &str, member: Member) -> String {
        let docs = self.note(name, member).into_iter().flat_map(|note| &note.docs);
        // A line break inside a doc line would end the comment, and turn the rest into schema.
        let lines = docs.flat_map(|line| line.split(['\n', '\r']));
        lines.map(|line| format!("/// {line}").trim_end().to_owned() + "\n").collect()
    }

    fn derives(&self, name: &str) -> String {
        let derives = self.note(name, Member::Whole).into_iter().flat_map(|note| &note.derives);
        let names: Vec<_> = derives.map(|derive| format!("{derive:?}")).collect();
        if names.is_empty() { String::new() } else { format!(" @derive({})", names.join(", ")) }
    }
}

/// Sorts a tuple's fields by their positions, and any others by their IDs.
pub(crate) fn in_source_order(fields: &[Field]) -> Vec<&Field> {
    let mut fields: Vec<_> = fields.iter().collect();
    fields.sort_by_key(|field| field.position());
    fields
}

/// Prints the attributes that carry meaning, each with a space before it.
pub fn attributes(attributes: &Attributes) -> String {
    let Attributes { range, max_len, quantize, wire, key, summary, split, merge, oneof } =
        attributes;
    let words = [
        key.then(|| "key".to_owned()),
        range.map(|range| format!("range({range})")),
        max_len.map(|max_len| format!("max_len({max_len})")),
        quantize.map(|quantize| format!("quantize({quantize})")),
        (*wire == Wire::Int).then(|| "wire(int)".to_owned()),
        (*wire == Wire::Fixed).then(|| "wire(fixed)".to_owned()),
        summary.then(|| "summary".to_owned()),
        split.then(|| "split".to_owned()),
        merge.map(|merge| format!("merge({})", merge.name())),
        oneof.as_ref().map(|group| format!("oneof({group})")),
    ];
    words.into_iter().flatten().map(|word| format!(" @{word}")).collect()
}

/// Prints the type and the attributes of a field or a newtype.
pub(crate) fn stored(ty: &Type, own: &Attributes) -> String {
    format!("{ty}{}", attributes(own))
}

/// Puts braces around the items, each on its own indented lines.
pub(crate) fn block(items: Vec<String>) -> String {
    if items.is_empty() {
        return "{}".into();
    }
    let lines = items.iter().flat_map(|item| item.lines());
    format!("{{\n{}}}", lines.map(|line| format!("{INDENT}{line}\n")).collect::<String>())
}

fn bracketed(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", items.collect::<Vec<_>>().join(", "))
}

fn float(value: f64, is_f32: bool) -> String {
    if value.is_nan() {
        return "nan".into();
    }
    let short = format!("{:?}", value as f32);
    // Rounding twice, through `f64`, can land on the neighbouring `f32`.
    let reads_back = short.parse::<f64>().is_ok_and(|read| f64::from(read as f32) == value);
    if is_f32 && reads_back { short } else { format!("{value:?}") }
}

fn quoted(parts: impl Iterator<Item = String>) -> String {
    format!("\"{}\"", parts.collect::<String>())
}

fn escaped_byte(byte: u8) -> String {
    if matches!(byte, b' '..=b'~') { escaped(byte.into()) } else { format!("\\x{byte:02x}") }
}

/// Escapes a character. Fingerprints cover this spelling, so it must not depend on Unicode's tables,
/// which grow.
fn escaped(c: char) -> String {
    match c {
        '"' | '\\' => format!("\\{c}"),
        '\n' => "\\n".into(),
        '\r' => "\\r".into(),
        '\t' => "\\t".into(),
        '\0'..='\x1f'
        | '\x7f'..='\u{9f}'
        | '\u{2028}'..='\u{202e}'
        | '\u{2066}'..='\u{2069}'
        | '\u{feff}' => format!("\\u{{{:x}}}", u32::from(c)),
        _ => c.into(),
    }
}

fn uuid(bytes: &[u8]) -> String {
    format!("\"{}\"", uuid::Uuid::from_slice(bytes).unwrap_or_default())
}

fn fraction(nanos: u32) -> String {
    format!(".{nanos:09}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

fn timestamp(seconds: i64, nanos: u32) -> String {
    // Fingerprints cover this spelling, which has fewer zeros at its end than that of a `Moment`.
    let whole = Moment { seconds, nanos: 0 }.to_string();
    format!("\"{}{}Z\"", whole.trim_end_matches('Z'), fraction(nanos))
}
