//! The parts that a save is made of.

use std::fmt;

use super::{ShortBytes, corrupt};
use crate::Error;

/// What an entry holds. A reader that does not know a kind may go on unless its top bit is set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct EntryKind(pub(crate) u16);

impl EntryKind {
    /// The schema that the save was written with.
    pub(crate) const DESCRIPTOR: Self = Self(1);
    /// Bytes of the game's own, under a name.
    pub(crate) const ATTACHMENT: Self = Self(2);
    /// The originals of mended values. It travels as an [`Extra`].
    pub(crate) const MENDS: Self = Self(3);
    /// The records of one field of the root, under its ID.
    pub(crate) const SECTION: Self = Self(0x8001);
    /// One record of a `@split` section, under the section's ID and a name made of its key.
    pub(crate) const PART: Self = Self(0x8002);
    /// The files that a delta lies on.
    pub(crate) const LAYERS: Self = Self(0x8003);

    pub(super) fn is_known(self) -> bool {
        self.is_content() || [Self::DESCRIPTOR, Self::LAYERS].contains(&self)
    }

    /// Says whether a delta takes entries of this kind over from the files below it.
    pub(super) fn is_content(self) -> bool {
        self.is_payload() || self == Self::ATTACHMENT
    }

    pub(super) fn is_payload(self) -> bool {
        [Self::SECTION, Self::PART].contains(&self)
    }

    pub(super) fn is_critical(self) -> bool {
        self.0 & 0x8000 != 0
    }
}

/// The flags of a block. A reader that does not know one may go on if it is in the low byte.
pub(super) mod flag {
    /// It belongs to the section that is marked `@summary`.
    pub(crate) const SUMMARY: u16 = 1;
    /// It starts with a whole record, so salvage can resume here after a damaged block.
    pub(crate) const AT_RECORD: u16 = 1 << 1;
    /// It continues the entry of the block before it.
    pub(crate) const CONTINUES: u16 = 1 << 8;
    /// In a delta: the entry is gone.
    pub(crate) const TOMBSTONE: u16 = 1 << 9;
    /// In a delta: the entry's bytes are a patch of those that it had.
    pub(crate) const PATCH: u16 = 1 << 10;

    pub(crate) const UNKNOWN_CRITICAL: u16 = 0xff00 & !(CONTINUES | TOMBSTONE | PATCH);
}

/// Names an entry. No two entries of a file have the same key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Key<'a> {
    pub(crate) kind: EntryKind,
    pub(crate) id: u32,
    pub(crate) name: &'a [u8],
}

impl<'a> Key<'a> {
    pub(crate) const DESCRIPTOR: Self = Self { kind: EntryKind::DESCRIPTOR, id: 0, name: &[] };
    pub(crate) const LAYERS: Self = Self { kind: EntryKind::LAYERS, id: 0, name: &[] };
    pub(super) const MENDS: Self = Self { kind: EntryKind::MENDS, id: 0, name: &[] };

    pub(crate) fn section(id: u32) -> Self {
        Self { kind: EntryKind::SECTION, id, name: &[] }
    }

    pub(crate) fn attachment(name: &'a str) -> Self {
        Self { kind: EntryKind::ATTACHMENT, id: 0, name: name.as_bytes() }
    }

    /// Returns an attachment's name.
    pub(crate) fn text(self) -> Result<&'a str, Error> {
        let name = str::from_utf8(self.name).ok().filter(|name| self == Self::attachment(name));
        name.ok_or_else(|| corrupt(format_args!("{self} has a broken name")))
    }
}

/// A [`Key`] that owns its bytes. Sections and parts sort as they stand in the payload.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Name {
    pub(crate) id: u32,
    pub(crate) kind: EntryKind,
    pub(crate) name: ShortBytes,
}

impl Name {
    pub(crate) fn part(id: u32, name: ShortBytes) -> Self {
        Self { id, kind: EntryKind::PART, name }
    }

    pub(crate) fn key(&self) -> Key<'_> {
        Key { kind: self.kind, id: self.id, name: &self.name }
    }

    pub(crate) fn is_part(&self) -> bool {
        self.kind == EntryKind::PART
    }

    pub(crate) fn is_payload(&self) -> bool {
        self.kind.is_payload()
    }
}

impl From<Key<'_>> for Name {
    fn from(Key { kind, id, name }: Key<'_>) -> Self {
        Self { id, kind, name: name.into() }
    }
}

impl fmt::Display for Key<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            EntryKind::DESCRIPTOR => f.write_str("the descriptor"),
            EntryKind::SECTION => write!(f, "section {}", self.id),
            EntryKind::PART => write!(f, "an entry of section {}", self.id),
            EntryKind::LAYERS => f.write_str("the list of its layers"),
            EntryKind::ATTACHMENT => {
                let quoted = format!("{:?}", String::from_utf8_lossy(self.name));
                write!(f, "the attachment {quoted:.80}")
            }
            EntryKind(kind) => write!(f, "an entry of kind {kind:#06x}"),
        }
    }
}

/// An entry that a reader may ignore: the mends, or one of a later format. Converting a save keeps it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Extra {
    pub(crate) name: Name,
    pub(crate) data: Vec<u8>,
}
