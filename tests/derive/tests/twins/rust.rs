//! Writes the derive twin of any schema text, valid or not.

use std::collections::BTreeSet;

use savewright_compiler::ast::{
    Attribute, Body, Declaration, Items, MemberDecl, Name, Number, TypeExpr, TypeKind, Value,
    ValueKind,
};
use savewright_compiler::diagnostic::{Source, Sources};
use savewright_compiler::front;

pub fn twin(schema: &str) -> String {
    let (mut sources, mut errors) = (Sources::default(), Vec::new());
    let file = sources.add(Source::new("twin", schema));
    let items = front::parse(&sources, sources.whole(file), &mut errors);
    if !errors.is_empty() {
        assert!(schema.matches('{').count() > schema.matches('}').count(), "no twin for {schema}");
        return twin(&format!("{schema}}}")).trim_end().trim_end_matches('}').to_owned();
    }
    let floating = holders_of_floats(&items);
    let each = |each: &Declaration| {
        let blocks = items.migrations.iter().filter(|block| {
            each.version.is_some()
                && block.root.as_ref().is_none_or(|root| root.value == each.name.value)
        });
        let blocks = blocks
            .map(|block| format!("#[migration({})]\n", &sources[block.span]["migration".len()..]));
        declaration(each, floating.contains(each.name.value.as_str()), &blocks.collect::<String>())
    };
    items.declarations.iter().map(each).collect()
}

fn declaration(each: &Declaration, has_floats: bool, blocks: &str) -> String {
    let name = type_name(&each.name.value);
    let mut own = vec![format!("name = \"{}\"", each.name)];
    own.extend(each.version.iter().map(|version| format!("root, version = {version}")));
    own.extend(attributes(&each.attributes));
    let item = match &each.body {
        Body::Struct(all) if is_tuple(all) => {
            own.push("tuple".into());
            format!("struct {name}{};", fields(all, has_floats))
        }
        Body::Struct(all) => format!("struct {name} {}", fields(all, has_floats)),
        Body::Newtype(ty) => format!("struct {name}({});", rust_type(ty, true)),
        Body::Enum(all) => {
            format!("enum {name} {{\n{}}}", all.iter().map(variant).collect::<String>())
        }
        Body::Flags(all) => {
            own.push("flags".into());
            let flag = |flag: &MemberDecl| member(&flag.id, &flag.name, Vec::new()) + ": bool,\n";
            format!("struct {name} {{\n{}}}", all.iter().map(flag).collect::<String>())
        }
    };
    let traits = if has_floats { "" } else { ", PartialEq, Eq, PartialOrd, Ord, Hash" };
    format!(
        "#[derive(::savewright::Save{traits})]\n#[save({})]\n{blocks}pub {item}\n",
        own.join(", ")
    )
}

fn variant(each: &MemberDecl) -> String {
    let data = match each.id {
        Some(_) => fields(&each.fields, false),
        None => "(::savewright::Unknown)".into(),
    };
    format!("{}{data},\n", member(&each.id, &each.name, attributes(&each.attributes)))
}

fn is_tuple(fields: &[MemberDecl]) -> bool {
    fields.first().is_some_and(|field| field.name.value == "1")
}

/// In reverse where they have names, since order must not matter.
fn fields(all: &[MemberDecl], may_hash: bool) -> String {
    let field = |each: &MemberDecl| {
        let mut own = attributes(&each.attributes);
        own.extend(each.default.iter().map(|default| format!("default = {}", value(default))));
        let mut ty = rust_type(&each.ty, true);
        if ty.contains(U8_LIST) && !ty.contains(BYTES) {
            ty = ty.replace(U8_LIST, BYTES);
            own.push("list".into());
        }
        if let Some(rest) = ty.strip_prefix("::std::collections::BTree").filter(|_| may_hash) {
            ty = format!("::std::collections::Hash{rest}");
        }
        match is_tuple(all) {
            true => {
                own.extend(
                    each.id.iter().filter(|_| !each.is_positional).map(|id| format!("id = {id}")),
                );
                format!("#[save({})] {ty},", own.join(", "))
            }
            false => format!("{}: {ty},\n", member(&each.id, &each.name, own)),
        }
    };
    match is_tuple(all) {
        true => format!("({})", all.iter().map(field).collect::<String>()),
        false => format!("{{\n{}}}", all.iter().rev().map(field).collect::<String>()),
    }
}

/// Rust names come from positions in the text, so that two equal names stay legal Rust.
fn member(id: &Option<Number>, name: &Name, mut own: Vec<String>) -> String {
    own.extend(id.iter().map(|id| format!("id = {id}")));
    own.push(format!("name = \"{name}\""));
    format!("#[save({})] m{}", own.join(", "), name.span.start)
}

