//! Encodes each declared default once, so that an absent field is read like a present one.

use savewright_model::Literal;

use super::number::Number;
use super::table::{NodeId, NodeKind, Sequence, Table, record_id};
use crate::payload::wire::{
    WireType, begin_delimited, end_len, put_delimited, put_tag, put_varint,
};

/// A bound on all of a schema's defaults together, which only a forged descriptor reaches.
const MAX_BYTES: usize = 32 << 20;

pub(crate) fn fill_in(table: &mut Table, literals: &[(NodeId, usize, &Literal)]) {
    for id in 0..table.nodes.len() {
        let is_zero =
            |node: NodeId| !matches!(&table[node].kind, NodeKind::Number(n) if n.default != 0);
        let zeros: Vec<_> = table[id].kind.fields().iter().map(|spec| is_zero(spec.node)).collect();
        if let NodeKind::Message(message) = &mut table.nodes[id].kind {
            message.fields.iter_mut().zip(zeros).for_each(|(spec, zero)| spec.omits_zero = zero);
        }
    }
    let mut total = 0;
    for &(id, index, literal) in literals {
        if total > MAX_BYTES {
            table.nodes[id].kind = NodeKind::Unusable;
        }
        let NodeKind::Message(message) = &table[id].kind else { continue };
        let (spec, mut records) = (&message.fields[index], Vec::new());
        let is_zero = put(table, spec.node, spec.id, literal, &mut records);
        total += records.len();
        let is_collection = matches!(
            table[spec.node].kind,
            NodeKind::Map(_) | NodeKind::Sequence(Sequence { len: None, .. })
        );
        table.has_initials |= is_collection;
        if let NodeKind::Message(message) = &mut table.nodes[id].kind {
            let spec = &mut message.fields[index];
            *if is_collection { &mut spec.initial } else { &mut spec.default } = records;
            spec.omits_zero = is_zero;
        }
    }
}

/// Appends the literal's records, and says whether it is stored as zero or empty.
fn put(table: &Table, node: NodeId, id: u32, literal: &Literal, out: &mut Vec<u8>) -> bool {
    let kind = &table[node].kind;
    match (kind, literal) {
        (NodeKind::Number(number), _) => {
            number.put_field(out, id, raw(number, literal));
            return raw(number, literal) == 0;
        }
        // Only a `fill` gives an option a value.
        (NodeKind::Option(item), _) => {
            put(table, *item, id, literal, out);
            return false;
        }
        (NodeKind::Sequence(sequence), Literal::Array(items))
            if !matches!(table[sequence.item].kind, NodeKind::Number(_)) =>
        {
            items.iter().for_each(|item| _ = put(table, sequence.item, id, item, out));
            return false;
        }
        (NodeKind::Map(map), Literal::Map(entries)) => {
            for (key, value) in entries {
                let len = begin_delimited(out, id);
                put(table, map.key, 1, key, out);
                put(table, map.value, 2, value, out);
                end_len(out, len);
            }
            return false;
        }
        _ => {}
    }
    let len = begin_delimited(out, id);
    match (kind, literal) {
        (NodeKind::Sequence(packed), Literal::Array(items)) => {
            if let NodeKind::Number(number) = &table[packed.item].kind {
                items.iter().for_each(|item| number.put(out, raw(number, item)));
            }
        }
        (NodeKind::Message(wrapper), Literal::Array(_) | Literal::Map(_)) => {
            if let Some(inner) = wrapper.fields.first()
                && table[inner.node].kind.is_repeated()
            {
                put(table, inner.node, inner.id, literal, out);
            }
        }
        (_, Literal::String(text)) => out.extend_from_slice(text.as_bytes()),
        (_, Literal::Bytes(bytes)) => out.extend_from_slice(bytes),
        (_, Literal::Time { seconds, nanos }) => put_time(out, *seconds, *nanos),
        (_, Literal::Variant(id)) => {
            put_delimited(out, record_id(*id), &[]);
        }
        _ => {}
    }
    let is_empty = out.len() == len.start;
    end_len(out, len);
    is_empty
}

fn raw(number: &Number, literal: &Literal) -> u64 {
    match *literal {
        Literal::Bool(value) => value.into(),
        Literal::Int(value) => number.raw_of_int(value),
        Literal::Float(value) => number.raw_of_float(value),
        Literal::Variant(id) => number.raw_of_int(id.into()),
        Literal::Flags(bits) => bits,
        _ => number.default,
    }
}

/// Appends the contents of a `Timestamp` or `Duration` message.
pub(crate) fn put_time(out: &mut Vec<u8>, seconds: i64, nanos: u32) {
    for (id, value) in [(1, seconds as u64), (2, nanos.into())] {
        if value != 0 {
            put_tag(out, id, WireType::Varint);
            put_varint(out, value);
        }
    }
}
