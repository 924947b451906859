//! Protobuf records in their plainest spelling. The transcoder makes them canonical afterwards.

use crate::payload::wire::{self, WireType, put_delimited, put_tagged, put_tagged_varint};

/// A value on the wire, without its tag.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Record {
    Varint(u64),
    Fixed32(u32),
    Fixed64(u64),
    Len(Vec<u8>),
}

/// What a field holds.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Held {
    One(Record),
    /// An option, list, set, map or array.
    Many(Vec<Record>),
}

impl Held {
    /// Makes a message with these fields.
    pub fn message(fields: impl IntoIterator<Item = (u32, Held)>) -> Self {
        Self::One(Record::Len(message_bytes(fields)))
    }

    /// Returns the value as an element of something, where only a single record fits.
    pub fn into_element(self) -> Record {
        match self {
            Self::One(record) => record,
            many @ Self::Many(_) => Record::Len(message_bytes([(1, many)])),
        }
    }
}

pub(super) fn message_bytes(fields: impl IntoIterator<Item = (u32, Held)>) -> Vec<u8> {
    let mut out = Vec::new();
    for (id, held) in fields {
        match held {
            Held::One(record) => write(&mut out, id, &record),
            Held::Many(records) => records.iter().for_each(|record| write(&mut out, id, record)),
        }
    }
    out
}

fn write(out: &mut Vec<u8>, id: u32, record: &Record) {
    let tag = |wire| wire::tag(id, wire);
    match record {
        Record::Varint(value) => put_tagged_varint(out, tag(WireType::Varint), *value),
        Record::Fixed32(value) => put_tagged(out, tag(WireType::Fixed32), value.to_le_bytes()),
        Record::Fixed64(value) => put_tagged(out, tag(WireType::Fixed64), value.to_le_bytes()),
        Record::Len(bytes) => put_delimited(out, id, bytes),
    }
}
