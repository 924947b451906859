//! Which records can be recognised after a game has changed the save. A place is no identity, since
//! a game may swap any two values of one type.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Schema, Type, TypeDef, Types};

/// Why the values of a type cannot be told apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anonymous {
    /// A save can hold several, and they have no `@key`.
    Repeated,
    /// They can be part of a map's key or of a `@key`, which a new field would change.
    InKey,
}

/// How a type is held, from the most certain to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Held {
    Once,
    AsEntry,
    Repeated,
    InKey,
}

impl Schema {
    /// The types to which an older build could not put a newer build's fields back. Each of the
    /// others has a `@key`, occurs only as the entry of a `@split` map, or occurs once in a save.
    pub fn anonymous_types(&self) -> BTreeMap<&str, Anonymous> {
        let types = &self.types;
        let mut held = BTreeMap::from([(self.root.as_str(), Held::Once)]);
        let mut waiting = Vec::new();
        for field in self.sections() {
            match types.resolve(&field.ty) {
                Type::Map(key, entry) if field.attributes.split => {
                    waiting.extend([(&**key, Held::InKey), (&**entry, Held::AsEntry)]);
                }
                _ if field.attributes.key => waiting.push((&field.ty, Held::InKey)),
                _ => waiting.push((&field.ty, Held::Once)),
            }
        }
        let mut opened = BTreeSet::new();
        while let Some((ty, how)) = waiting.pop() {
            let Type::Named(name) = ty else {
                waiting.extend(parts(ty, how));
                continue;
            };
            let total = match (held.get(name.as_str()), how) {
                (None, _) | (Some(Held::AsEntry), Held::AsEntry) => how,
                (Some(earlier), _) => how.max(*earlier).max(Held::Repeated),
            };
            held.insert(name, total);
            if opened.insert((name, total)) {
                waiting.extend(members(types, name, total));
            }
        }
        let anonymous = held.into_iter().filter_map(|(name, how)| match how {
            Held::InKey => Some((name, Anonymous::InKey)),
            Held::Repeated if types.key_of(name).is_none() => Some((name, Anonymous::Repeated)),
            _ => None,
        });
        anonymous.collect()
    }
}

/// How the parts of a type expression are held.
fn parts(ty: &Type, how: Held) -> impl Iterator<Item = (&Type, Held)> {
    ty.children().enumerate().map(move |(position, part)| match ty {
        Type::Option(_) => (part, how),
        Type::Tuple(_) => (part, inside(how)),
        Type::Map(..) if position == 0 => (part, Held::InKey),
        _ => (part, how.max(Held::Repeated)),
    })
}

/// How the members of a declaration are held.
fn members<'a>(types: &'a Types, name: &str, how: Held) -> Vec<(&'a Type, Held)> {
    match types.get(name) {
        Some(TypeDef::Newtype(newtype)) => vec![(&newtype.ty, how)],
        def => (def.into_iter().flat_map(TypeDef::fields))
            .map(|field| (&field.ty, if field.attributes.key { Held::InKey } else { inside(how) }))
            .collect(),
    }
}

/// An entry has an identity, but what it holds can move to another.
fn inside(how: Held) -> Held {
    if how == Held::AsEntry { Held::Repeated } else { how }
}
