//! Translates protobuf's messages into structs whose fields have the same encoding.

use std::collections::{BTreeMap, BTreeSet};

use heck::{ToSnakeCase, ToUpperCamelCase};
use prost_types::FieldDescriptorProto;
use prost_types::field_descriptor_proto::{Label, Type as ProtoType};
use protox::prost_reflect::{
    DescriptorPool, ExtensionDescriptor, FieldDescriptor, Kind, MessageDescriptor,
};
use savewright_compiler::diagnostic::printable;
use savewright_model::{
    Attributes, Field, Int, Member, Newtype, Place, Timeline, Type, TypeDef, Wire,
};

use super::losses::Loss;
use super::origin::{Origin, Origins};
use super::translator::{Translator, flat_name};

/// Translates every type that the roots reach.
pub fn translate<'a>(
    pool: &'a DescriptorPool,
    roots: &[MessageDescriptor],
    past: &'a [Timeline],
) -> Translator<'a> {
    let mut translator = Translator { origins: Origins::of(pool), past, ..Translator::default() };
    for root in roots {
        translator.message(root);
    }
    while let Some((name, message)) = translator.waiting.pop() {
        translator.fields(&name, &message);
    }
    translator.box_recursion();
    translator
}

/// A message's own field, or an extension of it.
struct Declared {
    origin: Origin,
    proto: FieldDescriptorProto,
    kind: Kind,
    has_presence: bool,
    /// For an extension, the message or else the package that declares it.
    scope: Option<String>,
}

impl Declared {
    fn field(field: &FieldDescriptor, origins: &Origins<'_>) -> Self {
        Self {
            origin: origins.get(&field.parent_file(), field.path(), field.full_name()),
            proto: field.field_descriptor_proto().clone(),
            kind: field.kind(),
            has_presence: field.supports_presence(),
            scope: None,
        }
    }

    fn extension(field: &ExtensionDescriptor, origins: &Origins<'_>) -> Self {
        let scope = match field.parent_message() {
            Some(message) => flat_name(message.full_name(), message.package_name()),
            None => field.package_name().into(),
        };
        Self {
            origin: origins.get(&field.parent_file(), field.path(), field.full_name()),
            proto: field.field_descriptor_proto().clone(),
            kind: field.kind(),
            has_presence: true,
            scope: Some(scope),
        }
    }

    fn id(&self) -> u32 {
        self.proto.number() as u32
    }
}

/// An extension that shares its name takes its scope's too: `Dice.ext` is `dice_ext`. Where even
/// that name is taken, its ID follows.
fn rename_clashing(fields: &mut [Declared]) {
    let mut uses = BTreeMap::<String, usize>::new();
    for field in &*fields {
        *uses.entry(field.proto.name().into()).or_default() += 1;
    }
    let mut given = BTreeSet::new();
    for field in fields.iter_mut().filter(|field| uses[field.proto.name()] > 1) {
        let mut name = match field.scope.as_deref() {
            None => continue,
            Some("") => field.proto.name().to_owned(),
            Some(scope) => format!("{}_{}", scope.to_snake_case(), field.proto.name()),
        };
        while uses.contains_key(&name) || !given.insert(name.clone()) {
            name = format!("{name}_{}", field.id());
        }
        field.proto.name = Some(name);
    }
}

