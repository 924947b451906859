//! Syncs a store's slots. The lock is never held while the remote is asked, so a save never waits
//! for the network.

use std::collections::BTreeMap;
use std::{fmt, io};

use super::decide::{Action, decide};
use super::download::{NOTICE, RemoteSide};
use super::{Conflict, Merge, Put, Remote, Tag};
use crate::store::errors::{explained, quoted};
use crate::store::revision::Revision;
use crate::{Error, ErrorKind, Root, Slot};

/// A round starts again only where someone else wrote meanwhile.
const MAX_ROUNDS: usize = 12;

/// How the sync of one slot ended.
#[must_use = "a conflict waits for the player's choice"]
#[non_exhaustive]
pub enum Synced<T: Root> {
    /// Both sides were the same.
    UpToDate,
    /// The remote has the slot's save now, or its deletion.
    Uploaded,
    /// The slot has another device's save now. Load it.
    Downloaded,
    /// The slot has the merge of both now. Load it.
    Merged,
    /// Another device deleted the slot. Its last save is [kept](crate::KeptKind::Deleted).
    Deleted,
    /// Only from [`Slot::upload`]: the remote has something that the slot lacks.
    Behind,
    /// Only from [`Slot::reconcile`]: the slot's file was damaged or gone, and the slot has this
    /// device's last save again. Load it.
    Restored,
    /// The player must choose. Nothing was replaced.
    Conflict(Box<Conflict<T>>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Both,
    Up,
}

impl<T: Root> Slot<T> {
    /// Brings the slot and the remote to the same save, or finds that the player must choose. Any
    /// slot of an [autosave](crate::Autosave)'s ring syncs the whole ring.
    ///
    /// Sync before loading, and after the last save. Where it replaces the save, a handle's next
    /// [`save`](Self::save) is [`Stale`](ErrorKind::Stale) until it has loaded. A file on either
    /// side that is too new or not this game's gives that error, and stays as it is.
    pub fn sync(&self, remote: &dyn Remote) -> Result<Synced<T>, Error> {
        self.with_ring()?.exchange(remote, Direction::Both, None)
    }

    /// Does the half of [`sync`](Self::sync) that never changes the slot's save, for use during play.
    pub fn upload(&self, remote: &dyn Remote) -> Result<Synced<T>, Error> {
        self.with_ring()?.exchange(remote, Direction::Up, None)
    }

