//! The first bytes of a binary save.

use super::source::{Fields, Source};
use super::{corrupt, too_new};
use crate::file::header::ancestry::Ancestry;
use crate::file::header::lineage::Lineage;
use crate::file::header::unless_nil;
use crate::{Error, ErrorKind, Header, Timestamp, Uuid};

/// Like PNG's, it shows a transfer that strips the high bit or rewrites line ends.
const MAGIC: [u8; 8] = *b"\x89SAVW\r\n\x1a";
/// The last bytes. They tell a save whose start was overwritten from a file that is not ours.
pub(super) const END_MARK: [u8; 8] = *b"\x89SAVWEND";
const CONTAINER_VERSION: u16 = 1;
/// The magic, the container version and the header's length, which never move.
const PREFIX_LEN: usize = 12;
/// All that stands before the root's name.
pub(super) const FIXED_LEN: usize = 130;
pub(super) const CHECKSUM_LEN: usize = 4;

/// A reader that does not know one of these flags must stop.
const CRITICAL_FLAGS: u32 = 0xffff_0000;
const SIGNED: u32 = 1 << 16;
const DELTA: u32 = 1 << 17;

/// What the header says about the container, as against the save in it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Layout {
    pub(super) is_signed: bool,
    pub(super) is_delta: bool,
    pub(super) table_offset: u64,
    pub(super) table_len: u64,
    pub(super) table_checksum: u32,
}

/// Says whether this is a binary save, be it a damaged one. What a crash leaves behind counts:
/// nothing at all, blank bytes, or the first few bytes.
pub(crate) fn is_binary(source: &dyn Source) -> Result<bool, Error> {
    let start = source.part(0, source.size().min(16))?;
    let matching = start.iter().zip(MAGIC).filter(|(found, wanted)| *found == wanted).count();
    if matching >= 5 || MAGIC.starts_with(&start) || is_blank(&start) {
        return Ok(true);
    }
    let Some(end) = source.size().checked_sub(END_MARK.len() as u64) else { return Ok(false) };
    Ok(*source.part(end, END_MARK.len() as u64)? == END_MARK)
}

/// Zeros, or the ones of erased flash memory.
fn is_blank(start: &[u8]) -> bool {
    [0, 0xff].iter().any(|blank| start.iter().all(|byte| byte == blank))
}

/// Checks a header or a signature, each of which ends in its checksum. That tells damage from
/// tampering, and needs no key.
pub(super) fn check_checksum(bytes: &[u8], what: &str) -> Result<(), Error> {
    match bytes.split_last_chunk() {
        Some((covered, checksum)) if crc32fast::hash(covered).to_le_bytes() == *checksum => Ok(()),
        _ => Err(corrupt(format_args!("the checksum of its {what} is wrong"))),
    }
}

/// Says whether the first bytes of a file say that it lies on others.
pub(crate) fn is_delta(source: &dyn Source) -> Result<bool, Error> {
    let start = source.part(0, source.size().min(16))?;
    Ok(start.starts_with(&MAGIC)
        && Fields(&start[PREFIX_LEN.min(start.len())..]).u32() & DELTA != 0)
}

pub(super) fn encoded_len(header: &Header) -> Result<u16, Error> {
    let len = FIXED_LEN + header.root.len() + descent(header).len() + CHECKSUM_LEN;
    let message = "the root's name and the list of earlier saves do not fit in a header";
    u16::try_from(len).map_err(|_| Error::new(ErrorKind::Limit, message))
}

/// Encodes the ancestry, the lineage and the branch, each after its length. Empty ones at the end
/// are left out.
fn descent(header: &Header) -> Vec<u8> {
    let (base, minor) = (header.base.unwrap_or_default(), header.created_with_minor);
    let branch = [&base.to_le_bytes()[..], &minor.to_le_bytes()].concat();
    let mut parts = vec![header.ancestry.to_bytes(), header.lineage.to_bytes()];
    parts.extend(((base, minor) != (0, 0)).then_some(branch));
    parts.pop_if(|last| last.is_empty());
    parts.iter().flat_map(|part| [&(part.len() as u16).to_le_bytes()[..], part].concat()).collect()
}

fn take_part<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let len = Fields(bytes.split_off(..2)?).u16();
    bytes.split_off(..usize::from(len))
}

pub(super) fn encode(header: &Header, layout: Layout) -> Result<Vec<u8>, Error> {
    let mut bytes = [
        &MAGIC[..],
        &CONTAINER_VERSION.to_le_bytes(),
        &encoded_len(header)?.to_le_bytes(),
        &(SIGNED * u32::from(layout.is_signed) + DELTA * u32::from(layout.is_delta)).to_le_bytes(),
        &header.version.to_le_bytes(),
        &header.minor_version.to_le_bytes(),
        &header.oldest_reader.to_le_bytes(),
        &header.created_with.to_le_bytes(),
        &header.fingerprint.unwrap_or_default().to_le_bytes(),
        header.playthrough.as_bytes(),
        header.revision.as_bytes(),
        header.parent.unwrap_or_default().as_bytes(),
        &header.generation.to_le_bytes(),
        &header.saved_at.seconds().to_le_bytes(),
        &header.saved_at.nanos().to_le_bytes(),
        &layout.table_checksum.to_le_bytes(),
        &layout.table_offset.to_le_bytes(),
        &layout.table_len.to_le_bytes(),
        &(header.root.len() as u16).to_le_bytes(),
        header.root.as_bytes(),
        &descent(header),
    ]
    .concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    Ok(bytes)
}

