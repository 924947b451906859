//! Rewrites any valid encoding of a value as the canonical one, and checks it on the way.
//!
//! The walk keeps no path. What it finds is labelled as the walk returns, one segment a level.
//! Keys and refs can be judged only at the end, so a payload with a repeated key or a ref to
//! nothing is walked a second time, which knows where to speak up.

mod collections;
mod keys;
mod messages;
mod oneofs;
#[cfg(feature = "file")]
mod salvage;
mod source;

use keys::{Mention, Verdict};
use source::{Run, Source};

use super::memory_estimate;
use crate::payload::path::Segment;
use crate::payload::syntax::textual;
use crate::payload::transcoder::{
    Node, NodeKind, RawValue, Table, Transcoder, corrupt, first_value, invalid, unusable,
};
use crate::payload::wire::{Record, WireType, begin_delimited, end_len, put_delimited};
use crate::{Error, Limits, Path, Warning, WarningKind};

/// Past this many, findings are only counted.
const MAX_NOTES: usize = 1000;

/// Where a payload comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    /// Protobuf's rules hold, but for `@oneof`.
    Binary,
    /// The same, and it is written with its zeros, so that it needs no defaults.
    Explicit,
    /// Protobuf's own code may have written it.
    FromProtobuf,
    /// Protobuf's own code is to read it.
    ToProtobuf,
    /// A person may have written it, so a repeated map key is a mistake.
    Json,
    /// It is known to be damaged, and whatever can be read is wanted.
    Salvage,
}

/// An error, and the offset in the first part of the record that it is about.
pub(crate) struct Failure {
    pub(crate) error: Error,
    pub(crate) offset: usize,
}

type MayDangle<'a> = Option<&'a dyn Fn(RawValue<'_>) -> bool>;

/// Returns how many elements or entries a record of an excerpt's list or map stands for, if it is a
/// gap. A gap has eight bytes and no length, and the count is its first four.
#[inline]
pub(crate) fn gap_len(record: &Record<'_>) -> Option<usize> {
    let count = record.value.first_chunk().filter(|_| record.wire == WireType::Fixed64)?;
    Some(u32::from_le_bytes(*count) as usize)
}

impl Transcoder {
    /// Returns the canonical form of the payload that `parts` make up.
    pub(crate) fn rewrite(
        &self,
        parts: &[&[u8]],
        limits: &Limits,
        mode: Mode,
        dangling: Option<&mut Vec<Warning>>,
    ) -> Result<Vec<u8>, Failure> {
        self.rewrite_excerpt(parts, limits, mode, dangling, None)
    }

    /// Works like [`Self::rewrite`]. With `may_dangle` the payload is an excerpt: its lists and maps
    /// may have [gaps](gap_len), and only those refs are judged whose targets cannot lie there.
    pub(crate) fn rewrite_excerpt(
        &self,
        parts: &[&[u8]],
        limits: &Limits,
        mode: Mode,
        dangling: Option<&mut Vec<Warning>>,
        may_dangle: MayDangle<'_>,
    ) -> Result<Vec<u8>, Failure> {
        let walk = self.walk(parts, limits, mode, dangling.is_some(), may_dangle)?;
        if let Some(warnings) = dangling {
            walk.report(WarningKind::DanglingRef, "refs point to nothing", warnings);
        }
        Ok(walk.out)
    }

    /// Walks the payload, and walks it again if a key is repeated or a ref names nothing.
    fn walk<'a>(
        &'a self,
        parts: &[&'a [u8]],
        limits: &'a Limits,
        mode: Mode,
        follows_refs: bool,
        may_dangle: MayDangle<'a>,
    ) -> Result<Walk<'a>, Failure> {
        memory_estimate::check(&self.table, self.largest, parts, limits)
            .map_err(|error| Failure { error, offset: 0 })?;
        let mut walk =
            Walk { follows_refs, may_dangle, ..Walk::new(&self.table, parts, limits, mode) };
        walk.payload(parts)?;
        if let Some(verdicts) = keys::judge(std::mem::take(&mut walk.mentions)) {
            walk.out.clear();
            walk.notes.clear();
            (walk.verdicts, walk.mentioned, walk.unlisted) = (verdicts, 0, 0);
            walk.payload(parts)?;
        }
        Ok(walk)
    }
}

