//! The one builder for all that a save or a load can be told.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use super::format::{Policy, SigningKey};
use crate::payload::migrate::GameData;
use crate::{Attachments, Compression, Format, Limits, ModChanges, Stamp};

/// How to save and load. Clones are cheap.
///
/// ```
/// use savewright::{Compression, Options};
///
/// let options = Options::new().compression(Compression::None).attach("notes", b"text".to_vec());
/// // options.to_bytes(&game), options.from_bytes::<Game>(&bytes)
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Options {
    pub(crate) limits: Limits,
    pub(crate) compression: Compression,
    pub(crate) format: Format,
    pub(crate) key: Option<SigningKey>,
    pub(crate) context: GameData,
    pub(crate) attachments: Arc<Attachments>,
    pub(crate) mods: ModChanges,
    pub(crate) stamp: Option<Stamp>,
    pub(crate) min_generation: u64,
}

impl Options {
    /// Makes the default options: binary, LZ4, the default limits, and no key.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets how much a save may ask for, when it is written and when it is read.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Sets how a binary save is compressed.
    ///
    /// A save of over 512 KiB is compressed and decompressed on several threads, at most 8.
    pub fn compression(self, compression: Compression) -> Self {
        Self { compression, ..self }
    }

    /// Sets the form to write.
    pub fn format(self, format: Format) -> Self {
        Self { format, ..self }
    }

    /// Signs what is written with HMAC-SHA256, and refuses to load what this key did not sign.
    ///
    /// A key inside the game's executable deters casual editing, and no more.
    #[cfg(feature = "signing")]
    pub fn key(self, key: impl AsRef<[u8]>) -> Self {
        Self { key: Some(SigningKey::new(key.as_ref())), ..self }
    }

    /// Refuses to load a save whose [generation](crate::Header::generation) is lower, as
    /// [`Tampered`](crate::ErrorKind::Tampered). Keep the number where the player cannot put it
    /// back, and sign the saves.
    pub fn min_generation(self, min_generation: u64) -> Self {
        Self { min_generation, ..self }
    }

    /// Hands a value to migration hooks, which ask their `Context` for it by its type.
    pub fn context<T: Any + Send + Sync>(mut self, value: T) -> Self {
        self.context.insert(value);
        self
    }

    /// Writes these bytes beside the value, under a name.
    pub fn attach(mut self, name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Arc::make_mut(&mut self.attachments).insert(name.into(), bytes.into());
        self
    }

    /// Writes these attachments and no others: those of a [`Loaded`](crate::Loaded), say.
    pub fn attachments(self, attachments: Attachments) -> Self {
        Self { attachments: Arc::new(attachments), ..self }
    }

    /// Sets the IDs and the time to write, in place of [`Stamp::first`]. A store makes its own.
    pub fn stamp(self, stamp: Stamp) -> Self {
        Self { stamp: Some(stamp), ..self }
    }

    pub(crate) fn policy(&self) -> Policy<'_> {
        Policy { limits: &self.limits, key: self.key.as_ref() }
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("limits", &self.limits)
            .field("compression", &self.compression)
            .field("format", &self.format)
            .field("key", &self.key)
            .field("attachments", &self.attachments.keys())
            .field("mods", &self.mods)
            .field("stamp", &self.stamp)
            .field("min_generation", &self.min_generation)
            .finish_non_exhaustive()
    }
}
