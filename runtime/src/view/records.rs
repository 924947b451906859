//! Finds the records of one field.
//!
//! Protobuf lets them stand anywhere in a message, and a later one replace an earlier one. So a search
//! always goes on to the message's end.

use crate::Error;
use crate::file::format::Section;
use crate::payload::transcoder::{corrupt, invalid, wrong_wire};
use crate::payload::wire::{self, WireType};

/// The records of one field that are still to come.
#[derive(Clone, Copy)]
pub struct Records<'a> {
    id: u32,
    /// The rest of a message, or of one of the section's runs.
    rest: &'a [u8],
    /// For a field of a file's root: its section, and how many runs of that were begun.
    section: Option<(Section<'a>, usize)>,
}

impl<'a> Records<'a> {
    #[inline]
    pub(super) fn new(message: &'a [u8], id: u32) -> Self {
        Self { id, rest: message, section: None }
    }

    pub(super) fn of_section(section: Option<Section<'a>>, id: u32) -> Self {
        Self { id, rest: &[], section: section.map(|section| (section, 0)) }
    }

    /// Returns the section, if it has one part for each key of a map.
    pub(super) fn parts(&self) -> Option<Section<'a>> {
        self.section.map(|(section, _)| section).filter(|section| section.is_split())
    }

    /// Returns the records of one of the [parts](Self::parts).
    pub(super) fn of_part(&self, parts: Section<'a>, index: usize) -> Result<Self, Error> {
        Ok(Self::new(parts.run(index)?, self.id))
    }

    /// Returns the next record's value, which must have this wire type.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn next(&mut self, wire: WireType) -> Result<Option<&'a [u8]>, Error> {
        loop {
            while !self.rest.is_empty() {
                let (tag, value) = take_record(&mut self.rest)?;
                if tag >> 3 == self.id {
                    return match tag & 7 == wire as u32 {
                        true => Ok(Some(value)),
                        false => Err(mistyped(tag, wire)),
                    };
                }
            }
            match &mut self.section {
                Some((section, begun)) if *begun < section.len() => {
                    self.rest = section.run(*begun)?;
                    *begun += 1;
                }
                _ => return Ok(None),
            }
        }
    }

    /// Returns the value of a field that a writer stores at most once.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn only(mut self, wire: WireType) -> Result<Option<&'a [u8]>, Error> {
        let value = self.next(wire)?;
        if self.section.is_some() || may_hold(self.rest, wire::tag(self.id, wire)) {
            self.expect_no_more(wire)?;
        }
        Ok(value)
    }

    /// Returns the numbers of a list. More could follow under another wire type, each on its own.
    #[inline]
    pub(super) fn packed(mut self) -> Result<&'a [u8], Error> {
        let numbers = self.next(WireType::Len)?.unwrap_or_default();
        self.expect_no_more(WireType::Len).map(|()| numbers)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn expect_no_more(mut self, wire: WireType) -> Result<(), Error> {
        self.next(wire)?.map_or(Ok(()), |_| Err(not_canonical("it is stored more than once")))
    }
}

/// Says `false` only if no byte could start this tag, padded or not. Four vector comparisons take less
/// than stepping over a few records, whose number and lengths the processor cannot predict.
#[cfg_attr(not(debug_assertions), inline(always))]
fn may_hold(bytes: &[u8], tag: u64) -> bool {
    let Some(last @ ..=48) = bytes.len().checked_sub(16) else { return true };
    let mut is_found = false;
    for start in [0, 16, 32, 48] {
        for byte in &bytes[last.min(start)..][..16] {
            is_found |= byte & 0x7f == tag as u8 & 0x7f;
        }
    }
    is_found
}

/// Takes a record off the front, and returns its tag and its value.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn take_record<'a>(input: &mut &'a [u8]) -> Result<(u32, &'a [u8]), Error> {
    if let [tag @ 8..0x80, ref after @ ..] = **input {
        let split = match (tag & 7, after) {
            (2, &[len @ ..0x80, ref rest @ ..]) => rest.split_at_checked(len.into()),
            (0, &[..0x80, ..]) => after.split_at_checked(1),
            (0, &[_, ..0x80, ..]) => after.split_at_checked(2),
            (0, &[_, _, ..0x80, ..]) => after.split_at_checked(3),
            (5, _) => after.split_at_checked(4),
            _ => None,
        };
        if let Some((value, rest)) = split {
            *input = rest;
            return Ok((tag.into(), value));
        }
    }
    let (tag, value, rest) = split_long_record(input)?;
    *input = rest;
    Ok((tag, value))
}

/// It takes no reference to the caller's cursor, which can therefore stay in registers.
#[inline(never)]
fn split_long_record(input: &[u8]) -> Result<(u32, &[u8], &[u8]), Error> {
    let mut records = wire::Records::new(input);
    let record = records.next().unwrap_or(Err("a message is empty")).map_err(corrupt)?;
    Ok((wire::tag(record.id, record.wire) as u32, record.value, records.rest()))
}

/// Takes one of the numbers of a packed record off the front.
#[inline]
pub(super) fn take_number<'a>(input: &mut &'a [u8], wire: WireType) -> Result<&'a [u8], Error> {
    let len = wire.width().or_else(|| Some(input.iter().position(|byte| *byte < 0x80)? + 1));
    len.and_then(|len| input.split_off(..len)).ok_or_else(|| corrupt("a number is cut short"))
}

#[cold]
pub(super) fn mistyped(tag: u32, expected: WireType) -> Error {
    let found = match tag & 7 {
        0 => WireType::Varint,
        1 => WireType::Fixed64,
        2 => WireType::Len,
        5 => WireType::Fixed32,
        _ => WireType::Group,
    };
    wrong_wire(found, expected)
}

/// Makes the error for bytes that a load may accept.
#[cold]
pub(super) fn not_canonical(cause: &str) -> Error {
    invalid(format!(
        "{cause}, and a view reads only the canonical form; load the save, and write it again"
    ))
}
