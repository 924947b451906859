//! A mod's data is a whole save of its own, in an attachment with a reserved name.

use savewright_model::Schema;

use super::{Body, Policy, Reader};
use crate::payload::json::quoted;
use crate::payload::path::Segment;
use crate::{Attachments, Error, Header, Limits, Path};

const PREFIX: &str = "savewright-mod/";

/// Returns the name of the attachment that holds this mod's data.
pub(crate) fn attachment_of(name: &str) -> String {
    format!("{PREFIX}{name}")
}

/// Returns the name of the mod whose data this attachment is.
pub fn mod_of(attachment: &str) -> Option<&str> {
    attachment.strip_prefix(PREFIX)
}

/// Lists the mods among these attachments, each with its save.
pub(crate) fn all(attachments: &Attachments) -> impl Iterator<Item = (&str, &[u8])> {
    attachments.iter().filter_map(|(name, bytes)| Some((mod_of(name)?, &bytes[..])))
}

/// Turns a place in a mod's save into one in the game's, such as `mods["fishing"].bait`.
pub(crate) fn move_under(name: &str, path: &mut Path) {
    path.prepend(Segment::Key(quoted(name)));
    path.prepend(Segment::name("mods"));
}

/// Says which mod's save the error is about.
pub(crate) fn in_mod(name: &str, mut error: Error) -> Error {
    move_under(name, error.path_mut());
    error
}

/// Reads a mod's save by the schema inside it.
pub(crate) fn open(save: &[u8], limits: &Limits) -> Result<(Header, Schema, Body<'static>), Error> {
    // It is not compressed, so a file of many mods costs no more than its size.
    let limits = Limits { file_size: save.len(), ..*limits };
    let reader = Reader::open(save, Policy::keyless(&limits))?;
    Ok((reader.header().clone(), reader.schema()?, reader.body()?))
}
