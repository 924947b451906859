//! The types that are stored as their text. That of a `json` is its value on one line.

use std::str::FromStr;

use savewright_model::Textual;

use super::reader::Reader;
use super::writer::{Writer, quoted};
use crate::payload::error::invalid;
use crate::{Error, Json};

/// How deep a `json` may nest. Whatever reads one recurses.
const MAX_DEPTH: usize = 128;

impl FromStr for Json {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut reader = Reader::new(text);
        reader.one_line().and_then(|text| reader.finish().map(|()| Self(text)))
    }
}

/// Checks the text that a payload holds.
pub(crate) fn check(kind: Textual, text: &str) -> Result<(), Error> {
    let own = match kind {
        _ if text.is_empty() => return Ok(()),
        Textual::Json => text.parse().ok().map(|Json(own)| own),
        _ => kind.stored(text),
    };
    let fault = || invalid(format!("{} is not how a `{}` is stored", quoted(text), kind.name()));
    own.filter(|own| own == text).map(drop).ok_or_else(fault)
}

impl Reader<'_> {
    /// Reads a value, and gives the text that a payload holds for it.
    pub(crate) fn textual(&mut self, kind: Textual) -> Result<String, Error> {
        match kind {
            Textual::Json => self.one_line(),
            _ => self.scalar(&format!("a `{}`", kind.name()), |word| kind.stored(word)),
        }
    }

    pub(crate) fn one_line(&mut self) -> Result<String, Error> {
        let mut out = Writer::default();
        out.set_one_line(true);
        self.copy(&mut out, MAX_DEPTH).map(|()| out.finish())
    }

    fn copy(&mut self, out: &mut Writer, depth: usize) -> Result<(), Error> {
        match self.peek() {
            b'{' | b'[' if depth == 0 => {
                return Err(invalid(format!("a `json` nests at most {MAX_DEPTH} deep")));
            }
            b'{' => {
                self.begin_object().map(|()| out.begin_object())?;
                while let Some(key) = self.next_key()? {
                    self.copy(out.key(&key), depth - 1)?;
                }
                out.end_object();
            }
            b'[' => {
                self.begin_list().map(|()| out.begin_list())?;
                while self.next_item()? {
                    out.item();
                    self.copy(out, depth - 1)?;
                }
                out.end_list();
            }
            b'"' => out.string(&self.string()?),
            _ => out.word(self.verbatim()?),
        }
        Ok(())
    }
}

impl Writer {
    /// Writes the value that a canonical payload holds as this text.
    pub(crate) fn textual(&mut self, kind: Textual, text: &str) {
        match kind {
            Textual::Json if Reader::new(text).copy(self, MAX_DEPTH).is_ok() => {}
            Textual::Json => self.word("null"),
            _ => self.string(kind.shown(text)),
        }
    }
}
