//! The record that a session keeps of one load or save.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use twox_hash::XxHash64;

use super::{Carried, Playthrough, next_seq};
use crate::file::format::Name;
use crate::file::header::lineage::Point;
use crate::{Header, Root, THUMBNAIL, Uuid};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum AccessKind {
    Load,
    /// An autosave loaded the newest save of its ring.
    RingLoad,
    /// The game got only single entries of the save.
    Fetch,
    Save,
    /// An autosave made a manual save.
    SaveAs,
    Autosave,
}

/// One load or save. It is small and holds no file, since it lasts as long as the process.
#[derive(Clone)]
pub(crate) struct Access {
    pub(super) root: TypeId,
    pub(crate) slot: String,
    pub(crate) kind: AccessKind,
    /// When the game got the value, or handed it over.
    pub(crate) seq: u64,
    /// When the session heard of it, which for an autosave is later.
    pub(crate) logged_at: u64,
    pub(crate) game: u64,
    /// Whether its playthrough was started because nothing said which game the value was.
    pub(crate) is_guess: bool,
    /// Whether the value lacked some of the save's parts.
    pub(crate) has_unloaded_parts: bool,
    pub(crate) has_mends: bool,
    /// Whether it was made on demand.
    pub(crate) is_partial: bool,
    /// The playthrough outlasts the file, for as long as a handle goes on from this save.
    pub(crate) held: Weak<Carried>,
    pub(crate) playthrough: Uuid,
    pub(crate) point: Point,
    /// What the slot or the ring held then, which is another save after a fallback.
    pub(crate) current: Point,
    /// A hash of each attachment but the thumbnail.
    pub(crate) attachments: BTreeMap<String, u64>,
    /// Hashes of the names of the save's parts, if the game may have let go of some.
    pub(crate) parts: Vec<u64>,
}

impl Access {
    /// Describes an access, made now, to the `last` save of a playthrough.
    pub(crate) fn new<T: Root>(
        slot: &str,
        kind: AccessKind,
        last: &Header,
        of: &Playthrough,
    ) -> Self {
        let split = of.source().and_then(|source| source.partial_split());
        let names = split.iter().flat_map(|split| split.stack.names());
        Self {
            root: TypeId::of::<T>(),
            slot: slot.into(),
            kind,
            seq: next_seq(),
            logged_at: next_seq(),
            game: of.game,
            is_guess: false,
            has_unloaded_parts: false,
            has_mends: !of.mends().is_empty(),
            is_partial: of.is_partial(),
            held: Arc::downgrade(&of.carried),
            playthrough: last.playthrough,
            point: last.point(),
            current: last.point(),
            attachments: attachment_hashes(of),
            parts: names.filter(|name| name.is_part()).map(part_hash).collect(),
        }
    }

    pub(crate) fn is_load(&self) -> bool {
        matches!(self.kind, AccessKind::Load | AccessKind::RingLoad | AccessKind::Fetch)
    }

    /// Says whether an autosave did it in its own ring.
    pub(crate) fn is_in_ring(&self) -> bool {
        matches!(self.kind, AccessKind::RingLoad | AccessKind::Autosave)
    }
}

pub(crate) fn attachment_hashes(of: &Playthrough) -> BTreeMap<String, u64> {
    let attachments = of.attachments().iter().filter(|(name, _)| *name != THUMBNAIL);
    attachments.map(|(name, bytes)| (name.clone(), XxHash64::oneshot(0, bytes))).collect()
}

pub(crate) fn part_hash(name: &Name) -> u64 {
    XxHash64::oneshot(name.id.into(), &name.name)
}
