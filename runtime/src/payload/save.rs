//! The trait through which a game encodes and decodes a value.

use super::codec::Value;
use super::{cache, convert};
use crate::{Error, Limits};

/// A type that a schema can hold: every generated or derived type, and the numbers, strings and
/// collections that they are made of.
///
/// These methods handle a bare payload, which has no version, no checksum and no migrations. For a
/// file that a player keeps, use [`to_bytes`](crate::to_bytes). All of them check constraints,
/// keys and the default [`Limits`]; none looks for the targets of refs.
///
/// ```
/// use savewright::Save;
///
/// let scores = vec![3u32, 300];
/// assert_eq!(scores.encode()?, [0x0a, 3, 3, 0xac, 2]);
/// assert_eq!(Vec::<u32>::from_json("[3, 300]")?, scores);
/// # Ok::<(), savewright::Error>(())
/// ```
pub trait Save: Value {
    /// Encodes the value as a Protocol Buffers message. Equal values give equal bytes. Two members
    /// of one `@oneof` are an error, since a reader would keep only one.
    #[inline]
    fn encode(&self) -> Result<Vec<u8>, Error> {
        let mut out = Vec::with_capacity(512);
        self.encode_into(&mut out)?;
        Ok(out)
    }

    /// Appends what [`Self::encode`] returns, or nothing on an error. Reusing a buffer spares a
    /// large save its page faults. One with over 4 KiB of room grows only when it fills.
    #[inline]
    fn encode_into(&self, out: &mut Vec<u8>) -> Result<(), Error> {
        convert::to_protobuf(self, out, &Limits::default())
    }

    /// Reads a Protocol Buffers message, from any writer. Of a `@oneof`, the last member wins.
    #[inline]
    fn decode(bytes: &[u8]) -> Result<Self, Error> {
        convert::from_protobuf(bytes, &Limits::default())
    }

    /// Writes the value as JSON, with names and every field.
    fn to_json(&self) -> Result<String, Error> {
        let (mut bytes, limits) = (Vec::new(), &Limits::default());
        convert::encode(self, &mut bytes, limits, None)?;
        cache::transcoder_for::<Self>()?.value(&bytes).to_json(limits)
    }

    /// Reads JSON. A missing field takes its default, and an unknown one is an error.
    fn from_json(text: &str) -> Result<Self, Error> {
        convert::from_json(text, &Limits::default())
    }
}

impl<T: Value> Save for T {}
