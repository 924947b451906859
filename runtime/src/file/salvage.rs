//! Gets what it can out of a save that does not load.

use savewright_model::{Release, Schema, Timeline};

use super::compatibility::{SchemaMatch, release_for};
use super::format::json::Envelope;
use super::format::{Body, Damage, Opened, Remains, Source, corrupt};
use super::load::Unpacked;
use super::newer::NewerData;
use super::{compatibility, format, split};
use crate::payload::for_files::records_with_id;
use crate::payload::json::Reader;
use crate::payload::migrate;
use crate::payload::path::Segment;
use crate::payload::transcoder::Transcoder;
use crate::{Error, Header, Loaded, Options, Path, Root, Stamp, Warning, WarningKind};

/// A valid save, made of what could be read.
pub(crate) struct Salvaged {
    pub(crate) header: Header,
    pub(crate) schema: Schema,
    /// False for JSON from another draft or branch, which was read as the release of its number.
    pub(crate) has_own_schema: bool,
    pub(crate) body: Body<'static>,
    pub(crate) losses: Vec<Warning>,
}

impl Options {
    /// Loads what can be read of a damaged or invalid save. What cannot takes its default, or is
    /// left out of its list or map, and each such loss is a warning of the kind
    /// [`Lost`](WarningKind::Lost).
    ///
    /// With a [key](Self::key), the signature must be whole, and only signed blocks are used.
    pub fn salvage<T: Root>(&self, bytes: &[u8]) -> Result<Loaded<T>, Error> {
        self.salvage_from(&bytes, None)
    }

    /// Salvages a save from any source. `newer` receives what a later version's save holds beyond
    /// the value.
    pub(crate) fn salvage_from<T: Root>(
        &self,
        source: &dyn Source,
        mut newer: Option<&mut Option<NewerData>>,
    ) -> Result<Loaded<T>, Error> {
        // A load trusts the fingerprint, and a rescue the descriptor, which may say otherwise.
        if let Ok(loaded) = self.load_from(source, newer.as_deref_mut()) {
            return Ok(loaded);
        }
        let timeline = migrate::timeline_of::<T>();
        let Salvaged { mut header, schema, body, losses, .. } =
            self.salvage_contents(source, |_| Ok::<_, Error>(timeline.clone()))?;
        if header.fingerprint.is_none() {
            identify(&mut header, &schema, timeline);
        }
        let (release, schema_match) = release_for(&header, timeline, self)?;
        let mut unpacked = Unpacked { header, body, release, schema_match };
        if (&schema.root, &schema.types) != (&release.schema.root, &release.schema.types) {
            self.adapt(&mut unpacked, schema, newer)?;
        }
        let mut loaded = self.decode(unpacked)?;
        loaded.warnings.splice(..0, losses);
        Ok(loaded)
    }

    /// Salvages a save at its own version. `history` is asked for the root's versions only if the
    /// file holds no schema.
    pub(crate) fn salvage_contents<E: From<Error>>(
        &self,
        source: &dyn Source,
        history: impl FnOnce(&Header) -> Result<Timeline, E>,
    ) -> Result<Salvaged, E> {
        if !format::is_binary(source)?
            && let Opened::Json(text) = self.open(source)?
        {
            return self.salvage_json(&text, history);
        }
        let mut remains = format::salvage(source, self.policy())?;
        let mut losses = Vec::new();
        let (header, schema) = match (remains.header.take(), remains.schema.take()) {
            (Some(header), Some(schema)) => (header, schema),
            (Some(header), None) => {
                let timeline = history(&header)?;
                let (release, SchemaMatch::Same) = release_for(&header, &timeline, self)? else {
                    return Err(corrupt("its schema is lost, and is not in the history").into());
                };
                (header, release.schema.clone())
            }
            (None, Some(schema)) => {
                losses.push(lost(None, "the header is lost, with the save's time and IDs".into()));
                (Header::stamped(schema.root.clone(), schema.version, Stamp::BLANK), schema)
            }
            (None, None) => return Err(corrupt("both its header and its schema are lost").into()),
        };
        losses.extend(list_damage(&remains, &schema));
        let sections = remains.entries.iter().filter(|(name, _)| name.is_payload());
        let sections: Vec<_> = sections.map(|(_, records)| &records[..]).collect();
        let payload = Transcoder::of_root(&schema).salvage(&sections, &self.limits, &mut losses)?;
        let attachments = std::borrow::Cow::Owned(remains.attachments());
        let extras = match self.open(source) {
            Ok(Opened::Binary(reader)) => reader.extras().unwrap_or_default(),
            _ => Vec::new(),
        };
        let body = Body { payload, attachments, extras };
        Ok(Salvaged { header, schema, has_own_schema: true, body, losses })
    }

