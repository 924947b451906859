//! Text as editors save it.

use std::borrow::Cow;

use super::Reader;
use crate::{Error, ErrorKind};

/// The text in a JSON file: UTF-8 or UTF-16, with or without a byte order mark.
pub fn text(bytes: &[u8]) -> Result<Cow<'_, str>, Error> {
    // With no mark, UTF-16 shows in the zero half of the first character, which is ASCII.
    match bytes {
        // UTF-32, whose mark starts as UTF-16's does.
        [0xff, 0xfe, 0, 0, ..] => Err(unreadable("", "UTF-8")),
        [0xff, 0xfe, rest @ ..] | rest @ [1..=0x7f, 0, ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] | rest @ [0, 1..=0x7f, ..] => utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => str::from_utf8(rest).map(Cow::from).map_err(|_| {
            unreadable(rest.utf8_chunks().next().map_or("", |chunk| chunk.valid()), "UTF-8")
        }),
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Cow<'static, str>, Error> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
        text.push(character.map_err(|_| unreadable(&text, "UTF-16"))?);
    }
    if odd_byte.is_empty() { Ok(text.into()) } else { Err(unreadable(&text, "UTF-16")) }
}

fn unreadable(before: &str, encoding: &str) -> Error {
    let message = format!("the text is not valid {encoding}; save it as UTF-8");
    Reader::new(before).place(Error::new(ErrorKind::Corrupt, message), before.len())
}
