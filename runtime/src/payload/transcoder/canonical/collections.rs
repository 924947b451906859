//! Lists, sets, arrays and maps: the values whose repeated records add up.

use std::ops::Range;

use super::{Mode, Source, Walk, check_len, gap_len};
use crate::Error;
use crate::payload::path::Segment;
use crate::payload::transcoder::{
    Map, Node, NodeKind, Number, RawValue, Sequence, corrupt, first_value, invalid, take_field,
    wrong_wire,
};
use crate::payload::wire::{Record, Records, WireType, begin_delimited, end_len};

/// The elements that hold keys or refs: the index of each, and its mentions.
type Mentioning = Vec<(usize, Range<usize>)>;

impl<'a> Walk<'a> {
    pub(super) fn sequence(
        &mut self,
        sequence: &Sequence,
        id: u32,
        source: Source<'a>,
    ) -> Result<(), Error> {
        if source.is_empty() && sequence.len.is_none() {
            return Ok(());
        }
        self.next(&mut source.clone());
        let (item, offset) = (&self.table[sequence.item], self.offset);
        let count = match &item.kind {
            NodeKind::Number(number) => self.packed(sequence, item, number, id, source)?,
            _ if source.is_empty() => {
                let len = sequence.len.unwrap_or(0);
                for index in 0..len {
                    let default = |walk: &mut Self| walk.field(item, id, Source::default(), false);
                    self.within(|_| Some(Segment::Index(index)), default)?;
                }
                len
            }
            _ => self.repeated(sequence, item, id, source)?,
        };
        self.offset = offset;
        match sequence.len {
            Some(len) if len != count => {
                Err(invalid(format!("the array has {count} elements, and must have {len}")))
            }
            _ => check_len(count, sequence.max_len, "elements"),
        }
    }

    fn repeated(
        &mut self,
        sequence: &Sequence,
        item: &'a Node,
        id: u32,
        mut source: Source<'a>,
    ) -> Result<usize, Error> {
        let (start, mut count, mut mentioning) = (self.out.len(), 0, Mentioning::new());
        let (mut index, mut default) = (0, None::<Range<usize>>);
        while let Some(record) = self.next(&mut source) {
            if let Some(len) = self.pass_gap(&record) {
                (count, index) = (count + len, index + len);
                continue;
            }
            // An empty element is two bytes to read, but may have hundreds of fields to go through.
            let is_default = record.value.is_empty() && record.wire == WireType::Len;
            if let Some(written) = default.clone()
                && is_default
                && self.out.len() <= self.limits.file_size
            {
                self.out.extend_from_within(written);
                (count, index) = (count + 1, index + 1);
                continue;
            }
            let (mentioned, findings, from) = (self.mentioned, self.findings(), self.out.len());
            let write = |walk: &mut Self, from| walk.field(item, id, from, false).map(drop);
            let element = |walk: &mut Self| {
                walk.or_else(
                    |walk| write(walk, Source::of(record.raw)),
                    |walk| {
                        walk.element_stand_in(sequence, item, |walk| write(walk, Source::default()))
                    },
                )
            };
            let is_written = self.within(|_| Some(Segment::Index(index)), element)?;
            if sequence.is_set && is_written && self.mentioned > mentioned {
                mentioning.push((count, mentioned..self.mentioned));
            }
            if is_default && (self.mentioned, self.findings()) == (mentioned, findings) {
                default = Some(from..self.out.len());
            }
            count += usize::from(is_written);
            index += 1;
        }
        if sequence.is_set {
            count -= self.sort(start, item, false, &mentioning).len();
        }
        Ok(count)
    }

    /// Copies the record if it is a gap, and says how long that is.
    #[inline]
    fn pass_gap(&mut self, record: &Record<'_>) -> Option<usize> {
        self.may_dangle.and(gap_len(record)).inspect(|_| self.out.extend_from_slice(record.raw))
    }

    fn packed(
        &mut self,
        sequence: &Sequence,
        item: &'a Node,
        number: &Number,
        id: u32,
        mut source: Source<'a>,
    ) -> Result<usize, Error> {
        let field_start = self.out.len();
        let (len, mut count, mut index) = (begin_delimited(&mut self.out, id), 0, 0);
        let start = len.start;
        if source.is_empty() {
            count = sequence.len.unwrap_or(0);
            self.within(
                |_| Some(Segment::Index(0)),
                |walk| walk.packed_number(item, number, number.default),
            )?;
            let one = self.out.split_off(start);
            self.out.extend_from_slice(&one.repeat(count));
        }
        while let Some(record) = self.next(&mut source) {
            if record.wire != WireType::Len && record.wire != number.wire {
                return Err(wrong_wire(record.wire, number.wire));
            }
            let mut rest = record.value;
            while !rest.is_empty() {
                self.point_at(rest);
                let raw = number.take(&mut rest);
                let raw = raw.ok_or_else(|| corrupt("a number is cut short or too long"))?;
                let default = |walk: &mut Self| walk.packed_number(item, number, number.default);
                let element = |walk: &mut Self| {
                    walk.or_else(
                        |walk| walk.packed_number(item, number, raw),
                        |walk| walk.element_stand_in(sequence, item, default),
                    )
                };
                count += usize::from(self.within(|_| Some(Segment::Index(index)), element)?);
                index += 1;
            }
        }
        if sequence.is_set {
            count = self.sort_numbers(number, start);
        }
        end_len(&mut self.out, len);
        if count == 0 {
            self.out.truncate(field_start);
        }
        Ok(count)
    }

