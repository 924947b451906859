//! Names protobuf's types, translates its enums, and gathers the result.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use protox::prost_reflect::{EnumDescriptor, MessageDescriptor, Syntax};
use savewright_compiler::notes::Note;
use savewright_model::{Enum, Member, Place, Timeline, Type, TypeDef, Types, Variant};

use super::losses::Loss;
use super::origin::{Origin, Origins};

/// Gathers the types that some messages reach, and what could not be kept.
#[derive(Default)]
pub struct Translator<'a> {
    pub origins: Origins<'a>,
    /// What the project has released.
    pub past: &'a [Timeline],
    pub types: Types,
    pub notes: BTreeMap<Place, Note>,
    /// The full protobuf name behind each name.
    pub full_names: BTreeMap<String, String>,
    /// The places of each kind of loss.
    pub losses: BTreeMap<Loss, Vec<String>>,
    pub errors: Vec<String>,
    /// The messages that have a name, and whose fields have yet to be translated.
    pub waiting: Vec<(String, MessageDescriptor)>,
    pub collided: BTreeSet<String>,
}

/// Makes a name with no package or dots: `game.Player.Stats` is `PlayerStats`.
pub fn flat_name(full_name: &str, package: &str) -> String {
    full_name.strip_prefix(package).unwrap_or(full_name).replace('.', "")
}

impl Translator<'_> {
    pub fn warn(&mut self, place: &str, loss: Loss) {
        self.losses.entry(loss).or_default().push(place.into());
    }

    pub fn refuse(&mut self, origin: &Origin, text: impl AsRef<str>) {
        self.errors.push(format!("{} {}", origin.place, text.as_ref()));
    }

    pub fn note(&mut self, owner: &str, member: Member, docs: Vec<String>) {
        self.notes.entry(Place::new(owner, member)).or_default().docs.extend(docs);
    }

    /// Gives a type its name, and says whether the type is new and so has yet to be translated.
    pub fn claim(&mut self, name: &str, full_name: &str, origin: &Origin) -> bool {
        if let Some(owner) = self.full_names.get(name) {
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
        self.full_names.insert(name.into(), full_name.into());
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

    /// Warns of the reserved IDs that the history has not seen, and so cannot keep from being used.
    pub fn reserve(
        &mut self,
        origin: &Origin,
        name: &str,
        ids: impl Iterator<Item = RangeInclusive<i64>>,
    ) {
        let mut seen = BTreeSet::new();
        let releases = self.past.iter().flat_map(Timeline::releases);
        for def in releases.filter_map(|release| release.schema.types.get(name)) {
            match def {
                TypeDef::Enum(def) => seen.extend(def.variants.iter().map(|v| i64::from(v.id))),
                _ => seen.extend(def.fields().map(|field| i64::from(field.id))),
            }
        }
        let unseen = ids.filter(|ids| !ids.clone().all(|id| seen.contains(&id)));
        let spelled = Vec::from_iter(unseen.map(|ids| match ids.into_inner() {
            (first, last) if first == last => first.to_string(),
            (first, last) => format!("{first} to {last}"),
        }));
        if !spelled.is_empty() {
            self.warn(&format!("{} reserves {}", origin.place, spelled.join(", ")), Loss::Reserved);
        }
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
                self.warn(&origin.place, Loss::Alias);
            }
        }
        let mut other = String::from("Other");
        while variants.values().any(|variant| variant.name == other) {
            other.push_str("Value");
        }
        let other = (file.syntax() == Syntax::Proto3).then_some(other);
        let def = Enum { variants: variants.into_values().collect(), other, as_int: true };
        self.types.insert(&name, TypeDef::Enum(def));
        let ids = source.reserved_ranges().map(|ids| (*ids.start()).into()..=(*ids.end()).into());
        self.reserve(&origin, &name, ids);
        Type::Named(name)
    }
}
