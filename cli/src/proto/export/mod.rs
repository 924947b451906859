//! The current schema as a .proto file that describes its payloads.

mod field_types;
mod names;
mod text;

use std::collections::{BTreeMap, BTreeSet};

use field_types::Encoded;
use heck::{ToShoutySnakeCase, ToSnakeCase};
use names::{Scope, ascii};
use savewright_compiler::validate::Validated;
use savewright_model::{Enum, Field, Flag, Member, Place, Type, TypeDef};
use text::{Element, FieldType, block, comment};

/// Returns the text of the .proto file.
pub fn proto_text(schema: &Validated) -> String {
    // The schema's own types are named before all else, and first those whose names need no change.
    let mut scope = Scope::default();
    let mut names: Vec<_> = schema.types.iter().map(|(name, _)| name).collect();
    names.sort_by_key(|name| ascii(name) != *name);
    let type_names = names.into_iter().map(|name| (name, scope.claim(name))).collect();
    let (imports, helpers, helper_text) = Default::default();
    let mut export = Export { schema, imports, scope, type_names, helpers, helper_text };
    let own: String =
        schema.types.iter().map(|(name, def)| export.declaration(name, def)).collect();
    text::header(&export.imports) + &own + &export.helper_text
}

struct Export<'a> {
    schema: &'a Validated,
    imports: BTreeSet<&'static str>,
    /// The package, which messages, enums and the values of all enums share.
    scope: Scope,
    type_names: BTreeMap<&'a str, String>,
    helpers: Vec<((Encoded<'a>, &'static str), String)>,
    helper_text: String,
}

impl<'a> Export<'a> {
    fn docs(&self, owner: &str, member: Member) -> impl Iterator<Item = &'a String> + use<'a> {
        self.schema.notes.get(&Place::new(owner, member)).into_iter().flat_map(|note| &note.docs)
    }

    fn doc_comment(&self, owner: &str, member: Member) -> String {
        self.docs(owner, member).map(comment).collect()
    }

    /// Writes a declaration. Protobuf has no flags and no newtypes, so those get only a comment.
    fn declaration(&mut self, name: &str, def: &'a TypeDef) -> String {
        let own = self.type_names[name].clone();
        let body = match def {
            TypeDef::Struct(fields) => block("message", &own, &self.fields(name, fields, None)),
            TypeDef::Enum(def) if def.as_int => block("enum", &own, &self.constants(name, def)),
            TypeDef::Enum(def) => self.variants(name, def),
            TypeDef::Flags(flags) => self.bits(name, flags),
            TypeDef::Newtype(newtype) => {
                let stored = format!("`{name}` is stored as `{}`.", newtype.ty);
                [stored]
                    .into_iter()
                    .chain(newtype.attributes.quantize.map(steps))
                    .map(comment)
                    .collect()
            }
        };
        format!("\n{}{body}", self.doc_comment(name, Member::Whole))
    }

    fn fields(&mut self, owner: &str, fields: &'a [Field], variant: Option<i32>) -> String {
        let mut scope = Scope::default();
        let fields = fields.iter().map(|field| {
            let stored = Encoded::new(&field.ty, &field.attributes);
            let ty = self.field_type(stored, field.default.as_ref());
            let name = match ty {
                FieldType::Map(..) => scope.claim_for_map(&field.name),
                _ => scope.claim(&field.name),
            };
            let mut comment = self.doc_comment(owner, Member::field(variant, field.id));
            comment.extend(self.remarks(field).map(text::comment));
            text::Field { comment, ty, name, id: field.id }
        });
        text::fields(&Vec::from_iter(fields))
    }

    /// Returns what a reader in another language cannot tell from the protobuf type.
    fn remarks(&self, field: &Field) -> impl Iterator<Item = String> {
        let is_disguised = field.ty.walk().any(|ty| match ty {
            Type::Named(name) => {
                matches!(self.schema.types.get(name), Some(TypeDef::Flags(_) | TypeDef::Newtype(_)))
            }
            Type::Textual(_) => true,
            _ => matches!(ty, Type::Uuid | Type::Set(_) | Type::Array(..) | Type::Ref(_)),
        });
        let ty = is_disguised.then(|| format!("A `{}`.", field.ty));
        let default =
            field.default.as_ref().filter(|_| !self.schema.types.is_collection(&field.ty));
        let default = default.map(|_| "If absent, the schema's default.".into());
        ty.into_iter().chain(field.attributes.quantize.map(steps)).chain(default)
    }

    /// Writes a message with a `oneof`, and then a message for each variant.
    fn variants(&mut self, owner: &str, def: &'a Enum) -> String {
        let (mut scope, mut fields, mut messages) = (Scope::default(), Vec::new(), String::new());
        for variant in &def.variants {
            let name = self.scope.claim(&format!("{}{}", self.type_names[owner], variant.name));
            let lines = self.fields(owner, &variant.fields, Some(variant.id));
            messages += &format!("\n{}", block("message", &name, &lines));
            fields.push(text::Field {
                comment: self.doc_comment(owner, Member::Variant(variant.id)),
                ty: FieldType::Plain(Element::Declared(name)),
                name: scope.claim(&ascii(&variant.name).to_snake_case()),
                id: variant.id as u32 + 1,
            });
        }
        let oneof = block("oneof", &scope.claim("variant"), &text::fields(&fields));
        block("message", &self.type_names[owner], &oneof) + &messages
    }

    /// Lists the values of an enum. proto3 wants the value 0, and wants it first.
    fn constants(&mut self, owner: &str, def: &Enum) -> String {
        let prefix = self.type_names[owner].to_shouty_snake_case();
        let variants = def.variants.iter().map(|variant| (variant.id, variant.name.as_str()));
        let filler = def.variant(0).is_none().then_some((0, "UNSPECIFIED"));
        let constants = variants.chain(filler).map(|(number, name)| {
            let name = ascii(name).to_shouty_snake_case();
            let bare = name.strip_prefix(&format!("{prefix}_")).unwrap_or(&name);
            let comment = match def.variant(number) {
                Some(_) => self.doc_comment(owner, Member::Variant(number)),
                None => comment("Not in the schema."),
            };
            let name = self.scope.claim(&format!("{prefix}_{bare}"));
            (number, format!("{comment}{name} = {number};\n"))
        });
        let mut constants: Vec<_> = constants.collect();
        constants.sort_by_key(|(number, _)| *number != 0);
        constants.into_iter().map(|(_, lines)| lines).collect()
    }

    fn bits(&self, owner: &str, flags: &[Flag]) -> String {
        let mut lines = vec![format!("`{owner}` is a uint64 with these bits:")];
        for Flag { id, name } in flags {
            lines.push(format!("  1 << {id}: {name}"));
            lines.extend(self.docs(owner, Member::Flag(*id)).map(|line| format!("    {line}")));
        }
        lines.iter().map(comment).collect()
    }
}

fn steps(quantize: savewright_model::Quantize) -> String {
    format!("Quantised: n stands for {:?} + n * {:?}.", quantize.min, quantize.step_size())
}
