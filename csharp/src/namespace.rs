//! How C# spells the types of today or of one version.

use std::collections::BTreeMap;

use savewright_compiler::checked::Checked;
use savewright_compiler::notes::Note;
use savewright_model::{Enum, Field, Member, Place, Schema, Textual, Type, TypeDef, Types};

use crate::names;
use crate::parts::Parts;

pub const BLANK: &str = "global::Savewright.Internal.Blank";
pub const RULES: &str = "global::Savewright.Internal.Rules";

/// One set of declarations, and where C# has them.
pub struct Namespace<'a> {
    pub types: &'a Types,
    /// What stands before a type's name.
    pub path: String,
    /// The class that holds their codecs.
    pub codecs: String,
    /// The codecs that the file being printed needs.
    pub parts: &'a Parts,
    /// Only today's types have comments.
    notes: Option<&'a BTreeMap<Place, Note>>,
    /// The name of each root among them, with the expression for its history.
    pub roots: Vec<(&'a str, String)>,
}

/// Says whether it is a C# `enum`, and not a class for each variant.
pub fn is_plain(def: &Enum) -> bool {
    def.as_int || def.is_unit_only() && def.other.is_none()
}

/// Says whether it is a map with an optional key. A `Dictionary` takes no null, so the key is in a
/// tuple of one.
pub fn has_boxed_key(ty: &Type) -> bool {
    matches!(ty, Type::Map(key, _) if matches!(**key, Type::Option(_)))
}

impl<'a> Namespace<'a> {
    pub fn today(checked: &'a Checked, namespace: &str, parts: &'a Parts) -> Self {
        let roots = checked.roots.iter().map(|root| &root.timeline);
        let roots = roots.map(|own| (&*own.current().schema.root, parts.root(own.identity())));
        Self {
            types: &checked.types,
            path: format!("global::{namespace}"),
            codecs: "Today".into(),
            parts,
            notes: Some(&checked.notes),
            roots: roots.collect(),
        }
    }

    pub fn frozen(schema: &'a Schema, namespace: &str, identity: &str, parts: &'a Parts) -> Self {
        let version = names::version(schema.version);
        Self {
            types: &schema.types,
            path: format!("global::{}.{version}", names::history(namespace, identity)),
            codecs: format!("{version}_{}", names::word(identity)),
            parts,
            notes: None,
            roots: vec![(&schema.root, parts.root(identity))],
        }
    }

    pub fn is_frozen(&self) -> bool {
        self.notes.is_none()
    }

