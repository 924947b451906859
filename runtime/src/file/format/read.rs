//! Reads a binary save, as much or as little of it as is asked for.

use std::borrow::Cow;
use std::ops::Range;

use savewright_model::Schema;
use twox_hash::XxHash64;

use super::entry::{EntryKind, Extra, Key, flag};
use super::header::{self, END_MARK, Layout, check_checksum};
use super::mac::{self, Signature};
use super::read_ahead::ReadAhead;
use super::source::{Source, cut_short};
use super::stack::{LayerId, Stack};
use super::table::{Block, Table};
use super::{Body, Footprint, Policy, bounds, compress, corrupt};
use crate::payload::host;
use crate::{Compression, Error, Header, Limits};

/// An entry as the table lists it.
#[derive(Clone, Debug)]
pub(crate) struct Entry<'a> {
    pub(crate) key: Key<'a>,
    pub(super) flags: u16,
    /// Its blocks' positions in the table. Each can be read on its own.
    pub(crate) blocks: Range<usize>,
}

/// A binary save whose header and table are sound. Nothing else has been read.
pub(crate) struct Reader<'s> {
    pub(super) source: Box<dyn Source + 's>,
    id: LayerId,
    header: Header,
    header_len: u64,
    pub(super) layout: Layout,
    pub(super) table: Table,
    pub(super) signature: Option<Signature>,
    limits: Limits,
}

impl<'s> Reader<'s> {
    /// Reads the header and the table. With a key, the file must be signed with it.
    pub(crate) fn open(source: impl Source + 's, policy: Policy<'_>) -> Result<Self, Error> {
        Self::open_boxed(Box::new(source), policy)
    }

    pub(super) fn open_boxed(
        source: Box<dyn Source + 's>,
        policy: Policy<'_>,
    ) -> Result<Self, Error> {
        let Policy { limits, key } = policy;
        let header_bytes = header::read(&*source)?;
        let (header, layout) = header::decode(&header_bytes)?;
        bounds::check_file_size(source.size(), limits)?;
        let table = source.part(layout.table_offset, layout.table_len)?;
        if crc32fast::hash(&table) != layout.table_checksum {
            return Err(corrupt("the checksum of its table is wrong"));
        }
        let table = Table::new(table.into_owned(), limits)?;
        let (header_len, limits) = (header_bytes.len() as u64, *limits);
        let id = LayerId(XxHash64::oneshot(0, &header_bytes));
        let mut reader =
            Self { source, id, header, header_len, layout, table, signature: None, limits };
        if let Some(key) = key {
            if !layout.is_signed || reader.is_stripped() {
                return Err(mac::unsigned());
            }
            let trailer = reader.trailer()?;
            let signature = Signature::verify(key, &header_bytes, &reader.table.bytes, &trailer)?;
            reader.signature = Some(signature);
        }
        Ok(reader)
    }

    pub(crate) fn header(&self) -> &Header {
        &self.header
    }

