//! Lays blocks out as a file.

use std::borrow::Cow;

use super::compress::{self, Codec, Compression};
use super::cut::Piece;
use super::entry::{Name, flag};
use super::header::{self, END_MARK, Layout};
use super::read_ahead::ReadAhead;
use super::table::{self, Block, Label};
use super::{Policy, Reader, bounds, mac};
use crate::{Error, Header};

/// A block as it will be stored.
pub(super) struct Packed<'a> {
    name: Name,
    flags: u16,
    codec: Codec,
    pub(super) full_len: u64,
    stored_len: u64,
    stored: Stored<'a>,
    checksum: u32,
}

enum Stored<'a> {
    Here(Cow<'a, [u8]>),
    /// A block of another file, which is read only when it is written.
    There(&'a Reader<'a>, usize),
}

impl<'a> Packed<'a> {
    pub(super) fn new(name: Name, piece: Piece<'a>, compression: Compression) -> Self {
        let Piece { flags, full } = piece;
        let (codec, stored) = compress::compress(full, compression);
        let (full_len, stored_len) = (full.len() as u64, stored.len() as u64);
        let checksum = Label { key: name.key(), flags, codec, full_len }.checksum(&stored);
        Self { name, flags, codec, full_len, stored_len, stored: Stored::Here(stored), checksum }
    }

    pub(super) fn of(reader: &'a Reader<'a>, index: usize) -> Self {
        let Block { label, stored_len, checksum, .. } = reader.table.block(index);
        let (Label { key, flags, codec, full_len }, stored) = (label, Stored::There(reader, index));
        Self { name: key.into(), flags, codec, full_len, stored_len, stored, checksum }
    }

    pub(super) fn into_owned(self) -> Packed<'static> {
        let Self { name, flags, codec, full_len, stored_len, stored, checksum } = self;
        let Stored::Here(bytes) = stored else { unreachable!("it was made of bytes") };
        let stored = Stored::Here(bytes.to_vec().into());
        Packed { name, flags, codec, full_len, stored_len, stored, checksum }
    }

    pub(super) fn borrowed(&self) -> Packed<'_> {
        let Stored::Here(bytes) = &self.stored else { unreachable!("it was made of bytes") };
        Packed { name: self.name.clone(), stored: Stored::Here(Cow::Borrowed(bytes)), ..*self }
    }

    pub(super) fn is_summary(&self) -> bool {
        self.flags & flag::SUMMARY != 0
    }

    fn at(&self, offset: u64) -> Block<'_> {
        let Self { flags, codec, full_len, stored_len, checksum, .. } = *self;
        let label = Label { key: self.name.key(), flags, codec, full_len };
        Block { label, stored_len, offset, checksum }
    }
}

/// Takes a file's bytes, from first to last.
pub(crate) type Sink<'a> = &'a mut dyn FnMut(&[u8]) -> Result<(), Error>;

/// All the blocks of a file, in order.
pub(crate) struct FileBuilder<'a> {
    pub(super) blocks: Vec<Packed<'a>>,
    pub(super) is_delta: bool,
    pub(super) policy: Policy<'a>,
}

impl FileBuilder<'_> {
    /// Returns the size of the blocks as they are stored.
    pub(crate) fn size(&self) -> u64 {
        self.blocks.iter().map(|block| block.stored_len).sum()
    }

    pub(crate) fn into_bytes(self, header: &Header) -> Result<Vec<u8>, Error> {
        // Room for the header, the table and the signature too, unless names are long.
        let mut file = Vec::with_capacity(self.size() as usize + 512 + 100 * self.blocks.len());
        self.write(header, &mut |bytes| {
            file.extend_from_slice(bytes);
            Ok(())
        })?;
        Ok(file)
    }

    /// Holds one large block of another file in memory at a time, or a few small ones.
    pub(crate) fn write(&self, header: &Header, sink: Sink<'_>) -> Result<(), Error> {
        let Policy { limits, key } = self.policy;
        let table_offset = u64::from(header::encoded_len(header)?);
        let table_len = table::encoded_len(self.blocks.iter().map(|block| block.name.key()))?;
        let mut end = table_offset + table_len;
        let places = self.blocks.iter().map(|block| {
            end += block.stored_len;
            block.at(end - block.stored_len)
        });
        let table = table::encode(&places.collect::<Vec<_>>());
        let trailer_len = key.map_or(0, |_| mac::trailer_len(self.blocks.len()));
        bounds::check_file_size(end + trailer_len + END_MARK.len() as u64, limits)?;

        let (is_signed, is_delta) = (key.is_some(), self.is_delta);
        let table_checksum = crc32fast::hash(&table);
        let layout = Layout { is_signed, is_delta, table_offset, table_len, table_checksum };
        let header = header::encode(header, layout)?;
        sink(&header).and_then(|()| sink(&table))?;
        let (mut digests, mut ahead) = (Vec::new(), ReadAhead::default());
        for block in &self.blocks {
            let stored = match &block.stored {
                Stored::Here(bytes) => Cow::Borrowed(&**bytes),
                Stored::There(reader, index) => ahead.stored(reader, *index)?,
            };
            digests.extend(key.map(|key| key.digest(&stored)));
            sink(&stored)?;
        }
        key.map_or(Ok(()), |key| sink(&key.trailer(&header, &table, &digests)))?;
        sink(&END_MARK)
    }
}