/// Encodes a header with no file behind it.
pub(crate) fn lone_header(header: &Header) -> Result<Vec<u8>, Error> {
    encode(header, Layout::default())
}

pub(crate) fn read_lone_header(bytes: &[u8]) -> Result<Header, Error> {
    Ok(decode(&read(&bytes)?)?.0)
}

/// Reads the header's bytes, checked against its checksum.
pub(super) fn read(source: &dyn Source) -> Result<Vec<u8>, Error> {
    if source.size() == 0 {
        return Err(corrupt("the file is empty"));
    }
    let prefix = source.part(0, source.size().min(16))?;
    if is_blank(&prefix) {
        let blank = if prefix[0] == 0 { "zeros" } else { "only 0xff" };
        return Err(corrupt(format_args!("the file holds {blank} where its header should be")));
    }
    if !prefix.iter().zip(MAGIC).all(|(found, wanted)| *found == wanted) {
        return Err(corrupt("its first bytes are wrong; was it copied or opened as text?"));
    }
    let len = Fields(&source.part(0, PREFIX_LEN as u64)?[PREFIX_LEN - 2..]).u16();
    if usize::from(len) < PREFIX_LEN + CHECKSUM_LEN {
        return Err(corrupt("its header has no length"));
    }
    let header = source.part(0, len.into())?;
    check_checksum(&header, "header")?;
    Ok(header.into_owned())
}

/// Says whether the header says that the file is signed. The rest of the file may be damaged.
pub(crate) fn is_signed(source: &dyn Source) -> bool {
    read(source).and_then(|bytes| decode(&bytes)).is_ok_and(|(_, layout)| layout.is_signed)
}

/// Decodes what [`read`] gave. Bytes after the branch are a later format's, and are skipped.
pub(super) fn decode(bytes: &[u8]) -> Result<(Header, Layout), Error> {
    let mut fields = Fields(&bytes[MAGIC.len()..bytes.len() - CHECKSUM_LEN]);
    let (container, _len, flags) = (fields.u16(), fields.u16(), fields.u32());
    if container > CONTAINER_VERSION {
        return Err(too_new(format_args!("container version {container}")));
    }
    if container == 0 || bytes.len() < FIXED_LEN + CHECKSUM_LEN {
        return Err(corrupt("its header is incomplete"));
    }
    if flags & CRITICAL_FLAGS & !(SIGNED | DELTA) != 0 {
        return Err(too_new(format_args!("the header flags {flags:#010x}")));
    }
    let mut header = Header {
        root: String::new(),
        version: fields.u32(),
        minor_version: fields.u32(),
        oldest_reader: fields.u32(),
        created_with: fields.u32(),
        fingerprint: Some(fields.u64()),
        playthrough: Uuid::from_bytes(fields.bytes()),
        revision: Uuid::from_bytes(fields.bytes()),
        parent: unless_nil(Uuid::from_bytes(fields.bytes())),
        generation: fields.u64(),
        saved_at: Timestamp::new(fields.u64().cast_signed(), fields.u32())
            .ok_or_else(|| corrupt("its header holds an impossible time"))?,
        created_with_minor: 0,
        base: None,
        ancestry: Ancestry::NONE,
        lineage: Lineage::NONE,
    };
    let layout = Layout {
        is_signed: flags & SIGNED != 0,
        is_delta: flags & DELTA != 0,
        table_checksum: fields.u32(),
        table_offset: fields.u64(),
        table_len: fields.u64(),
    };
    let root_len = usize::from(fields.u16());
    let root = fields.0.get(..root_len).and_then(|root| str::from_utf8(root).ok());
    header.root = root.ok_or_else(|| corrupt("its header holds no root name"))?.into();
    let mut rest = &fields.0[root_len..];
    if rest.len() >= size_of::<u16>() {
        let ancestry = take_part(&mut rest).and_then(Ancestry::from_bytes);
        header.ancestry = ancestry.ok_or_else(|| corrupt("its list of earlier saves is broken"))?;
        header.lineage = Lineage::from_bytes(take_part(&mut rest).unwrap_or_default());
        if let Some(mut branch) = take_part(&mut rest).filter(|part| part.len() >= 12).map(Fields) {
            header.base = Some(branch.u64()).filter(|base| *base != 0);
            header.created_with_minor = branch.u32();
        }
    }
    if !(1..=header.version).contains(&header.oldest_reader) {
        return Err(corrupt("its header holds an impossible version"));
    }
    Ok((header, layout))
}
