//! Where a binary save's bytes come from.

use std::borrow::Cow;
use std::io;

use super::{LayerId, Sink, corrupt, missing_layer};
use crate::{Error, ErrorKind};

/// Bytes that can be read at any position, so that one entry costs only its own size.
pub(crate) trait Source: Send + Sync {
    /// Returns how many bytes there are.
    fn size(&self) -> u64;

    /// Reads exactly these bytes, which lie within [`Self::size`].
    fn read_at(&self, offset: u64, len: usize) -> io::Result<Cow<'_, [u8]>>;

    /// Opens one of the files that this delta lies on.
    fn layer(&self, id: LayerId) -> Result<Box<dyn Source>, Error> {
        Err(missing_layer(id))
    }

    /// Hands all the bytes over, a piece at a time.
    fn copy_to(&self, sink: Sink<'_>) -> Result<(), Error> {
        const PIECE_LEN: u64 = 1 << 20;
        let mut offsets = (0..self.size()).step_by(PIECE_LEN as usize);
        offsets
            .try_for_each(|offset| sink(&self.part(offset, PIECE_LEN.min(self.size() - offset))?))
    }

    /// Returns the bytes of a part of the file, whose place comes from the file and may be wrong.
    fn part(&self, offset: u64, len: u64) -> Result<Cow<'_, [u8]>, Error> {
        let fits = offset.checked_add(len).is_some_and(|end| end <= self.size());
        let len = usize::try_from(len).ok().filter(|_| fits);
        let len = len.ok_or_else(|| cut_short(self.size()))?;
        self.read_at(offset, len).map_err(|cause| {
            Error::new(ErrorKind::Io, format!("the save cannot be read: {cause}"))
                .with_source(cause)
        })
    }
}

impl Source for &dyn Source {
    fn size(&self) -> u64 {
        (**self).size()
    }

    fn read_at(&self, offset: u64, len: usize) -> io::Result<Cow<'_, [u8]>> {
        (**self).read_at(offset, len)
    }

    fn layer(&self, id: LayerId) -> Result<Box<dyn Source>, Error> {
        (**self).layer(id)
    }
}

impl<T: AsRef<[u8]> + Send + Sync> Source for T {
    fn size(&self) -> u64 {
        self.as_ref().len() as u64
    }

    fn read_at(&self, offset: u64, len: usize) -> io::Result<Cow<'_, [u8]>> {
        let rest = usize::try_from(offset).ok().and_then(|offset| self.as_ref().get(offset..));
        let bytes = rest.and_then(|rest| rest.get(..len));
        bytes.map(Cow::Borrowed).ok_or_else(|| io::ErrorKind::UnexpectedEof.into())
    }
}

pub(super) fn cut_short(size: u64) -> Error {
    corrupt(format_args!("it is cut short after {size} bytes"))
}

/// Reads fixed-size fields in turn from bytes whose length was checked.
pub(super) struct Fields<'a>(pub(super) &'a [u8]);

impl Fields<'_> {
    #[inline]
    pub(super) fn bytes<const N: usize>(&mut self) -> [u8; N] {
        let (field, rest) = self.0.split_first_chunk().unwrap_or((&[0; N], &[]));
        self.0 = rest;
        *field
    }

    #[inline]
    pub(super) fn u16(&mut self) -> u16 {
        u16::from_le_bytes(self.bytes())
    }

    #[inline]
    pub(super) fn u32(&mut self) -> u32 {
        u32::from_le_bytes(self.bytes())
    }

    #[inline]
    pub(super) fn u64(&mut self) -> u64 {
        u64::from_le_bytes(self.bytes())
    }
}
