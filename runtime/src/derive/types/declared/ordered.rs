//! indexmap's types. A schema's maps and sets are sorted, so these are lists.

use std::collections::{HashSet, VecDeque};
use std::hash::{BuildHasher, Hash};

use indexmap::{IndexMap, IndexSet};
use savewright_model::{Argument, Type};

use super::{declare, newtype};
use crate::derive::{
    AllowedAttributes, DefaultKind, Depth, Each, Frozen, Stored, Thawed, shape_digest,
};
use crate::payload::codec::{
    self as sw, Audit, Effort, Form, Markers, Registry, Sink, Value, WireType, field,
};
use crate::payload::wire;

fn from_pairs<K: Eq + Hash, V, S: BuildHasher + Default>(
    pairs: Vec<(K, V)>,
) -> Result<IndexMap<K, V, S>, &'static str> {
    let (count, map) = (pairs.len(), IndexMap::from_iter(pairs));
    (map.len() == count).then_some(map).ok_or("two entries of an `IndexMap` have one key")
}

impl<M: Markers, K, V: Value<M::B>, S> Value<M> for IndexMap<K, V, S>
where
    K: Value<M::A> + Eq + Hash,
    S: BuildHasher + Default + 'static,
{
    fn describe(registry: &mut Registry) -> Type {
        let parts = [K::describe(registry), V::describe(registry)];
        let def = newtype(Type::List(Type::Tuple(parts.to_vec()).into()), None);
        declare(registry, "IndexMap", &parts.map(Argument::Type), def)
    }

    fn write_field(&self, id: u32, out: &mut impl Sink, _: Form) {
        let mut seen = HashSet::new();
        if !K::ORDERED && !self.keys().all(|key| seen.insert(key.sort_key(Form::PLAIN))) {
            out.audit().fail("two keys of an `IndexMap` differ in Rust but are stored alike");
        }
        // A mend could make two keys one.
        out.audit().has_converted = true;
        out.audit().allocate::<(K, V)>(self.len());
        for (key, value) in self {
            out.message(wire::tag(id, WireType::Len), value.len_guess(Effort::Glance), |out| {
                field::write(1, key, Form::PLAIN, out);
                field::write(2, value, Form::PLAIN, out);
            });
        }
    }

    list_methods!((K, V), from_pairs);
}

impl<A, B, K, V: Stored<B>, S> Stored<Each<A, B>> for IndexMap<K, V, S>
where
    K: Stored<A> + Eq + Hash,
    S: BuildHasher + Default + 'static,
{
    stored_newtype!("IndexMap" [K::DIGEST, V::DIGEST], VecDeque<(K, V)>, Each<A, B>, from_pairs);
}

/// Equal elements merge, as in any set.
fn from_items<T: Eq + Hash, S: BuildHasher + Default>(
    items: Vec<T>,
) -> Result<IndexSet<T, S>, &'static str> {
    Ok(IndexSet::from_iter(items))
}

impl<M, T: Value<M> + Eq + Hash, S: BuildHasher + Default + 'static> Value<M> for IndexSet<T, S> {
    fn describe(registry: &mut Registry) -> Type {
        let item = T::describe(registry);
        let def = newtype(Type::List(item.clone().into()), None);
        declare(registry, "IndexSet", &[Argument::Type(item)], def)
    }

    list_methods!(from_items);
}

impl<M, T: Stored<M> + Eq + Hash, S: BuildHasher + Default + 'static> Stored<M> for IndexSet<T, S> {
    stored_newtype!("IndexSet"[T::DIGEST], VecDeque<T>, M, from_items);
}
