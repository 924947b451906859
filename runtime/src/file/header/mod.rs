//! What a save says about itself.

pub(crate) mod ancestry;
pub(crate) mod lineage;
pub(crate) mod tips;

use savewright_model::{Release, Timeline, Version};

use crate::{Timestamp, Uuid};
use ancestry::{Ancestry, RunKind};
use lineage::{Lineage, order_after};

/// What a file says about itself. A JSON save may leave out all but `root` and `version`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Header {
    /// The root's name at version 1, which stays when the root is renamed.
    pub root: String,
    /// The schema version that the file was written with, before any migration.
    pub version: u32,
    /// The number after the point, if that version is a hotfix. Otherwise 0.
    pub minor_version: u32,
    /// The oldest version whose builds may load the file.
    pub oldest_reader: u32,
    /// The schema version that the playthrough began with.
    pub created_with: u32,
    /// Tells drafts and branches of one version apart.
    pub fingerprint: Option<u64>,
    /// The same in every save of one playthrough.
    pub playthrough: Uuid,
    /// Identifies this one save.
    pub revision: Uuid,
    /// The revision that this one followed.
    pub parent: Option<Uuid>,
    /// Counts the saves of the playthrough, from 1. It is 0 where a JSON save does not say.
    pub generation: u64,
    /// When it was saved, by the clock of the device that saved it.
    pub saved_at: Timestamp,
    pub(crate) created_with_minor: u32,
    /// The fingerprint of the oldest reader, where that is an earlier version than the file's.
    pub(crate) base: Option<u64>,
    pub(crate) ancestry: Ancestry,
    pub(crate) lineage: Lineage,
}

impl Header {
    /// Returns the version that the file was written with, such as `4` or `4.1`.
    pub fn schema_version(&self) -> Version {
        Version::new(self.version, self.minor_version)
    }

    /// Returns the version that the playthrough began with.
    pub fn first_version(&self) -> Version {
        Version::new(self.created_with, self.created_with_minor)
    }

    /// Says whether both files were written with one version. Two branches may have used its number.
    pub(crate) fn has_version_of(&self, other: &Self) -> bool {
        let fingerprints = self.fingerprint.zip(other.fingerprint);
        self.schema_version() == other.schema_version() && fingerprints.is_none_or(|(a, b)| a == b)
    }

    /// Makes the header of a save of the newest version.
    pub(crate) fn new(timeline: &Timeline, stamp: Stamp) -> Self {
        let current = timeline.current();
        let mut header = Self::stamped(timeline.identity().into(), current.schema.version, stamp);
        header.claim(current);
        header
    }

    /// Says that the file has this release's schema.
    pub(crate) fn claim(&mut self, release: &Release) {
        let Release { fingerprint, oldest_reader: oldest, base, .. } = *release;
        (self.fingerprint, self.base) =
            (Some(fingerprint.0), (base != fingerprint).then_some(base.0));
        // A reader that goes by the number alone must not take 4.1 for 4.
        self.oldest_reader = (oldest.major + u32::from(oldest.minor > 0)).min(self.version);
    }

    /// Makes the header of the same root and schema, under another stamp.
    pub(crate) fn restamped(&self, stamp: Stamp) -> Self {
        Self::stamped(self.root.clone(), self.schema_version(), stamp).with_schema_of(self)
    }

    /// Says that the file has the schema of another.
    pub(crate) fn with_schema_of(self, other: &Self) -> Self {
        let Self { version, minor_version, oldest_reader, fingerprint, base, .. } = *other;
        Self { version, minor_version, oldest_reader, fingerprint, base, ..self }
    }

    /// Makes the header of what was salvaged of this save. What follows that does not pass for
    /// following the whole.
    pub(crate) fn in_part(&self) -> Self {
        let id = Uuid::random();
        Self {
            ancestry: Ancestry::in_part(self, id),
            lineage: Lineage::in_part(self, id),
            ..self.clone()
        }
    }

