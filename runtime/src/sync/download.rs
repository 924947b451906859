//! Reads what the remote holds, and mends it where it is damaged.

use super::local::LocalSide;
use super::{Object, Remote, Tag};
use crate::file::format;
use crate::store::folder::{FolderEdit, Prefix};
use crate::store::revision::Revision;
use crate::{Error, ErrorKind, KeptKind, Root, Slot, Uuid};

/// Ends the name of a remote file whose tag changes whenever a device finds the slot's save damaged.
/// The save's own tag may not show that.
pub(super) const NOTICE: &str = "damaged";

/// What the remote holds of a slot.
#[derive(Default)]
pub(super) struct RemoteSide {
    /// It is `None` too for a damaged file that an upload may replace.
    pub(super) revision: Option<Revision>,
    pub(super) tag: Option<Tag>,
}

impl<T: Root> Slot<T> {
    /// Reads what the remote holds. Even an upload does this first, so that one which cannot be
    /// read is never lost.
    pub(super) fn download(
        &self,
        remote: &dyn Remote,
        local: &LocalSide,
    ) -> Result<RemoteSide, Error> {
        let mut theirs = self.download_home(remote, local)?;
        if let Some(ring) = &self.ring
            && theirs.revision.as_ref().is_none_or(|own| own.header.ring_mark() != ring.mark())
        {
            // Format version 1 has a remote file for each slot of a ring.
            let listed = remote.list().map_err(self.unreachable("list"))?;
            for file in listed.iter().map(|(listed, _)| Prefix::unfolded(listed)) {
                let slot =
                    Prefix::of_file(&file).filter(|(prefix, _)| prefix.current_file() == file);
                if slot.is_some_and(|(_, name)| ring.number_of(&name) > Some(1)) {
                    let other = self.get(remote, &file)?.map(|object| self.check(object.bytes));
                    let other = match other {
                        Some(Err(error)) if error.kind() == ErrorKind::TooNew => {
                            return Err(self.left_alone(error));
                        }
                        other => other.and_then(Result::ok).filter(|own| !own.is_tombstone()),
                    };
                    let rank = |own: &Revision| (!own.is_tombstone(), own.header.generation);
                    theirs.revision = other.into_iter().chain(theirs.revision).max_by_key(rank);
                }
            }
        }
        Ok(theirs)
    }

    fn download_home(&self, remote: &dyn Remote, local: &LocalSide) -> Result<RemoteSide, Error> {
        let (file, mut suspect) = (self.home().current_file(), None);
        for _ in 0..3 {
            let Some(Object { bytes, tag }) = self.get(remote, &file)? else {
                return Ok(RemoteSide::default());
            };
            let cause = match Revision::check::<T>(&bytes, &self.store.options) {
                Ok(header) => {
                    return Ok(RemoteSide {
                        revision: Some(Revision { header, bytes }),
                        tag: Some(tag),
                    });
                }
                Err(cause) if matches!(cause.kind(), ErrorKind::Corrupt | ErrorKind::NotASave) => {
                    cause
                }
                Err(cause) => return Err(self.left_alone(cause)),
            };
            // The damage may have happened on the way here.
            if suspect.replace(Tag::of(&bytes)) == suspect {
                self.face_damage(remote, local, &bytes, cause)?;
                return Ok(RemoteSide { revision: None, tag: Some(tag) });
            }
        }
        let message = "each download gave other bytes, and no save";
        Err(self.unreachable("download")(std::io::Error::other(message)))
    }

    /// Keeps the bytes if this device may replace them, and otherwise tells the other devices.
    fn face_damage(
        &self,
        remote: &dyn Remote,
        local: &LocalSide,
        bytes: &[u8],
        cause: Error,
    ) -> Result<(), Error> {
        let header = format::read_lone_header(bytes).ok();
        let is_behind = |own: &Revision| {
            header.as_ref().is_some_and(|theirs| {
                theirs.root != own.header.root
                    || theirs.revision != own.header.revision && theirs.includes(&own.header)
            })
        };
        if local.revision.as_ref().is_some_and(|own| !is_behind(own)) {
            return self.keep_damaged(bytes);
        }
        let (notice, id) = (self.home().file(NOTICE), Uuid::random().to_string());
        // Refused, another device has just said the same.
        let told =
            remote.tag(&notice).and_then(|tag| remote.put(&notice, id.as_bytes(), tag.as_ref()));
        let _ = told.map_err(self.unreachable("report the damage to"))?;
        let message = format!(
            "{}; a device that has this save will repair it when it syncs",
            cause.message()
        );
        let kind = cause.kind();
        Err(self.left_alone(cause.reworded(kind, message)))
    }

    /// Sets the damaged bytes aside: once, however often the upload then fails.
    fn keep_damaged(&self, bytes: &[u8]) -> Result<(), Error> {
        let (mut edit, home) = (FolderEdit::begin(&self.store.folder)?, self.home());
        let last = edit.kept(&home).into_iter().find(|kept| kept.kind == KeptKind::SetAside);
        let last = last.map(|kept| self.store.folder.open_listed(&kept.file)).transpose()?;
        if last.is_some_and(|file| self.store.export(&file).is_ok_and(|kept| kept == bytes)) {
            return Ok(());
        }
        edit.keep_bytes(&home, KeptKind::SetAside, bytes)
    }

    fn get(&self, remote: &dyn Remote, file: &str) -> Result<Option<Object>, Error> {
        remote.get(file, self.store.options.limits.file_size).map_err(self.unreachable("download"))
    }
}
