//! From a file to a value.

use std::borrow::Cow;

use savewright_model::{Release, Schema, Timeline};

use super::compatibility::{SchemaMatch, release_for};
use super::format::json::Envelope;
use super::format::{Body, Opened, Policy, Reader, Source, Stack};
use super::newer::{NewerData, explicit, with_spare_fields};
use super::{compatibility, draft, format, interpret, mend};
use crate::payload::cache::transcoder_of;
use crate::payload::migrate::timeline_of;
use crate::payload::transcoder::Transcoder;
use crate::payload::{convert, migrate};
use crate::{
    Attachments, Error, Fallback, Format, Header, Mend, Migrated, Mods, Options, Released, Root,
    Stamp, Warning,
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
    /// The data of mods, which is among the attachments too.
    pub mods: Mods,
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
        options: &Options,
    ) -> Self {
        let mends = body.mends();
        warnings.extend(mend::warnings(&mends));
        let attachments = body.attachments.into_owned();
        let mods = Mods::of(&attachments, options);
        Self { value, header, warnings, attachments, mods, mends, fallback: None }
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
    pub(crate) release: &'static Release,
    pub(crate) schema_match: SchemaMatch,
}

impl Options {
    /// Loads a binary or JSON save of any released version.
    pub fn from_bytes<T: Root>(&self, bytes: &[u8]) -> Result<Loaded<T>, Error> {
        match self.load_from(&bytes, None) {
            Err(error) if self.has_only_damaged_mods(&bytes, &error) => self.salvage(bytes),
            loaded => loaded,
        }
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
        self.decode(self.unpack(source, timeline_of::<T>(), newer)?)
    }

    /// Reads a file as one of the releases of `timeline`, with none of the game's types.
    pub(crate) fn unpack(
        &self,
        source: &dyn Source,
        timeline: &'static Timeline,
        newer: Option<&mut Option<NewerData>>,
    ) -> Result<Unpacked, Error> {
        let reader = match self.open(source)? {
            Opened::Binary(reader) => reader,
            Opened::Json(text) => return self.unpack_json(&text, timeline, newer),
        };
        let header = reader.header().clone();
        let (release, schema_match) = release_for(&header, timeline, self)?;
        let mut unpacked = Unpacked { header, body: reader.body()?, release, schema_match };
        if schema_match != SchemaMatch::Same {
            let schema = reader.schema()?;
            if schema_match == SchemaMatch::OtherDraft {
                draft::check(&unpacked.header, Some(&schema), release, timeline)?;
            } else if schema_match == SchemaMatch::Hotfix {
                unpacked.release =
                    compatibility::home_of_hotfix(&unpacked.header, &schema, release, timeline)?;
            }
            self.adapt(&mut unpacked, schema, newer)?;
        }
        Ok(unpacked)
    }

    pub(crate) fn decode<T: Root>(&self, unpacked: Unpacked) -> Result<Loaded<T>, Error> {
        let Unpacked { header, mut body, release, schema_match } = unpacked;
        let mut warnings = Vec::from_iter(compatibility::warning(&header, schema_match));
        let (payload, version) = (std::mem::take(&mut body.payload), release.schema.version);
        let first = header.first_version();
        let (value, size) =
            self.load_payload(payload.into(), version, first, true, &mut warnings)?;
        let is_adapted = matches!(schema_match, SchemaMatch::OtherDraft | SchemaMatch::Hotfix);
        if version < T::VERSION_ID || is_adapted {
            self.check_room(&value, size, &body)?;
        }
        Ok(Loaded::new(value, header, warnings, body, self))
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
        loaded_before: Option<&Header>,
    ) -> Result<Header, Error> {
        if let Opened::Binary(reader) = self.open(source)? {
            let header = reader.header();
            let (release, schema_match) = release_for(header, timeline_of::<T>(), self)?;
            let has_no_hooks = !timeline_of::<T>().has_hooks_after(release.schema.version);
            if schema_match == SchemaMatch::Same && has_no_hooks || loaded_before == Some(header) {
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
                let stack = Stack::open(source, Policy::keyless(&self.limits))?;
                stack.layers.iter().try_for_each(Reader::check)
            }
            Opened::Json(text) => {
                Envelope::read(&text)?.finish(|data| data.skip().map(|()| Vec::new())).map(drop)
            }
        }
    }

    pub(crate) fn open<'s>(&self, source: &'s dyn Source) -> Result<Opened<'s>, Error> {
        format::open(source, self.policy())
    }

    /// Rewrites a payload of the file's own `schema` as one of its release. `newer` receives what a
    /// later version's payload holds beyond the release.
    pub(crate) fn adapt(
        &self,
        Unpacked { header, body, release, schema_match }: &mut Unpacked,
        schema: Schema,
        newer: Option<&mut Option<NewerData>>,
    ) -> Result<(), Error> {
        let (payload, limits) = (&body.payload, &self.limits);
        body.payload = if *schema_match != SchemaMatch::Newer {
            compatibility::check_automatic(&schema, &release.schema, header)?;
            interpret::adapt(payload, &schema, &release.schema, &release.step, limits)?
        } else {
            compatibility::check_additive(&release.schema, &schema, header)?;
            let ours = transcoder_of(release);
            if let Some(newer) = newer {
                let (known, rest) =
                    NewerData::split(header, Format::Binary, schema, ours, payload, limits)?;
                *newer = Some(rest);
                known
            } else {
                let whole = explicit(&Transcoder::of_root(&schema), payload, limits)?;
                ours.canonical(&whole, limits, None)?
            }
        };
        Ok(())
    }

    pub(crate) fn unpack_json(
        &self,
        text: &str,
        timeline: &'static Timeline,
        newer: Option<&mut Option<NewerData>>,
    ) -> Result<Unpacked, Error> {
        let envelope = Envelope::read(text)?;
        let header = envelope.header.clone();
        let (release, schema_match) = release_for(&header, timeline, self)?;
        let (ours, is_newer) = (transcoder_of(release), schema_match == SchemaMatch::Newer);
        if is_newer && compatibility::may_lack_hotfix(&header, release) {
            return Err(compatibility::too_new(&header, release));
        }
        let blame = |error| compatibility::blame_schema(error, &header, release, schema_match);
        let body = envelope.into_body(ours, is_newer, &self.limits).map_err(blame)?;
        if schema_match == SchemaMatch::OtherDraft {
            draft::check(&header, None, release, timeline)?;
        }
        if let Some(newer) = newer.filter(|_| is_newer) {
            // Reading again, with spare fields, keeps the members that this build lacks.
            let (schema, limits) = (with_spare_fields(&release.schema), &self.limits);
            let whole =
                Envelope::read(text)?.into_body(&Transcoder::of_root(&schema), false, limits);
            let payload = whole.map_err(blame)?.payload;
            *newer =
                Some(NewerData::split(&header, Format::Json, schema, ours, &payload, limits)?.1);
        }
        Ok(Unpacked { header, body, release, schema_match })
    }
}
