//! What a payload would cost once its defaults are spelled out, found without spelling them out.
//!
//! The figures are lower bounds, since a descriptor says nothing of padding or `@box`. They refuse
//! a small payload that asks for a huge value; the typed reader then counts the real sizes.

use super::{
    Map, Meaning, Node, NodeId, NodeKind, Style, Table, too_long, too_much_memory, variant_id,
};
use crate::payload::codec::count_packed;
use crate::payload::path::Segment;
use crate::payload::wire::{Record, Records, WireType};
use crate::{Error, Limits};

/// Deeper defaults are left to the depth limit.
const MAX_DEPTH: usize = 200;
/// A `Vec` or a `String`.
const HANDLE: u64 = 3 * size_of::<usize>() as u64;

/// The cost of a type's default value.
#[derive(Clone, Copy, Default)]
pub(crate) struct Estimate {
    memory: u64,
    encoded: u64,
}

impl Estimate {
    fn new(memory: u64, encoded: u64) -> Self {
        Self { memory, encoded }
    }

    fn combine(self, other: Self, with: fn(u64, u64) -> u64) -> Self {
        Self::new(with(self.memory, other.memory), with(self.encoded, other.encoded))
    }

    fn plus(self, other: Self) -> Self {
        self.combine(other, u64::saturating_add)
    }

    fn times(self, count: usize) -> Self {
        self.combine(Self::new(count as u64, count as u64), u64::saturating_mul)
    }

    fn check(self, limits: &Limits) -> Result<(), Error> {
        match self {
            _ if self.memory > limits.memory as u64 => Err(too_much_memory(limits)),
            _ if self.encoded > limits.file_size as u64 => Err(too_long(limits)),
            _ => Ok(()),
        }
    }
}

pub(crate) fn fill_in(table: &mut Table) {
    let mut known = vec![None; table.nodes.len()];
    for id in (0..table.nodes.len()).rev() {
        table.nodes[id].estimate = of_default(table, id, &mut known, 0);
    }
}

fn of_default(table: &Table, id: NodeId, known: &mut [Option<Estimate>], depth: usize) -> Estimate {
    let least = Estimate::new(1, 0);
    if known[id].is_some() || depth > MAX_DEPTH {
        return known[id].unwrap_or(least);
    }
    // What a type that holds itself finds here.
    known[id] = Some(least);
    let mut of = |id| of_default(table, id, known, depth + 1);
    let estimate = match &table[id].kind {
        NodeKind::Number(number) => match number.meaning {
            Meaning::Int { int, .. } => Estimate::new((int.bits() / 8).into(), 0),
            Meaning::F32 | Meaning::Quantized { is_f32: true, .. } => Estimate::new(4, 0),
            Meaning::F64 | Meaning::Quantized { .. } | Meaning::Flags { .. } => Estimate::new(8, 0),
            Meaning::Bool | Meaning::Enum(_) => least,
        },
        NodeKind::Uuid => Estimate::new(16, 18),
        NodeKind::Timestamp | NodeKind::Duration => Estimate::new(16, 2),
        NodeKind::Sequence(array) if array.len.is_some() => {
            of(array.item).combine(Estimate::new(1, 1), u64::max).times(array.len.unwrap_or(0))
        }
        NodeKind::Text { .. }
        | NodeKind::Bytes { .. }
        | NodeKind::Sequence(_)
        | NodeKind::Map(_) => Estimate::new(HANDLE, 0),
        NodeKind::Message(message) => {
            message.fields.iter().fold(Estimate::new(0, 2), |sum, spec| {
                let is_text =
                    matches!(table[spec.node].kind, NodeKind::Text { .. } | NodeKind::Bytes { .. });
                let text = if is_text { spec.default.len() as u64 } else { 0 };
                sum.plus(of(spec.node)).plus(Estimate::new(text, 0))
            })
        }
        NodeKind::Enum(variants) => {
            let body = variants.get(variants.default_id).map(|variant| of(variant.body));
            Estimate::new(body.map_or(0, |body| body.memory).max(1), 4)
        }
        NodeKind::Option(_) | NodeKind::Unusable => least,
    };
    known[id] = Some(estimate);
    estimate
}

/// Returns the most that one byte of a payload can add.
pub(crate) fn largest(table: &Table) -> Estimate {
    table.nodes.iter().fold(Estimate::new(1, 1), |most, node| most.combine(node.estimate, u64::max))
}

/// Refuses a payload that is sure to pass the limits. Damage and depth are left to the walk that
/// follows.
pub(crate) fn check(
    table: &Table,
    largest: Estimate,
    parts: &[&[u8]],
    limits: &Limits,
) -> Result<(), Error> {
    let len: usize = parts.iter().map(|part| part.len()).sum();
    if largest.times(len + 1).check(limits).is_ok() {
        return Ok(());
    }
    let root = &table[table.root];
    let mut counter = Counter { table, limits, total: Estimate::default() };
    counter.add(root.estimate)?;
    parts.iter().try_for_each(|part| counter.contents(root, part, 1))
}

struct Counter<'a> {
    table: &'a Table,
    limits: &'a Limits,
    total: Estimate,
}

impl Counter<'_> {
    #[inline]
    fn add(&mut self, estimate: Estimate) -> Result<(), Error> {
        self.total = self.total.plus(estimate);
        self.total.check(self.limits)
    }

    /// Adds what a record holds beyond the node's default.
    fn record(&mut self, node: &Node, record: &Record<'_>, depth: usize) -> Result<(), Error> {
        let item = match &node.kind {
            NodeKind::Option(item) | NodeKind::Map(Map { entry: item, .. }) => *item,
            NodeKind::Sequence(sequence) => sequence.item,
            _ => return self.contents(node, record.value, depth + 1),
        };
        let item = &self.table[item];
        let count = match (&node.kind, &item.kind) {
            (NodeKind::Sequence(array), _) if array.len.is_some() => 0,
            (_, NodeKind::Number(number)) if record.wire == WireType::Len => {
                count_packed(record.value, number.wire)
            }
            _ => 1,
        };
        self.add(item.estimate.times(count))?;
        self.contents(item, record.value, depth + 1)
    }

    fn contents(&mut self, node: &Node, bytes: &[u8], depth: usize) -> Result<(), Error> {
        let mut records = Records::new(bytes).map_while(Result::ok);
        match &node.kind {
            NodeKind::Text { .. } | NodeKind::Bytes { .. } => {
                self.add(Estimate::new(bytes.len() as u64, 0))
            }
            _ if depth > self.limits.depth => Ok(()),
            NodeKind::Message(message) => {
                for record in records {
                    let Some(spec) = message.field(record.id) else { continue };
                    if let Err(mut error) = self.record(&self.table[spec.node], &record, depth) {
                        if depth == 1 && message.style == Style::Struct {
                            error.path_mut().prepend(Segment::name(&spec.name));
                        }
                        return Err(error);
                    }
                }
                Ok(())
            }
            NodeKind::Enum(variants) => records.try_for_each(|record| {
                let Some(variant) = variants.get(variant_id(record.id)) else { return Ok(()) };
                let body = &self.table[variant.body];
                self.add(body.estimate.combine(node.estimate, u64::saturating_sub))?;
                self.contents(body, record.value, depth + 1)
            }),
            _ => Ok(()),
        }
    }
}
