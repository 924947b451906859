//! Reads a file as a game's slot would, from the game's history and with none of its code.

use savewright_model::{Release, Timeline};

use super::SaveFile;
use crate::admit::{self, Fit, admit};
use crate::dynamic::Transcoder;
use crate::file::json::Envelope;
use crate::file::{Body, Opened, Reader};
use crate::json::with_spare_fields;
use crate::newer::Newer;
use crate::{Error, Format, Header, Options, Warning, mend};

impl SaveFile {
    /// Its header, with no look at the rest.
    pub fn header(&self, options: &Options) -> Result<Header, Error> {
        options.header_from(self)
    }

    /// The error or the warnings of a load by the game with this history, up to the point where
    /// an older save would be migrated.
    pub fn judge(&self, timeline: &Timeline, options: &Options) -> Result<Vec<Warning>, Error> {
        let header = self.header(options)?;
        let (release, fit) = admit(&header, timeline, options)?;
        let ours = Transcoder::of_root(&release.schema);
        let game = Game { header: &header, release, fit, ours: &ours, options };
        let body = match options.open(self)? {
            Opened::Binary(reader) => game.fit_binary(&reader)?,
            Opened::Json(text) => game.fit_json(&text)?,
        };
        let mut warnings = Vec::from_iter(admit::warning(&header, fit));
        ours.canonical(&body.payload, &options.limits, Some(&mut warnings))?;
        warnings.extend(mend::warnings(&body.mends()));
        Ok(warnings)
    }
}

/// A file's header, and the release that the game reads the file as.
struct Game<'a> {
    header: &'a Header,
    release: &'a Release,
    fit: Fit,
    ours: &'a Transcoder,
    options: &'a Options,
}

impl Game<'_> {
    fn fit_binary(&self, reader: &Reader<'_>) -> Result<Body<'static>, Error> {
        let Self { header, release, ours, .. } = *self;
        let (body, limits) = (reader.body()?, &self.options.limits);
        let payload = match self.fit {
            Fit::Same => return Ok(body),
            Fit::Other => {
                let theirs = reader.schema()?;
                admit::check_automatic(&theirs, &release.schema, header)?;
                ours.adapt(&Transcoder::of_root(&theirs), &body.payload, limits)?
            }
            Fit::Newer => {
                let theirs = reader.schema()?;
                admit::check_additive(&release.schema, &theirs, header)?;
                Newer::split(header, Format::Binary, theirs, ours, &body.payload, limits)?.0
            }
        };
        Ok(Body { payload, ..body })
    }

    fn fit_json(&self, text: &str) -> Result<Body<'static>, Error> {
        let Self { header, release, fit, ours, options } = *self;
        let read = |transcoder: &Transcoder, is_newer| {
            let body = Envelope::read(text)?.into_body(transcoder, is_newer, &options.limits);
            body.map_err(|error| admit::blame_schema(error, header, release, fit))
        };
        let body = read(ours, fit == Fit::Newer)?;
        if fit == Fit::Newer {
            let spare = with_spare_fields(&release.schema);
            let whole = read(&Transcoder::of_root(&spare), false)?;
            Newer::split(header, Format::Json, spare, ours, &whole.payload, &options.limits)?;
        }
        Ok(body)
    }
}
