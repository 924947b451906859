//! From a file to a value.

use std::borrow::Cow;

use savewright_model::{Release, Schema, Timeline, Version};

use super::compatibility::{SchemaMatch, release_for};
use super::format::json::Envelope;
use super::format::{Body, Opened, Reader, Source, Stack};
use super::newer::{NewerData, with_spare_fields};
use super::{compatibility, draft, format, mend, older};
use crate::payload::transcoder::Transcoder;
use crate::payload::{convert, migrate};
use crate::{
    Attachments, Error, Fallback, Format, Header, Mend, Migrated, Options, Released, Root, Stamp,
    Warning,
};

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
    /// Joins a value to what else its file holds. The payload of `body` is not looked at.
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
pub(crate) struct Unpacked {
    pub(crate) header: Header,
    pub(crate) body: Body<'static>,
    pub(crate) version: Version,
    pub(crate) schema_match: SchemaMatch,
}

/// The versions that a game knows. The command has them too, with none of the game's types.
#[derive(Clone, Copy)]
pub(crate) struct KnownVersions<'a> {
    pub(crate) timeline: &'a Timeline,
    pub(crate) transcoder: &'a dyn Fn(&Release) -> &'a Transcoder,
}

impl KnownVersions<'static> {
    pub(crate) fn of<T: Root>() -> Self {
        Self { timeline: migrate::timeline_of::<T>(), transcoder: &transcoder::<T> }
    }
}

impl Options {
    /// Loads a binary or JSON save of any released version.
    pub fn from_bytes<T: Root>(&self, bytes: &[u8]) -> Result<Loaded<T>, Error> {
        self.load_from(&bytes, None)
    }

    /// Does what [`migrate`](crate::migrate()) does, with these limits and this context.
    pub fn migrate<Old: Released>(&self, old: Old) -> Result<Migrated<Old::Current>, Error> {
        migrate::migrate_with(old, &self.limits, &self.context)
    }

    /// Loads a save from any source. `newer` receives what a later version's save holds beyond the
    /// value.
    pub(crate) fn load_from<T: Root>(
        &self,
        source: &dyn Source,
        newer: Option<&mut Option<NewerData>>,
    ) -> Result<Loaded<T>, Error> {
        self.decode(self.unpack(source, KnownVersions::of::<T>(), newer)?)
    }

    pub(crate) fn unpack(
        &self,
        source: &dyn Source,
        versions: KnownVersions<'_>,
        newer: Option<&mut Option<NewerData>>,
    ) -> Result<Unpacked, Error> {
        match self.open(source)? {
            Opened::Binary(reader) => self.unpack_binary(&reader, versions, newer),
            Opened::Json(text) => {
                let unpacked = self.unpack_json(&text, versions)?;
                if let Some(newer) = newer.filter(|_| unpacked.schema_match == SchemaMatch::Newer) {
                    *newer = Some(self.rest_of_json(&text, versions, &unpacked.header)?);
                }
                Ok(unpacked)
            }
        }
    }

    pub(crate) fn decode<T: Root>(&self, unpacked: Unpacked) -> Result<Loaded<T>, Error> {
        let Unpacked { header, mut body, version, schema_match } = unpacked;
        let mut warnings = Vec::from_iter(compatibility::warning(&header, schema_match));
        let (limits, context) = (&self.limits, &self.context);
        let payload = std::mem::take(&mut body.payload).into();
        let (value, size) = older::load_root(payload, version, limits, context, &mut warnings)?;
        if version < T::VERSION_ID || schema_match == SchemaMatch::OtherDraft {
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
    pub(crate) fn check_loads<T: Root>(
        &self,
        source: &dyn Source,
        proven: Option<&Header>,
    ) -> Result<Header, Error> {
        if let Opened::Binary(reader) = self.open(source)? {
            let header = reader.header();
            let (_, schema_match) = release_for(header, migrate::timeline_of::<T>(), self)?;
            let has_no_hooks =
                !migrate::timeline_of::<T>().has_hooks_after(header.schema_version());
            if schema_match == SchemaMatch::Same && has_no_hooks || proven == Some(header) {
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

    fn unpack_binary(
        &self,
        reader: &Reader<'_>,
        versions: KnownVersions<'_>,
        newer: Option<&mut Option<NewerData>>,
    ) -> Result<Unpacked, Error> {
        let header = reader.header().clone();
        let (release, schema_match) = release_for(&header, versions.timeline, self)?;
        let mut body = reader.body()?;
        if schema_match != SchemaMatch::Same {
            let (schema, ours) = (reader.schema()?, (versions.transcoder)(release));
            if schema_match == SchemaMatch::OtherDraft {
                draft::check(&header, Some(&schema), release, versions.timeline)?;
            }
            body.payload =
                self.adapt_payload(&body.payload, schema, &header, release, ours, newer)?;
        }
        Ok(Unpacked { header, body, version: release.schema.version, schema_match })
    }

    /// Rewrites a payload of the file's own schema as one of the release, whose transcoder is `ours`.
    /// `newer` receives what a later version's payload holds beyond the release.
    pub(crate) fn adapt_payload(
        &self,
        payload: &[u8],
        schema: Schema,
        header: &Header,
        release: &Release,
        ours: &Transcoder,
        newer: Option<&mut Option<NewerData>>,
    ) -> Result<Vec<u8>, Error> {
        if schema.version <= release.schema.version {
            compatibility::check_automatic(&schema, &release.schema, header)?;
            return super::interpret::adapt(
                payload,
                &schema,
                &release.schema,
                &release.step,
                &self.limits,
            );
        }
        compatibility::check_additive(&release.schema, &schema, header)?;
        let Some(newer) = newer else { return ours.canonical(payload, &self.limits, None) };
        let (payload, rest) =
            NewerData::split(header, Format::Binary, schema, ours, payload, &self.limits)?;
        *newer = Some(rest);
        Ok(payload)
    }

    /// Returns what a later version's JSON save holds beyond this build's fields.
    fn rest_of_json(
        &self,
        text: &str,
        versions: KnownVersions<'_>,
        header: &Header,
    ) -> Result<NewerData, Error> {
        let (release, limits) = (versions.timeline.current(), &self.limits);
        let schema = with_spare_fields(&release.schema);
        let body = Envelope::read(text)?.into_body(&Transcoder::of_root(&schema), false, limits);
        let body = body.map_err(|error| {
            compatibility::blame_schema(error, header, release, SchemaMatch::Newer)
        })?;
        let ours = (versions.transcoder)(release);
        Ok(NewerData::split(header, Format::Json, schema, ours, &body.payload, limits)?.1)
    }

    pub(crate) fn unpack_json(
        &self,
        text: &str,
        versions: KnownVersions<'_>,
    ) -> Result<Unpacked, Error> {
        let envelope = Envelope::read(text)?;
        let header = envelope.header.clone();
        let (release, schema_match) = release_for(&header, versions.timeline, self)?;
        let body = envelope.into_body(
            (versions.transcoder)(release),
            schema_match == SchemaMatch::Newer,
            &self.limits,
        );
        let body = body
            .map_err(|error| compatibility::blame_schema(error, &header, release, schema_match))?;
        if schema_match == SchemaMatch::OtherDraft {
            draft::check(&header, None, release, versions.timeline)?;
        }
        Ok(Unpacked { header, body, version: release.schema.version, schema_match })
    }
}

pub(crate) fn transcoder<T: Root>(release: &Release) -> &'static Transcoder {
    migrate::transcoder_of::<T>(release.schema.version).expect("the release is the root's own")
}
