//! JSON, as a second spelling of the binary payload.
//!
//! Both directions stream, and the binary form is what gets checked, so JSON has no rules of its
//! own about constraints or keys. Of defaults it fills in only those of lists, sets and maps.

mod parse;
#[cfg(feature = "file")]
mod plain;
mod print;
mod scalars;
#[cfg(test)]
mod tests;

pub(crate) use parse::UnknownNames;
pub use writer::string;
pub(crate) use writer::{Writer, quoted};

pub(crate) use super::syntax::reader::Reader;
use super::syntax::{decimal, writer};
use super::transcoder::{Failure, Mode, Transcoder};
use crate::{Error, ErrorKind, Limits};

/// The ID of the field that holds an object's unknown members, each as its name and its text. No
/// declared field has it.
pub(crate) const SPARE_ID: u32 = *savewright_model::RESERVED_FIELD_IDS.start();

impl Transcoder {
    /// Returns the canonical payload that a JSON text spells.
    pub fn from_json(&self, text: &str, limits: &Limits) -> Result<Vec<u8>, Error> {
        let mut reader = Reader::new(text);
        let payload = self.read_json(&mut reader, limits, UnknownNames::Refuse)?;
        reader.finish().map(|()| payload)
    }

    /// Returns the records that a JSON text spells, with no check of constraints or keys.
    pub(crate) fn parse_json(&self, text: &str, limits: &Limits) -> Result<Vec<u8>, Error> {
        let mut parser =
            parse::Parser::new(&self.table, Reader::new(text), limits, UnknownNames::Refuse);
        parser.payload().and_then(|()| parser.reader.finish()).map(|()| parser.out)
    }

    /// Reads the reader's next value as a canonical payload.
    pub(crate) fn read_json(
        &self,
        reader: &mut Reader<'_>,
        limits: &Limits,
        unknown: UnknownNames,
    ) -> Result<Vec<u8>, Error> {
        let start = reader.clone();
        let mut parser = parse::Parser::new(&self.table, start.clone(), limits, unknown);
        parser.payload()?;
        *reader = parser.reader;
        let Failure { error, offset } = match self.rewrite(&[&parser.out], limits, Mode::Json, None)
        {
            Ok(payload) => return Ok(payload),
            // The whole text is too much, and no line of it is to blame.
            Err(failure) if failure.error.kind() == ErrorKind::Limit => return Err(failure.error),
            Err(failure) => failure,
        };
        // Reading again finds the line, so that a good text pays nothing for positions.
        drop(parser.out);
        Err(parse::Parser::new(&self.table, start, limits, unknown).locate(error, offset))
    }
}
