//! A JSON save: `{"savewright": header, "data": payload}`.

mod mends;
mod mods;
mod read;

use std::borrow::Cow;

use savewright_model::{Decoded, Fingerprint, decode_text};

pub(crate) use read::Envelope;

use super::{Body, Extra, bounds};
use crate::file::header::unless_nil;
use crate::payload::json;
use crate::payload::json::Writer;
use crate::payload::transcoder::Transcoder;
use crate::{Error, ErrorKind, Header, Limits, Timestamp};

const HEADER_KEY: &str = "savewright";
const DATA_KEY: &str = "data";

/// Returns the text of a JSON file, in any encoding that editors save it in.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Error> {
    let Decoded { text, encoding, first_error } = decode_text(bytes);
    let Some(offset) = first_error else { return Ok(text) };
    let message = format!("the text is not valid {}; save it as UTF-8", encoding.name());
    Err(json::Reader::new(&text).place(Error::new(ErrorKind::Corrupt, message), offset))
}

/// Returns the text of a file that is not a binary save.
pub(super) fn text(bytes: Cow<'_, [u8]>) -> Result<Cow<'_, str>, Error> {
    match bytes {
        Cow::Borrowed(bytes) => {
            decode(bytes).map_err(|error| if mentions_header(bytes) { error } else { not_a_save() })
        }
        Cow::Owned(bytes) => Ok(text(Cow::Borrowed(&bytes))?.into_owned().into()),
    }
}

/// Tells a broken JSON save from a file that never was one, in UTF-8 and UTF-16 alike.
pub(super) fn mentions_header(bytes: &[u8]) -> bool {
    let start: Vec<u8> = bytes.iter().copied().take(4096).filter(|byte| *byte != 0).collect();
    let key = format!("\"{HEADER_KEY}\"");
    start.windows(key.len()).any(|window| window == key.as_bytes())
}

pub(super) fn not_a_save() -> Error {
    let message = "this is neither a binary save nor a JSON one, which looks like \
                   {\"savewright\": {\"root\": \"Game\", \"version\": 1}, \"data\": {}}";
    Error::new(ErrorKind::NotASave, message)
}

pub(crate) fn write(
    transcoder: &Transcoder,
    header: &Header,
    body: &Body<'_>,
    limits: &Limits,
) -> Result<String, Error> {
    let write = |shows_mods| write_with(transcoder, header, body, limits, shows_mods);
    // The mods' text is only a second spelling, so the save does without it where it is too long.
    let has_mods = super::mods::all(&body.attachments).next().is_some();
    write(has_mods).or_else(|error| if has_mods { write(false) } else { Err(error) })
}

fn write_with(
    transcoder: &Transcoder,
    header: &Header,
    body: &Body<'_>,
    limits: &Limits,
    shows_mods: bool,
) -> Result<String, Error> {
    let mut out = Writer::default();
    out.begin_object();
    out.key(HEADER_KEY).begin_object();
    write_header(header, &mut out);
    write_entries(body, &mut out);
    if shows_mods {
        mods::write(&body.attachments, limits, &mut out)?;
    }
    out.end_object();
    out.key(DATA_KEY);
    let payload = transcoder.canonical(&body.payload, limits, None)?;
    transcoder.value(&payload).write_json(limits, &mut out)?;
    out.end_object();
    let text = out.finish() + "\n";
    bounds::check_file_size(text.len() as u64, limits).map(|()| text)
}

/// Leaves out what a reader would assume anyway.
fn write_header(header: &Header, out: &mut Writer) {
    out.key("root").string(&header.root);
    let numbers = [
        ("version", Some(header.version.into())),
        ("minor_version", Some(header.minor_version.into()).filter(|minor| *minor != 0)),
        ("oldest_reader", Some(header.oldest_reader.into())),
        ("created_with", Some(header.created_with.into())),
        ("created_with_minor", Some(header.created_with_minor.into()).filter(|minor| *minor != 0)),
        ("generation", Some(header.generation).filter(|generation| *generation != 0)),
    ];
    for (key, number) in numbers.into_iter().filter_map(|(key, number)| Some((key, number?))) {
        out.key(key).integer(number);
    }
    let saved_at = Some(header.saved_at).filter(|time| *time != Timestamp::UNIX_EPOCH);
    let texts = [
        ("fingerprint", header.fingerprint.map(|own| Fingerprint(own).to_string())),
        ("reader_fingerprint", header.base.map(|base| Fingerprint(base).to_string())),
        ("playthrough", unless_nil(header.playthrough).map(|id| id.to_string())),
        ("revision", unless_nil(header.revision).map(|id| id.to_string())),
        ("parent", header.parent.map(|id| id.to_string())),
        ("saved_at", saved_at.map(|time| time.to_string())),
    ];
    for (key, text) in texts.into_iter().filter_map(|(key, text)| Some((key, text?))) {
        out.key(key).string(&text);
    }
    let descent =
        [("ancestry", header.ancestry.to_bytes()), ("lineage", header.lineage.to_bytes())];
    for (key, bytes) in descent.iter().filter(|(_, bytes)| !bytes.is_empty()) {
        out.key(key).base64(bytes);
    }
}

fn write_entries(body: &Body<'_>, out: &mut Writer) {
    if !body.attachments.is_empty() {
        out.key("attachments").begin_object();
        for (name, bytes) in body.attachments.iter() {
            out.key(name).base64(bytes);
        }
        out.end_object();
    }
    if let Some(mends) = body.extras.iter().find_map(Extra::mends) {
        out.key("mends");
        mends::write(&mends, out);
    }
    let others: Vec<_> = body.extras.iter().filter(|extra| extra.mends().is_none()).collect();
    if !others.is_empty() {
        out.key("entries").begin_list();
        for extra in others {
            out.item();
            out.begin_object();
            out.key("kind").integer(extra.name.kind.0);
            out.key("id").integer(extra.name.id);
            out.key("name").base64(&extra.name.name);
            out.key("data").base64(&extra.data);
            out.end_object();
        }
        out.end_list();
    }
}
