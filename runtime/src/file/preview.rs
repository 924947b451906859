//! Reads the little of a save that a menu shows.

use std::fmt;

use savewright_model::{Field, Release, Schema, TypeDef, Version};

use super::compatibility::{SchemaMatch, release_for};
use super::format::json::Envelope;
use super::format::{Key, Opened, Reader, Source, Stack};
use super::load::Unpacked;
use super::{compatibility, interpret, newer};
use crate::payload::convert;
use crate::payload::for_files::records_with_id;
use crate::payload::migrate::timeline_of;
use crate::payload::transcoder::Transcoder;
use crate::{Error, ErrorKind, Header, Options, Root, THUMBNAIL};

/// What a save shows of itself without being loaded.
#[non_exhaustive]
pub struct Preview<T: Root> {
    /// Its header.
    pub header: Header,
    /// The `@summary` section that a load would give. `None` if the root has none, or a migration
    /// hook that it depends on fails.
    pub summary: Option<T::Summary>,
    /// Its attachment [`THUMBNAIL`].
    pub thumbnail: Option<Vec<u8>>,
}

impl Options {
    /// Reads the header of a save of any root and version.
    pub fn header(&self, bytes: &[u8]) -> Result<Header, Error> {
        self.header_from(&bytes)
    }

    /// Reads a save's header, summary and thumbnail. No other part of a binary save is read or
    /// checked, unless it is of another draft, or a migration step needs it to make the summary.
    ///
    /// A step needs the whole save if it moves a value into the summary from another section, has a
    /// hook for the root, or has hooks both in the summary and elsewhere. So does a summary with a ref.
    pub fn preview<T: Root>(&self, bytes: &[u8]) -> Result<Preview<T>, Error> {
        self.preview_from(&bytes)
    }

    pub(crate) fn header_from(&self, source: &dyn Source) -> Result<Header, Error> {
        match self.open(source)? {
            Opened::Binary(reader) => Ok(reader.header().clone()),
            Opened::Json(text) => Ok(Envelope::read(&text)?.header),
        }
    }

    pub(crate) fn preview_from<T: Root>(&self, source: &dyn Source) -> Result<Preview<T>, Error> {
        let timeline = timeline_of::<T>();
        let id = summary_id(&timeline.current().schema);
        let (header, version, records, thumbnail) = match self.open(source)? {
            Opened::Binary(reader) => {
                let header = reader.header().clone();
                let (release, schema_match) = release_for(&header, timeline, self)?;
                reader.check_layout()?;
                let (release, records) = match schema_match {
                    SchemaMatch::OtherDraft | SchemaMatch::Hotfix => {
                        let Unpacked { release, body, .. } = self.unpack(source, timeline, None)?;
                        (release, body.payload)
                    }
                    SchemaMatch::Same => (release, self.section(source, &reader, id, release)?),
                    SchemaMatch::Newer => {
                        let schema = reader.schema()?;
                        compatibility::check_additive(&release.schema, &schema, &header)?;
                        let theirs = Transcoder::of_root(&only_section(&schema, id.unwrap_or(0)));
                        let records = self.section(source, &reader, id, release)?;
                        (release, newer::explicit(&theirs, &records, &self.limits)?)
                    }
                };
                (header, release.schema.version, records, reader.get(Key::attachment(THUMBNAIL))?)
            }
            Opened::Json(text) => {
                let Unpacked { header, mut body, release, .. } =
                    self.unpack_json(&text, timeline, None)?;
                let thumbnail = body.attachments.to_mut().remove(THUMBNAIL);
                (header, release.schema.version, body.payload, thumbnail)
            }
        };
        let Some(id) = id else { return Ok(Preview { header, summary: None, thumbnail }) };
        let value = match self.load_section::<T>(&records, id, version, &header) {
            Some(value) => Some(value),
            None => match self.load_from::<T>(source, None) {
                // The load itself may be given a context that the listing lacks.
                Err(error) if error.kind() == ErrorKind::Migration => None,
                loaded => Some(loaded?.value),
            },
        };
        Ok(Preview { header, summary: value.map(T::into_summary), thumbnail })
    }

    /// Returns the records of the section that is today's summary. It may not have been one in
    /// `release`.
    fn section(
        &self,
        source: &dyn Source,
        reader: &Reader<'_>,
        id: Option<u32>,
        release: &Release,
    ) -> Result<Vec<u8>, Error> {
        let Some(id) = id.filter(|id| summary_id(&release.schema) != Some(*id)) else {
            return reader.summary();
        };
        let stack = Stack::open(source, self.policy())?;
        Ok(stack.body(|name| name.is_payload() && name.id == id)?.payload)
    }

    /// Returns a value in which this one section is as a load would give it. `None` if that takes the
    /// other sections too.
    fn load_section<T: Root>(
        &self,
        records: &[u8],
        id: u32,
        version: Version,
        header: &Header,
    ) -> Option<T> {
        let own = records_with_id(records, id);
        let (timeline, limits) = (timeline_of::<T>(), &self.limits);
        // A step can take a ref's target away, and the load then empties the ref.
        let has_refs = || only_section(&timeline.current().schema, id).has_refs();
        if timeline.entangled_sections(version).any(|entangled| entangled == id)
            || version != T::VERSION_ID && has_refs()
        {
            return None;
        }
        let loaded = self.load_payload(
            own[..].into(),
            version,
            header.first_version(),
            false,
            &mut Vec::new(),
        );
        loaded.ok().map(|(value, _)| value).or_else(|| {
            // A hook elsewhere may refuse the defaults that stand in for the other sections.
            let own = timeline.steps_from(version).try_fold(own, |own, link| {
                let before = only_section(link.old, id);
                let after =
                    (!link.step.has_hook_in(&before)).then(|| only_section(link.new, id))?;
                interpret::adapt(&own, &before, &after, link.step, limits).ok()
            })?;
            convert::decode(&own, limits, None).ok()
        })
    }
}

fn summary_id(schema: &Schema) -> Option<u32> {
    schema.sections().iter().find(|field| field.attributes.summary).map(|field| field.id)
}

fn only_section(schema: &Schema, id: u32) -> Schema {
    let section: Vec<Field> =
        schema.sections().iter().filter(|own| own.id == id).cloned().collect();
    let mut types = schema.types.clone();
    types.insert(&schema.root, TypeDef::Struct(section));
    Schema { types: types.reachable_from(&schema.root), ..schema.clone() }
}

impl<T: Root<Summary: fmt::Debug>> fmt::Debug for Preview<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Preview")
            .field("header", &self.header)
            .field("summary", &self.summary)
            .finish_non_exhaustive()
    }
}
