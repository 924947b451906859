//! Protobuf's wire format, with no knowledge of any schema.

mod blocks;
mod length;
mod records;
mod tagged;
#[cfg(test)]
mod tests;
mod unchecked;
mod varint;
mod varints;

pub use length::{Pending, begin_delimited, begin_record, end_len};
pub use records::{Record, Records, take_plain_record};
pub use tagged::{put_tagged, put_tagged_bytes, put_tagged_short, put_tagged_varint, tag_word};
pub use unchecked::{Out, Window, put_short_record, to_text};
pub use varint::{long_varint, put_varint, take_varint, unzigzag, varint_len, zigzag};
pub use varints::{count_varints, put_varints, take_varints};

/// How a record's value is delimited.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WireType {
    /// A varint.
    Varint = 0,
    /// Eight bytes.
    Fixed64 = 1,
    /// A length, then that many bytes.
    Len = 2,
    /// A proto2 group. No schema has one, but it may be an unknown field.
    Group = 3,
    /// Four bytes.
    Fixed32 = 5,
}

impl WireType {
    /// Returns how many bytes every value takes, if that is fixed.
    #[inline]
    pub(crate) const fn width(self) -> Option<usize> {
        match self {
            Self::Fixed32 => Some(4),
            Self::Fixed64 => Some(8),
            _ => None,
        }
    }
}

/// Returns the number that starts a record.
#[inline]
pub const fn tag(id: u32, wire: WireType) -> u64 {
    (id as u64) << 3 | wire as u64
}

/// Starts a record.
#[inline]
pub fn put_tag(out: &mut Vec<u8>, id: u32, wire: WireType) {
    put_varint(out, tag(id, wire));
}

/// Appends a whole record that holds these bytes.
#[inline]
pub fn put_delimited(out: &mut Vec<u8>, id: u32, bytes: &[u8]) {
    put_tag(out, id, WireType::Len);
    put_varint(out, bytes.len() as u64);
    out.extend_from_slice(bytes);
}
