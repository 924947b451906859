//! Names protobuf's types, translates its enums, and gathers the result.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use protox::prost_reflect::{EnumDescriptor, MessageDescriptor, Syntax};
use savewright_compiler::notes::Note;
use savewright_model::{Enum, Member, Place, Type, TypeDef, Types, Variant};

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
    /// The messages that have a name, and whose fields have yet to be translated.
    pub waiting: Vec<(String, MessageDescriptor)>,
    pub collided: BTreeSet<String>,
}

/// Makes a name with no package or dots: `game.Player.Stats` is `PlayerStats`.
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

    /// Gives a type its name, and says whether the type is new and so has yet to be translated.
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

    pub fn origin_of(&self, message: &MessageDescriptor) -> Origin {
        self.origins.get(&message.parent_file(), message.path(), message.full_name())
    }

    pub fn reserve(&mut self, origin: Origin, name: &str, ids: Vec<RangeInclusive<i64>>) {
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
}
