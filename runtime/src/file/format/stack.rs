//! A save as the sum of its files: one whole file, and any deltas on top of it.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use super::entry::{EntryKind, Name, flag};
use super::patch::patched;
use super::{Body, Policy, Reader, Source, bounds, corrupt};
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

/// A layer, and blocks of it.
pub(super) type Place = (usize, Range<usize>);

/// The headers and tables of a save's files. Nothing else has been read.
pub(crate) struct Stack<'s> {
    /// The whole file first.
    pub(crate) layers: Vec<Reader<'s>>,
    /// For each section, part and attachment: where it is whole, then where it is patched.
    pub(super) places: BTreeMap<Name, Vec<Place>>,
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
        let mut stack = Self { layers, places: BTreeMap::new() };
        (0..stack.layers.len()).try_for_each(|layer| stack.add_places(layer))?;
        Ok(stack)
    }

    fn add_places(&mut self, layer: usize) -> Result<(), Error> {
        self.layers[layer].check_layout()?;
        for entry in self.layers[layer].entries().filter(|entry| entry.key.kind.is_content()) {
            let (name, place) = (Name::from(entry.key), (layer, entry.blocks));
            let mut places = self.places.remove(&name).unwrap_or_default();
            let is_patch = entry.flags & flag::PATCH != 0;
            if places.last().map_or(is_patch, |last| last.0 == layer) {
                return Err(corrupt(format_args!("{} is out of place", entry.key)));
            }
            if !is_patch {
                places.clear();
            }
            if entry.flags & flag::TOMBSTONE == 0 {
                places.push(place);
                self.places.insert(name, places);
            }
        }
        Ok(())
    }

    /// Returns the newest file, which has the save's header, descriptor, summary and thumbnail.
    pub(crate) fn top(&self) -> &Reader<'s> {
        &self.layers[self.layers.len() - 1]
    }

    /// Returns its sections, parts and attachments. The first two come in the order of the payload.
    pub(crate) fn names(&self) -> impl Iterator<Item = &Name> {
        self.places.keys()
    }

    pub(crate) fn has(&self, name: &Name) -> bool {
        self.places.contains_key(name)
    }

    /// Returns the whole file at the bottom, as a save of its own.
    pub(crate) fn base(&self) -> Result<Stack<'_>, Error> {
        Stack::open(&*self.layers[0].source, self.top().policy())
    }

    /// Says whether both have the entry from the very same blocks.
    pub(super) fn shares(&self, name: &Name, other: &Self) -> bool {
        self.blocks_of(name).eq(other.blocks_of(name))
    }

    /// Lists the files and the blocks that an entry is read from, the lowest first.
    fn blocks_of(&self, name: &Name) -> impl Iterator<Item = (LayerId, &Range<usize>)> {
        let places = self.places.get(name).into_iter().flatten();
        places.map(|(layer, blocks)| (self.layers[*layer].id(), blocks))
    }

    /// Reads one entry's bytes. No other entry is read.
    pub(crate) fn get(&self, name: &Name) -> Result<Option<Vec<u8>>, Error> {
        let mut bytes: Option<Vec<u8>> = None;
        for (layer, blocks) in self.places.get(name).into_iter().flatten() {
            let read = self.layers[*layer].read(blocks.clone())?;
            bytes = Some(match bytes {
                None => read,
                Some(old) => patched(name.key(), &old, &read, self.top().policy().limits)?,
            });
        }
        Ok(bytes)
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
