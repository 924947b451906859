//! From a value to a file.

use std::borrow::Cow;
use std::sync::Arc;
use std::{io, ptr};

use savewright_model::{Release, Schema};

use super::format::{self, Body, Writer};
use super::newer::NewerData;
use crate::payload::cache::Cache;
use crate::payload::transcoder::Transcoder;
use crate::payload::{convert, migrate};
use crate::{Compression, Error, ErrorKind, Format, Header, Options, Root, Stamp, Warnings};

/// What was written.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Saved {
    /// The file's header.
    pub header: Header,
    /// What the save got past: refs to nothing, and values that a store had to mend.
    pub warnings: Warnings,
}

/// Writes a whole binary save, with the default [`Options`].
pub fn to_bytes<T: Root>(value: &T) -> Result<Vec<u8>, Error> {
    Options::new().to_bytes(value)
}

impl Options {
    /// Writes a whole save. It fails where a load would: on a broken constraint, a repeated key or
    /// a limit.
    pub fn to_bytes<T: Root>(&self, value: &T) -> Result<Vec<u8>, Error> {
        Ok(self.file_of(value)?.0)
    }

    /// Writes what [`to_bytes`](Self::to_bytes) returns, and gives the header and the warnings.
    pub fn to_writer<T: Root>(&self, value: &T, mut out: impl io::Write) -> Result<Saved, Error> {
        let (bytes, saved) = self.file_of(value)?;
        out.write_all(&bytes).and_then(|()| out.flush()).map(|()| saved).map_err(|cause| {
            let message = format!("the save cannot be written: {cause}");
            Error::new(ErrorKind::Io, message).with_source(cause)
        })
    }

    fn file_of<T: Root>(&self, value: &T) -> Result<(Vec<u8>, Saved), Error> {
        let (mut payload, mut warnings) = (Vec::new(), Vec::new());
        convert::encode(value, &mut payload, &self.limits, Some(&mut warnings))?;
        let stamp = self.stamp.clone().unwrap_or_else(Stamp::first);
        let ((bytes, header), of_mods) = self.mods.save_with(&self.attachments, self, |all| {
            // Only a save with mods may be tried twice.
            let is_last = Arc::ptr_eq(&all, &self.attachments);
            let payload = if is_last { std::mem::take(&mut payload) } else { payload.clone() };
            let body = Body { payload, attachments: Cow::Borrowed(&all), extras: vec![] };
            self.assemble::<T>(body, stamp.clone(), None)
        })?;
        warnings.extend(of_mods);
        Ok((bytes, Saved { header, warnings: warnings.into() }))
    }

    /// Makes a file of a payload of the current version, or with `newer` of that version.
    pub(crate) fn assemble<T: Root>(
        &self,
        body: Body<'_>,
        stamp: Stamp,
        newer: Option<&NewerData>,
    ) -> Result<(Vec<u8>, Header), Error> {
        let mut header = self.header_for::<T>(stamp);
        let bytes = match (newer, self.format) {
            (Some(newer), _) => {
                header = newer.restamp(header);
                self.clone().format(newer.format).write_as(&newer.schema, &header, &body)
            }
            (None, Format::Json) => {
                self.write_json(migrate::current_transcoder::<T>(), &header, &body)
            }
            (None, Format::Binary) => shared_writer(
                migrate::timeline_of::<T>().current(),
                self.compression,
            )?
            .write(&header, &body, self.policy()),
        };
        Ok((bytes?, header))
    }

    pub(crate) fn header_for<T: Root>(&self, stamp: Stamp) -> Header {
        let generation = stamp.generation.max(self.min_generation);
        Header::new(migrate::timeline_of::<T>(), Stamp { generation, ..stamp })
    }

    /// Writes a file of any schema.
    pub(crate) fn write_as(
        &self,
        schema: &Schema,
        header: &Header,
        body: &Body<'_>,
    ) -> Result<Vec<u8>, Error> {
        match self.format {
            Format::Json => self.write_json(&Transcoder::of_root(schema), header, body),
            Format::Binary => {
                Writer::new(schema, self.compression)?.write(header, body, self.policy())
            }
        }
    }

    fn write_json(
        &self,
        transcoder: &Transcoder,
        header: &Header,
        body: &Body<'_>,
    ) -> Result<Vec<u8>, Error> {
        if self.key.is_some() {
            let message = "a JSON save cannot be signed; write it with no key, or as binary";
            return Err(Error::new(ErrorKind::Invalid, message));
        }
        format::json::write(transcoder, header, body, &self.limits).map(String::into_bytes)
    }
}

/// Returns the writer that all saves of a schema share. Compressing a descriptor takes longer than
/// all the rest of a small save.
pub(crate) fn shared_writer(
    release: &'static Release,
    compression: Compression,
) -> Result<&'static Writer, Error> {
    static WRITERS: Cache<(usize, u8), Writer> = Cache::new();
    let key = (ptr::from_ref(release).addr(), compression as u8);
    WRITERS.try_get(key, &|| Writer::new(&release.schema, compression))
}
