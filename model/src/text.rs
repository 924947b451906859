//! Text files as editors save them: schemas, histories and JSON saves.

use std::borrow::Cow;

/// How a file spells its characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding {
    units: Units,
    has_bom: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Units {
    Utf8,
    Utf16Le,
    Utf16Be,
}

/// The text of a file.
#[derive(Clone, Debug)]
pub struct Decoded<'a> {
    /// The text with no byte order mark, and with U+FFFD for bytes that are not in its encoding.
    pub text: Cow<'a, str>,
    /// How the file spelled it.
    pub encoding: Encoding,
    /// Where in the text the first such bytes stand, if the file has any.
    pub first_error: Option<usize>,
}

/// Reads UTF-8 or UTF-16, with or without a byte order mark.
pub fn decode_text(bytes: &[u8]) -> Decoded<'_> {
    let (units, rest) = match bytes {
        // UTF-32, whose mark starts as UTF-16's does. As UTF-8 it is refused at once.
        [0xff, 0xfe, 0, 0, ..] => (Units::Utf8, bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] => (Units::Utf8, rest),
        // With no mark, UTF-16 shows in the zero half of the first character, which is ASCII.
        [0xff, 0xfe, rest @ ..] | rest @ [1..=0x7f, 0, ..] => (Units::Utf16Le, rest),
        [0xfe, 0xff, rest @ ..] | rest @ [0, 1..=0x7f, ..] => (Units::Utf16Be, rest),
        _ => (Units::Utf8, bytes),
    };
    let (text, first_error) = match units {
        Units::Utf8 => match str::from_utf8(rest) {
            Ok(text) => (text.into(), None),
            Err(error) => (String::from_utf8_lossy(rest), Some(error.valid_up_to())),
        },
        Units::Utf16Le => decode_utf16(rest, u16::from_le_bytes),
        Units::Utf16Be => decode_utf16(rest, u16::from_be_bytes),
    };
    Decoded { text, encoding: Encoding { units, has_bom: rest.len() < bytes.len() }, first_error }
}

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> (Cow<'_, str>, Option<usize>) {
    // A last odd byte counts as half of a surrogate pair, which is an error too.
    let units = bytes.chunks(2).map(|pair| pair.try_into().map_or(0xd800, unit));
    let (mut text, mut first_error) = (String::new(), None);
    for decoded in char::decode_utf16(units) {
        first_error = first_error.or(decoded.is_err().then_some(text.len()));
        text.push(decoded.unwrap_or(char::REPLACEMENT_CHARACTER));
    }
    (text.into(), first_error)
}

impl Encoding {
    /// Returns `UTF-8`, `UTF-16LE` or `UTF-16BE`.
    pub fn name(self) -> &'static str {
        match self.units {
            Units::Utf8 => "UTF-8",
            Units::Utf16Le => "UTF-16LE",
            Units::Utf16Be => "UTF-16BE",
        }
    }

    /// Spells a text as the file was spelled.
    pub fn encode(self, text: &str) -> Vec<u8> {
        let text = if self.has_bom { format!("\u{feff}{text}") } else { text.to_owned() };
        match self.units {
            Units::Utf8 => text.into_bytes(),
            Units::Utf16Le => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Units::Utf16Be => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_replacement_character_that_the_file_holds_is_no_error() {
        for units in [Units::Utf8, Units::Utf16Le, Units::Utf16Be] {
            let mut bytes = Encoding { units, has_bom: true }.encode("\u{fffd}\n");
            assert_eq!(decode_text(&bytes).first_error, None);
            bytes.push(0xff);
            assert_eq!(decode_text(&bytes).first_error, Some(4), "{units:?}");
        }
    }
}
