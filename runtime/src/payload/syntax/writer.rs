//! Lays JSON out for people.

use std::fmt::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

/// The highest integer that a reader with only doubles keeps apart from its neighbours.
pub(crate) const MAX_EXACT: i128 = 1 << 53;
/// How many characters of a save's text a message repeats.
pub(crate) const MAX_QUOTED: usize = 60;

/// A JSON text under way. Before each value in an object or a list comes `key` or `item`.
#[derive(Default)]
pub(crate) struct Writer {
    pub(crate) out: String,
    depth: usize,
    /// Directly after `{` or `[`, where no comma is due.
    is_first: bool,
    pub(crate) is_one_line: bool,
}

impl Writer {
    pub(crate) fn finish(self) -> String {
        self.out
    }

    /// Says whether to keep what follows on one line, and returns the setting so far.
    #[inline]
    pub(crate) fn set_one_line(&mut self, is_one_line: bool) -> bool {
        std::mem::replace(&mut self.is_one_line, is_one_line)
    }

    #[inline]
    fn begin(&mut self, bracket: char) {
        self.out.push(bracket);
        self.depth += 1;
        self.is_first = true;
    }

    #[inline]
    fn end(&mut self, bracket: char) {
        self.depth -= 1;
        if !std::mem::take(&mut self.is_first) && !self.is_one_line {
            self.new_line();
        }
        self.out.push(bracket);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new_line(&mut self) {
        const LINE: &str = "\n                                ";
        let first = (2 * self.depth).min(LINE.len() - 1);
        // A copy of fixed size is inlined; one of `first` bytes is a call.
        let end = self.out.len() + 1 + first;
        self.out.push_str(LINE);
        self.out.truncate(end);
        (first..2 * self.depth).for_each(|_| self.out.push(' '));
    }

    #[inline]
    pub(crate) fn begin_object(&mut self) {
        self.begin('{');
    }

    #[inline]
    pub(crate) fn end_object(&mut self) {
        self.end('}');
    }

    #[inline]
    pub(crate) fn begin_list(&mut self) {
        self.begin('[');
    }

    #[inline]
    pub(crate) fn end_list(&mut self) {
        self.end(']');
    }

    /// Starts an element of a list.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn item(&mut self) {
        match (std::mem::take(&mut self.is_first), self.is_one_line) {
            (true, true) => {}
            (false, true) => self.out.push_str(", "),
            (is_first, false) => {
                if !is_first {
                    self.out.push(',');
                }
                self.new_line();
            }
        }
    }

    /// Starts a member of an object, and returns the writer for its value.
    pub(crate) fn key(&mut self, key: &str) -> &mut Self {
        self.item();
        self.string(key);
        self.out.push_str(": ");
        self
    }

    /// Starts a member whose key is a schema's name, which needs no escapes.
    #[inline]
    pub(crate) fn name(&mut self, name: &str) {
        self.item();
        self.out.push('"');
        self.out.push_str(name);
        self.out.push_str("\": ");
    }

    /// Writes `true`, `false`, `null` or a number.
    #[inline]
    pub(crate) fn word(&mut self, word: &str) {
        self.out.push_str(word);
    }

    /// Writes an integer, in quotes if it is past 2^53.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn integer(&mut self, number: impl Into<i128>) {
        match number.into() {
            // Digits that need no call, and no branch on how many they are.
            number @ 0..1000 => {
                let len = 1 + usize::from(number > 9) + usize::from(number > 99);
                let (front, end) = (number as u32 * [100, 10, 1][len - 1], self.out.len() + len);
                for digit in [front / 100, front / 10 % 10, front % 10] {
                    self.out.push(char::from(b'0' | digit as u8 & 15));
                }
                self.out.truncate(end);
            }
            number if number.abs() > MAX_EXACT => self.string(itoa::Buffer::new().format(number)),
            number => self.word(itoa::Buffer::new().format(number as i64)),
        }
    }

    /// Writes a string. It also escapes what JSON allows, but a terminal would act on.
    #[inline]
    pub(crate) fn string(&mut self, text: &str) {
        self.out.push('"');
        let is_plain = |byte: u8| (b' '..=b'~').contains(&byte) && byte != b'"' && byte != b'\\';
        if text.bytes().fold(true, |all, byte| all & is_plain(byte)) {
            self.out.push_str(text);
        } else {
            text.chars().for_each(|character| self.character(character));
        }
        self.out.push('"');
    }

    fn character(&mut self, character: char) {
        match character {
            '"' | '\\' => self.out.extend(['\\', character]),
            '\n' => self.out.push_str("\\n"),
            '\r' => self.out.push_str("\\r"),
            '\t' => self.out.push_str("\\t"),
            // Controls, line separators, and the marks that reorder text.
            '\0'..='\u{1f}'
            | '\u{7f}'..='\u{9f}'
            | '\u{2028}'..='\u{202e}'
            | '\u{2066}'..='\u{2069}' => {
                let _ = write!(self.out, "\\u{:04x}", u32::from(character));
            }
            _ => self.out.push(character),
        }
    }

    pub(crate) fn base64(&mut self, bytes: &[u8]) {
        self.out.push('"');
        STANDARD.encode_string(bytes, &mut self.out);
        self.out.push('"');
    }
}

/// Returns the text as a JSON string, which is also safe to print.
pub fn string(text: &str) -> String {
    let mut writer = Writer::default();
    writer.string(text);
    writer.finish()
}

/// Returns a save's text, made short and safe for a message.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(MAX_QUOTED) {
        Some((end, _)) => string(&format!("{}…", &text[..end])),
        None => string(text),
    }
}
