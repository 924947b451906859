//! From a file to a value.

use std::borrow::Cow;

use savewright_model::{Release, Schema, Timeline};

use super::admit::{Fit, admit};
use super::format::json::Envelope;
use super::format::{Body, Opened, Reader, Source, Stack};
use super::newer::Newer;
use super::{admit, draft, format, mend};
use crate::payload::json::with_spare_fields;
use crate::payload::transcoder::Transcoder;
use crate::payload::{convert, migrate};
use crate::{Attachments, Error, Fallback, Format, Header, Mend, Options, Root, Stamp, Warning};

/// A value, with what its file said about it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Loaded<T> {
    /// The save, at the current version.
    pub value: T,
    /// The file's header, from before any migration.
    pub header: Header,
    /// What the load got past.
    pub warnings: Vec<Warning>,
    /// The file's attachments.
    pub attachments: Attachments,
    /// The originals of the values that saves of this playthrough had to mend, oldest first.
    pub mends: Vec<Mend>,
    /// `Some` if a slot's current file is damaged, and this is an earlier one.
    pub fallback: Option<Fallback>,
}

impl<T> Loaded<T> {
    /// The value of `body`, whose payload is not looked at.
    pub(crate) fn new(
        value: T,
        header: Header,
        mut warnings: Vec<Warning>,
        body: Body<'_>,
    ) -> Self {
        let mends = body.mends();
        warnings.extend(mend::warnings(&mends));
        let attachments = body.attachments.into_owned();
        Self { value, header, warnings, attachments, mends, fallback: None }
    }
}

/// Loads a binary or JSON save of any released version, with the default [`Options`].
pub fn from_bytes<T: Root>(bytes: &[u8]) -> Result<Loaded<T>, Error> {
    Options::new().from_bytes(bytes)
}

/// A file's contents, with its payload in the form of one of this build's versions.
pub(crate) struct Fitted {
    pub(crate) header: Header,
    pub(crate) body: Body<'static>,
    pub(crate) version: u32,
    pub(crate) fit: Fit,
}

/// The versions that a game knows. The command has them too, with none of the game's types.
#[derive(Clone, Copy)]
pub(crate) struct Versions<'a> {
    pub(crate) timeline: &'a Timeline,
    pub(crate) transcoder: &'a dyn Fn(&Release) -> &'a Transcoder,
}

impl Versions<'static> {
    pub(crate) fn of<T: Root>() -> Self {
        Self { timeline: convert::timeline_of::<T>(), transcoder: &transcoder::<T> }
    }
}

impl Options {
    /// Loads a binary or JSON save of any released version.
    pub fn from_bytes<T: Root>(&self, bytes: &[u8]) -> Result<Loaded<T>, Error> {
        self.load_from(&bytes, None)
    }

    /// `newer` receives what a later version's save holds beyond the value.
    pub(crate) fn load_from<T: Root>(
        &self,
        source: &dyn Source,
        newer: Option<&mut Option<Newer>>,
    ) -> Result<Loaded<T>, Error> {
        self.decode(self.fit(source, Versions::of::<T>(), newer)?)
    }

    pub(crate) fn fit(
        &self,
        source: &dyn Source,
        versions: Versions<'_>,
        newer: Option<&mut Option<Newer>>,
    ) -> Result<Fitted, Error> {
        match self.open(source)? {
            Opened::Binary(reader) => self.fit_binary(&reader, versions, newer),
            Opened::Json(text) => {
                let fitted = self.fit_json(&text, versions)?;
                if let Some(newer) = newer.filter(|_| fitted.fit == Fit::Newer) {
                    *newer = Some(self.rest_of_json(&text, versions, &fitted.header)?);
                }
                Ok(fitted)
            }
        }
    }

    pub(crate) fn decode<T: Root>(&self, fitted: Fitted) -> Result<Loaded<T>, Error> {
        let Fitted { header, mut body, version, fit } = fitted;
        let mut warnings = Vec::from_iter(admit::warning(&header, fit));
        let (limits, context) = (&self.limits, &self.context);
        let payload = std::mem::take(&mut body.payload).into();
        let (value, size) = migrate::load_root(payload, version, limits, context, &mut warnings)?;
        if version < T::VERSION || fit == Fit::Other {
            self.check_room(&value, size, &body)?;
        }
        Ok(Loaded::new(value, header, warnings, body))
    }

    /// Checks that a value which may have grown to `size` bytes still makes a file with the rest of
    /// `body`. Only near the limit does that take a trial.
    fn check_room<T: Root>(&self, value: &T, size: u64, body: &Body<'_>) -> Result<(), Error> {
        /// The longest descriptor.
        const ALLOWANCE: u64 = 8 << 20;
        let extras = body.extras.iter().map(|extra| extra.data.len());
        let beside: usize = body.attachments.values().map(Vec::len).chain(extras).sum();
        if size + beside as u64 + ALLOWANCE <= self.limits.file_size as u64 / 2 {
            return Ok(());
        }
        let (mut payload, attachments) = (Vec::new(), Cow::Borrowed(&*body.attachments));
        convert::encode(value, &mut payload, &self.limits, None)?;
        let body = Body { payload, attachments, extras: body.extras.clone() };
        self.clone().format(Format::Binary).assemble::<T>(body, Stamp::BLANK, None).map(drop)
    }