    /// Makes a header that claims nothing about its schema but the version.
    pub(crate) fn stamped(root: String, version: Version, stamp: Stamp) -> Self {
        let Version { major: version, minor: minor_version, .. } = version;
        Self {
            root,
            version,
            minor_version,
            oldest_reader: version,
            created_with: stamp.created_with.unwrap_or(version),
            created_with_minor: stamp
                .created_with
                .map_or(minor_version, |_| stamp.created_with_minor),
            fingerprint: None,
            base: None,
            playthrough: stamp.playthrough,
            revision: stamp.revision,
            parent: stamp.parent,
            generation: stamp.generation,
            saved_at: stamp.saved_at,
            ancestry: stamp.ancestry,
            lineage: stamp.lineage,
        }
    }
}

/// The part of a [`Header`] that does not come from the schema: where a save stands in its
/// playthrough. Pass one to [`Options::stamp`](crate::Options::stamp).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stamp {
    /// The same in every save of one playthrough.
    pub playthrough: Uuid,
    /// Identifies this one save.
    pub revision: Uuid,
    /// The revision that this one follows.
    pub parent: Option<Uuid>,
    /// Counts the saves of the playthrough, from 1.
    pub generation: u64,
    /// The schema version that the playthrough began with. `None` is the one being written.
    pub created_with: Option<u32>,
    /// The time of the save.
    pub saved_at: Timestamp,
    pub(crate) created_with_minor: u32,
    pub(crate) ancestry: Ancestry,
    pub(crate) lineage: Lineage,
}

impl Stamp {
    /// No IDs and no time, so that equal values give equal files.
    pub const BLANK: Self = Self {
        playthrough: Uuid::NIL,
        revision: Uuid::NIL,
        parent: None,
        generation: 0,
        created_with: None,
        created_with_minor: 0,
        saved_at: Timestamp::UNIX_EPOCH,
        ancestry: Ancestry::NONE,
        lineage: Lineage::NONE,
    };

    /// Makes the first save of a new playthrough, made now.
    pub fn first() -> Self {
        let revision = Uuid::random();
        tips::add(revision);
        Self {
            playthrough: Uuid::random(),
            revision,
            generation: 1,
            saved_at: Timestamp::now(),
            ..Self::BLANK
        }
    }

    /// Makes the save that follows the one with this header, made now.
    pub fn after(previous: &Header) -> Self {
        Self::replacing(Some(previous), Some(previous), RunKind::Play)
    }

    /// Makes the save that goes on with one save's playthrough, and takes the place of another in
    /// sync.
    pub(crate) fn replacing(
        previous: Option<&Header>,
        replaced: Option<&Header>,
        kind: RunKind,
    ) -> Self {
        let mut first = Self::first();
        if let Some(replaced) = replaced.filter(|header| header.revision != Uuid::NIL) {
            first.ancestry = Ancestry::after(replaced, first.revision, kind);
            first.generation = replaced.generation.saturating_add(1);
        }
        first.lineage = Lineage::after(previous, first.revision);
        let earlier = previous.into_iter().chain(replaced).map(Header::order);
        first.place(first.saved_at, order_after(first.saved_at, earlier));
        let Some(previous) = previous else { return first };
        Self {
            playthrough: unless_nil(previous.playthrough).unwrap_or(first.playthrough),
            parent: unless_nil(previous.revision),
            generation: first.generation.max(previous.generation.saturating_add(1)),
            created_with: Some(previous.created_with),
            created_with_minor: previous.created_with_minor,
            ..first
        }
    }

    /// Sets its time, and its [order](Header::order) in a load menu.
    pub(crate) fn place(&mut self, saved_at: Timestamp, order: i64) {
        self.saved_at = saved_at;
        self.lineage.set_order(saved_at, order);
    }
}

/// Returns the ID unless it is all zeros, which is how a file spells "no ID".
pub(crate) fn unless_nil(id: Uuid) -> Option<Uuid> {
    (id.as_u128() != 0).then_some(id)
}

/// Takes the ID of a run off the front.
fn take_id(bytes: &mut &[u8]) -> Option<u64> {
    Some(u64::from_le_bytes(bytes.split_off(..8)?.try_into().ok()?))
}