impl Translator<'_> {
    fn fields(&mut self, name: &str, message: &MessageDescriptor) {
        let own = message.fields().map(|field| Declared::field(&field, &self.origins));
        let added = message.extensions().map(|field| Declared::extension(&field, &self.origins));
        let mut declared: Vec<_> = own.chain(added).collect();
        declared.sort_by_key(Declared::id);
        rename_clashing(&mut declared);
        let mut fields: Vec<_> = declared.iter().map(|each| self.field(name, each)).collect();
        self.oneofs(name, message, &mut fields);
        self.types.insert(name, TypeDef::Struct(fields));

        let origin = self.origin_of(message);
        let options = message.descriptor_proto().options.as_ref();
        if options.is_some_and(|options| options.message_set_wire_format()) {
            let why = "is a message set, which is stored as groups; no schema describes those";
            self.refuse(&origin, why);
        }
        if message.extension_ranges().next().is_some() {
            self.warn(&origin.place, Loss::Extensible);
        }
        let ids = message.reserved_ranges().map(|ids| ids.start.into()..=i64::from(ids.end) - 1);
        self.reserve(&origin, name, ids);
    }

    /// A oneof's comment goes to its first member.
    fn oneofs(&mut self, name: &str, message: &MessageDescriptor, fields: &mut [Field]) {
        for oneof in message.oneofs().filter(|oneof| oneof.fields().len() > 1) {
            let mut docs =
                self.origins.get(&oneof.parent_file(), oneof.path(), oneof.full_name()).docs;
            let ids: BTreeSet<_> = oneof.fields().map(|member| member.number()).collect();
            for field in fields.iter_mut().filter(|field| ids.contains(&field.id)) {
                field.attributes.oneof = Some(oneof.name().into());
                self.note(name, Member::Field(field.id), std::mem::take(&mut docs));
            }
        }
    }

    fn field(&mut self, owner: &str, declared: &Declared) -> Field {
        let Declared { origin, proto, kind, has_presence, .. } = declared;
        let (ty, wire) = match kind {
            Kind::Message(entry) if entry.is_map_entry() => self.map(entry, origin),
            _ => match self.element(kind, origin) {
                (ty, wire) if proto.label() == Label::Repeated => (Type::List(ty.into()), wire),
                (ty, wire) if *has_presence => (Type::Option(ty.into()), wire),
                plain => plain,
            },
        };
        let mut field = Field::new(declared.id(), proto.name(), ty);
        field.attributes.wire = wire;
        let mut docs = origin.docs.clone();
        docs.extend(self.losses(declared));
        self.note(owner, Member::Field(field.id), docs);
        field
    }

    /// Reports what the field cannot keep, and gives the lines that say so in its comment.
    fn losses(&mut self, Declared { origin, proto, .. }: &Declared) -> Vec<String> {
        let mut docs = Vec::new();
        if proto.r#type() == ProtoType::Group {
            self.refuse(origin, "is a group, which no schema can describe; remove it from the .proto, and loads will skip its data");
        }
        if proto.label() == Label::Required {
            self.warn(&origin.place, Loss::Required);
            docs.push("Protobuf's readers require it.".into());
        }
        if let Some(default) = &proto.default_value {
            let default = printable(default).replace('\n', "\\n");
            self.warn(&origin.place, Loss::Default);
            docs.push(format!("In protobuf, none reads as `{default}`."));
        }
        if proto.options.as_ref().is_some_and(|options| options.deprecated()) {
            docs.push("Deprecated.".into());
        }
        docs
    }

    /// `@wire` covers a map's keys and values alike, so where they differ the values get a newtype.
    fn map(&mut self, entry: &MessageDescriptor, origin: &Origin) -> (Type, Wire) {
        let (key, key_wire) = self.element(&entry.map_entry_key_field().kind(), origin);
        let kind = entry.map_entry_value_field().kind();
        let (mut value, value_wire) = self.element(&kind, origin);
        let is_stored_as = |ty: &Type, own: Wire, wire: Wire| match ty {
            Type::Int(int) => {
                own == wire || (own, wire, int.is_signed()) == (Wire::Plain, Wire::Int, false)
            }
            _ => true,
        };
        let shared = [key_wire, value_wire].into_iter().find(|wire| {
            is_stored_as(&key, key_wire, *wire) && is_stored_as(&value, value_wire, *wire)
        });
        if shared.is_none() {
            let keyword = format!("{kind:?}");
            let name = keyword.to_upper_camel_case();
            let docs = vec![format!("Protobuf's `{keyword}`.")];
            if self.claim(&name, &keyword, &Origin { docs, ..origin.clone() }) {
                let attributes = Attributes { wire: value_wire, ..Attributes::default() };
                self.types.insert(&name, TypeDef::Newtype(Newtype { ty: value, attributes }));
            }
            value = Type::Named(name);
        }
        (Type::Map(key.into(), value.into()), shared.unwrap_or(key_wire))
    }

    fn element(&mut self, kind: &Kind, origin: &Origin) -> (Type, Wire) {
        let wire = match kind {
            Kind::Int32 | Kind::Int64 => Wire::Int,
            Kind::Fixed32 | Kind::Fixed64 | Kind::Sfixed32 | Kind::Sfixed64 => Wire::Fixed,
            _ => Wire::Plain,
        };
        let ty = match kind {
            Kind::Bool => Type::Bool,
            Kind::Float => Type::F32,
            Kind::Double => Type::F64,
            Kind::String => Type::String,
            Kind::Bytes => Type::Bytes,
            Kind::Int32 | Kind::Sint32 | Kind::Sfixed32 => Type::Int(Int::I32),
            Kind::Int64 | Kind::Sint64 | Kind::Sfixed64 => Type::Int(Int::I64),
            Kind::Uint32 | Kind::Fixed32 => Type::Int(Int::U32),
            Kind::Uint64 | Kind::Fixed64 => Type::Int(Int::U64),
            Kind::Enum(source) => self.enumeration(source),
            Kind::Message(message) => match message.full_name() {
                "google.protobuf.Timestamp" => Type::Timestamp,
                "google.protobuf.Duration" => {
                    self.warn(&origin.place, Loss::Duration);
                    Type::Duration
                }
                _ => self.message(message),
            },
        };
        (ty, wire)
    }

    /// A struct that holds itself with no list or map between needs a box in Rust.
    fn box_recursion(&mut self) {
        for (owner, def) in self.types.iter() {
            for field in def.fields().filter(|field| self.types.holds_inline(&field.ty, owner)) {
                let note = self.notes.entry(Place::new(owner, Member::Field(field.id)));
                note.or_default().boxed = true;
            }
        }
    }
}
