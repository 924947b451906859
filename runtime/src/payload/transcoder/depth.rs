//! How deep a schema lets values nest.

use std::collections::BTreeSet;

use super::table::{Kind, NodeId, Table};

/// A schema that goes deeper counts as recursive.
const MAX_LEVELS: usize = 128;

/// An upper bound, since it counts a level for every node. `usize::MAX` if there is none.
pub(crate) fn of(table: &Table) -> usize {
    let mut level = BTreeSet::from([table.root]);
    for depth in 1..=MAX_LEVELS {
        level = level.iter().flat_map(|id| children(&table[*id].kind)).collect();
        if level.is_empty() {
            return depth;
        }
    }
    usize::MAX
}

fn children(kind: &Kind) -> Vec<NodeId> {
    match kind {
        Kind::Option(item) => vec![*item],
        Kind::Sequence(sequence) => vec![sequence.item],
        Kind::Map(map) => vec![map.entry],
        Kind::Message(message) => message.slots.iter().map(|slot| slot.node).collect(),
        Kind::Enum(variants) => variants.all.iter().map(|variant| variant.body).collect(),
        _ => Vec::new(),
    }
}
