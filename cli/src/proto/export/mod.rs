//! The current schema as a .proto file that describes its payloads.

mod field_types;
mod names;
mod text;

use std::collections::BTreeMap;

use field_types::Stored;
use heck::{ToShoutySnakeCase, ToSnakeCase};
use names::{Scope, ascii};
use savewright_compiler::validate::Validated;
use savewright_model::{Enum, Field, Flag, Member, Place, Type, TypeDef};
use text::{Body, Constant, Element, FieldType, File, Item};

/// The text of the .proto file.
pub fn proto_text(schema: &Validated) -> String {
    let mut export = Export::new(schema);
    for (name, def) in schema.types.iter() {
        export.declaration(name, def);
    }
    export.file.items.append(&mut export.helper_items);
    export.file.to_string()
}

struct Export<'a> {
    schema: &'a Validated,
    file: File,
    /// The package, which messages, enums and the values of all enums share.
    scope: Scope,
    type_names: BTreeMap<&'a str, String>,
    helpers: Vec<((Stored<'a>, &'static str), String)>,
    helper_items: Vec<Item>,
}

impl<'a> Export<'a> {
    /// Names the schema's own types before all else, and first those whose names need no change.
    fn new(schema: &'a Validated) -> Self {
        let mut scope = Scope::default();
        let mut names: Vec<_> = schema.types.iter().map(|(name, _)| name).collect();
        names.sort_by_key(|name| ascii(name) != *name);
        let type_names = names.into_iter().map(|name| (name, scope.claim(name))).collect();
        let (file, helpers, helper_items) = Default::default();
        Self { schema, file, scope, type_names, helpers, helper_items }
    }

    fn docs(&self, owner: &str, member: Member) -> Vec<String> {
        let note = self.schema.notes.get(&Place::new(owner, member));
        note.map(|note| note.docs.clone()).unwrap_or_default()
    }

    fn declaration(&mut self, name: &str, def: &'a TypeDef) {
        let mut comment = self.docs(name, Member::Whole);
        let place = self.file.items.len();
        let body = match def {
            TypeDef::Struct(fields) => self.message(name, fields, Member::Field),
            TypeDef::Enum(def) if def.as_int => self.constants(name, def),
            TypeDef::Enum(def) => self.variants(name, def),
            TypeDef::Flags(flags) => {
                comment.extend(self.bits(name, flags));
                Body::None
            }
            TypeDef::Newtype(newtype) => {
                comment.push(format!("`{name}` is stored as `{}`.", newtype.ty));
                comment.extend(newtype.attributes.quantize.map(steps));
                Body::None
            }
        };
        self.file.items.insert(place, Item { comment, name: self.type_names[name].clone(), body });
    }

    fn message(&mut self, owner: &str, fields: &'a [Field], at: impl Fn(u32) -> Member) -> Body {
        let mut scope = Scope::default();
        let fields = fields.iter().map(|field| {
            let stored = Stored::new(&field.ty, &field.attributes);
            let ty = self.field_type(stored, field.default.as_ref());
            let name = match ty {
                FieldType::Map(..) => scope.claim_for_map(&field.name),
                _ => scope.claim(&field.name),
            };
            let mut comment = self.docs(owner, at(field.id));
            comment.extend(self.remarks(field));
            text::Field { comment, ty, name, id: field.id }
        });
        Body::Message(fields.collect())
    }

    /// What a reader in another language cannot tell from the protobuf type.
    fn remarks(&self, field: &Field) -> impl Iterator<Item = String> {
        let mut is_disguised = false;
        field.ty.walk(&mut |ty| {
            is_disguised |= match ty {
                Type::Uuid | Type::Set(_) | Type::Array(..) | Type::Ref(_) => true,
                Type::Named(name) => matches!(
                    self.schema.types.get(name),
                    Some(TypeDef::Flags(_) | TypeDef::Newtype(_))
                ),
                _ => false,
            }
        });
        let ty = is_disguised.then(|| format!("A `{}`.", field.ty));
        let default = field.default.as_ref().map(|_| "If absent, the schema's default.".into());
        ty.into_iter().chain(field.attributes.quantize.map(steps)).chain(default)
    }

    fn variants(&mut self, owner: &str, def: &'a Enum) -> Body {
        let mut scope = Scope::default();
        let mut fields = Vec::new();
        for variant in &def.variants {
            let name = self.scope.claim(&format!("{}{}", self.type_names[owner], variant.name));
            let at = |id| Member::VariantField(variant.id, id);
            let body = self.message(owner, &variant.fields, at);
            self.file.items.push(Item { comment: Vec::new(), name: name.clone(), body });
            fields.push(text::Field {
                comment: self.docs(owner, Member::Variant(variant.id)),
                ty: FieldType::Plain(Element::Declared(name)),
                name: scope.claim(&ascii(&variant.name).to_snake_case()),
                id: variant.id as u32 + 1,
            });
        }
        Body::OneOf(scope.claim("variant"), fields)
    }

    /// Lists the values of an enum. proto3 wants the value 0, and wants it first.
    fn constants(&mut self, owner: &str, def: &Enum) -> Body {
        let prefix = self.type_names[owner].to_shouty_snake_case();
        let variants = def.variants.iter().map(|variant| (variant.id, variant.name.as_str()));
        let filler = def.variant(0).is_none().then_some((0, "UNSPECIFIED"));
        let constants = variants.chain(filler).map(|(number, name)| {
            let name = ascii(name).to_shouty_snake_case();
            let bare = name.strip_prefix(&format!("{prefix}_")).unwrap_or(&name);
            let comment = match def.variant(number) {
                Some(_) => self.docs(owner, Member::Variant(number)),
                None => vec!["Not in the schema.".into()],
            };
            Constant { comment, name: self.scope.claim(&format!("{prefix}_{bare}")), number }
        });
        let mut constants: Vec<_> = constants.collect();
        constants.sort_by_key(|constant| constant.number != 0);
        Body::Enum(constants)
    }

    fn bits(&self, owner: &str, flags: &[Flag]) -> Vec<String> {
        let mut lines = vec![format!("`{owner}` is a uint64 with these bits:")];
        for Flag { id, name } in flags {
            lines.push(format!("  1 << {id}: {name}"));
            let docs = self.docs(owner, Member::Flag(*id));
            lines.extend(docs.iter().map(|line| format!("    {line}")));
        }
        lines
    }
}

fn steps(quantize: savewright_model::Quantize) -> String {
    format!("Quantised: n stands for {:?} + n * {:?}.", quantize.min, quantize.step_size())
}