    fn salvage_json<E: From<Error>>(
        &self,
        text: &str,
        history: impl FnOnce(&Header) -> Result<Timeline, E>,
    ) -> Result<Salvaged, E> {
        let mut envelope = Envelope::read(text)?;
        let (mut header, timeline) = (envelope.header.clone(), history(&envelope.header)?);
        let (release, schema_match) = release_for(&header, &timeline, self)?;
        if matches!(schema_match, SchemaMatch::Newer | SchemaMatch::Hotfix) {
            return Err(compatibility::too_new(&header, release).into());
        }
        let has_own_schema = schema_match == SchemaMatch::Same;
        if has_own_schema {
            header.claim(release);
        }
        let (transcoder, mut losses) = (Transcoder::of_root(&release.schema), Vec::new());
        losses.extend(
            envelope.read_mods(&self.limits).err().map(|fault| lost(None, fault.to_string())),
        );
        let (mut body, data) = envelope.into_data()?;
        let mut sections = Vec::new();
        let stopped = each_section(data, text, |name, alone| {
            match transcoder.parse_json(alone, &self.limits) {
                // The text lacks all other sections, whose defaults must not join their values.
                Ok(records) => {
                    let own = release.schema.sections().iter().filter(|field| field.name == name);
                    sections.extend(own.map(|field| records_with_id(&records, field.id)));
                }
                Err(error) => {
                    let message =
                        format!("the section is lost: {}: {}", error.path(), error.message());
                    losses.push(lost(known_name(&release.schema, name), message));
                }
            }
        });
        if let Err(error) = stopped {
            losses.push(lost(None, format!("the section here and all after it are lost: {error}")));
        }
        let sections: Vec<_> = sections.iter().map(Vec::as_slice).collect();
        body.payload = transcoder.salvage(&sections, &self.limits, &mut losses)?;
        Ok(Salvaged { header, schema: release.schema.clone(), has_own_schema, body, losses })
    }
}

/// Calls `visit` with each member of the data, as an object of its own.
fn each_section(
    mut data: Reader<'_>,
    text: &str,
    mut visit: impl FnMut(&str, &str),
) -> Result<(), Error> {
    data.begin_object()?;
    while let Some(name) = data.next_key()? {
        let start = data.token();
        data.skip()?;
        data.peek();
        visit(&name, &format!("{{{}\n}}", text.get(start..data.token()).unwrap_or_default()));
    }
    Ok(())
}

fn known_name<'a>(schema: &Schema, name: &'a str) -> Option<&'a str> {
    schema.sections().iter().any(|field| field.name == name).then_some(name)
}

/// Gives a header that was rebuilt from the descriptor what only the history knows.
pub(crate) fn identify(header: &mut Header, schema: &Schema, timeline: &Timeline) {
    // A descriptor has no minor number, so only its types tell a hotfix from its base.
    let is_near = |own: &&Release| {
        (own.schema.version.major, &own.schema.root) == (schema.version.major, &schema.root)
    };
    let near = Vec::from_iter(timeline.releases().iter().filter(is_near));
    if !near.is_empty() {
        header.root = timeline.identity().into();
    }
    if let Some(release) = near.into_iter().rfind(|own| own.schema.types == schema.types) {
        header.minor_version = release.schema.version.minor;
        header.claim(release);
    }
}

fn list_damage(remains: &Remains, schema: &Schema) -> Vec<Warning> {
    let losses = remains.damaged.iter().map(|(name, damage)| {
        let path = split::path_of(schema, name);
        let subject = match path {
            Some(_) if name.is_part() => "an entry".into(),
            Some(_) => "the section".into(),
            None => name.key().to_string(),
        };
        let message = match damage {
            Damage::Lost => format!("{subject} is lost"),
            Damage::Partly(bytes) => format!("{bytes} bytes of {subject} are lost"),
            Damage::Reverted => format!("{subject} is as it was in an earlier save"),
        };
        Warning { path: path.unwrap_or_default(), ..lost(None, message) }
    });
    let layer = "a layer of the save is lost, with the data that only that layer held";
    losses.chain(remains.has_lost_layer.then(|| lost(None, layer.into()))).collect()
}

fn lost(section: Option<&str>, message: String) -> Warning {
    let mut path = Path::default();
    section.into_iter().for_each(|name| path.push(Segment::name(name)));
    Warning { kind: WarningKind::Lost, path, message }
}