    /// Shows that a file loads. Checksums suffice for one that meets no hook, or that has the
    /// header of one that has loaded.
    pub(crate) fn prove<T: Root>(
        &self,
        source: &dyn Source,
        proven: Option<&Header>,
    ) -> Result<Header, Error> {
        if let Opened::Binary(reader) = self.open(source)? {
            let header = reader.header();
            let (_, fit) = admit(header, convert::timeline_of::<T>(), self)?;
            let has_no_hooks = header.version == T::VERSION || header.version > T::LAST_HOOKS;
            if fit == Fit::Same && has_no_hooks || proven == Some(header) {
                return reader.check().map(|()| header.clone());
            }
        }
        // A newer save whose additions cannot be kept does not load into a slot.
        Ok(self.load_from::<T>(source, Some(&mut None))?.header)
    }

    /// Checks a file of any root against its checksums, or as JSON.
    pub(crate) fn check(&self, source: &dyn Source) -> Result<(), Error> {
        match self.open(source)? {
            Opened::Binary(_) => {
                Stack::open(source, &self.limits, None)?.layers().iter().try_for_each(Reader::check)
            }
            Opened::Json(text) => {
                Envelope::read(&text)?.finish(|data| data.skip().map(|()| Vec::new())).map(drop)
            }
        }
    }

    pub(crate) fn open<'s>(&self, source: &'s dyn Source) -> Result<Opened<'s>, Error> {
        format::open(source, &self.limits, self.key.as_ref())
    }

    fn fit_binary(
        &self,
        reader: &Reader<'_>,
        versions: Versions<'_>,
        newer: Option<&mut Option<Newer>>,
    ) -> Result<Fitted, Error> {
        let header = reader.header().clone();
        let (release, fit) = admit(&header, versions.timeline, self)?;
        let mut body = reader.body()?;
        if fit != Fit::Same {
            let (schema, ours) = (reader.schema()?, (versions.transcoder)(release));
            if fit == Fit::Other {
                draft::check(&header, Some(&schema), release, versions.timeline)?;
            }
            body.payload = self.refit(&body.payload, schema, &header, release, ours, newer)?;
        }
        Ok(Fitted { header, body, version: release.schema.version, fit })
    }

    /// Rewrites a payload of the file's own schema as one of the release, whose transcoder is `ours`.
    /// `newer` receives what a later version's payload holds beyond the release.
    pub(crate) fn refit(
        &self,
        payload: &[u8],
        schema: Schema,
        header: &Header,
        release: &Release,
        ours: &Transcoder,
        newer: Option<&mut Option<Newer>>,
    ) -> Result<Vec<u8>, Error> {
        if schema.version <= release.schema.version {
            admit::check_automatic(&schema, &release.schema, header)?;
            return draft::adapt(payload, &schema, release, ours, &self.limits);
        }
        admit::check_additive(&release.schema, &schema, header)?;
        let Some(newer) = newer else { return ours.canonical(payload, &self.limits, None) };
        let (payload, rest) =
            Newer::split(header, Format::Binary, schema, ours, payload, &self.limits)?;
        *newer = Some(rest);
        Ok(payload)
    }

    /// What a later version's JSON save holds beyond this build's fields.
    fn rest_of_json(
        &self,
        text: &str,
        versions: Versions<'_>,
        header: &Header,
    ) -> Result<Newer, Error> {
        let (release, limits) = (versions.timeline.current(), &self.limits);
        let schema = with_spare_fields(&release.schema);
        let body = Envelope::read(text)?.into_body(&Transcoder::of_root(&schema), false, limits);
        let body = body.map_err(|error| admit::blame_schema(error, header, release, Fit::Newer))?;
        let ours = (versions.transcoder)(release);
        Ok(Newer::split(header, Format::Json, schema, ours, &body.payload, limits)?.1)
    }

    pub(crate) fn fit_json(&self, text: &str, versions: Versions<'_>) -> Result<Fitted, Error> {
        let envelope = Envelope::read(text)?;
        let header = envelope.header.clone();
        let (release, fit) = admit(&header, versions.timeline, self)?;
        let body =
            envelope.into_body((versions.transcoder)(release), fit == Fit::Newer, &self.limits);
        let body = body.map_err(|error| admit::blame_schema(error, &header, release, fit))?;
        if fit == Fit::Other {
            draft::check(&header, None, release, versions.timeline)?;
        }
        Ok(Fitted { header, body, version: release.schema.version, fit })
    }
}

pub(crate) fn transcoder<T: Root>(release: &Release) -> &'static Transcoder {
    convert::transcoder_of::<T>(release.schema.version).expect("the release is the root's own")
}
