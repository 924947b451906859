//! Encodes each declared default once, so that an absent field is read like a present one.

use savewright_model::Literal;

use super::table::{NodeId, NodeKind, Table, record_id};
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
        if let NodeKind::Message(message) = &mut table.nodes[id].kind {
            (message.fields[index].default, message.fields[index].omits_zero) = (records, is_zero);
        }
    }
}

/// Appends the literal's records, and says whether it is stored as zero or empty.
fn put(table: &Table, node: NodeId, id: u32, literal: &Literal, out: &mut Vec<u8>) -> bool {
    if let NodeKind::Number(number) = &table[node].kind {
        let raw = match *literal {
            Literal::Bool(value) => value.into(),
            Literal::Int(value) => number.raw_of_int(value),
            Literal::Float(value) => number.raw_of_float(value),
            Literal::Variant(id) => number.raw_of_int(id.into()),
            Literal::Flags(bits) => bits,
            _ => number.default,
        };
        number.put_field(out, id, raw);
        return raw == 0;
    }
    // Only a `fill` gives an option a value.
    if let NodeKind::Option(item) = &table[node].kind {
        put(table, *item, id, literal, out);
        return false;
    }
    if let (NodeKind::Sequence(array), Literal::Array(items)) = (&table[node].kind, literal) {
        for item in items {
            put(table, array.item, id, item, out);
        }
        return false;
    }
    let len = begin_delimited(out, id);
    match (&table[node].kind, literal) {
        (NodeKind::Message(wrapper), Literal::Array(_)) => {
            if let Some(inner) = wrapper.fields.first()
                && matches!(table[inner.node].kind, NodeKind::Sequence(_))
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

/// Appends the contents of a `Timestamp` or `Duration` message.
pub(crate) fn put_time(out: &mut Vec<u8>, seconds: i64, nanos: u32) {
    for (id, value) in [(1, seconds as u64), (2, nanos.into())] {
        if value != 0 {
            put_tag(out, id, WireType::Varint);
            put_varint(out, value);
        }
    }
}
