//! A game's types as source text.

use super::types::{Declaration, Field, Game, IDLE, Record, Shape, Type, Variant};

#[derive(Clone, Copy, PartialEq)]
pub enum Spelling {
    Schema,
    Rust,
}

fn joined<T>(items: &[T], each: impl Fn(&T) -> String) -> String {
    items.iter().map(each).collect::<Vec<_>>().join(", ")
}

impl Spelling {
    pub fn file(self) -> &'static str {
        match self {
            Self::Schema => "schemas/game.saveschema",
            Self::Rust => "src/lib.rs",
        }
    }

    /// The derive finds its generated file by the root's Rust name, so `seed` goes into that.
    pub fn source(self, game: &Game, version: u32, seed: u64) -> String {
        let each = game.declarations.iter().enumerate().map(|(index, own)| match (self, own) {
            (Self::Schema, Declaration::Struct(record)) if index == 0 => {
                format!("save Game version {version} {}\n", self.record(record))
            }
            (Self::Schema, Declaration::Struct(record)) => {
                format!("struct T{index}{}\n", self.record(record))
            }
            (Self::Schema, Declaration::Enum(all)) => {
                format!("enum T{index} {{ {} }}\n", joined(all, |each| self.variant(each)))
            }
            (Self::Rust, Declaration::Struct(record)) if index == 0 => {
                let own = format!("root, version = {version}, name = \"Game\"");
                rust_struct(&format!("Game{seed}"), &own, record)
                    + &format!("pub type Game = Game{seed};\n")
            }
            (Self::Rust, Declaration::Struct(record)) => {
                let own = if record.shape == Shape::Named { "" } else { "tuple" };
                rust_struct(&format!("T{index}"), own, record)
            }
            (Self::Rust, Declaration::Enum(all)) => {
                let variants = joined(all, |each| self.variant(each));
                format!("#[derive(savewright::Save, Default)]\nenum T{index} {{ {variants} }}\n")
            }
        });
        each.collect()
    }

    fn variant(self, Variant { id, name, record }: &Variant) -> String {
        match (self, name == IDLE) {
            (Self::Schema, true) => format!("{id} {name}"),
            (Self::Schema, false) => format!("{id} {name}{}", self.record(record)),
            (Self::Rust, true) => format!("#[default] #[save(id = {id})] {name}"),
            (Self::Rust, false) => {
                // No `Default` speaks for the fields of a variant.
                let mut record = record.clone();
                record.fields.iter_mut().for_each(|field| field.is_declared = true);
                format!("#[save(id = {id})] {name}{}", self.record(&record))
            }
        }
    }

    fn record(self, record: &Record) -> String {
        let fields = joined(&record.fields, |field| self.field(record.shape, field));
        if record.shape == Shape::Named {
            format!(" {{ {fields} }}")
        } else {
            format!("({fields})")
        }
    }

    fn field(self, shape: Shape, field: &Field) -> String {
        let id = Some(field.id).filter(|_| shape != Shape::Tuple);
        let name = if shape == Shape::Named { format!("{}: ", field.name) } else { String::new() };
        let ty = self.ty(&field.ty);
        match self {
            Self::Schema => {
                let id = id.map(|id| format!("{id} ")).unwrap_or_default();
                let default = field.initial.map(|value| format!(" = {value}")).unwrap_or_default();
                format!("{id}{name}{ty}{default}")
            }
            Self::Rust => {
                let default = field.initial.filter(|_| field.is_declared);
                let own = [
                    id.map(|id| format!("id = {id}")),
                    default.map(|value| format!("default = {value}")),
                ];
                format!(
                    "#[save({})] {name}{ty}",
                    Vec::from_iter(own.into_iter().flatten()).join(", ")
                )
            }
        }
    }

    fn ty(self, ty: &Type) -> String {
        match (ty, self) {
            (Type::Number(bits), _) => format!("u{bits}"),
            (Type::Declared(index), _) => format!("T{index}"),
            (Type::Text, Self::Schema) => "string".into(),
            (Type::Text, Self::Rust) => "String".into(),
            (Type::Option(item), Self::Schema) => format!("{}?", self.ty(item)),
            (Type::Option(item), Self::Rust) => format!("Option<{}>", self.ty(item)),
            (Type::List(item), Self::Schema) => format!("list<{}>", self.ty(item)),
            (Type::List(item), Self::Rust) => format!("Vec<{}>", self.ty(item)),
        }
    }
}

/// With a hand-written `Default`.
fn rust_struct(name: &str, arguments: &str, record: &Record) -> String {
    let value = |field: &Field| {
        field.initial.map_or("Default::default()".into(), |value| value.to_string())
    };
    let (end, default) = match record.shape {
        Shape::Named => (
            "",
            format!(
                " {{ {} }}",
                joined(&record.fields, |each| format!("{}: {}", each.name, value(each)))
            ),
        ),
        _ => (";", format!("({})", joined(&record.fields, value))),
    };
    format!(
        "#[derive(savewright::Save)]\n#[save({arguments})]\npub struct {name}{}{end}\n\
         impl Default for {name} {{ fn default() -> Self {{ Self{default} }} }}\n",
        Spelling::Rust.record(record)
    )
}
