//! Which types hold which.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Type, TypeDef, Types};

/// Returns the seeds, and each name that leads to one along the edges. It does not recurse, so a
/// chain of any length is safe.
pub fn leading_to<'a>(
    edges: impl IntoIterator<Item = (&'a str, impl IntoIterator<Item = &'a str>)>,
    mut seeds: Vec<&'a str>,
) -> BTreeSet<&'a str> {
    let (mut users, mut found) = (BTreeMap::<_, Vec<_>>::new(), BTreeSet::new());
    for (user, targets) in edges.into_iter().filter(|_| !seeds.is_empty()) {
        targets.into_iter().for_each(|target| users.entry(target).or_default().push(user));
    }
    while let Some(name) = seeds.pop() {
        if found.insert(name) {
            seeds.extend(users.get(name).into_iter().flatten());
        }
    }
    found
}

impl Types {
    /// Returns these types, and all that hold or refer to one of them at any depth.
    pub fn with_holders<'a>(&'a self, names: Vec<&'a str>) -> BTreeSet<&'a str> {
        leading_to(self.iter().map(|(name, def)| (name, def.names())), names)
    }

    /// Names the types whose values are stored inside values of these types. A ref stores its
    /// target's key, and not the target.
    pub fn stored_in<'a>(&'a self, outer: Vec<&'a Type>) -> BTreeSet<&'a str> {
        self.named_in(outer, |_| true)
    }

    /// Does the same as [`Self::stored_in`], except that a ref holds nothing.
    pub fn held_by<'a>(&'a self, outer: Vec<&'a Type>) -> BTreeSet<&'a str> {
        self.named_in(outer, |ty| !matches!(ty, Type::Ref(_)))
    }

    /// Says whether `ty` holds the named type with no collection or ref between. If it is the type
    /// of one of that type's fields, Rust needs a box.
    pub fn holds_inline(&self, ty: &Type, name: &str) -> bool {
        let is_inline =
            |ty: &Type| matches!(ty, Type::Option(_) | Type::Array(..) | Type::Tuple(_));
        self.named_in(vec![ty], is_inline).contains(name)
    }

    /// Follows every name, and every other expression that it `enters`.
    fn named_in<'a>(
        &'a self,
        mut waiting: Vec<&'a Type>,
        enters: fn(&Type) -> bool,
    ) -> BTreeSet<&'a str> {
        let mut held = BTreeSet::new();
        while let Some(ty) = waiting.pop() {
            match ty {
                Type::Named(name) if held.insert(name.as_str()) => {
                    waiting.extend(self.get(name).into_iter().flat_map(TypeDef::held_types));
                }
                _ if !enters(ty) => {}
                Type::Ref(name) => waiting.extend(self.key_of(name).map(|key| &key.ty)),
                _ => waiting.extend(ty.children()),
            }
        }
        held
    }

    /// Names the types that are stored in a set's element or in a map's key.
    pub fn used_as_keys(&self) -> BTreeSet<&str> {
        let parts = self.iter().flat_map(|(_, def)| def.held_types()).flat_map(Type::walk);
        let keys = parts.filter_map(|ty| match ty {
            Type::Set(key) | Type::Map(key, _) => Some(&**key),
            _ => None,
        });
        self.stored_in(keys.collect())
    }
}