fn attributes(all: &[Attribute]) -> Vec<String> {
    let with_meaning = all.iter().filter(|each| !["box", "derive"].contains(&&*each.name.value));
    let each = |each: &Attribute| match &each.arguments[..] {
        [] => each.name.to_string(),
        [only] => format!("{} = {}", each.name, value(only)),
        several => format!("{}({})", each.name, list(several)),
    };
    with_meaning.map(each).collect()
}

fn list(values: &[Value]) -> String {
    values.iter().map(value).collect::<Vec<_>>().join(", ")
}

fn value(written: &Value) -> String {
    match &written.value {
        ValueKind::Number(text) => text.clone(),
        ValueKind::Word(word) if ["true", "false", "self", "Self"].contains(&&**word) => {
            word.clone()
        }
        ValueKind::Word(word) => format!("r#{word}"),
        ValueKind::Text(bytes) => format!("b\"{}\"", bytes.escape_ascii()),
        ValueKind::List(items) => format!("[{}]", list(items)),
        ValueKind::Map(entries) => {
            let entries =
                entries.iter().map(|(key, item)| format!("{}: {}", value(key), value(item)));
            format!("{{{}}}", Vec::from_iter(entries).join(", "))
        }
        ValueKind::Range { start, end, inclusive } => {
            let [start, end] =
                [start, end].map(|end| end.as_deref().map(value).unwrap_or_default());
            format!("{start}..{}{end}", if *inclusive { "=" } else { "" })
        }
    }
}

/// `Option` and `Vec` keep their names, since the derive must not trip over them.
fn type_name(name: &str) -> String {
    let is_legal = name.starts_with(char::is_uppercase) && name != "Self";
    if is_legal { name.into() } else { format!("Type_{name}") }
}

const BYTES: &str = "::std::vec::Vec<u8>";
const U8_LIST: &str = "::std::collections::VecDeque<u8>";

/// A declared type gets a box wherever it lies inline, in case it is recursive.
fn rust_type(ty: &TypeExpr, is_inline: bool) -> String {
    let all = |items: &[TypeExpr], is_inline| {
        items.iter().map(|item| rust_type(item, is_inline)).collect::<Vec<_>>().join(", ")
    };
    match &ty.value {
        TypeKind::Named(name) => match name.as_str() {
            "string" => "::std::string::String".into(),
            "bytes" => BYTES.into(),
            "uuid" => "::savewright::Uuid".into(),
            "timestamp" => "::savewright::Timestamp".into(),
            "duration" => "::std::time::Duration".into(),
            "vec2" | "vec3" | "vec4" => format!("[f32; {}]", &name[3..]),
            "quat" => "[f32; 4]".into(),
            "bool" | "u8" | "u16" | "u32" | "u64" | "i8" | "i16" | "i32" | "i64" | "f32"
            | "f64" => name.clone(),
            _ if is_inline => format!("::std::boxed::Box<{}>", type_name(name)),
            _ => type_name(name),
        },
        TypeKind::Generic(name, items) => match (name.value.as_str(), all(items, false)) {
            ("list", item) if item == "u8" => U8_LIST.into(),
            ("list", item) => format!("::std::vec::Vec<{item}>"),
            ("set", item) => format!("::std::collections::BTreeSet<{item}>"),
            ("map", items) => format!("::std::collections::BTreeMap<{items}>"),
            (_, target) => format!("::savewright::Ref<{target}>"),
        },
        TypeKind::Option(item) => format!("::std::option::Option<{}>", rust_type(item, is_inline)),
        TypeKind::Array(item, len) => format!("[{}; {len}]", rust_type(item, is_inline)),
        TypeKind::Tuple(items) => format!("({})", all(items, is_inline)),
    }
}

fn holders_of_floats(items: &Items) -> BTreeSet<&str> {
    fn holds(ty: &TypeExpr, names: &BTreeSet<&str>) -> bool {
        match &ty.value {
            TypeKind::Named(name) => names.contains(name.as_str()),
            TypeKind::Generic(name, _) if name.value == "ref" => false,
            TypeKind::Option(item) | TypeKind::Array(item, _) => holds(item, names),
            TypeKind::Generic(_, items) | TypeKind::Tuple(items) => {
                items.iter().any(|item| holds(item, names))
            }
        }
    }
    let mut names = BTreeSet::from(["f32", "f64", "vec2", "vec3", "vec4", "quat"]);
    for each in items.declarations.iter().cycle().take(items.declarations.len().pow(2)) {
        let any = |fields: &[MemberDecl]| fields.iter().any(|field| holds(&field.ty, &names));
        let has_floats = match &each.body {
            Body::Struct(fields) => any(fields),
            Body::Enum(variants) | Body::Flags(variants) => {
                variants.iter().any(|each| any(&each.fields))
            }
            Body::Newtype(ty) => holds(ty, &names),
        };
        names.extend(has_floats.then_some(each.name.value.as_str()));
    }
    names
}
