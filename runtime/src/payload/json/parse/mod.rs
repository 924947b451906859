//! JSON to a payload that is valid protobuf, but not yet canonical or checked.

mod serde;
mod variants;

use super::Reader;
use super::scalars::unknown_name;
use super::writer::quoted;
use crate::payload::json::SPARE_ID;
use crate::payload::path::Segment;
use crate::payload::transcoder::{
    FieldSpec, Map, Meaning, Message, NodeId, NodeKind, Number, Sequence, Style, Table, invalid,
    too_deep, too_much_memory, unusable,
};
use crate::payload::wire::{WireType, put_delimited, put_tag};
use crate::{Error, Limits};

/// Every length takes this many bytes, so that nothing moves and an offset keeps its meaning.
const LEN_BYTES: usize = 5;

/// What to do with a field or flag that the schema lacks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum UnknownNames {
    /// It is a mistake.
    Refuse,
    /// It comes from a newer version.
    Skip,
}

pub(super) struct Parser<'a, 't> {
    table: &'a Table,
    limits: &'a Limits,
    unknown: UnknownNames,
    pub(super) reader: Reader<'t>,
    pub(super) out: Vec<u8>,
    depth: usize,
    /// Which fields each open object has had.
    seen: Vec<bool>,
    /// An offset in `out`, and the place in the text of the value that is written there.
    sought: usize,
    found: Option<usize>,
}

impl<'a, 't> Parser<'a, 't> {
    pub(super) fn new(
        table: &'a Table,
        reader: Reader<'t>,
        limits: &'a Limits,
        unknown: UnknownNames,
    ) -> Self {
        let (out, seen) = (Vec::with_capacity(512), Vec::with_capacity(64));
        Self {
            table,
            limits,
            unknown,
            reader,
            out,
            depth: 0,
            seen,
            sought: usize::MAX,
            found: None,
        }
    }

    pub(super) fn payload(&mut self) -> Result<(), Error> {
        let result = self.mark().and_then(|()| self.contents(self.table.root));
        result.map_err(|error| self.reader.here(error))
    }

    /// Gives an error the line of the value that was written at `offset`.
    pub(super) fn locate(mut self, error: Error, offset: usize) -> Error {
        self.sought = offset;
        match (self.payload(), self.found) {
            (Ok(()), Some(position)) => self.reader.place(error, position),
            _ => error,
        }
    }

    /// Comes before each value.
    #[inline]
    fn mark(&mut self) -> Result<(), Error> {
        if self.out.len() == self.sought {
            self.reader.peek();
            self.found = Some(self.reader.token());
        }
        if self.out.len() > self.limits.memory { Err(too_much_memory(self.limits)) } else { Ok(()) }
    }

    #[inline]
    fn delimited(
        &mut self,
        id: u32,
        write: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        put_tag(&mut self.out, id, WireType::Len);
        self.out.extend_from_slice(&[0; LEN_BYTES]);
        let start = self.out.len();
        write(self)?;
        let len = (self.out.len() - start) as u64;
        let mut bytes: [u8; LEN_BYTES] = std::array::from_fn(|at| (len >> (7 * at)) as u8 | 0x80);
        bytes[LEN_BYTES - 1] &= 0x7f;
        self.out[start - LEN_BYTES..start].copy_from_slice(&bytes);
        Ok(())
    }

    /// Reads one value, as the field `id`.
    fn field(&mut self, node: NodeId, id: u32) -> Result<(), Error> {
        self.mark()?;
        match &self.table[node].kind {
            NodeKind::Number(number) => {
                self.number(number).map(|raw| number.put_field(&mut self.out, id, raw))
            }
            NodeKind::Text { kind: Some(kind), .. } => self
                .reader
                .textual(*kind)
                .map(|text| put_delimited(&mut self.out, id, text.as_bytes())),
            NodeKind::Text { .. } => {
                self.reader.string().map(|text| put_delimited(&mut self.out, id, text.as_bytes()))
            }
            NodeKind::Option(_) if self.reader.null() => Ok(()),
            NodeKind::Option(item) => self.field(*item, id),
            NodeKind::Sequence(sequence)
                if matches!(self.table[sequence.item].kind, NodeKind::Number(_)) =>
            {
                self.delimited(id, |parser| parser.sequence(sequence, id))
            }
            NodeKind::Sequence(sequence) => match self.table[sequence.item].kind.fields() {
                [key, value] if key.name == "1" && value.id == 2 && self.reader.peek() == b'{' => {
                    self.members([key.node, value.node], id)
                }
                _ => self.sequence(sequence, id),
            },
            NodeKind::Map(map) if self.reader.peek() == b'[' => self.pairs(map, id),
            NodeKind::Map(map) => self.members([map.key, map.value], id),
            _ => self.delimited(id, |parser| parser.contents(node)),
        }
    }

