//! What a payload would cost once its defaults are spelled out, found without spelling them out.
//!
//! The figures are lower bounds, since a descriptor says nothing of padding or `@box`. They refuse
//! a small payload that asks for a huge value; the typed reader then counts the real sizes.

use super::fault::{too_long, too_much_memory};
use super::number::Meaning;
use super::table::{Kind, Node, NodeId, Style, Table, variant_id};
use crate::payload::path::Segment;
use crate::payload::wire::{Record, Records, WireType};
use crate::{Error, Limits};

/// Deeper defaults are left to the depth limit.
const MAX_DEPTH: usize = 200;
/// A `Vec` or a `String`.
const HANDLE: u64 = 3 * size_of::<usize>() as u64;

/// The cost of a type's default value.
#[derive(Clone, Copy, Default)]
pub(crate) struct Weight {
    memory: u64,
    encoded: u64,
}

impl Weight {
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
        table.nodes[id].weight = of_default(table, id, &mut known, 0);
    }
}

fn of_default(table: &Table, id: NodeId, known: &mut [Option<Weight>], depth: usize) -> Weight {
    let least = Weight::new(1, 0);
    if known[id].is_some() || depth > MAX_DEPTH {
        return known[id].unwrap_or(least);
    }
    // What a type that holds itself finds here.
    known[id] = Some(least);
    let mut of = |id| of_default(table, id, known, depth + 1);
    let weight = match &table[id].kind {
        Kind::Number(number) => match number.meaning {
            Meaning::Int { int, .. } => Weight::new((int.bits() / 8).into(), 0),
            Meaning::F32 | Meaning::Quantized { is_f32: true, .. } => Weight::new(4, 0),
            Meaning::F64 | Meaning::Quantized { .. } | Meaning::Flags { .. } => Weight::new(8, 0),
            Meaning::Bool | Meaning::Enum(_) => least,
        },
        Kind::Uuid => Weight::new(16, 18),
        Kind::Timestamp | Kind::Duration => Weight::new(16, 2),
        Kind::Sequence(array) if array.len.is_some() => {
            of(array.item).combine(Weight::new(1, 1), u64::max).times(array.len.unwrap_or(0))
        }
        Kind::Text { .. } | Kind::Bytes { .. } | Kind::Sequence(_) | Kind::Map(_) => {
            Weight::new(HANDLE, 0)
        }
        Kind::Message(message) => message.slots.iter().fold(Weight::new(0, 2), |sum, slot| {
            let is_text = matches!(table[slot.node].kind, Kind::Text { .. } | Kind::Bytes { .. });
            let text = if is_text { slot.default.len() as u64 } else { 0 };
            sum.plus(of(slot.node)).plus(Weight::new(text, 0))
        }),
        Kind::Enum(variants) => {
            let body = variants.get(variants.default_id).map(|variant| of(variant.body));
            Weight::new(body.map_or(0, |body| body.memory).max(1), 4)
        }
        Kind::Option(_) | Kind::Unusable => least,
    };
    known[id] = Some(weight);
    weight
}

/// The most that one byte of a payload can add.
pub(crate) fn heaviest(table: &Table) -> Weight {
    table.nodes.iter().fold(Weight::new(1, 1), |most, node| most.combine(node.weight, u64::max))
}

/// Refuses a payload that is sure to pass the limits. Damage and depth are left to the walk that
/// follows.
pub(crate) fn check(
    table: &Table,
    heaviest: Weight,
    parts: &[&[u8]],
    limits: &Limits,
) -> Result<(), Error> {
    let len: usize = parts.iter().map(|part| part.len()).sum();
    if heaviest.times(len + 1).check(limits).is_ok() {
        return Ok(());
    }
    let root = &table[table.root];
    let mut scale = Scale { table, limits, total: Weight::default() };
    scale.add(root.weight)?;
    parts.iter().try_for_each(|part| scale.contents(root, part, 1))
}

struct Scale<'a> {
    table: &'a Table,
    limits: &'a Limits,
    total: Weight,
}

impl Scale<'_> {
    #[inline]
    fn add(&mut self, weight: Weight) -> Result<(), Error> {
        self.total = self.total.plus(weight);
        self.total.check(self.limits)
    }

    /// Adds what a record holds beyond the node's default.
    fn record(&mut self, node: &Node, record: &Record<'_>, depth: usize) -> Result<(), Error> {
        let item = match &node.kind {
            Kind::Option(item) | Kind::Map(super::table::Map { entry: item, .. }) => *item,
            Kind::Sequence(sequence) => sequence.item,
            _ => return self.contents(node, record.value, depth + 1),
        };
        let item = &self.table[item];
        let count = match (&node.kind, &item.kind) {
            (Kind::Sequence(array), _) if array.len.is_some() => 0,
            (_, Kind::Number(number)) if record.wire == WireType::Len => match number.wire {
                WireType::Fixed32 => record.value.len() / 4,
                WireType::Fixed64 => record.value.len() / 8,
                _ => record.value.iter().filter(|byte| **byte < 0x80).count(),
            },
            _ => 1,
        };
        self.add(item.weight.times(count))?;
        self.contents(item, record.value, depth + 1)
    }

    fn contents(&mut self, node: &Node, bytes: &[u8], depth: usize) -> Result<(), Error> {
        let mut records = Records::new(bytes).map_while(Result::ok);
        match &node.kind {
            Kind::Text { .. } | Kind::Bytes { .. } => self.add(Weight::new(bytes.len() as u64, 0)),
            _ if depth > self.limits.depth => Ok(()),
            Kind::Message(message) => {
                for record in records {
                    let Some(slot) = message.slot(record.id) else { continue };
                    if let Err(mut error) = self.record(&self.table[slot.node], &record, depth) {
                        if depth == 1 && message.style == Style::Struct {
                            error.path_mut().prepend(Segment::Name(slot.name.clone().into()));
                        }
                        return Err(error);
                    }
                }
                Ok(())
            }
            Kind::Enum(variants) => records.try_for_each(|record| {
                let Some(variant) = variants.get(variant_id(record.id)) else { return Ok(()) };
                let body = &self.table[variant.body];
                self.add(body.weight.combine(node.weight, u64::saturating_sub))?;
                self.contents(body, record.value, depth + 1)
            }),
            _ => Ok(()),
        }
    }
}
