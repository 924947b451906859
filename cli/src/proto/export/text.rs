//! A .proto file as plain data, and its text.

use std::collections::BTreeSet;
use std::fmt;

use savewright_compiler::diagnostic::printable;

const PACKAGE: &str = "save";

#[derive(Default)]
pub struct File {
    pub imports: BTreeSet<&'static str>,
    pub items: Vec<Item>,
}

pub struct Item {
    pub comment: Vec<String>,
    pub name: String,
    pub body: Body,
}

pub enum Body {
    Message(Vec<Field>),
    /// A message that holds one `oneof`, with this name.
    OneOf(String, Vec<Field>),
    Enum(Vec<Constant>),
    /// Protobuf has no such declaration, so only the comment is written.
    None,
}

pub struct Field {
    pub comment: Vec<String>,
    pub ty: FieldType,
    pub name: String,
    pub id: u32,
}

pub struct Constant {
    pub comment: Vec<String>,
    pub name: String,
    pub number: i32,
}

pub enum FieldType {
    Plain(Element),
    Optional(Element),
    Repeated(Element),
    Map(Element, Element),
}

/// The type of one value of a field.
pub enum Element {
    Scalar(&'static str),
    Declared(String),
    WellKnown(&'static str),
}

impl fmt::Display for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "// Written by `savewright export proto`.\n")?;
        writeln!(f, "syntax = \"proto3\";\n\npackage {PACKAGE};")?;
        if !self.imports.is_empty() {
            writeln!(f)?;
        }
        self.imports.iter().try_for_each(|file| writeln!(f, "import \"{file}\";"))?;
        self.items.iter().try_for_each(|item| write_item(f, item))
    }
}

fn write_item(f: &mut fmt::Formatter<'_>, item: &Item) -> fmt::Result {
    writeln!(f)?;
    write_comment(f, "", &item.comment)?;
    let name = &item.name;
    match &item.body {
        Body::None => return Ok(()),
        Body::Message(fields) if fields.is_empty() => return writeln!(f, "message {name} {{}}"),
        Body::Message(fields) => {
            writeln!(f, "message {name} {{")?;
            write_fields(f, "  ", fields)?;
        }
        Body::OneOf(group, fields) => {
            writeln!(f, "message {name} {{\n  oneof {group} {{")?;
            write_fields(f, "    ", fields)?;
            writeln!(f, "  }}")?;
        }
        Body::Enum(constants) => {
            writeln!(f, "enum {name} {{")?;
            for Constant { comment, name, number } in constants {
                write_comment(f, "  ", comment)?;
                writeln!(f, "  {name} = {number};")?;
            }
        }
    }
    writeln!(f, "}}")
}

fn write_fields(f: &mut fmt::Formatter<'_>, indent: &str, fields: &[Field]) -> fmt::Result {
    let spell = |element| spelling(element, fields);
    for Field { comment, ty, name, id } in fields {
        write_comment(f, indent, comment)?;
        let ty = match ty {
            FieldType::Plain(element) => spell(element),
            FieldType::Optional(element) => format!("optional {}", spell(element)),
            FieldType::Repeated(element) => format!("repeated {}", spell(element)),
            FieldType::Map(key, value) => format!("map<{}, {}>", spell(key), spell(value)),
        };
        writeln!(f, "{indent}{ty} {name} = {id};")?;
    }
    Ok(())
}

/// A name gets its package wherever a keyword, a field or a map's entry could be meant instead.
fn spelling(element: &Element, siblings: &[Field]) -> String {
    match element {
        Element::Scalar(name) => (*name).into(),
        Element::WellKnown(name) => format!(".google.protobuf.{name}"),
        Element::Declared(name) => {
            let is_clear = name.starts_with(|c: char| c.is_ascii_uppercase())
                && !name.ends_with("Entry")
                && siblings.iter().all(|field| field.name != *name);
            if is_clear { name.clone() } else { format!(".{PACKAGE}.{name}") }
        }
    }
}

fn write_comment(f: &mut fmt::Formatter<'_>, indent: &str, lines: &[String]) -> fmt::Result {
    for line in lines {
        write!(f, "{indent}//{}", if line.is_empty() { "" } else { " " })?;
        // A line break would end the comment, and protoc refuses other control characters.
        writeln!(f, "{}", printable(&line.replace(char::is_control, " ")))?;
    }
    Ok(())
}
