//! Pulls the parts of a JSON text one by one. It takes comments and trailing commas.
//!
//! Broken syntax is `Corrupt`. Well-formed JSON of the wrong kind is `Invalid`.

#[cfg(feature = "file")]
mod plain;
mod string;

use std::borrow::Cow;

use super::decimal;
use super::writer::quoted;
use crate::payload::error::invalid;
use crate::{Error, ErrorKind};

/// Which bytes can be part of a word: one load, where the test takes five branches.
static IN_WORD: [bool; 256] = {
    let (mut table, mut index) = ([false; 256], 0);
    while index < table.len() {
        let byte = index as u8;
        table[index] = byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'-' | b'+');
        index += 1;
    }
    table
};

/// A place in a text. Clone it to come back.
#[derive(Clone)]
pub(crate) struct Reader<'a> {
    text: &'a str,
    position: usize,
    /// Where the token last looked at begins.
    token: usize,
    /// Directly after `{` or `[`, where no comma is due.
    is_first: bool,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        Self { text, position: 0, token: 0, is_first: false }
    }

    /// Returns the first byte of the next token, or 0 at the end.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn peek(&mut self) -> u8 {
        let bytes = self.text.as_bytes();
        if bytes.get(self.position) == Some(&b' ') {
            self.position += 1;
        }
        match bytes.get(self.position) {
            Some(&byte @ b'!'..0x80) if byte != b'/' => {
                self.token = self.position;
                byte
            }
            _ => self.peek_past_space(),
        }
    }

    fn peek_past_space(&mut self) -> u8 {
        let bytes = self.text.as_bytes();
        loop {
            match bytes.get(self.position).copied().unwrap_or(0) {
                b'\n' => {
                    self.position += 1;
                    self.skip_indentation();
                }
                b' ' | b'\r' | b'\t' => self.position += 1,
                b'/' if self.skip_comment() => {}
                0x80.. if self.skip_wide_space() => {}
                byte => {
                    self.token = self.position;
                    return byte;
                }
            }
        }
    }

    /// Steps over indentation eight bytes at a time, since it is most of a pretty text.
    #[inline]
    fn skip_indentation(&mut self) {
        while let Some(eight) = self.text.as_bytes()[self.position..].first_chunk() {
            let others = u64::from_le_bytes(*eight) ^ u64::from_le_bytes([b' '; 8]);
            self.position += others.trailing_zeros() as usize / 8;
            if others != 0 {
                break;
            }
        }
    }

    #[cold]
    fn skip_comment(&mut self) -> bool {
        let rest = &self.text[self.position..];
        let len = match rest.strip_prefix("/*") {
            Some(inside) => inside.find("*/").map(|end| end + 4),
            None if rest.starts_with("//") => rest.find(['\n', '\r']).or(Some(rest.len())),
            None => None,
        };
        len.inspect(|len| self.position += len).is_some()
    }

    /// Steps over a space outside ASCII. Text that is pasted from a web page or a chat is indented
    /// with no-break spaces.
    #[cold]
    fn skip_wide_space(&mut self) -> bool {
        let next = self.text.get(self.position..).and_then(|rest| rest.chars().next());
        let space = next.filter(|next| next.is_whitespace());
        space.inspect(|space| self.position += space.len_utf8()).is_some()
    }

    /// Returns where the token last looked at begins, for [`Self::place`].
    #[inline]
    pub(crate) fn token(&self) -> usize {
        self.token
    }

    /// Gives an error the line and column of the token last looked at, unless it has them.
    #[cold]
    pub(crate) fn here(&self, error: Error) -> Error {
        if error.line_column().is_some() { error } else { self.place(error, self.token) }
    }

    #[cold]
    pub(crate) fn place(&self, error: Error, position: usize) -> Error {
        let before = self.text.get(..position).unwrap_or(self.text);
        let line_end = if self.text.contains('\n') { '\n' } else { '\r' };
        let line_start = before.rfind(line_end).map_or(0, |end| end + 1);
        let line = before.bytes().filter(|byte| char::from(*byte) == line_end).count();
        error.at_line(line + 1, before[line_start..].chars().count() + 1)
    }

    /// Makes the error for a value of another kind than `expected`, or for no value.
    #[cold]
    pub(crate) fn expected(&mut self, expected: &str) -> Error {
        let found = match self.peek() {
            b'{' => "an object".into(),
            b'[' => "a list".into(),
            b'"' => match self.clone().string() {
                Ok(text) => quoted(&text),
                Err(error) => return error,
            },
            _ => match self.clone().word() {
                word @ ("true" | "false" | "null") => word.into(),
                word if word.parse::<f64>().is_ok() => word.chars().take(40).collect(),
                _ => return self.syntax(expected),
            },
        };
        self.here(invalid(format!("expected {expected}, found {found}")))
    }

    #[cold]
    fn syntax(&self, expected: &str) -> Error {
        let rest = &self.text[self.position..];
        let message = match rest.chars().next() {
            None => format!("the text ends where {expected} should follow"),
            Some(_) if rest.starts_with("/*") => "this comment has no `*/`".into(),
            Some('\'' | '“' | '”' | '„') => "JSON takes only straight double quotes".into(),
            Some(first) => match self.clone().word() {
                "" => format!("expected {expected}, found {first:?}"),
                word => format!("expected {expected}, found {} with no quotes", quoted(word)),
            },
        };
        self.broken(message, self.position)
    }

    fn broken(&self, message: impl Into<String>, position: usize) -> Error {
        self.place(Error::new(ErrorKind::Corrupt, message), position)
    }

    #[inline]
    fn begin(&mut self, bracket: u8, name: &str) -> Result<(), Error> {
        if self.peek() != bracket {
            return Err(self.expected(name));
        }
        self.position += 1;
        self.is_first = true;
        Ok(())
    }

    #[inline]
    pub(crate) fn begin_object(&mut self) -> Result<(), Error> {
        self.begin(b'{', "an object")
    }

    #[inline]
    pub(crate) fn begin_list(&mut self) -> Result<(), Error> {
        self.begin(b'[', "a list")
    }

    /// Steps over the comma before the next member, or over the closing bracket.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn has_next(&mut self, closing: u8, expected: &str) -> Result<bool, Error> {
        let mut byte = self.peek();
        if !std::mem::take(&mut self.is_first) && byte != closing {
            if byte != b',' {
                return Err(self.syntax(expected));
            }
            self.position += 1;
            byte = self.peek();
        }
        self.position += usize::from(byte == closing);
        Ok(byte != closing)
    }

    /// Says whether the list has another element. If not, it is closed.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn next_item(&mut self) -> Result<bool, Error> {
        self.has_next(b']', "`,` or `]`")
    }

    /// Says whether the object has another member, whose key is then the next value.
    #[inline]
    pub(crate) fn next_member(&mut self) -> Result<bool, Error> {
        let has_next = self.has_next(b'}', "`,` or `}`")?;
        if has_next && self.peek() != b'"' {
            return Err(self.syntax("a name in double quotes"));
        }
        Ok(has_next)
    }

    /// Steps over the colon after a key. Errors go on pointing at the key.
    #[inline]
    pub(crate) fn colon(&mut self) -> Result<(), Error> {
        let key = self.token;
        if self.peek() != b':' {
            return Err(self.syntax("`:`"));
        }
        self.position += 1;
        self.token = key;
        Ok(())
    }

    /// Returns the object's next key, whose value comes next. `None` closes the object.
    #[inline]
    pub(crate) fn next_key(&mut self) -> Result<Option<Cow<'a, str>>, Error> {
        if !self.next_member()? {
            return Ok(None);
        }
        let key = self.string()?;
        self.colon().map(|()| Some(key))
    }

    /// Steps over the object's next key if it is this name, spelled with no escapes.
    #[inline]
    pub(crate) fn key_is(&mut self, name: &str) -> bool {
        let rest = self.text.as_bytes().get(self.position + 1..).unwrap_or_default();
        let is_next =
            rest.strip_prefix(name.as_bytes()).is_some_and(|rest| rest.starts_with(b"\":"));
        self.position += if is_next { name.len() + 3 } else { 0 };
        is_next
    }

    /// Reads what stands without quotes: a number, `true`, `false`, `null` or a mistake.
    #[inline]
    fn word(&mut self) -> &'a str {
        let (start, bytes) = (self.position, self.text.as_bytes());
        let mut end = start;
        while end < bytes.len() && IN_WORD[usize::from(bytes[end])] {
            end += 1;
        }
        self.position = end;
        &self.text[start..end]
    }

    /// Reads a word, quoted or not, as `parse` reads it.
    #[inline]
    pub(crate) fn scalar<T>(
        &mut self,
        expected: &str,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Result<T, Error> {
        let value = if self.peek() == b'"' { parse(&self.string()?) } else { parse(self.word()) };
        value.ok_or_else(|| {
            self.position = self.token;
            self.expected(expected)
        })
    }

    /// Reads a whole number that is not negative, quoted or not.
    pub(crate) fn unsigned<T: TryFrom<i128>>(&mut self) -> Result<T, Error> {
        let whole = |word: &str| decimal::integer(word).filter(|number| *number >= 0);
        self.scalar("a whole number in range", |word| T::try_from(whole(word)?).ok())
    }

    /// Steps over a `null`, if that is next.
    #[inline]
    pub(crate) fn null(&mut self) -> bool {
        let is_null = self.peek() == b'n' && self.text[self.position..].starts_with("null");
        self.position += if is_null { 4 } else { 0 };
        is_null
    }

    /// Steps over one value, however deep.
    pub(crate) fn skip(&mut self) -> Result<(), Error> {
        let mut open_objects = Vec::new();
        loop {
            match self.peek() {
                bracket @ (b'{' | b'[') => {
                    self.begin(bracket, "")?;
                    open_objects.push(bracket == b'{');
                }
                b'"' => drop(self.string()?),
                _ => self.scalar("a value", |word| {
                    let is_keyword = matches!(word, "true" | "false" | "null");
                    (is_keyword || word.parse::<f64>().is_ok()).then_some(())
                })?,
            }
            loop {
                match open_objects.last() {
                    None => return Ok(()),
                    Some(true) if self.next_key()?.is_some() => break,
                    Some(false) if self.next_item()? => break,
                    Some(_) => open_objects.pop(),
                };
            }
        }
    }

    /// Steps over one value, and gives its text.
    pub(crate) fn verbatim(&mut self) -> Result<&'a str, Error> {
        self.peek();
        let start = self.position;
        self.skip().map(|()| &self.text[start..self.position])
    }

    /// Checks that nothing but space and comments follows.
    pub(crate) fn finish(&mut self) -> Result<(), Error> {
        self.peek();
        if self.position < self.text.len() {
            Err(self.syntax("the end of the text"))
        } else {
            Ok(())
        }
    }
}
