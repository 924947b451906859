//! Writes a binary save: whole, or as a delta.

use savewright_model::Schema;

use super::assemble::{FileBuilder, Packed};
use super::compress::Compression;
use super::cut::{self, Piece};
use super::entry::{Extra, Key, Name, flag};
use super::locate::Located;
use super::read_ahead::ReadAhead;
use super::stack::{LayerId, Stack};
use super::{Body, Policy, Reader, Sections, THUMBNAIL, bounds, patch, unless_damaged};
use crate::payload::host;
use crate::{Error, Header};

/// What all saves of one schema share, so that its descriptor is compressed only once.
pub(crate) struct Writer {
    descriptor: Vec<Packed<'static>>,
    summary: Option<u32>,
    pub(crate) sections: Sections,
    compression: Compression,
}

impl Writer {
    pub(crate) fn new(schema: &Schema, compression: Compression) -> Result<Self, Error> {
        let bytes = schema.to_descriptor();
        bounds::check_descriptor_size(bytes.len() as u64)?;
        let pack = |piece| Packed::new(Key::DESCRIPTOR.into(), piece, compression).into_owned();
        let descriptor = cut::entry(&bytes).map(pack).collect();
        let summary = schema.sections().iter().find(|field| field.attributes.summary);
        let summary = summary.map(|field| field.id);
        Ok(Self { descriptor, summary, sections: Sections::of(schema), compression })
    }

    /// Writes a whole file. The payload must be in canonical form.
    pub(crate) fn write(
        &self,
        header: &Header,
        body: &Body<'_>,
        policy: Policy<'_>,
    ) -> Result<Vec<u8>, Error> {
        let mut plan = self.plan(None);
        plan.add_body(body)?;
        plan.finish(&body.extras, policy)?.into_bytes(header)
    }

    /// Starts a whole file, or a delta on the files `below`.
    pub(crate) fn plan<'a>(&'a self, below: Option<&'a Stack<'a>>) -> Plan<'a> {
        let stays = vec![false; below.map_or(0, |below| below.entries.len())];
        Plan { writer: self, below, stays, ahead: ReadAhead::default(), blocks: Vec::new() }
    }

    /// Cuts a payload into blocks, in one pass over its records.
    fn pieces<'a>(&self, payload: &'a [u8]) -> Result<Vec<(Name, Piece<'a>)>, Error> {
        let mut pieces = Vec::<(Name, _)>::new();
        self.sections.each_run(payload, cut::BLOCK_LEN, |name, run| {
            if name.is_part() {
                pieces.extend(named(name, cut::entry(run)));
            } else {
                let continues = pieces.last().is_some_and(|last| last.0 == name);
                let own = cut::run(run, self.summary == Some(name.id), continues);
                pieces.extend(named(name, own));
            }
            Ok(())
        })?;
        Ok(pieces)
    }
}

/// Gives each piece the name, which is cloned only for a second one.
fn named<'a>(
    name: Name,
    pieces: impl Iterator<Item = Piece<'a>> + Clone,
) -> impl Iterator<Item = (Name, Piece<'a>)> {
    std::iter::repeat_n(name, pieces.clone().count()).zip(pieces)
}

/// A file whose entries are being gathered. A delta buries those below it that it is not given.
pub(crate) struct Plan<'a> {
    writer: &'a Writer,
    below: Option<&'a Stack<'a>>,
    /// For each entry below, whether the save still has it.
    stays: Vec<bool>,
    ahead: ReadAhead<'a>,
    blocks: Vec<Packed<'a>>,
}

impl<'a> Plan<'a> {
    /// Adds a body's sections, parts and attachments. For a whole file it makes no copies, and uses
    /// several threads.
    pub(crate) fn add_body(&mut self, body: &'a Body<'_>) -> Result<(), Error> {
        let attachments = body.attachments.iter();
        let mut attachments =
            attachments.map(|(name, bytes)| (Key::attachment(name).into(), &bytes[..]));
        if self.below.is_some() {
            let sections = &self.writer.sections;
            sections.each_run(&body.payload, usize::MAX, |name, bytes| self.add(&name, bytes))?;
            return attachments.try_for_each(|(name, bytes)| self.add(&name, bytes));
        }
        let mut pieces = self.writer.pieces(&body.payload)?;
        pieces.extend(attachments.flat_map(|(name, bytes)| named(name, cut::entry(bytes))));
        let size = pieces.iter().map(|(_, piece)| piece.full.len()).sum();
        let compression = self.writer.compression;
        let pack = |(name, piece)| Packed::new(name, piece, compression);
        self.blocks.append(&mut host::map_in_parallel(pieces, size, pack));
        Ok(())
    }

