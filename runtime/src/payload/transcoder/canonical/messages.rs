//! Structs, enums and times: the values whose repeated records merge.

use savewright_model::Moment;

use super::{Mode, Source, Walk};
use crate::Error;
use crate::payload::path::Segment;
use crate::payload::transcoder::{
    FieldSpec, Message, Node, NodeKind, RawValue, Style, Variants, corrupt, invalid, put_time,
    record_id, take_field, too_deep, too_long, unknown_variant, unusable, variant_id, wrong_wire,
};
use crate::payload::wire::{Records, WireType, begin_delimited, end_len, take_varint};

/// Gives the contents of each record of a message field.
pub(super) trait Parts<'a>: FnMut(&mut Walk<'a>) -> Result<Option<&'a [u8]>, Error> {}
impl<'a, F: FnMut(&mut Walk<'a>) -> Result<Option<&'a [u8]>, Error>> Parts<'a> for F {}

impl<'a> Walk<'a> {
    /// Writes a message without its tag and length.
    pub(super) fn contents<P>(&mut self, node: &'a Node, mut parts: P) -> Result<(), Error>
    where
        P: FnMut(&mut Walk<'a>) -> Result<Option<&'a [u8]>, Error>,
    {
        self.descend()?;
        let base = self.runs.len();
        match &node.kind {
            NodeKind::Message(message) => {
                while let Some(part) = parts(self)? {
                    self.split(message, part)?;
                }
                self.message(message, base)?;
            }
            NodeKind::Enum(variants) => self.variant(variants, parts)?,
            NodeKind::Timestamp | NodeKind::Duration => self.time(&node.kind, parts)?,
            _ => return Err(unusable()),
        }
        self.depth -= 1;
        if self.out.len() > self.limits.file_size { Err(too_long(self.limits)) } else { Ok(()) }
    }

    #[inline]
    fn descend(&mut self) -> Result<(), Error> {
        self.depth += 1;
        if self.depth > self.limits.depth { Err(too_deep(self.limits)) } else { Ok(()) }
    }

    /// Writes every field, from the runs at `base` and after, which it then drops.
    fn message(&mut self, message: &'a Message, base: usize) -> Result<(), Error> {
        if matches!(self.mode, Mode::FromProtobuf | Mode::ToProtobuf) {
            self.settle_oneofs(message, base)?;
        }
        if !self.runs[base..].is_sorted_by_key(|run| run.id) {
            self.runs[base..].sort_by_key(|run| run.id);
        }
        let (mut next, end, mut repeat) = (base, self.runs.len(), None);
        let (start, offset) = (self.out.len(), self.offset);
        for spec in &message.fields {
            while next < end && self.runs[next].id < spec.id {
                next += 1;
            }
            let first = next;
            while next < end && self.runs[next].id == spec.id {
                next += 1;
            }
            let source = if first == next {
                self.offset = offset;
                Source::of(&spec.default)
            } else {
                Source::of_runs(&self.runs, first..next)
            };
            self.within(
                |walk| walk.segment(message, spec, start),
                |walk| walk.spec(message, spec, source, &mut repeat),
            )?;
        }
        self.runs.truncate(base);
        repeat.map_or(Ok(()), Err)
    }

    #[inline]
    fn spec(
        &mut self,
        message: &Message,
        spec: &'a FieldSpec,
        source: Source<'a>,
        repeat: &mut Option<Error>,
    ) -> Result<(), Error> {
        if spec.key_of.is_some() || (message.style == Style::Entry && spec.id == 1) {
            return self.key(spec, source, repeat);
        }
        let node = &self.table[spec.node];
        let write = |walk: &mut Self, source| walk.field(node, spec.id, source, spec.omits_zero);
        if matches!(message.style, Style::Single | Style::Entry) {
            return write(self, source).map(drop);
        }
        self.or_else(
            |walk| write(walk, source).map(drop),
            |walk| write(walk, Source::of(&spec.default)).map(|_| true),
        )
        .map(drop)
    }

    /// Returns what a path calls a field of the message that is written from `start` on.
    #[cold]
    fn segment(&self, message: &Message, spec: &FieldSpec, start: usize) -> Option<Segment> {
        match message.style {
            Style::Struct | Style::Tuple => Some(Segment::name(&spec.name)),
            Style::Single => None,
            Style::Entry if spec.id == 1 => Some(Segment::Key("a key".into())),
            Style::Entry => {
                let key = take_field(&mut &self.out[start..], 1);
                let key = RawValue::of_records(self.table, message.fields[0].node, key);
                Some(Segment::Key(key.brief()))
            }
        }
    }

    /// Writes an enum. As in a `oneof`, the last variant wins, merged with the repeats directly
    /// before it.
    fn variant(&mut self, variants: &'a Variants, mut parts: impl Parts<'a>) -> Result<(), Error> {
        let base = self.runs.len();
        let (mut is_stored, mut last, mut unknown) = (false, None, Vec::new());
        while let Some(part) = parts(self)? {
            is_stored = true;
            for record in Records::new(part) {
                let record = record.map_err(corrupt)?;
                if record.wire != WireType::Len {
                    return Err(wrong_wire(record.wire, WireType::Len));
                }
                let id = variant_id(record.id);
                if last.replace(id) != Some(id) {
                    self.runs.truncate(base);
                    unknown.clear();
                }
                match variants.get(id).map(|variant| (variant, &self.table[variant.body].kind)) {
                    Some((variant, NodeKind::Message(body))) => self.within(
                        |_| Some(Segment::name(&variant.name)),
                        |walk| walk.split(body, record.value),
                    )?,
                    _ => unknown.extend_from_slice(record.value),
                }
            }
        }
        if is_stored && last.is_none() {
            return Err(invalid(format!("no variant of `{}` is stored", variants.name)));
        }
        let id = last.unwrap_or(variants.default_id);
        let pending = begin_delimited(&mut self.out, record_id(id));
        self.descend()?;
        match variants.get(id).map(|variant| (variant, &self.table[variant.body].kind)) {
            Some((variant, NodeKind::Message(body))) => self
                .within(|_| Some(Segment::name(&variant.name)), |walk| walk.message(body, base))?,
            Some(_) => return Err(unusable()),
            None if variants.other.is_some() => self.out.append(&mut unknown),
            None => return Err(unknown_variant(variants, id.into())),
        }
        end_len(&mut self.out, pending);
        self.depth -= 1;
        Ok(())
    }

    fn time(&mut self, kind: &NodeKind, mut parts: impl Parts<'a>) -> Result<(), Error> {
        let mut numbers = [0, 0];
        while let Some(part) = parts(self)? {
            for record in Records::new(part) {
                let mut record = record.map_err(corrupt)?;
                let Some(number) = numbers.get_mut(record.id as usize - 1) else { continue };
                if record.wire != WireType::Varint {
                    return Err(wrong_wire(record.wire, WireType::Varint));
                }
                *number = take_varint(&mut record.value).unwrap_or(0) as i64;
            }
        }
        let [seconds, nanos] = numbers;
        if matches!(kind, NodeKind::Duration) && (seconds < 0 || nanos < 0) {
            return Err(invalid(format!("a duration must lie in 0..={} seconds", i64::MAX)));
        }
        if !(0..1_000_000_000).contains(&nanos) {
            return Err(invalid(format!("{nanos} nanoseconds are not a fraction of a second")));
        }
        if matches!(kind, NodeKind::Timestamp) && Moment::new(seconds, 0).is_none() {
            return Err(invalid("a timestamp must lie in the years 1 to 9999"));
        }
        put_time(&mut self.out, seconds, nanos as u32);
        Ok(())
    }
}
