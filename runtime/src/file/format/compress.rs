//! Compresses and decompresses one block.

use std::borrow::Cow;

use super::table::Label;
use super::{corrupt, too_new};
use crate::{Error, ErrorKind};

/// Below this, a codec's own overhead eats the gain.
const MIN_LEN: usize = 64;

/// How a binary save's entries are compressed. A block that does not shrink is stored as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Compression {
    /// The fastest to write, and best where the platform compresses saves itself.
    None,
    /// Fast, and read by every build.
    #[default]
    Lz4,
    /// Smaller and slower. Only a build with the feature `zstd` reads it.
    #[cfg(feature = "zstd")]
    Zstd,
}

/// How one block is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Codec(pub(super) u16);

impl Codec {
    pub(super) const NONE: Self = Self(0);
    const LZ4: Self = Self(1);
    const ZSTD: Self = Self(2);

    /// Returns the setting that gives such a block, if it is compressed.
    pub(super) fn compression(self) -> Option<Compression> {
        match self {
            Self::LZ4 => Some(Compression::Lz4),
            #[cfg(feature = "zstd")]
            Self::ZSTD => Some(Compression::Zstd),
            _ => None,
        }
    }
}

pub(super) fn compress(full: &[u8], compression: Compression) -> (Codec, Cow<'_, [u8]>) {
    let compressed = match compression {
        _ if full.len() < MIN_LEN => None,
        Compression::None => None,
        Compression::Lz4 => Some((Codec::LZ4, lz4_flex::block::compress(full))),
        #[cfg(feature = "zstd")]
        Compression::Zstd => zstd::bulk::compress(full, zstd::DEFAULT_COMPRESSION_LEVEL)
            .ok()
            .map(|stored| (Codec::ZSTD, stored)),
    };
    match compressed {
        // A gain of a few percent is not worth decompressing at every load.
        Some((codec, stored)) if stored.len() < full.len() - full.len() / 32 => {
            (codec, stored.into())
        }
        _ => (Codec::NONE, full.into()),
    }
}

/// Fills `full`, which has the length that the label gives.
pub(super) fn decompress(label: Label<'_>, stored: &[u8], full: &mut [u8]) -> Result<(), Error> {
    let written = match label.codec {
        Codec::NONE => (stored.len() == full.len()).then(|| {
            full.copy_from_slice(stored);
            full.len()
        }),
        Codec::LZ4 => lz4_flex::block::decompress_into(stored, full).ok(),
        #[cfg(feature = "zstd")]
        Codec::ZSTD => zstd::bulk::decompress_to_buffer(stored, full).ok(),
        codec => return Err(missing(codec)),
    };
    if written != Some(full.len()) {
        return Err(corrupt(format_args!("{} does not decompress to its size", label.key)));
    }
    Ok(())
}

fn missing(codec: Codec) -> Error {
    if codec != Codec::ZSTD {
        return too_new(format_args!("compression method {}", codec.0));
    }
    let message = "the save is compressed with zstd, which this build lacks; \
                   turn on savewright's feature `zstd`";
    Error::new(ErrorKind::TooNew, message)
}
