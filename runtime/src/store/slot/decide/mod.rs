//! Decides whether a save may replace what its slot holds, what becomes of the old file, and which
//! saves the new one follows. It does no I/O.

#[cfg(test)]
mod tests;

use super::Parent;
use crate::file::header::ancestry::RunKind;
use crate::store::errors::{explained, quoted};
use crate::{Error, ErrorKind, Header, KeptKind, Stamp};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SaveMode {
    Save,
    Replace,
    /// A manual save through an autosave.
    SaveAs,
    /// A snapshot that was handed over at `seq`, and whose generation must be above `floor`.
    Autosave {
        seq: u64,
        floor: u64,
    },
}

/// What the handle knows, and what its slot holds under the store's lock.
#[derive(Default)]
pub(super) struct Facts<'a> {
    pub(super) slot: &'a str,
    /// The mark of the slot's ring, or 0.
    pub(super) ring_mark: u64,
    /// The slot's save when the handle last looked.
    pub(super) seen: Option<&'a Header>,
    /// Saves that this process may have put there since: by a save that failed late, or by a move.
    pub(super) own: [Option<Header>; 2],
    /// Whether the current file loads, if there is one.
    pub(super) loads: Option<Result<(), Error>>,
    /// The header of that file, if it can be read.
    pub(super) header: Option<Header>,
    pub(super) newest_in_ring: Option<Header>,
    pub(super) synced: Option<SyncedSave>,
    /// The header of the slot's tombstone. A failure to read it stops only a save that needs it.
    pub(super) deleted: Option<Result<Header, Error>>,
}

/// The save that other devices know as the slot's.
pub(super) struct SyncedSave {
    pub(super) header: Header,
    /// The same header, with the revision ID by which sync knows the save.
    pub(super) identified: Header,
    /// Whether it is the slot's current file, and not another of its ring.
    pub(super) is_current: bool,
}