struct Walk<'a> {
    table: &'a Table,
    limits: &'a Limits,
    mode: Mode,
    out: Vec<u8>,
    /// The records of each message that is open.
    runs: Vec<Run<'a>>,
    depth: usize,
    /// The payload's first part, and the offset in it of the record at hand.
    input: &'a [u8],
    offset: usize,
    /// Findings that do not end the walk.
    notes: Vec<Error>,
    unlisted: usize,
    follows_refs: bool,
    may_dangle: MayDangle<'a>,
    /// Every key and ref of the first walk.
    mentions: Vec<Mention>,
    /// What the second walk is to make of each mention.
    verdicts: Vec<Verdict>,
    mentioned: usize,
    /// Inside a ref or a salvage's stand-in, whose parts do not count as keys or refs.
    in_ref: bool,
    /// Inside a `@key` or a map's key, where a ref that became none could collide with another.
    in_key: bool,
}

impl<'a> Walk<'a> {
    fn new(table: &'a Table, parts: &[&'a [u8]], limits: &'a Limits, mode: Mode) -> Self {
        Self {
            table,
            limits,
            mode,
            out: Vec::with_capacity(parts.iter().map(|part| part.len()).sum()),
            runs: Vec::new(),
            depth: 0,
            input: parts.first().copied().unwrap_or_default(),
            offset: 0,
            notes: Vec::new(),
            unlisted: 0,
            follows_refs: false,
            may_dangle: None,
            mentions: Vec::new(),
            verdicts: Vec::new(),
            mentioned: 0,
            in_ref: false,
            in_key: false,
        }
    }

    fn payload(&mut self, parts: &[&'a [u8]]) -> Result<(), Failure> {
        let mut parts = parts.iter();
        let result = self.contents(&self.table[self.table.root], |_| Ok(parts.next().copied()));
        result.map_err(|error| Failure { error: self.name_first_use(error), offset: self.offset })
    }

    /// Turns the notes into warnings. `others` describes those that were only counted.
    fn report(&self, kind: WarningKind, others: &str, warnings: &mut Vec<Warning>) {
        let listed = self.notes.iter().map(|note| (note.path().clone(), note.message().into()));
        let count = (self.unlisted > 0).then(|| format!("{} more {others}", self.unlisted));
        let all = listed.chain(count.map(|message| (Path::default(), message)));
        warnings.extend(all.map(|(path, message)| Warning { kind, path, message }));
    }

    /// Writes the field `id` from its records. If there are none, it takes the type's own default.
    /// Says whether the value is a ref to nothing.
    #[inline]
    fn field(
        &mut self,
        node: &'a Node,
        id: u32,
        source: Source<'a>,
        omits_zero: bool,
    ) -> Result<bool, Error> {
        match node.refers_to {
            None => self.write(node, id, source, omits_zero).map(|()| false),
            Some(target) => {
                let (start, outer) = (self.out.len(), std::mem::replace(&mut self.in_ref, true));
                let result = self.write(node, id, source, omits_zero);
                self.in_ref = outer;
                result.map(|()| self.mention_ref(target, node, start))
            }
        }
    }

    fn write(
        &mut self,
        node: &'a Node,
        id: u32,
        mut source: Source<'a>,
        omits_zero: bool,
    ) -> Result<(), Error> {
        match &node.kind {
            NodeKind::Number(number) => {
                let last = self.last(source, number.wire)?;
                let raw = number.check(last.map_or(number.default, |value| number.read(value)))?;
                if raw != 0 || !omits_zero || self.mode == Mode::Explicit {
                    number.put_field(&mut self.out, id, raw);
                }
            }
            NodeKind::Text { .. } | NodeKind::Bytes { .. } | NodeKind::Uuid => {
                let bytes = checked_bytes(&node.kind, self.last(source, WireType::Len)?)?;
                if !bytes.is_empty() || !omits_zero || self.mode == Mode::Explicit {
                    put_delimited(&mut self.out, id, bytes);
                }
            }
            NodeKind::Option(_) if source.is_empty() => {}
            NodeKind::Option(item) => {
                let start = self.out.len();
                if self.field(&self.table[*item], id, source, false)? && !self.in_key {
                    self.out.truncate(start);
                }
            }
            NodeKind::Sequence(sequence) => self.sequence(sequence, id, source)?,
            NodeKind::Map(map) => self.map(map, id, source)?,
            NodeKind::Message(_) | NodeKind::Enum(_) | NodeKind::Timestamp | NodeKind::Duration => {
                let pending = begin_delimited(&mut self.out, id);
                self.contents(node, |walk| walk.next_of(&mut source, WireType::Len))?;
                end_len(&mut self.out, pending);
            }
            NodeKind::Unusable => return Err(unusable()),
        }
        Ok(())
    }

    /// Returns the value of `node` that was written from `start` on.
    fn written(&self, node: &'a Node, start: usize) -> RawValue<'_> {
        let records = &self.out[start..];
        let bytes = if node.kind.is_repeated() { records } else { first_value(records) };
        RawValue { table: self.table, node, bytes }
    }

    #[inline]
    fn findings(&self) -> usize {
        self.notes.len() + self.unlisted
    }

    fn note(&mut self, note: impl FnOnce(&Self) -> Error) {
        if self.notes.len() < MAX_NOTES {
            self.notes.push(note(self));
        } else {
            self.unlisted += 1;
        }
    }

    /// Runs `walk` one level down, and puts `segment` in front of the path of all that it finds.
    #[inline]
    fn within<T>(
        &mut self,
        segment: impl FnOnce(&Self) -> Option<Segment>,
        walk: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let first_note = self.notes.len();
        let mut result = walk(self);
        if (result.is_err() || self.notes.len() > first_note)
            && let Some(segment) = segment(self)
        {
            let found = self.notes[first_note..].iter_mut().chain(result.as_mut().err());
            found.for_each(|error| error.path_mut().prepend(segment.clone()));
        }
        result
    }
}

/// With no files there is no salvage, and nothing stands in for a fault.
#[cfg(not(feature = "file"))]
impl Walk<'_> {
    fn or_else(
        &mut self,
        attempt: impl FnOnce(&mut Self) -> Result<(), Error>,
        _: impl FnOnce(&mut Self) -> Result<bool, Error>,
    ) -> Result<bool, Error> {
        attempt(self).map(|()| true)
    }

    fn element_stand_in(
        &mut self,
        _: &super::Sequence,
        _: &Node,
        _: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<bool, Error> {
        Ok(false)
    }

    fn cut_off(&mut self, _: &super::Message, _: u32, error: Error) -> Result<(), Error> {
        Err(error)
    }
}

#[inline]
fn checked_bytes<'a>(kind: &NodeKind, stored: Option<&'a [u8]>) -> Result<&'a [u8], Error> {
    let bytes = stored.unwrap_or_default();
    match *kind {
        NodeKind::Text { .. } if !bytes.is_ascii() && str::from_utf8(bytes).is_err() => {
            Err(corrupt("a string is not UTF-8"))
        }
        NodeKind::Text { kind: Some(kind), .. } => {
            textual::check(kind, &String::from_utf8_lossy(bytes)).map(|()| bytes)
        }
        NodeKind::Text { max_len, .. } | NodeKind::Bytes { max_len } => {
            check_len(bytes.len(), max_len, "bytes").map(|()| bytes)
        }
        _ if stored.is_none() => Ok(&[0; 16]),
        _ if bytes.len() == 16 => Ok(bytes),
        _ => Err(invalid(format!("a uuid has 16 bytes, not {}", bytes.len()))),
    }
}

#[inline]
fn check_len(len: usize, max_len: u64, unit: &str) -> Result<(), Error> {
    if len as u64 > max_len {
        return Err(invalid(format!("{len} {unit} are more than @max_len({max_len}) allows")));
    }
    Ok(())
}
