//! How deep a schema lets values nest.

use std::collections::BTreeSet;

use super::table::{NodeId, NodeKind, Table};

/// A schema that goes deeper counts as recursive.
const MAX_LEVELS: usize = 128;

/// Returns how deep values may nest, or `usize::MAX` if there is no bound. It counts a level for
/// every node, so it may say too much.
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

fn children(kind: &NodeKind) -> Vec<NodeId> {
    match kind {
        NodeKind::Option(item) => vec![*item],
        NodeKind::Sequence(sequence) => vec![sequence.item],
        NodeKind::Map(map) => vec![map.entry],
        NodeKind::Enum(variants) => variants.all.iter().map(|variant| variant.body).collect(),
        _ => kind.fields().iter().map(|spec| spec.node).collect(),
    }
}
