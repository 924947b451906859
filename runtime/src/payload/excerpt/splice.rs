//! Replaces records of lists and maps, and puts the lengths around them right.

use std::borrow::Cow;
use std::iter;

use savewright_model::MAX_TYPE_DEPTH;

use crate::payload::transcoder::{Node, NodeKind, RawValue, Style, Table, take_field, variant_id};
use crate::payload::wire::{Record, Records, WireType, put_tag, put_varint};

/// What takes the place of `len` bytes.
pub(super) struct Replacement<'a> {
    pub(super) len: usize,
    pub(super) with: Cow<'a, [u8]>,
}

/// Says whether to replace a record, and as many as it likes of those after it.
type Replace<'a, 'f> = &'f mut dyn FnMut(&Record<'_>) -> Option<Replacement<'a>>;

/// Copies a payload, and offers `replace` each record of the lists and maps that may have gaps. It
/// does not look into messages shorter than `least`.
pub(super) fn splice<'a>(root: RawValue<'a>, least: usize, replace: Replace<'a, '_>) -> Vec<u8> {
    let mut splicer = Splicer { table: root.table, least, replace, pieces: Vec::new(), len: 0 };
    splicer.contents(root.node, root.bytes);
    splicer.pieces.concat()
}

struct Splicer<'a, 'f> {
    table: &'a Table,
    least: usize,
    replace: Replace<'a, 'f>,
    /// They are joined at the end, so that no length makes a long stretch move.
    pieces: Vec<Cow<'a, [u8]>>,
    len: usize,
}

impl<'a> Splicer<'a, '_> {
    fn push(&mut self, piece: impl Into<Cow<'a, [u8]>>) {
        let piece = piece.into();
        self.len += piece.len();
        self.pieces.push(piece);
    }

    fn contents(&mut self, node: &'a Node, mut rest: &'a [u8]) {
        let (mut id, mut field) = (0, None);
        while let Some(Ok(record)) = Records::new(rest).next() {
            if id != record.id {
                (id, field) = (record.id, self.field(node, record.id, rest));
            }
            let replacement = match field {
                Some((_, true)) => (self.replace)(&record),
                _ => None,
            };
            rest = &rest[replacement.as_ref().map_or(record.raw.len(), |it| it.len)..];
            match (replacement, field) {
                (Some(replacement), _) => self.push(replacement.with),
                (None, Some((item, _))) if record.value.len() >= self.least => {
                    self.record(item, &record)
                }
                _ => self.push(record.raw),
            }
        }
        self.push(rest);
    }

    fn record(&mut self, node: &'a Node, record: &Record<'a>) {
        let is_message = matches!(node.kind, NodeKind::Message(_) | NodeKind::Enum(_));
        if !is_message || node.refers_to.is_some() || record.wire != WireType::Len {
            return self.push(record.raw);
        }
        let (place, start, mut head) = (self.pieces.len(), self.len, Vec::new());
        self.push(&[][..]);
        self.contents(node, record.value);
        put_tag(&mut head, record.id, WireType::Len);
        put_varint(&mut head, (self.len - start) as u64);
        self.len += head.len();
        self.pieces[place] = head.into();
    }

    /// Returns the node of each record of the field with which `rest` starts, and whether the field
    /// itself may have gaps. `None` if it must stay whole.
    fn field(&self, holder: &'a Node, id: u32, mut rest: &[u8]) -> Option<(&'a Node, bool)> {
        let table = self.table;
        let node = match &holder.kind {
            NodeKind::Enum(variants) => &table[variants.get(variant_id(id))?.body],
            // Keys, refs and the elements of a set are compared by their bytes.
            NodeKind::Message(message) if message.style != Style::Entry || id != 1 => {
                &table[message.field(id).filter(|spec| spec.key_of.is_none())?.node]
            }
            _ => return None,
        };
        let (item, max_len, may_have_gaps) = match &node.kind {
            _ if node.refers_to.is_some() || self.has_range(node) => return None,
            NodeKind::Sequence(sequence) if sequence.is_set => return None,
            NodeKind::Sequence(list) if matches!(table[list.item].kind, NodeKind::Number(_)) => {
                return None;
            }
            NodeKind::Sequence(list) => (&table[list.item], list.max_len, list.len.is_none()),
            NodeKind::Map(map) => (&table[map.entry], map.max_len, true),
            NodeKind::Option(item) => (&table[*item], u64::MAX, false),
            _ => (node, u64::MAX, false),
        };
        // The mend that cuts a list keeps all of it as the original.
        let is_too_long =
            max_len < u64::MAX && Records::new(take_field(&mut rest, id)).count() as u64 > max_len;
        (!is_too_long).then_some((item, may_have_gaps))
    }

    /// Says whether a `@range` bounds the numbers in a collection. The audit checks that one before
    /// the collection is written, so its marks do not tell where.
    fn has_range(&self, node: &'a Node) -> bool {
        let inner = |node: &&Node| match &node.kind {
            NodeKind::Option(item) => Some(&self.table[*item]),
            NodeKind::Sequence(sequence) => Some(&self.table[sequence.item]),
            NodeKind::Map(map) => Some(&self.table[map.value]),
            kind => Some(&self.table[kind.wrapped()?.node]),
        };
        // Each level may have a wrapper, and a newtype may hold itself.
        let leaf = iter::successors(Some(node), inner).take(2 * MAX_TYPE_DEPTH + 2).last();
        matches!(leaf, Some(Node { kind: NodeKind::Number(number), .. }) if number.range.is_some())
    }
}