    pub(super) fn policy(&self) -> Policy<'_> {
        Policy {
            limits: &self.limits,
            key: self.signature.as_ref().map(|signature| &signature.key),
        }
    }

    pub(crate) fn footprint(&self) -> Footprint {
        let blocks = self.table.blocks().map(|block| (block.label.key, block.stored_len));
        Footprint::new(self.source.size(), blocks)
    }

    pub(crate) fn compression(&self) -> Compression {
        let used = self.table.blocks().find_map(|block| block.label.codec.compression());
        used.unwrap_or(Compression::None)
    }

    pub(crate) fn id(&self) -> LayerId {
        self.id
    }

    pub(crate) fn size(&self) -> u64 {
        self.source.size()
    }

    pub(crate) fn is_signed(&self) -> bool {
        self.layout.is_signed
    }

    /// Reads the records of the `@summary` section. No other section is read.
    pub(crate) fn summary(&self) -> Result<Vec<u8>, Error> {
        let is_summary = |index: &usize| {
            let label = self.table.block(*index).label;
            label.key.kind == EntryKind::SECTION && label.flags & flag::SUMMARY != 0
        };
        self.read((0..self.table.count).filter(is_summary))
    }

    /// Reads one entry's bytes. No other entry is read.
    pub(crate) fn get(&self, key: Key<'_>) -> Result<Option<Vec<u8>>, Error> {
        self.entry(key).map(|entry| self.read(entry.blocks)).transpose()
    }

    /// Returns every entry, in the order of the file.
    pub(crate) fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        let continues = |index: &usize| self.table.block(*index).label.flags & flag::CONTINUES != 0;
        let mut indices = (0..self.table.count).peekable();
        std::iter::from_fn(move || {
            let first = indices.next()?;
            let last = std::iter::from_fn(|| indices.next_if(continues)).last().unwrap_or(first);
            let label = self.table.block(first).label;
            Some(Entry { key: label.key, flags: label.flags, blocks: first..last + 1 })
        })
    }

    pub(crate) fn entry(&self, key: Key<'_>) -> Option<Entry<'_>> {
        self.entries().find(|entry| entry.key == key)
    }

    /// Reads the schema that the save was written with.
    pub(crate) fn schema(&self) -> Result<Schema, Error> {
        let entry = self.entry(Key::DESCRIPTOR).ok_or_else(|| corrupt("it has no descriptor"))?;
        bounds::check_descriptor_size(self.full_size(entry.blocks.clone())? as u64)?;
        let schema = Schema::from_descriptor(&self.read(entry.blocks)?).map_err(corrupt)?;
        if schema.version.major != self.header.version {
            return Err(corrupt("its header and its descriptor give different versions"));
        }
        Ok(Schema { version: self.header.schema_version(), ..schema })
    }

    /// Checks these blocks, decompresses them and joins them. No other block is read.
    pub(crate) fn read(
        &self,
        blocks: impl Iterator<Item = usize> + Clone,
    ) -> Result<Vec<u8>, Error> {
        let size = self.full_size(blocks.clone())?;
        let mut full = vec![0; size];
        let mut rest = full.as_mut_slice();
        let mut jobs = Vec::new();
        for index in blocks {
            let block = self.table.block(index);
            let place = rest.split_off_mut(..block.label.full_len as usize).unwrap_or_default();
            jobs.push((index, block, self.source.part(block.offset, block.stored_len)?, place));
        }
        let signature = self.signature.as_ref();
        let results = host::map_in_parallel(jobs, size, |(index, block, stored, place)| {
            check_block(index, block, &stored, signature)?;
            compress::decompress(block.label, &stored, place)
        });
        results.into_iter().collect::<Result<(), Error>>().map(|()| full)
    }

    /// Reads everything but the descriptor, and for a delta with what lies below it. Every byte of
    /// this file is checked.
    pub(crate) fn body(&self) -> Result<Body<'static>, Error> {
        if self.layout.is_delta {
            self.check()?;
            return Stack::open(&*self.source, self.policy())?.body(|_| true);
        }
        let entries = self.checked_entries()?;
        let sections = entries.iter().filter(|entry| entry.key.kind.is_payload());
        let payload = self.read(sections.flat_map(|entry| entry.blocks.clone()))?;
        let mut body = Body { payload, extras: self.extras()?, ..Body::default() };
        for Entry { key, mut blocks, .. } in entries {
            match key.kind {
                EntryKind::DESCRIPTOR | EntryKind::LAYERS => {
                    blocks.try_for_each(|index| self.stored(index).map(drop))?
                }
                EntryKind::ATTACHMENT => body.attach(key, self.read(blocks)?)?,
                _ => {}
            }
        }
        Ok(body)
    }

    /// Checks all that the table of a file that is no delta can show, and returns its entries in the
    /// order of the payload.
    pub(super) fn checked_entries(&self) -> Result<Vec<Entry<'_>>, Error> {
        self.check_layout()?;
        self.full_size(0..self.table.count)?;
        let mut entries: Vec<_> = self.entries().collect();
        entries.sort_by_key(|entry| (entry.key.id, entry.key));
        if let Some(pair) = entries.windows(2).find(|pair| pair[0].key == pair[1].key) {
            return Err(corrupt(format_args!("it holds {} twice", pair[0].key)));
        }
        let is_of_delta = |entry: &&Entry<'_>| {
            entry.flags & (flag::PATCH | flag::TOMBSTONE) != 0 || entry.key == Key::LAYERS
        };
        match entries.iter().find(is_of_delta) {
            Some(entry) => Err(corrupt(format_args!("{} belongs in a delta", entry.key))),
            None => Ok(entries),
        }
    }

    pub(crate) fn extras(&self) -> Result<Vec<Extra>, Error> {
        let unknown: Vec<_> = self.entries().filter(|entry| !entry.key.kind.is_known()).collect();
        self.full_size(unknown.iter().flat_map(|entry| entry.blocks.clone()))?;
        let read =
            |entry: Entry<'_>| Ok(Extra { name: entry.key.into(), data: self.read(entry.blocks)? });
        unknown.into_iter().map(read).collect()
    }

    /// Returns the files that this one lies on, the lowest first.
    pub(crate) fn layers_below(&self) -> Result<Vec<LayerId>, Error> {
        match self.layout.is_delta {
            true => LayerId::decode(&self.get(Key::LAYERS)?.unwrap_or_default()),
            false => Ok(Vec::new()),
        }
    }

    /// Checks every byte of the file against its checksums, a block at a time.
    pub(crate) fn check(&self) -> Result<(), Error> {
        self.check_layout()?;
        let mut ahead = ReadAhead::default();
        (0..self.table.count).try_for_each(|index| ahead.stored(self, index).map(drop))
    }

    /// Reads a block as it is stored, checked.
    pub(super) fn stored(&self, index: usize) -> Result<Cow<'_, [u8]>, Error> {
        let block = self.table.block(index);
        let stored = self.source.part(block.offset, block.stored_len)?;
        check_block(index, block, &stored, self.signature.as_ref()).map(|()| stored)
    }

    /// Checks that the parts cover the file with no gap, no overlap and nothing after them. The
    /// table comes before the blocks, or after them where a writer streamed.
    pub(crate) fn check_layout(&self) -> Result<(), Error> {
        let table = (self.layout.table_offset, self.layout.table_len);
        let table_is_first = table.0 == self.header_len;
        let blocks = self.table.blocks().map(|block| (block.offset, block.stored_len));
        let before = table_is_first.then_some(table).into_iter();
        let mut parts = before.chain(blocks).chain((!table_is_first).then_some(table));
        let end = parts.try_fold(self.header_len, |end, (offset, len)| {
            end.checked_add(len).filter(|_| offset == end)
        });
        let mut end = end.ok_or_else(|| corrupt("its parts overlap or leave a gap"))?;
        if self.layout.is_signed {
            check_checksum(&self.trailer()?, "signature")?;
            end = end.saturating_add(mac::trailer_len(self.table.count));
        }
        let mark_len = END_MARK.len() as u64;
        if *self.source.part(end, mark_len)? != END_MARK {
            return Err(corrupt("its last bytes are wrong"));
        }
        match self.source.size() - end - mark_len {
            0 => Ok(()),
            extra => Err(corrupt(format_args!("{extra} stray bytes follow its end"))),
        }
    }

    fn trailer(&self) -> Result<Cow<'_, [u8]>, Error> {
        self.source.part(self.trailer_offset(), mac::trailer_len(self.table.count))
    }

    fn trailer_offset(&self) -> u64 {
        let ends = self.table.blocks().map(|block| block.offset.saturating_add(block.stored_len));
        ends.fold(self.layout.table_offset + self.layout.table_len, u64::max)
    }

    /// Says whether the file ends just where its signature should be, which damage is unlikely to
    /// do.
    fn is_stripped(&self) -> bool {
        let rest = self.source.size().checked_sub(self.trailer_offset());
        rest.is_some_and(|rest| rest == 0 || rest == END_MARK.len() as u64)
    }

    fn full_size(&self, blocks: impl Iterator<Item = usize> + Clone) -> Result<usize, Error> {
        let blocks = blocks.map(|index| self.table.block(index));
        let stored = blocks.clone().map(|block| block.stored_len).fold(0, u64::saturating_add);
        if stored > self.source.size() {
            return Err(cut_short(self.source.size()));
        }
        bounds::check_full_size(blocks.map(|block| block.label.full_len), &self.limits)
    }
}

pub(super) fn check_block(
    index: usize,
    block: Block<'_>,
    stored: &[u8],
    signature: Option<&Signature>,
) -> Result<(), Error> {
    if block.label.checksum(stored) != block.checksum {
        return Err(corrupt(format_args!("the checksum of {} is wrong", block.label.key)));
    }
    signature.map_or(Ok(()), |signature| signature.check_block(index, stored))
}
