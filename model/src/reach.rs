//! Which types hold which.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Type, TypeDef, Types};

impl Types {
    /// Returns these types, and all that hold or refer to one of them at any depth.
    pub fn with_holders<'a>(&'a self, mut waiting: Vec<&'a str>) -> BTreeSet<&'a str> {
        if waiting.is_empty() {
            return BTreeSet::new();
        }
        let mut holders = BTreeMap::<_, Vec<_>>::new();
        for (holder, def) in self.iter() {
            def.each_name(&mut |held| holders.entry(held).or_default().push(holder));
        }
        let mut found = BTreeSet::new();
        while let Some(name) = waiting.pop() {
            if found.insert(name) {
                waiting.extend(holders.get(name).into_iter().flatten());
            }
        }
        found
    }

    /// Names the types whose values are stored inside values of these types. A ref stores its
    /// target's key, and not the target.
    pub fn stored_in<'a>(&'a self, mut waiting: Vec<&'a Type>) -> BTreeSet<&'a str> {
        let mut held = BTreeSet::new();
        while let Some(ty) = waiting.pop() {
            match ty {
                Type::Named(name) if held.insert(name.as_str()) => {
                    waiting.extend(self.get(name).into_iter().flat_map(TypeDef::held_types));
                }
                Type::Ref(name) => waiting.extend(self.key_of(name).map(|key| &key.ty)),
                _ => waiting.extend(ty.children()),
            }
        }
        held
    }

    /// Names the types that are stored in a set's element or in a map's key.
    pub fn used_as_keys(&self) -> BTreeSet<&str> {
        let mut keys = Vec::new();
        for ty in self.iter().flat_map(|(_, def)| def.held_types()) {
            ty.walk(&mut |ty| {
                if let Type::Set(key) | Type::Map(key, _) = ty {
                    keys.push(&**key);
                }
            });
        }
        self.stored_in(keys)
    }
}