/// The file that a save has been allowed to replace.
pub(super) struct OldFile {
    pub(super) fate: Fate,
    pub(super) header: Option<Header>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fate {
    /// There is no file.
    Missing,
    /// It is an intact save, and goes among the slot's earlier ones.
    Rotated,
    /// It is an intact save that the handle has seen, and is replacing by force.
    GivenUp,
    /// It is damaged, or is any other file that is being replaced by force.
    SetAside,
}

/// Gives the file that the save replaces and the save's stamp, or the reason to write nothing.
/// The stamp's time and order are left to the caller.
pub(super) fn decide(
    mode: SaveMode,
    parent: &Parent,
    mut facts: Facts<'_>,
) -> Result<(OldFile, Stamp), Error> {
    let fate = match (facts.loads.take(), mode) {
        (None, _) => Fate::Missing,
        (Some(Ok(())), SaveMode::Replace) if is_seen_whole(parent, &facts) => Fate::GivenUp,
        (Some(_), SaveMode::Replace) => Fate::SetAside,
        (Some(Ok(())), _) => check_fresh(&facts).map(|()| Fate::Rotated)?,
        (Some(Err(error)), _) if error.kind() == ErrorKind::Corrupt => {
            check_fresh(&facts).map(|()| Fate::SetAside)?
        }
        (Some(Err(error)), _) => return Err(refusal(facts.slot, error)),
    };
    let stamp = stamp(mode, parent, fate, &mut facts)?;
    Ok((OldFile { fate, header: facts.header }, stamp))
}

/// Says whether the game has seen all of the current save. Only then may `replace` give it up,
/// since what is given up goes on every device.
fn is_seen_whole(parent: &Parent, facts: &Facts<'_>) -> bool {
    let Some(header) = &facts.header else { return false };
    let is_salvaged = |last: &Header| last.revision == header.revision && last != header;
    facts.seen == Some(header) && !parent.playthrough.header().is_some_and(is_salvaged)
}

/// Fails if someone else has saved in the slot since the handle last looked.
fn check_fresh(facts: &Facts<'_>) -> Result<(), Error> {
    let mut known = facts.own.iter().flatten().chain(facts.seen);
    if facts.header.as_ref().is_none_or(|header| known.any(|own| own == header)) {
        return Ok(());
    }
    let message = format!(
        "the slot {} was saved by someone else since this handle last saw it; \
         `load` it, or `refresh` the handle to save over it",
        quoted(facts.slot)
    );
    Err(Error::new(ErrorKind::Stale, message))
}

fn refusal(slot: &str, cause: Error) -> Error {
    let slot = quoted(slot);
    let what =
        format!("the slot {slot} holds a file that must not be lost (`replace` sets it aside)");
    if cause.kind() == ErrorKind::Io { cause } else { explained(&what, cause) }
}

/// Makes the stamp that goes on from the parent. On other devices it takes the place of the slot's
/// save, unless that is set aside or the game has never seen it, or else of the slot's deletion.
fn stamp(
    mode: SaveMode,
    parent: &Parent,
    fate: Fate,
    facts: &mut Facts<'_>,
) -> Result<Stamp, Error> {
    let last = parent.playthrough.header();
    let synced = facts.synced.as_ref().filter(|own| !(own.is_current && fate == Fate::SetAside));
    let synced = synced.filter(|own| parent.replaces.is_none() || parent.has_seen(&own.header));
    let mut stamp = if let Some(synced) = synced {
        let goes_on = mode != SaveMode::Replace && last == Some(&synced.header);
        let kind = if goes_on { RunKind::Play } else { RunKind::Overwrite };
        Stamp::replacing(last, Some(&synced.identified), kind)
    } else {
        let is_news = |deleted: &Header| !last.is_some_and(|last| last.includes(deleted));
        let deleted = facts.deleted.take().transpose()?.filter(is_news);
        Stamp::replacing(last, deleted.as_ref().or(last), RunKind::Overwrite)
    };
    let newest = facts.newest_in_ring.as_ref().or(facts.header.as_ref()).map(Header::point);
    if let Some(earlier) = parent.counts_with.as_ref().filter(|own| newest == Some(own.point)) {
        stamp.playthrough = earlier.playthrough;
        stamp.lineage.set_depth(earlier.point.depth.saturating_add(1));
    }
    // A slot's generation never falls, so that one number per slot detects a rollback.
    let floor = if let SaveMode::Autosave { floor, .. } = mode { floor } else { 0 };
    let below = facts.header.iter().chain(&facts.newest_in_ring).map(|header| header.generation);
    stamp.generation = stamp.generation.max(below.fold(floor, u64::max).saturating_add(1));
    // A player may give a save of their own a name like an autosave's.
    let is_autosave = matches!(mode, SaveMode::Autosave { .. })
        || facts.header.as_ref().is_some_and(|old| !old.is_manual());
    stamp.lineage.set_ring(if is_autosave { facts.ring_mark } else { 0 });
    Ok(stamp)
}

impl OldFile {
    /// Gives its header if a delta may lie on it. On demand, even a damaged file will do: a damaged
    /// part that is not loaded cannot be copied, so only a delta can keep the others.
    pub(super) fn delta_may_lie_on(&self, is_on_demand: bool) -> Option<&Header> {
        self.header.as_ref().filter(|_| self.fate == Fate::Rotated || is_on_demand)
    }

    /// Says as what it is kept once `new` has replaced it, or `None` if nothing needs it then.
    pub(super) fn kept_as(&self, new: &Header, backups: usize) -> Option<KeptKind> {
        match (self.fate, &self.header) {
            (Fate::Missing, _) => None,
            (Fate::GivenUp | Fate::SetAside, _) => Some(KeptKind::SetAside),
            (_, Some(old)) if !old.has_version_of(new) => Some(KeptKind::Original),
            (_, Some(old)) if backups == 0 && new.descends_from(old) => None,
            _ => Some(KeptKind::Backup),
        }
    }
}
