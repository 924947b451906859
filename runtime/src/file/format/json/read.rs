//! Reads a JSON save in two steps, since its header says which schema its data has.

use std::borrow::Cow;
use std::collections::BTreeSet;

use savewright_model::{Fingerprint, Version};

use super::{DATA_KEY, HEADER_KEY, mends, mentions_header, mods, not_a_save};
use crate::file::format::entry::EntryKind;
use crate::file::format::{Body, Extra, Name, too_new};
use crate::file::header::ancestry::Ancestry;
use crate::file::header::lineage::Lineage;
use crate::file::header::unless_nil;
use crate::payload::json::{Reader, UnknownNames, quoted};
use crate::payload::transcoder::{Transcoder, invalid};
use crate::{Error, Header, Limits, Stamp};

const HEADER_KEYS: [&str; 18] = [
    "root",
    "version",
    "minor_version",
    "oldest_reader",
    "created_with",
    "created_with_minor",
    "generation",
    "fingerprint",
    "reader_fingerprint",
    "playthrough",
    "revision",
    "parent",
    "saved_at",
    "ancestry",
    "lineage",
    "attachments",
    "mends",
    "entries",
];

/// The header's keys that hold the player's data, which must not pass for a note outside it.
const CONTENT_KEYS: [&str; 2] = ["attachments", "entries"];

/// A JSON save that has been read up to the end of its header.
pub(crate) struct Envelope<'a> {
    pub(crate) header: Header,
    body: Body<'static>,
    rest: Reader<'a>,
    /// Where the data is, if it came before the header, as tools that sort keys put it.
    early_data: Option<Reader<'a>>,
    /// About a key before the header. Until the header is found, the text may be no save at all.
    early_fault: Option<Error>,
    /// Where the mods' text is, until it has been read.
    mods: Option<Reader<'a>>,
}

impl<'a> Envelope<'a> {
    pub(crate) fn read(text: &'a str) -> Result<Self, Error> {
        let (mut rest, mut early_data, mut early_fault) = (Reader::new(text), None, None);
        match seek_header(&mut rest, &mut early_data, &mut early_fault) {
            Ok(true) => {}
            Err(error) if mentions_header(text.as_bytes()) => return Err(error),
            _ => return Err(not_a_save()),
        }
        let (mut body, mut mods) = (Body::default(), None);
        let header = read_header(&mut rest, &mut body, &mut mods)?;
        Ok(Self { header, body, rest, early_data, early_fault, mods })
    }

    /// Puts the mods' text into their attachments. The save can still be read after an error.
    pub(crate) fn read_mods(&mut self, limits: &Limits) -> Result<(), Error> {
        let attachments = self.body.attachments.to_mut();
        self.mods.take().map_or(Ok(()), |text| mods::read(text, attachments, limits))
    }

    /// Reads the attachments and the data. The data of a `newer` version may have fields that the
    /// transcoder lacks.
    pub(crate) fn into_body(
        mut self,
        transcoder: &Transcoder,
        newer: bool,
        limits: &Limits,
    ) -> Result<Body<'static>, Error> {
        // A mod's fault is for that mod's load to report.
        let _ = self.read_mods(limits);
        let unknown = if newer { UnknownNames::Skip } else { UnknownNames::Refuse };
        self.finish(|data| transcoder.read_json(data, limits, unknown))
    }

    /// Returns the attachments, and the start of the data, with no look at what follows.
    pub(crate) fn into_data(mut self) -> Result<(Body<'static>, Reader<'a>), Error> {
        while self.early_data.is_none() {
            match self.rest.next_key()?.ok_or_else(no_data)? {
                key if key == DATA_KEY => break,
                _ => self.rest.skip()?,
            }
        }
        Ok((self.body, self.early_data.unwrap_or(self.rest)))
    }

    /// Reads the rest of the text, and its data with `read_data`.
    pub(crate) fn finish(
        mut self,
        mut read_data: impl FnMut(&mut Reader<'a>) -> Result<Vec<u8>, Error>,
    ) -> Result<Body<'static>, Error> {
        self.early_fault.map_or(Ok(()), Err)?;
        let mut payload = self.early_data.as_mut().map(&mut read_data).transpose()?;
        while let Some(key) = self.rest.next_key()? {
            match &*key {
                DATA_KEY if payload.is_none() => payload = Some(read_data(&mut self.rest)?),
                DATA_KEY | HEADER_KEY => return Err(twice(&self.rest, &key)),
                _ if CONTENT_KEYS.contains(&&*key) => return Err(misplaced(&self.rest, &key)),
                _ => skip_unknown(&mut self.rest, &key, &[DATA_KEY])?,
            }
        }
        self.rest.finish()?;
        let payload = payload.ok_or_else(no_data)?;
        Ok(Body { payload, ..self.body })
    }
}

fn seek_header<'a>(
    reader: &mut Reader<'a>,
    data: &mut Option<Reader<'a>>,
    fault: &mut Option<Error>,
) -> Result<bool, Error> {
    if reader.peek() != b'{' {
        return Ok(false);
    }
    reader.begin_object()?;
    while let Some(key) = reader.next_key()? {
        match &*key {
            HEADER_KEY => return Ok(true),
            DATA_KEY if data.is_some() => return Err(twice(reader, &key)),
            DATA_KEY => *data = Some(reader.clone()),
            _ if fault.is_none() && CONTENT_KEYS.contains(&&*key) => {
                *fault = Some(misplaced(reader, &key))
            }
            _ => {}
        }
        reader.skip()?;
    }
    Ok(false)
}