    #[inline]
    fn packed_number(&mut self, item: &Node, number: &Number, raw: u64) -> Result<(), Error> {
        let start = self.out.len();
        number.put(&mut self.out, number.check(raw)?);
        if let Some(target) = item.refers_to {
            self.mention_packed_ref(target, item, start);
        }
        Ok(())
    }

    /// Sorts the packed numbers from `start` on, and counts those that differ.
    fn sort_numbers(&mut self, number: &Number, start: usize) -> usize {
        let mut rest = &self.out[start..];
        let mut numbers: Vec<_> = std::iter::from_fn(|| number.take(&mut rest)).collect();
        numbers.sort_unstable_by_key(|raw| number.to_int(*raw));
        numbers.dedup();
        self.out.truncate(start);
        numbers.iter().for_each(|raw| number.put(&mut self.out, *raw));
        numbers.len()
    }

    pub(super) fn map(&mut self, map: &Map, id: u32, source: Source<'a>) -> Result<(), Error> {
        let (start, mut count, mut mentioning) = (self.out.len(), 0, Mentioning::new());
        let (entry, mut rest, mut has_gap) = (&self.table[map.entry], source.clone(), false);
        while let Some(record) = self.next(&mut rest) {
            if self.pass_gap(&record).is_some() {
                has_gap = true;
                continue;
            }
            let mentioned = self.mentioned;
            let write = |walk: &mut Self| walk.write(entry, id, Source::of(record.raw), false);
            if !self.or_else(write, |_| Ok(false))? {
                continue;
            }
            if self.mentioned > mentioned {
                mentioning.push((count, mentioned..self.mentioned));
            }
            count += 1;
        }
        // Only a map that is in order, and not too long, is given gaps.
        if has_gap {
            return Ok(());
        }
        let replaced = self.sort(start, &self.table[map.key], true, &mentioning);
        if self.mode == Mode::Json
            && let Some(index) = replaced.first()
        {
            return Err(self.repeated_key(map, source, *index));
        }
        self.next(&mut source.clone());
        check_len(count - replaced.len(), map.max_len, "entries")
    }

    #[cold]
    fn repeated_key(&mut self, map: &Map, mut source: Source<'a>, index: usize) -> Error {
        let record = std::iter::from_fn(|| self.next(&mut source)).nth(index);
        let key = take_field(&mut record.map_or(&[][..], |record| record.value), 1);
        let (start, node) = (self.out.len(), &self.table[map.key]);
        if let Err(error) = self.write(node, 1, Source::of(key), false) {
            return error;
        }
        invalid("the map has this key twice; remove one of them")
            .under(Segment::Key(self.written(node, start).brief()))
    }

    /// Sorts the records from `start` on. Of equal ones the last stays; the result is the indexes
    /// of the others.
    fn sort(&mut self, start: usize, key: &Node, is_map: bool, held: &Mentioning) -> Vec<usize> {
        let table = self.table;
        let ranked = Records::new(&self.out[start..]).map_while(Result::ok).map(|mut record| {
            if is_map {
                record.value = first_value(take_field(&mut record.value, 1));
            }
            (RawValue { table, node: key, bytes: record.value }.rank(), record.raw)
        });
        if ranked.clone().is_sorted_by(|a, b| a.0 < b.0) {
            return Vec::new();
        }
        let mut ranked: Vec<_> = ranked.enumerate().collect();
        ranked.sort_unstable_by_key(|(index, (rank, _))| (*rank, *index));
        let (mut sorted, mut replaced) = (Vec::new(), Vec::new());
        for equal in ranked.chunk_by(|a, b| a.1.0 == b.1.0) {
            let [earlier @ .., (_, (_, last))] = equal else { continue };
            sorted.extend_from_slice(last);
            replaced.extend(earlier.iter().map(|(index, _)| *index));
        }
        self.out.truncate(start);
        self.out.extend_from_slice(&sorted);
        for index in &replaced {
            if let Ok(found) = held.binary_search_by_key(index, |(index, _)| *index) {
                self.forget(held[found].1.clone());
            }
        }
        replaced
    }
}
