//! The maps and sets of std, of hashbrown and of Bevy.

use std::hash::{BuildHasher, Hash};

use savewright_model::{Range, Type};

use crate::derive::{
    AllowedAttributes, DefaultKind, Depth, Each, Frozen, Stored, Thawed, shape_digest,
};
use crate::payload::codec::list::{read_items, write_items};
use crate::payload::codec::map::{map_methods, read_entries, write_entries};
use crate::payload::codec::order::{key_of_entry, sorted, sorts_as_written, write_then_sort};
use crate::payload::codec::set::collection_methods;
use crate::payload::codec::{Audit, Effort, Form, Markers, Registry, Sink, Value, field, guess};
use crate::payload::wire::{self, WireType};

macro_rules! hashed {
    ($($set:path, $map:path;)*) => {$(
        impl<M, T, S> Value<M> for $set
        where
            T: Value<M> + Eq + Hash,
            S: BuildHasher + Default + 'static,
        {
            collection_methods!(Set, in_order: false);
        }

        impl<M, T, S> Stored<M> for $set
        where
            T: Stored<M> + Eq + Hash,
            S: BuildHasher + Default + 'static,
        {
            stored_set!();
        }

        impl<M: Markers, K, V: Value<M::B>, S> Value<M> for $map
        where
            K: Value<M::A> + Eq + Hash,
            S: BuildHasher + Default + 'static,
        {
            map_methods!(
                in_order: false,
                read: |count, entries| entries(count, Self::with_capacity_and_hasher(count, S::default()))
            );
        }

        impl<A, B, K, V: Stored<B>, S> Stored<Each<A, B>> for $map
        where
            K: Stored<A> + Eq + Hash,
            S: BuildHasher + Default + 'static,
        {
            stored_map!();
        }
    )*};
}

hashed! {
    std::collections::HashSet<T, S>, std::collections::HashMap<K, V, S>;
}
#[cfg(feature = "hashbrown")]
hashed! {
    hashbrown_14::HashSet<T, S>, hashbrown_14::HashMap<K, V, S>;
    hashbrown_15::HashSet<T, S>, hashbrown_15::HashMap<K, V, S>;
    hashbrown_16::HashSet<T, S>, hashbrown_16::HashMap<K, V, S>;
    hashbrown_17::HashSet<T, S>, hashbrown_17::HashMap<K, V, S>;
}
#[cfg(feature = "bevy_platform")]
hashed! {
    bevy_platform::collections::HashSet<T, S>, bevy_platform::collections::HashMap<K, V, S>;
}
