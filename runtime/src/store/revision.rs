//! A slot's save, or the record of its deletion, as sync knows it.

use twox_hash::XxHash64;

use crate::file::format;
use crate::file::format::corrupt;
use crate::file::header::ancestry::{Ancestry, RunKind};
use crate::file::header::lineage::Lineage;
use crate::payload::migrate::timeline_of;
use crate::{Error, ErrorKind, Header, Options, Root, Stamp, Store, Uuid};

/// Stands before the header in a tombstone.
pub(crate) const TOMBSTONE_MARK: &[u8] = b"deleted\n";

/// One revision of a slot, as a whole file that has been checked: a save, or a tombstone.
#[derive(Clone)]
pub(crate) struct Revision {
    pub(crate) header: Header,
    pub(crate) bytes: Vec<u8>,
}

impl Revision {
    /// Checks a save or a tombstone of this root.
    pub(crate) fn check<T: Root>(bytes: &[u8], options: &Options) -> Result<Header, Error> {
        let Some(header) = bytes.strip_prefix(TOMBSTONE_MARK) else {
            return header_of::<T>(bytes, options);
        };
        let header = format::read_lone_header(header)?;
        if header.root != timeline_of::<T>().identity() {
            return Err(Error::new(ErrorKind::WrongRoot, "this is a deleted save of another root"));
        }
        Ok(header)
    }

    pub(super) fn read_tombstone(bytes: Vec<u8>) -> Result<Self, Error> {
        let header =
            bytes.strip_prefix(TOMBSTONE_MARK).ok_or_else(|| corrupt("it is cut short"))?;
        Ok(Self { header: format::read_lone_header(header)?, bytes })
    }

    /// Records that this save, and all that it descends from, was deleted. `ring` is the mark of
    /// the ring that held it, or 0.
    pub(crate) fn tombstone(deleted: &Header, ring: u64) -> Result<Self, Error> {
        let mut stamp = Stamp::replacing(Some(deleted), Some(deleted), RunKind::Overwrite);
        stamp.lineage.set_ring(ring);
        Self::tombstone_stamped(deleted, stamp)
    }

    /// Makes one tombstone that stands for all that these two do.
    pub(crate) fn joined_tombstones(a: &Header, b: &Header) -> Result<Self, Error> {
        Self::tombstone_stamped(a, superseding(a, b))
    }

    fn tombstone_stamped(like: &Header, stamp: Stamp) -> Result<Self, Error> {
        let header = Header::stamped(like.root.clone(), like.schema_version(), stamp);
        Self::read_tombstone([TOMBSTONE_MARK, &format::lone_header(&header)?].concat())
    }

    pub(crate) fn is_tombstone(&self) -> bool {
        self.bytes.starts_with(TOMBSTONE_MARK)
    }
}

impl Store {
    /// Gives a file's header the revision ID by which sync knows it.
    pub(crate) fn identified(&self, file: &str, header: Header) -> Result<Header, Error> {
        if header.revision != Uuid::NIL {
            return Ok(header);
        }
        Ok(named_by(&self.export(&self.folder.open_listed(file)?)?, header))
    }
}

/// Checks a save, and gives its header as sync sees it.
pub(crate) fn header_of<T: Root>(bytes: &[u8], options: &Options) -> Result<Header, Error> {
    // One side of a sync is usually behind, and that is no rollback.
    let header = options.clone().min_generation(0).check_loads::<T>(&bytes, None)?;
    Ok(if header.revision == Uuid::NIL { named_by(bytes, header) } else { header })
}

/// Gives a save that has no revision ID, such as one that a person wrote, one made from its bytes.
pub(crate) fn named_by(bytes: &[u8], header: Header) -> Header {
    Header { revision: hash(&[bytes]), ancestry: Ancestry::NONE, lineage: Lineage::NONE, ..header }
}

/// Makes the stamp of a save that goes on from `winner`, and takes the place of both.
pub(crate) fn superseding(winner: &Header, loser: &Header) -> Stamp {
    let mut stamp = Stamp::replacing(Some(winner), None, RunKind::Overwrite);
    stamp.place(winner.saved_at, winner.order().max(loser.order()));
    Stamp {
        generation: winner.generation.max(loser.generation).saturating_add(1),
        ancestry: Ancestry::joining([winner, loser], stamp.revision, RunKind::Overwrite),
        ..stamp
    }
}

pub(crate) fn hash(parts: &[&[u8]]) -> Uuid {
    let half = |seed| parts.iter().fold(seed, |seed, part| XxHash64::oneshot(seed, part));
    Uuid::from_u128(u128::from(half(0)) << 64 | u128::from(half(1)))
}
