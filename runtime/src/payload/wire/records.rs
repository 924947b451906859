//! Splits a message into its records.

use savewright_model::MAX_FIELD_ID;

use super::{WireType, take_varint};

const END_GROUP: u64 = 4;
const MAX_GROUP_DEPTH: usize = 100;

/// One field occurrence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record<'a> {
    /// The field's ID.
    pub id: u32,
    /// How the value is delimited.
    pub wire: WireType,
    /// The value's bytes, without a length.
    pub value: &'a [u8],
    /// The whole record, tag included.
    pub raw: &'a [u8],
}

/// Why a message cannot be split any further.
type Broken = &'static str;

/// The records of a message, in the order that they are stored. It ends after an error.
#[derive(Clone, Debug)]
pub struct Records<'a>(&'a [u8]);

impl<'a> Records<'a> {
    /// Starts at the first record of a message.
    pub fn new(message: &'a [u8]) -> Self {
        Self(message)
    }

    /// Returns the bytes that no record has covered yet.
    pub fn rest(&self) -> &'a [u8] {
        self.0
    }
}

impl<'a> Iterator for Records<'a> {
    type Item = Result<Record<'a>, Broken>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if self.0.is_empty() {
            return None;
        }
        let record = take_record(&mut self.0, 0);
        if record.is_err() {
            self.0 = &[];
        }
        Some(record)
    }
}

/// Takes an ID and a value off the front. It is much quicker than [`Records`], since it knows no
/// groups and does not explain what it cannot read.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn take_plain_record<'a>(bytes: &mut &'a [u8]) -> Option<(u32, &'a [u8])> {
    let tag = take_varint(bytes)?;
    let len = match tag & 7 {
        2 => take_varint(bytes)?.try_into().ok()?,
        0 => bytes.iter().position(|&byte| byte < 0x80)? + 1,
        5 => 4,
        1 => 8,
        _ => return None,
    };
    Some(((tag >> 3).try_into().ok()?, bytes.split_off(..len)?))
}

#[inline]
fn take_record<'a>(bytes: &mut &'a [u8], groups: usize) -> Result<Record<'a>, Broken> {
    let start = *bytes;
    let tag = number(bytes)?;
    if !(1..=u64::from(MAX_FIELD_ID)).contains(&(tag >> 3)) {
        return Err("a record has an impossible field ID");
    }
    let (wire, value) = match tag & 7 {
        0 => {
            let before = *bytes;
            number(bytes)?;
            (WireType::Varint, &before[..before.len() - bytes.len()])
        }
        1 => (WireType::Fixed64, take(bytes, 8)?),
        2 => {
            let len = number(bytes)?;
            (WireType::Len, take(bytes, len)?)
        }
        3 => (WireType::Group, take_group(bytes, tag & !7 | END_GROUP, groups + 1)?),
        5 => (WireType::Fixed32, take(bytes, 4)?),
        _ => return Err("a record has an impossible wire type"),
    };
    Ok(Record { id: (tag >> 3) as u32, wire, value, raw: &start[..start.len() - bytes.len()] })
}

#[cold]
fn take_group<'a>(bytes: &mut &'a [u8], end_tag: u64, groups: usize) -> Result<&'a [u8], Broken> {
    if groups > MAX_GROUP_DEPTH {
        return Err("groups nest too deeply");
    }
    let start = *bytes;
    loop {
        let mut after_tag = *bytes;
        if number(&mut after_tag)? == end_tag {
            let contents = &start[..start.len() - bytes.len()];
            *bytes = after_tag;
            return Ok(contents);
        }
        take_record(bytes, groups)?;
    }
}

#[inline]
fn number(bytes: &mut &[u8]) -> Result<u64, Broken> {
    take_varint(bytes).ok_or("a varint is cut short or too long")
}

#[inline]
fn take<'a>(bytes: &mut &'a [u8], len: u64) -> Result<&'a [u8], Broken> {
    let taken = usize::try_from(len).ok().and_then(|len| bytes.split_off(..len));
    taken.ok_or("a record is longer than the message that holds it")
}
