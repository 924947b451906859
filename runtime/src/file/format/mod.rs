//! The two forms of a save file, with no knowledge of any Rust type. docs/file-format.md specifies
//! them.

mod assemble;
mod bounds;
mod compress;
mod cut;
mod entry;
mod footprint;
mod header;
pub(crate) mod json;
#[cfg(feature = "view")]
mod lazy;
mod locate;
mod mac;
pub(crate) mod mods;
mod patch;
mod read;
mod read_ahead;
mod salvage;
pub(crate) mod sections;
mod short_bytes;
mod source;
mod stack;
mod table;
#[cfg(test)]
mod tests;
mod write;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Display;

pub(crate) use assemble::{FileBuilder, Sink};
pub(crate) use bounds::check_full_size;
pub use compress::Compression;
pub(crate) use entry::{Extra, Key, Name};
pub use footprint::{Footprint, Part};
pub(crate) use header::{is_binary, is_delta, is_signed, lone_header, read_lone_header};
#[cfg(feature = "view")]
pub(crate) use lazy::{LazySections, Section};
pub(crate) use mac::SigningKey;
pub(crate) use read::Reader;
pub(crate) use salvage::{Damage, Remains, salvage};
pub(crate) use sections::Sections;
pub(crate) use short_bytes::ShortBytes;
pub(crate) use source::Source;
pub(crate) use stack::{LayerId, MAX_LAYERS, Stack};
pub(crate) use write::{Plan, Writer};

use crate::{Error, ErrorKind, Limits, Mend};

/// Bytes of the game's own that travel with a save, by name: a thumbnail, say.
pub type Attachments = BTreeMap<String, Vec<u8>>;

/// The attachment that previews and listings read along with the summary.
pub const THUMBNAIL: &str = "thumbnail";

/// The form of a save file. Loading takes either.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Small, fast and checksummed, and it describes itself.
    #[default]
    Binary,
    /// For people. It has no checksums and cannot be signed.
    Json,
}

/// What a file must keep to, both when it is read and when it is written.
#[derive(Clone, Copy)]
pub(crate) struct Policy<'a> {
    pub(crate) limits: &'a Limits,
    /// With a key, a file is signed when it is written, and must be signed to be read.
    pub(crate) key: Option<&'a SigningKey>,
}

impl<'a> Policy<'a> {
    /// Makes the policy that writes no signature and asks for none.
    pub(crate) fn keyless(limits: &'a Limits) -> Self {
        Self { limits, key: None }
    }
}

/// What a file holds besides its header and its descriptor.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Body<'a> {
    pub(crate) payload: Vec<u8>,
    pub(crate) attachments: Cow<'a, Attachments>,
    pub(crate) extras: Vec<Extra>,
}

impl Body<'_> {
    fn attach(&mut self, key: Key<'_>, bytes: Vec<u8>) -> Result<(), Error> {
        self.attachments.to_mut().insert(key.text()?.into(), bytes);
        Ok(())
    }

    pub(crate) fn mends(&self) -> Vec<Mend> {
        self.extras.iter().find_map(Extra::mends).unwrap_or_default()
    }
}

/// A file whose form is known.
pub(crate) enum Opened<'s> {
    Binary(Box<Reader<'s>>),
    /// The text, which may be no save at all.
    Json(Cow<'s, str>),
}

/// Tells the two forms apart. Of a binary save it reads only the header and the table.
pub(crate) fn open<'s>(source: &'s dyn Source, policy: Policy<'_>) -> Result<Opened<'s>, Error> {
    if header::is_binary(source)? {
        return Ok(Opened::Binary(Box::new(Reader::open(source, policy)?)));
    }
    bounds::check_file_size(source.size(), policy.limits)?;
    let text = json::text(source.part(0, source.size())?)?;
    match policy.key {
        None => Ok(Opened::Json(text)),
        Some(_) if json::mentions_header(text.as_bytes()) => Err(mac::unsigned()),
        Some(_) => Err(json::not_a_save()),
    }
}

pub(crate) fn corrupt(reason: impl Display) -> Error {
    Error::new(ErrorKind::Corrupt, format!("the save is damaged: {reason}"))
}

/// Makes the error for a delta that lacks a file below it. It has the kind of damage, so that a
/// backup stands in and salvage goes on with what is there.
pub(crate) fn missing_layer(id: LayerId) -> Error {
    let message = format!(
        "the save is a delta that was copied without its layers: no file *{} lies beside it; \
         copy the `.layer` files with it, or make a whole file with `slot.export()`, or with \
         `savewright convert` in the folder that it came from",
        id.file_beside("")
    );
    Error::new(ErrorKind::Corrupt, message)
}

/// Turns damage into `None`, for work that has another way.
pub(crate) fn unless_damaged<R>(result: Result<R, Error>) -> Result<Option<R>, Error> {
    match result {
        Err(error) if error.kind() == ErrorKind::Corrupt => Ok(None),
        result => result.map(Some),
    }
}

fn too_new(feature: impl Display) -> Error {
    let message = format!("the save uses {feature}, which this build does not know; update it");
    Error::new(ErrorKind::TooNew, message)
}
