//! Which records can be recognised after a game has changed the save. A place is no identity, since
//! a game may swap any two values of one type.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Schema, Type, TypeDef};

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
    /// Finds the types to which an older build could not put a newer build's fields back. Each of the
    /// others has a `@key`, occurs only as the entry of a `@split` map, or occurs once in a save.
    pub fn anonymous_types(&self) -> BTreeMap<&str, Anonymous> {
        let types = &self.types;
        let mut held = BTreeMap::from([(self.root.as_str(), Held::Once)]);
        let mut waiting = Vec::new();
        for section in types.get(&self.root).into_iter().flat_map(holdings) {
            match types.resolve(section.ty) {
                Type::Map(key, entry) if section.is_split => {
                    waiting.extend([(&**key, Held::InKey), (&**entry, Held::AsEntry)]);
                }
                _ => waiting.push(section.held(Held::Once)),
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
                waiting.extend(
                    types
                        .get(name)
                        .into_iter()
                        .flat_map(holdings)
                        .map(|holding| holding.held(total)),
                );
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

/// Says how the parts of a type expression are held.
fn parts(ty: &Type, how: Held) -> impl Iterator<Item = (&Type, Held)> {
    ty.children().enumerate().map(move |(position, part)| match ty {
        Type::Option(_) => (part, how),
        Type::Tuple(_) => (part, inside(how)),
        Type::Map(..) if position == 0 => (part, Held::InKey),
        _ => (part, how.max(Held::Repeated)),
    })
}

impl TypeDef {
    /// Says whether `other` could take its place with no effect on [`Schema::anonymous_types`].
    pub fn holds_like(&self, other: &Self) -> bool {
        holdings(self).eq(holdings(other))
    }
}

/// A field, or the inside of a newtype. Identities depend on nothing else in a declaration.
#[derive(PartialEq)]
struct Holding<'a> {
    ty: &'a Type,
    is_wrapped: bool,
    is_key: bool,
    is_split: bool,
}

/// Lists the holdings that are a key or that lead to another declaration.
fn holdings(def: &TypeDef) -> impl Iterator<Item = Holding<'_>> {
    let is_wrapped = matches!(def, TypeDef::Newtype(_));
    let marks = def.fields().map(|field| (field.attributes.key, field.attributes.split));
    let all = def.held_types().zip(marks.chain([(false, false)]));
    all.filter_map(move |(ty, (is_key, is_split))| {
        let matters = is_key || ty.names().next().is_some();
        matters.then_some(Holding { ty, is_wrapped, is_key, is_split })
    })
}

impl<'a> Holding<'a> {
    /// Says how its type is held, given how its declaration is.
    fn held(self, how: Held) -> (&'a Type, Held) {
        match self {
            Self { ty, is_key: true, .. } => (ty, Held::InKey),
            Self { ty, is_wrapped: true, .. } => (ty, how),
            Self { ty, .. } => (ty, inside(how)),
        }
    }
}

/// An entry has an identity, but what it holds can move to another.
fn inside(how: Held) -> Held {
    if how == Held::AsEntry { Held::Repeated } else { how }
}