    pub fn def(&self, name: &str) -> &'a TypeDef {
        self.types.get(name).expect("every name of a checked schema resolves")
    }

    pub fn docs(&self, name: &str, member: Member) -> String {
        let note = self.notes.and_then(|notes| notes.get(&Place::new(name, member)));
        note.map_or(String::new(), |note| names::docs(&note.docs))
    }

    pub fn short(&self, name: &str) -> String {
        names::type_name(name, self.is_frozen())
    }

    pub fn named(&self, name: &str) -> String {
        format!("{}.{}", self.path, self.short(name))
    }

    /// Prints the class of a struct's codec, or of an enum's with data.
    pub fn codec_class(&self, name: &str) -> String {
        format!("global::{}.{}.Of_{}", self.parts.namespace, self.codecs, names::word(name))
    }

    pub fn ty(&self, ty: &Type) -> String {
        const INTEGERS: [&str; 8] =
            ["byte", "ushort", "uint", "ulong", "sbyte", "short", "int", "long"];
        const GENERIC: &str = "global::System.Collections.Generic";
        match ty {
            Type::Bool => "bool".into(),
            Type::Int(int) => INTEGERS[*int as usize].into(),
            Type::F32 => "float".into(),
            Type::F64 => "double".into(),
            Type::String | Type::Textual(Textual::Json) => "string".into(),
            Type::Bytes => "byte[]".into(),
            Type::Uuid => "global::System.Guid".into(),
            Type::Timestamp => "global::Savewright.SaveTimestamp".into(),
            Type::Duration => "global::Savewright.SaveDuration".into(),
            Type::Textual(Textual::Char) => "global::Savewright.SaveChar".into(),
            Type::Textual(_) => "global::System.Numerics.BigInteger".into(),
            Type::Option(item) => format!("{}?", self.ty(item)),
            Type::List(item) => format!("{GENERIC}.List<{}>", self.ty(item)),
            Type::Set(item) => format!("{GENERIC}.HashSet<{}>", self.ty(item)),
            Type::Map(key, item) => {
                format!("{GENERIC}.Dictionary<{}, {}>", self.key(key), self.ty(item))
            }
            Type::Array(item, _) => format!("{}[]", self.ty(item)),
            Type::Tuple(items) => {
                format!("({})", Vec::from_iter(items.iter().map(|item| self.ty(item))).join(", "))
            }
            Type::Ref(name) => {
                format!("global::Savewright.Ref<{}, {}>", self.named(name), self.ty(self.inner(ty)))
            }
            Type::Named(name) => self.named(name),
        }
    }

    /// Prints the type of a map's keys.
    pub fn key(&self, ty: &Type) -> String {
        match ty {
            Type::Option(_) => format!("global::System.ValueTuple<{}>", self.ty(ty)),
            _ => self.ty(ty),
        }
    }

    /// Prints what a `Dictionary` holds for this key.
    pub fn boxed_key(&self, ty: &Type, value: &str) -> String {
        if let Type::Option(_) = ty {
            format!("new {}({value})", self.key(ty))
        } else {
            value.into()
        }
    }

    /// Gives what a newtype or a ref wraps.
    pub fn inner(&self, ty: &Type) -> &'a Type {
        self.types.wrapped(ty).expect("a checked newtype or ref wraps a type").0
    }

    /// Names the member of a newtype or a ref.
    pub fn inner_member(&self, ty: &Type) -> String {
        match ty {
            Type::Named(name) => names::members(&self.short(name), ["value"]).remove(0),
            _ => "Key".into(),
        }
    }

    /// Names the variants of an enum, in order and then its `@other`; or the flags.
    pub fn variants(&self, name: &str) -> Vec<String> {
        match self.def(name) {
            TypeDef::Enum(def) => {
                let all = def.variants.iter().map(|own| &*own.name).chain(def.other.as_deref());
                match is_plain(def) {
                    true => names::unique(all.map(names::pascal), &[]),
                    false => names::members(&self.short(name), all),
                }
            }
            TypeDef::Flags(flags) => {
                names::unique(flags.iter().map(|flag| names::pascal(&flag.name)), &[])
            }
            _ => Vec::new(),
        }
    }

    /// Names the variant with this ID, or with none the `@other` variant.
    fn variant_name(&self, name: &str, id: Option<i32>) -> String {
        let TypeDef::Enum(def) = self.def(name) else { return self.short(name) };
        let index = def.variants.iter().position(|own| Some(own.id) == id);
        self.variants(name).swap_remove(index.unwrap_or(def.variants.len()))
    }

    /// Prints the class or the constant of that variant.
    pub fn variant(&self, name: &str, id: Option<i32>) -> String {
        format!("{}.{}", self.named(name), self.variant_name(name, id))
    }

    /// Pairs the fields of a struct or of a variant with their names in C#, in ID order.
    pub fn fields(&self, name: &str, variant: Option<i32>) -> Vec<(&'a Field, String)> {
        let fields = self.types.fields(name, variant).unwrap_or_default();
        let names = fields.iter().map(|field| &*field.name);
        fields.iter().zip(names::members(&self.variant_name(name, variant), names)).collect()
    }

    /// Names the member at this place.
    pub fn member(&self, place: &Place) -> String {
        let (variant, id) = match place.member {
            Member::VariantField(variant, id) => (Some(variant), id),
            Member::Field(id) => (None, id),
            _ => unreachable!("a `move` names fields"),
        };
        let mut fields = self.fields(&place.type_name, variant).into_iter();
        fields.find(|(field, _)| field.id == id).expect("a checked place exists").1
    }

    /// Names the ID and the data of an enum's `@other` class.
    pub fn unknown_members(&self, name: &str) -> [String; 2] {
        let names = names::members(&self.variant_name(name, None), ["id", "data"]);
        names.try_into().expect("there are two")
    }

    /// Says whether it is a class in C#.
    pub fn is_class(&self, ty: &Type) -> bool {
        match ty {
            Type::Named(name) => match self.def(name) {
                TypeDef::Struct(_) => true,
                TypeDef::Enum(def) => !is_plain(def),
                _ => false,
            },
            _ => ty.is_on_heap() || matches!(ty, Type::Array(..)),
        }
    }

    /// Says whether a copy of a value would share a reference with it.
    pub fn has_references(&self, ty: &Type) -> bool {
        let ty = self.types.resolve(ty);
        self.is_class(ty) || ty.children().any(|child| self.has_references(child))
    }

    /// Says whether .NET would compare such keys by reference.
    pub fn needs_comparer(&self, ty: &Type) -> bool {
        match ty {
            Type::Bytes | Type::List(_) | Type::Set(_) | Type::Map(..) | Type::Array(..) => true,
            Type::Ref(_) => self.needs_comparer(self.inner(ty)),
            _ => ty.children().any(|child| self.needs_comparer(child)),
        }
    }
}
