//! Protobuf's messages and enums as declarations that read the same bytes.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use protox::prost_reflect::{DescriptorPool, EnumDescriptor, MessageDescriptor, Syntax};
use savewright_compiler::notes::Note;
use savewright_model::{Enum, Field, Member, Place, Type, TypeDef, Types, Variant};

use super::fields::{Declared, name_apart};
use super::losses::{Loss, Losses};
use super::origin::{Origin, Origins};

/// The types that some messages reach, and what could not be kept.
#[derive(Default)]
pub struct Translation {
    pub types: Types,
    pub notes: BTreeMap<Place, Note>,
    /// The full protobuf name behind each name.
    pub full_names: BTreeMap<String, String>,
    pub reserved: Vec<Reserved>,
    pub losses: Losses,
    pub errors: Vec<String>,
}

/// The IDs of one type's `reserved` statements.
pub struct Reserved {
    pub place: String,
    pub type_name: String,
    pub ids: Vec<RangeInclusive<i64>>,
}

pub(super) struct Translator<'a> {
    pub origins: Origins<'a>,
    pub done: Translation,
    waiting: Vec<(String, MessageDescriptor)>,
    collided: BTreeSet<String>,
}

pub fn translate(pool: &DescriptorPool, roots: &[MessageDescriptor]) -> Translation {
    let (done, waiting, collided) = Default::default();
    let mut translator = Translator { origins: Origins::of(pool), done, waiting, collided };
    for root in roots {
        translator.message(root);
    }
    while let Some((name, message)) = translator.waiting.pop() {
        translator.fields(&name, &message);
    }
    translator.box_recursion();
    translator.done
}

/// `game.Player.Stats` is `PlayerStats`.
pub fn flat_name(full_name: &str, package: &str) -> String {
    full_name.strip_prefix(package).unwrap_or(full_name).replace('.', "")
}

impl Translator<'_> {
    pub fn warn(&mut self, origin: &Origin, loss: Loss) {
        self.done.losses.add(loss, origin.place.clone());
    }

    pub fn refuse(&mut self, origin: &Origin, text: impl AsRef<str>) {
        self.done.errors.push(format!("{} {}", origin.place, text.as_ref()));
    }

    pub fn note(&mut self, owner: &str, member: Member, docs: Vec<String>) {
        self.done.notes.entry(Place::new(owner, member)).or_default().docs.extend(docs);
    }

    /// Says whether the type is new, and so has yet to be translated.
    pub fn claim(&mut self, name: &str, full_name: &str, origin: &Origin) -> bool {
        if let Some(owner) = self.done.full_names.get(name) {
            if owner != full_name && self.collided.insert(full_name.into()) {
                let text =
                    format!("and `{owner}` would both be named `{name}`; rename one of them");
                self.refuse(origin, text);
            }
            return false;
        }
        if Type::builtin(name).is_some() {
            self.refuse(origin, format!("has the name of the built-in type `{name}`; rename it"));
        }
        self.done.full_names.insert(name.into(), full_name.into());
        self.note(name, Member::Whole, origin.docs.clone());
        true
    }

    pub fn message(&mut self, message: &MessageDescriptor) -> Type {
        let name = flat_name(message.full_name(), message.package_name());
        if self.claim(&name, message.full_name(), &self.origin_of(message)) {
            self.waiting.push((name.clone(), message.clone()));
        }
        Type::Named(name)
    }

    fn origin_of(&self, message: &MessageDescriptor) -> Origin {
        self.origins.get(&message.parent_file(), message.path(), message.full_name())
    }

    fn fields(&mut self, name: &str, message: &MessageDescriptor) {
        let own = message.fields().map(|field| Declared::field(&field, &self.origins));
        let added = message.extensions().map(|field| Declared::extension(&field, &self.origins));
        let mut declared: Vec<_> = own.chain(added).collect();
        declared.sort_by_key(Declared::id);
        name_apart(&mut declared);
        let mut fields: Vec<_> = declared.iter().map(|each| self.field(name, each)).collect();
        self.oneofs(name, message, &mut fields);
        self.done.types.insert(name, TypeDef::Struct(fields));

        let origin = self.origin_of(message);
        let options = message.descriptor_proto().options.as_ref();
        if options.is_some_and(|options| options.message_set_wire_format()) {
            self.refuse(
                &origin,
                "is a message set, which is stored as groups; no schema describes those",
            );
        }
        if message.extension_ranges().next().is_some() {
            self.warn(&origin, Loss::Extensible);
        }
        let ids = message.reserved_ranges().map(|ids| ids.start.into()..=i64::from(ids.end) - 1);
        self.reserve(origin, name, ids.collect());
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

    fn reserve(&mut self, origin: Origin, name: &str, ids: Vec<RangeInclusive<i64>>) {
        self.done.reserved.push(Reserved { place: origin.place, type_name: name.into(), ids });
    }

    pub fn enumeration(&mut self, source: &EnumDescriptor) -> Type {
        let (name, file) =
            (flat_name(source.full_name(), source.package_name()), source.parent_file());
        let origin = self.origins.get(&file, source.path(), source.full_name());
        if !self.claim(&name, source.full_name(), &origin) {
            return Type::Named(name);
        }
        let mut variants = BTreeMap::<i32, Variant>::new();
        let mut values: Vec<_> = source.values().collect();
        values.sort_by(|a, b| a.path().cmp(b.path()));
        for value in values {
            let (id, origin) =
                (value.number(), self.origins.get(&file, value.path(), value.full_name()));
            if let Entry::Vacant(free) = variants.entry(id) {
                free.insert(Variant { id, name: value.name().into(), fields: Vec::new() });
                self.note(&name, Member::Variant(id), origin.docs);
            } else {
                self.warn(&origin, Loss::Alias);
            }
        }
        let mut other = String::from("Other");
        while variants.values().any(|variant| variant.name == other) {
            other.push_str("Value");
        }
        let other = (file.syntax() == Syntax::Proto3).then_some(other);
        let def = Enum { variants: variants.into_values().collect(), other, as_int: true };
        self.done.types.insert(&name, TypeDef::Enum(def));
        let ids = source.reserved_ranges().map(|ids| (*ids.start()).into()..=(*ids.end()).into());
        self.reserve(origin, &name, ids.collect());
        Type::Named(name)
    }

    /// A struct that holds itself with no list or map between needs a box in Rust.
    fn box_recursion(&mut self) {
        let types = &self.done.types;
        let inline = |name: &str| {
            let fields = types.get(name).into_iter().flat_map(TypeDef::fields);
            fields.filter_map(|field| match (&field.ty, field.ty.leaf()) {
                (Type::Option(_), Type::Named(held)) => Some((field.id, held.as_str())),
                _ => None,
            })
        };
        for (owner, _) in types.iter() {
            for (id, held) in inline(owner) {
                let (mut seen, mut waiting) = (BTreeSet::new(), vec![held]);
                while let Some(next) = waiting.pop() {
                    if seen.insert(next) {
                        waiting.extend(inline(next).map(|(_, held)| held));
                    }
                }
                let note = self.done.notes.entry(Place::new(owner, Member::Field(id)));
                note.or_default().boxed = seen.contains(owner);
            }
        }
    }
}
