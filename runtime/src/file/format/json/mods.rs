//! The header's `"mods"`, which spells out the data of each mod for people to read and edit.
//!
//! The attachment stays beside it, since only that has the mod's schema.

use super::read::each_member;
use super::{DATA_KEY, HEADER_KEY, write_header};
use crate::file::format::mods::{self, in_mod};
use crate::file::format::{Body, Compression, Policy, Writer};
use crate::payload::json::{self, Reader, UnknownNames};
use crate::payload::transcoder::{Transcoder, invalid};
use crate::{Attachments, Error, Header, Limits};

pub(super) const KEY: &str = "mods";

/// Leaves out a mod whose save does not open.
pub(super) fn write(
    attachments: &Attachments,
    limits: &Limits,
    out: &mut json::Writer,
) -> Result<(), Error> {
    let sound = mods::all(attachments).filter_map(|(name, save)| {
        let (_, schema, body) = mods::open(save, limits).ok()?;
        let transcoder = Transcoder::of_root(&schema);
        Some((name, transcoder.canonical(&body.payload, limits, None).ok()?, transcoder))
    });
    out.key(KEY).begin_object();
    for (name, payload, transcoder) in sound {
        transcoder.value(&payload).write_json(limits, out.key(name))?;
    }
    out.end_object();
    Ok(())
}

/// Puts the edits of each mod's text into its attachment, and returns the first fault. A text with
/// a fault becomes a JSON save of its mod, so that it fails only that mod's load.
pub(super) fn read(
    mut reader: Reader<'_>,
    attachments: &mut Attachments,
    limits: &Limits,
) -> Result<(), Error> {
    let mut fault = Ok(());
    each_member(&mut reader, |reader, name| {
        let start = reader.clone();
        let text = reader.verbatim()?;
        let attachment = mods::attachment_of(&name);
        let result = match attachments.get_mut(&attachment) {
            Some(save) => edit(save, start, text, limits),
            None => Err(start.here(invalid(format!(
                "its schema is missing; restore the attachment {}, or remove this too",
                json::quoted(&attachment)
            )))),
        };
        if fault.is_ok() {
            fault = result.map_err(|error| in_mod(&name, error));
        }
        Ok(())
    })?;
    fault
}

fn edit(
    save: &mut Vec<u8>,
    mut data: Reader<'_>,
    text: &str,
    limits: &Limits,
) -> Result<(), Error> {
    let (header, schema, body) = mods::open(save, limits)?;
    let payload = Transcoder::of_root(&schema).read_json(&mut data, limits, UnknownNames::Refuse);
    let payload = payload.inspect_err(|_| *save = json_save(&header, text))?;
    if payload != body.payload {
        let writer = Writer::new(&schema, Compression::None)?;
        *save = writer.write(&header, &Body { payload, ..body }, Policy::keyless(limits))?;
    }
    Ok(())
}

fn json_save(header: &Header, data: &str) -> Vec<u8> {
    let mut out = json::Writer::default();
    out.begin_object();
    out.key(HEADER_KEY).begin_object();
    write_header(header, &mut out);
    out.end_object();
    out.key(DATA_KEY).word(data);
    out.end_object();
    out.finish().into_bytes()
}
