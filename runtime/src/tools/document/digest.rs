//! Tells a JSON save that was only shown from one that has been edited since.

use super::Document;
use crate::file::format::{Extra, lone_header};
use crate::payload::json::Reader;
use crate::store::revision::hash;
use crate::{Error, Uuid};

/// Stands beside the header and the data, where a load ignores it.
const KEY: &str = "digest";

impl Document {
    /// Returns a hash of all that the save says, whatever its form. The payload must be canonical.
    pub(super) fn digest(&self) -> Result<Uuid, Error> {
        let attachments = self.attachments().iter();
        let attachments = attachments.map(|(name, bytes)| hash(&[name.as_bytes(), bytes]));
        let extras = self.body.extras.iter().map(|Extra { name, data }| {
            hash(&[&name.kind.0.to_le_bytes(), &name.id.to_le_bytes(), &name.name, data])
        });
        let entries: Vec<u8> = attachments.chain(extras).flat_map(|id| *id.as_bytes()).collect();
        Ok(hash(&[&lone_header(&self.header)?, self.payload(), &entries]))
    }
}

/// Makes the digest the last member of a JSON save.
pub(super) fn append(json: &mut Vec<u8>, digest: Uuid) {
    let members = json.trim_ascii_end().strip_suffix(b"}").unwrap_or(json);
    json.truncate(members.trim_ascii_end().len());
    json.extend(format!(",\n  \"{KEY}\": \"{digest}\"\n}}\n").bytes());
}

/// Returns what [`append`] wrote, wherever an editor has moved it.
pub(super) fn find(json: &str) -> Option<Uuid> {
    let mut reader = Reader::new(json);
    reader.begin_object().ok()?;
    while reader.next_key().ok()?? != KEY {
        reader.skip().ok()?;
    }
    reader.string().ok()?.parse().ok()
}
