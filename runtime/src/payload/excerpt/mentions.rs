//! What an excerpt has to do with its gaps: keys, refs, and the order of a map's entries.

use std::collections::HashSet;

use crate::payload::codec::{SortKey, digest};
use crate::payload::transcoder::{NameId, NodeKind, Rank, RawValue, gap_len};
use crate::payload::wire::Records;

#[derive(Default)]
pub(super) struct Mentions {
    keys: HashSet<(NameId, Vec<u8>)>,
    refs: HashSet<(NameId, Vec<u8>)>,
    digests: HashSet<u64>,
    /// The keys of the maps that have gaps.
    map_keys: Vec<Vec<u8>>,
}

/// Returns the digest that the audit has of this key or ref.
pub(super) fn digest_of(key: RawValue<'_>) -> u64 {
    digest(&match key.rank() {
        Rank::Number(number) => SortKey::Number(number),
        Rank::Bytes(bytes) => SortKey::Bytes(bytes.into()),
    })
}

impl Mentions {
    /// Gathers them. `None` if a ref is a collection, whose bytes depend on the field that holds it.
    pub(super) fn of(root: RawValue<'_>) -> Option<Self> {
        let mut mentions = Self::default();
        mentions.add(root).map(|()| mentions)
    }

    /// Says whether each of the audit's digests is among them. If not, [`digest_of`] does not know
    /// that type of key.
    pub(super) fn has_all(&self, digests: &[u64]) -> bool {
        digests.iter().all(|digest| self.digests.contains(digest))
    }

    /// Says whether all in the gaps that was sound beside `earlier` is sound beside these.
    pub(super) fn may_replace(&self, earlier: &Self) -> bool {
        self.keys == earlier.keys
            && self.refs.is_subset(&earlier.refs)
            && self.map_keys == earlier.map_keys
    }

    fn add(&mut self, value: RawValue<'_>) -> Option<()> {
        if let Some(target) = value.node.refers_to {
            self.refs.insert((target, value.bytes.into()));
            self.digests.insert(digest_of(value));
            return (!value.node.kind.is_repeated()).then_some(());
        }
        let records = || Records::new(value.bytes).flatten();
        let members = |node| {
            let own = records().filter(|record| gap_len(record).is_none());
            own.map(move |record| value.child(node, record.value))
        };
        match &value.node.kind {
            NodeKind::Option(_) if value.bytes.is_empty() => Some(()),
            NodeKind::Option(item) => self.add(value.content(*item)),
            NodeKind::Sequence(list) => match &value.table[list.item].kind {
                NodeKind::Number(_) if value.table[list.item].refers_to.is_none() => Some(()),
                NodeKind::Number(_) => value.items(list.item).try_for_each(|item| self.add(item)),
                _ => members(list.item).try_for_each(|item| self.add(item)),
            },
            NodeKind::Map(map) => {
                if records().any(|record| gap_len(&record).is_some()) {
                    let keys = members(map.entry).filter_map(|entry| entry.field(1));
                    self.map_keys.extend(keys.map(|key| key.bytes.into()));
                }
                members(map.entry).try_for_each(|entry| self.add(entry))
            }
            NodeKind::Enum(_) => value.known_variant().map_or(Some(()), |(_, body)| self.add(body)),
            kind => kind.fields().iter().zip(value.fields()).try_for_each(|(spec, field)| {
                if let Some(owner) = spec.key_of {
                    self.keys.insert((owner, field.value.bytes.into()));
                    self.digests.insert(digest_of(field.value));
                }
                self.add(field.value)
            }),
        }
    }
}
