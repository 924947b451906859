//! Text files as editors save them: schemas, histories and JSON saves.

use std::borrow::Cow;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

/// How a file spells its characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding {
    units: &'static encoding_rs::Encoding,
    has_bom: bool,
}

/// The text of a file.
#[derive(Clone, Debug)]
pub struct Decoded<'a> {
    /// The text with no byte order mark, and with U+FFFD for bytes that are not in its encoding.
    pub text: Cow<'a, str>,
    /// How the file spelled it.
    pub encoding: Encoding,
    /// The offset of the first U+FFFD in the text, if the file has such bytes.
    pub first_error: Option<usize>,
}

/// Reads UTF-8 or UTF-16, with or without a byte order mark.
pub fn decode_text(bytes: &[u8]) -> Decoded<'_> {
    let (units, bom_len) = match bytes {
        // UTF-32, whose mark starts as UTF-16's does. As UTF-8 it is refused at once.
        [0xff, 0xfe, 0, 0, ..] => (UTF_8, 0),
        // With no mark, UTF-16 shows in the zero half of the first character, which is ASCII.
        [1..=0x7f, 0, ..] => (UTF_16LE, 0),
        [0, 1..=0x7f, ..] => (UTF_16BE, 0),
        _ => encoding_rs::Encoding::for_bom(bytes).unwrap_or((UTF_8, 0)),
    };
    let (text, has_errors) = units.decode_without_bom_handling(&bytes[bom_len..]);
    let first_error = has_errors.then(|| text.find(char::REPLACEMENT_CHARACTER)).flatten();
    Decoded { text, encoding: Encoding { units, has_bom: bom_len > 0 }, first_error }
}

impl Encoding {
    /// Returns `UTF-8`, `UTF-16LE` or `UTF-16BE`.
    pub fn name(self) -> &'static str {
        self.units.name()
    }

    /// Spells a text as the file was spelled. The library writes no UTF-16, so std does that.
    pub fn encode(self, text: &str) -> Vec<u8> {
        let text = if self.has_bom { format!("\u{feff}{text}") } else { text.to_owned() };
        let unit = if self.units == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
        if self.units == UTF_8 {
            text.into_bytes()
        } else {
            text.encode_utf16().flat_map(unit).collect()
        }
    }
}
