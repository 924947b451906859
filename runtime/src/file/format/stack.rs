//! A save as the sum of its files: one whole file, and any deltas on top of it.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::compress::Codec;
use super::entry::{EntryKind, Name};
use super::locate::{Located, Place, locate};
use super::patch::patched;
use super::read_ahead::{ReadAhead, SMALL_LEN};
use super::{Body, Policy, Reader, Source, bounds, compress, corrupt};
use crate::Error;

/// The most files that a delta may lie on.
pub(crate) const MAX_LAYERS: usize = 200;

/// Identifies a file that a delta lies on: a hash of its header, which covers all its checksums.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct LayerId(pub(super) u64);

impl LayerId {
    /// Returns the name of its file, beside a save with the name `file`.
    pub(crate) fn file_beside(self, file: &str) -> String {
        format!("{}.{self}.layer", file.split('.').next().unwrap_or_default())
    }

    pub(crate) fn of_file(file: &str) -> Option<Self> {
        let id = u64::from_str_radix(file.split('.').nth(1)?, 16).ok().map(Self);
        id.filter(|id| id.file_beside(file) == file)
    }

    /// Encodes the entry that lists these, the lowest first.
    pub(super) fn encode(ids: impl Iterator<Item = Self>) -> Vec<u8> {
        ids.flat_map(|id| id.0.to_le_bytes()).collect()
    }

    pub(super) fn decode(entry: &[u8]) -> Result<Vec<Self>, Error> {
        match entry.as_chunks() {
            (ids, []) if (1..=MAX_LAYERS).contains(&ids.len()) => {
                Ok(ids.iter().map(|id| Self(u64::from_le_bytes(*id))).collect())
            }
            _ => Err(corrupt("its list of layers is broken")),
        }
    }
}

impl fmt::Display for LayerId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

/// The headers and tables of a save's files. Nothing else has been read.
pub(crate) struct Stack<'s> {
    /// The whole file first.
    pub(crate) layers: Vec<Reader<'s>>,
    /// In the order of their names.
    pub(super) entries: Vec<Located>,
    /// The position behind the entry that was last found. Most callers go through them in order.
    next: AtomicUsize,
}

impl<'s> Stack<'s> {
    pub(crate) fn open(source: impl Source + 's, policy: Policy<'_>) -> Result<Self, Error> {
        let top = Reader::open(source, policy)?;
        let mut layers = Vec::new();
        for id in top.layers_below()? {
            let layer = Reader::open_boxed(top.source.layer(id)?, policy)?;
            let is_alike = layer.header().fingerprint == top.header().fingerprint;
            if layer.id() != id || !is_alike || layer.layout.is_delta == layers.is_empty() {
                return Err(corrupt(format_args!("its layer {id} holds another save")));
            }
            layers.push(layer);
        }
        layers.push(top);
        bounds::check_block_count(
            layers.iter().map(|layer| layer.table.count).sum(),
            policy.limits,
        )?;
        layers.iter().try_for_each(Reader::check_layout)?;
        Ok(Self { entries: locate(&layers)?, layers, next: AtomicUsize::new(0) })
    }

    /// Returns the newest file, which has the save's header, descriptor, summary and thumbnail.
    pub(crate) fn top(&self) -> &Reader<'s> {
        &self.layers[self.layers.len() - 1]
    }

    /// Returns its sections, parts and attachments. The first two come in the order of the payload.
    pub(crate) fn names(&self) -> impl Iterator<Item = &Name> {
        self.entries.iter().map(|entry| &entry.name)
    }

    pub(crate) fn has(&self, name: &Name) -> bool {
        self.position(name).is_some()
    }

    /// Returns the whole file at the bottom, as a save of its own.
    pub(crate) fn base(&self) -> Result<Stack<'_>, Error> {
        Stack::open(&*self.layers[0].source, self.top().policy())
    }

    pub(super) fn position(&self, name: &Name) -> Option<usize> {
        let next = self.next.load(Ordering::Relaxed);
        let at = match self.entries.get(next) {
            Some(entry) if entry.name == *name => next,
            _ => self.entries.binary_search_by(|entry| entry.name.cmp(name)).ok()?,
        };
        self.next.store(at + 1, Ordering::Relaxed);
        Some(at)
    }

    /// Lists the files and the blocks that an entry is read from, the lowest first.
    pub(super) fn blocks_of(
        &self,
        entry: &Located,
    ) -> impl Iterator<Item = (LayerId, Range<usize>)> {
        let places = std::iter::once(&entry.whole).chain(&entry.patches);
        places.map(|(layer, blocks)| (self.layers[*layer].id(), blocks.clone()))
    }

    /// Reads one entry's bytes. No other entry is read.
    pub(crate) fn get(&self, name: &Name) -> Result<Option<Vec<u8>>, Error> {
        self.position(name).map(|at| self.read(&self.entries[at])).transpose()
    }

    fn read(&self, entry: &Located) -> Result<Vec<u8>, Error> {
        let read = |(layer, blocks): &Place| self.layers[*layer].read(blocks.clone());
        entry.patches.iter().try_fold(read(&entry.whole)?, |old, patch| {
            patched(entry.name.key(), &old, &read(patch)?, self.top().policy().limits)
        })
    }

    /// Works like [`Self::read`], and is much faster for many small entries in turn.
    pub(super) fn read_ahead<'r, 'a>(
        &'r self,
        entry: &Located,
        ahead: &'a mut ReadAhead<'r>,
    ) -> Result<Cow<'a, [u8]>, Error> {
        let (reader, blocks) = (&self.layers[entry.whole.0], &entry.whole.1);
        let label = reader.table.block(blocks.start).label;
        if blocks.len() > 1 || !entry.patches.is_empty() || label.full_len >= SMALL_LEN {
            return self.read(entry).map(Cow::Owned);
        }
        let stored = ahead.stored(reader, blocks.start)?;
        if label.codec == Codec::NONE && stored.len() as u64 == label.full_len {
            return Ok(stored);
        }
        let mut full = vec![0; label.full_len as usize];
        compress::decompress(label, &stored, &mut full).map(|()| full.into())
    }

    /// Reads the entries that `wanted` picks.
    pub(crate) fn body(&self, wanted: impl Fn(&Name) -> bool) -> Result<Body<'static>, Error> {
        let (mut body, mut size) = (Body { extras: self.top().extras()?, ..Body::default() }, 0);
        for name in self.names().filter(|name| wanted(name)) {
            let mut bytes = self.get(name)?.unwrap_or_default();
            let sizes = [size as u64, bytes.len() as u64];
            size = bounds::check_full_size(sizes, self.top().policy().limits)?;
            match name.kind {
                EntryKind::ATTACHMENT => body.attach(name.key(), bytes)?,
                _ => body.payload.append(&mut bytes),
            }
        }
        body.payload.shrink_to_fit();
        Ok(body)
    }
}
