//! The sections of a file in memory, whose blocks are checked and decompressed when first asked for.

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::OnceLock;

use super::compress::Codec;
use super::entry::{EntryKind, flag};
use super::{Reader, missing_layer};
use crate::Error;

/// The payload of a whole binary save.
pub(crate) struct LazySections<'s> {
    file: &'s [u8],
    reader: Reader<'s>,
    /// In the order of their IDs.
    sections: Vec<Runs>,
}

/// One section.
struct Runs {
    id: u32,
    /// In the order of the payload.
    runs: Vec<Run>,
    is_split: bool,
    has_sound_names: OnceLock<bool>,
}

/// The fewest blocks that hold whole records: one, unless a record is longer than a block.
struct Run {
    blocks: Range<usize>,
    /// Set once they are checked: to their contents, or to `None` if the file has those as they are.
    checked: OnceLock<Option<Vec<u8>>>,
}

impl<'s> LazySections<'s> {
    /// Checks what the table alone can show. `reader` must be that of `file`.
    pub(crate) fn new(file: &'s [u8], reader: Reader<'s>) -> Result<Self, Error> {
        if let Some(below) = reader.layers_below()?.first() {
            return Err(missing_layer(*below));
        }
        let mut entries = reader.checked_entries()?;
        entries.retain(|entry| entry.key.kind.is_payload());
        let sections = entries.chunk_by(|a, b| a.key.id == b.key.id).map(|entries| {
            let mut runs = Vec::<Run>::new();
            for entry in entries {
                for index in entry.blocks.clone() {
                    let is_at_record = entry.key.kind == EntryKind::SECTION
                        && reader.table.block(index).label.flags & flag::AT_RECORD != 0;
                    match runs.last_mut().filter(|_| index > entry.blocks.start && !is_at_record) {
                        Some(run) => run.blocks.end += 1,
                        None => {
                            runs.push(Run { blocks: index..index + 1, checked: OnceLock::new() })
                        }
                    }
                }
            }
            let is_split = entries.iter().all(|entry| entry.key.kind == EntryKind::PART);
            Runs { id: entries[0].key.id, runs, is_split, has_sound_names: OnceLock::new() }
        });
        let sections = sections.collect();
        Ok(Self { file, reader, sections })
    }

    /// Returns the section of a field, unless that has no records.
    pub(crate) fn get(&self, id: u32) -> Option<Section<'_>> {
        let index = self.sections.binary_search_by_key(&id, |section| section.id).ok()?;
        Some(Section { all: self, own: &self.sections[index] })
    }

    /// Reads all the sections, and keeps none.
    pub(crate) fn payload(&self) -> Result<Vec<u8>, Error> {
        let runs = self.sections.iter().flat_map(|section| &section.runs);
        self.reader.read(runs.flat_map(|run| run.blocks.clone()))
    }

    fn check(&self, blocks: Range<usize>) -> Result<Option<Vec<u8>>, Error> {
        let is_stored_as_it_is = |index| {
            let block = self.reader.table.block(index);
            block.label.codec == Codec::NONE && block.stored_len == block.label.full_len
        };
        if blocks.clone().all(is_stored_as_it_is) {
            return blocks
                .into_iter()
                .try_for_each(|index| self.reader.stored(index).map(drop))
                .map(|()| None);
        }
        self.reader.read(blocks).map(Some)
    }

    fn name(&self, run: &Run) -> &[u8] {
        self.reader.table.block(run.blocks.start).label.key.name
    }
}

/// The records of one field of the root, in runs that can each be read alone.
#[derive(Clone, Copy)]
pub(crate) struct Section<'a> {
    all: &'a LazySections<'a>,
    own: &'a Runs,
}

impl<'a> Section<'a> {
    /// Returns the number of runs.
    #[inline]
    pub(crate) fn len(self) -> usize {
        self.own.runs.len()
    }

    /// Says whether each run is a part, with a name.
    #[inline]
    pub(crate) fn is_split(self) -> bool {
        self.own.is_split
    }

    /// Returns the records of one run. No other block is touched.
    pub(crate) fn run(self, index: usize) -> Result<&'a [u8], Error> {
        let Run { blocks, checked } = &self.own.runs[index];
        let contents = match checked.get() {
            Some(contents) => contents,
            None => self.all.check(blocks.clone()).map(|own| checked.get_or_init(|| own))?,
        };
        Ok(contents.as_deref().unwrap_or_else(|| {
            // The layout was checked, so the blocks follow one another inside the file.
            let [first, last] =
                [blocks.start, blocks.end - 1].map(|at| self.all.reader.table.block(at));
            &self.all.file[first.offset as usize..(last.offset + last.stored_len) as usize]
        }))
    }

    pub(crate) fn name(self, index: usize) -> &'a [u8] {
        self.all.name(&self.own.runs[index])
    }

    /// Searches the names, which ascend.
    pub(crate) fn find(self, compare: impl Fn(&'a [u8]) -> Ordering) -> Option<usize> {
        self.own.runs.binary_search_by(|run| compare(self.all.name(run))).ok()
    }

    /// Says whether every name `is_sound`, and remembers the answer.
    pub(crate) fn has_sound_names(self, is_sound: impl Fn(&'a [u8]) -> bool) -> bool {
        *self.own.has_sound_names.get_or_init(|| (0..self.len()).all(|at| is_sound(self.name(at))))
    }
}
