//! Which versions share a Rust type.
//!
//! A version brings a new Rust type only for a declaration that changed or holds one that did, so
//! generated code grows with the changes. The newest of them are today's types themselves, unless
//! a Rust-only attribute would let a step see a difference.

use std::collections::{BTreeMap, BTreeSet};

use savewright_model::{Member, Schema, Types, Version};

use super::Options;
use super::traits::{self, KEY, Traits};
use crate::checked::{Checked, Root};
use crate::notes::Derive;

/// The Rust types of one root.
pub struct VersionTypes<'a> {
    /// The root.
    pub root: &'a Root,
    /// The types that each version brings.
    brought: BTreeMap<Version, BTreeSet<&'a str>>,
    /// For each type that today's version has, the version that brought it.
    live: BTreeMap<&'a str, Version>,
    /// The types that some version uses as a key, with the version that brought them.
    keys: BTreeSet<(&'a str, Version)>,
}

impl<'a> VersionTypes<'a> {
    /// Works out what each of its versions brings.
    pub fn of(root: &'a Root) -> Self {
        let timeline = &root.timeline;
        let (brought, live, keys) = Default::default();
        let mut versions = Self { root, brought, live, keys };
        for schema in timeline.releases().iter().map(|release| &release.schema) {
            let types = &schema.types;
            let mut changed: Vec<_> = match timeline.before(schema.version) {
                Some(parent) => {
                    types.changed_since(&parent.schema.types).map(|(name, _)| name).collect()
                }
                None => types.iter().map(|(name, _)| name).collect(),
            };
            // `savewright::migrate` tells a version by the type of its root.
            changed.push(&schema.root);
            versions.brought.insert(schema.version, types.with_holders(changed));
            let keys = versions.origins(schema.version, types.used_as_keys());
            versions.keys.extend(keys);
        }
        let Schema { version, types, .. } = &timeline.current().schema;
        versions.live = versions.origins(*version, types.iter().map(|(name, _)| name).collect());
        versions
    }

    /// Finds the version that brought each of these types of a version.
    fn origins(&self, of: Version, mut names: BTreeSet<&'a str>) -> BTreeMap<&'a str, Version> {
        let mut origins = BTreeMap::new();
        for version in self.root.timeline.line(of).map(|release| release.schema.version) {
            let brought = self.brought[&version].iter().filter(|name| names.remove(**name));
            origins.extend(brought.map(|name| (*name, version)));
            if names.is_empty() {
                break;
            }
        }
        origins
    }

    /// Names the types that are new or have changed in a version, and those that hold one.
    pub fn brought_by(&self, version: Version) -> &BTreeSet<&'a str> {
        &self.brought[&version]
    }

    /// Names the types that either version has got since their lines parted.
    pub fn brought_between(&self, from: Version, to: Version) -> BTreeSet<&'a str> {
        let [old, new] = [from, to].map(|end| {
            BTreeSet::from_iter(self.root.timeline.line(end).map(|own| own.schema.version))
        });
        old.symmetric_difference(&new).flat_map(|version| &self.brought[version]).copied().collect()
    }

    /// Says whether the type that `version` brought is still unchanged.
    pub fn is_live(&self, name: &str, version: Version) -> bool {
        self.live.get(name) == Some(&version)
    }

    pub(super) fn traits(&self, types: &Types, name: &str, version: Version) -> Traits {
        let mut traits = traits::unasked(types, name);
        if self.keys.contains(&(name, version)) {
            traits.extend(KEY);
        }
        traits
    }
}

/// The types that the game uses.
pub(super) struct Today<'a> {
    pub checked: &'a Checked,
    traits: BTreeMap<&'a str, Traits>,
    /// Those that have a frozen twin.
    pub with_rust_attributes: BTreeSet<&'a str>,
}

impl<'a> Today<'a> {
    pub fn of(checked: &'a Checked, roots: &[VersionTypes<'a>], options: &Options) -> Self {
        let types = &checked.types;
        let mut keys = types.used_as_keys();
        for versions in roots {
            let live = versions.keys.iter().filter(|(name, since)| versions.is_live(name, *since));
            keys.extend(live.map(|(name, _)| name));
        }
        let notes = || {
            checked.notes.iter().map(|(place, note)| (place.type_name.as_str(), place.member, note))
        };
        let whole = notes().filter(|(_, member, _)| *member == Member::Whole);
        let asked = traits::asked(types, whole.map(|(name, _, note)| (name, &note.derives[..])));

        let mut marked: Vec<_> =
            notes().filter(|(.., note)| note.boxed).map(|each| each.0).collect();
        let mut all = BTreeMap::new();
        for (name, _) in types.iter() {
            let mut traits = traits::unasked(types, name);
            traits.extend(KEY.iter().filter(|_| keys.contains(name)));
            traits
                .extend([Derive::Serialize, Derive::Deserialize].iter().filter(|_| options.serde));
            if let Some(asked) = asked.get(name).filter(|asked| !asked.is_subset(&traits)) {
                traits.extend(asked);
                marked.push(name);
            }
            all.insert(name, traits);
        }
        Self { checked, traits: all, with_rust_attributes: types.with_holders(marked) }
    }

    pub fn traits(&self, name: &str) -> &Traits {
        &self.traits[name]
    }
}
