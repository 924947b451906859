//! The text of a .proto file.

use std::collections::BTreeSet;

use savewright_compiler::diagnostic::printable;

const PACKAGE: &str = "save";

/// A field of a message. How its type is spelled depends on the names of the others.
pub struct Field {
    pub comment: String,
    pub ty: FieldType,
    pub name: String,
    pub id: u32,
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

/// Writes what comes before the declarations.
pub fn header(imports: &BTreeSet<&str>) -> String {
    let gap = if imports.is_empty() { "" } else { "\n" };
    let imports: String = imports.iter().map(|file| format!("import \"{file}\";\n")).collect();
    let comment = "// Written by `savewright export proto`.";
    format!("{comment}\n\nsyntax = \"proto3\";\n\npackage {PACKAGE};\n{gap}{imports}")
}

/// Writes a `message`, an `enum` or a `oneof` around these lines.
pub fn block(keyword: &str, name: &str, lines: &str) -> String {
    let gap = if lines.is_empty() { "" } else { "\n" };
    let lines: String = lines.lines().map(|line| format!("  {line}\n")).collect();
    format!("{keyword} {name} {{{gap}{lines}}}\n")
}

/// Writes the fields of one message.
pub fn fields(all: &[Field]) -> String {
    let spell = |element| spelling(element, all);
    let lines = all.iter().map(|Field { comment, ty, name, id }| {
        let ty = match ty {
            FieldType::Plain(element) => spell(element),
            FieldType::Optional(element) => format!("optional {}", spell(element)),
            FieldType::Repeated(element) => format!("repeated {}", spell(element)),
            FieldType::Map(key, value) => format!("map<{}, {}>", spell(key), spell(value)),
        };
        format!("{comment}{ty} {name} = {id};\n")
    });
    lines.collect()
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

/// Writes one line of a comment.
pub fn comment(line: impl AsRef<str>) -> String {
    // A line break would end the comment, and protoc refuses other control characters.
    let line = printable(&line.as_ref().replace(char::is_control, " "));
    if line.is_empty() { "//\n".into() } else { format!("// {line}\n") }
}