fn read_header<'a>(
    reader: &mut Reader<'a>,
    body: &mut Body<'_>,
    mods: &mut Option<Reader<'a>>,
) -> Result<Header, Error> {
    let mut header = Header::stamped(String::new(), Version::NONE, Stamp::BLANK);
    let (mut oldest_reader, mut created_with, mut mends) = (None, None, None);
    each_member(reader, |reader, key| {
        match &*key {
            _ if reader.null() => {}
            "container" => match reader.unsigned::<u64>()? {
                ..=1 => {}
                later => return Err(too_new(format_args!("container version {later}"))),
            },
            "root" => header.root = reader.string()?.into(),
            "version" => header.version = reader.unsigned()?,
            "minor_version" => header.minor_version = reader.unsigned()?,
            "oldest_reader" => oldest_reader = Some(reader.unsigned()?),
            "created_with" => created_with = Some(reader.unsigned()?),
            "created_with_minor" => header.created_with_minor = reader.unsigned()?,
            "reader_fingerprint" => header.base = Some(reader.parsed::<Fingerprint>()?.0),
            "generation" => header.generation = reader.unsigned()?,
            "fingerprint" => header.fingerprint = Some(reader.parsed::<Fingerprint>()?.0),
            "playthrough" => header.playthrough = reader.parsed()?,
            "revision" => header.revision = reader.parsed()?,
            "parent" => header.parent = unless_nil(reader.parsed()?),
            "saved_at" => header.saved_at = reader.parsed()?,
            "ancestry" => {
                let broken = || invalid("\"ancestry\" is broken; restore it, or remove it");
                let ancestry = Ancestry::from_bytes(&reader.base64()?);
                header.ancestry = ancestry.ok_or_else(|| reader.here(broken()))?;
            }
            "lineage" => header.lineage = Lineage::from_bytes(&reader.base64()?),
            "attachments" => each_member(reader, |reader, name| {
                body.attachments.to_mut().insert(name.into(), reader.base64()?);
                Ok(())
            })?,
            "mends" => mends = Extra::of_mends(&mends::read(reader)?),
            mods::KEY => {
                *mods = (reader.peek() == b'{').then(|| reader.clone());
                reader.skip()?;
            }
            "entries" => body.extras = read_extras(reader)?,
            _ => skip_unknown(reader, &key, &HEADER_KEYS)?,
        }
        Ok(())
    })?;
    if let Some(mends) = mends {
        body.extras.retain(|extra| extra.name != mends.name);
        body.extras.insert(0, mends);
    }
    header.oldest_reader = oldest_reader.unwrap_or(header.version);
    header.created_with = created_with.unwrap_or(header.version);
    if created_with.is_none() {
        header.created_with_minor = header.minor_version;
    }
    let fault = match header {
        Header { ref root, .. } if root.is_empty() => "the header needs a \"root\"",
        Header { version: 0, .. } => "the header needs a \"version\", which counts from 1",
        _ if (1..=header.version).contains(&header.oldest_reader) => return Ok(header),
        _ => "\"oldest_reader\" must lie between 1 and \"version\"",
    };
    Err(reader.here(invalid(fault)))
}

fn read_extras(reader: &mut Reader<'_>) -> Result<Vec<Extra>, Error> {
    let (mut extras, mut keys) = (Vec::new(), BTreeSet::new());
    reader.begin_list()?;
    while reader.next_item()? {
        let (mut name, mut data) =
            (Name { kind: EntryKind(0), id: 0, name: [][..].into() }, Vec::new());
        each_member(reader, |reader, key| {
            match &*key {
                "kind" => name.kind = EntryKind(reader.unsigned()?),
                "id" => name.id = reader.unsigned()?,
                "name" => name.name = reader.base64()?[..].into(),
                "data" => data = reader.base64()?,
                _ => reader.skip()?,
            }
            Ok(())
        })?;
        if name.kind.is_known() || !keys.insert(name.clone()) {
            return Err(reader.here(invalid(format!("{} cannot stand here", name.key()))));
        }
        if name.kind.is_critical() {
            return Err(too_new(name.key()));
        }
        extras.push(Extra { name, data });
    }
    Ok(extras)
}

pub(super) fn each_member<'a>(
    reader: &mut Reader<'a>,
    mut read: impl FnMut(&mut Reader<'a>, Cow<'a, str>) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut seen = BTreeSet::new();
    reader.begin_object()?;
    while let Some(key) = reader.next_key()? {
        if !seen.insert(key.clone()) {
            return Err(twice(reader, &key));
        }
        read(reader, key)?;
    }
    Ok(())
}

/// Steps over an unknown key's value. An unknown key is a later format's or a person's note, unless
/// it is a slip of the finger.
fn skip_unknown(reader: &mut Reader<'_>, key: &str, known: &[&str]) -> Result<(), Error> {
    match known.iter().find(|name| savewright_model::slips(key, name) <= 1) {
        None => reader.skip(),
        Some(name) => {
            let message = format!("there is no key {}; did you mean \"{name}\"?", quoted(key));
            Err(reader.here(invalid(message)))
        }
    }
}

fn no_data() -> Error {
    invalid("the save has no \"data\"")
}

fn misplaced(reader: &Reader<'_>, key: &str) -> Error {
    let message = format!("{} is part of the header; move it inside \"{HEADER_KEY}\"", quoted(key));
    reader.here(invalid(message))
}

fn twice(reader: &Reader<'_>, key: &str) -> Error {
    reader.here(invalid(format!("{} is written twice", quoted(key))))
}
