//! Whether an old payload uses an ID that only a later version gave a meaning. No writer of ours
//! does that, but the later version's reader would not notice.

use super::appended;
use crate::payload::cache::Cache;
use crate::payload::transcoder::{
    Meaning, NodeId, NodeKind, Number, Table, Transcoder, mask, variant_id,
};
use crate::payload::wire::take_plain_record;

/// A deeper payload is left to the transcoder, since the search may have a small stack.
const MAX_DEPTH: usize = 128;

/// Where a later version adds to an older one.
pub(crate) struct Additions<'a> {
    /// The older version.
    table: &'a Table,
    grown: Vec<bool>,
    /// For a message that has only gained a few fields after its last one, their tags.
    appended: Vec<Option<Vec<u64>>>,
}

/// Says for each node of `own` whether `later` adds to it, or to one inside it. It calls `pair` with
/// each node and its twin.
fn grown(own: &Table, later: &Table, mut pair: impl FnMut(NodeId, NodeId)) -> Vec<bool> {
    let mut holders = vec![Vec::new(); own.nodes.len()];
    let (mut waiting, mut found) = (vec![(own.root, later.root)], Vec::new());
    while let Some((id, twin)) = waiting.pop() {
        pair(id, twin);
        let has_grown = compare(&own[id].kind, &later[twin].kind, |child, twin| {
            if holders[child].is_empty() && child != own.root {
                waiting.push((child, twin));
            }
            holders[child].push(id);
        });
        found.extend(has_grown.then_some(id));
    }
    let mut grown = vec![false; own.nodes.len()];
    while let Some(id) = found.pop() {
        grown[id] = true;
        found.append(&mut holders[id]);
    }
    grown
}

/// Says whether `later` has more members. It calls `pair` with each child and its twin.
fn compare(own: &NodeKind, later: &NodeKind, mut pair: impl FnMut(NodeId, NodeId)) -> bool {
    match (own, later) {
        (NodeKind::Option(own), NodeKind::Option(later)) => pair(*own, *later),
        (NodeKind::Sequence(own), NodeKind::Sequence(later)) => pair(own.item, later.item),
        (NodeKind::Map(own), NodeKind::Map(later)) => pair(own.entry, later.entry),
        (NodeKind::Message(own), NodeKind::Message(later)) => {
            let twins = own.fields.iter().filter_map(|spec| Some((spec, later.field(spec.id)?)));
            twins.for_each(|(own, later)| pair(own.node, later.node));
            return own.fields.len() < later.fields.len();
        }
        (NodeKind::Enum(own), NodeKind::Enum(later)) => {
            let twins = own.all.iter().filter_map(|own| Some((own, later.get(own.id)?)));
            twins.for_each(|(own, later)| pair(own.body, later.body));
            return own.all.len() < later.all.len();
        }
        (NodeKind::Number(own), NodeKind::Number(later)) => return members(own) < members(later),
        _ => {}
    }
    false
}

fn members(number: &Number) -> usize {
    match &number.meaning {
        Meaning::Flags { flags, .. } => flags.len(),
        Meaning::Enum(variants) => variants.all.len(),
        _ => 0,
    }
}

impl Additions<'static> {
    /// Returns what `later` adds to `own`, which is worked out once.
    pub(super) fn of(own: &'static Transcoder, later: &'static Transcoder) -> &'static Self {
        static BY_ADDRESSES: Cache<[usize; 2], Additions<'static>> = Cache::new();
        let key = [own, later].map(|transcoder| std::ptr::from_ref(transcoder).addr());
        BY_ADDRESSES.get(key, &|| Self::between(&own.table, &later.table))
    }
}

impl<'a> Additions<'a> {
    /// Compares two versions. `later` only adds to `own`, and adds no variant to an enum with
    /// `@other`.
    pub(crate) fn between(own: &'a Table, later: &Table) -> Self {
        let mut twins = Vec::new();
        let grown = grown(own, later, |id, twin| twins.push((id, twin)));
        let mut appended = vec![None; own.nodes.len()];
        for (id, twin) in twins {
            let fields = own[id].kind.fields();
            if fields.iter().all(|spec| !grown[spec.node]) {
                appended[id] = appended::tags(fields, later[twin].kind.fields(), later);
            }
        }
        Self { table: own, grown, appended }
    }

    /// Says whether the payload may use an ID that was added later. The answer counts only if
    /// the later version's reader takes the payload.
    pub(crate) fn may_be_used_by(&self, payload: &[u8]) -> bool {
        self.grown[self.table.root] && self.in_value(self.table.root, payload, 0)
    }

    /// Says whether one record's value uses an ID that was added later.
    fn in_value(&self, node: NodeId, bytes: &[u8], depth: usize) -> bool {
        match &self.table[node].kind {
            NodeKind::Option(item) => self.in_value(*item, bytes, depth),
            NodeKind::Sequence(sequence) => self.in_value(sequence.item, bytes, depth),
            NodeKind::Map(map) => self.in_value(map.entry, bytes, depth),
            NodeKind::Message(message) => {
                if let Some(tags) = &self.appended[node]
                    && !tags.iter().any(|&tag| appended::may_end_with(bytes, tag))
                {
                    return false;
                }
                // A reader takes the fields in ID order, which is that of the fields.
                let mut specs = &message.fields[..];
                self.in_records(bytes, depth, false, |id| {
                    specs = &specs[specs.iter().position(|spec| spec.id == id)?..];
                    Some(specs[0].node)
                })
            }
            NodeKind::Enum(variants) => {
                let is_open = variants.other.is_some();
                self.in_records(bytes, depth, is_open, |id| {
                    Some(variants.get(variant_id(id))?.body)
                })
            }
            NodeKind::Number(number) => {
                let mut packed = bytes;
                std::iter::from_fn(|| number.take(&mut packed)).any(|raw| !is_member(number, raw))
            }
            _ => false,
        }
    }

    #[inline]
    fn in_records(
        &self,
        mut bytes: &[u8],
        depth: usize,
        is_open: bool,
        mut node_of: impl FnMut(u32) -> Option<NodeId>,
    ) -> bool {
        while !bytes.is_empty() {
            let Some((id, value)) = take_plain_record(&mut bytes) else { return true };
            let node = match node_of(id) {
                Some(node) => node,
                None if is_open => continue,
                None => return true,
            };
            if self.grown[node] && (depth == MAX_DEPTH || self.in_value(node, value, depth + 1)) {
                return true;
            }
        }
        false
    }
}

fn is_member(number: &Number, raw: u64) -> bool {
    match &number.meaning {
        Meaning::Flags { flags, .. } => raw & !mask(flags) == 0,
        Meaning::Enum(variants) => variants.get(raw as i32).is_some(),
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use super::Additions;
    use crate::payload::transcoder::tests::Codec;

    #[test]
    fn an_unknown_variant_is_no_addition_if_the_enum_keeps_such() {
        for (other, is_open) in [("Other @other", true), ("", false)] {
            let [own, later] = ["", "2 y: u8"].map(|added| {
                Codec::new(&format!(
                    "struct R {{ 1 e: E }} enum E {{ 0 A {{ 1 x: u8 {added} }} {other} }}"
                ))
            });
            let additions = Additions::between(&own.0.table, &later.0.table);
            let [with_x, with_y, unknown] = [(0x0a, 0x08), (0x0a, 0x10), (0x32, 0x10)]
                .map(|(variant, field)| additions.may_be_used_by(&[0x0a, 4, variant, 2, field, 1]));
            assert_eq!((with_x, with_y, unknown), (false, true, !is_open));
        }
    }
}
