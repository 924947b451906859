//! Strings and their escapes.

use std::borrow::Cow;

use super::Reader;
use crate::Error;

impl<'a> Reader<'a> {
    #[inline]
    pub(crate) fn string(&mut self) -> Result<Cow<'a, str>, Error> {
        if self.peek() != b'"' {
            return Err(self.expected("a string"));
        }
        self.position += 1;
        let plain = self.plain_text();
        if self.text.as_bytes().get(self.position) != Some(&b'"') {
            return self.rest_of_string(plain.into()).map(Cow::Owned);
        }
        self.position += 1;
        Ok(plain.into())
    }

    fn rest_of_string(&mut self, mut text: String) -> Result<String, Error> {
        loop {
            let backslash = self.position;
            self.position += 1;
            match self.text.as_bytes().get(backslash) {
                Some(b'"') => return Ok(text),
                Some(b'\\') => text.push(self.escape().ok_or_else(|| self.no_escape(backslash))?),
                _ => {
                    self.position = backslash;
                    return Err(self.broken("this string has no closing quote", self.token));
                }
            }
            text.push_str(self.plain_text());
        }
    }

    /// Reads the text up to a quote, an escape, or a byte that no string may hold.
    #[inline]
    fn plain_text(&mut self) -> &'a str {
        let is_plain = |byte: u8| (byte != b'"') & (byte != b'\\') & (byte != b'\n') & (byte != 0);
        let rest = &self.text[self.position..];
        // With no early exit, sixteen bytes take one test.
        let is_all_plain =
            |block: &&[u8; 16]| block.iter().fold(true, |all, &byte| all & is_plain(byte));
        let mut len = 16 * rest.as_bytes().as_chunks().0.iter().take_while(is_all_plain).count();
        len += rest.bytes().skip(len).take_while(|&byte| is_plain(byte)).count();
        self.position += len;
        &rest[..len]
    }

    #[cold]
    fn no_escape(&self, backslash: usize) -> Error {
        let digits = self.text[backslash..].strip_prefix("\\u").and_then(|rest| rest.get(..4));
        let message = match digits.map(|digits| u16::from_str_radix(digits, 16)) {
            Some(Ok(0xd800..=0xdfff)) => "this escape is half of a character; write it whole",
            _ => "this is not an escape; a backslash is written `\\\\`",
        };
        self.broken(message, backslash)
    }

    fn escape(&mut self) -> Option<char> {
        let rest = &self.text[self.position..];
        let unit = |at: usize| {
            let digits = rest.get(at..at + 4).filter(|digits| !digits.starts_with('+'))?;
            u16::from_str_radix(digits, 16).ok()
        };
        let (character, len) = match *rest.as_bytes().first()? {
            byte @ (b'"' | b'\\' | b'/') => (byte.into(), 1),
            b'b' => ('\u{8}', 1),
            b'f' => ('\u{c}', 1),
            b'n' => ('\n', 1),
            b'r' => ('\r', 1),
            b't' => ('\t', 1),
            b'u' => match char::from_u32(unit(1)?.into()) {
                Some(character) => (character, 5),
                None if rest.get(5..7)? == "\\u" => {
                    (char::decode_utf16([unit(1)?, unit(7)?]).next()?.ok()?, 11)
                }
                None => return None,
            },
            _ => return None,
        };
        self.position += len;
        Some(character)
    }
}
