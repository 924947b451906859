//! How much room the parts of a file take on disk.

use std::collections::BTreeMap;

use super::entry::{EntryKind, Key};

/// The sizes of a file and of its entries, after compression.
#[derive(Clone, Debug, Default)]
pub struct Footprint {
    /// The whole file.
    pub file: u64,
    entries: BTreeMap<Part, u64>,
}

/// An entry of a binary save.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    /// The schema that the save was written with.
    Descriptor,
    /// A field of the root, by its ID.
    Section(u32),
    /// An attachment, by its name.
    Attachment(String),
}

impl Footprint {
    /// Describes a file that has no table of entries.
    pub(crate) fn whole(file: &[u8]) -> Self {
        Self { file: file.len() as u64, entries: BTreeMap::new() }
    }

    pub(super) fn new<'a>(file: u64, blocks: impl Iterator<Item = (Key<'a>, u64)>) -> Self {
        let mut entries = BTreeMap::new();
        for (key, size) in blocks {
            let part = match key.kind {
                EntryKind::DESCRIPTOR => Part::Descriptor,
                EntryKind::SECTION | EntryKind::PART => Part::Section(key.id),
                EntryKind::ATTACHMENT => Part::Attachment(String::from_utf8_lossy(key.name).into()),
                _ => continue,
            };
            *entries.entry(part).or_default() += size;
        }
        Self { file, entries }
    }

    /// Returns how many bytes an entry takes in the file, if the file has it.
    pub fn stored(&self, part: &Part) -> Option<u64> {
        self.entries.get(part).copied()
    }
}
