//! Opens a save file as a view.

use std::fmt;
use std::marker::PhantomData;

use super::Viewed;
use super::message::Message;
use crate::file::compatibility::{SchemaMatch, release_for};
use crate::file::format::{self, LazySections, Reader};
use crate::payload::convert;
use crate::payload::migrate::timeline_of;
use crate::{Error, Header, Limits, Options, Warning};

/// An open save. It keeps each block that it had to decompress, since views borrow from those.
///
/// Threads can share it.
pub struct File<'s, T> {
    header: Header,
    warnings: Vec<Warning>,
    contents: Contents<'s>,
    root: PhantomData<fn() -> T>,
}

/// What the views of a file share.
pub(super) struct Contents<'s> {
    pub(super) limits: Limits,
    payload: Payload<'s>,
}

enum Payload<'s> {
    InPlace(Box<LazySections<'s>>),
    /// The save was loaded, and encoded at the current version.
    Converted(Vec<u8>),
}

impl<'s> Contents<'s> {
    pub(super) fn sections(&self) -> Option<&LazySections<'s>> {
        match &self.payload {
            Payload::InPlace(sections) => Some(sections),
            Payload::Converted(_) => None,
        }
    }
}

/// Opens a save for viewing, with the default [`Options`]. See [`Options::view`].
pub fn from_bytes<T: Viewed>(bytes: &[u8]) -> Result<File<'_, T>, Error> {
    Options::new().view(bytes)
}

impl Options {
    /// Opens a save for viewing.
    ///
    /// Of a binary save of the current version it reads the header and the table. A block is checked,
    /// and decompressed, when a view first needs it. Any other save is [loaded](Self::from_bytes) whole,
    /// with its migrations, and viewed in memory.
    pub fn view<'s, T: Viewed>(&self, bytes: &'s [u8]) -> Result<File<'s, T>, Error> {
        let file = |header, warnings, payload| {
            let contents = Contents { limits: self.limits, payload };
            Ok(File { header, warnings, contents, root: PhantomData })
        };
        if format::is_binary(&bytes)? {
            let reader = Reader::open(bytes, self.policy())?;
            let header = reader.header().clone();
            let (release, schema_match) = release_for(&header, timeline_of::<T>(), self)?;
            if schema_match == SchemaMatch::Same && release.schema.version == T::VERSION_ID {
                let sections = Box::new(LazySections::new(bytes, reader)?);
                return file(header, Vec::new(), Payload::InPlace(sections));
            }
        }
        let (loaded, mut payload) = (self.from_bytes::<T>(bytes)?, Vec::new());
        convert::encode(&loaded.value, &mut payload, &self.limits, None)?;
        file(loaded.header, loaded.warnings, Payload::Converted(payload))
    }
}

impl<T: Viewed> File<'_, T> {
    /// Returns the view of the whole save.
    pub fn root(&self) -> T::View<'_> {
        let bytes = match &self.contents.payload {
            Payload::InPlace(_) => &[][..],
            Payload::Converted(payload) => payload,
        };
        T::view(Message::root(bytes, Some(&self.contents)))
    }

    /// Returns the file's header, from before any migration.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// Says whether the file is read where it lies. If not, it was loaded whole.
    pub fn is_in_place(&self) -> bool {
        self.contents.sections().is_some()
    }

    /// Returns what that load got past. A file that is read in place has no warnings.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}

impl<T> fmt::Debug for File<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("File").field("header", &self.header).finish_non_exhaustive()
    }
}