    /// Syncs the slot. `listed` has the tags of the remote's files, if it has just been listed.
    pub(super) fn exchange(
        &self,
        remote: &dyn Remote,
        direction: Direction,
        listed: Option<&BTreeMap<String, Tag>>,
    ) -> Result<Synced<T>, Error> {
        if remote.is_per_account() {
            self.store.require_player()?;
        }
        let (mut local, home) = (self.local()?, self.home());
        let tag_of = |file: String| match listed {
            Some(tags) => Ok(tags.get(&file).cloned()),
            None => remote.tag(&file).map_err(self.unreachable("look up")),
        };
        let notice = tag_of(home.file(NOTICE))?;
        let notice = notice.as_ref();
        if let Some(agreed) = self.agreed_tag(&local, notice)?
            && tag_of(home.current_file())? == Some(agreed)
        {
            return Ok(Synced::UpToDate);
        }
        let (mut outcome, mut fetched) = (Synced::UpToDate, None);
        for round in 0..MAX_ROUNDS {
            if round > 0 {
                local = self.local()?;
            }
            if direction == Direction::Both && self.restamp_if_needed(&local)? {
                continue;
            }
            let RemoteSide { revision: theirs, tag } = match &fetched {
                Some(fetched) => fetched,
                None => fetched.insert(self.download(remote, &local)?),
            };
            let action = match decide(local.revision.as_ref(), theirs.as_ref()) {
                Action::Agree(Some(theirs)) if local.damage.is_some() => Action::Download(theirs),
                action => action,
            };
            match action {
                Action::Agree(None) => return local.damage.map_or(Ok(outcome), Err),
                Action::Agree(Some(_))
                    if local.save().map_or(Ok(false), |own| self.was_edited(own))? =>
                {
                    return Ok(outcome);
                }
                Action::Agree(Some(agreed)) => {
                    let held = local.revision.as_ref().unwrap_or(agreed);
                    return self.settle(held, tag.as_ref(), notice).map(|()| outcome);
                }
                Action::Upload(ours) => {
                    if matches!(outcome, Synced::UpToDate) {
                        outcome = Synced::Uploaded;
                    }
                    if let Put::Stored(tag) =
                        self.send(remote, ours, theirs.as_ref(), tag.as_ref())?
                    {
                        return self.settle(ours, Some(&tag), notice).map(|()| outcome);
                    }
                    // Another device came first, or a repeated request met its own result.
                    fetched = None;
                }
                _ if direction == Direction::Up => return Ok(Synced::Behind),
                Action::Download(theirs) => {
                    if self.install(&local, theirs, Some(theirs), None)? {
                        outcome = match (theirs.is_tombstone(), local.has_files()) {
                            (false, _) => Synced::Downloaded,
                            (true, true) => Synced::Deleted,
                            (true, false) => outcome,
                        };
                        return self.settle(theirs, tag.as_ref(), notice).map(|()| outcome);
                    }
                }
                Action::Join(ours, theirs) if ours.is_tombstone() => {
                    let both = Revision::joined_tombstones(&ours.header, &theirs.header)?;
                    self.install(&local, &both, None, None)?;
                }
                Action::Join(ours, theirs) => match self.merge(ours, theirs)? {
                    Merge::Saved(merged) => {
                        if self.install(&local, &self.check(merged)?, Some(theirs), None)? {
                            outcome = Synced::Merged;
                        }
                    }
                    Merge::Conflict(places) => {
                        let sides = [ours.clone(), theirs.clone()];
                        return Conflict::new(self, local, sides, places, true)
                            .map(Synced::Conflict);
                    }
                },
            }
        }
        let message =
            format!("the slot {} keeps changing while it syncs; try again", quoted(&self.name));
        Err(Error::new(ErrorKind::Remote, message))
    }

    fn send(
        &self,
        remote: &dyn Remote,
        ours: &Revision,
        theirs: Option<&Revision>,
        tag: Option<&Tag>,
    ) -> Result<Put, Error> {
        self.before_upload(ours, theirs)?;
        if let Some(file) = self.home().name_file().filter(|_| tag.is_none()) {
            // Refused, it is there already.
            let _ = remote
                .put(&file, self.home_name().as_bytes(), None)
                .map_err(self.unreachable("upload"))?;
        }
        remote
            .put(&self.home().current_file(), &ours.bytes, tag)
            .map_err(self.unreachable("upload"))
    }

    pub(super) fn merge(&self, ours: &Revision, theirs: &Revision) -> Result<Merge, Error> {
        let bases = self.bases_for([&ours.header, &theirs.header])?;
        let bases: Vec<_> = bases.iter().map(Vec::as_slice).collect();
        self.store.options.merge::<T>(&ours.bytes, &theirs.bytes, &bases)
    }

    pub(super) fn check(&self, bytes: Vec<u8>) -> Result<Revision, Error> {
        Ok(Revision { header: Revision::check::<T>(&bytes, &self.store.options)?, bytes })
    }

    pub(super) fn left_alone(&self, cause: Error) -> Error {
        let name = quoted(&self.name);
        let what = format!("the remote file of the slot {name} cannot be used");
        explained(&format!("{what}, so both sides stay as they are"), cause)
    }

    pub(super) fn unreachable(&self, verb: &str) -> impl FnOnce(io::Error) -> Error {
        move |cause| remote_error(format_args!("{verb} the slot {}", quoted(&self.name)), cause)
    }
}

pub(super) fn remote_error(action: impl fmt::Display, cause: io::Error) -> Error {
    Error::new(ErrorKind::Remote, format!("cannot {action}: {cause}")).with_source(cause)
}

impl<T: Root> fmt::Debug for Synced<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::UpToDate => "UpToDate",
            Self::Uploaded => "Uploaded",
            Self::Downloaded => "Downloaded",
            Self::Merged => "Merged",
            Self::Deleted => "Deleted",
            Self::Behind => "Behind",
            Self::Restored => "Restored",
            Self::Conflict(conflict) => return conflict.fmt(f),
        })
    }
}