    /// Reads one value, as a record's contents.
    fn contents(&mut self, node: NodeId) -> Result<(), Error> {
        let kind = &self.table[node].kind;
        self.depth += 1;
        match kind {
            NodeKind::Message(_) | NodeKind::Enum(_) if self.depth > self.limits.depth => {
                Err(too_deep(self.limits))
            }
            NodeKind::Message(message) => match message.style {
                Style::Struct if message.fields.is_empty() && self.reader.null() => Ok(()),
                Style::Struct => self.object(message),
                Style::Single => self.field(message.fields[0].node, message.fields[0].id),
                Style::Tuple | Style::Entry => self.tuple(message),
            },
            NodeKind::Enum(variants) => self.variant(variants),
            NodeKind::Unusable => Err(unusable()),
            _ => self.spelled_out(kind),
        }?;
        self.depth -= 1;
        Ok(())
    }

    fn object(&mut self, message: &Message) -> Result<(), Error> {
        self.reader.begin_object()?;
        let (specs, base) = (&message.fields, self.seen.len());
        let mut next = 0;
        while self.reader.next_member()? {
            let index = match specs.get(next) {
                Some(spec) if self.reader.key_is(&spec.name) => next,
                _ => {
                    let key = self.reader.string()?;
                    self.reader.colon()?;
                    let is_named =
                        |spec: &FieldSpec| serde::is_named(&key, &spec.name) && spec.id != SPARE_ID;
                    let Some(index) = specs.iter().position(is_named) else {
                        self.unknown_field(message, &key)?;
                        continue;
                    };
                    index
                }
            };
            let spec = &specs[index];
            if self.seen.len() <= base + index {
                self.seen.resize(base + specs.len(), false);
            }
            if std::mem::replace(&mut self.seen[base + index], true) {
                return Err(repeated().under(Segment::name(&spec.name)));
            }
            self.field(spec.node, spec.id)
                .map_err(|error| error.under(Segment::name(&spec.name)))?;
            next = index + 1;
        }
        let table = self.table;
        for (index, spec) in specs.iter().enumerate().take_while(|_| table.has_initials) {
            if self.seen.get(base + index) != Some(&true) {
                self.absent(spec)?;
            }
        }
        self.seen.truncate(base);
        Ok(())
    }

    /// Writes the lists, sets and maps in a field's default, which a payload would take for empty.
    fn absent(&mut self, spec: &FieldSpec) -> Result<(), Error> {
        self.out.extend_from_slice(&spec.initial);
        if spec.default.is_empty() { self.fresh(spec.node, spec.id) } else { Ok(()) }
    }

    /// Does the same for the default of a type.
    fn fresh(&mut self, node: NodeId, id: u32) -> Result<(), Error> {
        self.mark()?;
        let kind = &self.table[node].kind;
        let levels = usize::from(!kind.is_repeated());
        self.depth += levels;
        match kind {
            NodeKind::Message(_) if self.depth > self.limits.depth => Err(too_deep(self.limits)),
            NodeKind::Message(message) => self.delimited(id, |parser| {
                message.fields.iter().try_for_each(|spec| parser.absent(spec))
            }),
            NodeKind::Enum(variants) => variants
                .get(variants.default_id)
                .map_or(Ok(()), |own| self.delimited(id, |parser| parser.fresh_variant(own))),
            NodeKind::Sequence(Sequence { item, len: Some(len), .. }) => {
                (0..*len).try_for_each(|_| self.fresh(*item, id))
            }
            _ => Ok(()),
        }?;
        self.depth -= levels;
        Ok(())
    }

