//! Writes a binary save: whole, or as a delta.

use savewright_model::Schema;

use super::assemble::{FileBuilder, Packed};
use super::compress::Compression;
use super::cut::{self, Piece};
use super::entry::{Extra, Key, Name, flag};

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
        plan.add_all(self.entries(body)?)?;
        plan.finish(&body.extras, policy)?.into_bytes(header)
    }

    /// Returns the body's sections, parts and attachments.
    pub(crate) fn entries<'a>(&self, body: &'a Body<'_>) -> Result<Vec<(Name, &'a [u8])>, Error> {
        let mut entries = self.sections.cut(&body.payload)?;
        let attachments = body.attachments.iter();
        entries.extend(attachments.map(|(name, bytes)| (Key::attachment(name).into(), &bytes[..])));
        Ok(entries)
    }

    /// Starts a whole file, or a delta on the files `below`.
    pub(crate) fn plan<'a>(&'a self, below: Option<&'a Stack<'a>>) -> Plan<'a> {
        Plan { writer: self, below, blocks: Vec::new() }
    }

    fn pieces<'a>(&self, key: Key<'_>, bytes: &'a [u8]) -> Result<Vec<Piece<'a>>, Error> {
        match key == Key::section(key.id) {
            true => cut::section(bytes, self.summary == Some(key.id)),
            false => Ok(cut::entry(bytes).collect()),
        }
    }
}

/// A file whose entries are being gathered.
pub(crate) struct Plan<'a> {
    writer: &'a Writer,
    below: Option<&'a Stack<'a>>,
    blocks: Vec<Packed<'a>>,
}

impl<'a> Plan<'a> {
    /// Works like [`Self::add`], with no copies, and on several threads.
    pub(crate) fn add_all(&mut self, entries: Vec<(Name, &'a [u8])>) -> Result<(), Error> {
        if self.below.is_some() {
            return entries.iter().try_for_each(|(name, bytes)| self.add(name, bytes));
        }
        let mut pieces = Vec::new();
        for (name, bytes) in &entries {
            let own = self.writer.pieces(name.key(), bytes)?;
            pieces.extend(own.into_iter().map(|piece| (name, piece)));
        }
        let (size, compression) =
            (entries.iter().map(|entry| entry.1.len()).sum(), self.writer.compression);
        let pack =
            |(name, piece): (&Name, Piece<'a>)| Packed::new(name.clone(), piece, compression);
        self.blocks.extend(host::map_in_parallel(pieces, size, pack));
        Ok(())
    }

    /// Adds an entry. A delta takes only what differs from the files below it.
    pub(crate) fn add(&mut self, name: &Name, bytes: &[u8]) -> Result<(), Error> {
        let old = self.below.filter(|_| !self.is_always_whole(name)).map(|below| below.get(name));
        let old = unless_damaged(old.unwrap_or(Ok(None)))?.flatten();
        if old.as_deref() != Some(bytes) {
            match old.and_then(|old| patch::make(&old, bytes)) {
                Some(patch) => self.push(name.key(), cut::entry(&patch), flag::PATCH),
                None => self.push(name.key(), self.writer.pieces(name.key(), bytes)?, 0),
            }
        }
        Ok(())
    }

    /// Adds an entry of another save of this schema, unread where that can be done.
    pub(crate) fn carry(&mut self, name: &Name, from: &'a Stack<'a>) -> Result<(), Error> {
        match (self.below, &from.places[name][..]) {
            (Some(below), _) if below.shares(name, from) => {}
            (None, [(layer, blocks)]) => {
                self.blocks
                    .extend(blocks.clone().map(|index| Packed::of(&from.layers[*layer], index)));
            }
            _ => self.add(name, &from.get(name)?.unwrap_or_default())?,
        }
        Ok(())
    }

    /// Gives a tombstone to each entry of the files below that the save no longer `has`.
    pub(crate) fn bury(&mut self, has: impl Fn(&Name) -> bool) {
        for name in self.below.into_iter().flat_map(Stack::names).filter(|name| !has(name)) {
            self.push(name.key(), cut::entry(&[]), flag::TOMBSTONE);
        }
    }

    pub(crate) fn finish(
        mut self,
        extras: &[Extra],
        policy: Policy<'a>,
    ) -> Result<FileBuilder<'a>, Error> {
        if let Some(below) = self.below {
            let ids = LayerId::encode(below.layers.iter().map(Reader::id));
            self.push(Key::LAYERS, cut::entry(&ids), 0);
        }
        extras.iter().for_each(|extra| self.push(extra.name.key(), cut::entry(&extra.data), 0));
        let (mut blocks, others): (Vec<_>, Vec<_>) =
            self.blocks.into_iter().partition(Packed::is_summary);
        blocks.extend(self.writer.descriptor.iter().map(Packed::borrowed).chain(others));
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