    /// Adds an entry. A delta takes only what differs from the files below it.
    pub(crate) fn add(&mut self, name: &Name, bytes: &[u8]) -> Result<(), Error> {
        let old = self.keep(name).filter(|_| !self.is_always_whole(name));
        let old = old.map(|(below, entry)| below.read_ahead(entry, &mut self.ahead));
        let old = unless_damaged(old.transpose())?.flatten();
        if old.as_deref() == Some(bytes) {
            return Ok(());
        }
        match old.and_then(|old| patch::make(&old, bytes)) {
            Some(patch) => self.push(name.key(), cut::entry(&patch), flag::PATCH),
            None if name.key() == Key::section(name.id) => {
                let pieces = self.writer.pieces(bytes)?;
                self.push(name.key(), pieces.into_iter().map(|(_, piece)| piece), 0);
            }
            None => self.push(name.key(), cut::entry(bytes), 0),
        }
        Ok(())
    }

    /// Adds an entry of another save of this schema, unread where that can be done.
    pub(crate) fn carry(&mut self, name: &Name, from: &'a Stack<'a>) -> Result<(), Error> {
        let entry = &from.entries[from.position(name).expect("the name is one of its own")];
        match self.keep(name) {
            Some((below, own)) if below.blocks_of(own).eq(from.blocks_of(entry)) => {}
            None if self.below.is_none() && entry.patches.is_empty() => {
                let (layer, blocks) = entry.whole.clone();
                self.blocks.extend(blocks.map(|index| Packed::of(&from.layers[layer], index)));
            }
            _ => {
                let bytes = from.read_ahead(entry, &mut self.ahead)?.into_owned();
                self.add(name, &bytes)?
            }
        }
        Ok(())
    }

    /// Finds the entry of this name in the files below, and notes that it is not to be buried.
    fn keep(&mut self, name: &Name) -> Option<(&'a Stack<'a>, &'a Located)> {
        let below = self.below?;
        let at = below.position(name)?;
        self.stays[at] = true;
        Some((below, &below.entries[at]))
    }

    pub(crate) fn finish(
        mut self,
        extras: &[Extra],
        policy: Policy<'a>,
    ) -> Result<FileBuilder<'a>, Error> {
        if let Some(below) = self.below {
            let gone = below.names().zip(std::mem::take(&mut self.stays)).filter(|each| !each.1);
            gone.for_each(|(name, _)| self.push(name.key(), cut::entry(&[]), flag::TOMBSTONE));
            let ids = LayerId::encode(below.layers.iter().map(Reader::id));
            self.push(Key::LAYERS, cut::entry(&ids), 0);
        }
        extras.iter().for_each(|extra| self.push(extra.name.key(), cut::entry(&extra.data), 0));
        let mut blocks = self.blocks;
        let summary: Vec<_> = blocks.extract_if(.., |block| block.is_summary()).collect();
        let descriptor = self.writer.descriptor.iter().map(Packed::borrowed);
        blocks.splice(..0, summary.into_iter().chain(descriptor));
        bounds::check_block_count(blocks.len(), policy.limits)?;
        bounds::check_full_size(blocks.iter().map(|block| block.full_len), policy.limits)?;
        Ok(FileBuilder { blocks, is_delta: self.below.is_some(), policy })
    }

    fn push<'p>(&mut self, key: Key<'_>, pieces: impl IntoIterator<Item = Piece<'p>>, flags: u16) {
        for mut piece in pieces {
            piece.flags |= flags;
            self.blocks.push(Packed::new(key.into(), piece, self.writer.compression).into_owned());
        }
    }

    /// Says whether a delta must hold this entry whole. A listing reads these, and only from the
    /// newest file.
    fn is_always_whole(&self, name: &Name) -> bool {
        let always = [self.writer.summary.map(Key::section), Some(Key::attachment(THUMBNAIL))];
        always.contains(&Some(name.key()))
    }
}