    #[cold]
    fn unknown_field(&mut self, message: &Message, key: &str) -> Result<(), Error> {
        match self.unknown {
            _ if message.field(SPARE_ID).is_some() => {
                for text in [key, self.reader.verbatim()?] {
                    put_delimited(&mut self.out, SPARE_ID, text.as_bytes());
                }
                Ok(())
            }
            UnknownNames::Skip => self.reader.skip(),
            UnknownNames::Refuse => {
                Err(unknown_name("field", key, message.fields.iter().map(|spec| &*spec.name)))
            }
        }
    }

    fn tuple(&mut self, message: &Message) -> Result<(), Error> {
        self.reader.begin_list()?;
        let wrong_len = || invalid(format!("expected a list of {} values", message.fields.len()));
        for at in 0..message.fields.len() {
            let spec = &message.fields[message.positions.as_ref().map_or(at, |all| all[at])];
            if !self.reader.next_item()? {
                return Err(wrong_len());
            }
            self.field(spec.node, spec.id).map_err(|error| match message.style {
                Style::Entry => error,
                _ => error.under(Segment::name(&spec.name)),
            })?;
        }
        if self.reader.next_item()? { Err(wrong_len()) } else { Ok(()) }
    }

    fn sequence(&mut self, sequence: &Sequence, id: u32) -> Result<(), Error> {
        self.reader.begin_list()?;
        let (start, mut count) = (self.reader.token(), 0);
        while self.reader.next_item()? {
            match &self.table[sequence.item].kind {
                NodeKind::Number(number) => self
                    .mark()
                    .and_then(|()| self.number(number))
                    .map(|raw| number.put(&mut self.out, raw)),
                _ => self.field(sequence.item, id),
            }
            .map_err(|error| error.under(Segment::Index(count)))?;
            count += 1;
        }
        match sequence.len {
            Some(len) if len != count => {
                let error = invalid(format!("the array has {count} elements, and must have {len}"));
                Err(self.reader.place(error, start))
            }
            _ => Ok(()),
        }
    }

    /// Reads a map as a list of pairs, which any map may be.
    fn pairs(&mut self, map: &Map, id: u32) -> Result<(), Error> {
        self.reader.begin_list()?;
        let mut index = 0;
        while self.reader.next_item()? {
            self.field(map.entry, id).map_err(|error| error.under(Segment::Index(index)))?;
            index += 1;
        }
        Ok(())
    }

    /// Reads an object as the entries of a map, or as a list of pairs, which an `IndexMap` is.
    fn members(&mut self, [key, value]: [NodeId; 2], id: u32) -> Result<(), Error> {
        self.reader.begin_object()?;
        self.depth += 1;
        while self.reader.next_member()? {
            self.mark()?;
            self.delimited(id, |parser| {
                let at = parser.reader.clone();
                parser.field(key, 1)?;
                parser.reader.colon()?;
                parser.field(value, 2).map_err(|error| error.under(parser.key(key, at)))
            })?;
        }
        self.depth -= 1;
        Ok(())
    }

    #[cold]
    fn key(&self, node: NodeId, mut at_key: Reader<'_>) -> Segment {
        let key = at_key.string().unwrap_or_default();
        Segment::Key(match self.table[node].kind {
            NodeKind::Number(Number { meaning: Meaning::Int { .. }, .. }) => format!("{key:.40}"),
            _ => quoted(&key),
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn number(&mut self, number: &Number) -> Result<u64, Error> {
        #[cfg(feature = "file")]
        if let Some(raw) = self.reader.plain_number(number) {
            return Ok(raw);
        }
        self.any_number(number)
    }

    fn any_number(&mut self, number: &Number) -> Result<u64, Error> {
        Ok(match &number.meaning {
            Meaning::Bool => self.reader.boolean()?.into(),
            Meaning::Int { int, .. } => number.raw_of_int(self.reader.integer(*int)?),
            Meaning::F32 => self.reader.float::<f32>()?.to_bits().into(),
            Meaning::F64 | Meaning::Quantized { .. } => number.raw_of_float(self.reader.float()?),
            Meaning::Flags { flags, .. } => self.flags(flags)?,
            Meaning::Enum(variants) => number.raw_of_int(self.int_variant(variants)?.into()),
        })
    }
}

#[cold]
fn repeated() -> Error {
    invalid("this name appears twice; remove one of them")
}
