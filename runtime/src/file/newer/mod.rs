//! What an older build holds on to after it has loaded a newer build's save.

mod retain;
mod spare;

use savewright_model::Schema;

use crate::payload::transcoder::{Mode, Transcoder};
use crate::{Error, Format, Header, Limits};
use retain::Retained;
pub(crate) use spare::with_spare_fields;

/// Writes a payload with the zeros that its canonical form leaves out. It then has the same values
/// in a version with other defaults.
pub(crate) fn explicit(
    own: &Transcoder,
    payload: &[u8],
    limits: &Limits,
) -> Result<Vec<u8>, Error> {
    // The zeros are in no file, so they count only as memory.
    let limits = Limits { file_size: limits.file_size.saturating_add(limits.memory), ..*limits };
    own.rewrite(&[payload], &limits, Mode::Explicit, None).map_err(|failure| failure.error)
}

/// A later version's schema and stamp, and the data of it that this build has no place for.
pub(crate) struct NewerData {
    header: Header,
    /// The form that it came in, and must go back in. As binary, what JSON added has no field IDs.
    /// As JSON, a new variant has a name that this build could not read again.
    pub(super) format: Format,
    pub(super) schema: Schema,
    retained: Retained,
}

impl NewerData {
    /// Splits a payload of `schema` into one of `ours`, and the rest.
    pub(crate) fn split(
        header: &Header,
        format: Format,
        schema: Schema,
        ours: &Transcoder,
        payload: &[u8],
        limits: &Limits,
    ) -> Result<(Vec<u8>, Self), Error> {
        let (payload, retained) = retain::split(&schema, ours, payload, limits)?;
        Ok((payload, Self { header: header.clone(), format, schema, retained }))
    }

    /// Makes a payload of `ours` one of the later version again. What it returns has forgotten the
    /// records that the game removed, so a key that is used again starts afresh.
    pub(crate) fn restore(
        &self,
        ours: &Transcoder,
        payload: &mut Vec<u8>,
        limits: &Limits,
    ) -> Result<Self, Error> {
        *payload = self.retained.restore(ours, payload, limits)?;
        Ok(Self::split(&self.header, self.format, self.schema.clone(), ours, payload, limits)?.1)
    }

    /// Returns the same header, under the later version's stamp.
    pub(crate) fn restamp(&self, header: Header) -> Header {
        header.with_schema_of(&self.header)
    }
}
