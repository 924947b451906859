//! Compares two versions of a root. Whether a difference is allowed is decided by `plan`.

mod describe;
pub(crate) mod lines;
pub mod members;
pub(crate) mod reach;
mod readers;
mod retired;

use std::cmp::Ordering;

pub use describe::describe;
use members::Entry;
pub(crate) use readers::AnonymousTypes;
pub use readers::missing_keys;
pub(crate) use retired::{Retired, RetiredId};
use savewright_model::{Member, Place, Schema, Step, Type, TypeDef};

/// A declaration and its name.
pub(crate) type Named<'a> = (&'a str, &'a TypeDef);

/// Two versions of a root, and the step that says which of their types belong together.
#[derive(Clone, Copy)]
pub(crate) struct Versions<'a> {
    pub(crate) old: &'a Schema,
    pub(crate) new: &'a Schema,
    pub(crate) step: &'a Step,
}

/// A type that differs between two versions.
#[derive(Clone, Copy)]
pub(crate) enum Difference<'a> {
    Added(Named<'a>),
    Removed(Named<'a>),
    Changed(Named<'a>, Named<'a>),
}

impl<'a> Versions<'a> {
    /// Lists every type that differs. Declarations that the versions share cost a pointer
    /// comparison.
    pub(crate) fn differences(self) -> Vec<Difference<'a>> {
        let mut old: Vec<_> = self.old.types.iter().collect();
        let has_renames = !self.step.renamed_types.is_empty();
        if has_renames {
            old.sort_by_key(|(name, _)| self.step.new_name(name));
        }
        let (mut old, mut new) = (old.into_iter().peekable(), self.new.types.iter().peekable());
        let mut differences = Vec::new();
        loop {
            let order = match (old.peek(), new.peek()) {
                (Some(old), Some(new)) => self.step.new_name(old.0).cmp(new.0),
                (Some(_), None) => Ordering::Less,
                (None, _) => Ordering::Greater,
            };
            match (old.next_if(|_| order.is_le()), new.next_if(|_| order.is_ge())) {
                (Some(old), Some(new)) => {
                    let is_equal = std::ptr::eq(old.1, new.1) || old.1 == new.1;
                    if !is_equal || (has_renames && self.mentions_renamed(old)) {
                        differences.push(Difference::Changed(old, new));
                    }
                }
                (Some(old), None) => differences.push(Difference::Removed(old)),
                (None, Some(new)) => differences.push(Difference::Added(new)),
                (None, None) => return differences,
            }
        }
    }

    /// Lists the types that both versions have, and that differ.
    pub(crate) fn changed(self) -> impl Iterator<Item = (Named<'a>, Named<'a>)> {
        self.differences().into_iter().filter_map(|difference| match difference {
            Difference::Changed(old, new) => Some((old, new)),
            _ => None,
        })
    }

    fn mentions_renamed(self, (name, def): Named<'_>) -> bool {
        def.names().chain([name]).any(|name| self.step.renamed_types.contains_key(name))
    }

    /// Returns the name that a new type had, or `None` if that name then belonged to another type.
    pub(crate) fn old_name<'n>(self, new_name: &'n str) -> Option<&'n str>
    where
        'a: 'n,
    {
        match self.step.renamed_types.iter().find(|(_, new)| *new == new_name) {
            Some((old, _)) => Some(old),
            None => (!self.step.renamed_types.contains_key(new_name)).then_some(new_name),
        }
    }

    /// Returns what a type of the old version has become.
    pub(crate) fn new_def(self, old_name: &str) -> Option<&'a TypeDef> {
        self.new.types.get(self.step.new_name(old_name))
    }

    /// Returns what a type of the new version was.
    pub(crate) fn old_def(self, new_name: &str) -> Option<&'a TypeDef> {
        self.old.types.get(self.old_name(new_name)?)
    }

    /// Returns the place with the same ID in the new version, whether or not anything is there.
    pub(crate) fn new_place(self, old: &Place) -> Place {
        Place::new(self.step.new_name(&old.type_name), old.member)
    }

    /// Returns the place with the same ID in the old version, whether or not anything is there.
    pub(crate) fn old_place(self, new: &Place) -> Place {
        Place::new(self.old_name(&new.type_name).unwrap_or_default(), new.member)
    }

    /// Writes an old type expression with the new version's names.
    pub(crate) fn renamed(self, old: &Type) -> Type {
        old.renamed(&|name| self.step.new_name(name).to_owned())
    }
}

/// Lists the new members with their places, without the fields of new variants.
pub(crate) fn additions<'a>(old: Named<'a>, new: Named<'a>) -> Vec<(Place, Entry<'a>)> {
    let was_there = |member| members::find(old.1, member).is_some();
    let added = members::all_members(new.1).into_iter().filter(|entry| match entry.member {
        Member::VariantField(variant, _) if !was_there(Member::Variant(variant)) => false,
        member => !was_there(member),
    });
    added.map(|entry| (Place::new(new.0, entry.member), entry)).collect()
}
