//! Merges two canonical payloads by their schema's `@merge` rules.
//!
//! `union`, `max`, `min` and `or` look only at the two values. `sum` adds what each side changed
//! since their base. What is written need not be canonical, since the transcoder checks it after.

mod collections;
mod scalar;

use savewright_model::Merge as Rule;

use crate::payload::migrate::current_transcoder;
use crate::payload::path::Segment;
use crate::payload::transcoder::{NodeKind, RawValue, Style, record_id};
use crate::payload::wire::{begin_delimited, end_len, put_delimited};
use crate::{Error, ErrorKind, Limits, Path, Root};

/// More would tell a player nothing.
const MAX_DIFFERENCES: usize = 64;

/// Returns the merged payload, or the places that no rule settles. A sum needs to know what both
/// sides started from. If it `knows_base` and there is no `base`, that was the defaults.
pub(super) fn payloads<T: Root>(
    sides: [&[u8]; 2],
    base: Option<&[u8]>,
    knows_base: bool,
    limits: &Limits,
) -> Result<Result<Vec<u8>, Vec<Path>>, Error> {
    let transcoder = current_transcoder::<T>();
    let mut merger = Merger { has_sums: has_sums::<T>(), knows_base, ..Merger::default() };
    let [a, b] = sides.map(|side| Some(transcoder.value(side)));
    let base = base.map(|base| transcoder.value(base));
    merger.contents(Sides { a, b, base }, transcoder.value(sides[0]), None);
    if !merger.differences.is_empty() {
        return Ok(Err(merger.differences));
    }
    match transcoder.canonical(&merger.out, limits, Some(&mut Vec::new())) {
        // Cutting it to fit would lose progress, and in a way that depends on the order.
        Err(error) if error.kind() == ErrorKind::Invalid => Ok(Err(vec![error.path().clone()])),
        merged => merged.map(Ok),
    }
}

/// Says whether merging this root needs a base.
pub(super) fn has_sums<T: Root>() -> bool {
    current_transcoder::<T>().table.nodes.iter().any(|node| match &node.kind {
        NodeKind::Message(message) => {
            message.fields.iter().any(|spec| spec.merge == Some(Rule::Sum))
        }
        _ => false,
    })
}

/// One place in each of the three payloads. `None` is an empty option or a missing entry.
#[derive(Clone, Copy, Default)]
struct Sides<'a> {
    a: Option<RawValue<'a>>,
    b: Option<RawValue<'a>>,
    base: Option<RawValue<'a>>,
}

impl<'a> Sides<'a> {
    fn and_then(self, mut inner: impl FnMut(RawValue<'a>) -> Option<RawValue<'a>>) -> Self {
        let [a, b, base] = [self.a, self.b, self.base].map(|side| side.and_then(&mut inner));
        Self { a, b, base }
    }

    fn agree(self) -> bool {
        self.a.map(RawValue::bytes) == self.b.map(RawValue::bytes)
    }
}

#[derive(Default)]
struct Merger {
    out: Vec<u8>,
    path: Path,
    differences: Vec<Path>,
    has_sums: bool,
    knows_base: bool,
}

impl Merger {
    /// Writes the field `id`.
    fn field(&mut self, id: u32, sides: Sides<'_>, rule: Option<Rule>) {
        let any = match (sides.a, sides.b, rule) {
            // To a sum, nothing is zero, and so a removal is a change like any other.
            (.., Some(Rule::Sum)) => sides.a.or(sides.b).or(sides.base),
            (Some(only), None, Some(_)) | (None, Some(only), Some(_)) => {
                return self.copy(id, only);
            }
            (Some(_), None, None) | (None, Some(_), None) => return self.differ(),
            (a, ..) => a,
        };
        let Some(any) = any else { return };
        // Equal values can hide a sum to which both sides added the same.
        if sides.agree() && !self.has_sums {
            return self.copy(id, any);
        }
        match &any.node.kind {
            NodeKind::Option(item) => {
                let content = |side: RawValue<'_>| !side.bytes.is_empty();
                let sides = sides.and_then(|side| content(side).then(|| side.content(*item)));
                self.field(id, sides, rule);
            }
            NodeKind::Sequence(sequence) => self.sequence(id, sides, any, sequence, rule),
            NodeKind::Map(map) => self.map(id, sides, map, rule),
            NodeKind::Message(_) | NodeKind::Enum(_) => {
                self.delimited(id, |merger| merger.contents(sides, any, rule));
            }
            _ => match rule {
                Some(rule) => self.scalar(id, sides, any, rule),
                None => self.copy_if_equal(id, sides),
            },
        }
    }

    /// Writes what is inside a message or an enum.
    fn contents<'a>(&mut self, sides: Sides<'a>, any: RawValue<'a>, rule: Option<Rule>) {
        if let NodeKind::Message(message) = &any.node.kind {
            return self.fields(sides, any, message.style, rule);
        }
        let Some((variants, id, _)) = any.variant() else { return self.differ() };
        let Some(variant) = variants.get(id) else {
            return if sides.agree() { self.out.extend(any.bytes) } else { self.differ() };
        };
        let bodies = sides.and_then(|side| {
            let (_, own, body) = side.variant()?;
            (own == id).then(|| side.child(variant.body, body))
        });
        let Some((body, _)) = bodies.a.zip(bodies.b) else { return self.differ() };
        self.within(Segment::name(&variant.name), |merger| {
            merger.delimited(record_id(id), |merger| merger.contents(bodies, body, None));
        });
    }

    fn fields(&mut self, sides: Sides<'_>, any: RawValue<'_>, style: Style, rule: Option<Rule>) {
        let [mut a, mut b, mut base] =
            [sides.a, sides.b, sides.base].map(|side| side.map(RawValue::fields));
        for spec in any.node.kind.fields() {
            let [a, b, base] =
                [&mut a, &mut b, &mut base].map(|side| Some(side.as_mut()?.next()?.value));
            let default = [&spec.default, &spec.initial].into_iter().find(|own| !own.is_empty());
            let base = base.or(default.map(|own| RawValue::of_records(any.table, spec.node, own)));
            let sides = Sides { a, b, base };
            match style {
                Style::Single => self.field(spec.id, sides, spec.merge.or(rule)),
                _ => self.within(Segment::name(&spec.name), |merger| {
                    merger.field(spec.id, sides, spec.merge)
                }),
            }
        }
    }

    fn copy_if_equal(&mut self, id: u32, sides: Sides<'_>) {
        match sides.a {
            Some(value) if sides.agree() => self.copy(id, value),
            _ => self.differ(),
        }
    }

    /// Copies a value. A zero is written out too, or it would take the field's default.
    fn copy(&mut self, id: u32, value: RawValue<'_>) {
        match &value.node.kind {
            kind if kind.is_repeated() => self.out.extend(value.bytes),
            NodeKind::Number(number) => {
                number.put_field(&mut self.out, id, number.read(value.bytes));
            }
            _ => put_delimited(&mut self.out, id, value.bytes),
        }
    }

    fn delimited(&mut self, id: u32, write: impl FnOnce(&mut Self)) {
        let pending = begin_delimited(&mut self.out, id);
        write(self);
        end_len(&mut self.out, pending);
    }

    fn within(&mut self, segment: Segment, write: impl FnOnce(&mut Self)) {
        self.path.push(segment);
        write(self);
        self.path.pop();
    }

    fn differ(&mut self) {
        if self.differences.len() < MAX_DIFFERENCES {
            self.differences.push(self.path.clone());
        }
    }
}
